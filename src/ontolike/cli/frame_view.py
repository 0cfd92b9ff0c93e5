"""A concept's frame, as `info` shows it."""

from typing import Any

from ontolike.model.facts import FACETS
from ontolike.model.ontology import Concept


def frame_rows(concept: Concept) -> list[dict[str, Any]]:
    """A row for each value: first the concept's own, then those inherited."""
    ontology, rows = concept.ontology, []
    facts = ontology.facts
    for name, values in concept.frame.items():
        label = facts.property_label(facts.properties.index(name))
        for value in values:
            source = value.inherited_from and ontology.names.show(ontology.number(value.inherited_from))
            details = {"facet": value.facet != FACETS[0] and value.facet, "count": value.count, "from": source}
            rows.append({"property": label, "value": str(value)} | {key: each for key, each in details.items() if each})
    return sorted(rows, key=lambda row: "from" in row)
