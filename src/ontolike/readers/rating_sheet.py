"""The rows of a table of ratings below its header."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from ontolike.readers.tables import Table, heading_key

_PERSON = "rater|participant|respondent|annotator|judge|user|person|worker|subject|response(?=_?id)"
RATER = rf"({_PERSON})(_?(id|name|no|number))?"
_COLUMNS = ("rater", "a", "b", "pos", "rating", "basis", "task", "time")
_HEADER_WITHIN = 30  # rows


def first_rows(table: Table) -> list[dict[str, str | None]]:
    """Those that may be its header."""
    return table.cells.head(1 if table.headed else _HEADER_WITHIN).rows(named=True)


@dataclass
class Sheet:
    name: str
    rows: pl.DataFrame  # with `file` and `line`
    headings: dict[str, str]  # of each other column

    @classmethod
    def below(cls, table: Table, header: int) -> Sheet:
        cells = table.cells
        row = cells.row(header, named=True) if header >= 0 else dict.fromkeys(cells.columns)
        rows = table.below(header, {column: column for column in cells.columns})
        return cls(table.name, rows, {column: heading or "" for column, heading in row.items()})

    def matching(self, pattern: str) -> list[str]:
        return [column for column, heading in self.headings.items() if re.fullmatch(pattern, heading_key(heading))]

    def long(self, columns: Mapping[str, pl.Expr | str]) -> pl.DataFrame:
        picked = {name: columns.get(name, pl.lit(None, pl.String)) for name in _COLUMNS}
        return self.rows.select("file", "line", **picked)

    def people(self, rater: pl.Expr, columns: Sequence[str]) -> pl.DataFrame:
        named = {self.headings[column]: column for column in columns if self.headings[column] not in ("", "rater")}
        return self.rows.select(rater=rater, **named).group_by("rater", maintain_order=True).first(ignore_nulls=True)
