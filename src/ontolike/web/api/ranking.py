"""Sets of concepts, and the annotated items that are closest to them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ontolike.errors import OptionError, listing
from ontolike.measures.counterparts import counterparts
from ontolike.model.findings import Findings
from ontolike.model.ontology import Ontology
from ontolike.readers.annotations import read_annotations
from ontolike.readers.pasted import read_pasted
from ontolike.web import limits
from ontolike.web.api.shapes import FILE_BODY, Link, Name, Sheet, Upload, table
from ontolike.web.jobs import noting
from ontolike.web.workbench import Bench

router = APIRouter(prefix="/api", tags=["Explore"])

Names = Annotated[list[Name], Field(max_length=limits.FINDINGS)]
_MOST_COLUMNS = 60


class Paste(BaseModel):
    text: str = Field(max_length=200_000)


class Query(BaseModel):
    present: Names
    excluded: Names = []
    measure: Name | None = None
    combine: Name | None = None
    k: int = Field(20, ge=1, le=limits.RANKED)


@dataclass
class Case:
    name: str | None
    present: list[Link]
    excluded: list[Link]


@dataclass
class Cases:
    cases: list[Case]
    notes: list[str]  # what was left out or replaced


@dataclass
class Match:
    id: str
    label: str
    score: float


@dataclass
class Ranked:
    id: str
    label: str | None
    score: float | None
    matches: list[Match]  # the item's closest concept, for each of the first concepts of the query


@dataclass
class Ranking:
    query: Case
    items: list[Ranked]
    matched_by: str  # the measure of the matches, whose scores lie between 0 and 1
    notes: list[str]


@router.post("/cases/text")
def pasted_case(bench: Bench, pasted: Paste) -> Cases:
    """The concepts in a list of ids, names or items. `no` or `!` before an entry excludes it."""
    with noting() as notes:
        findings, problems = read_pasted(pasted.text, bench.ontology, bench.items)
    return Cases([_case(bench.ontology, findings)], problems + notes)


@router.post("/cases/phenopacket", openapi_extra=FILE_BODY)
def uploaded_cases(bench: Bench, file: Upload) -> Cases:
    """The cases in a phenopacket, a family, a cohort, or a table of item and concept. Nothing is stored."""
    file.refuse_if_void()
    with noting():  # the report says more
        read = read_annotations(file, bench.ontology)
    notes = [f"{each.what.capitalize()}: {listing(each.examples)}." for each in read.report if each.examples]
    return Cases([_case(bench.ontology, Findings.of(read, name), name) for name in read.rows.ids.all], notes)


@router.post("/ranking", response_model=Ranking)
def ranking(bench: Bench, query: Query, format: Sheet | None = None) -> Ranking | Response:
    """The k closest annotated items, each with its best matches."""
    ontology, items = bench.ontology, bench.items
    if items is None:
        raise OptionError("There are no items to rank. Start ontolike serve with annotations: -g FILE.")
    if not query.present:
        raise OptionError("Give at least one concept that is present.")
    present, excluded = ([ontology[name] for name in names] for names in (query.present, query.excluded))
    with noting() as notes, bench.shelf.using(query.measure, query.combine) as scoring:
        rows = scoring.nearest(scoring.case(present, excluded), items, query.k)
        record = scoring.record
    if format:
        return table("ranking", format, ["id", "label", "score"], (row.values() for row in rows))
    by_members = (record.low, record.high) == (0, 1) and not (record.distance or scoring.scorer.whole_sets)
    matched_by = query.measure or bench.shelf.first.name if by_members else "lin"
    with bench.shelf.using(matched_by) as matching:
        columns = [each.id for each in present[:_MOST_COLUMNS]]
        best = counterparts(matching, columns, (items[row["id"]] for row in rows))
    ranked = [
        Ranked(**row, matches=[Match(id, ontology[id].label or id, score) for id, score in matches])
        for row, matches in zip(rows, best, strict=True)
    ]
    return Ranking(_case(ontology, Findings(present, excluded)), ranked, matched_by, notes)


def _case(ontology: Ontology, findings: Findings, name: str | None = None) -> Case:
    present, excluded = ([Link.to(ontology[id]) for id in ids] for ids in (findings.present, findings.excluded))
    return Case(name, present, excluded)
