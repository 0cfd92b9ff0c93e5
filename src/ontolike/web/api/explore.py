"""Concepts, their neighbours, and two of them side by side."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from ontolike.errors import Error
from ontolike.model import contrast
from ontolike.model.completion import complete
from ontolike.model.ontology import Concept
from ontolike.web import limits
from ontolike.web.api.shapes import K, Link, MeasureName, Named, Sheet, table
from ontolike.web.workbench import Bench

router = APIRouter(prefix="/api", tags=["Explore"])

_MOST_LISTED = 500  # children, or parts


@dataclass
class Suggestion:
    id: str
    label: str
    synonym: str | None
    definition: str | None


@dataclass
class Described:
    id: str
    label: str
    definition: str | None
    synonyms: tuple[str, ...]
    lineage: list[Link]  # a shortest way from a root, without the concept
    parents: list[Link]
    children: list[Link]
    child_count: int
    parts: list[contrast.Part]
    part_count: int


@dataclass
class Neighbour:
    id: str
    label: str | None
    score: float | None  # None for an infinite distance


@dataclass
class Comparison:
    a: Described
    b: Described
    ancestors: list[Link]  # the lowest that they share
    links: list[tuple[Link, Link]]  # child and parent, on the ways up to those


@dataclass
class Score:
    measure: str
    score: float | None
    note: str | None  # why there is none


@router.get("/suggestions")
def suggestions(
    bench: Bench, q: Annotated[str, Query(max_length=limits.NAME)], k: Annotated[int, Query(ge=1, le=50)] = 10
) -> list[Suggestion]:
    """Type-ahead over ids, labels and synonyms."""
    found = complete(bench.ontology, q, k)
    return [Suggestion(each.id, each.label or each.id, synonym, each.definition) for each, synonym in found]


@router.get("/concept")
def concept(bench: Bench, id: Named) -> Described:
    """A concept's texts, place and frame."""
    return _described(bench.ontology[id])


@router.get("/neighbours", response_model=list[Neighbour])
def neighbours(
    bench: Bench, id: Named, measure: MeasureName = None, k: K = 10, format: Sheet | None = None
) -> list[Neighbour] | Response:
    """The k other concepts that are closest."""
    query = bench.ontology[id]
    with bench.shelf.using(measure) as scoring:
        rows = [row for row in scoring.nearest(query, bench.ontology, k + 1) if row["id"] != query.id][:k]
    if format:
        return table("neighbours", format, ["id", "label", "score"], (row.values() for row in rows))
    return [Neighbour(**row) for row in rows]


@router.get("/comparison")
def comparison(bench: Bench, a: Named, b: Named) -> Comparison:
    """Two concepts with their shared parts marked, and the graph up to their common ancestors."""
    first, second = bench.ontology[a], bench.ontology[b]
    met = contrast.meeting(first, second)
    links = [(Link.to(child), Link.to(parent)) for child, parent in met.links]
    return Comparison(_described(first, second), _described(second, first), list(map(Link.to, met.ancestors)), links)


@router.get("/scores", response_model=list[Score])
def scores(bench: Bench, a: Named, b: Named, format: Sheet | None = None) -> list[Score] | Response:
    """A pair under every measure. One that may need a sentence model is left until it has been prepared."""
    first, second, rows = bench.ontology[a], bench.ontology[b], []
    for offer in bench.shelf.offers():
        if offer.slow and not bench.shelf.is_ready(offer.name):
            rows.append(Score(offer.name, None, "Not prepared yet."))
            continue
        try:
            with bench.shelf.using(offer.name) as scoring:
                rows.append(Score(offer.name, scoring(first, second), None))
        except Error as error:
            rows.append(Score(offer.name, None, str(error)))
    if format:
        return table("scores", format, ["measure", "score", "note"], (vars(row).values() for row in rows))
    return rows


@router.get("/explanation")
def explanation(bench: Bench, a: Named, b: Named, measure: MeasureName = None) -> dict[str, Any]:
    """The score of a pair, and the measure's reasons for it."""
    with bench.shelf.using(measure) as scoring:
        return scoring.explain(bench.ontology[a], bench.ontology[b]).to_dict()


def _described(it: Concept, beside: Concept | None = None) -> Described:
    ontology, children, parts = it.ontology, it.children, contrast.parts(it, beside)
    return Described(
        it.id,
        it.label or it.id,
        it.definition,
        it.synonyms,
        list(map(Link.to, contrast.lineage(it)[:-1])),
        [Link.to(ontology[id]) for id in it.parents],
        sorted((Link.to(ontology[id]) for id in children[:_MOST_LISTED]), key=lambda link: link.label.casefold()),
        len(children),
        parts[:_MOST_LISTED],
        len(parts),
    )
