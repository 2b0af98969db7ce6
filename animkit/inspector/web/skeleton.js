// The models in 3D: the camera's controls, and picking a joint.

import { Camera, projection } from "./camera.js";
import { byId, freshContext, listenToDrags } from "./dom.js";
import { bindKeys } from "./keys.js";
import { Scene } from "./scene.js";
import { Solids } from "./solids.js";

const PICK_PIXELS = 12;
const CLICK_PIXELS = 4; // a press that moves further is a drag
const RADIANS_PER_PIXEL = 0.01;
const KEY_RADIANS = 0.15;
const OVERLAY_OPACITY = 0.7;

export function skeletonView(run, cursor) {
  const [canvas, follow, others] = [byId("skeleton"), byId("follow"), byId("others")];
  const bones = byId("bones");
  const camera = new Camera();
  const solids = new Solids(run, () => cursor.refresh());
  let isAimed = false;
  let drawn = []; // each model and where its joints are, the chosen model first
  let [centre, centredOn] = [null, null];
  let [last, travelled] = [null, 0];

  const redrawing = (act) => (event) => {
    act(event);
    cursor.refresh();
  };

  function jointUnder({ offsetX, offsetY }) {
    for (const { model, points } of drawn) {
      const gaps = points.map((p) => p ? Math.hypot(p.x - offsetX, p.y - offsetY) : Infinity);
      const gap = Math.min(...gaps);
      if (gap < PICK_PIXELS) return { model, joint: gaps.indexOf(gap) };
    }
    return null;
  }

  function drag(event) {
    if (event.type === "pointerdown") [last, travelled] = [event, 0];
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    [last, travelled] = [event, travelled + Math.hypot(dx, dy)];
    if (event.shiftKey) camera.pan(dx, dy);
    else camera.orbit(-dx * RADIANS_PER_PIXEL, dy * RADIANS_PER_PIXEL);
  }

  listenToDrags(canvas, redrawing(drag));
  canvas.addEventListener("click", (event) => {
    const hit = travelled < CLICK_PIXELS && jointUnder(event);
    if (hit) cursor.choose(hit.model, hit.joint);
  });
  canvas.addEventListener("pointermove", (event) => {
    const hit = jointUnder(event);
    canvas.title = hit ? hit.model.skeleton.joints[hit.joint] : "";
    canvas.style.cursor = hit ? "pointer" : "";
  });
  canvas.addEventListener("wheel", (event) => {
    // In a notebook, the wheel scrolls past the picture until that is clicked.
    if (parent !== globalThis && document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 600));
    cursor.refresh();
  }, { passive: false });
  bindKeys({
    a: redrawing(() => camera.orbit(-KEY_RADIANS, 0)),
    d: redrawing(() => camera.orbit(KEY_RADIANS, 0)),
    w: redrawing(() => camera.orbit(0, KEY_RADIANS)),
    s: redrawing(() => camera.orbit(0, -KEY_RADIANS)),
    q: redrawing(() => camera.zoom(1 / 1.2)),
    e: redrawing(() => camera.zoom(1.2)),
  });
  byId("reset-camera").addEventListener("click", () => {
    camera.reset(cursor.model.skeleton.facing);
    centredOn = null;
    cursor.refresh();
  });
  for (const box of [follow, others, bones]) box.addEventListener("change", () => cursor.refresh());
  byId("others-label").hidden = run.models.filter((model) => model.skeleton).length < 2;

  return () => {
    const { model, sample, joint } = cursor;
    const { skeleton } = model;
    canvas.hidden = byId("camera-controls").hidden = !skeleton;
    if (!skeleton) return;
    solids.offer(model);
    byId("bones-label").hidden = !solids.shows(model);
    if (!isAimed) camera.reset(skeleton.facing);
    isAimed = true;
    const focus = skeleton.focus.vector(sample);
    if (!focus.some(Number.isNaN) && (follow.checked || centredOn !== model)) {
      [centre, centredOn] = [focus, model];
    }
    const { clientWidth: width, clientHeight: height } = canvas;
    const context = freshContext(canvas);
    drawn = [];
    if (centredOn !== model || focus.some(Number.isNaN)) return;
    const view = camera.view(centre, skeleton.size, width, height);
    const scene = new Scene(context, projection(view), width, height);
    const bystanders = run.models.filter((it) => others.checked && it !== model && it.skeleton);
    if (!solids.hasGround(model)) scene.drawGround(centre, skeleton.floor, skeleton.size);
    const embodied = solids.draw(context, view, sample, model, bystanders);

    for (const part of run.parts?.each ?? []) {
      if (!part.isSized && part.colors.at(sample, 3) > 0) {
        scene.drawMarker(part.name, part.positions.vector(sample));
      }
    }
    for (const other of bystanders) {
      const opacity = embodied.includes(other) ? 0 : 0.22;
      const points = scene.drawSkeleton(other.skeleton, sample, opacity, () => "bone");
      drawn.push({ model: other, points });
    }
    const targets = model.targets.filter((target) => target.enabled.at(sample) === 1);
    const chains = new Set(targets.flatMap((target) => target.chain.slice(1)));
    const opacity = !solids.shows(model) ? 1 : bones.checked ? OVERLAY_OPACITY : 0;
    const toneOfBone = (end) => chains.has(end) ? "ik" : "bone";
    const points = scene.drawSkeleton(skeleton, sample, opacity, toneOfBone);
    drawn.unshift({ model, points });
    if (opacity && joint >= 0) scene.drawChosenJoint(skeleton, sample, joint);
    for (const { name, positions, chain } of targets) {
      scene.drawTarget(name, positions.vector(sample), points[chain.at(-1)]);
    }
  };
}
