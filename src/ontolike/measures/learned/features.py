"""The numbers about a pair that a learned measure weighs.

Saved models refer to features by name, so the meaning of a name must never change.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import xxhash

from ontolike.kernels.arrays import Array, batches
from ontolike.measures import catalogue
from ontolike.measures.embeddings import embed, require
from ontolike.measures.learned import links
from ontolike.measures.learned.things import Aligned, Meeting, Things
from ontolike.measures.record import formula_record
from ontolike.measures.scorer import Scorer, Setting, Units
from ontolike.model.ontology import Ontology

MEASURES = ("path", "wu_palmer", "resnik", "lin", "jiang_conrath", "simgic", "vector", "edit", "tfidf", "name")

# Two words of one of these have further weights. Those for concepts are plainer, so as to suit any ontology.
PARTS_OF_SPEECH = ("noun", "verb", "adjective")

_REMEMBERED, _WORTH_REMEMBERING = 3, 256  # lists of things, and their length
_CELLS_A_BATCH = 1 << 18
# Directions in the space of embeddings: towards the mean of the first words, and away from that of the second.
_AXES = {
    "concreteness": (
        "apple table dog hammer bottle shoe river car",
        "idea justice belief quality theory attitude purpose freedom",
    ),
    "commonness": (
        "thing person place make go give good big time work part move change say house food animal feel take kind",
        "",
    ),
}


def _subsumes(setting: Setting) -> Scorer:
    def subsumes(ancestors: Array, ancestors_a: Array, ancestors_b: Array) -> Array:
        return 1.0 * (ancestors == np.minimum(ancestors_a, ancestors_b))

    return formula_record(subsumes, "").scorer(setting, {})


_RELATIONS: dict[str, Callable[[Setting], Scorer]] = {
    "subsumes": _subsumes,
    "neighbourhood": lambda setting: links.Neighbourhood(setting.ontology),
    "linked": lambda setting: links.linked(setting.ontology),
    "opposite": lambda setting: links.opposite(setting.ontology),
    "opposite_roots": lambda setting: links.opposite_roots(setting.ontology),
}


def bent(values: Array) -> Array:
    """Each feature counts also in this form, steep near 0, so that its effect can be a curve."""
    return values / (np.abs(values) + 0.25)


@dataclass(eq=False)
class Features:
    """IC is always intrinsic here, so that a model means the same whatever annotations are at hand."""

    ontology: Ontology
    measures: tuple[str, ...]
    embedding: str | None  # the sentence model, if any
    _things: dict[int, Things] = field(default_factory=dict)

    @classmethod
    def of(cls, ontology: Ontology, measures: Sequence[str], embedding: str | None) -> Features:
        """Models with the same features share them, and with them the columns that were prepared for a search."""
        if embedding:
            require("A blend with embeddings")
        return ontology.derived(("features", *measures, embedding), lambda: cls(ontology, tuple(measures), embedding))

    @cached_property
    def setting(self) -> Setting:
        return Setting(self.ontology)

    @cached_property
    def singles(self) -> tuple[str, ...]:
        """The features that are measures in their own right."""
        return (*self.measures, *["embedding"] * bool(self.embedding))

    @cached_property
    def scorers(self) -> dict[str, Scorer]:
        options = {"embedding": {"model": self.embedding}}
        scorers = {name: catalogue.find(name).scorer(self.setting, options.get(name, {})) for name in self.singles}
        return scorers | {name: make(self.setting) for name, make in _RELATIONS.items()}

    @cached_property
    def names(self) -> list[str]:
        """In the order of `values`. The part before a slash is what an explanation groups them by."""
        amounts = ["ic", "senses", *["plainness", *_AXES] * bool(self.embedding)]
        return [
            *(f"{name}/{sense}" for name in (*self.singles, *_RELATIONS) for sense in ("best", "usual", "mean")),
            *["embedding/names", "embedding/meanings", "embedding/crossed"] * bool(self.embedding),
            *(f"{name}/{how}" for name in amounts for how in ("mean", "gap")),
            "constant",
        ]

    @cached_property
    def kinds(self) -> list[str]:
        """Each has a weight for every feature and one for its bent form. The first applies to all pairs."""
        return ["all", *(part for part in PARTS_OF_SPEECH if part in self.ontology.divisions)]

    def shares(self, meeting: Meeting) -> list[Array]:
        """How far each pair is of each kind after the first."""
        parts = (partial(Things.share_in, division=kind) for kind in self.kinds[1:])
        return [np.sqrt(np.multiply(*meeting.sides(part))) for part in parts]

    def named(self, weights: Array) -> dict[str, dict[str, list[float]]]:
        """The weights of the columns of `table`, as a file holds them."""
        by_kind = zip(self.kinds, weights.reshape(len(self.kinds), 2, -1), strict=True)
        return {kind: dict(zip(self.names, own.T.tolist(), strict=True)) for kind, own in by_kind}

    def things(self, units: Units) -> Things:
        if units.dtype == object or len(units) < _WORTH_REMEMBERING:
            return Things(self.ontology, units, self.embedding)
        key = xxhash.xxh3_64_intdigest(units.tobytes())
        things = self._things.get(key) or Things(self.ontology, units, self.embedding)
        others = [each for each in list(self._things.items()) if each[0] != key]
        self._things = dict([*others[1 - _REMEMBERED :], (key, things)])
        return things

    def values(self, meeting: Meeting) -> Iterator[Array]:
        for name, scorer in self.scorers.items():
            scores = meeting.scores(scorer)
            if name in self._distances:
                scores = 1 / (1 + scores)
            yield meeting.best(scores)
            yield meeting.best(scores, discounted=True)
            yield meeting.mean(scores)
        left, right = meeting.left, meeting.right
        if self.embedding:
            yield meeting.dot(left.wordings, right.wordings)
            yield meeting.dot(left.meanings, right.meanings)
            yield (meeting.dot(left.wordings, right.meanings) + meeting.dot(left.meanings, right.wordings)) / 2
        for amount in self._amounts:
            a, b = meeting.sides(amount)
            yield (a + b) / 2
            yield np.abs(a - b)
        yield np.ones(1)

    def table(self, things: Things, pairs: Array) -> Array:
        """A row for each pair of positions: for each kind the features, and then their bent forms."""
        table = np.empty((len(pairs), len(self.names)))
        for part in batches(things.senses.sizes[pairs].prod(axis=1), _CELLS_A_BATCH):
            for column, values in enumerate(self.values(Aligned(things, *pairs[part].T))):
                table[part, column] = values
        table = np.hstack([table, bent(table)])
        return np.hstack([table, *(table * share[:, None] for share in self.shares(Aligned(things, *pairs.T)))])

    @cached_property
    def _distances(self) -> set[str]:
        return {name for name in self.measures if catalogue.find(name).distance}

    @cached_property
    def _amounts(self) -> list[Callable[[Things], Array]]:
        def centre(words: str) -> Array | float:
            return embed(words.split(), str(self.embedding)).mean(axis=0) if words else 0.0

        def along(axis: Array | float) -> Callable[[Things], Array]:
            return lambda things: things.wordings @ axis

        amounts = [lambda things: things.mean(self.setting.ic), lambda things: np.log(things.senses.sizes) / 3]
        if self.embedding:
            amounts.append(lambda things: things.plainness)
            amounts += [along(centre(towards) - centre(away)) for towards, away in _AXES.values()]
        return amounts
