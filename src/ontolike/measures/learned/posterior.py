"""Learn from ratings how far a model is off: a Gaussian process over features and concepts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures.learned import contrasts
from ontolike.measures.learned.features import Features
from ontolike.measures.learned.things import Things
from ontolike.measures.learned.traits import Anchors, Term


class Variances(NamedTuple):
    """What each source adds to the error of a rating, as a part of the variance of ratings."""

    weights: float
    concept: float  # these four are the kinds of a Term
    like_concept: float
    like_pair: float
    pair: float
    level: float
    slope: float
    noise: float
    meanings: float = 0.0  # these three are the kinds of Contrasts, which only a group has enough ratings for
    names: float = 0.0
    gaps: float = 0.0


GROUP = Variances(0.05, 0.01, 0.02, 0.04, 0.04, level=0.5, slope=0.05, noise=0.55)
EMBEDDED_GROUP = GROUP._replace(meanings=0.04, names=0.02, gaps=0.02)
MEMBER = Variances(0.02, 0.01, 0.02, 0.03, 0.03, level=0.2, slope=0.05, noise=0.45)  # of a group that rated too
LONER = Variances(0.05, 0.02, 0.03, 0.04, 0.1, level=0.2, slope=0.1, noise=0.45)

MOST_AT_ONCE = 3000  # ratings; more are learned from in parts, so that time grows in step with their number
_LEAST_SPREAD = 0.05  # of a feature, below which it is not scaled up
_AT_THEIR_WORD = 0.9
_ROUNDS = 8


@dataclass(frozen=True)
class Pairs:
    """Rated pairs and their features."""

    things: Things
    ends: Array  # two positions in `things` a row
    table: Array

    @classmethod
    def of(cls, features: Features, things: Things, ends: Array) -> Pairs:
        return cls(things, ends, features.table(things, ends))

    def take(self, rows: Array | slice) -> Pairs:
        return Pairs(self.things, self.ends[rows], self.table[rows])

    @property
    def distinct(self) -> Array:
        """A thing with itself scores 1 under any model, so its ratings teach nothing."""
        return np.not_equal(*self.things.keys[self.ends].T)


@dataclass(frozen=True)
class Change:
    """To add to a model, after its own scores are multiplied by 1 + `slope`."""

    weights: Array
    bias: float
    slope: float
    terms: list[tuple[Array, Term]]  # each with the positions of its anchors among the things

    def of(self, pairs: Pairs, before: Array) -> Array:
        """The scores after the change."""
        terms = sum(term.of_pairs(pairs.things, pairs.ends) for _, term in self.terms)
        return (1 + self.slope) * before + pairs.table @ self.weights + self.bias + terms


@dataclass(frozen=True)
class Evidence:
    pairs: Pairs
    targets: Array
    before: Array  # what the model predicts so far
    precision: Array  # how many ratings each target is worth
    spread: float  # the standard deviation of ratings

    def __len__(self) -> int:
        return len(self.targets)

    def take(self, rows: Array | slice) -> Evidence:
        return Evidence(self.pairs.take(rows), self.targets[rows], self.before[rows], self.precision[rows], self.spread)


class _System:
    def __init__(self, evidence: Evidence, variances: Variances) -> None:
        self.evidence, table = evidence, evidence.pairs.table
        self.errors = (evidence.targets - evidence.before) / evidence.spread
        in_use = table.any(axis=0).sum()
        self.centre, self.scale = table.mean(axis=0), np.sqrt((table.var(axis=0) + _LEAST_SPREAD**2) * in_use)
        self.features = (table - self.centre) / self.scale
        self.tilt = (evidence.before - evidence.before.mean()) / evidence.spread
        self.used, ends = np.unique(evidence.pairs.ends, return_inverse=True)
        self.anchors, self.ends = Anchors(evidence.pairs.things, self.used), ends.reshape(-1, 2)
        kernels = [self.features @ self.features.T, *self.anchors.covariances(self.ends)]
        self.kernels = dict(zip(Variances._fields, kernels, strict=False))
        if variances.meanings:
            found = contrasts.covariances(evidence.pairs.things, evidence.pairs.ends)
            self.kernels |= dict(zip(Variances._fields[-3:], found, strict=True))

    def covariance(self, variances: Variances) -> Array:
        total = np.outer(variances.slope * self.tilt, self.tilt) + variances.level
        for source, kernel in self.kernels.items():
            total += getattr(variances, source) * kernel
        total[np.diag_indices_from(total)] += variances.noise / self.evidence.precision
        return total

    def moments(self, variances: Variances) -> Array:
        """For each source, the square that the ratings give it and the one that the variances expect."""
        inverse = np.linalg.inv(self.covariance(variances))
        pull, noise = inverse @ self.errors, 1 / self.evidence.precision
        found = {source: (pull @ kernel @ pull, np.vdot(inverse, kernel)) for source, kernel in self.kernels.items()}
        for source, line in (("level", np.ones(len(pull))), ("slope", self.tilt)):
            found[source] = (pull @ line) ** 2, line @ inverse @ line
        found["noise"] = pull**2 @ noise, inverse.diagonal() @ noise
        return np.array([found.get(source, (0, 0)) for source in Variances._fields])


def likeliest(samples: Sequence[Evidence], usual: Variances, trust: float) -> Variances:
    """The variances that explain the samples best, by MacKay's rule. `usual` counts as `trust` observations."""
    systems, variances = [_System(sample, usual) for sample in samples if len(sample)], np.array(usual)
    for _ in range(_ROUNDS if systems else 0):
        found, expected = sum(system.moments(Variances(*variances)) for system in systems).T  # type: ignore[union-attr]
        variances = (variances**2 * found + trust * np.array(usual)) / (variances * expected + trust)
    return Variances(*variances.tolist())


def learn(evidence: Evidence, variances: Variances, *, rescale: bool) -> Change:
    """Unless `rescale`, how high and how widely someone rates is allowed for but not taken over."""
    count = -(-len(evidence) // MOST_AT_ONCE)
    weights, bias, slope, terms = np.zeros(evidence.pairs.table.shape[1]), 0.0, 0.0, []
    for start in range(count):
        system = _System(evidence.take(slice(start, None, count)), variances)
        pull = np.linalg.solve(system.covariance(variances), system.errors) * evidence.spread / count
        own = variances.weights * (pull @ system.features) / system.scale
        weights, bias = weights + own, bias - float(own @ system.centre)
        if rescale:
            tilt = float(variances.slope * (pull @ system.tilt) / evidence.spread)
            slope, bias = slope + tilt, bias + variances.level * pull.sum() - tilt * system.evidence.before.mean()
        # The parts' opinions are averaged, but only one part knows of any given pair.
        kinds = [getattr(variances, source) * (count if source == "pair" else 1) for source in system.kernels]
        amounts = np.outer(pull, kinds[1:])
        if not rescale:
            # What is noise for other pairs is still this person's word on this one, as when they correct a result.
            # So is their level, for as long as only a few pairs speak for it.
            repeats = system.kernels["pair"].sum(axis=1)
            unexplained = variances.noise * pull + variances.level * pull.sum() / (1 / repeats).sum()
            amounts[:, 3] += _AT_THEIR_WORD * count * unexplained / repeats
        terms.append((system.used, Term(system.anchors, system.ends, amounts)))
    return Change(weights, float(bias), float(slope), terms)
