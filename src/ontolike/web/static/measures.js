// Choose a measure, and get it ready.
import { aside, h } from "./common/dom.js";
import { send } from "./common/request.js";
import { follow } from "./jobs.js";
import { bench } from "./state.js";

const USUAL = ["lin", "resnik", "wu_palmer", "wang", "jaccard", "soft_frame", "tfidf", "blend_lite", "likelihood"];
const prepared = new Set();

export const offerOf = (name) => bench.measures.find((offer) => offer.name === name) ?? { name, title: name };
export const groupOf = (offer) => (offer.own ? 0 : USUAL.includes(offer.name) ? 1 : 2);

export function measureSelect(chosen, onchange) {
  const option = ({ name, title }) => h("option", { value: name, selected: name === chosen }, title);
  const group = (label, number) => {
    const offers = bench.measures.filter((offer) => groupOf(offer) === number);
    return offers.length > 0 && h("optgroup", { label }, offers.map(option));
  };
  const attributes = { "aria-label": "Measure", onchange: (event) => onchange(event.target.value) };
  return h("select.measure", attributes, ["Yours", "Usual", "All others"].map(group));
}

export function aboutMeasure(name) {
  const { summary = "", distance } = offerOf(name);
  return aside(summary.replaceAll("`", ""), distance && " Lower is closer.");
}

/** A measure's first search can be long, so it runs as a job, whose progress shows in `where`. */
export async function prepare(name, where) {
  if (!prepared.has(name)) await follow(send("POST", "preparations", { measure: name }), where);
  prepared.add(name);
}
