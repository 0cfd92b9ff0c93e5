"""A concept's frame, as `info` shows it."""

from typing import Any

from ontolike.model.ontology import Concept


def frame_rows(concept: Concept) -> list[dict[str, Any]]:
    return [
        {"property": name, "value": str(value)} | ({"from": value.inherited_from} if value.inherited_from else {})
        for name, values in concept.frame.items()
        for value in values
    ]
