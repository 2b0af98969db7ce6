// Draws the ground, skeletons and IK targets through a camera's projection.

import { plus } from "./camera.js";
import { fitted } from "./dom.js";
import { axesOf } from "./frames.js";
import { clamp, roundStep } from "./numbers.js";
import { colour } from "./theme.js";

const GRID_LINES = 6; // on each side of the centre
const TRAIL_SAMPLES = 30;
export const AXIS_TONES = ["bad", "good", "accent"];
const LABEL_WIDTH = 150;
const LABEL_HEIGHT = 14;

export class Scene {
  #context;
  #project;
  #labels = [];

  constructor(context, project, width, height) {
    this.#context = context;
    this.#project = project;
    Object.assign(this, { width, height });
  }

  drawGround(centre, floor, size) {
    const step = roundStep(size / 6);
    const [x, , z] = centre.map((value) => Math.round(value / step));
    const at = (i, j) => this.#project([(x + i) * step, floor, (z + j) * step]);
    for (let i = -GRID_LINES; i <= GRID_LINES; i++) {
      for (let j = -GRID_LINES; j < GRID_LINES; j++) {
        this.#context.globalAlpha = 0.5 * Math.max(1 - Math.hypot(i, j + 0.5) / GRID_LINES, 0);
        if (!this.#context.globalAlpha) continue;
        this.#line([at(i, j), at(i, j + 1)], "bone", 1);
        this.#line([at(j, i), at(j + 1, i)], "bone", 1);
      }
    }
    this.#context.globalAlpha = 1;
    const spacing = `grid ${Number(step.toPrecision(1))}`;
    this.label({ x: 8, y: this.height - 10 }, spacing, "muted", 0);
  }

  /** Returns where each joint is in the picture. */
  drawSkeleton({ joints, parents, hubs, positions }, sample, opacity, toneOfBone) {
    const context = this.#context;
    const points = joints.map((_, joint) => this.#project(positions.vector(sample, joint)));
    if (!opacity) return points;
    const farFirst = [...points.keys()].filter((joint) => points[joint])
      .sort((a, b) => points[b].depth - points[a].depth);
    context.globalAlpha = opacity;
    for (const joint of farFirst) {
      const from = points[parents[joint]];
      if (hubs.includes(parents[joint])) this.#line([from, points[joint]], "line", 1);
      else if (from) this.#bone(from, points[joint], toneOfBone(joint));
    }
    for (const joint of farFirst) this.#dot(points[joint], 2, "text");
    context.globalAlpha = 1;
    return points;
  }

  /** With its axes, and the path that led to it. */
  drawChosenJoint(skeleton, sample, joint) {
    const { joints, positions, size } = skeleton;
    const axes = axesOf(skeleton, sample, joint);
    const position = positions.vector(sample, joint);
    const point = this.#project(position);
    if (!point) return;
    const pointAt = (past) => this.#project(positions.vector(past, joint));
    for (let age = 0; age < Math.min(TRAIL_SAMPLES, sample); age++) {
      this.#context.globalAlpha = 0.7 * (1 - age / TRAIL_SAMPLES);
      this.#line([pointAt(sample - age), pointAt(sample - age - 1)], "warn", 1.5);
    }
    this.#context.globalAlpha = 1;
    AXIS_TONES.forEach((tone, axis) => {
      const tip = plus(position, axes[axis], size / 12);
      this.#line([point, this.#project(tip)], tone, 2);
    });
    this.#dot(point, 4.5, "warn");
    this.label(point, joints[joint], "text", 26);
  }

  /** A target outside the picture is held at its edge. */
  drawTarget(name, position, effector) {
    const context = this.#context;
    const target = this.#project(position);
    if (!target) return;
    const from = effector && this.#isInside(effector)
      ? effector
      : { x: this.width / 2, y: this.height / 2 };
    const [x, y] = [clamp(target.x, 12, this.width - 12), clamp(target.y, 12, this.height - 12)];
    const part = Math.min(
      (x - from.x) / (target.x - from.x) || 1,
      (y - from.y) / (target.y - from.y) || 1,
    );
    const point = {
      x: from.x + (target.x - from.x) * part,
      y: from.y + (target.y - from.y) * part,
    };
    context.setLineDash([4, 4]);
    this.#line([effector, point], "ik", 1.2);
    context.setLineDash([]);
    context.beginPath();
    context.arc(point.x, point.y, 6, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: colour("ik"), lineWidth: 1.5 }).stroke();
    if (part === 1) this.#dot(point, 2.5, "ik");
    this.label(point, part === 1 ? name : `${name} (out of view)`, "ik");
  }

  drawMarker(name, position) {
    const point = this.#project(position);
    if (!point) return;
    this.#dot(point, 5, "panel");
    this.#dot(point, 3.5, "accent");
    this.label(point, name, "accent");
  }

  /** Beside a point, inside the picture, and clear of earlier labels. */
  label(point, text, tone, gap = 11) {
    if (!point || !this.#isInside(point)) return;
    const context = this.#context;
    const shown = fitted(context, text, LABEL_WIDTH);
    const { width } = context.measureText(shown);
    const [left, right] = [point.x - gap - width, point.x + gap];
    const isOutward = point.x < this.width / 2 - gap && left > 4;
    const x = isOutward || right + width > this.width - 4 ? left : right;
    const overlaps = (y) =>
      this.#labels.some((other) =>
        Math.abs(other.y - y) < LABEL_HEIGHT && x < other.x + other.width && other.x < x + width
      );
    let y = clamp(point.y, 8, this.height - 8);
    while (overlaps(y)) y += point.y < this.height / 2 ? LABEL_HEIGHT : -LABEL_HEIGHT;
    this.#labels.push({ x, y, width });
    Object.assign(context, { strokeStyle: colour("panel"), fillStyle: colour(tone), lineWidth: 4 });
    context.strokeText(shown, x, y);
    context.fillText(shown, x, y);
  }

  #isInside({ x, y }) {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  #bone(from, to, tone) {
    const context = this.#context;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const length = Math.hypot(dx, dy);
    if (length < 1) return;
    const girth = clamp(length / 8, 1.5, 6) / length;
    const [x, y] = [from.x + dx / 5, from.y + dy / 5];
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(x - dy * girth, y + dx * girth);
    context.lineTo(to.x, to.y);
    context.lineTo(x + dy * girth, y - dx * girth);
    context.closePath();
    Object.assign(context, {
      strokeStyle: colour("panel"),
      fillStyle: colour(tone),
      lineWidth: 1.5,
    });
    context.stroke();
    context.fill();
  }

  #line([from, to], tone, lineWidth) {
    if (!from || !to) return;
    const context = Object.assign(this.#context, { strokeStyle: colour(tone), lineWidth });
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }

  #dot({ x, y }, radius, tone) {
    const context = Object.assign(this.#context, { fillStyle: colour(tone) });
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }
}
