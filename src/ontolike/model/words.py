"""Words and the concepts that they can mean."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from xxhash import xxh3_64_intdigest

from ontolike.errors import not_one_of
from ontolike.kernels.arrays import Array, Ragged, Stored, firsts
from ontolike.model.inflection import ENDINGS, stems
from ontolike.model.texts import Texts, fold

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
SPELLINGS_OF_POS = {
    **{spelling: pos for pos, name in PARTS_OF_SPEECH.items() for spelling in (pos, name)},
    "s": "a",
    "j": "a",
    "adj": "a",
    "adv": "r",
    "propn": "n",
}

_SENSE_NAME = re.compile(r"(.+)([.#])([nvars])\2([0-9]{1,3})")
_LONGEST_PHRASE = 9  # words


def part_of_speech(name: str) -> str:
    """n, v, a or r, from the letter or the name."""
    if pos := SPELLINGS_OF_POS.get(str(name).strip().lower()):
        return pos
    raise not_one_of("part of speech", name, [*PARTS_OF_SPEECH, *PARTS_OF_SPEECH.values()])


@dataclass(frozen=True)
class Word:
    """A word, which scores as the best of its senses."""

    text: str
    pos: str | None
    senses: tuple[str, ...]  # concept ids, the commonest first


@dataclass(frozen=True, eq=False, repr=False)
class Forms(Stored):
    """Irregular inflections. Equal forms are adjacent."""

    form: Texts
    word: Texts
    pos: Array


@dataclass(frozen=True, eq=False, repr=False)
class Meanings(Stored):
    """`Lexicon.senses` of each word, worked out ahead and found by hash, so that no dictionary has to be built."""

    keys: Array  # rising
    senses: Ragged  # beside the keys, with the parts of speech as values

    @classmethod
    def of(cls, lexicon: Lexicon) -> Meanings:
        words = lexicon.words.all
        keys = _hashes(words)
        irregular = set(lexicon.forms.form.all)
        candidates = dict.fromkeys(word for word in words if word.endswith(ENDINGS) or word in irregular)
        known = lexicon.words.positions.keys()
        inflected = [word for word in candidates if word in irregular or not known.isdisjoint(dict(stems(word)))]
        further = [(word, row) for word in inflected for row in lexicon.base_rows(word, 0)]
        keys = np.append(keys, _hashes([word for word, _ in further]))
        rows = np.append(np.arange(len(words)), np.array([row for _, row in further], np.int64))
        order = np.argsort(keys, kind="stable")
        begins, rows = np.flatnonzero(firsts(keys[order])), rows[order]
        return cls(keys[order[begins]], Ragged(np.append(begins, len(rows)), lexicon.concept[rows], lexicon.pos[rows]))

    def of_word(self, word: str, code: int) -> list[int]:
        """For a folded word; empty unless the lexicon has it as it stands."""
        keys, starts, concepts, pos = self._views
        key = xxh3_64_intdigest(word.encode(errors="replace"))
        at = bisect_left(keys, key)
        if at == len(keys) or keys[at] != key:
            return []
        return [concepts[i] for i in range(starts[at], starts[at + 1]) if not code or pos[i] in (0, code)]

    def places(self, words: list[str]) -> Array:
        """The row of each folded word, or -1."""
        keys = _hashes(words)
        order = np.argsort(keys)  # in this order the search stays in the processor's cache
        at = np.empty(len(keys), np.int64)
        at[order] = np.minimum(np.searchsorted(self.keys, keys[order]), len(self.keys) - 1)
        return np.where(self.keys[at] == keys, at, -1)

    @cached_property
    def _views(self) -> list[memoryview]:
        """A memoryview gives plain ints, several times faster than an array's own indexing."""
        return [
            np.asarray(each).data for each in (self.keys, self.senses.starts, self.senses.items, self.senses.values)
        ]


def _hashes(words: list[str]) -> Array:
    encoded = "\0".join(words).encode(errors="replace").split(b"\0")
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(words))


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon(Stored):
    """One entry a sense. The senses of a word are adjacent, the commonest first."""

    words: Texts  # folded
    pos: Array  # the code point of n, v, a or r; 0 where unknown
    concept: Array
    number: Array  # from 1, among the word's senses in that part of speech
    forms: Forms
    bare: bool  # whether a plain string that is a word stands for all its senses, as in a wordnet
    english: bool  # whether English endings are taken off
    has_ids: bool  # whether some word is also an id, which then comes first
    meanings: Meanings | None = None  # absent only while they are being worked out

    def senses(self, word: str, pos: str | None = None) -> list[int]:
        """Those of the word as it stands, then those of the words that it is an inflection of."""
        assert self.meanings
        found = self.meanings.of_word(fold(word), _code(pos)) or self.concept[self.rows(word, pos)].tolist()
        return list(dict.fromkeys(found))

    def senses_of_all(self, words: Sequence[str]) -> Ragged:
        """`senses` for many words at once. A sense may repeat."""
        assert self.meanings
        joined = "\0".join(words)
        if joined.count("\0") != len(words) - 1 or not len(self.words):
            return Ragged.of([self.senses(word) for word in words])
        places = self.meanings.places(joined.lower().replace("_", " ").split("\0"))
        missing = np.flatnonzero(places < 0).tolist()
        others = {word: i for i, word in enumerate(dict.fromkeys(words[at] for at in missing))}
        table = self.meanings.senses
        if others:
            places[missing] = [len(table) + others[words[at]] for at in missing]
            table = table.followed_by(Ragged.of([self.senses(word) for word in others]))
        return Ragged(table.starts, table.items).take(places)

    def lemmas(self, word: str, pos: str | None = None) -> list[str]:
        """The words of the lexicon that this one is, or is an inflection of."""
        return list(dict.fromkeys(self.words[row] for row in self.rows(word, pos)))

    def rows(self, word: str, pos: str | None = None) -> list[int]:
        """The entries behind `senses`."""
        word, code = fold(word), _code(pos)
        return self._rows(word, code) + self.base_rows(word, code) or self._phrase_rows(word, code)

    def base_rows(self, form: str, code: int) -> list[int]:
        fitting = (base for base in self.bases(form) if not code or base[1] in (0, code))
        return [row for word, pos in fitting for row in self._rows(word, pos or code)]

    def bases(self, form: str) -> list[tuple[str, int]]:
        """What a folded word may be an inflection of, each with the code of its part of speech."""
        regular = [(stem, ord(pos)) for stem, pos in stems(form)] if self.english else []
        if rows := self.forms.form.find(form):
            listed = [(self.forms.word[row], int(self.forms.pos[row])) for row in rows]
            # A listed form blocks the rules: "axes" is no plural of "axe", nor "gas" of "ga".
            return listed + [base for base in regular if all(base[1] != pos for _, pos in listed)]
        return regular

    def named_sense(self, name: str) -> list[int]:
        """The sense that `dog.n.01` or `dog#n#1` names, if there is one."""
        if not (match := _SENSE_NAME.fullmatch(name.strip().lower())):
            return []
        rows = self._rows(fold(match[1]), ord(SPELLINGS_OF_POS[match[3]]))
        return [int(self.concept[row]) for row in rows if self.number[row] == int(match[4])][:1]

    def sense_name(self, word: str, concept: int) -> str | None:
        """The name, like `dog.n.01`, of a concept as a sense of a word."""
        for row in self.words.find(fold(word)):
            if self.concept[row] == concept and self.pos[row]:
                return f"{self.words[row].replace(' ', '_')}.{chr(self.pos[row])}.{self.number[row]:02}"
        return None

    def _rows(self, word: str, code: int) -> list[int]:
        rows, pos = self.words.find(word), self.pos.data
        return [row for row in rows if pos[row] == code or not pos[row]] if code else list(rows)

    def _phrase_rows(self, phrase: str, code: int) -> list[int]:
        """A phrase may be inflected in any of its words, and be written with hyphens or without."""
        parts = phrase.replace("-", " ").split()
        if not 1 < len(parts) <= _LONGEST_PHRASE:
            return []
        candidates = [(parts, code)] + [
            ([*parts[:i], base, *parts[i + 1 :]], its or code)
            for i, part in enumerate(parts)
            for base, its in self.bases(part)
            if code in (0, its) or not its
        ]
        return [row for words, pos in candidates for sign in " -" for row in self._rows(sign.join(words), pos)]


def _code(pos: str | None) -> int:
    return 0 if pos is None else ord(part_of_speech(pos))
