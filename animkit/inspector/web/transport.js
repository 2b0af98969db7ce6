// The buttons and the clock above the timeline.

import { byId, setText } from "./dom.js";
import { fixed } from "./numbers.js";

export function transportView(run, cursor) {
  const stride = (event) => event.shiftKey ? 10 : 1;
  const clicks = {
    "to-start": () => cursor.goToSample(0),
    "back": (event) => cursor.goToSample(cursor.sample - stride(event)),
    "play": () => cursor.togglePlaying(),
    "forward": (event) => cursor.goToSample(cursor.sample + stride(event)),
    "to-end": () => cursor.goToSample(Infinity),
  };
  for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
  byId("speed").addEventListener("change", (event) => cursor.speed = Number(event.target.value));
  byId("loop").addEventListener("change", (event) => cursor.loops = event.target.checked);

  return () => {
    byId("play").ariaLabel = cursor.playing ? "Pause" : "Play";
    setText(byId("clock"), `${fixed(cursor.time)} s`);
    setText(byId("frame"), `frame ${run.frames[cursor.sample]} of ${run.frames.at(-1)}`);
  };
}
