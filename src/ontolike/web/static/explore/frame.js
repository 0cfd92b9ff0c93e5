// A concept's texts and frame.
import { aside, h } from "../common/dom.js";
import { conceptLink, folded } from "../widgets.js";

export function texts({ definition, synonyms }) {
  const names = synonyms.map((name) => h("span", name));
  return [
    definition && h("p.prose", definition),
    names.length > 0 && folded(h(".synonyms.small.quiet", h("b", "Also ")), names, 6),
  ];
}

export function frame({ parts, part_count }) {
  if (!parts.length) return h("p.quiet.small", "It has no properties, of its own or inherited.");
  const rows = [...Map.groupBy(parts, (part) => part.property)].map(([property, values]) => [
    h("dt", property.replaceAll("_", " ")),
    folded(h("dd.chips"), values.map(chip), 12),
  ]);
  return [
    folded(h("dl.facts"), rows, 8),
    part_count > parts.length && aside(`The first ${parts.length} of ${part_count} values.`),
  ];
}

function chip({ value, concept, facet, count, inherited_from, shared }) {
  const kinds = [inherited_from && "inherited", shared === true && "shared", shared === false && "differing"];
  return h(
    `span.chip.${kinds.filter(Boolean).join(".")}`,
    { title: inherited_from && `Inherited from ${inherited_from}` },
    facet && h("i", `${facet} `),
    concept ? conceptLink({ id: concept, label: value }) : value,
    count != null && ` × ${count}`,
    shared !== null && h("span.unseen", shared ? " (shared)" : " (differs)"),
  );
}
