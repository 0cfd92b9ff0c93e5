"""How a rating bears on pairs whose embeddings differ in the same way, as hot and cold do with warm and cool."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.kernels.threads import slices
from ontolike.measures.learned.things import Things

_SOFTENING = 0.05  # added to a squared length, so that two equal embeddings have no direction
_ROWS = 512


def _spaces(things: Things) -> tuple[Array, Array]:
    return things.meanings, things.wordings


def _directions(vectors: Array, pairs: Array) -> Array:
    apart = vectors[pairs[:, 0]].astype(float) - vectors[pairs[:, 1]]
    return apart / np.sqrt((apart**2).sum(axis=1, keepdims=True) + _SOFTENING)


def _gaps(things: Things, pairs: Array) -> Array:
    return np.abs(things.wordings[pairs[:, 0]].astype(float) - things.wordings[pairs[:, 1]])


def _centred_gaps(things: Things, pairs: Array) -> tuple[Array, Array, float]:
    """Also their mean, and their variance around it."""
    gaps = _gaps(things, pairs)
    centre = gaps.mean(axis=0)
    return gaps - centre, centre, max(float(gaps.var(axis=0).sum()), _SOFTENING)


def covariances(things: Things, pairs: Array) -> list[Array]:
    """Between pairs: by the direction between meanings, by that between names, and by where names differ."""
    directions = (_directions(vectors, pairs) for vectors in _spaces(things))
    gaps, _, variance = _centred_gaps(things, pairs)
    return [*((each @ each.T) ** 2 for each in directions), gaps @ gaps.T / variance]


class Contrasts:
    """The sum over rated pairs of an amount times each of `covariances`, gathered into a size that is fixed."""

    def __init__(self, things: Things, pairs: Array, amounts: Array) -> None:
        directions = (_directions(vectors, pairs) for vectors in _spaces(things))
        self.forms = [(each.T * amount) @ each for each, amount in zip(directions, amounts.T, strict=False)]
        gaps, centre, variance = _centred_gaps(things, pairs)
        self.weights = amounts[:, 2] @ gaps / variance
        self.offset = self.weights @ centre
        self._own: WeakKeyDictionary[Things, list[Array]] = WeakKeyDictionary()

    def of_pairs(self, things: Things, pairs: Array) -> Array:
        values = np.empty(len(pairs))
        for part in slices(len(pairs), _ROWS):
            values[part] = _gaps(things, pairs[part]) @ self.weights - self.offset
            for vectors, form in zip(_spaces(things), self.forms, strict=True):
                directions = _directions(vectors, pairs[part])
                values[part] += np.einsum("ij,ij->i", directions @ form, directions)
        return values

    def crossed(self, rows: Things, columns: Things) -> Array:
        from scipy.spatial.distance import cdist

        # A distance takes no negative weights, so they are raised, and the excess is taken off again.
        values, floor = np.empty((len(rows), len(columns))), min(0, self.weights.min())
        for part in slices(len(columns), _ROWS):
            sides = rows.wordings, columns.wordings[part].astype(float)
            values[:, part] = cdist(*sides, "cityblock", w=self.weights - floor) + floor * cdist(*sides, "cityblock")
        spaces = zip(_spaces(rows), _spaces(columns), self.forms, self._of(rows), self._of(columns), strict=True)
        for left, right, form, of_rows, of_columns in spaces:
            between, cosines = (left @ form).astype(np.float32) @ right.T, left @ right.T
            values += (of_rows[:, None] + of_columns - 2 * between) / (2 - 2 * cosines + _SOFTENING)
        return values - self.offset

    def _of(self, things: Things) -> list[Array]:
        if things not in self._own:
            spaces = zip(_spaces(things), self.forms, strict=True)
            self._own[things] = [np.einsum("ij,ij->i", each @ form.astype(np.float32), each) for each, form in spaces]
        return self._own[things]
