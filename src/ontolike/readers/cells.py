"""The cells of delimited text or of a workbook, each row with the line on which it starts."""

from __future__ import annotations

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import polars as pl

from ontolike.errors import FileError
from ontolike.readers.documents import Document, reading

MOST_COLUMNS = 20_000  # a spreadsheet has 16,384
MOST_EMPTY_CELLS = 100_000_000

COMMENT = ("#", "!")

# What Windows and spreadsheets write. Among all encodings, a short table is often taken for a rare one.
_USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_REGIONAL = ["mac-roman", "gb18030", "big5", *(f"cp{page}" for page in (1250, 1251, 1253, 1254, 1255, 1256, 932, 949))]
_SEPARATORS = "\t;,|"  # the likelier a sign is to be mere text, the later it comes
_FORMULA_GUARD = r"^'('*[=+\-@\t\r])"


def is_workbook(document: Document) -> bool:
    """An archive reaches a reader whole only if it is a workbook."""
    return document.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheets(document: Document) -> Iterator[tuple[str, pl.DataFrame]]:
    """The name and rows of each visible sheet."""
    import fastexcel

    data = document.read()
    if data.startswith(b"PK"):
        with reading(document.name):
            document.refuse_past_limit(sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).filelist))
    try:
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible":
                cells = sheet.to_polars().select(pl.all().str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1"))
                yield name, cells.with_row_index("line", 1)
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise FileError(f"Cannot read {document.name} as a workbook ({reason}). Save it again as xlsx.") from None


def delimited(data: bytes, name: str, *, whole: bool = True) -> pl.DataFrame:
    """The column `line`, then a column for each field. Unless `whole`, the data may end within a character or quote."""
    data = as_utf8(data, name, "strict") if whole else as_utf8(data, name, "ignore").replace(b'"', b"")
    if data.startswith(b"```"):  # pasted from a chat or a README
        data = re.sub(rb"(?m)^```.*", b"", data)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    separator = _separator(data[: 1 << 16].decode(errors="ignore"))
    lines = pl.read_lines(data, name="text")["text"] if data else pl.Series("text", [""])
    sign = re.escape(separator)
    field = rf'(?:"(?:[^"]|"")*"|[^"{sign}]*)'
    if b'"' in data and not lines.str.contains(rf"^{field}(?:{sign}{field})*$").all():
        cells = _irregular(lines.to_list(), separator, name)
    else:
        bare = lines.str.replace_all('"[^"]*"', "") if b'"' in data else lines
        columns = _columns(bare.str.count_matches(separator, literal=True) + 1, name)
        schema = dict.fromkeys(columns, pl.String)
        cells = pl.read_csv(
            data or b"\n", has_header=False, separator=separator, schema=schema, missing_columns="insert"
        )
        cells = cells.with_row_index("line", 1)
    return cells.with_columns(pl.exclude("line").str.replace(_FORMULA_GUARD, "$1")) if b"'" in data else cells


def as_utf8(data: bytes, name: str, errors: str) -> bytes:
    if b"\0" not in data[:4096] and (data.isascii() or data.decode(errors="ignore").encode() == data):
        return data.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b"")
    import chardet

    # Only lines outside ASCII tell encodings apart, and the first of them may come late.
    late = re.search(rb"[^\x01-\x7f]", data)
    start = data.rfind(b"\n", 0, late.start()) + 1 if late else 0
    sample = data[start : start + (1 << 17)]
    telling = len(sample.translate(None, bytes(range(128)))) > 3
    encoding = chardet.detect(sample, include_encodings=_USUAL + _REGIONAL * telling)["encoding"]
    try:
        return data.decode(encoding or "ascii", errors).replace("\ufeff", "").replace("\0", "").encode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"{name}:{line} is not text in the encoding of the rest. Save the file as UTF-8.") from None


def _separator(sample: str) -> str:
    """The sign that splits the most rows alike; a tab for a plain list.

    Dialect sniffers weigh every line, and so give up on a title above the header or on decimal commas.
    """
    unquoted = re.sub(r'(?<![^\n\t;,| ])"(?:[^"]|"")*+"(?![^\n\t;,| ])', "q", sample)
    lines = [line for line in unquoted.split("\n")[:300] if line.strip()]
    rows = [line for line in lines if not line.startswith(COMMENT)] or lines

    def fitness(sign: str) -> int:
        having = [row for row in rows if sign in row]
        if not having:
            return 0
        below_title = len(rows) - rows.index(having[0])
        # "Seizure, focal" in a list of labels is prose, unless the whole table is typed that way.
        prose = sign != "\t" and not any(re.search(rf"{re.escape(sign)}(?! \S)", row) for row in having)
        if 2 * len(having) < below_title or (
            prose and len(having) < len(rows) and len(having) < max(3, 0.8 * below_title)
        ):
            return 0
        alike = Counter(row.count(sign) for row in having).most_common(1)[0][1]
        return len(having) + (len(having) if sign == "\t" else alike)

    return max(_SEPARATORS, key=fitness)


def _irregular(lines: list[str], separator: str, name: str) -> pl.DataFrame:
    """Rows with line breaks inside quotes, or with quotes that are only text."""
    csv.field_size_limit(max(csv.field_size_limit(), 1 << 24))
    rows, starts = [], []
    at = 0
    while at < len(lines):
        line, taken = lines[at], 1
        row = line.split(separator)
        if '"' in line and not line.startswith(("# ", "! ")):
            rest = (lines[each] + "\n" for each in range(at, len(lines)))
            record = csv.reader(rest, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
            try:
                row, taken = next(record), record.line_num
            except csv.Error:
                if separator != "\t":  # in TSV a quote that encloses no whole field is text
                    row = _loosely(line, separator, f"{name}:{at + 1}")
        rows.append(row)
        starts.append(at + 1)
        at += taken
    cells = pl.Series(rows, dtype=pl.List(pl.String))
    columns = _columns(cells.list.len(), name)
    fields = {column: cells.list.get(int(column), null_on_oob=True) for column in columns}
    return pl.DataFrame({"line": pl.Series(starts, dtype=pl.UInt32), **fields})


def _loosely(line: str, separator: str, where: str) -> list[str]:
    first, *spilt = islice(csv.reader([line, "x"], delimiter=separator, skipinitialspace=True), 2)
    if not spilt:
        raise FileError(f'{where} opens a quote that is never closed. Close it, or write a quote in a cell as "".')
    return first


def _columns(widths: pl.Series, name: str) -> list[str]:
    widest = int(widths.top_k(1).item())
    if widest > MOST_COLUMNS or widest * len(widths) - int(widths.sum()) > MOST_EMPTY_CELLS:
        raise FileError(f"{name} has a row of {widest:,} cells, far more than a table should. Check its separators.")
    return [str(column) for column in range(widest)]
