"""Lists of concepts or items to cluster, with the p-values that an enrichment tool gave them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ontolike.errors import FileError, OptionError
from ontolike.kernels.arrays import Array
from ontolike.measures.information import is_table
from ontolike.measures.measure import Measure
from ontolike.readers.tables import Table, numbers, read_table

# As clusterProfiler, g:Profiler, topGO, GOATOOLS, DAVID and Enrichr head them. The earlier wins.
_ID = ["term_id", "go_id", "goid", "go", "native", "hpo_id", "concept_id", "gobpid", "gomfid", "goccid", "id"]
_ID += ["go_term", "term", "concept", "item", "gene", "symbol", "category", "label", "name"]
_P = [
    "p_adjust",
    "adjusted_p_value",
    "p_adjusted",
    "padj",
    "adj_p",
    "p_fdr_bh",
    "fdr",
    "benjamini",
    "qvalue",
    "q_value",
]
_P += ["p_value", "pvalue", "pval", "p_val", "p_uncorrected", "over_represented_pvalue", "p", "classicfisher", "value"]
_CURIE = re.compile(r"[A-Za-z]+:\d+")


def read_list(measure: Measure, source: Any, p_values: Any) -> tuple[Any, Array | None]:
    """The things and their p-values: from a list, a mapping to sets or to p-values, or a table."""
    if hasattr(source, "columns") or _is_path(measure, source):
        source, listed = _from_table(measure, source)
        p_values = listed if p_values is None else p_values
    elif is_table(source):
        source, p_values = list(source), list(source.values())
    if p_values is None:
        return source, None
    source = source if isinstance(source, Mapping) else list(source)
    try:
        p = np.array([p_values[name] for name in source] if isinstance(p_values, Mapping) else list(p_values), float)
    except (KeyError, TypeError, ValueError) as error:
        raise OptionError(f"p_values needs a number for each thing in the list ({error}).") from None
    if len(p) != len(source):
        raise OptionError(f"There are {len(p):,} p-values for {len(source):,} things. Give one for each.")
    for wrong in p[(p < 0) | (p > 1)][:1]:
        raise OptionError(f"{wrong:g} is no p-value. Give numbers from 0 to 1, not their logarithms.")
    return source, p


def _is_path(measure: Measure, source: Any) -> bool:
    return isinstance(source, os.PathLike) or (isinstance(source, str) and not measure.operands.knows(source))


def _from_table(measure: Measure, source: Any) -> tuple[list[str], Array | None]:
    table = _without_row_names(read_table(source))

    def is_data(row: Any) -> bool:
        return bool(row[0]) and (measure.operands.knows(row[0]) or bool(_CURIE.search(row[0])))

    first = table.cells.to_series()
    second = table.cells.to_series(1) if table.cells.width > 1 else first.str.extract(r"^\S+:\S+\s+(\S+)$")
    numeric = second.str.replace(",", ".").cast(pl.Float64, strict=False).is_between(0, 1).sum() >= len(second) / 2
    if table.header({"term?": _ID}) or not numeric:
        rows = table.pick({"term?": _ID}, {"p-value": _P}, is_data=is_data)
    else:
        rows = table.pick({"term?": _ID, "p-value": _P}, is_data=is_data)
    rows = rows.drop_nulls("term?").with_columns(
        pl.col("p-value").str.strip_chars_start("< ").str.replace(r"(?i)^(na|nan|n/a|-)$", "NaN")
    )
    if rows.is_empty():
        raise FileError(f"{Path(table.name).name} lists nothing to cluster.")
    # DAVID writes "GO:0006915~apoptotic process", and Enrichr "apoptotic process (GO:0006915)".
    names = [
        found[0] if (found := _CURIE.search(cell)) and not measure.operands.knows(cell) and found[0] != cell else cell
        for cell in rows["term?"]
    ]
    p = numbers(rows, "p-value")
    return names, None if p.null_count() == len(p) else p.to_numpy()


def _without_row_names(table: Table) -> Table:
    """R's write.table starts each row with a number or a copy of its id, and gives that column no heading."""
    cells = table.cells
    if cells.width < 2 or len(cells) < 2 or cells[0, -1] is not None or cells[0, 0] is None:
        return table
    first, second = cells[1:, 0], cells[1:, 1]
    if not (first.eq_missing(second) | first.str.contains(r"^\d+$").fill_null(False)).all():
        return table
    header = cells[:1, :-1]
    header.columns = cells.columns[1:]
    return replace(table, cells=pl.concat([header, cells[1:, 1:]]))
