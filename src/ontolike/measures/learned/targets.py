"""Put each person's ratings on one scale, from 0 to 1."""

from __future__ import annotations

import math

import numpy as np

from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array
from ontolike.kernels.ranks import centred_ranks

USUAL_SPREAD = 0.28  # the standard deviation of ratings that cover the scale evenly
_HALF_RANKED = 10  # with this many ratings, their ranks count as much as their values


def on_unit_scale(values: Array, scale: tuple[float, float] | None) -> Array:
    low, high = scale or (values.min(), values.max())
    return (values - low) / (high - low) if high > low else np.full(len(values), 0.5)


def evened(values: Array, spread: float) -> Array:
    """People use a scale unevenly, and only the order of their answers can be compared. Few ratings stay as given."""
    if not np.ptp(values):
        return values
    order, share = centred_ranks(values[None])[0], len(values) / (len(values) + _HALF_RANKED)
    return (1 - share) * values + share * (values.mean() + order * spread / order.std())


def recency(count: int, half_life: float | None) -> Array:
    """The weights of one person's ratings, the oldest first."""
    if half_life is None:
        return np.ones(count)
    if not (isinstance(half_life, int | float) and 0 < half_life <= math.inf):
        raise OptionError(f"half_life is a number of ratings above 0, not {half_life!r}.")
    return np.maximum(0.5 ** (np.arange(count)[::-1] / half_life), 1e-6)
