// The graph panel: the live state, how it was entered, and the parameters.

import { Diagram } from "./diagram.js";
import { byId, element, nameElement, setOptions, setText } from "./dom.js";
import { fixed } from "./numbers.js";
import { visitsOf } from "./visits.js";

export function describeEntry({ states, transitions }, { since, state, from, transition }) {
  if (state === null) return "This track is not loaded now.";
  const [name, when] = [states[state].name, `at ${fixed(since)} s`];
  if (from === null) return `First recorded in ${name}, ${when}`;
  const reason = transitions[transition]?.condition ?? "by a call";
  return `${states[from].name} → ${name} ${when}: ${reason}`;
}

function parameterText({ values, isFlag }, sample) {
  const value = values.at(sample);
  return isFlag && !Number.isNaN(value) ? String(value === 1) : values.text(sample);
}

export function graphView(run, cursor) {
  const [select, holder, status] = [byId("graph-track"), byId("diagram"), byId("graph-status")];
  let [shown, diagram, readouts] = [{}, null, []];
  select.addEventListener("change", () => cursor.refresh());

  function showModel({ graphs }) {
    setOptions(select, graphs.map((graph) => graph.name));
    select.hidden = byId("graph-body").hidden = byId("enlarge-label").hidden = !graphs.length;
    document.querySelector("main").classList.toggle("no-graph", !graphs.length);
    if (!graphs.length) setText(status, "No track plays a graph here.");
    shown = { model: cursor.model };
  }

  function showParameters(graph) {
    readouts = graph.parameters.map(() => element("dd", "value"));
    const chips = graph.parameters.map(({ name }, index) =>
      element("div", "", nameElement(name, "dt"), readouts[index])
    );
    byId("parameters").replaceChildren(...chips);
  }

  return () => {
    const { model, sample } = cursor;
    if (model !== shown.model) showModel(model);
    const graph = model.graphs[select.value];
    if (!graph) return;
    if (graph !== shown.graph) showParameters(graph);
    graph.parameters.forEach((of, index) => setText(readouts[index], parameterText(of, sample)));
    const room = `${holder.offsetWidth} ${holder.offsetHeight}`;
    if (graph !== shown.graph || room !== shown.room) diagram = new Diagram(graph, holder);
    Object.assign(shown, { graph, room });

    const visits = visitsOf(graph, run.times);
    const visit = visits[cursor.countPast(visits) - 1];
    diagram.show(sample, visit);
    setText(byId("transition"), describeEntry(graph, visit));
    byId("transition").title = byId("transition").textContent;
    const state = graph.states[visit.state];
    setText(status, state ? `${fixed(graph.stateTime.at(sample))} s in ${state.name}` : "");
  };
}
