// Buttons, number fields, menus and dialogs.

import { byId, element } from "../../inspector/web/dom.js";

export const DRAG_PIXELS = 4; // a press that moves further is a drag

export const short = (value) => String(Number(value.toFixed(3)));

export function onClicks(actsById) {
  for (const [id, act] of Object.entries(actsById)) byId(id).addEventListener("click", act);
}

export function button(className, content, act, title = "") {
  const made = Object.assign(element("button", className, ...[content].flat()), {
    type: "button",
    title,
  });
  made.addEventListener("click", act);
  return made;
}

export function input(type, label, className = "") {
  return Object.assign(element("input", className), { type, ariaLabel: label });
}

/** Shows a number in a field, unless the user is typing there. */
export function showNumber(field, value) {
  field.dataset.value = value;
  if (document.activeElement !== field && field.value !== short(value)) field.value = short(value);
}

/** Calls `onSet` with what is typed, with a decimal point or comma. Other text is taken back. */
export function listenToTyping(field, onSet) {
  const restore = () => field.value = short(Number(field.dataset.value));
  field.addEventListener("change", () => {
    const value = Number(field.value.replace(",", ".").replace("−", "-"));
    if (field.value.trim() && Number.isFinite(value)) onSet(value);
    else restore();
  });
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") restore();
    if (key === "Escape" || key === "Enter") field.blur();
  });
}

/** Dragging sideways changes it by `step` a pixel. `onDrag` also hears whether the drag is over. */
export function listenToSliding(field, step, onDrag) {
  let drag = null;
  field.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || document.activeElement === field) return;
    event.preventDefault();
    document.activeElement?.blur();
    field.setPointerCapture(event.pointerId);
    drag = { x: event.clientX, value: Number(field.dataset.value), hasMoved: false };
  });
  field.addEventListener("pointermove", ({ clientX, shiftKey }) => {
    if (!drag || (!drag.hasMoved && Math.abs(clientX - drag.x) < DRAG_PIXELS)) return;
    const value = drag.value + (clientX - drag.x) * step * (shiftKey ? 0.1 : 1);
    drag = { x: clientX, value, hasMoved: true };
    onDrag(value, false);
  });
  field.addEventListener("lostpointercapture", () => {
    if (drag?.hasMoved) onDrag(drag.value, true);
    else if (drag) {
      field.focus();
      field.select();
    }
    drag = null;
  });
}

/** An item is `[label, act]`, `[label, act, isChecked]`, or null for a line. */
export function showMenu({ clientX, clientY }, items) {
  const menu = byId("menu");
  const listening = new AbortController();
  const close = () => {
    listening.abort();
    menu.hidePopover();
  };
  menu.replaceChildren(...items.map((item) => {
    if (!item) return element("hr", "");
    const [label, act, ariaChecked] = item;
    const role = ariaChecked === undefined ? "menuitem" : "menuitemradio";
    const choose = () => {
      close();
      act();
    };
    return Object.assign(button("", label, choose), { role, ariaChecked });
  }));
  menu.showPopover();
  menu.style.left = `${Math.min(clientX, innerWidth - menu.offsetWidth - 4)}px`;
  menu.style.top = `${Math.max(Math.min(clientY, innerHeight - menu.offsetHeight - 4), 0)}px`;
  // An automatic popover would close at the release of the press that opened it.
  const options = { signal: listening.signal, capture: true };
  addEventListener("pointerdown", ({ target }) => menu.contains(target) || close(), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && close(), options);
}

/** Calls `act` when the dialog's form is confirmed. */
export function onConfirm(dialog, act) {
  dialog.addEventListener("submit", ({ submitter }) => submitter.value === "ok" && act());
  dialog.addEventListener("close", () => document.activeElement.blur());
}
