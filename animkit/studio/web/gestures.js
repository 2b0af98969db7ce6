// What the pointer does on the timeline: scrubbing, selecting, dragging, zooming, and the menus.

import { byId } from "../../inspector/web/dom.js";
import { fixed } from "../../inspector/web/numbers.js";
import { DRAG_PIXELS, showMenu } from "./controls.js";
import { easingOf, keyNear } from "./marks.js";

const BAR_ZOOM = 4;

export function listenToGestures(run, studio, sheet, zoom) {
  const scroller = byId("timeline");
  let press = null;

  /** The time under the pointer, and the `row`, `key`, bar or `marker` there. */
  function under({ clientX, target }) {
    const { axis, rows, flags } = sheet;
    const x = clientX - byId("ruler").getBoundingClientRect().left;
    const found = { x, time: axis.time(x), row: rows.find(({ root }) => root.contains(target)) };
    if (target === byId("markers")) {
      const marker = flags.findLastIndex(([left, right]) => left <= x && x <= right);
      if (marker >= 0) {
        return { ...found, marker, at: studio.contents.dopesheet.markers[marker].time };
      }
    }
    if (target !== found.row?.canvas) return found;
    const { name: track, track: { times } } = found.row;
    const { index, isBar } = keyNear(times, axis, x) ?? {};
    if (index === undefined) return { ...found, isBar };
    const at = times[index];
    return { ...found, at, key: { track, time: at }, easing: easingOf(found.row.track, index) };
  }

  /** Only for drawing a drag. The server says where the key lands. */
  function snapped(time) {
    const { snap } = studio.timeline;
    return Math.max(snap ? Math.round(time / snap) * snap : time, 0);
  }

  function menuFor({ row, key, easing, marker, time }, isOnName) {
    const item = (
      label,
      name,
      args,
      ...checked
    ) => [label, () => studio.edit(name, args), ...checked];
    if (marker !== undefined) return [item("Delete marker", "delete_marker", { index: marker })];
    if (key) {
      return [
        item("Delete", "delete_key", key),
        item("Set to current pose", "set_to_pose", key),
        null,
        ...run.easings.map((label) =>
          item(label, "set_easing", { ...key, easing: label }, label === easing)
        ),
      ];
    }
    if (!row) return [];
    const remove = item("Remove track", "remove_track", { track: row.name });
    return isOnName
      ? [remove]
      : [item("Add key here", "add_key", { track: row.name, time }), remove];
  }

  scroller.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !(event.target instanceof HTMLCanvasElement)) return;
    document.activeElement?.blur(); // a number that was typed belongs to where the playhead was
    event.target.setPointerCapture(event.pointerId);
    press = under(event);
    if (press.row) studio.view.target = press.row.track.target;
    if (press.key) studio.edit("select", press.key);
    else studio.edit("seek", { time: press.at ?? press.time });
  });
  scroller.addEventListener("pointermove", (event) => {
    const { x, time, at, easing, isBar } = under(event);
    if (!press) {
      if (!(event.target instanceof HTMLCanvasElement)) return;
      event.target.style.cursor = at === undefined ? "" : "ew-resize";
      event.target.title = isBar
        ? "Many keys. Zoom in, or double-click, to edit them."
        : easing
        ? `${fixed(at)} s, ${easing}`
        : "";
    } else if (press.at === undefined) studio.edit("seek", { time });
    else if (sheet.moved || Math.abs(x - press.x) >= DRAG_PIXELS) {
      const wanted = press.at + time - press.time;
      sheet.moved = { ...press, wanted, to: snapped(wanted) };
      studio.refresh();
    }
  });
  scroller.addEventListener("pointerup", async () => {
    const { moved } = sheet;
    press = null;
    if (!moved) return;
    if (moved.key) await studio.edit("move_key", { ...moved.key, to: moved.wanted });
    else await studio.edit("move_marker", { index: moved.marker, to: moved.wanted });
    if (sheet.moved === moved) sheet.moved = null;
    studio.refresh();
  });
  scroller.addEventListener("pointercancel", () => {
    press = sheet.moved = null;
    studio.refresh();
  });
  scroller.addEventListener("dblclick", (event) => {
    const { row, key, isBar, time } = under(event);
    if (isBar) zoom(BAR_ZOOM, time);
    else if (event.target === row?.canvas && !key) {
      studio.edit("add_key", { track: row.name, time });
    }
  });
  scroller.addEventListener("contextmenu", (event) => {
    const items = menuFor(under(event), !(event.target instanceof HTMLCanvasElement));
    if (!items.length) return;
    event.preventDefault();
    showMenu(event, items);
  });
  scroller.addEventListener("wheel", (event) => {
    if (!(event.target instanceof HTMLCanvasElement)) return;
    event.preventDefault();
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (sideways || event.shiftKey) sheet.axis.pan(sideways ? event.deltaX : event.deltaY);
    else zoom(Math.exp(-event.deltaY / 250), under(event).time);
    studio.refresh();
  }, { passive: false });
}
