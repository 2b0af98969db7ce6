// A sprite's frame, as a rectangle in its sheet.

import { byId, freshContext, setText } from "./dom.js";
import { colour } from "./theme.js";

const MARGIN = 12;

function drawSheet(canvas, { width, height, rectangles }, current) {
  const context = freshContext(canvas);
  const [across, down] = [canvas.clientWidth, canvas.clientHeight];
  const scale = Math.min((across - 2 * MARGIN) / width, (down - 2 * MARGIN) / height);
  context.translate((across - width * scale) / 2, (down - height * scale) / 2);
  Object.assign(context, { fillStyle: colour("raised"), textAlign: "center" });
  context.fillRect(0, 0, width * scale, height * scale);

  function drawFrame(frame, isCurrent) {
    const [x, y, w, h] = rectangles[frame].map((length) => length * scale);
    context.fillStyle = context.strokeStyle = colour(isCurrent ? "accent" : "bone");
    context.strokeRect(x, y, w, h);
    if (isCurrent) context.fillRect(x, y, w, h);
    context.fillStyle = colour(isCurrent ? "panel" : "muted");
    const fits = h > 12 && w > 7 * String(frame).length;
    if (fits) context.fillText(frame, x + w / 2, y + h / 2);
  }
  rectangles.forEach((_, frame) => drawFrame(frame, false));
  if (current in rectangles) drawFrame(current, true);
}

export function spriteView(_run, cursor) {
  const [canvas, caption] = [byId("sprite"), byId("sprite-caption")];
  return () => {
    const { sprite } = cursor.model;
    canvas.hidden = caption.hidden = !sprite;
    if (!sprite) return;
    const frame = sprite.frames?.at(cursor.sample) ?? NaN;
    const shown = Number.isNaN(frame) ? "No clip shows a frame" : `Frame ${frame}`;
    setText(caption, `${shown} of ${sprite.texture ?? "the sheet"}`);
    drawSheet(canvas, sprite, frame);
  };
}
