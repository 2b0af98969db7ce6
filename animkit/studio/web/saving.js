// The header: undo, the unsaved mark and saving, and the banners below it.

import { byId, element, setText } from "../../inspector/web/dom.js";
import { addNotice } from "../../inspector/web/header.js";
import { onClicks } from "./controls.js";

const REFUSAL_MS = 6000;
const NO_SERVER =
  "animkit edit has stopped. What was saved is safe; run it again and open its new link.";

function listenToShortcuts() {
  document.addEventListener("keydown", (event) => {
    const id =
      { s: "save", y: "redo", z: event.shiftKey ? "redo" : "undo" }[event.key.toLowerCase()];
    const isTyping = event.target.matches("[type=text], [type=search]");
    if (!id || !(event.ctrlKey || event.metaKey) || event.altKey || (isTyping && id !== "save")) {
      return;
    }
    event.preventDefault();
    if (isTyping) event.target.blur(); // so that what was typed is saved too
    byId(id).click();
  });
}

export function savingView(run, studio) {
  let [shownNotices, notes, refusalTimer] = ["", [], null];

  byId("title").textContent = byId("title").title = run.title;
  run.notices.forEach(addNotice);
  onClicks({
    undo: () => studio.edit("undo"),
    redo: () => studio.edit("redo"),
    save: () => studio.send("save"),
    overwrite: () => studio.send("save", { overwrite: true }),
    reload: () => studio.send("reload"),
  });
  byId("auto-save").addEventListener("change", ({ target }) => {
    studio.status.auto_save = target.checked;
    studio.send("set_auto_save", { on: target.checked });
  });
  listenToShortcuts();
  addEventListener("beforeunload", (event) => {
    const { unsaved, auto_save, error } = studio.status;
    if (unsaved.length && (error || !auto_save) && !studio.isReloading) event.preventDefault();
  });
  studio.onRefusal = (text) => {
    Object.assign(byId("refusal"), {
      hidden: false,
      textContent: text[0].toUpperCase() + text.slice(1),
    });
    clearTimeout(refusalTimer);
    refusalTimer = setTimeout(() => byId("refusal").hidden = true, REFUSAL_MS);
  };

  return () => {
    const { unsaved, auto_save, changed_on_disk: changed, saves_to, notices, error } =
      studio.status;
    const isDirty = unsaved.length > 0;
    setText(byId("saved"), isDirty ? "● Unsaved" : studio.clip === null ? "" : "Saved");
    byId("saved").classList.toggle("unsaved", isDirty);
    byId("save").classList.toggle("primary", isDirty);
    byId("save").title = `Save to ${saves_to[studio.clip] ?? run.title} (Ctrl+S)`;
    document.title = `${isDirty ? "● " : ""}${run.title}`;
    byId("auto-save").checked = auto_save;
    byId("undo").disabled = !studio.timeline?.canUndo;
    byId("redo").disabled = !studio.timeline?.canRedo;

    byId("problem").hidden = studio.isConnected;
    setText(byId("problem"), NO_SERVER);
    const isAsking = changed.length > 0 || (studio.conflict !== null && isDirty);
    byId("conflict").hidden = !isAsking;
    byId("overwrite").hidden = !isDirty;
    setText(
      byId("conflict-text"),
      changed.length ? `Another program has changed ${changed.join(", ")}.` : studio.conflict ?? "",
    );
    setText(byId("reload"), isDirty ? "Reload it, and drop my edits" : "Reload it");

    const texts = [...(error && !isAsking ? [`Not saved: ${error}`] : []), ...notices];
    if (texts.join() === shownNotices) return;
    for (const note of notes) note.remove();
    [shownNotices, notes] = [texts.join(), texts.map((text) => element("li", "", text))];
    byId("notices").prepend(...notes);
    byId("notices").hidden = !byId("notices").children.length;
  };
}
