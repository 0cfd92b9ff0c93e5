"""Every name that a concept answers to."""

from __future__ import annotations

import logging
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ontolike.errors import AmbiguousName, UnknownName, listing
from ontolike.kernels.arrays import Array, Ragged, Stored
from ontolike.model.texts import Texts, fold
from ontolike.model.words import Lexicon

if TYPE_CHECKING:
    import polars as pl

# By precedence: a name means the concepts of the first kind that has it. Related synonyms name nothing.
KINDS = ("id", "alias", "replaced", "label", "exact", "related")
ID, ALIAS, REPLACED, LABEL, EXACT, RELATED = range(len(KINDS))

_OBO_IRI = re.compile(r"https?://purl\.obolibrary\.org/obo/([^/#]+?)_([^/#_]+)")
_SYNSET = re.compile(r"([0-9]{1,8})[-.]?([nvars])|([nvars])([0-9]{8})")
_notes = logging.getLogger("ontolike")


def composed(texts: pl.Expr) -> pl.Expr:
    """With each accent joined to its letter. That is slow, so what is ASCII is passed over."""
    import polars as pl

    return pl.when(texts.str.len_bytes() > texts.str.len_chars()).then(texts).str.normalize("NFC").fill_null(texts)


def folded(names: pl.Expr) -> pl.Expr:
    """`fold` for a column."""
    return composed(names).str.to_lowercase().str.replace_all(r"[\s_]{2,}|[^\S ]|_", " ").str.strip_chars()


@dataclass(frozen=True, eq=False, repr=False)
class Index(Stored):
    """Folded names, each with what it names and its kind. Equal names are adjacent, by rising kind."""

    keys: Texts
    targets: Array
    kinds: Array

    @classmethod
    def of(cls, names: pl.DataFrame) -> Index:
        """From the columns name, target and kind."""
        import polars as pl

        keyed = names.with_columns(folded(pl.col("name"))).filter(pl.col("name") != "")
        keyed = keyed.sort(pl.col("name").hash(), "name", "kind", "target")
        targets, kinds = keyed["target"].cast(pl.Int32), keyed["kind"].cast(pl.Int8)
        return cls(Texts.of(keyed["name"]), targets.to_numpy(), kinds.to_numpy())

    def find(self, name: str, *, every_kind: bool = False) -> tuple[list[int], int]:
        """The targets of a name, and the first kind that has it."""
        rows = self.keys.find(fold(name))
        kind = int(self.kinds[rows[0]]) if rows else RELATED
        hits = (int(self.targets[row]) for row in rows if every_kind or self.kinds[row] == kind)
        return list(dict.fromkeys(hits)), kind

    def nearest(self, name: str, most: int = 3) -> list[int]:
        """The targets whose names are spelt most like this one."""
        from rapidfuzz import fuzz, process

        close = process.extract(fold(name), self.keys.all, scorer=fuzz.ratio, score_cutoff=70, limit=3 * most)
        return list(dict.fromkeys(int(self.targets[row]) for _, _, row in close))[:most]


@dataclass(frozen=True, eq=False, repr=False)
class Names(Stored):
    ids: Texts  # rising, so a concept's number does not depend on the order of the file
    labels: Texts
    others: Texts  # synonyms and other ids
    others_of: Ragged  # for each concept its rows of `others`, with their kinds as values
    index: Index
    obsolete: Index  # retired ids and labels, each with a concept to consider or -1
    prefixes: dict[str, str]  # a CURIE prefix and the start of an IRI that it stands for
    lexicon: Lexicon

    def find(self, name: str) -> list[int]:
        """The concepts that a name fits best; empty if there is none."""
        if rows := self.ids.find(name):
            return [rows[0]]
        if self.lexicon.bare and (senses := self.lexicon.senses(name) or self.lexicon.named_sense(name)):
            return senses
        spellings = self._spellings(name)
        for rows in filter(None, map(self.ids.find, spellings[1:])):  # ids may differ in letter case alone
            return [rows[0]]
        for spelling in spellings:
            concepts, kind = self.index.find(spelling)
            if kind == REPLACED and len(concepts) == 1 and name not in self._noted:
                self._noted.add(name)
                _notes.warning("%s is obsolete; using its replacement %s.", name, self.show(concepts[0]))
            if concepts:
                return concepts
        return self.lexicon.named_sense(name)

    def one(self, name: str) -> int:
        concepts = self.find(name)
        if not concepts:
            raise self.unknown(name)
        if len(concepts) > 1:
            choices = listing(map(self.show, concepts), 20)
            raise AmbiguousName(f"{name!r} fits {len(concepts)} concepts: {choices}. Give one of these ids.")
        return concepts[0]

    def unknown(self, name: str) -> UnknownName:
        """The error for a name that fits nothing, with suggestions."""
        for spelling in self._spellings(name):
            if consider := self.obsolete.find(spelling)[0]:
                choices = listing(self.show(concept) for concept in consider if concept >= 0)
                advice = f"Consider {choices}." if choices else "Choose a current concept."
                return UnknownName(f"{name!r} is obsolete and has no single replacement. {advice}")
        close = listing(map(self.show, self.lexicon.senses(name) or self.index.nearest(name)))
        advice = f"Did you mean {close}?" if close else "Give an id, a label or an exact synonym."
        return UnknownName(f"Unknown concept {name!r}. {advice}")

    def show(self, concept: int) -> str:
        id, label = self.ids[concept], self.labels[concept]
        if self.lexicon.bare:
            label = self.lexicon.sense_name(label, concept) or label
        return f"{id} ({label})" if label and label != id else id

    def others_for(self, concept: int, *kinds: int) -> tuple[str, ...]:
        rows = self.others_of[concept].tolist()
        return tuple(self.others[row] for row in rows if self.others_of.values[row] in kinds)

    def _spellings(self, name: str) -> list[str]:
        """The name, and the CURIEs that it may be another spelling of."""
        bare = name.strip().removeprefix("<").removesuffix(">")
        spellings = [name, bare]
        prefix, colon, local = bare.partition(":")
        if colon and prefix in self.prefixes:
            bare = self.prefixes[prefix] + local
            spellings.append(bare)
        if match := _OBO_IRI.fullmatch(bare) or re.fullmatch(r"([A-Za-z]+)_(\w+)", bare):
            spellings.append(f"{match[1]}:{match[2]}")
        if self.lexicon.bare and (match := _SYNSET.fullmatch(bare.lower())):
            spellings.append(f"{match[1] or match[4]:0>8}-{(match[2] or match[3]).replace('s', 'a')}")
        for prefix, start in self.prefixes.items():
            if bare.startswith(start):
                spellings.append(f"{prefix}:{bare.removeprefix(start)}")
        return list(dict.fromkeys(spellings))

    @cached_property
    def _noted(self) -> set[str]:
        return set()
