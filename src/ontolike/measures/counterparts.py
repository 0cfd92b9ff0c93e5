"""For each concept of a query, its closest match in each of several sets."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ontolike.measures.explanation import short
from ontolike.measures.measure import Measure


class Counterpart(NamedTuple):
    id: str
    score: float


def counterparts(measure: Measure, query: Sequence[str], sets: Iterable[Iterable[str]]) -> list[list[Counterpart]]:
    """A row a set, and a column for each id of the query. Of equally close members, a concept's match is itself."""
    members = [sorted(each) for each in sets]
    place = {id: column for column, id in enumerate(dict.fromkeys(id for each in members for id in each))}
    if not query or not place:
        return [[] for _ in members]
    scores = measure.matrix(measure.ontology.resolve(query), measure.ontology.resolve(list(place))).values
    rows = []
    for ids in members:
        own = scores[:, [place[id] for id in ids]]
        best = (measure.engine.closeness(own.astype(float)) + 1e-12 * np.equal.outer(query, ids)).argmax(axis=1)
        rows.append([Counterpart(ids[column], short(own[row, column])) for row, column in enumerate(best)])
    return rows
