"""The owner's own ratings, and the measure that they make."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from ontolike.errors import OptionError
from ontolike.measures.learned.model import Model
from ontolike.web import limits
from ontolike.web.api.shapes import Link, Name, Named, Rating, Sheet, attachment, table
from ontolike.web.questionnaire import Design, designed
from ontolike.web.shelf import MINE
from ontolike.web.store import now
from ontolike.web.surveys import Pair
from ontolike.web.workbench import Bench

router = APIRouter(prefix="/api/mine", tags=["My measure"])


class Given(BaseModel):
    a: Name
    b: Name
    rating: Rating


@dataclass
class Rated:
    a: Link
    b: Link
    rating: int


@dataclass
class Moved:
    id: str
    label: str | None
    score: float | None
    score_before: float | None  # like `rank_before`
    rank_before: int | None  # under the starting measure, from 1; None if past the limit of k
    rating: int | None  # the owner's


@dataclass
class Reordered:
    concept: Link
    start: str  # the measure that the ratings move
    neighbours: list[Moved]


@router.get("/ratings", response_model=list[Rated])
def own_ratings(bench: Bench, format: Sheet | None = None) -> list[Rated] | Response:
    """The oldest first."""
    ontology = bench.ontology
    rated = [Rated(Link.to(ontology[a]), Link.to(ontology[b]), rating) for a, b, rating in bench.shelf.own_ratings()]
    if format:
        rows = ((each.a.id, each.b.id, each.rating, each.a.label, each.b.label) for each in rated)
        return table("my-ratings", format, ["a", "b", "rating", "a_label", "b_label"], rows)
    return rated


@router.put("/ratings", status_code=204)
def rate(bench: Bench, given: Given) -> None:
    """Rate a pair. This replaces an earlier rating of it, in either order."""
    a, b = sorted(bench.ontology[name].id for name in (given.a, given.b))
    if a == b:
        raise OptionError("A concept is always identical to itself. Rate two different ones.")
    bench.store.rows("INSERT OR REPLACE INTO own_ratings VALUES (?, ?, ?, ?)", a, b, given.rating, now())


@router.delete("/ratings", status_code=204)
def withdraw(bench: Bench, a: Named, b: Named) -> None:
    """Take a rating back."""
    pair = {bench.ontology[name].id for name in (a, b)}
    for stored in bench.shelf.own_ratings():  # whose ids may have been replaced since
        if {bench.ontology[id].id for id in stored[:2]} == pair:
            bench.store.rows("DELETE FROM own_ratings WHERE a = ? AND b = ?", *stored[:2])


@router.get("/questions")
def questions(bench: Bench, seed: Annotated[int, Query(ge=0, lt=1 << 32)] = 0) -> list[Pair]:
    """Some pairs that are worth rating and have no rating yet, chosen as for a survey."""
    rated = {(a, b) for a, b, _ in bench.shelf.own_ratings()}
    pairs = designed(bench.ontology, Design(title=MINE, pairs=30, extra=0, seed=seed)).pairs
    return [each for each in pairs if each.a.id != each.b.id and tuple(sorted((each.a.id, each.b.id))) not in rated]


@router.get("/neighbours")
def own_neighbours(bench: Bench, id: Named, k: Annotated[int, Query(ge=1, le=limits.K)] = 12) -> Reordered:
    """A concept's neighbours under the owner's measure, each with its rank before any rating."""
    ontology, shelf, query = bench.ontology, bench.shelf, bench.ontology[id]

    def nearest(name: str, most: int) -> list[dict[str, Any]]:
        with shelf.using(name) as scoring:
            return [row for row in scoring.nearest(query, ontology, most + 1) if row["id"] != query.id][:most]

    first = nearest(shelf.start, limits.K)
    scores, ranks = {row["id"]: row["score"] for row in first}, {row["id"]: i for i, row in enumerate(first, 1)}
    rated = {b if a == query.id else a: rating for a, b, rating in shelf.own_ratings() if query.id in (a, b)}
    rows = (row.values() for row in nearest(MINE, k))
    moved = [Moved(id, label, score, scores.get(id), ranks.get(id), rated.get(id)) for id, label, score in rows]
    return Reordered(Link.to(query), shelf.start, moved)


@router.get("/model")
def own_model(bench: Bench) -> Response:
    """The owner's measure, as a file for `-m`."""
    with bench.shelf.using(MINE) as model:
        assert isinstance(model, Model)
        return attachment("mine.json", model.saved.to_json(), "application/json")
