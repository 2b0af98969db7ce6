// Views bind keys here. Most keys press a button.

import { byId } from "./dom.js";

const BUTTONS = {
  " ": "play",
  "home": "to-start",
  "end": "to-end",
  "arrowleft": "back",
  ",": "back",
  "arrowright": "forward",
  ".": "forward",
  "b": "bones",
  "m": "meshes",
  "f": "next-failure",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  "0": "zoom-fit",
  "?": "show-keys",
};

const actions = new Map();

export function bindKeys(actionsByKey) {
  for (const [key, act] of Object.entries(actionsByKey)) actions.set(key, act);
}

/** Whether the focused control needs the key for itself. */
function isTaken({ target, key }) {
  if (target.matches("input:not([type=checkbox], [type=range]), dialog *")) return true;
  if (target.matches("[type=range]")) return /^(Arrow|Home|End)/.test(key);
  if (target.matches("select")) return /^(\w|Home|End)$/.test(key);
  return key === " " && target.matches("button, input");
}

export function listenToKeys() {
  for (const [key, id] of Object.entries(BUTTONS)) {
    if (!byId(id)) continue;
    actions.set(
      key,
      ({ shiftKey }) => byId(id).dispatchEvent(new MouseEvent("click", { shiftKey })),
    );
  }
  document.addEventListener("keydown", (event) => {
    const act = actions.get(event.key.toLowerCase());
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (!act || isShortcut || (event.altKey && event.key.length > 1) || isTaken(event)) return;
    event.preventDefault();
    act(event);
  });
  // After a click with the mouse, Space should play, and not press that control again.
  document.addEventListener("click", (event) => {
    if (event.detail) event.target.closest("button, input[type=checkbox]")?.blur();
  });
}
