import { unpackBodies } from "../../inspector/web/bodies.js";
import { byId } from "../../inspector/web/dom.js";
import { listenToKeys } from "../../inspector/web/keys.js";
import { skeletonView } from "../../inspector/web/skeleton.js";
import { spriteView } from "../../inspector/web/sprite.js";
import { watchTheme } from "../../inspector/web/theme.js";
import { dopesheetView } from "./dopesheet.js";
import { libraryView } from "./library.js";
import { machineView } from "./machine.js";
import { savingView } from "./saving.js";
import { Studio } from "./studio.js";
import { toolbarView } from "./toolbar.js";
import { newTrackView } from "./tracks.js";
import { valuesView } from "./values.js";

// Those that change the layout come before those that measure it.
const VIEWS = [
  savingView,
  toolbarView,
  machineView,
  libraryView,
  valuesView,
  newTrackView,
  spriteView,
  skeletonView,
  dopesheetView,
];

async function start() {
  byId("problem").hidden = true;
  const run = JSON.parse(byId("run").textContent);
  Object.assign(run, await unpackBodies(byId("bodies").textContent));
  run.models = [{ ...run.model, targets: [] }];
  const studio = new Studio(run);
  if (!await studio.look({ clip: history.state?.clip ?? null })) {
    throw new Error(studio.refusal ?? "no answer");
  }
  studio.look({ target: studio.contents.dopesheet?.tracks[0]?.target ?? "" });
  if (!run.hasModel) {
    byId("pose-empty").textContent =
      "A box stands in for the model. To see a character, add --skeleton FILE to the command.";
  }
  document.querySelector("main").hidden = false;
  studio.drive(...VIEWS.map((view) => view(run, studio)));
  listenToKeys();
  watchTheme(() => studio.refresh());
  const resizes = new ResizeObserver(() => studio.refresh());
  for (const part of document.querySelectorAll("section, .picture canvas")) resizes.observe(part);
}

start().catch((error) => {
  Object.assign(byId("problem"), {
    hidden: false,
    textContent: `Cannot start the editor: ${error}`,
  });
  throw error;
});
