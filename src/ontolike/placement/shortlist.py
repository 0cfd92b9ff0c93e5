"""From clues to each term's candidates, with a row of features for each.

Near matches are mostly siblings of a new concept, so each yardstick also votes for their parents. Many terms are
worked on at once: a key holds a term's position in its upper 32 bits and a concept in the lower.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, distinct, looked_up, places_in_runs
from ontolike.language.lexicon import lexicon_of
from ontolike.model.ontology import Ontology
from ontolike.model.words import PARTS_OF_SPEECH
from ontolike.placement.clues import Clues, top
from ontolike.placement.terms import Case

_VOTERS = 30  # the nearest concepts, which vote for those above them
_NOMINEES = 10  # of those, how many become candidates with their parents and grandparents
_FEW_CONCEPTS = 150  # in so small an ontology every one is a candidate
_MOST_SENSES = 12
_MOST_MENTIONED = 120
_KINDS = ("genus", "name ending", "kind")  # the marks which say that the term is a kind of what they mention


@dataclass(frozen=True)
class Candidates:
    concepts: Array
    names: tuple[str, ...]  # of the features
    features: Array  # a row a concept
    voters: Array  # the concepts most like the term, the nearest first

    def column(self, name: str) -> Array:
        return self.features[:, self.names.index(name)] if name in self.names else np.zeros(len(self.concepts))


class Shortlister:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.hierarchy = ontology, ontology.hierarchy
        self.below = self.hierarchy.count_below()
        self.phrases = np.bincount(lexicon_of(ontology).concept, minlength=len(ontology))

    def candidates(self, cases: Sequence[Case], clues: Clues) -> list[Candidates]:
        live = self._live(cases)
        for values in clues.likeness.values():
            values *= live
        nearest = {name: top(values, _VOTERS) for name, values in clues.likeness.items()}
        mentioned = _Mentioned(clues, live)
        shortlist = _Shortlist(self.ontology, self._nominated(nearest.values(), mentioned, live), live)
        columns = self._standing(cases, shortlist)
        for name, values in clues.likeness.items():
            columns |= shortlist.polled(name, values, nearest[name])
        columns |= shortlist.marked(clues.marks, mentioned)
        columns |= {name: amounts[shortlist.terms] for name, amounts in clues.amounts.items()}
        features, voters = np.array(list(columns.values()), np.float32).T, shortlist.voters()
        return [
            Candidates(shortlist.concepts[start:stop], tuple(columns), features[start:stop].copy(), voters[term])
            for term, (start, stop) in enumerate(pairwise(Ragged.from_keys(len(cases), shortlist.keys).starts))
        ]

    def _live(self, cases: Sequence[Case]) -> Array:
        live, divisions = np.ones((len(cases), len(self.ontology)), bool), self.ontology.divisions
        for row, case in zip(live, cases, strict=True):
            if (division := PARTS_OF_SPEECH.get(case.term.pos or "")) in divisions:
                np.equal(self.ontology.division, divisions.index(division), out=row)
            row[case.hidden] = False
        return live

    def _nominated(self, nearest: Collection[Ragged], mentioned: _Mentioned, live: Array) -> Array:
        if len(self.ontology) <= _FEW_CONCEPTS:
            terms, concepts = np.nonzero(live)
            keys = terms << 32 | concepts
        else:
            up, voters = self.hierarchy.parents, np.concatenate([each.keys() for each in nearest])
            near = voters[np.concatenate([places_in_runs(each.owners()) for each in nearest]) < _NOMINEES]
            nominees = [near, _led(voters, up).items, _led(_led(near, up).items, up).items, mentioned.strongest()]
            keys = distinct(np.concatenate(nominees))
            keys = keys[live.take(_cells(live, keys))]
        without = np.flatnonzero(np.bincount(keys >> 32, minlength=len(live)) == 0)
        return np.sort(np.append(keys, without[:, None] << 32 | self.hierarchy.roots[:_NOMINEES]))

    def _standing(self, cases: Sequence[Case], shortlist: _Shortlist) -> dict[str, Array]:
        """What each candidate would be like if the hidden concepts and names had never been there."""
        concepts, hidden = shortlist.concepts, Ragged.of([case.hidden for case in cases])
        lost = (
            np.isin(shortlist.keys, _led(hidden.keys(), self.hierarchy.ancestors).items) * hidden.sizes[shortlist.terms]
        )
        renamed = Ragged.of([case.answers if case.same and case.unlisted else () for case in cases])
        return {
            "children": np.log1p(shortlist.offspring) / 3,
            "leaf": shortlist.offspring == 0,
            "descendants": np.log(np.maximum(self.below[concepts] - lost, 1)) / 5,
            "depth": self.hierarchy.depth[concepts] / 10,
            "names": np.log1p(self.phrases[concepts] - np.isin(shortlist.keys, renamed.keys())) / 2,
            "instance": self.ontology.is_instance[concepts],
        }


class _Mentioned:
    """An entry for each of the first live senses of each mention."""

    def __init__(self, clues: Clues, live: Array) -> None:
        mentions = [each for of_term in clues.mentions for each in of_term]
        senses = Ragged.of([each.senses for each in mentions])
        terms = np.repeat(np.arange(len(live)), list(map(len, clues.mentions)))
        keys = terms[senses.owners()] << 32 | senses.items
        kept = np.flatnonzero(live.take(_cells(live, keys)))
        kept = kept[places_in_runs(senses.owners()[kept]) < _MOST_SENSES]
        self.keys, self.mention = keys[kept], senses.owners()[kept]
        self.order, self.senses = places_in_runs(self.mention), np.bincount(self.mention)[self.mention]
        self.strength = np.array([each.strength for each in mentions], float)[self.mention]
        self.mark = np.array([clues.marks.index(each.mark) for each in mentions], int)[self.mention]

    def strongest(self) -> Array:
        keys = self.keys[np.lexsort((-self.strength, self.keys >> 32))]
        keys = keys[np.sort(np.unique(keys, return_index=True)[1])]
        return keys[places_in_runs(keys >> 32) < _MOST_MENTIONED]


class _Shortlist:
    """The candidates, by rising key, and their surroundings."""

    def __init__(self, ontology: Ontology, keys: Array, live: Array) -> None:
        self.keys, self.terms, self.concepts = keys, keys >> 32, keys.astype(np.int32)
        self.hierarchy, self.count = ontology.hierarchy, len(live)
        self.parents, self.children = _led(keys, self.hierarchy.parents), _led(keys, self.hierarchy.children)
        self.lines = _led(keys, self.hierarchy.ancestors)
        self._cells = [_cells(live, each) for each in (keys, self.children.items, self.parents.items)]
        self.offspring = self.children.reduce(np.add, live.take(self._cells[1]).astype(np.float32), 0)
        self.region, self._in_region = np.unique(self.lines.items, return_inverse=True)
        self._own = np.searchsorted(self.region, keys)
        self._agreed = np.zeros(len(keys))
        self._support: list[tuple[Array, Array]] = []

    def polled(self, name: str, values: Array, near: Ragged) -> dict[str, Array]:
        """The features of one yardstick. The region's vote is high anywhere near the right place."""
        terms, voters = near.owners(), near.keys()
        closeness = values.take(_cells(values, voters))
        best = near.reduce(np.maximum, closeness, 0)
        votes = (closeness / best[terms]) ** 4 / np.sqrt(1 + places_in_runs(terms))
        votes /= np.repeat(near.reduce(np.add, votes, 0), near.sizes)
        above = _led(voters, self.hierarchy.ancestors)
        at, found = looked_up(self.region, above.items)
        by_steps = np.bincount(
            4 * at + np.minimum(above.values, 3), np.repeat(votes, above.sizes) * found, 4 * len(self.region)
        ).reshape(-1, 4)
        received, (own, of_children, of_parents) = by_steps @ np.ones(4), map(values.take, self._cells)
        self._agreed += received[self._own] + own
        self._support.append((voters, votes * best[terms]))
        direct = np.sqrt(by_steps[self._own])
        return {
            name: own,
            f"{name}: best": best[self.terms],
            f"{name}: own vote": direct[:, 0],
            f"{name}: children's vote": direct[:, 1],
            f"{name}: grandchildren's vote": direct[:, 2],
            f"{name}: descendants' vote": np.sqrt(received[self._own]),
            f"{name}: region's vote": self.lines.reduce(np.add, received[self._in_region], 0) / self.lines.sizes,
            f"{name}: best child": self.children.reduce(np.maximum, of_children, 0),
            f"{name}: mean child": self.children.reduce(np.add, of_children, 0) / np.maximum(self.offspring, 1),
            f"{name}: best parent": self.parents.reduce(np.maximum, of_parents, 0),
        }

    def marked(self, marks: Sequence[str], said: _Mentioned) -> dict[str, Array]:
        """How each candidate is mentioned, and whether the polls make it the likeliest sense of that phrase."""
        at, listed = looked_up(self.keys, said.keys)

        def greatest(values: Array) -> Array:
            return _greatest(at, values * listed, len(self.keys))

        fit = self._agreed[at] * listed
        best = _greatest(said.mention, fit, said.mention.max(initial=0) + 1)[said.mention]
        is_kind = np.isin(marks, _KINDS)[said.mark]
        kinds, which = np.unique(np.append(-1, said.keys[is_kind]), return_inverse=True)
        weights = _greatest(which[1:], (said.strength / (1 + said.order / 2))[is_kind], len(kinds))

        def genus(keys: Array) -> Array:
            at, found = looked_up(kinds, keys)
            return weights[at] * found

        in_line = genus(self.region)[self._in_region] * (self.lines.values != 0)
        return {mark: greatest(said.strength * (said.mark == number)) for number, mark in enumerate(marks)} | {
            "first sense": greatest(1.0 * (said.order == 0)),
            "sense order": greatest(1 / (1 + said.order)),
            "only sense": greatest(1 / said.senses),
            "best sense": greatest((fit / np.where(best, best, 1)) ** 3),
            "child of the genus": self.parents.reduce(np.maximum, genus(self.parents.items), 0),
            "below the genus": self.lines.reduce(np.maximum, in_line, 0),
            "parent of the genus": self.children.reduce(np.maximum, genus(self.children.items), 0),
        }

    def voters(self) -> Ragged:
        """For each term, those with the most support in all polls."""
        keys, votes = map(np.concatenate, zip(*self._support, strict=True))
        keys, which = np.unique(keys, return_inverse=True)
        keys = keys[np.lexsort((-np.bincount(which, votes), keys >> 32))]
        keys = keys[places_in_runs(keys >> 32) < _VOTERS]
        return Ragged.from_keys(self.count, keys)


def _led(keys: Array, links: Ragged) -> Ragged:
    """For each key, those of the concepts that its own links to."""
    rows = links.take(keys.astype(np.int32))
    return Ragged(rows.starts, np.repeat(keys >> 32 << 32, rows.sizes) | rows.items, rows.values)


def _cells(table: Array, keys: Array) -> Array:
    """Where they are in a table with a row a term and a column a concept."""
    return (keys >> 32) * table.shape[1] + (keys & 0xFFFFFFFF)


def _greatest(at: Array, values: Array, count: int) -> Array:
    greatest = np.zeros(count)
    np.maximum.at(greatest, at, values)
    return greatest
