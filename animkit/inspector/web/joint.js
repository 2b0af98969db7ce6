// What makes up the chosen joint's pose, and why there is no pose when there is none.

import { byId, element, nameElement, setOptions, setText } from "./dom.js";
import { clamp, fixed } from "./numbers.js";
import { toned, toneOf } from "./theme.js";

const STAGES = {
  "Blend": ["track", "rest"],
  "Layers": ["layer"],
  "Modifiers and IK": ["modifier", "ik"],
};
const MAX_INDENT = 12;

function indentedNames({ joints, parents }) {
  const depth = (joint) => parents[joint] < 0 ? 0 : 1 + depth(parents[joint]);
  return joints.map((name, joint) =>
    "\u2009".repeat(2 * Math.min(depth(joint), MAX_INDENT)) + name
  );
}

function makeRow(model, { kind, name, ...parts }) {
  const [value, fill] = [element("span", "value"), element("div", "")];
  const root = element(
    "div",
    "share",
    element("span", "kind", kind),
    nameElement(kind === "rest" ? "Rest pose" : name),
    value,
    element("div", "meter", fill),
  );
  return { kind, parts, value, fill, root: toned(root, toneOf(model, kind, name)) };
}

function makeStages(model, joint) {
  const rows = (model.skeleton?.shares[joint] ?? []).map((share) => makeRow(model, share));
  return Object.entries(STAGES).map(([title, kinds]) => {
    const ofStage = rows.filter((row) => kinds.includes(row.kind));
    const root = element("div", "", element("h3", "", title), ...ofStage.map((row) => row.root));
    return { root, rows: ofStage };
  });
}

function absence({ name, skeleton, sprite }, sample, joint) {
  if (name === null) return "This trace has no model. Spawn one while it records.";
  if (!skeleton && sprite) return `${name} is a sprite, so it has no joints.`;
  if (!skeleton) return `${name} has no skeleton, or its poses were not recorded.`;
  const isMissing = (curve, index) => curve.vector(sample, index).some(Number.isNaN);
  if (isMissing(skeleton.focus)) return `${name} has no pose now: it is not in the Workspace.`;
  return isMissing(skeleton.positions, joint) ? "This joint's position is not finite." : "";
}

export function jointView(_run, cursor) {
  const [select, part] = [byId("joint"), byId("part")];
  let [shownModel, shownJoint, stages] = [null, null, []];
  select.addEventListener("change", () => cursor.choose(cursor.model, Number(select.value)));
  part.addEventListener("change", () => cursor.refresh());

  return () => {
    const { model, joint, sample } = cursor;
    const { skeleton } = model;
    if (model !== shownModel) setOptions(select, skeleton ? indentedNames(skeleton) : []);
    if (model !== shownModel || joint !== shownJoint) {
      select.value = joint;
      select.hidden = !skeleton;
      stages = makeStages(model, joint);
      byId("shares").replaceChildren(...stages.map((stage) => stage.root));
    }
    [shownModel, shownJoint] = [model, joint];

    const reason = absence(model, sample, joint);
    const hasPicture = model.sprite || (skeleton && !Number.isNaN(skeleton.focus.at(sample)));
    byId("part-label").hidden = Boolean(reason);
    setText(byId("joint-empty"), reason);
    setText(byId("pose-empty"), hasPicture ? "" : reason);
    const position = reason ? [] : skeleton.positions.vector(sample, joint);
    const numbers = position.map((value) => fixed(value, skeleton.positions.decimals));
    setText(byId("joint-position"), reason ? "" : `World position ${numbers.join(", ")}`);

    for (const stage of stages) {
      for (const { parts, root, value, fill } of stage.rows) {
        const share = parts[part.value]?.at(sample) ?? 0;
        root.hidden = !share;
        setText(value, `${fixed(100 * share, 1)}%`);
        fill.style.transform = `scaleX(${clamp(share || 0, 0, 1)})`;
      }
      stage.root.hidden = stage.rows.every((row) => row.root.hidden);
    }
  };
}
