"""Bags of features, weighted by tf-idf so that the sum of products of two is their cosine."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, Stored


@dataclass(frozen=True, eq=False, repr=False)
class Bags(Stored):
    rows: Ragged  # features, rising, with weights whose squares add up to 1
    idf: Array  # of each feature, and last of one that no bag has

    @classmethod
    def of(cls, counts: Ragged, width: int, smoothing: float = 0.0) -> Bags:
        """From rows with counts as values, or with none. `smoothing` is added to the bags that hold each feature."""
        holders = np.maximum(np.bincount(counts.items, minlength=width + 1), 1)
        idf = np.log((len(counts) + 1) / (holders + smoothing))
        return cls(_weighted(counts, idf), idf)

    @property
    def width(self) -> int:
        return len(self.idf) - 1

    def weighted(self, counts: Ragged) -> Ragged:
        """Further bags. A feature that these lack is numbered `width`, and weighs as the rarest do."""
        return _weighted(counts, self.idf)


def _weighted(counts: Ragged, idf: Array) -> Ragged:
    weights = idf[counts.items] * (1 if counts.values is None else 1 + np.log(counts.values, dtype=float))
    return counts.with_values(weights / np.repeat(np.sqrt(counts.reduce(np.add, weights**2, 0)), counts.sizes))
