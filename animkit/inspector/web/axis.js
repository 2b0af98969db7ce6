// The stretch of time that the timeline shows.

import { clamp, roundStep } from "./numbers.js";

const MARGIN = 10; // pixels on each side, so that marks at the ends are whole
const SHORTEST = 0.02; // seconds
const TICK_PIXELS = 64;

export class Axis {
  width = 1;
  #first;
  #whole;

  constructor(times) {
    this.#first = this.start = times[0];
    this.#whole = this.span = Math.max(times.at(-1) - times[0], SHORTEST);
  }

  /** Changes where it ends. If it was zoomed in, it stays so. */
  endAt(time) {
    const wasWhole = this.span === this.#whole;
    this.#whole = Math.max(time - this.#first, SHORTEST);
    this.zoom(wasWhole ? 0 : 1, this.start);
  }

  get #pixelsPerSecond() {
    return Math.max(this.width - 2 * MARGIN, 1) / this.span;
  }

  x(time) {
    return MARGIN + (time - this.start) * this.#pixelsPerSecond;
  }

  time(x) {
    return this.start + (x - MARGIN) / this.#pixelsPerSecond;
  }

  pan(pixels) {
    this.#moveTo(this.start + pixels / this.#pixelsPerSecond);
  }

  /** The time `around` stays where it is. */
  zoom(factor, around) {
    const span = clamp(this.span / factor, SHORTEST, this.#whole);
    const start = around - (around - this.start) * span / this.span;
    this.span = span;
    this.#moveTo(start);
  }

  reveal(time) {
    if (time < this.start) this.#moveTo(time - 0.1 * this.span);
    if (time > this.start + this.span) this.#moveTo(time - 0.9 * this.span);
  }

  ticks() {
    const step = roundStep(TICK_PIXELS / this.#pixelsPerSecond);
    const decimals = Math.max(-Math.floor(Math.log10(step)), 0);
    const ticks = [];
    for (let n = Math.ceil(this.start / step); this.x(n * step) <= this.width - MARGIN + 0.5; n++) {
      ticks.push({ x: this.x(n * step), label: `${(n * step).toFixed(decimals)} s` });
    }
    return ticks;
  }

  #moveTo(start) {
    this.start = clamp(start, this.#first, this.#first + this.#whole - this.span);
  }
}
