"""The one reader of tables that people save: taxonomies, pairs, queries, annotations, ratings."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from ontolike.errors import FileError, OptionError, listing
from ontolike.kernels.threads import require_polars
from ontolike.readers.cells import COMMENT, delimited, is_workbook, sheets
from ontolike.readers.documents import Document, only_document

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | os.PathLike[str] | Document | pl.DataFrame | pd.DataFrame"

HEADER_WITHIN = 100  # rows


def heading_key(heading: str) -> str:
    """The form in which headings are compared: `HPO-ID`, `hpo id` and `#hpo_id` are one."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


@dataclass(frozen=True)
class Table:
    """Every cell as text without spaces around it, or null. Blank rows are gone; `line` numbers the others."""

    name: str
    cells: pl.DataFrame
    line: pl.Series
    headed: bool = False  # whether the first row is certainly a header, as in a data frame
    other_sheets: tuple[Table, ...] = ()

    def pick(
        self,
        required: Mapping[str, Sequence[str]],
        optional: Mapping[str, Sequence[str]] | None = None,
        *,
        is_data: Callable[[Sequence[str | None]], bool] | None = None,
    ) -> pl.DataFrame:
        """The rows below the header, with the wanted columns and `file` and `line`.

        A column is found under its own name or one of those listed with it; an optional one may be all null.
        Where no row has such headings and `is_data` is given, the required columns are the first ones, and the
        data starts at the first row that it accepts.
        """
        wanted = {**required, **(optional or {})}
        for table in (self, *self.other_sheets):
            if found := table.header(required, optional):
                return table.below(found[0], {name: found[1].get(name) for name in wanted})
        table = self._spaced(len(required))
        if not is_data or table.cells.width < len(required):
            first = listing(cell for row in self.cells.head(1).rows() for cell in row if cell) or "nothing"
            raise FileError(f"{self.name} needs the columns {listing(required)}, but its first row has {first}.")
        columns = dict(zip(required, table.cells.columns, strict=False))
        return table.below(table._first_data(len(required), is_data) - 1, {name: columns.get(name) for name in wanted})

    def below(self, header: int, columns: Mapping[str, str | None]) -> pl.DataFrame:
        """Some columns of `cells` under new names, with `file` and `line`, less comments and repeated headers."""
        first, *others = map(pl.col, self.cells.columns)
        alone = pl.all_horizontal(pl.lit(True), *(other.is_null() for other in others))
        comment = first.str.starts_with("# ") | (first.str.starts_with("#") & alone)
        skipped = comment.fill_null(False) & (not self.headed)
        if header >= 0 and others:
            headings = self.cells.row(header, named=True).items()
            skipped |= pl.all_horizontal(pl.col(column).eq_missing(heading) for column, heading in headings)
        picked = [
            (pl.col(column) if column else pl.lit(None, pl.String)).alias(name) for name, column in columns.items()
        ]
        rows = self.cells.with_columns(line=self.line).slice(header + 1).filter(~skipped)
        return rows.select(*picked, file=pl.lit(self.name), line="line")

    def header(
        self, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
    ) -> tuple[int, dict[str, str]] | None:
        """The first row that has all required headings, and the column of `cells` for each wanted one."""
        for number, row in enumerate(self.cells.head(HEADER_WITHIN).iter_rows(named=True)):
            present = {heading_key(cell): column for column, cell in reversed(row.items()) if cell}
            columns: dict[str, str] = {}
            for name, others in {**required, **(optional or {})}.items():
                if key := next((key for key in (name, *others) if key in present), None):
                    columns[name] = present.pop(key)
            if all(name in columns for name in required):
                return number, columns
        return None

    def _first_data(self, width: int, is_data: Callable[[Sequence[str | None]], bool]) -> int:
        """Titles and comments, which leave a cell empty, and one header may come before the data."""
        if self.headed:
            return 1
        for number, row in enumerate(self.cells.head(HEADER_WITHIN).iter_rows()):
            if all(row[:width]) and not row[0].startswith(COMMENT):
                return number if is_data(row[:width]) else number + 1
        return 0

    def _spaced(self, width: int) -> Table:
        """One column whose rows all hold this many words is a table typed with spaces."""
        if self.cells.width > 1 or width == 1:
            return self
        text = self.cells.to_series()
        words = text.str.extract_all(r"\S+")
        if not ((words.list.len() == width) | text.str.starts_with("#")).all():
            return self
        return replace(self, cells=pl.DataFrame({str(i): words.list.get(i, null_on_oob=True) for i in range(width)}))


def read_table(source: TableSource) -> Table:
    """From a path, `-`, a Polars frame or a pandas frame."""
    require_polars()
    if isinstance(source, str | os.PathLike):
        source = only_document(source)
    if not isinstance(source, Document):
        return _from_frame(source)
    if source.head.startswith(b"PAR1"):
        try:
            return _from_frame(pl.read_parquet(source.read()), source.name)
        except pl.exceptions.PolarsError as error:
            raise FileError(f"{source.name} is a damaged Parquet file: {error}") from None
    if not is_workbook(source):
        return _tidy(source.name, delimited(source.read(), source.name))
    filled = [(name, rows) for name, rows in sheets(source) if rows.width > 1 and rows.height]
    if not filled:
        raise FileError(f"{source.name} has no rows.")
    first, *others = (_tidy(f"{source.name}[{name}]" if filled[1:] else source.name, rows) for name, rows in filled)
    return replace(first, other_sheets=tuple(others))


def read_start(document: Document) -> Table:
    """Enough of a table to see its headings."""
    if is_workbook(document) or document.head.startswith(b"PAR1"):
        return read_table(document)
    return _tidy(document.name, delimited(document.head, document.name, whole=False))


def numbers(rows: pl.DataFrame, column: str) -> pl.Series:
    """A column that `Table.pick` gave, as numbers; a decimal comma will do."""
    values = rows[column].str.replace_many({",": ".", "\N{MINUS SIGN}": "-"}).cast(pl.Float64, strict=False)
    for row in rows.filter(values.is_null() & rows[column].is_not_null()).head(1).iter_rows(named=True):
        raise FileError(f"{row['file']}:{row['line']}: {column} should be a number, but is {row[column]!r}.")
    return values


def _from_frame(frame: pl.DataFrame | pd.DataFrame, name: str = "The table") -> Table:
    if not isinstance(frame, pl.DataFrame):
        if not hasattr(frame, "notna"):
            raise OptionError(f"Expected a path, a Polars frame or a pandas frame, not {type(frame).__name__}.")
        text = frame.astype(str).astype(object).where(frame.notna(), None)
        frame = pl.DataFrame([pl.Series(str(column), text[column].tolist(), pl.String) for column in text])
    header = pl.DataFrame({column: [column] for column in frame.columns})
    body = frame.select(
        pl.col(column).cast(pl.String) if not kind.is_nested() else pl.lit(None, pl.String).alias(column)
        for column, kind in frame.schema.items()
    )
    cells = pl.concat([header, body]).rename({column: str(i) for i, column in enumerate(frame.columns)})
    return _tidy(name, cells.with_row_index("line", 1), headed=True)


def _tidy(name: str, rows: pl.DataFrame, *, headed: bool = False) -> Table:
    text = pl.exclude("line").str.strip_chars()
    cells = rows.select(pl.when(text != "").then(text))
    cells = cells.select(column for column in cells if column.null_count() < len(column))
    if cells.is_empty():
        raise FileError(f"{name} has no rows.")
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return Table(name, cells.filter(filled), rows["line"].filter(filled), headed)
