// Places a graph's states in ranks, by their distance from the start, and routes its arrows.

export const BOX = { width: 104, height: 28 };
const MARGIN = 8;
const CLEARANCE = 5; // between an arrow and a box
const POINTS = 40; // along an arrow

/** Lists of nodes. A rank that is longer than `longest` goes on in the next. */
function rank(count, edges, starts, longest) {
  const seen = new Set();
  const ranks = [];
  for (const start of [...starts, ...Array(count).keys()]) {
    let front = seen.has(start) ? [] : [start];
    for (let depth = 0; front.length; depth++) {
      for (const node of front) seen.add(node);
      (ranks[depth] ??= []).push(...front);
      const next = front.flatMap((node) => edges.filter((edge) => edge.from === node));
      front = [...new Set(next.map((edge) => edge.to))].filter((node) => !seen.has(node));
    }
  }
  return ranks.flatMap((nodes) => {
    const size = Math.ceil(nodes.length / Math.ceil(nodes.length / longest));
    return Array.from(
      { length: Math.ceil(nodes.length / size) },
      (_, part) => nodes.slice(part * size, (part + 1) * size),
    );
  });
}

function place(ranks, sideways) {
  const centres = [];
  ranks.forEach((nodes, depth) =>
    nodes.forEach((node, index) => {
      const across = index - (nodes.length - 1) / 2;
      centres[node] = sideways
        ? { x: depth * (BOX.width + 52), y: across * (BOX.height + 28) }
        : { x: across * (BOX.width + 30), y: depth * (BOX.height + 38) };
    })
  );
  return centres;
}

const covers = (centre, { x, y }, margin) =>
  Math.abs(x - centre.x) < BOX.width / 2 + margin &&
  Math.abs(y - centre.y) < BOX.height / 2 + margin;

/** A parabola between two boxes, which ends at their edges. */
function arc(from, to, bend) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const at = (t) => {
    const aside = 4 * t * (1 - t) * bend / Math.hypot(dx, dy);
    return { x: from.x + dx * t + dy * aside, y: from.y + dy * t - dx * aside };
  };
  let [start, end] = [0, 1];
  while (covers(from, at(start), 1)) start += 0.004;
  while (covers(to, at(end), 2)) end -= 0.004;
  return Array.from({ length: POINTS + 1 }, (_, n) => at(start + (end - start) * n / POINTS));
}

function loop({ x, y }) {
  return Array.from({ length: POINTS + 1 }, (_, n) => ({
    x: x + BOX.width / 2 - 18 - 9 * Math.cos(Math.PI * n / POINTS),
    y: y - BOX.height / 2 - 1 - 16 * Math.sin(Math.PI * n / POINTS),
  }));
}

/** The gentlest arc that crosses the fewest boxes. Arrows both ways bend to opposite sides. */
function route({ from, to }, edges, centres) {
  if (from === to) return { points: loop(centres[from]), crossings: 0 };
  const twoWay = edges.some((edge) => edge.from === to && edge.to === from);
  const bends = twoWay ? [8, 30, 46, 66, 90] : [0, 20, -20, 36, -36, 56, -56, 80, -80];
  const others = centres.filter((_, node) => node !== from && node !== to);
  let best = { crossings: Infinity };
  for (const bend of bends) {
    const points = arc(centres[from], centres[to], bend);
    const crossings = others.filter((box) => points.some((p) => covers(box, p, CLEARANCE))).length;
    if (crossings < best.crossings) best = { points, crossings };
    if (!crossings) break;
  }
  return best;
}

function arrange(count, edges, starts, sideways, breadth) {
  const longest = Math.max(Math.ceil(Math.sqrt(count) * breadth), 3);
  const centres = place(rank(count, edges, starts, longest), sideways);
  const routes = edges.map((edge) => route(edge, edges, centres));
  const corners = centres.flatMap(({ x, y }) =>
    [-0.5, 0.5].map((side) => ({ x: x + side * BOX.width, y: y + side * BOX.height }))
  );
  const all = [...corners, ...routes.flatMap(({ points }) => points)];
  const extreme = (pick, axis) => all.reduce((most, p) => pick(most, p[axis]), all[0][axis]);
  const [left, top] = ["x", "y"].map((axis) => extreme(Math.min, axis) - MARGIN);
  const [right, bottom] = ["x", "y"].map((axis) => extreme(Math.max, axis) + MARGIN);
  return { centres, routes, left, top, width: right - left, height: bottom - top };
}

/** Left to right or top down, whichever fits the room better with fewer arrows behind boxes. */
export function layOut(count, edges, starts, room) {
  const merit = ({ width, height, routes }) =>
    Math.min(room.width / width, room.height / height, 1) -
    routes.filter((route) => route.crossings).length / (routes.length || 1);
  return [[true, 2], [true, 1.2], [false, 2], [false, 0.8]]
    .map(([sideways, breadth]) => arrange(count, edges, starts, sideways, breadth))
    .reduce((best, layout) => merit(layout) > merit(best) ? layout : best);
}
