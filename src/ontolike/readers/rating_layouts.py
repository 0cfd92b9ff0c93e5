"""Tell how a table of ratings is laid out, and turn it into a row a rating."""

from __future__ import annotations

import logging
import re
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from ontolike.errors import FileError, OptionError, listing
from ontolike.model.ontology import Ontology
from ontolike.model.texts import fold
from ontolike.model.words import SPELLINGS_OF_POS
from ontolike.readers.rated import find_rated
from ontolike.readers.rating_answers import number_in
from ontolike.readers.rating_exports import Export, Pair
from ontolike.readers.rating_sheet import RATER, Sheet, first_rows
from ontolike.readers.tables import Table, TableSource, heading_key, read_table

_ROLES = {
    "rater": RATER,
    "pos": "pos|part_of_speech",
    "basis": "basis|based_on",
    "task": "task|context",
    "time": "time|timestamp|date|datetime|rated_at",
}
# The earlier pattern wins.
_RATING = ["ratings?", "similarity|sim|score|answer|response|judge?ment|value|gold|simlex_?999", "relatedness",
           r"(\w+_)?(mean|average|avg|median)(_\w+)?", r"\w+_(rating|score|similarity)"]  # fmt: skip
_NUMBERING = "(pair|item|question|row|trial)_?(id|no|nr|number)?|id|no|nr|number|index|unnamed_0|"
_NO_RATER = (
    rf"{_NUMBERING}|block|order|kind|n|count|raters|min|max|comments?|notes?|(\w+_)?(sd|std|stdev|se|var)(_\w+)?"
)
_OPPOSITES = [("a", "b"), ("1", "2"), ("left", "right"), ("first", "second"), ("subject", "object")]
_SAMPLE = 40  # rows that show which columns name concepts

_notes = logging.getLogger("ontolike")


class Layouts:
    def __init__(
        self, ontology: Ontology, pairs: TableSource | None, rating: str | None, answers: Mapping[str, float]
    ) -> None:
        self.ontology, self.pairs, self.rating = ontology, pairs, rating
        try:
            self.answers = {fold(text): float(number) for text, number in answers.items()}
        except (AttributeError, TypeError, ValueError):
            raise OptionError("answers maps each answer to a number, as in {'very similar': 5}.") from None

    def read(self, table: Table, prefix: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The ratings, still as text, and what is known of the people. `prefix` marks raters named by position."""
        for each in (table, *table.other_sheets):
            if self.pairs is None and (found := self._with_pairs(each)) and (read := self._row_a_pair(*found, prefix)):
                return read
            if read := Export(self._knows, None if self.pairs is None else self._listed).read(each, prefix):
                return read
        first = listing((cell for cell in table.cells.row(0) if cell), 6)
        raise FileError(
            f"{table.name} needs the columns a, b and rating, but its first row has {first}. If it has a row for each "
            "person, head each question with its pair (cat vs dog), or list the pairs with pairs= or --pairs."
        )

    def _knows(self, name: str | None) -> bool:
        return bool(name) and find_rated(self.ontology, str(name)) is not None

    def _sureness(self, name: str | None) -> int:
        """Where ids stand beside labels or words, the ids say best what was meant."""
        return self._knows(name) + bool(name and self.ontology.names.ids.find(name))

    def _with_pairs(self, table: Table) -> tuple[Sheet, dict[str, str]] | None:
        """The rows of a table that has a pair in each, and the columns a, b and those of _ROLES."""
        for number, row in enumerate(first_rows(table)):
            twins = _twins({heading_key(cell): column for column, cell in row.items() if cell})
            if any(_is_figure(cell) for cell in row.values()):  # it may be a row of data, about left and right
                twins = [(a, b) for a, b in twins if fold(row[a] or "") == "a" or not self._knows(row[a])]
            if twins:
                sheet = Sheet.below(table, number)
                sample = sheet.rows.gather_every(1 + len(sheet.rows) // _SAMPLE)
                known = [sum(self._sureness(cell) for column in twin for cell in sample[column]) for twin in twins]
                a, b = twins[int(np.argmax(known))]
                if not self._holds_answers(sheet.rows[a]):
                    return sheet, self._roles(sheet, a, b, [column for twin in twins for column in twin])
        return self._by_content(table)

    def _by_content(self, table: Table) -> tuple[Sheet, dict[str, str]] | None:
        """Without telling headings, the pair is two adjacent columns that name concepts. A rater may come before."""
        columns, sample = table.cells.columns, table.cells.head(_SAMPLE)
        for a, b in reversed(list(pairwise(columns[:4]))):
            if _holds_pos(sample[b].slice(1)) or any(self._holds_answers(sample[it].slice(1)) for it in (a, b)):
                continue
            known = [self._knows(first) and self._knows(second) for first, second in sample.select(a, b).iter_rows()]
            if 2 * sum(known) < max(2, len(known) - 2):
                continue
            top = next(i for i, row in enumerate(sample.select(a, b).iter_rows()) if all(row))
            rest = [cell for cell in sample.row(top)[columns.index(b) + 1 :] if cell]
            headed = table.headed or not (any(map(_is_figure, rest)) or (known[top] and not rest))
            sheet = Sheet.below(table, top if headed else top - 1)
            roles = self._roles(sheet, a, b, [a, b])
            # Demographics are words too, but with many answers beside them, and they repeat or stand under questions.
            asked = Export(self._knows, None).named_pairs(sample.row(top, named=True)) if headed else {}
            return None if asked or (len(rest) > 5 and _repeats(sheet, a, b)) else (sheet, roles)
        return None

    def _roles(self, sheet: Sheet, a: str, b: str, twinned: list[str]) -> dict[str, str]:
        roles = {"a": a, "b": b}
        for role, pattern in _ROLES.items():
            if found := [column for column in sheet.matching(pattern) if column not in twinned]:
                roles[role] = found[0]
        for column in (each for each, heading in sheet.headings.items() if not heading and int(each) > int(b)):
            roles |= {"pos": column} if _holds_pos(sheet.rows[column]) else {}
        if "rater" not in roles and _repeats(sheet, a, b):
            # A column that tells the ratings of a pair apart is the rater, whatever its name.
            ratings = [column for pattern in _RATING for column in sheet.matching(pattern)]
            for column, heading in sheet.headings.items():
                if column in (*roles.values(), *twinned, *ratings) or (not heading and int(column) > int(b)):
                    continue
                cells, apart = sheet.rows[column], sheet.rows.select(column, a, b).n_unique()
                if apart > 0.95 * len(cells) and not cells.null_count() and 2 * cells.n_unique() <= len(cells):
                    return roles | {"rater": column}
        return roles

    def _holds_answers(self, cells: pl.Series) -> bool:
        """Rather than concepts, although a wordnet knows 3 and an id may be a number."""
        sample, ids = cells.drop_nulls().head(_SAMPLE), self.ontology.names.ids
        answers = [_is_figure(text) and number_in(text, {}) is not None and not ids.find(text) for text in sample]
        return 2 * sum(answers) > len(answers)

    def _is_numeric(self, cells: pl.Series) -> bool:
        """Whether a column is meant to hold answers. A few that cannot be read are reported later."""
        numbers = [number_in(text, self.answers) for text in cells.drop_nulls().head(200)]
        return sum(number is not None and number == number for number in numbers) > numbers.count(None)

    def _row_a_pair(self, sheet: Sheet, roles: dict[str, str], prefix: str) -> tuple[pl.DataFrame, pl.DataFrame] | None:
        free = [column for column in sheet.headings if column not in roles.values()]
        patterns = [re.escape(heading_key(self.rating))] if self.rating else _RATING
        named = list(dict.fromkeys(each for pattern in patterns for each in sheet.matching(pattern) if each in free))
        if self.rating and not named:
            raise FileError(f"{sheet.name} has no column {self.rating!r}, only {listing(sheet.headings.values(), 20)}.")
        filled = [column for column in named if sheet.rows[column].is_not_null().any()]
        ruled_out = [*named, *(column for column in sheet.matching(_NO_RATER) if sheet.headings[column])]
        others = [
            column
            for column in free
            if column not in ruled_out
            and (sheet.headings[column] or int(column) > int(roles["b"]))
            and not re.search(r"(^|_)(label|definition|parts)(_|$)", heading_key(sheet.headings[column]))
            and self._is_numeric(sheet.rows[column])
        ]
        nobody = pl.DataFrame(schema={"rater": pl.String})
        if "rater" in roles and sheet.rows[roles["rater"]].is_not_null().any():
            if len(filled) + len(others) == 0:
                return (sheet.long(roles), nobody) if named else None
            if not filled and len(others) > 1:
                raise self._ambiguous(sheet, others)
            # A name that is written once holds for the rows below it.
            rater, rating = pl.col(roles["rater"]).forward_fill(), (filled or others)[0]
            varies = sheet.rows.group_by(rater.alias("rater")).agg(pl.col(free).drop_nulls().n_unique() > 1)
            traits = [column for column in free if column not in (rating, *ruled_out) and not varies[column].any()]
            return sheet.long({**roles, "rater": rater, "rating": rating}), sheet.people(rater, traits)
        if filled and (self.rating or not self._averages(sheet, filled[0], others)):
            return sheet.long({**roles, "rating": filled[0]}), nobody
        if len(others) < 2:
            return (sheet.long({**roles, "rating": (others or named)[0]}), nobody) if others or named else None
        tops = np.nanmax(np.abs(self._numbers(sheet, others)), axis=0)
        if not filled and tops.max() > 4 * np.median(tops):
            raise self._ambiguous(sheet, others)
        called = [sheet.headings[column] or f"{prefix}r{i}" for i, column in enumerate(others, 1)]
        called = [f"{prefix}{name}" if name.isdigit() else name for name in called]
        called = [f"{name} ({i})" if called.count(name) > 1 else name for i, name in enumerate(called, 1)]
        _notes.info("%s: each of the columns %s is read as a rater.", sheet.name, listing(called, 5))
        each = zip(called, others, strict=True)
        return pl.concat(sheet.long({**roles, "rater": pl.lit(name), "rating": it}) for name, it in each), nobody

    def _ambiguous(self, sheet: Sheet, columns: list[str]) -> FileError:
        choices = listing(sheet.headings[column] or f"column {int(column) + 1}" for column in columns)
        return FileError(f"{sheet.name}: the rating could be {choices}. Head it `rating`, or use rating= or --rating.")

    def _numbers(self, sheet: Sheet, columns: list[str]) -> np.ndarray[tuple[int, int], np.dtype[np.float64]]:
        rows = sheet.rows.select(columns).iter_rows()
        return np.array([[number_in(cell or "", self.answers) for cell in row] for row in rows], float)

    def _averages(self, sheet: Sheet, mean: str, others: list[str]) -> bool:
        """Whether the other columns are the raters behind a mean, rather than facts about the pair."""
        if len(others) < 2:
            return False
        numbers = np.ma.masked_invalid(self._numbers(sheet, [mean, *others]))
        centres = (numbers[:, 1:].mean(axis=1), np.ma.median(numbers[:, 1:], axis=1))  # type: ignore[no-untyped-call, unused-ignore]
        return any(abs(numbers[:, 0] - centre).mean() <= 0.1 * numbers[:, 0].std() + 0.005 for centre in centres)

    @cached_property
    def _listed(self) -> dict[str, Pair]:
        """The pairs of `pairs` by their ids, or else by their places from 1."""
        assert self.pairs is not None
        table = read_table(self.pairs)
        if not (found := self._with_pairs(table)):
            raise FileError(f"{table.name} should list the pairs in the columns a and b.")
        sheet, roles = found
        pairs = sheet.long(roles).select("a", "b", "pos").rows()
        ids = [column for column in sheet.matching(_NUMBERING) if sheet.headings[column]]
        return dict(zip(sheet.rows[ids[0]] if ids else map(str, range(1, len(pairs) + 1)), pairs, strict=True))


def _is_figure(cell: str | None) -> bool:
    return bool(cell and re.match(r"-?[.,]?\d", cell))


def _holds_pos(cells: pl.Series) -> bool:
    return not cells.null_count() and cells.str.to_lowercase().is_in(list(SPELLINGS_OF_POS)).all()


def _repeats(sheet: Sheet, a: str, b: str) -> bool:
    return 2 * sheet.rows.select(a, b).is_duplicated().sum() > len(sheet.rows)


def _twins(columns: Mapping[str, str]) -> list[tuple[str, str]]:
    """The columns whose headings belong together, as word1 and word2 or subject_id and object_id do."""
    found = []
    for key, column in columns.items():
        for first, second in _OPPOSITES:
            other = re.sub(
                rf"(?<![a-z]){first}(?![a-z0-9])|(?<=term|word|item){first}$|(?<=concept){first}$", second, key
            )
            other = key[:-1] + second if first == "1" and re.search(r"[a-z]1$", key) else other
            numbered = first == "1" and "3".join(other.rsplit("2", 1)) in columns  # raters or questions
            if other != key and other in columns and not (numbered or key[0].isdigit()):
                found.append((column, columns[other]))
    return found
