"""Turn what the sources of evidence say about a term into candidates, each with a row of features."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, distinct
from ontolike.language.lexicon import lexicon_of
from ontolike.model.ontology import Ontology
from ontolike.model.words import PARTS_OF_SPEECH
from ontolike.placement.genus import Mention
from ontolike.placement.terms import Case

_VOTERS = 30  # the nearest concepts, which vote for those above them
_NOMINEES = 10  # of those, how many become candidates with their parents and grandparents
_FEW_CONCEPTS = 150  # in so small an ontology every one is a candidate
_MOST_SENSES = 12
_MOST_MENTIONED = 120


@dataclass
class Clues:
    likeness: dict[str, Array] = field(default_factory=dict)  # of every concept to the term, by each yardstick
    marks: tuple[str, ...] = ()  # the kinds of mention that were looked for
    mentions: list[Mention] = field(default_factory=list)
    amounts: dict[str, float] = field(default_factory=dict)  # about the term itself

    def __or__(self, other: Clues) -> Clues:
        return Clues(
            self.likeness | other.likeness,
            self.marks + other.marks,
            self.mentions + other.mentions,
            self.amounts | other.amounts,
        )


class Source(Protocol):
    def clues(self, cases: Sequence[Case]) -> Iterator[Clues]:
        """For cases that all have the same kinds of evidence."""


@dataclass(frozen=True)
class Candidates:
    concepts: Array
    names: tuple[str, ...]  # of the features
    features: Array  # a row a concept
    voters: Array  # the concepts most like the term, the nearest first

    def column(self, name: str) -> Array:
        return self.features[:, self.names.index(name)] if name in self.names else np.zeros(len(self.concepts))


class Survey:
    """Near matches are mostly siblings of a new concept, so each yardstick also votes for their parents."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.hierarchy = ontology, ontology.hierarchy
        self.below = self.hierarchy.count_below()
        self.phrases = np.bincount(lexicon_of(ontology).concept, minlength=len(ontology))

    def candidates(self, case: Case, clues: Clues) -> Candidates:
        live = self._live(case)
        likeness = {name: values.astype(np.float32) * live for name, values in clues.likeness.items()}
        nearest = {name: top(values, _VOTERS) for name, values in likeness.items()}
        mentions = [
            each._replace(senses=senses[:_MOST_SENSES])
            for each in clues.mentions
            if (senses := [sense for sense in each.senses if live[sense]])
        ]
        concepts = self._nominated(nearest.values(), mentions, live)
        parents, children = self.hierarchy.parents.take(concepts), self.hierarchy.children.take(concepts)
        offspring = children.reduce(np.add, live[children.items].astype(np.float32), 0)
        lost = np.isin(concepts, self.hierarchy.ancestors.take(case.hidden).items) * len(case.hidden)
        renamed = case.same and bool(case.unlisted)
        above = self.hierarchy.ancestors.take(concepts)
        columns = {
            "children": np.log1p(offspring) / 3,
            "leaf": offspring == 0,
            "descendants": np.log(np.maximum(self.below[concepts] - lost, 1)) / 5,
            "depth": self.hierarchy.depth[concepts] / 10,
            "names": np.log1p(self.phrases[concepts] - np.isin(concepts, case.answers) * renamed) / 2,
            "instance": self.ontology.is_instance[concepts],
        }
        agreed, support = np.zeros(len(concepts)), np.zeros(len(live), np.float32)
        for name, values in likeness.items():
            near = nearest[name]
            best = float(values[near[0]]) if len(near) else 1.0
            votes = (values[near] / best) ** 4 / np.sqrt(1 + np.arange(len(near)))
            votes /= votes.sum() or 1
            support[near] += votes * best
            own, up, further, any_above, region = self._votes(near, votes, concepts, above)
            agreed += any_above + values[concepts]
            of_children = values[children.items]
            columns |= {
                name: values[concepts],
                f"{name}: best": np.full(len(concepts), best * bool(len(near))),
                f"{name}: own vote": np.sqrt(own),
                f"{name}: children's vote": np.sqrt(up),
                f"{name}: grandchildren's vote": np.sqrt(further),
                f"{name}: descendants' vote": np.sqrt(any_above),
                f"{name}: region's vote": region,
                f"{name}: best child": children.reduce(np.maximum, of_children, 0),
                f"{name}: mean child": children.reduce(np.add, of_children, 0) / np.maximum(offspring, 1),
                f"{name}: best parent": parents.reduce(np.maximum, values[parents.items], 0),
            }
        columns |= self._marks(concepts, parents, clues.marks, mentions, agreed)
        columns |= {name: np.full(len(concepts), amount) for name, amount in clues.amounts.items()}
        features = np.array(list(columns.values()), np.float32).T
        return Candidates(concepts, tuple(columns), features, top(support, _VOTERS))

    def _live(self, case: Case) -> Array:
        division = PARTS_OF_SPEECH.get(case.term.pos or "")
        if division in self.ontology.divisions:
            live = self.ontology.division == self.ontology.divisions.index(division)
        else:
            live = np.ones(len(self.ontology), bool)
        live[case.hidden] = False
        return live

    def _nominated(self, nearest: Collection[Array], mentions: list[Mention], live: Array) -> Array:
        if len(live) <= _FEW_CONCEPTS and live.any():
            return np.flatnonzero(live)
        up = self.hierarchy.parents
        near = np.concatenate([each[:_NOMINEES] for each in nearest])
        strongest = sorted(mentions, key=lambda each: -each.strength)
        named = list(dict.fromkeys(sense for each in strongest for sense in each.senses))[:_MOST_MENTIONED]
        voted = up.take(np.concatenate([near, *(each[_NOMINEES:] for each in nearest)])).items
        concepts = distinct(np.concatenate([near, voted, up.take(up.take(near).items).items, np.array(named, int)]))
        concepts = concepts[live[concepts]]
        return concepts if len(concepts) else self.hierarchy.roots[:_NOMINEES]

    def _votes(self, voters: Array, votes: Array, concepts: Array, lines: Ragged) -> list[Array]:
        """What each candidate gets as a voter, and as a voter's parent, grandparent and ancestor; and what the
        ancestors in its line get on average, which is high anywhere in the right region.
        """
        above = self.hierarchy.ancestors.take(voters)
        slot = np.minimum(np.searchsorted(concepts, above.items), len(concepts) - 1)
        weight = np.repeat(votes, above.sizes) * (concepts[slot] == above.items)
        shares = [weight * (above.values == steps) for steps in range(3)]
        received = np.bincount(above.items, np.repeat(votes, above.sizes), len(self.ontology))
        region = lines.reduce(np.add, received[lines.items], 0) / lines.sizes
        return [*(np.bincount(slot, each, len(concepts)) for each in (*shares, weight)), region]

    def _marks(
        self, concepts: Array, parents: Ragged, marks: Sequence[str], mentions: list[Mention], agreed: Array
    ) -> dict[str, Array]:
        """How each candidate is mentioned, and whether it is the likeliest sense of the phrase that mentions it."""
        slots = {concept: slot for slot, concept in enumerate(concepts.tolist())}
        fit = agreed.tolist()
        rows = {name: [0.0] * len(slots) for name in (*marks, "first sense", "sense order", "only sense", "best sense")}
        genus: dict[int, float] = {}
        for mark, strength, senses in mentions:
            best = max((fit[slots[sense]] for sense in senses if sense in slots), default=0) or 1
            for order, sense in enumerate(senses):
                if mark in ("genus", "name ending", "kind"):
                    genus[sense] = max(genus.get(sense, 0), strength / (1 + order / 2))
                if (slot := slots.get(sense)) is not None:
                    about = (strength, order == 0, 1 / (1 + order), 1 / len(senses), (fit[slot] / best) ** 3)
                    for name, value in zip(
                        (mark, "first sense", "sense order", "only sense", "best sense"), about, strict=True
                    ):
                        rows[name][slot] = max(rows[name][slot], value)
        weights = np.zeros(len(self.ontology), np.float32)
        weights[list(genus)] = list(genus.values())
        above = self.hierarchy.ancestors.take(concepts)
        children = self.hierarchy.children.take(concepts)
        return {name: np.array(row) for name, row in rows.items()} | {
            "child of the genus": parents.reduce(np.maximum, weights[parents.items], 0),
            "below the genus": above.reduce(np.maximum, weights[above.items] * (above.values != 0), 0),
            "parent of the genus": children.reduce(np.maximum, weights[children.items], 0),
        }


def top(values: Array, most: int) -> Array:
    """The concepts with the highest positive values, falling; ties by number."""
    # A sample's threshold spares the full sort most of the concepts.
    sample = np.sort(values[::16])
    floor = sample[-most] if len(sample) >= most else 0
    found = np.flatnonzero(values >= floor if floor > 0 else values > 0)
    return found[np.argsort(-values[found], kind="stable")[:most]]
