"""Words and the concepts that they can mean."""

from dataclasses import dataclass

from ontolike.kernels.arrays import Array, Stored
from ontolike.model.names import fold
from ontolike.model.texts import Texts


@dataclass(frozen=True)
class Word:
    """A word, which scores as the best of its senses."""

    text: str
    pos: str | None
    senses: tuple[str, ...]  # concept ids, the commonest first


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon(Stored):
    """One entry a sense. The senses of a word are adjacent, the commonest first."""

    words: Texts  # folded
    pos: Array  # the code point of n, v, a or r; 0 where unknown
    concept: Array
    bare: bool  # whether a plain string that is a word stands for all its senses, as in a wordnet

    def senses(self, word: str, pos: str | None = None) -> list[int]:
        rows = self.words.find(fold(word))
        fitting = (row for row in rows if pos is None or self.pos[row] in (0, ord(pos[0])))
        return list(dict.fromkeys(int(self.concept[row]) for row in fitting))
