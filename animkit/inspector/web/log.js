// Calls, events and checks in order. Only the lines around the playhead are in the page.

import { byId, element } from "./dom.js";
import { bindKeys } from "./keys.js";
import { fixed } from "./numbers.js";
import { entryTone, toned } from "./theme.js";

const PAGE = 20; // lines; three pages show at once

export function logView(run, cursor) {
  const [list, filter] = [byId("log"), byId("log-filter")];
  const names = new Set(run.models.map((model) => model.name));
  let [entries, lines] = [[], []];
  let shown = {};

  function belongs(entry) {
    const isOthers = entry.model !== cursor.model.name && names.has(entry.model);
    const matches = `${entry.kind} ${entry.text}`.toLowerCase().includes(
      filter.value.toLowerCase(),
    );
    return matches && (!isOthers || entry.kind === "fail");
  }

  function makeLine(entry) {
    const owner = entry.model && entry.model !== cursor.model.name ? `${entry.model}: ` : "";
    const line = element(
      "div",
      "entry",
      element("span", "value", fixed(entry.time)),
      element("span", "kind", entry.kind),
      element("span", "", owner + entry.text),
    );
    line.addEventListener("click", () => cursor.goToEntry(entry));
    return toned(line, entryTone(entry));
  }

  function more(count, when, entry) {
    if (count <= 0) return [];
    const button = element("button", "", `${count} ${when}`);
    button.addEventListener("click", () => cursor.goToEntry(entry));
    return [element("p", "caption", button)];
  }

  function showFrom(first) {
    const end = first + 3 * PAGE;
    lines = entries.slice(first, end).map(makeLine);
    list.replaceChildren(
      ...more(first, "earlier", entries[first - 1]),
      ...lines,
      ...more(entries.length - end, "later", entries[end]),
    );
    const reason = filter.value
      ? "No line matches the filter."
      : "No calls or events were recorded.";
    if (!entries.length) list.append(element("p", "empty", reason));
  }

  const goTo = (entry) => entry && cursor.goToEntry(entry);
  bindKeys({
    "[": () => goTo(entries[cursor.countPast(entries, cursor.sample - 1) - 1]),
    "]": () => goTo(entries[cursor.countPast(entries)]),
  });
  filter.addEventListener("input", () => cursor.refresh());

  return () => {
    if (shown.model !== cursor.model || shown.filter !== filter.value) {
      entries = run.entries.filter(belongs);
      shown = { model: cursor.model, filter: filter.value };
    }
    const [before, past] = [
      cursor.countPast(entries, cursor.sample - 1),
      cursor.countPast(entries),
    ];
    if (shown.before === before && shown.past === past && shown.entry === cursor.entry) return;
    const chosen = entries.indexOf(cursor.entry);
    const focus = chosen >= 0 ? chosen : Math.max(past - 1, 0);
    const first = Math.max(Math.floor(focus / PAGE) - 1, 0) * PAGE;
    if (shown.first !== first) showFrom(first);
    Object.assign(shown, { before, past, first, entry: cursor.entry });

    lines.forEach((line, index) => {
      line.classList.toggle("future", first + index >= past);
      line.classList.toggle("now", first + index >= before && first + index < past);
    });
    const line = lines[focus - first];
    const top = line?.offsetTop - list.scrollTop;
    if (top < 0 || top + line?.offsetHeight > list.clientHeight) {
      list.scrollTop = line.offsetTop - (list.clientHeight - line.offsetHeight) / 2;
    }
  };
}
