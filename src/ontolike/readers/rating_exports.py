"""A survey tool's export: a row a person, a column a question, and the other columns about the person."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from ontolike.errors import FileError
from ontolike.readers.rating_answers import number_in
from ontolike.readers.rating_sheet import RATER, Sheet, first_rows
from ontolike.readers.tables import Table

Pair = tuple[str, str, str | None]  # two names and a part of speech

_BETWEEN = re.compile(r"\s+(?:vs\.?|versus|and|with|to|x)\s+|\s*[-|/~&;,_\N{EN DASH}\N{EM DASH}]+\s*", re.IGNORECASE)
_SUMMARY = r"(?i)^(total|sum|mean|average|median|sd|stdev|count):?$"  # a row that someone added below the people
_LONGEST_HEADING = 600


@dataclass(frozen=True)
class Export:
    knows: Callable[[str], bool]  # whether a name is a concept or a word
    listed: Mapping[str, Pair] | None  # the pairs by their numbers, where the headings do not name them

    def read(self, table: Table, prefix: str) -> tuple[pl.DataFrame, pl.DataFrame] | None:
        start = first_rows(table)
        found = [self.named_pairs(row) if self.listed is None else self._numbered_pairs(row) for row in start]
        header = int(np.argmax(list(map(len, found))))
        if not (asked := found[header]):
            if self.listed is not None:
                raise FileError(f"No heading of {table.name} has the number of one of the pairs, as `Q1` or `[1]` has.")
            return None
        sheet = Sheet.below(table, header)
        if header + 1 < len(table.cells):  # Qualtrics puts its own names of the questions under the headings
            above = table.line.filter(table.cells[next(iter(asked))].str.starts_with('{"ImportId"').fill_null(False))
            sheet.rows = sheet.rows.filter(pl.col("line") > (above.max() or 0))
        bases = {
            pair: column for column, pair in asked.items() if re.search(r"(?i)\bbas(is|ed)\b", sheet.headings[column])
        }
        remarks = sheet.matching(r"(\w+_)?comments?(_\w+)?")
        questions = {column: pair for column, pair in asked.items() if column not in (*bases.values(), *remarks)}
        ids = [column for column in sheet.matching(f"{RATER}|id|name") if column not in asked]
        first = pl.coalesce(pl.col(column) for column in sheet.headings)
        sheet.rows = sheet.rows.filter(~first.str.contains(_SUMMARY))
        position = pl.format("{}r{}", pl.lit(prefix), pl.int_range(1, pl.len() + 1))
        rater = pl.col(ids[0]).fill_null(position) if ids else position
        parts = []
        for column, pair in questions.items():
            fixed = {name: pl.lit(value, pl.String) for name, value in zip(("a", "b", "pos"), pair, strict=True)}
            basis = {"basis": bases[pair]} if pair in bases else {}
            parts.append(sheet.long({"rater": rater, "rating": column, **fixed, **basis}))
        traits = [column for column in sheet.headings if column not in (*asked, *ids, *remarks)]
        return (pl.concat(parts).sort("line", maintain_order=True), sheet.people(rater, traits)) if parts else None

    def named_pairs(self, row: Mapping[str, str | None]) -> dict[str, Pair]:
        """The columns whose headings name pairs. One with a misspelt name counts if it is worded like the rest."""
        splits = {column: self._splits(heading) for column, heading in row.items() if heading}
        known = {
            column: [each for each in found if self.knows(each[0]) and self.knows(each[2])]
            for column, found in splits.items()
        }
        signs = [found[0][1] for found in known.values() if found]
        if len(signs) < 2:
            return {}
        usual = max(signs, key=signs.count)
        asked: dict[str, Pair] = {}
        for column, found in splits.items():
            alike = [each for each in known[column] + found if each[1] == usual]
            spaced = known[column] if usual != "_" else []
            likely = alike if usual not in "-_" or any(self.knows(a) or self.knows(b) for a, _, b in alike) else []
            for a, _, b in (likely or [each for each in spaced if each[1] not in ("-", "_")])[:1]:
                asked[column] = (a, b, None)
        return asked

    def _splits(self, heading: str) -> list[tuple[str, str, str]]:
        """The ways to read a heading as a name, a sign and a name. A question may lead up to them."""
        if len(heading) > _LONGEST_HEADING:
            return []
        bare = re.sub(r"(?i)[\s:,-]*[(\[]?\b(basis|based on|comments?)\b[)\]:]?", "", heading)
        asking = re.sub(r"(?i)^.*?\b(?:are|is|between|of)\s+", "", bare)
        tails = [bare[match.end() :] for match in re.finditer(r"[?:.)]\s+(?:-\s+)?|\s-\s", bare)]
        texts = [*re.findall(r"\[([^\]]+)\]", bare), *tails[::-1], *[asking] * ("?" in bare), bare, asking]
        return [
            (text[: sign.start()].strip(" \"'“”"), sign[0].lower(), text[sign.end() :].strip(" ?\"'“”"))
            for text in dict.fromkeys(texts)
            for sign in _BETWEEN.finditer(text)
        ]

    def _numbered_pairs(self, row: Mapping[str, str | None]) -> dict[str, Pair]:
        """The largest family of headings that differ only in the number of a pair, with any that ask for the basis."""
        listed = self.listed or {}
        families: dict[str, dict[str, Pair]] = {}
        for column, heading in row.items():
            if heading and heading in listed and not heading.isdigit():
                families.setdefault("", {})[column] = listed[heading]
            elif heading and not self._is_answer(heading):
                for match in re.finditer(r"\d+", heading):
                    if pair := listed.get(match[0].lstrip("0") or "0"):
                        family = f"{heading[: match.start()]}#{heading[match.end() :]}"
                        families.setdefault(family, {})[column] = pair
        basis = [family for family in families if re.search(r"(?i)\bbas(is|ed)\b", family)]
        main = max((found for family, found in families.items() if family not in basis), key=len, default={})
        if len(set(main.values())) < len(main):  # answers repeat, and headings do not
            return {}
        return main | (families[basis[0]] if basis and main else {})

    def _is_answer(self, heading: str) -> bool:
        return not heading.isdigit() and heading[0].isdigit() and number_in(heading, {}) is not None
