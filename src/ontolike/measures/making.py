"""Make a measure from what a user names: a record, a model's file or a function, and its IC."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

from ontolike.errors import OptionError
from ontolike.measures import catalogue, information
from ontolike.measures.learned.record import Learned
from ontolike.measures.measure import Measure
from ontolike.measures.record import Record, formula_record
from ontolike.measures.scorer import Setting
from ontolike.model.annotations import Annotations
from ontolike.model.ontology import Ontology


def measure(
    ontology: Ontology,
    name: str | os.PathLike[str] | Record | Callable[..., Any] = "lin",
    *,
    ic: Any = None,
    annotations: Any = None,
    aspect: str | None = None,
    combine: str = "bma",
    log_base: float = math.e,
    unknown: str = "error",
    threads: int | None = None,
    rater: str | None = None,
    task: str | None = None,
    **options: Any,
) -> Measure:
    """Make a measure, from the name of one in the catalogue, a model's file or a function of quantities.

    ic: annotations, an IC table, a WordNet count file, or the name of an intrinsic model. By default the
        annotations if there are any, and otherwise "seco".
    annotations: the items that ids and symbols may name, where they are not given as `ic`.
    aspect: the GO namespace that items are compared in.
    combine: how the scores of members make the score of two sets.
    unknown: "nan" keeps the row of an unknown name, rather than raising an error.
    threads: by default one for each core.
    rater, task: whose measure to take from a group's model, and for which of their tasks.
    options: those of the measure itself.
    """
    if not isinstance(ontology, Ontology):
        raise OptionError("measure takes the result of load() first, and then the name of a measure.")
    if not len(ontology):
        raise OptionError(f"{', '.join(ontology.origin.files)} holds no concepts to compare.")
    record = name if isinstance(name, Record) else _record(name, ontology)
    if isinstance(ic, Mapping) and not information.is_table(ic):
        ic = _annotations(ic, ontology)
    items = _annotations(annotations, ontology) if annotations is not None else ic
    items = items if isinstance(items, Annotations) else None
    if aspect is not None:
        if items is None:
            raise OptionError("aspect chooses among GO annotations. Give them as ic= or annotations=.")
        items = items.within(aspect)
    source = ic if ic is not None else items if items is not None else "seco"
    information.check(source, log_base)
    parts = record, Setting(ontology, items, source, log_base), options, combine, unknown, threads
    if isinstance(record, Learned):
        from ontolike.measures.learned.model import Model

        model = Model(*parts)
        if rater is None and task in (None, model.saved.task):
            return model
        return model.for_rater(rater, task=task)
    if rater is not None or task is not None:
        raise OptionError(f"rater and task choose within a fitted model, and {record.name} is none. Give its file.")
    return Measure(*parts)


def _record(name: Any, ontology: Ontology) -> Record:
    if callable(name):
        return formula_record(name, "defined by its function", low=-math.inf, high=math.inf, symmetric=False)
    if isinstance(name, os.PathLike) or re.search(r"[./\\]", str(name)):
        from ontolike.measures.learned.model import opened

        return opened(name, ontology)
    return catalogue.find(str(name))


def _annotations(source: Any, ontology: Ontology) -> Annotations:
    if isinstance(source, Annotations):
        return source.on(ontology)
    from ontolike.readers.annotations import read_annotations

    return read_annotations(source, ontology)
