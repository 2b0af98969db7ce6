// The ruler, the lanes and the playhead. A lane is drawn again only when the axis or theme changes.

import { Axis } from "./axis.js";
import { byId, element, freshContext, listenToDrags, nameElement, setText } from "./dom.js";
import { LANE_HEIGHT, modelLanes, worldLanes } from "./lanes.js";
import { clamp, fixed } from "./numbers.js";
import { colour, toned } from "./theme.js";

export const ZOOM_STEP = 1.6;

function makeRow(lane) {
  const [value, canvas] = [element("span", "value"), element("canvas", "")];
  const kind = element("span", "kind", lane.kind);
  const label = element("div", "label", kind, nameElement(lane.name), value);
  const root = element("div", "lane", label, canvas);
  if (lane.tone) toned(root, lane.tone);
  return { lane, root, value, canvas, drawnAs: null };
}

export function drawRuler(canvas, axis, playhead) {
  const context = freshContext(canvas, axis.width, LANE_HEIGHT);
  Object.assign(context, { fillStyle: colour("muted"), textAlign: "center" });
  for (const { x, label } of axis.ticks()) {
    const half = context.measureText(label).width / 2;
    context.fillText(label, clamp(x, half, axis.width - half), 8);
    context.fillRect(Math.round(x), 16, 1, 6);
  }
  context.fillStyle = colour("accent");
  for (const [dx, y] of [[-5, 14], [6, 14], [0.5, 22]]) context.lineTo(playhead + dx, y);
  context.fill();
}

export function drawRow({ lane, canvas }, axis) {
  const context = freshContext(canvas, axis.width, LANE_HEIGHT);
  context.fillStyle = colour("raised");
  for (const { x } of axis.ticks()) context.fillRect(Math.round(x), 0, 1, LANE_HEIGHT);
  lane.draw(context, axis);
}

export function timelineView(run, cursor) {
  const [ruler, scroller, allModels] = [byId("ruler"), byId("timeline"), byId("all-models")];
  const axis = new Axis(run.times);
  const worldRows = worldLanes(run).map(makeRow);
  const modelRows = new Map();
  let [rows, shownModel, shownSample] = [[], null, null];

  const xOf = (event) => event.clientX - ruler.getBoundingClientRect().left;
  const laneUnder = (event) => rows.find((row) => row.canvas === event.target)?.lane;

  function zoom(factor, around = cursor.time) {
    axis.zoom(factor, around);
    cursor.refresh();
  }

  function showModels(models) {
    const children = worldRows.map((row) => row.root);
    rows = [...worldRows];
    for (const model of models) {
      if (!modelRows.has(model)) modelRows.set(model, modelLanes(run, model).map(makeRow));
      if (models.length > 1) children.push(element("div", "lane-heading name", model.name));
      children.push(...modelRows.get(model).map((row) => row.root));
      rows.push(...modelRows.get(model));
    }
    if (!rows.length) children.push(element("p", "empty", "Nothing was called or played."));
    byId("lanes").replaceChildren(...children);
  }

  listenToDrags(scroller, (event) => {
    const near = laneUnder(event)?.near?.(axis, xOf(event)) ?? [];
    const entry = near.find(({ kind }) => kind === "fail") ?? near[0];
    if (entry) cursor.goToEntry(entry);
    else cursor.goNear(axis.time(xOf(event)));
  });
  scroller.addEventListener("pointermove", (event) => {
    const lane = laneUnder(event);
    if (lane) event.target.title = lane.hint(axis, xOf(event));
  });
  scroller.addEventListener("wheel", (event) => {
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey) zoom(Math.exp(-event.deltaY / 250), axis.time(xOf(event)));
    else if (sideways || event.shiftKey) axis.pan(sideways ? event.deltaX : event.deltaY);
    else return;
    event.preventDefault();
    cursor.refresh();
  }, { passive: false });
  scroller.addEventListener("scroll", () => cursor.refresh());
  allModels.addEventListener("change", () => cursor.refresh());
  byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", () => zoom(0));
  byId("all-label").hidden = run.models.length < 2;
  Object.assign(ruler, { ariaValueMin: run.times[0], ariaValueMax: run.times.at(-1) });

  return () => {
    const model = allModels.checked ? "all" : cursor.model;
    if (model !== shownModel) showModels(allModels.checked ? run.models : [cursor.model]);
    if (cursor.sample !== shownSample) axis.reveal(cursor.time);
    [shownModel, shownSample] = [model, cursor.sample];

    axis.width = ruler.clientWidth;
    const { scrollTop, clientHeight } = scroller;
    const inSight = rows.filter(({ root }) =>
      root.offsetTop > scrollTop - LANE_HEIGHT && root.offsetTop < scrollTop + clientHeight
    );
    const look = [axis.start, axis.span, axis.width, devicePixelRatio, colour("text")].join();
    for (const row of inSight) {
      if (row.drawnAs !== look) drawRow(row, axis);
      row.drawnAs = look;
    }
    for (const { lane, value } of rows) setText(value, lane.value(cursor.sample));

    const x = axis.x(cursor.time);
    drawRuler(ruler, axis, x);
    Object.assign(ruler, { ariaValueNow: cursor.time, ariaValueText: `${fixed(cursor.time)} s` });
    byId("playhead").hidden = x < 0 || x > axis.width;
    byId("playhead").style.transform = `translateX(${x}px)`;
  };
}
