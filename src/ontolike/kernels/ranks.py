"""Ranks with ties, and Spearman's correlation."""

import numpy as np

from ontolike.kernels.arrays import Array


def centred_ranks(rows: Array) -> Array:
    """Each row's ranks, tied ones averaged, with mean 0 and length 1. Gaps and rows that do not vary become 0."""
    given = ~np.isnan(rows)
    order = np.argsort(rows, axis=1)  # gaps come last
    ordered, place = np.take_along_axis(rows, order, axis=1), np.arange(rows.shape[1])
    edges = np.ones((len(rows), rows.shape[1] + 1), bool)
    edges[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
    first = np.maximum.accumulate(np.where(edges[:, :-1], place, 0), axis=1)
    last = np.minimum.accumulate(np.where(edges[:, 1:], place, len(place))[:, ::-1], axis=1)[:, ::-1]
    ranks = np.empty(rows.shape)
    np.put_along_axis(ranks, order, (first + last) / 2, axis=1)
    ranks = np.where(given, ranks - (given.sum(axis=1, keepdims=True) - 1) / 2, 0)
    return ranks / np.sqrt((ranks**2).sum(axis=1, keepdims=True)).clip(1e-12)


def with_columns(values: Array, columns: Array, least: int = 3) -> Array:
    """The tie-corrected Spearman correlation of the values with each column, over the rows that the column has.

    It is NaN where those are fewer than `least`, or either side does not vary.
    """
    given = ~np.isnan(columns.T)
    own = centred_ranks(values[None] if given.all() else np.where(given, values, np.nan))
    theirs = centred_ranks(columns.T)
    defined = (given.sum(axis=1) >= least) & own.any(axis=1) & theirs.any(axis=1)
    return np.where(defined, (own * theirs).sum(axis=1), np.nan)


def spearman(a: Array, b: Array) -> float:
    return float(with_columns(a, b[:, None])[0])
