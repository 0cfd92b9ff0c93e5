"""People's ratings of how alike pairs of concepts are."""

from __future__ import annotations

import logging
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ontolike.errors import FileError, OptionError, listing, not_one_of
from ontolike.kernels.arrays import Array
from ontolike.model.ontology import Ontology
from ontolike.model.texts import fold
from ontolike.model.words import SPELLINGS_OF_POS
from ontolike.readers.rated import Rated, find_rated, name_of, why_unknown
from ontolike.readers.rating_answers import numbers_of
from ontolike.readers.rating_layouts import Layouts
from ontolike.readers.tables import TableSource, read_table

EVERYONE = "all"  # the rater of a table that names none
BASES = ("name", "description", "parts", "combination", "other")  # what a rating can be based on

_BASIS_WORDS = ("name|label", "descr|defin", "part|relation|propert", "combin|several|all", "other")
_MOST_SUGGESTIONS = 20
_notes = logging.getLogger("ontolike")


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """The result of `read_ratings`."""

    ontology: Ontology
    table: pl.DataFrame  # rater, a, b, pos, rating, basis, task and pair, the oldest first
    people: pl.DataFrame  # rater, and whatever else is known of each
    unresolved: pl.DataFrame  # a, b, ratings, file, line and reason of the pairs that are left out
    things: list[Rated]
    pairs: Array  # two positions in `things` a row; the table's `pair` is a row of this
    scale: tuple[float, float] | None = None  # the lowest and highest answers on offer, if stated

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        counts = f"{len(self):,} of {self.table['pair'].n_unique():,} pairs by {len(self.raters):,} raters"
        return f"<Ratings: {counts}" + (f"; {self._left_out()}>" if len(self.unresolved) else ">")

    @cached_property
    def raters(self) -> list[str]:
        return self.table["rater"].unique(maintain_order=True).to_list()

    @cached_property
    def rater(self) -> Array:
        """For each row, its position in `raters`."""
        return self.table["rater"].cast(pl.Enum(self.raters)).to_physical().to_numpy().astype(np.intp)

    @cached_property
    def pair(self) -> Array:
        return self.table["pair"].to_numpy()

    @cached_property
    def values(self) -> Array:
        return self.table["rating"].to_numpy()

    @cached_property
    def rows_by_rater(self) -> list[Array]:
        return np.split(np.argsort(self.rater, kind="stable"), np.cumsum(np.bincount(self.rater))[:-1])

    def filter(self, kept: Any) -> Ratings:
        """The rows for which a Polars expression or a mask is true."""
        return replace(self, table=self.table.filter(kept))

    def where(self, *, rater: str | None = None, task: str | None = None) -> Ratings:
        """Those of one rater, one task or both."""
        ratings = self
        for column, wanted in (("rater", rater), ("task", task)):
            if wanted is not None:
                known = ratings.table[column].drop_nulls().unique(maintain_order=True).to_list()
                if str(wanted) not in known:
                    raise not_one_of(column, wanted, known)
                ratings = ratings.filter(pl.col(column) == str(wanted))
        return ratings

    def on(self, ontology: Ontology) -> Ratings:
        """The same ratings, looked up in another ontology or release."""
        if ontology is self.ontology:
            return self
        rows = self.table.with_row_index("line", 1).with_columns(file=pl.lit("The ratings"))
        return _resolved(rows, self.people, ontology, self.scale)

    def _left_out(self) -> str:
        shown = listing((f"{a} ~ {b}" for a, b in self.unresolved.select("a", "b").iter_rows()), 5)
        return f"{len(self.unresolved):,} unresolved pairs left out: {shown}"


def read_ratings(
    source: TableSource | Sequence[TableSource],
    ontology: Ontology,
    *,
    scale: Sequence[float] | None = None,
    pairs: TableSource | None = None,
    rating: str | None = None,
    answers: Mapping[str, float] | None = None,
) -> Ratings:
    """Read a table with a row a rating, a column a rater, a row a person, or means alone; or several such tables.

    scale: the lowest and highest answers on offer. With it, even one rating says something.
    pairs: the pairs that a survey's numbered questions ask about.
    rating: the heading of the column to read, where several could be meant.
    answers: the numbers that answers in words stand for, as in {"very similar": 5}.
    """
    if not isinstance(ontology, Ontology):
        raise OptionError("read_ratings takes the table first, and then the result of load().")
    ends, layouts = _checked(scale), Layouts(ontology, pairs, rating, answers or {})
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise OptionError("Name at least one table of ratings.")
    tables = [read_table(each) for each in sources]
    stems = [Path(table.name).stem for table in tables]
    # Where each person fills in a copy of one sheet, the file is the rater.
    called = stems if len(set(stems)) == len(stems) else [f"{i}: {stem}" for i, stem in enumerate(stems, 1)]
    answered, people = [], []
    for table, name in zip(tables, called if len(tables) > 1 else [EVERYONE], strict=True):
        rows, about = layouts.read(table, f"{name} " if len(tables) > 1 else "")
        answered.append(rows.with_columns(pl.col("rater").fill_null(name)))
        people.append(about)
    rows = pl.concat(answered)
    rows = rows.with_columns(rating=numbers_of(rows, layouts.answers)).drop_nulls("rating")
    if rows.is_empty():
        raise FileError(f"{listing(table.name for table in tables)} holds no ratings. Fill some in first.")
    if ends:
        for row in rows.filter(~pl.col("rating").is_between(*ends)).head(1).iter_rows(named=True):
            raise FileError(
                f"{row['file']}:{row['line']}: the rating {row['rating']:g} is off the scale of {ends[0]:g} to "
                f"{ends[1]:g}. Correct it, or state another scale."
            )
    bases = {text: _basis(text) for text in rows["basis"].drop_nulls().unique()}
    rows = _oldest_first(rows.with_columns(pl.col("basis").replace(bases)))
    rater = pl.col("rater").replace(_spellings(rows["rater"]))
    rows, known = rows.with_columns(rater), pl.concat(people, how="diagonal").with_columns(rater)
    known = known.unique("rater", keep="first", maintain_order=True).join(rows, "rater", "semi", maintain_order="left")
    return _resolved(rows, known, ontology, ends)


def as_ratings(source: Any, ontology: Ontology, scale: Sequence[float] | None = None) -> Ratings:
    ratings = source.on(ontology) if isinstance(source, Ratings) else read_ratings(source, ontology, scale=scale)
    if not len(ratings):
        raise OptionError("There are no ratings to learn from. Give at least one.")
    return replace(ratings, scale=_checked(scale)) if scale is not None else ratings


def _checked(scale: Any) -> tuple[float, float] | None:
    if scale is None:
        return None
    try:
        low, high = map(float, scale)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise OptionError(f"scale is the lowest answer and the highest, as in (1, 5), not {scale!r}.")
    return low, high


def _spellings(raters: pl.Series) -> dict[str, str]:
    """`Ann`, `ann` and `Ann.` are one person. Gives the first spelling for each other one."""
    first: dict[str, str] = {}
    names = raters.unique(maintain_order=True)
    usual = {name: first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name) for name in names}
    if others := {name: spelling for name, spelling in usual.items() if name != spelling}:
        _notes.warning("Taken as one rater each: %s.", listing(f"{b} and {a}" for a, b in others.items()))
    return others


def _basis(text: str) -> str:
    """One of BASES where the text is its number or words; otherwise the text itself."""
    if text.rstrip(".") in [str(number) for number in range(1, len(BASES) + 1)]:
        return BASES[int(text[0]) - 1]
    found = [basis for basis, words in zip(BASES, _BASIS_WORDS, strict=True) if re.search(rf"\b({words})", fold(text))]
    return fold(text) if not found else found[0] if len(found) == 1 else "combination"


def _oldest_first(rows: pl.DataFrame) -> pl.DataFrame:
    times = rows["time"]
    if times.null_count():
        return rows
    if not (counted := times.cast(pl.Float64, strict=False)).null_count():
        return rows.sort(counted, maintain_order=True)
    if times.str.contains(r"^\d{4}[-/]\d\d[-/]\d\d").all():
        return rows.sort(times, maintain_order=True)
    _notes.warning("The times are not written year first, so ratings count as given in the order of the rows.")
    return rows


def _resolved(
    rows: pl.DataFrame, people: pl.DataFrame, ontology: Ontology, scale: tuple[float, float] | None
) -> Ratings:
    pos = pl.col("pos").str.to_lowercase().replace_strict(SPELLINGS_OF_POS, default=None)
    rows = rows.select("rater", "a", "b", pos, "rating", "basis", "task", "file", "line")
    key = ["a", "b", "pos"]
    asked = rows.group_by(key, maintain_order=True).agg(pl.len().alias("ratings"), pl.col("file", "line").first())
    found: dict[tuple[str | None, str | None], int] = {}
    things: dict[Rated, int] = {}
    pairs: dict[frozenset[int], tuple[int, int, int]] = {}
    numbers: list[int | None] = []
    reasons: list[str] = []
    for a, b, part in asked.select(key).iter_rows():
        for name in (a, b):
            if (name, part) not in found:
                thing = find_rated(ontology, name, part) if name else None
                found[name, part] = -1 if thing is None else things.setdefault(thing, len(things))
        i, j = found[a, part], found[b, part]
        numbers.append(pairs.setdefault(frozenset((i, j)), (len(pairs), i, j))[0] if min(i, j) >= 0 else None)
        if numbers[-1] is None:
            name = a if i < 0 else b
            worded = why_unknown(ontology, name, part) if name and len(reasons) < _MOST_SUGGESTIONS else None
            reasons.append(worded or (f"{name!r} names no single concept." if name else "A concept is missing."))
    asked = asked.with_columns(pair=pl.Series(numbers, dtype=pl.Int64))
    unresolved = asked.filter(pl.col("pair").is_null()).select("a", "b", "ratings", "file", "line")
    unresolved = unresolved.with_columns(reason=pl.Series(reasons, dtype=pl.String))
    first = "{3}:{4}: {5}".format(*unresolved.row(0)) if reasons else ""
    if not pairs:
        raise FileError(f"None of the rated pairs is in this ontology. {first}")
    ends = np.array([pair[1:] for pair in pairs.values()])
    names = pl.Series([name_of(ontology, thing)[0] for thing in things])
    a, b = (names.gather([max(0, found[row]) for row in asked.select(side, "pos").iter_rows()]) for side in "ab")
    named = asked.select(*key, "pair", first=a, second=b).drop_nulls("pair")
    table = rows.join(named, on=key, nulls_equal=True, maintain_order="left").with_columns(a="first", b="second")
    table = table.drop("first", "second", "file", "line")
    ratings = Ratings(ontology, table, people, unresolved, list(things), ends, scale)
    if reasons:
        _notes.warning("%s. %s", ratings._left_out(), first)
    return ratings
