// Small helpers for elements and canvases. Text only ever goes in as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A name that may be cut short, and so is its own tooltip. */
export function nameElement(name, tag = "span") {
  return Object.assign(element(tag, "name", name), { title: name });
}

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function setOptions(select, names) {
  select.replaceChildren(...names.map((name, index) => new Option(name, index)));
}

/** Calls `onDrag` with the press, and with each move until the release. */
export function listenToDrags(target, onDrag) {
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !(event.target instanceof HTMLCanvasElement)) return;
    target.setPointerCapture(event.pointerId);
    onDrag(event);
  });
  target.addEventListener("pointermove", (event) => {
    if (target.hasPointerCapture(event.pointerId)) onDrag(event);
  });
}

const FONT = `11px ${getComputedStyle(document.body).fontFamily}`;

/** Clears a canvas, and returns a context that draws on it in CSS pixels. */
export function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { font: FONT, textBaseline: "middle", lineJoin: "round" });
}

/** The text, cut to a width. Names often differ only at their ends, so a `tailShare` is kept. */
export function fitted(context, text, width, tailShare = 1 / 3) {
  const whole = context.measureText(text).width;
  if (whole <= width) return text;
  const letters = [...text];
  for (let kept = Math.floor(letters.length * width / whole); kept >= 4; kept--) {
    const tail = Math.floor(kept * tailShare);
    const cut = `${letters.slice(0, kept - tail).join("")}…${
      letters.slice(letters.length - tail).join("")
    }`;
    if (context.measureText(cut).width <= width) return cut;
  }
  return "";
}
