"""How well each item, such as a disease, accounts for the findings of a case."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array, Ragged, batches, distinct, offsets
from ontolike.kernels.overlap import SUM_OF_PRODUCTS, Postings
from ontolike.measures.details import details
from ontolike.measures.profiles import BELOW, DENIED, EXACT, RARE, Profiles
from ontolike.measures.scorer import Scorer, Setting, Tiler
from ontolike.readers.cache import cached
from ontolike.readers.kept import fingerprint

_SPECIFIC = 0.6  # the chance that a case names a finding as precisely as the annotation does
_CONTRADICTED = 0.5  # a finding that the item is stated to lack is this much as likely as an unrelated one
_WORTH_A_FILE = 1000  # items
_CELLS = 1 << 21  # of the findings that are scored at once


class Constants(NamedTuple):
    """docs/diagnosis.md says what each means, and benchmarks/diagnosis_bench.py fits them."""

    noise: float
    finer: float
    near: float
    rarity: float
    breadth: float
    near_breadth: float
    unstated: float
    weight: float
    overlap: float
    length: float
    coverage: float
    absent: float
    denied: float
    checklist: float
    described: float
    cohort: float


class _Cases(NamedTuple):
    """Each Ragged has a row a case."""

    present: Ragged  # with each finding's weight
    excluded: Ragged  # the same
    closure: Ragged  # the ancestors of those present, with their IC


class Likelihood(Scorer):
    whole_sets = detailed = True
    tile_cells = 1 << 20

    def __init__(self, setting: Setting, constants: Constants) -> None:
        for name, value in constants._asdict().items():
            if not (isinstance(value, int | float) and 0 <= value < math.inf):
                raise OptionError(f"{name} must be a number of at least 0, not {value!r}.")
        if not (constants.noise > 0 and 0 < constants.unstated < 1):
            raise OptionError("noise must be above 0, and unstated must lie between 0 and 1.")
        self.ontology, self.constants = setting.ontology, constants
        self.annotations = setting.annotations
        self.ic = setting.ic * setting.information.unit

    def against(self, columns: Ragged) -> Tiler:
        items = _Items(self, self._profiles(columns))

        def tile(rows: Ragged, out: Array) -> None:
            few = len(self.ic) * len(columns) <= _CELLS  # then all concepts fit at once, however many cases
            for part in [slice(0, len(rows))] if few else batches(rows.sizes, max(1, _CELLS // len(columns))):
                out[part] = items.scores(self.cases(rows.take(part)))

        return tile

    def cases(self, rows: Ragged) -> _Cases:
        """Findings that share ancestors share their weight, and many findings weigh less each."""
        constants, count, owners = self.constants, len(rows), rows.owners()
        is_excluded = details(rows)[0] == 0
        present = Ragged.from_pairs(count, owners[~is_excluded], rows.items[~is_excluded])
        above = self.ontology.hierarchy.ancestors.take(present.items)
        keys = np.repeat(present.owners(), above.sizes).astype(np.int64) << 32 | above.items
        closed = distinct(keys)
        at = np.searchsorted(closed, keys)
        ic = self.ic[above.items] + 1e-9
        own = above.reduce(np.add, ic / np.bincount(at)[at], 0) / above.reduce(np.add, ic, 0)
        weights = (
            constants.weight * own**constants.overlap * present.sizes[present.owners()] ** -float(constants.length)
        )
        closure = Ragged.from_keys(count, closed)
        # To exclude what a present finding implies is a contradiction, in which the present one wins.
        keys = rows.keys()
        is_excluded &= np.searchsorted(closed, keys) == np.searchsorted(closed, keys, "right")
        excluded = Ragged.from_pairs(count, owners[is_excluded], rows.items[is_excluded])
        return _Cases(
            present.with_values(weights),
            excluded.with_values(excluded.sizes[excluded.owners()] ** -0.5),
            closure.with_values(self.ic[closure.items]),
        )

    def explain(self, a: Ragged, b: Ragged) -> dict[str, Any]:
        """The parts add up to the score."""
        case, show = self.cases(a), self.ontology.names.show
        items = _Items(self, self._profiles(b))

        def rows(findings: Ragged, values: Array) -> list[dict[str, Any]]:
            added = zip(findings.items.tolist(), (values[:, 0] * findings.values + 0.0).tolist(), strict=True)
            return [
                {"finding": show(concept), "adds": adds, **self._nearest(concept, b, findings is case.present)}
                for concept, adds in sorted(added, key=lambda each: -each[1])
            ]

        why: dict[str, Any] = {"findings": rows(case.present, items.of_present(case.present.items))}
        if len(case.excluded.items):
            why["excluded"] = rows(case.excluded, items.of_excluded(case.excluded.items))
            why["checklist"] = float(items.checklist(case)[0, 0])
        return why | {"coverage": float(items.coverage(case)[0, 0]), "prior": float(items.prior[0])}

    def _profiles(self, items: Ragged) -> Profiles:
        """Those of a large file of annotations are cached, since making them takes longer than a search."""
        known, unstated = self.annotations, self.constants.unstated

        def build(*_: object) -> Profiles:
            return Profiles.of(items, self.ontology.hierarchy, unstated)

        if known is None or not known.rows.origin.digest or not _WORTH_A_FILE <= len(items) == len(known):
            return build()
        return cached(
            [], ("profiles", known.rows.origin.digest, self.ontology.origin.digest, fingerprint(items), unstated), build
        )

    def _nearest(self, concept: int, item: Ragged, present: bool) -> dict[str, Any]:
        """The item's annotation that bears most on a finding, and how the two are related."""
        ancestors, show = self.ontology.hierarchy.ancestors, self.ontology.names.show
        frequency, cohort = details(item)
        above, own = ancestors.take(item.items), ancestors[concept]
        shared = above.reduce(np.maximum, np.where(np.isin(above.items, own), self.ic[above.items], 0), 0)
        broader, narrower = np.isin(item.items, own), above.reduce(np.logical_or, above.items == concept, False)
        same = broader & narrower
        bears = np.where(frequency == 0, broader if present else same, shared > 0 if present else narrower) | same
        if not bears.any():
            return {"match": "none"}
        best = np.lexsort((cohort, frequency != 0, broader | narrower, same, shared, bears))[-1]
        match = ("related", "broader", "narrower", "exact")[int(broader[best]) + 2 * int(narrower[best])]
        why: dict[str, Any] = {"match": match, "annotation": show(item.items[best])}
        if not np.isnan(frequency[best]):
            cases = int(cohort[best])
            why["frequency"] = f"{frequency[best] * cases:.0f}/{cases}" if cases else f"{frequency[best]:.0%}"
        return why


@dataclass
class _Items:
    """The columns. Each part of the score is a sum of products of a case's features and an item's."""

    scorer: Likelihood
    profiles: Profiles

    def __post_init__(self) -> None:
        features, constants, ic = self.profiles.features, self.scorer.constants, self.scorer.ic
        self.width = len(ic)
        self.postings = Postings(SUM_OF_PRODUCTS, features, 4 * self.width, np.float64)
        size = (self.profiles.findings + 3) / 10
        self.dilution, self.near_dilution = size ** -float(constants.breadth), size ** -float(constants.near_breadth)
        expected = np.append(ic, np.zeros(3 * self.width))[features.items] * features.values
        self.expected = features.reduce(np.add, expected, 0) + 25  # lest one finding cover a thin item entirely
        # Up to five of either say nothing, so that among small items the findings alone decide.
        described, cohort = (np.log(np.maximum(each / 5, 1)) for each in (self.profiles.unstated, self.profiles.cohort))
        self.prior = constants.described * described + constants.cohort * cohort

    def scores(self, cases: _Cases) -> Array:
        total = self.coverage(cases) + self.prior
        sides = [(cases.present, self.of_present)]
        if len(cases.excluded.items):
            total += self.checklist(cases)
            sides.append((cases.excluded, self.of_excluded))
        for findings, score in sides:
            concepts = distinct(findings.items)
            each, at, weights = score(concepts), np.searchsorted(concepts, findings.items), findings.values
            for row, (start, stop) in zip(total, pairwise(findings.starts.tolist()), strict=True):
                row += np.einsum("i,ij->j", weights[start:stop], each[at[start:stop]])
        return total

    def of_present(self, concepts: Array) -> Array:
        """The logarithm of how much likelier each finding is with each item than in general."""
        constants, ic = self.scorer.constants, self.scorer.ic
        above = self.scorer.ontology.hierarchy.ancestors.take(concepts)
        itself = above.items == concepts[above.owners()]
        rarity = np.exp(constants.rarity * ic[above.items])
        exact, below = rarity * np.where(itself, _SPECIFIC, constants.finer), rarity * itself * (1 - _SPECIFIC)
        support = self._sums(above, {BELOW: below, EXACT: exact, DENIED: np.full(len(exact), -np.inf)})
        support *= self.dilution
        nearby = self._sums(above, {BELOW: rarity * ~itself * constants.near * (ic[above.items] > 0)})
        nearby *= self.near_dilution
        support += nearby
        support += constants.noise
        return np.log(np.maximum(support, constants.noise * _CONTRADICTED, out=support), out=support)

    def of_excluded(self, concepts: Array) -> Array:
        """The cube spares an item whose cases often lack the finding."""
        constants, ones = self.scorer.constants, np.ones(len(concepts))
        chance = self._sums(Ragged.singletons(concepts), {BELOW: ones, DENIED: -ones})
        return np.where(chance < 0, constants.denied, -constants.absent * chance * chance * chance)

    def checklist(self, cases: _Cases) -> Array:
        """A long list of exclusions shows which findings an examiner saw reason to look for. One or two do not."""
        count = np.maximum(cases.excluded.sizes, 2)
        scale = self.scorer.constants.checklist * (1 - 2 / count) / np.sqrt(count)
        return self._sums(cases.excluded, {RARE: np.ones(len(cases.excluded.items))}) * scale[:, None]

    def coverage(self, cases: _Cases) -> Array:
        """The part of the information expected of the item that the case shows."""
        return self._sums(cases.closure, {BELOW: cases.closure.values}) * (
            self.scorer.constants.coverage / self.expected
        )

    def _sums(self, concepts: Ragged, kinds: dict[int, Array]) -> Array:
        features = (concepts.items[:, None] + np.array(list(kinds), np.int32) * np.int32(self.width)).ravel()
        values = np.stack(list(kinds.values()), axis=1).ravel()
        used = np.flatnonzero(values)
        starts = np.searchsorted(used, offsets(concepts.sizes * len(kinds)))
        return self.postings.tile(Ragged(starts, features[used], values[used]))
