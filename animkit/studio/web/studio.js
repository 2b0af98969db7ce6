// Sends commands to session.py, one at a time, and holds its last answer. Every view follows it.

import { fromBase64, unpack } from "../../inspector/web/curves.js";

const POLL_MS = 1000;
const SUPERSEDED = ["look", "seek", "drag"]; // of those that wait, only the last matters
const READ_ONLY = [
  ...SUPERSEDED,
  "advance",
  "run",
  "step",
  "set_parameter",
  "jump",
  "save",
  "reload",
];

/** To the inspector's views it is a cursor on a run of one sample. */
export class Studio {
  sample = 0;
  playing = false;
  speed = 1;
  loops = true;
  isRecording = false;
  isConnected = true;
  view = { clip: null, target: "", graph: null, is_live: false, stamp: null };
  /** What the server last said. `contents` is another object whenever the clips have changed. */
  clip = null;
  contents = null;
  timeline = null;
  graph = null;
  status = null;
  /** Why the last save was refused, if a file was in its way. */
  conflict = null;
  isReloading = false;
  onRefusal = (reason) => this.refusal = reason;

  #run;
  #views = [];
  #queue = [];
  #isBusy = false;
  #requested = false;
  #revision = null;
  #lastTick = null;
  #isAdvancing = false;
  #lastText = null;

  constructor(run) {
    this.#run = run;
    this.model = run.models[0];
  }

  get target() {
    return this.contents.targets.find(({ name }) => name === this.view.target);
  }

  get joint() {
    return this.target?.joint ?? -1;
  }

  get time() {
    return this.timeline?.playhead ?? 0;
  }

  /** While the graph runs, where that is in the clip; undefined if it does not play it. */
  get shownTime() {
    if (!this.view.is_live) return this.time;
    return this.graph?.clips.find(({ name }) => name === this.clip)?.time;
  }

  drive(...views) {
    this.#views.push(...views);
    this.refresh();
    setInterval(() => document.hidden || this.send("look"), POLL_MS);
  }

  refresh() {
    if (!this.#requested) requestAnimationFrame((now) => this.#tick(now));
    this.#requested = true;
  }

  /** A joint was clicked in the picture. */
  choose(_model, joint) {
    this.look({ target: this.contents.targets.find((it) => it.joint === joint)?.name ?? "" });
  }

  look(changes) {
    Object.assign(this.view, changes);
    this.#lastText = null;
    return this.send("look");
  }

  /** A command on the clip, which also pauses it and brings it into the preview. */
  edit(name, args) {
    this.pause();
    this.view.is_live = false;
    return this.send(name, args);
  }

  /** A command on the graph, which also runs it in the preview. */
  steer(name, args) {
    this.view.is_live = true;
    if (!this.playing) this.togglePlaying();
    return this.send(name, args);
  }

  togglePlaying() {
    if (this.playing) return this.pause();
    const isAtEnd = this.time >= this.contents.dopesheet?.length;
    if (isAtEnd && !this.view.is_live) this.send("seek", { time: 0 });
    [this.playing, this.#lastTick] = [this.clip !== null, null];
    this.refresh();
  }

  /** It stops on a frame, so that new keys do too. */
  pause() {
    if (this.playing && !this.view.is_live) this.send("step", { frames: 0 });
    this.playing = false;
    this.refresh();
  }

  /** Resolves to whether it was carried out. */
  send(name, args = {}) {
    return new Promise((resolve) => {
      if (SUPERSEDED.includes(name) && this.#queue.at(-1)?.name === name) {
        this.#queue.pop().resolve(false);
      }
      this.#queue.push({ name, args, resolve, clip: this.view.clip });
      if (!this.#isBusy) this.#work();
    });
  }

  async #work() {
    this.#isBusy = true;
    while (this.#queue.length) {
      const command = this.#queue.shift();
      try {
        command.resolve(await this.#exchange(command));
      } catch (error) {
        this.isConnected = this.playing = false;
        command.resolve(false);
        if (!(error instanceof TypeError)) console.error(error);
        this.#lastText = null;
        this.refresh();
      }
    }
    this.#isBusy = false;
  }

  async #exchange({ name, args, clip }) {
    const asked = { ...this.view, clip: clip ?? this.view.clip };
    const command = { do: name, with: args, view: asked };
    if (!READ_ONLY.includes(name)) command.revision = this.#revision;
    const response = await fetch(`/command${location.search}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(command),
    });
    const text = await response.text();
    if (name === "look" && text === this.#lastText) return response.ok; // nothing to draw anew
    this.#lastText = text;
    if (response.status === 403) throw new TypeError("another server has the port now");
    this.isConnected = true;
    const answer = JSON.parse(text);
    if (name === "save") this.conflict = answer.conflict ? answer.error : null;
    if (response.ok) await this.#take(answer, asked);
    else {
      this.playing = false;
      if (!answer.conflict) this.onRefusal(answer.error);
      if (name !== "look") this.send("look");
    }
    this.refresh();
    return response.ok;
  }

  async #take({ loads, clip, timeline, frame, curves, stamp, contents, status, revision }, asked) {
    this.isReloading = loads !== this.#run.loads;
    if (this.isReloading) return location.reload();
    const shown = await unpack(JSON.stringify(frame), JSON.stringify(curves));
    for (const part of ["skeleton", "sprite"]) Object.assign(this.model[part] ?? {}, shown[part]);
    this.#run.parts = shown.parts;
    if (contents) {
      const { tracks = [], times = [] } = contents.dopesheet ?? {};
      const lists = times.map((packed) => new Float64Array(fromBase64(packed).buffer));
      for (const track of tracks) track.times = lists[track.times];
      this.contents = contents;
    }
    // Unless the user has moved on, keep to what the server chose.
    if (this.view.clip === asked.clip) this.view.clip = clip;
    if (this.view.graph === asked.graph) this.view.graph = shown.graph?.name ?? null;
    Object.assign(this, { clip, timeline, graph: shown.graph, status: status ?? this.status });
    [this.view.stamp, this.#revision] = [stamp, revision];
    if (!this.target) this.look({ target: "" });
  }

  #tick(now) {
    this.#requested = false;
    if (this.playing && !this.#isAdvancing) this.#advance(now);
    for (const view of this.#views) view();
  }

  async #advance(now) {
    const seconds = (now - (this.#lastTick ?? now)) / 1000 * this.speed;
    const { is_live } = this.view;
    this.playing = is_live || this.loops || this.time < this.contents.dopesheet.length || !seconds;
    if (!this.playing) return;
    [this.#lastTick, this.#isAdvancing] = [now, true];
    if (is_live) await this.send("run", { seconds });
    else await this.send("advance", { seconds, loops: this.loops });
    this.#isAdvancing = false;
    this.refresh();
  }
}
