// Draws a track's keys and a clip's markers, and finds the one under the pointer.

import { fitted } from "../../inspector/web/dom.js";
import { LANE_HEIGHT } from "../../inspector/web/lanes.js";
import { countUpTo } from "../../inspector/web/numbers.js";
import { colour } from "../../inspector/web/theme.js";

const MIDDLE = LANE_HEIGHT / 2;
const RADIUS = 4.5;
const REACH = 7; // pixels around a mark that count as on it
const DENSE = 6; // three or more keys, each closer than this many pixels, are a bar
const FLAG_WIDTH = 140;

export const easingOf = ({ easings }, index) => easings[index] ?? easings[0];

/** The keys in sight as `[first, last]`: a bar, or one key. The cost follows the pixels. */
function* groupsOf(times, axis) {
  const gap = axis.time(DENSE) - axis.time(0);
  const end = Math.min(countUpTo(times, axis.time(axis.width)) + 2, times.length);
  let first = Math.max(countUpTo(times, axis.time(0)) - 2, 0);
  while (first < end) {
    let last = first;
    for (let next; last < end && (next = countUpTo(times, times[last] + gap) - 1) > last;) {
      last = next;
    }
    if (last === first + 1) last = first;
    yield [first, last];
    first = last + 1;
  }
}

/** `{index}` for a key, `{isBar}` for a bar, or else null. */
export function keyNear(times, axis, x) {
  let [found, best] = [null, REACH];
  for (const [first, last] of groupsOf(times, axis)) {
    const gap = Math.max(axis.x(times[first]) - x, x - axis.x(times[last]), 0);
    if (gap <= best) [found, best] = [first === last ? { index: first } : { isBar: true }, gap];
  }
  return found;
}

/** A diamond if it is linear, a square if stepped, and else round. */
export function drawKey(context, x, easing, tone, radius = RADIUS) {
  context.beginPath();
  if (easing === "Linear") {
    for (const [dx, dy] of [[-1, 0], [0, -1], [1, 0], [0, 1]]) {
      context.lineTo(x + 1.2 * radius * dx, MIDDLE + 1.2 * radius * dy);
    }
  } else if (easing === "Stepped") {
    context.rect(x - 0.9 * radius, MIDDLE - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  } else context.arc(x, MIDDLE, radius, 0, 2 * Math.PI);
  context.closePath();
  Object.assign(context, { fillStyle: colour(tone), strokeStyle: colour("panel"), lineWidth: 1.5 });
  context.stroke();
  context.fill();
}

export function drawKeys(context, axis, track, tone) {
  const { times } = track;
  if (!times.length) return;
  const inside = (time) => Math.min(Math.max(axis.x(time), -REACH), axis.width + REACH);
  Object.assign(context, { fillStyle: colour(tone), globalAlpha: 0.35 });
  context.fillRect(inside(times[0]), MIDDLE - 0.5, inside(times.at(-1)) - inside(times[0]), 1);
  for (const [first, last] of groupsOf(times, axis)) {
    context.globalAlpha = first === last ? 1 : 0.6;
    if (first === last) drawKey(context, axis.x(times[first]), easingOf(track, first), tone);
    else {
      context.beginPath();
      context.roundRect(
        inside(times[first]) - 3,
        MIDDLE - 4,
        inside(times[last]) - inside(times[first]) + 6,
        8,
        3,
      );
      context.fill();
    }
  }
  context.globalAlpha = 1;
}

/** Labelled flags. Returns how far each reaches, as `[left, right]`. */
export function drawMarkers(context, axis, markers) {
  return markers.map(({ time, label }, index) => {
    const x = axis.x(time);
    if (x < -FLAG_WIDTH || x > axis.width) return [x, x];
    const next = markers[index + 1]?.time >= time ? axis.x(markers[index + 1].time) : Infinity;
    const text = fitted(context, label, Math.min(FLAG_WIDTH, Math.max(next - x - 12, 1)));
    const width = context.measureText(text).width + 10;
    const left = x + width > axis.width ? x - width : x;
    context.fillStyle = colour("series-3");
    context.fillRect(x - 0.75, 2, 1.5, LANE_HEIGHT);
    context.fillRect(left, 2, width, 15);
    context.fillStyle = colour("panel");
    context.fillText(text, left + 5, 10);
    return [left - 3, left + width + 3];
  });
}
