"""Rows as CSV or TSV that a spreadsheet shows as text, and that the table reader reads back unchanged."""

import csv
import io
import math
import re
from collections.abc import Iterable
from typing import Any

SEPARATORS = {"tsv": "\t", "csv": ","}
# A spreadsheet would run such a cell, so it gets an apostrophe, which the table reader takes off again.
FORMULA = r"^('*[=+\-@\t\r])"


def delimited(rows: Iterable[Iterable[Any]], format: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=SEPARATORS[format], lineterminator="\n")
    writer.writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, float) and math.isnan(value):
        return "NaN"
    # The writer leaves a bare carriage return unquoted, and what follows it would start a row.
    return re.sub(FORMULA, r"'\1", re.sub("\r\n?", "\n", value)) if isinstance(value, str) else value
