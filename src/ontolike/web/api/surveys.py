"""The owner's side of surveys: design, progress, ratings, the study and the fitted model."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl
from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from ontolike.errors import OptionError
from ontolike.web.api.shapes import Id, Link, Sheet, attachment, table
from ontolike.web.jobs import Job
from ontolike.web.questionnaire import Design, designed
from ontolike.web.shelf import SCALE
from ontolike.web.surveys import Survey
from ontolike.web.workbench import Bench, Workbench

if TYPE_CHECKING:
    from ontolike.readers.ratings import Ratings

router = APIRouter(prefix="/api/surveys", tags=["Surveys"])

_REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_LATEST = 100  # respondents, or comments


class Change(BaseModel):
    open: bool


@dataclass
class Summary:
    id: int
    title: str
    created: str
    open: bool
    link: str
    local: bool  # whether the link works on this machine alone
    pairs: int
    respondents: int
    finished: int
    answers: int


@dataclass
class RatedPair:
    a: Link
    b: Link
    block: int
    counts: list[int]  # of the ratings 1 to 5


@dataclass
class Respondent:
    rater: str
    answers: int
    last: str
    finished: bool


@dataclass
class Comment:
    rater: str
    position: int
    rating: int
    text: str


@dataclass
class Details:
    summary: Summary
    pairs: list[RatedPair]
    respondents: list[Respondent]  # the latest
    comments: list[Comment]  # the latest
    results: dict[str, int]  # of report, figures and model, each with the number of ratings behind it
    advice: list[str]  # from the study


@router.get("")
def surveys(bench: Bench) -> list[Summary]:
    """All surveys, the newest first."""
    return [_summary(bench, survey) for survey in reversed(list(bench.surveys.by_key.values()))]


@router.post("", status_code=202)
def design(bench: Bench, asked: Design) -> Job:
    """Choose the pairs of a new survey, and open it. The job's `result` is its id."""

    def work(job: Job) -> int:
        questionnaire = designed(bench.ontology, asked)
        job.progress(1, 1)
        return bench.surveys.add(questionnaire).id

    return bench.jobs.start(f"design {hash(asked.model_dump_json())}", "Choosing pairs", work)


@router.get("/{id}")
def survey(bench: Bench, id: Id) -> Details:
    """A survey's progress."""
    it, kept = bench.surveys[id], bench.surveys
    people = sorted(kept.by_respondent(it), key=lambda row: row["last"], reverse=True)[:_LATEST]
    results = {kind: row["ratings"] for kind, row in kept.results(it).items()}
    return Details(
        _summary(bench, it),
        [
            RatedPair(Link(pair.a.id, pair.a.label), Link(pair.b.id, pair.b.label), pair.block, counts)
            for pair, counts in zip(it.questionnaire.pairs, kept.by_pair(it), strict=True)
        ],
        [Respondent(f"r{number}", answers, last, bool(finished)) for number, answers, last, finished in people],
        [Comment(f"r{number}", *rest) for number, *rest in kept.comments(it, _LATEST)],
        results,
        json.loads(kept.result(it, "figures"))["advice"] if "figures" in results else [],
    )


@router.patch("/{id}", status_code=204)
def open_or_close(bench: Bench, id: Id, change: Change) -> None:
    """A closed survey takes no more answers."""
    bench.surveys.set_open(bench.surveys[id], change.open)


@router.delete("/{id}", status_code=204)
def delete_survey(bench: Bench, id: Id) -> None:
    """Delete a survey with all its answers."""
    bench.surveys.delete(bench.surveys[id])


@router.delete("/{id}/respondents/r{number}", status_code=204)
def delete_respondent(bench: Bench, id: Id, number: Id) -> None:
    """Delete one person's answers. A study or a model keeps them until it is made again."""
    bench.surveys.forget(bench.surveys[id], number)


@router.get("/{id}/ratings")
def ratings(bench: Bench, id: Id, format: Sheet = "csv") -> Response:
    """A row an answer, as `ontolike study` and `ontolike fit` read them."""
    return table(f"survey-{id}-ratings", format, *bench.surveys.ratings(bench.surveys[id]))


@router.post("/{id}/study", status_code=202)
def run_study(bench: Bench, id: Id) -> Job:
    """Analyse the ratings so far."""
    it = bench.surveys[id]

    def work(job: Job) -> None:
        from ontolike.personal.study import study

        given = _ratings(bench, it)
        result = study(bench.ontology, given, embeddings=bench.learning.embeddings, progress=job.progress)
        job.progress(1, 1)
        bench.surveys.keep(it, len(given), {"report": result.to_html(), "figures": result.to_json()})

    return bench.jobs.start(f"survey {id} study", "Studying the ratings", work)


@router.get("/{id}/report", response_class=HTMLResponse)
def report(bench: Bench, id: Id) -> Response:
    """The latest study, as one page."""
    headers = {"Content-Security-Policy": _REPORT_POLICY}
    return HTMLResponse(bench.surveys.result(bench.surveys[id], "report"), headers=headers)


@router.get("/{id}/figures")
def figures(bench: Bench, id: Id) -> Response:
    """The latest study, as JSON."""
    return attachment(f"survey-{id}-study.json", bench.surveys.result(bench.surveys[id], "figures"), "application/json")


@router.post("/{id}/fit", status_code=202)
def run_fit(bench: Bench, id: Id) -> Job:
    """Fit a model to the ratings so far. It becomes the measure `survey-ID`."""
    it = bench.surveys[id]

    def work(job: Job) -> None:
        from ontolike.personal.fitting import fit

        given = _ratings(bench, it)
        model = fit(bench.ontology, given, embeddings=bench.learning.embeddings)
        job.progress(1, 1)
        bench.surveys.keep(it, len(given), {"model": model.saved.to_json()})

    return bench.jobs.start(f"survey {id} fit", "Fitting a model", work)


@router.get("/{id}/model")
def model(bench: Bench, id: Id) -> Response:
    """The latest model, as a file for `-m`."""
    return attachment(f"survey-{id}-model.json", bench.surveys.result(bench.surveys[id], "model"), "application/json")


def _summary(bench: Workbench, it: Survey) -> Summary:
    people, access = bench.surveys.by_respondent(it), bench.access
    return Summary(
        it.id,
        it.questionnaire.title,
        it.created,
        bench.surveys.is_open(it),
        f"{access.address}/s/{it.key}/",
        access.is_local,
        len(it.questionnaire.pairs),
        len(people),
        sum(row["finished"] for row in people),
        sum(row["answers"] for row in people),
    )


def _ratings(bench: Workbench, it: Survey) -> "Ratings":
    from ontolike.readers.ratings import read_ratings

    header, rows = bench.surveys.ratings(it)
    if not rows:
        raise OptionError("Nobody has answered yet. Share the survey's link first.")
    given = pl.DataFrame(rows, header, orient="row", infer_schema_length=None).drop("comment", "a_label", "b_label")
    return read_ratings(given.cast(pl.String), bench.ontology, scale=SCALE)
