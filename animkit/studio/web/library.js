// The clips: choosing one, making one, and finding more.

import { byId, element } from "../../inspector/web/dom.js";
import { fixed } from "../../inspector/web/numbers.js";
import { button, onClicks, onConfirm } from "./controls.js";

const TAIL = 9; // letters

/** Clips' names often differ only at their ends. */
function cutInTheMiddle(label) {
  const letters = [...label];
  const tail = letters.splice(-TAIL).join("");
  return element("span", "ends", element("span", "name", letters.join("")), tail);
}

export function libraryView(run, studio) {
  const [list, filter, dialog] = [byId("clips"), byId("clip-filter"), byId("clip-dialog")];
  let [shown, rows] = ["", []];

  async function open(clip) {
    const seconds = studio.timeline?.snap;
    history.replaceState({ clip }, ""); // so that a reload comes back to it
    Object.assign(studio.view, { clip, is_live: false });
    await studio.send(...(seconds === undefined ? ["look"] : ["set_snap", { seconds }]));
  }

  function makeRow({ name, label, length }) {
    const content = [cutInTheMiddle(label), element("span", "value", `${fixed(length, 2)} s`)];
    const root = button("clip", content, () => open(name), label);
    root.addEventListener("dblclick", () => studio.playing || studio.togglePlaying());
    return { name, label, root };
  }

  filter.addEventListener("input", () => studio.refresh());
  onClicks({
    "new-clip": () => {
      byId("clip-name").value = rows.length ? "" : run.stem;
      dialog.showModal();
      byId("clip-name").select();
    },
    "scan": () => studio.send("scan"),
  });
  onConfirm(dialog, async () => {
    const name = byId("clip-name").value.trim();
    if (await studio.send("add_clip", { name })) open(name);
  });

  return () => {
    const { clips } = studio.contents;
    const listed = JSON.stringify(clips);
    if (listed !== shown) {
      [shown, rows] = [listed, clips.map(makeRow)];
      list.replaceChildren(...rows.map((row) => row.root));
      if (!rows.length) list.append(element("p", "empty", "No clips yet."));
      rows.find((row) => row.name === studio.clip)?.root.scrollIntoView({ block: "nearest" });
    }
    const played = studio.view.is_live && studio.graph?.clips || [];
    for (const { name, label, root } of rows) {
      const weight = played.reduce((sum, clip) => sum + (clip.name === name) * clip.weight, 0);
      root.hidden = !label.toLowerCase().includes(filter.value.toLowerCase());
      root.ariaCurrent = name === studio.clip;
      root.classList.toggle("unsaved", studio.status.unsaved.includes(name));
      root.style.setProperty("--weight", `${100 * weight}%`);
    }
  };
}
