// The chosen joint's or node's values at the playhead, to type, drag and key.

import { byId, element, nameElement, setOptions, setText } from "../../inspector/web/dom.js";
import { roundStep } from "../../inspector/web/numbers.js";
import { AXIS_TONES } from "../../inspector/web/scene.js";
import { toned } from "../../inspector/web/theme.js";
import { button, input, listenToSliding, listenToTyping, showNumber } from "./controls.js";

const STEPS = { rotation: 0.5, index: 0.1, color: 0.005 }; // for each pixel of a drag

function hintFor({ timeline, isRecording }) {
  if (!timeline) return "";
  if (timeline.fields.some((field) => field.isUnkeyed)) {
    return "Not keyed yet. Press ◆ or K before you move the playhead.";
  }
  if (timeline.selected) {
    return `Changing its ${timeline.selected.track[1]} changes the selected key.`;
  }
  return isRecording
    ? "Each change is keyed at the playhead."
    : "Type or drag a number, then press ◆.";
}

export function valuesView(_run, studio) {
  const select = byId("target");
  let [shown, rows] = [{}, []];

  function makePart(track, { kind, label, value }, part) {
    const set = (value) =>
      studio.edit("set_value", { track, part, value, record: studio.isRecording });
    if (typeof value === "boolean") {
      const box = input("checkbox", label);
      box.addEventListener("change", () => set(box.checked));
      return box;
    }
    const letters = kind === "color" ? "RGBA" : value.length === 3 ? "XYZ" : null;
    const name = value.length ? `${label} ${letters?.[part] ?? part + 1}` : label;
    const field = Object.assign(input("text", name, "number"), { title: name });
    const isPlace = ["translation", "position"].includes(track[1]);
    const step = STEPS[kind] ??
      (isPlace ? roundStep((studio.model.skeleton?.size ?? 2) / 500) : 0.01);
    listenToTyping(field, set);
    listenToSliding(field, step, (dragged, isOver) => {
      const value = kind === "index" ? Math.max(Math.round(dragged), 0) : dragged;
      if (isOver) set(value);
      else studio.edit("drag", { track, part, value });
    });
    return letters && part < 3 ? toned(field, AXIS_TONES[part]) : field;
  }

  function makeRow(target, field) {
    const track = [target, field.property];
    const parts = [field.value].flat().map((_, part) => makePart(track, field, part));
    const name = nameElement(field.label + (field.kind === "rotation" ? " (degrees)" : ""));
    const swatch = field.kind === "color" ? name.appendChild(element("span", "swatch")) : null;
    const key = button("key", "◆", () => studio.edit("add_key", { track }), `Key ${field.label}`);
    return {
      root: element("div", "field", name, key, element("div", "parts", ...parts)),
      parts,
      swatch,
    };
  }

  select.addEventListener("change", () => {
    studio.look({ target: studio.contents.targets[select.value].name });
    select.blur();
  });

  return () => {
    const { contents, timeline } = studio;
    if (contents !== shown.contents) setOptions(select, contents.targets.map(({ label }) => label));
    if (document.activeElement !== select) select.value = contents.targets.indexOf(studio.target);
    const fields = timeline?.fields ?? [];
    const shapes = fields.map((
      { property, kind, value },
    ) => [property, kind, typeof value, value.length]);
    const layout = JSON.stringify([timeline?.target, shapes]);
    if (layout !== shown.layout) {
      rows = fields.map((field) => makeRow(timeline.target, field));
      byId("fields").replaceChildren(...rows.map(({ root }) => root));
    }
    shown = { contents, layout };
    fields.forEach(({ value, isUnkeyed }, index) => {
      const { root, parts, swatch } = rows[index];
      root.classList.toggle("unkeyed", isUnkeyed);
      if (swatch) swatch.style.background = `color(srgb ${value.slice(0, 3).join(" ")})`;
      if (typeof value === "boolean") parts[0].checked = value;
      else [value].flat().forEach((number, part) => showNumber(parts[part], number));
    });
    setText(byId("values-hint"), hintFor(studio));
  };
}
