"""The number in an answer such as `4`, `3,5`, `5. very similar` or `identical (5)`."""

import math
import re
from collections.abc import Mapping

import polars as pl

from ontolike.errors import FileError
from ontolike.model.texts import fold

_NUMBER = r"([-+]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[-+]?\d+)?)"
_FORMS = [
    re.compile(rf"{_NUMBER}(?:\s*(?:/|of|out of)\s*\d+)?(?:[\s.):=%\N{{EN DASH}}(-]\D*)?"),
    re.compile(rf"[(\[]{_NUMBER}[)\]]\D*"),
    re.compile(rf"\D+[(\[]{_NUMBER}[)\]]"),
    re.compile(r"\D+[\s:=](\d+)"),
]
_GAP = re.compile(
    r"[\W_]*|#?n[./]?a\.?|nan|null|none|missing|skip(ped)?|unsure|not sure|no (answer|response|opinion|idea)"
    r"|(i )?(do not|don\W?t|cannot|can\W?t) (know|say|tell)|not (applicable|available|answered)"
)


def number_in(text: str, answers: Mapping[str, float]) -> float | None:
    """NaN for a gap, and None for a text that is no answer."""
    plain = fold(text).replace("\N{MINUS SIGN}", "-")
    if plain in answers:
        return answers[plain]
    if match := next(filter(None, (form.fullmatch(plain) for form in _FORMS)), None):
        number = float(match[1].replace(",", "."))
        return number if math.isfinite(number) else None
    return math.nan if _GAP.fullmatch(plain) else None


def numbers_of(rows: pl.DataFrame, answers: Mapping[str, float]) -> pl.Series:
    """The column `rating` as numbers, with nulls for gaps."""
    known = {text: number_in(text, answers) for text in rows["rating"].drop_nulls().unique()}
    unread = rows.filter(pl.col("rating").is_in([text for text, number in known.items() if number is None]))
    for row in unread.head(1).iter_rows(named=True):
        raise FileError(
            f"{row['file']}:{row['line']}: the rating {row['rating']!r} is not a number. Correct it, or say which "
            f"number it stands for with answers= or --answer TEXT=NUMBER."
        )
    return rows["rating"].replace_strict(known, default=None, return_dtype=pl.Float64).fill_nan(None)
