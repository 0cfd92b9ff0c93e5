"""The queue of proposed concepts, decisions on them, and their export."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, fields
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from ontolike.export.additions import export_additions
from ontolike.model.contrast import lineage
from ontolike.placement import review
from ontolike.placement.proposals import Proposal
from ontolike.placement.terms import Term, read_terms
from ontolike.web import limits
from ontolike.web.api.shapes import FILE_BODY, Id, Link, Name, Sheet, Upload, attachment, table
from ontolike.web.jobs import Job
from ontolike.web.workbench import Bench, Workbench

if TYPE_CHECKING:
    from ontolike.placement.placer import Placer

router = APIRouter(prefix="/api/review", tags=["Review"])

_FILES = {"robot": "additions.tsv", "kgcl": "additions.kgcl", "obo": "additions.obo", "turtle": "additions.ttl"}
_PLACES = 8
_TERMS_A_STEP = 16  # between which a job stores its proposals, and can be cancelled


class NewTerm(BaseModel):
    label: Name
    definition: str | None = Field(None, max_length=100_000)
    text: str = Field("", max_length=1_000_000, description="Sentences that use the term.")


class Discovery(BaseModel):
    k: int = Field(20, ge=1, le=limits.K)


class Deciding(BaseModel):
    action: review.Action
    target: Name | None = Field(None, description="For accept, one of the places; by default the first.")
    seconds: float | None = Field(None, ge=0, le=1e6, description="How long the reviewer took.")


@dataclass
class Entry:
    id: int
    label: str
    sense: int
    decision: review.Decision | None


@dataclass
class Queue:
    entries: list[Entry]
    tally: review.Tally
    latest: int | None  # the proposal that was decided last


@dataclass
class Context:
    definition: str | None
    lineage: list[Link]
    children: list[Link]  # a few


@dataclass
class Reviewed:
    proposal: Proposal
    contexts: dict[str, Context]  # of the places that this ontology has
    decision: review.Decision | None
    target: Link | None


@router.get("")
def queue(bench: Bench) -> Queue:
    """Every proposal, how many first places were accepted, and the time for a decision."""
    decisions = bench.reviews.decisions()
    entries = [Entry(id, label, sense, decisions.get(id)) for id, label, sense in bench.reviews.entries()]
    return Queue(entries, review.tally(list(decisions.values())), next(reversed(decisions), None))


@router.post("/term", status_code=202)
def add_term(bench: Bench, new: NewTerm) -> Job:
    """Find places for one term. Here and below, the job's `result` is the number of new proposals."""
    term = Term(new.label, new.definition)

    def work(job: Job) -> int:
        with bench.placing(job) as placer:
            texts = [new.text] if new.text.strip() else None  # a bare string would be a path
            proposals = placer.propose(term.label, term.definition, texts, k=_PLACES)
        job.progress(1, 1)
        return sum(map(bench.reviews.add, proposals))

    return bench.jobs.start(f"review {hash(new.model_dump_json())}", f"Placing {term.label}", work)


@router.post("/terms", status_code=202, openapi_extra=FILE_BODY)
def add_terms(bench: Bench, file: Upload) -> Job:
    """Find places for a list of names, or for a table of label, definition and pos."""
    terms = read_terms(file, limits.TERMS)
    return _placing(bench, hash(tuple(terms)), "Placing terms", lambda _: terms)


@router.post("/discovery", status_code=202)
def discover(bench: Bench, asked: Discovery) -> Job:
    """Find places for the corpus's most frequent terms that the ontology lacks."""
    return _placing(bench, asked.k, "Searching the corpus", lambda placer: read_terms(placer.discover(asked.k)))


@router.get("/proposals/{id}")
def proposal(bench: Bench, id: Id) -> Reviewed:
    """A proposal's frame, sentences and ranked places."""
    ontology, it, decision = bench.ontology, bench.reviews.proposal(id), bench.reviews.decision(id)
    places = {place.id: ontology[place.id] for place in it.places if place.id in ontology}
    contexts = {
        id: Context(
            each.definition,
            list(map(Link.to, lineage(each)[:-1])),
            [Link.to(ontology[child]) for child in each.children[:6]],
        )
        for id, each in places.items()
    }
    target = Link.stored(ontology, decision.target) if decision and decision.target else None
    return Reviewed(it, contexts, decision, target)


@router.delete("/proposals/{id}", status_code=204)
def remove(bench: Bench, id: Id) -> None:
    """Drop a term that was added by mistake. Unlike a rejection, this counts in no figure."""
    bench.reviews.remove(id)


@router.put("/proposals/{id}/decision", status_code=204)
def decide(bench: Bench, id: Id, given: Deciding) -> None:
    """Accept a proposed place, move the term under any concept, merge it into one as a synonym, or reject it."""
    target = bench.ontology[given.target].id if given.target else None
    bench.reviews.decide(id, review.decide(bench.reviews.proposal(id), given.action, target, given.seconds))


@router.delete("/proposals/{id}/decision", status_code=204)
def undo(bench: Bench, id: Id) -> None:
    """Put a proposal back in the queue."""
    bench.reviews.undo(id)


@router.get("/export")
def export(
    bench: Bench,
    format: Literal["robot", "kgcl", "obo", "turtle"],
    ids: Annotated[str | None, Query(max_length=limits.NAME, description="As in MY:0001000-MY:0001999.")] = None,
) -> Response:
    """What was accepted, moved or merged, as `ontolike place` writes it. Ids go by the order of the decisions."""
    made = (each.addition(bench.reviews.proposal(id)) for id, each in bench.reviews.decisions().items())
    text = export_additions(bench.ontology, filter(None, made), format, ids=ids or bench.learning.ids)
    return attachment(_FILES[format], text)


@router.get("/decisions")
def decisions(bench: Bench, format: Sheet = "csv") -> Response:
    """A row a decision, with the rank of the chosen place and the seconds that it took."""
    made, names = bench.reviews.decisions(), {id: (label, sense) for id, label, sense in bench.reviews.entries()}
    rows = ((*names[id], *astuple(each)) for id, each in made.items())
    return table("decisions", format, ["term", "sense", *(field.name for field in fields(review.Decision))], rows)


def _placing(bench: Workbench, key: int, title: str, find: "Callable[[Placer], list[Term]]") -> Job:
    def work(job: Job) -> int:
        added = 0
        with bench.placing(job) as placer:
            terms = find(placer)
            for start in range(0, len(terms), _TERMS_A_STEP):
                proposals = list(placer.propose_all(terms[start : start + _TERMS_A_STEP], _PLACES))
                job.progress(min(start + _TERMS_A_STEP, len(terms)), len(terms))
                added += sum(map(bench.reviews.add, proposals))
        return added

    return bench.jobs.start(f"review {key}", title, work)
