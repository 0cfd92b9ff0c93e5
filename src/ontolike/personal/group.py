"""Fit a blend to a group's ratings, and learn how far its members stray from it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures.learned.adapting import personal_evidence
from ontolike.measures.learned.posterior import (
    EMBEDDED_GROUP,
    GROUP,
    MEMBER,
    Change,
    Evidence,
    Pairs,
    Variances,
    learn,
    likeliest,
)
from ontolike.measures.learned.targets import USUAL_SPREAD, evened, recency

_GROUP_SAMPLE = 800  # pairs from which the group's variances are estimated
_MEMBERS, _MEMBER_SAMPLE = 40, 120  # raters, and ratings of each, from which the members' are
_ROUNDS = 12


@dataclass(frozen=True)
class Votes:
    """Ratings as arrays, the oldest first."""

    rater: Array
    pair: Array
    value: Array  # on the unit scale

    def __len__(self) -> int:
        return len(self.value)

    def take(self, rows: Array) -> Votes:
        return Votes(self.rater[rows], self.pair[rows], self.value[rows])

    @cached_property
    def by_rater(self) -> dict[int, Array]:
        """The rows of each rater."""
        order = np.argsort(self.rater, kind="stable")
        raters, starts = np.unique(self.rater[order], return_index=True)
        return dict(zip(raters.tolist(), np.split(order, starts[1:]), strict=False))

    @cached_property
    def spread(self) -> float:
        """The standard deviation of one person's ratings. A few ratings cannot show it."""
        squares = sum(len(rows) * self.value[rows].var() for rows in self.by_rater.values())
        return float(np.sqrt((squares + 5 * USUAL_SPREAD**2) / (len(self) - len(self.by_rater) + 5)))

    @cached_property
    def evened(self) -> Array:
        targets = np.empty(len(self))
        for rows in self.by_rater.values():
            targets[rows] = evened(self.value[rows], self.spread)
        return targets

    def of_others(self, values: Array) -> Array:
        """For each rating, the mean value that other raters gave its pair; NaN where there are none."""
        _, own = np.unique(self.rater.astype(np.int64) << 32 | self.pair, return_inverse=True)
        total, count = (
            np.bincount(self.pair, each)[self.pair] - np.bincount(own, each)[own]
            for each in (values, np.ones(len(self)))
        )
        return np.divide(total, count, out=np.full(len(self), np.nan), where=count > 0)


@dataclass(frozen=True)
class GroupFit:
    change: Change
    spread: float
    members: Variances | None  # None where one person is the whole group


def fit_group(pairs: Pairs, before: Array, votes: Votes, half_life: float | None = None) -> GroupFit:
    """`before` holds the scores that the pairs start from, and `votes.pair` points into both."""
    votes = votes.take(np.flatnonzero(pairs.distinct[votes.pair]))
    rated, targets, precision = _consensus(votes, half_life)
    evidence = Evidence(pairs.take(rated), targets, before[rated], precision, votes.spread)
    random = np.random.default_rng(0)
    usual = EMBEDDED_GROUP if pairs.things.embedding else GROUP
    variances = likeliest([evidence.take(random.permutation(len(rated))[:_GROUP_SAMPLE])], usual, trust=4)
    change = learn(evidence, variances, rescale=True)
    if len(votes.by_rater) < 2:
        return GroupFit(change, votes.spread, None)
    members = list(votes.by_rater.values())
    samples = [members[each][-_MEMBER_SAMPLE:] for each in random.permutation(len(members))[:_MEMBERS]]
    needed, after = np.unique(votes.pair[np.concatenate(samples)]), np.zeros(len(before))
    after[needed] = change.of(pairs.take(needed), before[needed])
    around = [
        personal_evidence(pairs.take(own.pair), own.value, after[own.pair], votes.spread)
        for own in map(votes.take, samples)
    ]
    return GroupFit(change, votes.spread, likeliest(around, MEMBER, trust=2))


def _consensus(votes: Votes, half_life: float | None) -> tuple[Array, Array, Array]:
    """The rated pairs, their mean ratings, and how many typical ratings each mean is worth.

    Each rater's leniency is taken off, and those who agree little with the rest count less.
    """
    rated, pair = np.unique(votes.pair, return_inverse=True)
    _, rater = np.unique(votes.rater, return_inverse=True)
    counts, recent = np.bincount(rater), np.empty(len(votes))
    for rows in votes.by_rater.values():
        recent[rows] = recency(len(rows), half_life)
    leniency, weights = np.zeros(len(counts)), recent
    for _ in range(_ROUNDS):
        fair = votes.evened - leniency[rater]
        total, mass = np.bincount(pair, weights * fair), np.bincount(pair, weights)
        rest = mass[pair] - weights
        shared = rest > 1e-9
        if len(counts) < 2 or not shared.any():
            break
        apart = np.where(shared, fair - (total[pair] - weights * fair) / np.maximum(rest, 1e-9), 0)
        compared, typical = np.bincount(rater, shared), np.mean(apart[shared] ** 2) + 1e-9
        leniency += np.bincount(rater, apart) / (compared + 2) / 2  # half a step, as the others move too
        leniency -= np.average(leniency, weights=counts)
        weights = (
            recent * (typical * (compared + 10) / (np.bincount(rater, apart**2) + 10 * typical)).clip(max=2)[rater]
        )
    return rated, total / mass, mass
