"""The one reader of tables that people save: pairs, queries, annotations, IC values."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from ontolike.errors import FileError, OptionError, listing
from ontolike.readers.documents import Document, only_document

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | os.PathLike[str] | Document | pl.DataFrame | pd.DataFrame"

_HEADER_WITHIN = 100  # rows
_SEPARATORS = ["\t", ",", ";", "|"]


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
        found = self.header(required, optional)
        if found is None and is_data and self.cells.width >= len(required):
            found = (
                self._first_data(len(required), is_data) - 1,
                dict(zip(required, self.cells.columns, strict=False)),
            )
        if found is None:
            first = listing(cell for row in self.cells.head(1).rows() for cell in row if cell) or "nothing"
            raise FileError(f"{self.name} needs the columns {listing(required)}, but its first row has {first}.")
        row, columns = found
        picked = [
            (pl.col(columns[name]) if name in columns else pl.lit(None, pl.String)).alias(name) for name in wanted
        ]
        return self.cells.select(*picked, file=pl.lit(self.name), line=self.line).slice(row + 1)

    def header(
        self, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
    ) -> tuple[int, dict[str, str]] | None:
        """The first row that has all required headings, and the column of `cells` for each wanted one."""
        for number, row in enumerate(self.cells.head(_HEADER_WITHIN).iter_rows(named=True)):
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
        for number, row in enumerate(self.cells.head(_HEADER_WITHIN).iter_rows()):
            if all(row[:width]) and not row[0].startswith(("#", "!")):
                return number if is_data(row[:width]) else number + 1
        return 0


def read_table(source: TableSource) -> Table:
    """From a path, `-`, a Polars frame or a pandas frame."""
    if isinstance(source, str | os.PathLike):
        source = only_document(source)
    if not isinstance(source, Document):
        return _from_frame(source)
    if source.head.startswith(b"PAR1"):
        try:
            return _from_frame(pl.read_parquet(source.read()), source.name)
        except pl.exceptions.PolarsError as error:
            raise FileError(f"{source.name} is a damaged Parquet file: {error}") from None
    text = _decoded(source)
    separator = _separator(text)
    try:
        rows = list(
            csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != "\t")
        )
    except csv.Error as error:
        raise FileError(f"{source.name} is not a table: {error}. Check for an unclosed quote.") from None
    cells = pl.Series("cell", rows, pl.List(pl.String))
    columns = {str(i): cells.list.get(i, null_on_oob=True) for i in range(max(map(len, rows), default=0))}
    return _tidy(source.name, pl.DataFrame(columns))


def numbers(rows: pl.DataFrame, column: str) -> pl.Series:
    """A column that `Table.pick` gave, as numbers; a decimal comma will do."""
    values = rows[column].str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    for row in rows.filter(values.is_null() & rows[column].is_not_null()).head(1).iter_rows(named=True):
        raise FileError(f"{row['file']}:{row['line']}: {column} should be a number, but is {row[column]!r}.")
    return values


def _decoded(document: Document) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(document.read(), cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"], threshold=1).best()
    if best is None:
        raise FileError(f"{document.name} is not text in a known encoding. Save it as UTF-8.")
    return str(best)


def _separator(text: str) -> str:
    from clevercsv import Detector

    dialect = Detector().detect(text[:4096], delimiters=_SEPARATORS)
    return dialect.delimiter if dialect and dialect.delimiter else "\t"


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
    return _tidy(name, pl.concat([header, body]), headed=True)


def _tidy(name: str, cells: pl.DataFrame, *, headed: bool = False) -> Table:
    cells = cells.select(pl.all().str.strip_chars().replace("", None))
    cells = cells.select(column for column in cells if column.null_count() < len(column))
    if cells.is_empty():
        raise FileError(f"{name} has no rows.")
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return Table(name, cells.filter(filled), filled.arg_true() + 1, headed)
