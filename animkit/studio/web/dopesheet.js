// The timeline: a row of keys for each track, the markers, and what the pointer does to them.

import { Axis } from "../../inspector/web/axis.js";
import { byId, element, freshContext, nameElement } from "../../inspector/web/dom.js";
import { LANE_HEIGHT } from "../../inspector/web/lanes.js";
import { fixed } from "../../inspector/web/numbers.js";
import { colour, toned } from "../../inspector/web/theme.js";
import { drawRow, drawRuler, ZOOM_STEP } from "../../inspector/web/timeline.js";
import { button, onClicks } from "./controls.js";
import { listenToGestures } from "./gestures.js";
import { drawKey, drawKeys, drawMarkers } from "./marks.js";

const ROOM = 1.06; // of the clip's length, so that there is somewhere to drag a last key
const TONES = {
  translation: "series-0",
  position: "series-0",
  rotation: "series-2",
  scale: "series-4",
};

const toneOf = ({ property, isMuted }) =>
  isMuted ? "muted" : Object.hasOwn(TONES, property) ? TONES[property] : "series-5";
const isTrack = ([target, property], track) =>
  target === track.target && property === track.property;

/** Dims what lies past the clip's end. */
function shadeEnd(context, axis, length) {
  Object.assign(context, { fillStyle: colour("line"), globalAlpha: 0.45 });
  context.fillRect(Math.max(axis.x(length), 0), 0, axis.width, LANE_HEIGHT);
  context.globalAlpha = 1;
}

export function dopesheetView(run, studio) {
  const [ruler, scroller, filter] = [byId("ruler"), byId("timeline"), byId("track-filter")];
  /** What gestures.js reads. It sets `moved` to the key or marker that is being dragged. */
  const sheet = { axis: new Axis([0, 1]), rows: [], flags: [], moved: null };
  let shown = {};

  function makeRow(track, owner) {
    const name = [track.target, track.property];
    const key = button(
      "key",
      "◆",
      () => studio.edit("add_key", { track: name }),
      "Key it at the playhead",
    );
    const label = element(
      "div",
      "label",
      nameElement(owner),
      element("span", "kind name", track.label),
      key,
    );
    const canvas = element("canvas", "");
    label.addEventListener("click", () => studio.look({ target: track.target }));
    return {
      name,
      canvas,
      root: element("div", "lane", label, canvas),
      text: `${owner} ${track.label}`.toLowerCase(),
    };
  }

  function showTracks({ dopesheet, targets }) {
    const { tracks = [], length = 1 } = dopesheet ?? {};
    const names = JSON.stringify(tracks.map(({ target, property }) => [target, property]));
    if (names !== shown.names) {
      const labels = new Map(targets.map(({ name, label }) => [name, label]));
      sheet.rows = tracks.map((track) => makeRow(track, labels.get(track.target)));
      byId("lanes").replaceChildren(...sheet.rows.map((row) => row.root));
      [shown.names, shown.target, shown.filter] = [names, null, null];
    }
    sheet.rows.forEach((row, index) => {
      Object.assign(row, { track: tracks[index], drawnAs: null });
      toned(row.root, toneOf(row.track)).classList.toggle("muted", row.track.isMuted);
    });
    if (studio.clip !== shown.clip) sheet.axis = new Axis([0, 1]);
    sheet.axis.endAt(
      ROOM * (tracks.reduce((end, { times }) => Math.max(end, times.at(-1) ?? 0), length) || 1),
    );
  }

  function showTarget(target) {
    const chosen = sheet.rows.filter((row) =>
      row.root.classList.toggle("chosen", row.track.target === target)
    );
    if (scroller.matches(":hover") && shown.target !== null) return; // rows must not move under the pointer
    chosen[chosen.length >> 1]?.root.scrollIntoView({ block: "center" });
  }

  function draw(row, length) {
    const { axis, moved } = sheet;
    const selected = studio.timeline.selected;
    const key = selected && isTrack(selected.track, row.track) ? selected : null;
    const time = key && (moved?.row === row ? moved.to : key.time);
    const look = [axis.start, axis.span, axis.width, devicePixelRatio, colour("text"), time].join();
    if (row.drawnAs === look) return;
    row.drawnAs = look;
    const lane = {
      draw(context) {
        shadeEnd(context, axis, length);
        drawKeys(context, axis, row.track, toneOf(row.track));
        if (!key) return;
        drawKey(context, axis.x(time), key.easing, "text", 7.5);
        drawKey(context, axis.x(time), key.easing, "series-1", 5);
      },
    };
    drawRow({ lane, canvas: row.canvas }, axis);
  }

  function zoom(factor, around = studio.time) {
    sheet.axis.zoom(factor, around);
    studio.refresh();
  }

  listenToGestures(run, studio, sheet, zoom);
  onClicks({
    "zoom-in": () => zoom(ZOOM_STEP),
    "zoom-out": () => zoom(1 / ZOOM_STEP),
    "zoom-fit": () => zoom(0),
  });
  scroller.addEventListener("scroll", () => studio.refresh());
  filter.addEventListener("input", () => studio.refresh());

  return () => {
    const { contents, clip, view } = studio;
    if (contents !== shown.contents) showTracks(contents);
    const { axis, rows, moved } = sheet;
    if (filter.value !== shown.filter) {
      const words = filter.value.toLowerCase().split(" ");
      for (const { root, text } of rows) root.hidden = !words.every((word) => text.includes(word));
    }
    if (view.target !== shown.target) showTarget(view.target);
    const time = studio.shownTime;
    if (time !== shown.time && time !== undefined) axis.reveal(time);
    shown = { ...shown, contents, clip, time, target: view.target, filter: filter.value };

    byId("ruler-row").hidden = byId("playhead").hidden = !contents.dopesheet;
    if (!contents.dopesheet) return;
    const { length, markers } = contents.dopesheet;
    axis.width = ruler.clientWidth;
    const { scrollTop, clientHeight } = scroller;
    const inSight = rows.filter(({ root }) =>
      !root.hidden && root.offsetTop > scrollTop && root.offsetTop < scrollTop + clientHeight
    );
    for (const row of inSight) draw(row, length);
    const context = freshContext(byId("markers"), axis.width, LANE_HEIGHT);
    shadeEnd(context, axis, length);
    const placed = markers.map((marker, index) =>
      moved?.marker === index ? { ...marker, time: moved.to } : marker
    );
    sheet.flags = drawMarkers(context, axis, placed);

    const x = time === undefined ? -LANE_HEIGHT : axis.x(moved?.to ?? time);
    drawRuler(ruler, axis, x);
    Object.assign(ruler, {
      ariaValueMax: length,
      ariaValueNow: studio.time,
      ariaValueText: `${fixed(studio.time)} s`,
    });
    byId("playhead").hidden = x < 0 || x > axis.width;
    byId("playhead").style.transform = `translateX(${x}px)`;
  };
}
