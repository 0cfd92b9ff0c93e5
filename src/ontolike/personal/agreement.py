"""Spearman correlations of raters and measures, and how far they can be trusted."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.kernels.ranks import centred_ranks, with_columns

LEAST_IN_COMMON = 5  # pairs that two raters must share to be compared
_RESAMPLES = 400
_LEAST_RATERS = 5  # below which only pairs are resampled


def spearman_matrix(columns: Array) -> Array:
    """Between all columns, each two over the rows that both have."""
    matrix, given = np.full((columns.shape[1],) * 2, np.nan), ~np.isnan(columns)
    for i in range(len(matrix)):
        shared = columns[given[:, i], i:]
        others = np.flatnonzero((~np.isnan(shared)).sum(axis=0) >= LEAST_IN_COMMON)
        matrix[i, i + others] = matrix[i + others, i] = with_columns(shared[:, 0], shared[:, others], LEAST_IN_COMMON)
    return matrix


@dataclass(frozen=True)
class Estimate:
    """A mean Spearman correlation, each rater's own, and the mean in resamples of raters and pairs."""

    value: float
    by_rater: Array
    resampled: Array

    def __sub__(self, other: Estimate) -> Estimate:
        return Estimate(self.value - other.value, self.by_rater - other.by_rater, self.resampled - other.resampled)

    def to_dict(self) -> dict[str, float]:
        """With a 95% interval."""
        margin = 1.96 * float(self.resampled.std())
        return {"spearman": self.value, "low": self.value - margin, "high": self.value + margin}


@dataclass(frozen=True)
class Judge:
    """Judges predictions of ratings, for each rater within each fold. One that does not vary earns 0."""

    rater: Array
    pair: Array
    value: Array
    fold: Array

    def __call__(self, predicted: Array) -> Estimate:
        from scipy.sparse import csr_array

        parts, raters = self._parts, self.rater.max() + 1
        if not parts:
            return Estimate(np.nan, np.full(raters, np.nan), np.full(_RESAMPLES, np.nan))
        rows, starts = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
        x = np.concatenate([centred_ranks(predicted[part][None])[0] for part in parts])
        y = self._ranks
        of_pairs, of_raters = self._weights

        def total(terms: Array) -> Array:
            return csr_array((terms, self.pair[rows], starts), (len(parts), len(of_pairs))) @ of_pairs

        count, sum_x, sum_y = total(np.ones(len(rows))), total(x), total(y)
        spread = (total(x * x) - sum_x**2 / count) * (total(y * y) - sum_y**2 / count)
        within = (total(x * y) - sum_x * sum_y / count) / np.sqrt(spread.clip(1e-18))
        owner = self.rater[rows[starts[:-1]]]
        folds = np.bincount(owner, minlength=raters)
        weights = of_raters[owner] / folds[owner, None]
        means = (within * weights).sum(axis=0) / weights.sum(axis=0)
        by_rater = np.bincount(owner, within[:, 0], raters) / np.where(folds, folds, np.nan)
        return Estimate(float(means[0]), by_rater, means[1:])

    @cached_property
    def _parts(self) -> list[Array]:
        keys = self.rater * (self.fold.max() + 1) + self.fold
        order = np.argsort(keys, kind="stable")
        parts = np.split(order, np.unique(keys[order], return_index=True)[1][1:])
        return [part for part in parts if len(part) >= 3 and np.ptp(self.value[part])]

    @cached_property
    def _ranks(self) -> Array:
        return np.concatenate([centred_ranks(self.value[part][None])[0] for part in self._parts])

    @cached_property
    def _weights(self) -> tuple[Array, Array]:
        """Rubin's Bayesian bootstrap, whose weights never leave a small fold empty. Column 0 weighs all alike."""
        random = np.random.default_rng(0)
        pairs, raters = (random.exponential(size=(each.max() + 1, 1 + _RESAMPLES)) for each in (self.pair, self.rater))
        pairs[:, 0] = raters[:, 0] = 1
        return pairs, raters if len(raters) >= _LEAST_RATERS else np.ones_like(raters)
