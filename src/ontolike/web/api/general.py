"""What the server holds, and its jobs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

import ontolike
from ontolike.measures.combiners import COMBINERS
from ontolike.model.contrast import broadest
from ontolike.web.api.shapes import Id, Link, Name
from ontolike.web.jobs import Job
from ontolike.web.shelf import Offer
from ontolike.web.workbench import Bench

router = APIRouter(prefix="/api", tags=["Workbench"])

_MOST_ROOTS = 16


@dataclass
class Overview:
    version: str
    ontology: str
    release: str
    concepts: int
    top: list[Link]  # the roots and their children that have the most below them
    items: int
    aspect: str | None
    has_corpus: bool
    ids: str | None
    database: str
    measure: str
    ranking_measure: str
    combine: str
    combiners: dict[str, str]
    measures: list[Offer]


class Preparing(BaseModel):
    measure: Name


@router.get("/workbench")
def overview(bench: Bench) -> Overview:
    """The ontology, the annotations, and the measures that can be named."""
    ontology, items, first = bench.ontology, bench.items, bench.shelf.first
    has_frequencies = items is not None and items.has_frequencies
    return Overview(
        ontolike.__version__,
        ", ".join(Path(file).name for file in ontology.origin.files),
        ontology.release,
        len(ontology),
        list(map(Link.to, broadest(ontology, _MOST_ROOTS))),
        len(items or ()),
        None if items is None else items.aspect,
        bool(bench.learning.corpus),
        bench.learning.ids,
        bench.store.path.name,
        first.name,
        "likelihood" if has_frequencies and not bench.measure_was_chosen else first.name,
        first.combine,
        {name: combiner.summary for name, combiner in COMBINERS.items()},
        bench.shelf.offers(),
    )


@router.post("/preparations", status_code=202)
def prepare(bench: Bench, asked: Preparing) -> Job:
    """Do the work of a measure's first search as a job. That can take minutes where it embeds every concept."""

    def work(job: Job) -> None:
        with bench.shelf.using(asked.measure) as measure:
            measure.nearest(bench.ontology[bench.ontology.roots[0]], bench.ontology, 1)

    return bench.jobs.start(f"measure {asked.measure}", f"Preparing {asked.measure}", work)


@router.get("/jobs")
def running_jobs(bench: Bench) -> list[Job]:
    """The jobs that have not ended."""
    return bench.jobs.running()


@router.get("/jobs/{id}")
def job(bench: Bench, id: Id, wait: Annotated[float, Query(ge=0, le=5)] = 0) -> Job:
    """A job's state, once it has ended or `wait` seconds have passed."""
    return bench.jobs.get(id, wait)


@router.delete("/jobs/{id}")
def cancel_job(bench: Bench, id: Id) -> Job:
    """Cancel a job. It stops at its next step, and stores nothing more."""
    return bench.jobs.cancel(id)
