"""Words and the concepts that they can mean."""

import re
from dataclasses import dataclass
from functools import cached_property

from ontolike.errors import not_one_of
from ontolike.kernels.arrays import Array, Stored
from ontolike.model.inflection import stems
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
_MOST_REMEMBERED = 1 << 18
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
class Lexicon(Stored):
    """One entry a sense. The senses of a word are adjacent, the commonest first."""

    words: Texts  # folded
    pos: Array  # the code point of n, v, a or r; 0 where unknown
    concept: Array
    number: Array  # from 1, among the word's senses in that part of speech
    forms: Forms
    bare: bool  # whether a plain string that is a word stands for all its senses, as in a wordnet
    english: bool  # whether English endings are taken off

    def senses(self, word: str, pos: str | None = None) -> list[int]:
        """Those of the word as it stands, then those of the words that it is an inflection of."""
        found = self._remembered.get((word, pos))
        if found is None:
            if len(self._remembered) > _MOST_REMEMBERED:
                self._remembered.clear()
            rows = self.rows(word, pos)
            concept = self._concept
            found = self._remembered[word, pos] = tuple(dict.fromkeys([concept[row] for row in rows]))
        return list(found)

    def lemmas(self, word: str, pos: str | None = None) -> list[str]:
        """The words of the lexicon that this one is, or is an inflection of."""
        return list(dict.fromkeys(self.words[row] for row in self.rows(word, pos)))

    def rows(self, word: str, pos: str | None = None) -> list[int]:
        """The entries behind `senses`."""
        code = 0 if pos is None else ord(part_of_speech(pos))
        word = fold(word)
        rows = self._rows(word, code)
        for base, its in self.bases(word):
            if code in (0, its) or not its:
                rows += self._rows(base, its or code)
        return rows or self._phrase_rows(word, code)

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
        return [self._concept[row] for row in rows if self.number[row] == int(match[4])][:1]

    def sense_name(self, word: str, concept: int) -> str | None:
        """The name, like `dog.n.01`, of a concept as a sense of a word."""
        for row in self.words.find(fold(word)):
            if self.concept[row] == concept and self.pos[row]:
                return f"{self.words[row].replace(' ', '_')}.{chr(self.pos[row])}.{self.number[row]:02}"
        return None

    def _rows(self, word: str, code: int) -> list[int]:
        rows, pos = self.words.find(word), self._pos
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

    # A memoryview gives plain ints, several times faster than an array's own indexing.
    @cached_property
    def _concept(self) -> memoryview:
        return self.concept.data

    @cached_property
    def _pos(self) -> memoryview:
        return self.pos.data

    @cached_property
    def _remembered(self) -> dict[tuple[str, str | None], tuple[int, ...]]:
        return {}
