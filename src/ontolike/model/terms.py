"""Concepts as bags of words and of letter triples."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, Stored, offsets
from ontolike.model.bags import Bags
from ontolike.model.names import EXACT
from ontolike.model.ontology import Ontology
from ontolike.model.texts import Texts

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W_]+|\0")
_FUNCTION_WORDS = frozenset(
    {"an", "and", "are", "as", "at", "be", "by", "for", "from", "has", "have", "in", "is", "it", "its"}
    | {"a", "of", "on", "or", "s", "that", "the", "this", "to", "was", "were", "which", "who", "with"}
)
_ENDINGS = [
    (re.compile(r"(?<=..)ie[sd]$"), "y"),
    (re.compile(r"(?<=..[^siu])s$"), ""),
    (re.compile(r"^(?=...+(?:ing|ed)$)(.*?[aeiouy].*?)(?:([bdgmnprt])\2)?(?:ing|(?<!e)ed)$"), r"\1\2"),
    (re.compile(r"(?<=...)e$"), ""),
]


def stem(word: str) -> str:
    """One form for bake, bakes, baked and baking; empty for a word that says nothing."""
    if word in _FUNCTION_WORDS:
        return ""
    if len(word) < 40 and word.endswith(("s", "e", "ed", "ing")):
        for ending, replacement in _ENDINGS:
            word = ending.sub(replacement, word)
    return word


def uncamelled(text: str) -> str:
    """`RedWine` as `Red Wine`, and each accent joined to its letter, or it would end the word."""
    return _CAMEL.sub(" ", normalize("NFC", text))


def words_of(text: str) -> list[str]:
    """In lower case. A zero byte, which parts the strings of a Texts, counts as a word."""
    return _WORD.findall(uncamelled(text).casefold())


class Vocabulary:
    """Numbers stems as they come."""

    def __init__(self, stems: Sequence[str] = ()) -> None:
        self.number = {key: i for i, key in enumerate(stems)}
        self.shown = list(stems)  # the first word seen with each stem

    def rows(self, texts: Texts) -> Ragged:
        """The stems of each string, in order."""
        words = words_of(str(texts.data.data, "utf-8"))
        numbers = {word: self._number(word) for word in dict.fromkeys(words)}
        coded = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
        return Ragged(np.cumsum(coded >= 0)[coded == -2], coded[coded >= 0])

    def _number(self, word: str) -> int:
        key = stem(word)
        if key in ("", "\0"):
            return -2 if key else -1
        if key not in self.number:
            self.number[key] = len(self.shown)
            self.shown.append(word)
        return self.number[key]


@dataclass(frozen=True, eq=False, repr=False)
class Documents(Stored):
    bags: Bags  # of each concept's stems
    stems: Texts
    shown: Texts

    @classmethod
    def of(cls, ontology: Ontology, *, related: bool) -> Documents:
        """From names and definitions; if `related`, also from the names of parents and from frames."""
        from scipy.sparse import csr_array

        def sparse(rows: Ragged, width: int) -> Any:
            return csr_array((np.ones(len(rows.items), np.float32), rows.items, rows.starts), (len(rows), width))

        names, facts, count = ontology.names, ontology.facts, len(ontology)
        properties = Texts.of([facts.property_label(each) for each in range(len(facts.properties))])
        vocabulary = Vocabulary()
        sources = [names.labels, names.others, ontology.definitions, *[properties, facts.text] * related]
        stems = [vocabulary.rows(texts) for texts in sources]
        width = len(vocabulary.shown)
        labels, others, definitions, *of_frames = (sparse(rows, width) for rows in stems)
        synonyms = sparse(names.others_of, len(names.others))
        synonyms.data *= names.others_of.values >= EXACT  # the rest are other ids
        counts = labels + synonyms @ others + definitions
        if related:
            linked = np.flatnonzero(facts.target >= 0)
            targets = Ragged.from_pairs(len(facts.target), linked, facts.target[linked])
            of_rows = of_frames[0][facts.property] + of_frames[1] + sparse(targets, count) @ labels
            counts += sparse(ontology.frames.parts(np.arange(count)), len(facts.target)) @ of_rows
            counts += sparse(ontology.is_a_hierarchy.parents, count) @ labels
        counts.eliminate_zeros()
        counts.sort_indices()
        rows = Ragged(counts.indptr.astype(np.int64), counts.indices.astype(np.int32), counts.data)
        return cls(Bags.of(rows, width), Texts.of(list(vocabulary.number)), Texts.of(vocabulary.shown))

    def vector(self, text: str) -> tuple[Array, Array]:
        """Of another text. Stems that no concept has come last."""
        stems = [key for key in map(stem, words_of(text.replace("\0", " "))) if key]
        distinct, counts = np.unique(np.array(stems, object), return_counts=True)
        numbers = np.array([next(iter(self.stems.find(key)), self.bags.width) for key in distinct], np.int32)
        order = np.argsort(numbers, kind="stable")
        row = self.bags.weighted(Ragged(offsets([len(order)]), numbers[order], counts[order]))
        return row.items, row.values


@dataclass(frozen=True, eq=False, repr=False)
class Triples(Stored):
    """The runs of three letters in each name, with a space before and after each word."""

    rows: Ragged  # rising, with their counts
    keys: Array  # of each triple, rising: three code points of 21 bits

    @classmethod
    def of(cls, names: Iterable[str]) -> Triples:
        padded = [f" {' '.join(words_of(name.replace(chr(0), ' ')))} \0" for name in names]
        points = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), np.uint32).astype(np.int64)
        first, second, third = points[:-2], points[1:-1], points[2:]
        whole = (first > 0) & (second > 0) & (third > 0)
        keys, triples = np.unique((first << 42 | second << 21 | third)[whole], return_inverse=True)
        return cls(Ragged.counting(len(padded), np.cumsum(first == 0)[whole], triples), keys)

    def of_name(self, name: str) -> tuple[Array, Array]:
        """The triples of another name and their counts. Those unknown here come last, numbered len(keys)."""
        other = Triples.of([name])
        numbers = np.where(np.isin(other.keys, self.keys), np.searchsorted(self.keys, other.keys), len(self.keys))
        order = np.argsort(numbers, kind="stable")
        return numbers[order].astype(np.int32), other.rows.values[order]

    def show(self, triple: int) -> str:
        return "".join(chr(int(self.keys[triple]) >> shift & 0x1FFFFF) for shift in (42, 21, 0)).replace(" ", "_")
