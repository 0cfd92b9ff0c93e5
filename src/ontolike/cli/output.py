"""Write a table to a terminal, a pipe or a file, in the format asked for."""

import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

from typer import Option

from ontolike.errors import OptionError, not_one_of
from ontolike.export.sheets import FORMULA, SEPARATORS, delimited
from ontolike.measures.explanation import finite
from ontolike.readers.saving import saving, writing

if TYPE_CHECKING:
    import polars as pl

FORMATS = ("tsv", "csv", "json", "parquet", "table")
_MOST_ON_TERMINAL = 200


@dataclass
class Output:
    output: Annotated[
        str | None, Option("-o", "--output", metavar="FILE", help="Its ending chooses the format; .gz compresses.")
    ] = None
    output_format: Annotated[
        str | None,
        Option(
            "-O",
            "--format",
            metavar="FORMAT",
            help=f"{', '.join(FORMATS)}; for pairs, oak or sssom. [default: tsv, or table]",
        ),
    ] = None

    def __post_init__(self) -> None:
        self.path = Path(self.output).expanduser() if self.output and self.output != "-" else None
        name = self.path.name.lower().removesuffix(".gz") if self.path else ""
        self.ending = ending = "sssom" if name.endswith(".sssom.tsv") else Path(name).suffix[1:]
        usual = "table" if not self.path and sys.stdout.isatty() else "tsv"
        self.format = (self.output_format or {"": usual, "txt": "tsv"}.get(ending, ending)).lower()

    @property
    def is_json(self) -> bool:
        return self.format == "json"

    def records(self, rows: Sequence[Mapping[str, Any]], header: Sequence[str] = ()) -> None:
        """A few rows, written without importing Polars. The header is needed if there may be none."""
        self._check()
        header = list(header or rows[0])
        if self.format == "parquet":
            import polars as pl

            self.frames([pl.DataFrame(rows, header)])
        elif self.is_json:
            self.document([finite(row) for row in rows])
        elif self.format == "table":
            self._table(header, [list(row.values()) for row in rows])
        else:
            self.text(delimited([header, *(row.values() for row in rows)], self.format), end="")

    def frames(self, frames: Iterable["pl.DataFrame"], names: Iterable["pl.Series"] | None = None) -> None:
        """One table that comes in parts, at least one. `names` holds all its text, if that is known and is less."""
        import polars as pl

        self._check()
        parts = iter(frames)
        first = next(parts)
        parts = chain([first], parts)
        if self.format == "table":
            self._table(first.columns, (row for part in parts for row in part.iter_rows()))
            return
        with self.opened() as file:
            if self.format == "parquet":
                _write_parquet(parts, first.schema, file)
            elif self.is_json:
                _write_json(parts, file)
            else:
                guard = names is None or any(column.str.contains(FORMULA).any() for column in names)
                file.write(delimited([first.columns], self.format).encode())
                for part in parts:
                    safe = part.with_columns(pl.col(pl.String).str.replace(FORMULA, "'$1")) if guard else part
                    text = io.BytesIO()  # so that a failure to write reaches us as Python's own error
                    safe.write_csv(text, separator=SEPARATORS[self.format], include_header=False)
                    file.write(text.getbuffer())

    def document(self, value: Any) -> None:
        self.text(json.dumps(value, ensure_ascii=False, indent=2))

    def text(self, text: str, end: str = "\n") -> None:
        if self.format == "parquet":
            raise OptionError("This result is no table, so it cannot be Parquet. Choose json, or plain text.")
        with self.opened() as file:
            file.write((text + end).encode(errors="backslashreplace"))

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        if self.path is None:
            with writing("the output"):
                yield sys.stdout.buffer
                sys.stdout.buffer.flush()
            return
        with saving(str(self.output)) as file:
            if self.path.suffix.lower() != ".gz":
                yield file
                return
            import gzip

            with gzip.GzipFile("", "wb", 1, file, mtime=0) as packed:
                yield packed  # type: ignore[misc]

    def _check(self) -> None:
        if self.format not in FORMATS:
            raise not_one_of("output format", self.format, FORMATS)
        if self.format == "parquet" and not self.path and sys.stdout.isatty():
            raise OptionError("Parquet is not text. Name a file with -o.")

    def _table(self, header: list[str], rows: Iterable[Sequence[Any]]) -> None:
        """Aligned columns. They take their widths from the first rows, so that any number can stream past."""

        def shown(row: Sequence[Any]) -> list[str]:
            cells = ("" if each is None else _figure(each) if isinstance(each, float) else str(each) for each in row)
            return [printable(cell).replace("\n", " ") for cell in cells]

        lines = map(shown, rows)
        start = [header, *islice(lines, _MOST_ON_TERMINAL)]
        widths = [max(map(len, column)) for column in zip(*start, strict=True)]
        start.insert(1, ["─" * width for width in widths])
        with self.opened() as file:
            for line in chain(start, lines):
                file.write(("  ".join(map(str.ljust, line, widths)).rstrip() + "\n").encode(errors="backslashreplace"))


def printable(text: str) -> str:
    """Without the control characters by which a label could command the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def _figure(value: float) -> str:
    """A small p-value must not show as 0."""
    return f"{value:.1e}" if 0 < abs(value) < 1e-4 else f"{value:.4f}"


def _write_json(parts: Iterable["pl.DataFrame"], file: IO[bytes]) -> None:
    file.write(b"[")
    before = b"\n"
    for part in parts:
        if len(part):
            file.write(before + part.write_ndjson().encode().rstrip().replace(b"\n", b",\n"))
            before = b",\n"
    file.write(b"\n]\n")


def _write_parquet(parts: Iterator["pl.DataFrame"], schema: "pl.Schema", file: IO[bytes]) -> None:
    """Polars pulls the parts from a thread of its own, so a failure there is carried back to this one."""
    import polars as pl
    from polars.io.plugins import register_io_source

    failures: list[BaseException] = []

    def source(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from parts
        except Exception as error:
            failures.append(error)

    try:
        register_io_source(source, schema=schema).sink_parquet(file, row_group_size=1 << 19, statistics=False)
    except pl.exceptions.PolarsError as error:
        raise OSError(str(error)) from None
    for failure in failures:
        raise failure
