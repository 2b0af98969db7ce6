// Adding a track, and the next step that an empty timeline offers.

import { byId, setOptions, setText } from "../../inspector/web/dom.js";
import { onClicks, onConfirm } from "./controls.js";

/** A sentence, and the label and the id of the button that does it. */
function nextStep({ dopesheet }) {
  if (!dopesheet) {
    return [
      "There is nothing to edit yet. Create a clip, or scan the folder for some.",
      "Create animation",
      "new-clip",
    ];
  }
  if (!dopesheet.tracks.length) {
    return [
      "A track holds the keys of one property, such as a rotation.",
      "Add track",
      "add-track",
    ];
  }
  if (dopesheet.tracks.some(({ times }) => times.length)) return null;
  return [
    "Key the first pose. Then move the playhead, change a value, and key again.",
    "Add key",
    "key-all",
  ];
}

export function newTrackView(_run, studio) {
  const [dialog, target, property] = [
    byId("track-dialog"),
    byId("track-target"),
    byId("track-property"),
  ];
  const other = byId("other-property");
  let unused = [];

  const showOther = () => other.hidden = other.disabled = property.value in unused;

  async function offer(name) {
    await studio.look({ target: name });
    unused = studio.timeline.fields.filter((field) => !field.hasTrack);
    setOptions(property, [...unused.map(({ label }) => label), "Another property…"]);
    byId("property-node").parentElement.hidden = name !== "";
    byId("property-node").value = "";
    showOther();
  }

  onClicks({
    "add-track": async () => {
      setOptions(target, studio.contents.targets.map(({ label }) => label));
      target.value = studio.contents.targets.indexOf(studio.target);
      await offer(studio.view.target);
      dialog.showModal();
    },
    "next-step-button": () => byId(nextStep(studio.contents)[2]).click(),
  });
  target.addEventListener("change", () => offer(studio.contents.targets[target.value].name));
  property.addEventListener("change", showOther);
  onConfirm(dialog, async () => {
    const on = byId("property-node").value.trim() || studio.view.target;
    const track = [on, unused[property.value]?.property ?? byId("property-name").value.trim()];
    if (await studio.edit("add_track", { track, type: byId("property-type").value })) {
      studio.look({ target: on });
    }
  });

  return () => {
    const step = nextStep(studio.contents);
    byId("next-step").hidden = !step;
    if (!step) return;
    setText(byId("next-step-text"), step[0]);
    setText(byId("next-step-button"), step[1]);
  };
}
