// Which meshes the picture shows, and the controls that choose them.

import { posed } from "./bodies.js";
import { projection } from "./camera.js";
import { byId, element } from "./dom.js";
import { matrixOf } from "./frames.js";
import { addNotice } from "./header.js";
import { Renderer } from "./renderer.js";

const MODEL = -1; // in the place of a joint
const FAINT = 0.3;
const NO_MESHES = [];
const IN_THE_WORLD = { matrixOfJoint: () => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0] };

/** Errs toward yes. It spares the skinning of a crowd that is out of sight. */
function isInView({ focus, size }, sample, view) {
  const point = projection(view)(focus.vector(sample));
  if (!point) return false;
  const margin = 1.5 * size * view.focal / point.depth;
  return Math.abs(point.x - view.width / 2) < view.width / 2 + margin &&
    Math.abs(point.y - view.height / 2) < view.height / 2 + margin;
}

function poseOf(skeleton, sample) {
  const matrices = new Map();
  const read = (joint) =>
    joint === MODEL ? matrixOf(skeleton.placement, sample, 0) : matrixOf(skeleton, sample, joint);
  return {
    matrixOfJoint: (joint) => matrices.get(joint) ?? matrices.set(joint, read(joint)).get(joint),
    weightOf(joint, target) {
      const curve = skeleton.morphWeights[joint];
      return target < curve?.width ? curve.at(sample, target) : NaN;
    },
  };
}

export class Solids {
  #run;
  #refresh;
  #renderer = null;
  #hidden = new Set(); // of meshes
  #listed = null;

  constructor(run, refresh) {
    [this.#run, this.#refresh] = [run, refresh];
    byId("meshes").addEventListener("change", refresh);
    if (run.bodies.length) this.#start();
  }

  /** Whether it is drawn with a body. */
  shows(model) {
    return byId("meshes").checked && this.#meshesOf(model).length > 0;
  }

  hasGround(model) {
    return Boolean(this.#renderer) && model.skeleton.ground !== null;
  }

  /** Brings the controls up to date for a model. */
  offer(model) {
    const meshes = this.#meshesOf(model);
    byId("meshes-label").hidden = !meshes.length;
    byId("choose-meshes").hidden = meshes.every((mesh) => mesh.name === meshes[0].name);
    if (meshes === this.#listed) return;
    this.#listed = meshes;
    const named = [...Map.groupBy(meshes, (mesh) => mesh.name)];
    byId("mesh-list").replaceChildren(...named.map(([name, some]) => this.#switchFor(name, some)));
  }

  /** Returns the bystanders that it gave a body. */
  draw(context, view, sample, model, bystanders) {
    if (this.#renderer?.isLost) this.#start();
    const renderer = this.#renderer;
    if (!renderer) return [];
    const embodied = bystanders.filter((other) =>
      renderer.hasGpu && this.shows(other) && isInView(other.skeleton, sample, view)
    );
    const itemsOf = (each) => {
      const meshes = this.shows(each) ? this.#meshesOf(each) : [];
      const pose = poseOf(each.skeleton, sample);
      return meshes.filter((mesh) => !this.#hidden.has(mesh)).map((mesh) => ({ mesh, pose }));
    };
    const ground = this.#run.bodies[model.skeleton.ground] ?? [];
    const near = [
      ...itemsOf(model),
      ...ground.map((mesh) => ({ mesh, pose: IN_THE_WORLD })),
      ...this.#parts(sample),
    ];
    const items = [
      ...near.map((item) => ({ material: item.mesh.material, opacity: 1, ...item })),
      ...embodied.flatMap(itemsOf).map((item) => ({
        material: item.mesh.material,
        opacity: FAINT,
        ...item,
      })),
    ];
    if (!items.length) return [];
    items.sort((a, b) => a.material.blends - b.material.blends);
    renderer.begin(view);
    for (const { mesh, pose, material, opacity } of items) {
      const vertices = posed(mesh, pose, view.centre);
      if (vertices) renderer.draw(mesh, vertices, material, opacity);
    }
    context.drawImage(renderer.canvas, 0, 0, view.width, view.height);
    return embodied;
  }

  #parts(sample) {
    const { cube, each = [] } = this.#run.parts ?? {};
    const [mesh] = this.#run.bodies[cube] ?? [];
    return each.filter((part) => mesh && part.isSized).map((part) => {
      const color = [0, 1, 2, 3].map((channel) => part.colors.at(sample, channel));
      const pose = { matrixOfJoint: () => matrixOf(part, sample, 0) };
      return { mesh, pose, material: { ...mesh.material, color, blends: color[3] < 1 } };
    });
  }

  #start() {
    this.#renderer = Renderer.create(this.#run.images);
    if (!this.#renderer) addNotice("Only bones are drawn: this browser has no WebGL 2.");
  }

  #meshesOf({ skeleton }) {
    return this.#renderer && this.#run.bodies[skeleton.body] || NO_MESHES;
  }

  #switchFor(name, meshes) {
    const checked = !this.#hidden.has(meshes[0]);
    const box = Object.assign(element("input", ""), { type: "checkbox", checked });
    box.addEventListener("change", () => {
      for (const mesh of meshes) this.#hidden[box.checked ? "delete" : "add"](mesh);
      this.#refresh();
    });
    return element("label", "", box, name);
  }
}
