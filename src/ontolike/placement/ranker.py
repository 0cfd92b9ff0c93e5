"""The ranker: a small network that shares a probability of 1 among the candidates and "none of these".

Each candidate has two outcomes, being the term's parent and being the term's own concept. The loss is the
log-likelihood of the right outcome, which is what makes the scores probabilities.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontolike.kernels.arrays import Array, Stored, offsets

CHILD, SAME = 0, 1

_UNITS = 48
_BATCH = 16
_RATE = 0.01

# Where training starts and what it is drawn back to, so that an ontology of ten concepts still gets sound answers.
_HUNCHES = {
    CHILD: {"genus": 5.0, "kind": 3.0, "name ending": 7.0, "name head": 2.0, "mentioned": 1.0, "first sense": 0.5},
    SAME: {"named": 10.0, "words": 2.0},
}
_VOTE = 4.0  # shared among the yardsticks' votes for parents
_RARITY_OF_SAME = 4.0


class Lesson(NamedTuple):
    features: Array
    right: Array  # for each candidate and outcome; all false where the answer is not among the candidates


@dataclass(frozen=True, eq=False, repr=False)
class Ranker(Stored):
    direct: Array  # features x outcomes
    inner: Array  # features x units
    threshold: Array
    outer: Array  # units x outcomes
    bias: Array  # of each outcome, against "none of these"

    @classmethod
    def untrained(cls, names: Sequence[str]) -> Ranker:
        direct = np.array([[_HUNCHES[outcome].get(name, 0) for outcome in (CHILD, SAME)] for name in names])
        votes = np.array([name.endswith(": children's vote") for name in names])
        direct[votes, CHILD] = _VOTE / votes.sum()
        inner = np.random.default_rng(0).normal(0, 1 / np.sqrt(len(names)), (len(names), _UNITS))
        parts = direct, inner, np.zeros(_UNITS), np.zeros((_UNITS, 2)), np.array([-2, -2 - _RARITY_OF_SAME])
        return cls(*(part.astype(np.float32) for part in parts))

    @property
    def parts(self) -> list[Array]:
        return [self.direct, self.inner, self.threshold, self.outer, self.bias]

    def probabilities(self, features: Array) -> Array:
        """Of each outcome for each candidate of one term."""
        return _shares(self._forward(features)[1], np.array([0, len(features)]))

    def trained(self, lessons: Sequence[Lesson], *, steps: int, pull: float) -> Ranker:
        """By Adam, from this ranker. `pull` draws the weights back to it, the less the more lessons there are."""
        random = np.random.default_rng(0)
        learner = Ranker(*(part.copy() for part in self.parts))
        first, second, mean = ([np.zeros_like(part) for part in self.parts] for _ in range(3))
        for step in range(1, steps + 1):
            batch = [lessons[i] for i in random.integers(len(lessons), size=_BATCH)]
            rate = _RATE * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
            for i, (part, slope) in enumerate(zip(learner.parts, learner._slopes(batch), strict=True)):
                slope = slope + pull / len(lessons) * (part - self.parts[i])
                first[i] += 0.1 * (slope - first[i])
                second[i] += 0.01 * (slope**2 - second[i])
                part -= rate * first[i] / (np.sqrt(second[i]) + 1e-6)
                # The mean over the second half of the walk is steadier than its end.
                mean[i] += (part - mean[i]) / max(1, step - steps // 2)
        return Ranker(*mean)

    def _forward(self, features: Array) -> tuple[Array, Array]:
        units = np.maximum(features @ self.inner + self.threshold, 0)
        return units, features @ self.direct + units @ self.outer + self.bias

    def _slopes(self, batch: Sequence[Lesson]) -> list[Array]:
        features = np.concatenate([lesson.features for lesson in batch], dtype=np.float32)
        right = np.concatenate([lesson.right for lesson in batch])
        starts = offsets([len(lesson.features) for lesson in batch])
        units, logits = self._forward(features)
        shares = _shares(logits, starts)
        wanted = (shares + 1e-12) * right
        wanted /= np.repeat(np.add.reduceat(wanted.sum(1), starts[:-1]) + 1e-30, np.diff(starts))[:, None]
        error = (shares - wanted) / len(batch)
        back = (error @ self.outer.T) * (units > 0)
        return [features.T @ error, features.T @ back, back.sum(0), units.T @ error, error.sum(0)]


def _shares(logits: Array, starts: Array) -> Array:
    """A softmax within each term, beside a logit of 0 for none."""
    sizes = np.diff(starts)
    top = np.maximum(np.maximum.reduceat(logits.ravel(), 2 * starts[:-1]), 0)
    # The floor keeps clear of subnormal numbers, on which arithmetic is slow.
    weights = np.exp(np.maximum(logits - np.repeat(top, sizes)[:, None], -30))
    return weights / np.repeat(np.add.reduceat(weights.ravel(), 2 * starts[:-1]) + np.exp(-top), sizes)[:, None]
