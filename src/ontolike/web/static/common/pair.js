// Two concepts to be rated, and the scale.
import { h } from "./dom.js";

export const RATINGS = [1, 2, 3, 4, 5];

export const pairCards = ({ a, b }) => h(".pair.halves", [a, b].map(card));
export const scaleEnds = () => h(".ends", h("span", "No similarity"), h("span", "Identical"));

function card({ label, definition, parts }) {
  return h(
    "section.card",
    h("h2", label),
    definition ? h("p", definition) : h("p.quiet", "No description."),
    parts && [h("h3", "Parts and relations"), h("ul", grouped(parts))],
  );
}

/** From "property: value; property: value", an entry for each property. */
function grouped(parts) {
  const split = parts.split("; ").map((part) => /^(.*?: )?(.*)$/s.exec(part));
  return [...Map.groupBy(split, ([, property]) => property)].map(([property, values]) =>
    h("li", h("span.quiet", property), values.map((each) => each[2]).join(" · ")),
  );
}

/** Radio buttons, from pairs of a value and its label. */
export function choices(name, legend, options, chosen, { scale = false } = {}) {
  const option = ([value, label]) =>
    h("label", h("input", { type: "radio", name, value, required: scale, checked: value === chosen }), label);
  return h(
    "fieldset",
    h("legend", legend),
    h(scale ? ".choices.scale" : ".choices", options.map(option)),
    scale && scaleEnds(),
  );
}
