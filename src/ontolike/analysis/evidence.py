"""What the concepts of two ontologies have in common, where no id or number is shared."""

from __future__ import annotations

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, batches, distinct, offsets, products
from ontolike.kernels.compiling import ledger
from ontolike.kernels.overlap import SUM_OF_LESSER, SUM_OF_PRODUCTS, Postings, fold_pairs
from ontolike.kernels.selection import closest
from ontolike.kernels.threads import cores, in_order, slices
from ontolike.model.bags import Bags
from ontolike.model.facts import relation_key
from ontolike.model.names import EXACT
from ontolike.model.ontology import Ontology
from ontolike.model.terms import Triples, Vocabulary, words_of
from ontolike.model.texts import Texts, fold

_SYNONYM, _RELATED = 0.97, 0.9  # what such a name is worth, where a label is worth 1
_MOST_NAMES = 24  # of one concept
_MOST_PAIRS = 4096  # that one shared name or neighbour may propose; more would say nothing of any


class Evidence:
    """The concepts of both in one numbering: those of the second follow those of the first."""

    def __init__(self, first: Ontology, second: Ontology) -> None:
        self.split, self.count = len(first), len(first) + len(second)
        named = [each for ontology in (first, second) for each in _names(ontology)]
        texts = [name for names in named for name in names]
        self.worth = np.array([worth for names in named for worth in names.values()])
        self.names = Ragged(offsets([len(names) for names in named]), np.arange(len(texts), dtype=np.int32))
        keys: dict[str, int] = {}
        self.spelling = np.array([keys.setdefault(text, len(keys)) for text in texts], np.int32)
        self.triples = Triples.of(keys).rows
        vocabulary, owner = Vocabulary(), self.names.owners()
        words = vocabulary.rows(Texts.of(keys))
        defined = vocabulary.rows(Texts.of([*first.definitions.all, *second.definitions.all]))
        self.words = _bags(len(keys), words.owners(), words.items)
        self.text = _bags(self.count, defined.owners(), defined.items)
        words, triples = words.take(self.spelling), self.triples.take(self.spelling[self.names.starts[:-1]])
        self.documents = _bags(
            self.count, np.append(owner[words.owners()], defined.owners()), np.append(words.items, defined.items)
        )
        self.letters = _bags(self.count, triples.owners(), triples.items)
        parts: dict[tuple[str, str], int] = {}
        frames = [_parts(ontology, parts) for ontology in (first, second)]
        self.frames = _bags(
            self.count,
            np.append(frames[0].owners(), frames[1].owners() + self.split),
            np.append(frames[0].items, frames[1].items),
        )
        self.holder, self.neighbour, self.is_above, self.nearness = map(
            np.concatenate, zip(_around(first, 0), _around(second, self.split), strict=True)
        )

    def namesakes(self) -> tuple[Array, Array]:
        return self._sharing(self.names.owners(), self.spelling)

    def name(self, a: Array, b: Array) -> Array:
        """Of their two most alike names, the mean of the words' cosine and the letter triples' Dice."""
        sizes, lengths = self.names.sizes, self.triples.reduce(np.add, self.triples.values, 0)
        best = np.zeros(len(a))
        for part in batches(sizes[a] * sizes[b], 1 << 20):
            left, right = products(
                self.names.starts[a[part]], sizes[a[part]], self.names.starts[b[part]], sizes[b[part]]
            )
            x, y = self.spelling[left], self.spelling[right]
            dice = (
                2 * fold_pairs(SUM_OF_LESSER, self.triples, x, self.triples, y) / np.maximum(lengths[x] + lengths[y], 1)
            )
            # The same words in another order may mean something else, as in "left to right shunt".
            alike = (
                np.where(x == y, 1, 0.98 * (dice + cosines(self.words, x, y)) / 2)
                * self.worth[left]
                * self.worth[right]
            )
            best[part] = np.maximum.reduceat(alike, offsets(sizes[a[part]] * sizes[b[part]])[:-1])
        return best

    def surroundings(self, partner: Array) -> Ragged:
        """For each concept its matched neighbours, each under the number that it has in the first ontology."""
        kept = partner[self.neighbour] >= 0
        features = 2 * np.minimum(self.neighbour, partner[self.neighbour])[kept] + self.is_above[kept]
        order = np.lexsort((features, self.holder[kept]))
        starts = offsets(np.bincount(self.holder[kept], minlength=self.count))
        return Ragged(starts, features[order].astype(np.int32), self.nearness[kept][order])

    def unmatched_siblings(self, surroundings: Ragged, partner: Array) -> tuple[Array, Array]:
        owners = surroundings.owners()
        free = (partner[owners] < 0) & (surroundings.values == 1)
        return self._sharing(owners[free], surroundings.items[free])

    def _sharing(self, concepts: Array, keys: Array) -> tuple[Array, Array]:
        """The pairs, one from each ontology, that have a key in common."""
        width, is_first = int(keys.max(initial=0)) + 1, concepts < self.split
        first, second = (Ragged.from_pairs(width, keys[side], concepts[side]) for side in (is_first, ~is_first))
        used = np.flatnonzero(first.sizes * second.sizes <= _MOST_PAIRS)
        left, right = products(first.starts[used], first.sizes[used], second.starts[used], second.sizes[used])
        return first.items[left], second.items[right]


def cosines(bags: Bags, a: Array, b: Array) -> Array:
    return np.minimum(fold_pairs(SUM_OF_PRODUCTS, bags.rows, a, bags.rows, b), 1)


def nearest(bags: Bags, rows: Array, columns: Array, k: int) -> tuple[Array, Array]:
    """Each of the rows with its k nearest columns, of those that share anything."""
    rows = rows[bags.rows.sizes[rows] > 0]
    postings = Postings(SUM_OF_PRODUCTS, bags.rows.take(columns), bags.width, np.float32)
    ledger.compiles(len(rows) * len(columns) * 2e-7)

    def block(part: slice) -> Array:
        row, column = closest(postings.tile(bags.rows.take(rows[part])), k, 1e-3, distance=False)
        return np.stack([rows[part][row], columns[column]])

    found = in_order(block, slices(len(rows), (1 << 19) // len(columns)), cores())
    a, b = np.hstack([np.zeros((2, 0), np.int32), *found])
    return a, b


def overlap(rows: Ragged, a: Array, b: Array) -> Array:
    """Dice's coefficient of weighted rows."""
    totals = rows.reduce(np.add, rows.values, 0)
    return 2 * fold_pairs(SUM_OF_LESSER, rows, a, rows, b) / np.maximum(totals[a] + totals[b], 1e-9)


def _bags(count: int, owners: Array, features: Array) -> Bags:
    return Bags.of(Ragged.from_pairs(count, owners, features), int(features.max(initial=0)) + 1)


def _names(ontology: Ontology) -> list[dict[str, float]]:
    """For each concept its names as plain words, the label first. One without a label is named by its id."""
    names = ontology.names

    def plain(name: str) -> str:
        # Signs tell "CD4+" from "CD4-".
        return " ".join(words_of(name.replace("+", " plus "))) or fold(name)

    listed = [
        {plain(label or id.rpartition("#")[2].rpartition("/")[2]): 1.0}
        for id, label in zip(names.ids.all, names.labels.all, strict=True)
    ]
    kinds, owners, others = names.others_of.values, names.others_of.owners().tolist(), names.others.all
    synonyms = np.flatnonzero(kinds >= EXACT)
    for entry in synonyms[np.argsort(kinds[synonyms], kind="stable")].tolist():
        if len(own := listed[owners[entry]]) < _MOST_NAMES:
            own.setdefault(plain(others[names.others_of.items[entry]]), _SYNONYM if kinds[entry] == EXACT else _RELATED)
    return listed


def _parts(ontology: Ontology, numbers: dict[tuple[str, str], int]) -> Ragged:
    """Each concept's properties and values, its own and inherited, numbered by their wording."""
    facts, labels = ontology.facts, ontology.names.labels.all
    rows = ontology.frames.parts(np.arange(len(ontology)))
    properties = [relation_key(facts.property_label(each)) for each in range(len(facts.properties))]
    part, texts = np.zeros(len(facts.target), np.int32), facts.text.all
    for row in distinct(rows.items).tolist():
        target = facts.target[row]
        value = (labels[target] or ontology.names.ids[target]) if target >= 0 else texts[row]
        part[row] = numbers.setdefault((properties[facts.property[row]], " ".join(words_of(value))), len(numbers))
    return Ragged(rows.starts, part[rows.items])


def _around(ontology: Ontology, offset: int) -> tuple[Array, Array, Array, Array]:
    """Parents and children count in full, and grandparents by half, since a release may put a new concept between."""
    ancestors = ontology.hierarchy.ancestors
    near = np.flatnonzero((ancestors.values > 0) & (ancestors.values <= 2))
    low, high, steps = ancestors.owners()[near] + offset, ancestors.items[near] + offset, ancestors.values[near]
    direct = steps == 1
    is_above = np.arange(len(near) + direct.sum()) < len(near)
    return (
        np.append(low, high[direct]),
        np.append(high, low[direct]),
        is_above,
        np.append(1 / steps, 1.0 * steps[direct]),
    )
