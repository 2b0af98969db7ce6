// The state graph, running live, and the controls for its parameters.

import { Diagram } from "../../inspector/web/diagram.js";
import { byId, element, nameElement, setOptions, setText } from "../../inspector/web/dom.js";
import { describeEntry } from "../../inspector/web/graph.js";
import { fixed } from "../../inspector/web/numbers.js";
import { button, input, listenToTyping, onClicks, showNumber } from "./controls.js";

/** Each gives its element, and a function that shows a value. */
function triggerControl({ name }, set) {
  return { root: button("", `Fire ${name}`, () => set(true), name), show() {} };
}

function flagControl({ name }, set) {
  const box = input("checkbox", name);
  box.addEventListener("change", () => set(box.checked));
  let shown = null;
  const show = (value) => {
    if (value !== shown) box.checked = shown = value;
  };
  return { root: element("label", "", box, nameElement(name)), show };
}

function numberControl({ name, range: [min, max] }, set) {
  const slider = Object.assign(input("range", `${name} slider`), {
    min,
    max,
    step: (max - min) / 200,
  });
  const field = input("text", name, "number");
  slider.addEventListener("input", () => set(slider.valueAsNumber));
  listenToTyping(field, set);
  const show = (value) => {
    showNumber(field, value);
    if (!slider.matches(":active")) slider.value = value;
  };
  return { root: element("label", "", nameElement(name), slider, field), show };
}

export function machineView(_run, studio) {
  const [select, holder, live] = [byId("graph"), byId("diagram"), byId("live")];
  let [shown, graph, diagram, controls] = [{}, null, null, []];

  select.addEventListener(
    "change",
    () => studio.look({ graph: studio.contents.graphs[select.value].name }),
  );
  live.addEventListener("change", () => {
    if (live.checked) studio.steer("look");
    else studio.edit("look");
  });
  holder.addEventListener("click", ({ target }) => {
    const state = target.closest(".state:not(.any)")?.dataset.state;
    if (state) studio.steer("jump", { state: Number(state) });
  });
  onClicks({ "add-graph": () => studio.send("add_graph") });

  function showGraph({ graphs, graph: outline }) {
    graph = outline;
    setOptions(select, graphs.map(({ label }) => label));
    select.value = graphs.findIndex(({ name }) => name === studio.graph?.name);
    select.hidden = byId("graph-body").hidden = byId("live-label").hidden = !graph;
    byId("add-graph").hidden = Boolean(graph);
    document.querySelector("main").classList.toggle("no-graph", !graph);
    controls = (graph?.parameters ?? []).map((each, parameter) => {
      const make = each.isTrigger ? triggerControl : each.isFlag ? flagControl : numberControl;
      return make(each, (value) => studio.steer("set_parameter", { parameter, value }));
    });
    byId("inputs").replaceChildren(...controls.map(({ root }) => root));
  }

  return () => {
    const { contents } = studio;
    if (contents !== shown.contents) {
      const text = JSON.stringify([contents.graphs, contents.graph, studio.graph?.name]);
      if (text !== shown.text) showGraph(contents);
      shown = { contents, text, room: text === shown.text && shown.room };
    }
    byId("add-graph").disabled = !contents.clips.length;
    live.checked = studio.view.is_live;
    if (!graph) return;
    const { visit, weights, values, stateTime } = studio.graph;
    const hasMoved = visit.from !== null;
    setText(
      byId("transition"),
      hasMoved ? describeEntry(graph, visit) : "Click a state, or change a parameter.",
    );
    setText(byId("graph-status"), `${fixed(stateTime, 1)} s in ${graph.states[visit.state].name}`);
    controls.forEach(({ show }, index) => show(values[index]));
    const room = `${holder.offsetWidth} ${holder.offsetHeight}`;
    if (room !== shown.room) diagram = new Diagram(graph, holder);
    shown.room = room;
    graph.states.forEach((state, index) => state.weights = weights[index]);
    diagram.show(0, visit);
  };
}
