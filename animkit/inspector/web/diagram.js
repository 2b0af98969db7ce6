// A state graph as SVG.

import { fitted, freshContext, svg } from "./dom.js";
import { BOX, layOut } from "./layout.js";
import { clamp } from "./numbers.js";
import { seriesTone, toned } from "./theme.js";

const SCALES = [0.75, 1.15]; // a graph that would be smaller scrolls instead

/** One arrow for all the transitions between two states. "Any state" is the last node. */
function edgesOf({ states, transitions }) {
  const edges = new Map();
  transitions.forEach(({ sources, to }, index) => {
    for (const from of sources ?? [states.length]) {
      const key = `${from} ${to}`;
      if (!edges.has(key)) edges.set(key, { from, to, transitions: [] });
      edges.get(key).transitions.push(index);
    }
  });
  return [...edges.values()];
}

function makeArrow(points, hint) {
  const [tip, before] = [points.at(-1), points.at(-3)];
  const degrees = Math.atan2(tip.y - before.y, tip.x - before.x) * 180 / Math.PI;
  const shaft = points.filter((point) => Math.hypot(point.x - tip.x, point.y - tip.y) > 4);
  const line = shaft.map(({ x, y }) => `${x},${y}`).join(" ");
  const transform = `translate(${tip.x} ${tip.y}) rotate(${degrees})`;
  return svg(
    "g",
    { class: "edge" },
    svg("title", {}, hint),
    svg("polyline", { class: "reach", points: line }),
    svg("polyline", { class: "line", points: line }),
    svg("path", { class: "head", d: "M0 0L-8 -4V4z", transform }),
  );
}

function makeBox({ x, y }, label, hint) {
  const shape = { x: -BOX.width / 2, y: -BOX.height / 2, ...BOX, rx: 6 };
  const bar = svg("rect", { ...shape, class: "weight", width: 0 });
  const root = svg(
    "g",
    { class: "state", transform: `translate(${x} ${y})` },
    svg("title", {}, hint),
    svg("rect", { ...shape, class: "box" }),
    bar,
    svg("text", {}, label),
  );
  return { root, bar };
}

export class Diagram {
  #graph;
  #holder;
  #edges;
  #boxes;
  #live = null;

  constructor(graph, holder) {
    const { states, transitions } = graph;
    const edges = edgesOf(graph);
    const hasAny = edges.some((edge) => edge.from === states.length);
    const nodes = hasAny ? [...states, { name: "Any state" }] : states;
    const room = { width: holder.offsetWidth - 2, height: holder.offsetHeight - 2 };
    const starts = hasAny ? [graph.initial, states.length] : [graph.initial];
    const { centres, routes, left, top, width, height } = layOut(nodes.length, edges, starts, room);
    const measure = freshContext(document.createElement("canvas"));

    this.#graph = graph;
    this.#holder = holder;
    this.#edges = edges.map((edge, index) => {
      const conditions = edge.transitions.map((transition) => transitions[transition].condition);
      const hint = [`${nodes[edge.from].name} → ${nodes[edge.to].name}`, ...conditions].join("\n");
      return { ...edge, root: makeArrow(routes[index].points, hint) };
    });
    this.#boxes = nodes.map(({ name, motion }, index) => {
      const hint = [name, motion, index === graph.initial && "The graph starts here."];
      const label = fitted(measure, name, BOX.width * 0.82);
      const box = makeBox(centres[index], label, hint.filter(Boolean).join("\n"));
      box.root.dataset.state = index;
      toned(box.root, seriesTone(index)).classList.toggle("any", index === states.length);
      return box;
    });
    const scale = clamp(Math.min(room.width / width, room.height / height), ...SCALES);
    holder.replaceChildren(svg(
      "svg",
      {
        viewBox: [left, top, width, height].join(" "),
        width: width * scale,
        height: height * scale,
      },
      ...[...this.#edges, ...this.#boxes].map((part) => part.root),
    ));
  }

  show(sample, { state, from, transition }) {
    const { states } = this.#graph;
    states.forEach(({ weights }, index) => {
      this.#boxes[index].root.classList.toggle("live", index === state);
      this.#boxes[index].bar.setAttribute("width", BOX.width * (weights?.at(sample) || 0));
    });
    for (const edge of this.#edges) {
      const leadsHere = edge.from === from || edge.from === states.length;
      edge.root.classList.toggle("exit", edge.from === state || edge.from === states.length);
      edge.root.classList.toggle("taken", leadsHere && edge.transitions.includes(transition));
    }
    if (state !== null && state !== this.#live) this.#reveal(this.#boxes[state].root);
    this.#live = state;
  }

  /** Unlike scrollIntoView, it leaves the page around it where it is. */
  #reveal(box) {
    const [inner, outer] = [box, this.#holder].map((part) => part.getBoundingClientRect());
    const beyond = (low, high) =>
      Math.min(inner[low] - outer[low] - 20, 0) + Math.max(inner[high] - outer[high] + 20, 0);
    this.#holder.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
  }
}
