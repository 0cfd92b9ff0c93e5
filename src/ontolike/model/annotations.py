"""Items, such as diseases and genes, and the concepts that they are annotated to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ontolike.errors import AmbiguousName, OptionError, UnknownName, listing, not_one_of
from ontolike.kernels.arrays import Array, Ragged, Stored
from ontolike.model.names import Index
from ontolike.model.ontology import Ontology, Origin
from ontolike.model.report import Report
from ontolike.model.texts import Texts, fold

GO_ASPECTS = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}
_ASPECT_NAMES = {
    **{fold(name): letter for letter, full in GO_ASPECTS.items() for name in (letter, full)},
    "bp": "P",
    "mf": "F",
    "cc": "C",
    "all": "all",
}


def go_aspect(name: str) -> str:
    """P, F, C or all, from any usual spelling."""
    if fold(name) not in _ASPECT_NAMES:
        raise not_one_of("aspect", name, [*GO_ASPECTS, *GO_ASPECTS.values(), "all"])
    return _ASPECT_NAMES[fold(name)]


class Annotation(NamedTuple):
    concept: str
    frequency: float | None
    negated: bool
    evidence: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Rows(Stored):
    """Everything that was read. Items are numbered by rising id, and some may have nothing present."""

    ids: Texts
    labels: Texts
    aliases: Texts  # rising
    alias_of: Array
    index: Index  # ids, aliases and labels in any letter case
    concepts: Ragged  # for each item, the concept of each of its annotations; the next four run beside these
    frequency: Array  # NaN where unknown
    cohort: Array  # the number of cases behind a frequency, or 0
    negated: Array
    evidence: Array  # into `evidence_codes`
    evidence_codes: tuple[str, ...]
    present: Ragged  # for each item, its distinct concepts that are not negated, in every aspect
    counts: Array  # for each concept, the items at or below it
    totals: Array  # for each division, the items with anything present in it
    origin: Origin
    report: Report


@dataclass(frozen=True, repr=False, eq=False)
class Annotations(Mapping[str, frozenset[str]]):
    """A mapping from each item to the concepts that are present in it. An alias or a label is a key too."""

    ontology: Ontology
    rows: Rows
    chosen_aspect: str | None = None  # a result of go_aspect

    def __len__(self) -> int:
        return len(self.shown)

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows.ids.take(self.shown))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and any(self.members.sizes[item] for item in self.find(name))

    def __getitem__(self, name: str) -> frozenset[str]:
        return frozenset(self.ontology.names.ids.take(self.concepts_of(self.number(name))))

    def __repr__(self) -> str:
        within = f" in {self.aspect}" if self.aspect else ""
        return f"<Annotations: {len(self):,} items, {len(self.members.items):,} annotations{within}>"

    @property
    def report(self) -> Report:
        return self.rows.report

    @property
    def has_frequencies(self) -> bool:
        return not np.isnan(self.rows.frequency).all()

    def label(self, name: str) -> str | None:
        return self.rows.labels[self.number(name)] or None

    def aliases(self, name: str) -> list[str]:
        return self.rows.aliases.take(np.flatnonzero(self.rows.alias_of == self.number(name)))

    def details(self, name: str) -> list[Annotation]:
        """Every annotation of an item, negated ones and those of other aspects too."""
        rows, item = self.rows, self.number(name)
        return [
            Annotation(
                self.ontology.names.ids[rows.concepts.items[row]],
                None if np.isnan(rows.frequency[row]) else float(rows.frequency[row]),
                bool(rows.negated[row]),
                rows.evidence_codes[rows.evidence[row]] or None,
            )
            for row in range(rows.concepts.starts[item], rows.concepts.starts[item + 1])
        ]

    @cached_property
    def aspect(self) -> str | None:
        """The GO namespace that the mapping shows, or None if it shows everything."""
        divisions = self.ontology.divisions
        if not set(GO_ASPECTS.values()) & set(divisions):
            return None
        if self.chosen_aspect:
            return GO_ASPECTS.get(self.chosen_aspect)
        used = (name for name in GO_ASPECTS.values() if name in divisions and self.rows.totals[divisions.index(name)])
        return next(used, None)

    def within(self, aspect: str) -> Annotations:
        """The same annotations, showing another of GO's aspects, or "all"."""
        chosen = Annotations(self.ontology, self.rows, go_aspect(aspect))
        if not len(chosen):
            raise OptionError(f"No annotation lies in the aspect {chosen.aspect}. Choose another.")
        return chosen

    def on(self, ontology: Ontology) -> Annotations:
        """The same annotations, numbered and counted for another ontology."""
        digest = ontology.origin.digest
        if ontology is self.ontology or (digest and digest == self.ontology.origin.digest):
            return self
        from ontolike.model.annotating import moved

        return Annotations(ontology, moved(self.rows, self.ontology, ontology), self.chosen_aspect)

    @cached_property
    def members(self) -> Ragged:
        """For each item, the concepts that the mapping shows."""
        present = self.rows.present
        if not self.aspect:
            return present
        kept = np.array([name == self.aspect for name in self.ontology.divisions])[self.ontology.division]
        return present.keeping(np.flatnonzero(kept[present.items]))

    @cached_property
    def shown(self) -> Array:
        """The items that the mapping shows."""
        return np.flatnonzero(self.members.sizes)

    def concepts_of(self, item: int) -> Array:
        if not self.members.sizes[item]:
            within = f" in {self.aspect}" if self.aspect else ""
            raise UnknownName(f"{self.rows.ids[item]} has no annotations{within}. Leave it out, or keep it as NaN.")
        return self.members[item]

    def find(self, name: str, *, exact: bool = False) -> list[int]:
        """The items with this id, or else this alias, or else, unless `exact`, this name in any letter case."""
        rows, name = self.rows, normalize("NFC", name)
        found = list(rows.ids.find(name)) or [int(rows.alias_of[alias]) for alias in rows.aliases.find(name)]
        return found if found or exact else rows.index.find(name)[0]

    def number(self, name: str) -> int:
        items = self.find(name) if isinstance(name, str) else []
        if len(items) > 1:
            choices = listing(self.rows.ids[item] for item in items)
            raise AmbiguousName(f"{name!r} fits {len(items)} items: {choices}. Give one of these ids.")
        if not items:
            raise UnknownName(f"No item {name!r} has annotations. {self.suggestions(str(name))}".strip())
        return items[0]

    def suggestions(self, name: str) -> str:
        close = listing(self.rows.ids[item] for item in self.rows.index.nearest(name))
        return f"Items with a similar name: {close}." if close else ""
