"""What the annotations of some items lead one to expect of a case."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, Stored, distinct
from ontolike.measures.details import details
from ontolike.model.hierarchy import Hierarchy

# An item has up to four features for a concept, each numbered kind * (number of concepts) + concept.
BELOW, EXACT, DENIED, RARE = range(4)  # the chance of it or a descendant; of itself; 1 if never seen; 1 if seldom

_RARE = 0.5  # below this, absence is what an item predicts
_CASES_BEHIND_A_SHARE = 10  # where a frequency comes without its cohort
# A frequency is shrunk as if one case had shown the finding and four had not: 1/1 says less than 40/40.
_PRIOR_SEEN, _PRIOR_CASES = 1, 5


@dataclass(frozen=True, eq=False, repr=False)
class Profiles(Stored):
    features: Ragged  # a row an item
    findings: Array  # how many a case of the item is expected to show
    cohort: Array  # the largest behind any of its frequencies
    unstated: Array  # how many of its findings have no frequency

    @classmethod
    def of(cls, items: Ragged, hierarchy: Hierarchy, unstated: float) -> Profiles:
        """From sets as a `detailed` scorer gets them. `unstated` stands for a frequency that is not given."""
        count, width = len(items), len(hierarchy)
        frequency, cohort = details(items)
        cases = np.where(np.isnan(frequency), 0, np.where(cohort > 0, cohort, _CASES_BEHIND_A_SHARE))
        # Several rows for one concept are several studies, whose cases add up.
        studies = np.array([cases * np.nan_to_num(frequency), cases, frequency != 0])
        stated, (seen, cases, present) = _summed(count, items.owners(), items.items, *studies)
        owner, concept, present = stated.owners(), stated.items, present > 0
        chance = np.where(cases > 0, (seen + _PRIOR_SEEN) / (cases + _PRIOR_CASES), unstated) * present
        above = hierarchy.ancestors.take(concept[present])
        lacking = np.repeat(np.log1p(-chance[present]), above.sizes)
        below, (none,) = _summed(count, np.repeat(owner[present], above.sizes), above.items, lacking)
        below_keys, keys = below.keys(), stated.keys()
        denied = ~present
        denied[denied] = np.searchsorted(below_keys, keys[denied]) == np.searchsorted(below_keys, keys[denied], "right")
        rare = present & (seen < _RARE * cases)
        kinds = ((EXACT, present), (DENIED, denied), (RARE, rare))
        keys = np.concatenate([below_keys, *(keys[chosen] + kind * width for kind, chosen in kinds)])
        values = np.concatenate([-np.expm1(none), chance[present], np.ones(denied.sum() + rare.sum())])
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        return cls(
            Ragged.from_keys(count, keys, values[order]),
            np.bincount(owner, chance, count),
            items.reduce(np.maximum, cohort, 0),
            np.bincount(owner, cases == 0, count),
        )


def _summed(count: int, rows: Array, items: Array, *values: Array) -> tuple[Ragged, list[Array]]:
    """`count` rows with their distinct items, and beside those the sum of each array of values."""
    keys = rows.astype(np.int64) << 32 | items
    kept = distinct(keys)
    at = np.searchsorted(kept, keys)
    table = Ragged.from_keys(count, kept)
    return table, [np.bincount(at, each, len(kept)) for each in values]
