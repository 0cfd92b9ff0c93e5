"""What the paper's decision tree knows of a person, and the way through that tree."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ontolike.model.texts import fold

if TYPE_CHECKING:
    from ontolike.readers.ratings import Ratings

SHARE_OF = "share of ratings based on "


def traits_of(ratings: Ratings) -> dict[str, dict[str, str | float]]:
    """For each rater the demographics, and how often they reported each basis."""
    traits: dict[str, dict[str, str | float]] = {rater: {} for rater in ratings.raters}
    for row in ratings.people.iter_rows(named=True):
        if (rater := row.pop("rater")) in traits:
            traits[rater] = {fold(name): _typed(value) for name, value in row.items() if value is not None}
    reported = ratings.table.drop_nulls("basis")
    totals = dict(reported.group_by("rater").len().iter_rows())
    counts = {(rater, basis): count for rater, basis, count in reported.group_by("rater", "basis").len().iter_rows()}
    for basis in sorted({basis for _, basis in counts}):
        for rater, total in totals.items():
            traits[rater][SHARE_OF + basis] = counts.get((rater, basis), 0) / total
    return traits


def holds(question: Mapping[str, Any], traits: Mapping[str, str | float]) -> bool:
    """What is not known of someone does not hold."""
    value = traits.get(question["trait"])
    if "equals" in question:
        return bool(value == question["equals"])
    return isinstance(value, float) and value > question["above"]


def cluster_by_tree(tree: Mapping[str, Any], traits: Mapping[str, str | float]) -> int:
    while "trait" in tree:
        tree = tree["yes" if holds(tree, traits) else "no"]
    return int(tree["cluster"])


def _typed(text: str) -> str | float:
    try:
        number = float(text)
    except ValueError:
        return fold(text)
    return number if math.isfinite(number) else fold(text)
