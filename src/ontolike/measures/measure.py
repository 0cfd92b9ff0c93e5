"""The one type of every measure, built-in, custom or learned."""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

import ontolike
from ontolike.errors import OptionError, UnknownName, not_one_of, require_whole
from ontolike.kernels.arrays import Array
from ontolike.kernels.compiling import ledger
from ontolike.kernels.threads import Progress, cores
from ontolike.measures import catalogue, information
from ontolike.measures.batches import SETS, concepts_in, level
from ontolike.measures.combiners import COMBINERS
from ontolike.measures.explanation import Explanation, reasons, short
from ontolike.measures.operands import Operands, Side, is_lenient
from ontolike.measures.record import Record
from ontolike.measures.results import Matrix, allocate, described
from ontolike.measures.scorer import Scorer, Setting
from ontolike.measures.streams import Cut, Job
from ontolike.measures.tiles import Columns, Engine
from ontolike.model.annotations import Annotations
from ontolike.model.findings import Findings
from ontolike.model.ontology import Concepts, Ontology

if TYPE_CHECKING:
    import polars as pl

_CALLS_BEFORE_COMPILING = 500  # whoever has made this many is in a loop
_REMEMBERED_COLUMNS = 4
_notes = logging.getLogger("ontolike")


@dataclass(eq=False, repr=False)
class Measure:
    """Wherever it takes a thing, that is a concept, a word, an annotated item, a query or a set of them."""

    record: Record
    setting: Setting
    options: dict[str, Any] = field(default_factory=dict)
    combine: str = "bma"
    unknown: str = "error"
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.combine not in COMBINERS:
            raise not_one_of("combiner", self.combine, COMBINERS)
        if self.threads is not None:
            require_whole("threads", self.threads)
        self.scorer: Scorer = self.record.scorer(self.setting, self.options)
        self.engine = Engine(
            self.scorer, COMBINERS[self.combine], self.record.distance, self.threads or cores(), self.record.symmetric
        )
        self.operands = Operands(self.setting, self.name, self.scorer.takes, self.scorer.detailed)
        is_lenient(self.unknown)
        self._numbers: dict[str, int] = {}  # names that are known to be one concept
        self._sets: dict[str, Array] = {}  # and those that are known to be an item
        self._single: Callable[[int, int], float] = self._counted_single
        self._calls = 0
        self._remembered: dict[int, tuple[Any, Side, Columns]] = {}

    def __repr__(self) -> str:
        return f"<Measure {', '.join(f'{key}: {value}' for key, value in self.provenance.items())}>"

    def __reduce__(self) -> tuple[Any, ...]:
        built_in = self.record in catalogue.records()
        rest = (self.setting, self.options, self.combine, self.unknown, self.threads)
        return _rebuilt, (self.name if built_in else self.record, *rest)

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def ontology(self) -> Ontology:
        return self.setting.ontology

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """Everything that the scores depend on."""
        ontology, setting = self.ontology, self.setting
        facts = {
            "measure": self.name,
            "options": self.options,
            "combine": None if self.scorer.whole_sets else self.combine,
            "ic": setting.uses_ic and information.describe(setting.ic_source),
            "log_base": setting.uses_ic and setting.log_base != math.e and setting.log_base,
            "aspect": setting.annotations is not None and setting.annotations.aspect,
            "ontology": ", ".join(ontology.origin.files),
            "release": ontology.release,
            "relations": ", ".join(ontology.relations),
            "version": ontolike.__version__,
        }
        return {key: value for key, value in facts.items() if value}

    def __call__(self, a: Any, b: Any, unknown: str | None = None) -> float:
        try:
            first, second = self._numbers[a], self._numbers[b]
        except (KeyError, TypeError):
            return self._first_call(a, b, unknown)
        return self._single(first, second)

    def pairs(self, left: Any, right: Any, *, unknown: str | None = None) -> Array:
        """The score of each thing on the left with the one beside it on the right."""
        first, second = self.side(left, unknown), self.side(right, unknown)
        if len(first) != len(second):
            raise OptionError(f"pairs needs two lists of one length, not {len(first):,} and {len(second):,}.")
        scores = self.engine.pairs(first.batch, second.batch)
        for side in (first, second):
            if side.missing is not None:
                scores[side.missing] = np.nan
        return scores

    def matrix(self, rows: Any, columns: Any = None, *, out: Any = None, unknown: str | None = None) -> Matrix:
        """All rows against all columns, by default against themselves. `out` is a float32 array to fill."""
        job = self.job(rows, columns, unknown)
        values = allocate((len(job.rows), len(job.side)), out)
        job.dense(values)
        return Matrix(values, job.rows, job.side, self._provenance_of(rows, columns))

    def stream(
        self,
        rows: Any,
        columns: Any = None,
        *,
        k: int | None = None,
        min_score: float | None = None,
        labels: bool = False,
        unknown: str | None = None,
        progress: Progress | None = None,
    ) -> Iterator[pl.DataFrame]:
        """A matrix of any size, as Polars frames of subject_id, object_id and score.

        k: keep each row's closest. min_score: keep the scores at least this high; for a distance, at most.
        """
        frames = self.job(rows, columns, unknown).long(Cut(k, min_score), labels, progress)
        provenance = self._provenance_of(rows, columns)
        return (described(frame, provenance) for frame in frames)

    def write_matrix(
        self,
        folder: str | os.PathLike[str],
        rows: Any,
        columns: Any = None,
        *,
        k: int | None = None,
        min_score: float | None = None,
        labels: bool = False,
        client: Any = None,
        unknown: str | None = None,
        progress: Progress | None = None,
    ) -> list[Path]:
        """Write what `stream` gives as a folder of Parquet files. The same call resumes a run that was interrupted.

        client: a Dask client, or the address of a scheduler; by default the work is done here.
        """
        from ontolike.measures.partitions import Run

        return Run(self, self.job(rows, columns, unknown), Cut(k, min_score), labels).write(folder, client, progress)

    def search(
        self,
        query: Any,
        among: Any = None,
        k: int | None = 10,
        *,
        excluded: Any = None,
        min_score: float | None = None,
        unknown: str | None = None,
    ) -> pl.DataFrame:
        """The id, label and score of the k closest. Ties keep the order of `among`.

        among: by default all concepts or, for `likelihood`, all items.
        excluded: findings that were looked for and are absent, which `likelihood` weighs.
        """
        import polars as pl

        side, columns, scores = self._closest(self.case(query, excluded), among, k, min_score, unknown)
        found = side.table_of(columns) if (columns >= 0).all() else side.table.clear(1)
        return described(found.hstack([pl.Series("score", scores)]), self._provenance_of(among))

    def nearest(
        self, query: Any, among: Any = None, k: int | None = 10, *, min_score: float | None = None
    ) -> list[dict[str, Any]]:
        """`search` as a list of dicts, for a short-lived process that would spend most of its time importing Polars."""
        side, columns, scores = self._closest(query, among, k, min_score, None)
        names = zip(*side.naming(columns), strict=True) if (columns >= 0).all() else [(None, None)]
        return [
            {"id": id, "label": label or None, "score": short(score)}
            for (id, label), score in zip(names, scores, strict=True)
        ]

    def _closest(
        self, query: Any, among: Any, k: int | None, limit: float | None, unknown: str | None
    ) -> tuple[Side, Array, Array]:
        if among is None:
            among = self.setting.population if self.scorer.detailed else self.ontology
        job = self.job([query], among, unknown)
        _, columns, scores = job.cells(slice(0, 1), Cut(max(1, len(job.side)) if k is None else k, limit))
        return job.side, columns, scores

    def case(self, query: Any, excluded: Any = None) -> Any:
        """A query, with any excluded findings. It may be the one case that was read from a phenopacket."""
        if isinstance(query, Mapping):
            if len(query) != 1:
                raise OptionError(f"This is {len(query):,} queries. Choose one, or give them all to stream(k=10).")
            name = next(iter(query))
            query = Findings.of(query, name) if isinstance(query, Annotations) else query[name]
        absent = () if excluded is None else Findings(excluded).present
        if absent and not self.scorer.detailed:
            _notes.warning("%s ignores excluded findings. The measure likelihood weighs them.", self.name)
        elif absent:
            return Findings(query, [*(query.excluded if isinstance(query, Findings) else ()), *absent])
        return query

    def explain(self, a: Any, b: Any, *, excluded: Any = None) -> Explanation:
        """The score of two things, and the reasons for it."""
        first, second = self.side([self.case(a, excluded)], "error"), self.side([b], "error")
        score = float(self.engine.pairs(first.batch, second.batch)[0])
        shown = [f"{id} ({label})" if label and label != id else id for (id,), (label,) in (first.names, second.names)]
        why = Explanation(measure=self.name, a=shown[0], b=shown[1], score=score, formula=self.record.formula)
        sets = SETS in (level(first.batch), level(second.batch))
        wanted = ["ic", *["aspect", "combine"] * sets]
        why |= {key: self.provenance[key] for key in wanted if key in self.provenance}
        why |= reasons(self.engine, self.ontology, first.batch, second.batch)
        if shown[0] == shown[1] and math.isnan(self.record.bounds.same):
            why["note"] = (
                f"{self.name} has no upper bound, so a thing with itself need not score 1. {self.record.summary}"
            )
        return why

    def side(self, things: Any, unknown: str | None = None) -> Side:
        """Look a list up, as one side of a question."""
        return things if isinstance(things, Side) else self.operands.side(things, unknown or self.unknown)

    def job(self, rows: Any, columns: Any = None, unknown: str | None = None) -> Job:
        """Columns that cannot change, such as annotations, stay prepared for the next question."""
        things = rows if columns is None else columns
        prepared = self._remembered.get(id(things))
        if prepared is None:
            side = self.side(things, unknown)
            prepared = things, side, Columns(self.engine, side.batch)
            if isinstance(things, Ontology | Annotations | Concepts):
                recent = list(self._remembered.items())[1 - _REMEMBERED_COLUMNS :]
                self._remembered = dict([*recent, (id(things), prepared)])
        return Job(prepared[1] if things is rows else self.side(rows, unknown), *prepared[1:])

    def _provenance_of(self, *sides: Any) -> dict[str, Any]:
        chosen = [side for side in sides if isinstance(side, Annotations) and side.aspect]
        own = "aspect" in self.provenance and not any(side.chosen_aspect for side in chosen)
        return self.provenance | ({"aspect": chosen[0].aspect} if chosen and not own else {})

    def _first_call(self, a: Any, b: Any, unknown: str | None) -> float:
        if type(a) is type(b) is str and a in self._sets and b in self._sets:
            return self.engine.two_sets(self._sets[a], self._sets[b])
        lenient = is_lenient(unknown or self.unknown)
        try:
            first, second = self.operands.operand(a, lenient=lenient), self.operands.operand(b, lenient=lenient)
        except UnknownName:
            if lenient:
                return math.nan
            raise
        if isinstance(first, int) and isinstance(second, int):
            self.setting.require_ic(np.array([first, second]))
            self._numbers.update((name, each) for name, each in ((a, first), (b, second)) if isinstance(name, str))
            return self._single(first, second)
        if type(first) is type(second) is list and not self.scorer.detailed and {*map(type, first + second)} == {int}:
            members = np.array(first + second, np.int32)
            self.setting.require_ic(members)
            sets = members[: len(first)], members[len(first) :]
            if type(a) is type(b) is str:
                self._sets[a], self._sets[b] = sets[0].copy(), sets[1].copy()
            return self.engine.two_sets(*sets)
        batches = [self.operands.detailed_batch([each]) for each in (first, second)]
        self.setting.require_ic(np.concatenate([concepts_in(batch) for batch in batches]))
        return float(self.engine.pairs(*batches)[0])

    def _counted_single(self, a: int, b: int) -> float:
        self._calls += 1
        if self._calls == 8 and not (self.setting.uses_ic and self.setting.information.lacking is not None):
            self._numbers.update(self.ontology.names.ids.positions)
        if self._calls >= 8 and ledger.compiles(ledger.patience / _CALLS_BEFORE_COMPILING):
            self._single = self.scorer.single(compiled=True)
        return self._uncompiled_single(a, b)

    @cached_property
    def _uncompiled_single(self) -> Callable[[int, int], float]:
        return self.scorer.single(compiled=False)


def _rebuilt(record: Record | str, *rest: Any) -> Measure:
    return Measure(catalogue.find(record) if isinstance(record, str) else record, *rest)
