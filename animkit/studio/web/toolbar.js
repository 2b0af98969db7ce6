// The two bars above the timeline, and their keys.

import { byId, setText } from "../../inspector/web/dom.js";
import { bindKeys } from "../../inspector/web/keys.js";
import { fixed } from "../../inspector/web/numbers.js";
import { listenToTyping, onClicks, short, showNumber } from "./controls.js";

const SNAPS = [
  ["Off", 0],
  ...[120, 60, 30, 24].map((rate) => [`1/${rate} s`, 1 / rate]),
  ...[0.1, 0.25, 0.5, 1].map((seconds) => [`${seconds} s`, seconds]),
];

/** As "rotation @ 1.333 s = (0°, 90°, 0°)". */
function describeKey({ track, time, value, isRotation }, { targets, dopesheet }) {
  const target = track[0] && targets.find(({ name }) => name === track[0]).label;
  const { label } = dopesheet.tracks.find((it) =>
    it.target === track[0] && it.property === track[1]
  );
  const parts = [value].flat().map((part) =>
    typeof part === "number" ? short(part) + (isRotation ? "°" : "") : part
  );
  return `${target} ${label} @ ${fixed(time)} s = ${
    parts.length > 1 ? `(${parts.join(", ")})` : parts[0]
  }`.trim();
}

export function toolbarView(run, studio) {
  const [snap, easing, markerName] = [byId("snap"), byId("easing"), byId("marker-name")];
  const step = (event, way) => studio.edit("step", { frames: way * (event.shiftKey ? 10 : 1) });
  const onSelected = (name, args) => {
    const { track, time } = studio.timeline?.selected ?? {};
    if (track) studio.edit(name, { track, time, ...args });
  };
  const ifAnyClip = (act) => (event) => studio.clip !== null && act(event);
  const clicks = {
    "to-start": () => studio.edit("seek", { time: 0 }),
    "back": (event) => step(event, -1),
    "play": () => studio.togglePlaying(),
    "forward": (event) => step(event, 1),
    "to-end": () => studio.edit("seek", { time: studio.contents.dopesheet.length }),
    "key-all": () => studio.edit("key_all"),
    "add-marker": () => studio.edit("add_marker", { name: markerName.value.trim() }),
    "record": () => {
      studio.isRecording = !studio.isRecording;
      studio.refresh();
    },
  };
  for (const [id, act] of Object.entries(clicks)) onClicks({ [id]: ifAnyClip(act) });
  bindKeys({
    k: () => byId("key-all").click(),
    n: () => byId("add-track").click(),
    delete: () => onSelected("delete_key"),
    backspace: () => onSelected("delete_key"),
  });
  // Not bound with the others, since it must also go on closing popovers.
  document.addEventListener("keydown", ({ key, target }) => {
    const isTyping = target.matches("input, dialog *");
    if (key === "Escape" && !isTyping && studio.timeline?.selected) studio.edit("deselect");
  });

  snap.append(...SNAPS.map(([label, seconds]) => new Option(label, seconds)));
  easing.append(...run.easings.map((label) => new Option(label)));
  const unlisted = easing.appendChild(Object.assign(new Option(), { hidden: true }));
  const changes = {
    speed: ({ value }) => studio.speed = Number(value),
    loop: ({ checked }) => studio.loops = checked,
    snap: ({ value }) => studio.send("set_snap", { seconds: Number(value) }),
    easing: ({ value }) => onSelected("set_easing", { easing: value }),
  };
  for (const [id, act] of Object.entries(changes)) {
    byId(id).addEventListener("change", ({ target }) => {
      act(target);
      target.blur(); // so that the timeline's keys work again
    });
  }
  byId("loop").checked = studio.loops;
  markerName.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    markerName.blur();
    byId("add-marker").click();
  });
  listenToTyping(byId("length"), (seconds) => studio.edit("set_length", { seconds }));

  return () => {
    const { timeline, contents, shownTime: time = NaN } = studio;
    for (
      const control of document.querySelectorAll("#timeline-panel .bar :is(button, input, select)")
    ) {
      control.disabled = !timeline;
    }
    byId("play").ariaLabel = studio.playing ? "Pause" : "Play";
    byId("record").ariaPressed = studio.isRecording;
    const key = timeline?.selected;
    easing.hidden = !key;
    setText(byId("readout"), key ? describeKey(key, contents) : "");
    setText(byId("clock"), `${fixed(time)} s`);
    if (!timeline) return;
    const { length } = contents.dopesheet;
    const frameOf = (seconds) => Math.round(seconds / timeline.snap);
    setText(
      byId("frame"),
      timeline.snap && time >= 0 ? `frame ${frameOf(time)} of ${frameOf(length)}` : "",
    );
    showNumber(byId("length"), length);
    if (document.activeElement !== snap) {
      snap.selectedIndex = SNAPS.findIndex(([, seconds]) =>
        Math.abs(seconds - timeline.snap) < 1e-6
      );
    }
    if (key && document.activeElement !== easing) {
      unlisted.text = run.easings.includes(key.easing) ? "" : key.easing;
      easing.value = key.easing;
    }
  };
}
