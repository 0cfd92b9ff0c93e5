"""A corpus as one array of numbered words, in which a phrase is found without parsing anything."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
import xxhash

from ontolike.kernels.arrays import Array, Stored, distinct, offsets
from ontolike.kernels.threads import slices
from ontolike.language.lexicon import FUNCTION_WORDS, words
from ontolike.model.texts import Texts
from ontolike.readers.cache import cached
from ontolike.readers.corpus import Corpus

MARGIN = 6  # boundary tokens at both ends, so that a window never leaves the array
BOUNDARY = "."
PUNCTUATION = ",;:()"

_MIX = np.uint64(0x9E3779B97F4A7C15)
_IRREGULAR = [("f", "ves"), ("fe", "ves"), ("um", "a"), ("on", "a"), ("us", "i"), ("a", "ae"), ("is", "es")]
_IRREGULAR += [("man", "men"), ("ex", "ices"), ("ix", "ices"), ("o", "oes"), ("s", "ses"), ("ie", "ies"), ("e", "es")]
_WORTH_A_FILE = 20_000  # sentences


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """By rule alone, so that every text agrees on it."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")) or word in FUNCTION_WORDS:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "xes", "sses")) else word[:-1]


def inflections(word: str, pos: str | None = None) -> list[str]:
    """A word, and the forms that it may take."""
    forms = [word, singular(word), word + "s", word + "es" * word.endswith(("ch", "sh", "x", "z"))]
    forms += [word[:-1] + "ies"] * word.endswith("y")
    if pos == "v":
        roots = [word.removesuffix("e"), word + word[-1]]
        forms += [root + ending for root in roots for ending in ("ed", "ing")] + [word[:-1] + "ied"] * (word[-1] == "y")
    elif len(word) > 2:
        # Latin plurals of short words are other words: `beta` is no plural of `beton`, nor `pi` of `pus`.
        rules = [(end, new) for end, new in _IRREGULAR if word.endswith(end) and (len(word) > 5 or len(new) > 2)]
        forms += [word.removesuffix(end) + new for end, new in rules]
    return list(dict.fromkeys(forms))


def pattern(label: str, pos: str | None = None) -> re.Pattern[str]:
    """What matches a term in a sentence, inflected or not."""
    name = words(label) or [label]
    inflected = 0 if pos == "v" else len(name) - 1
    parts = [inflections(word, pos) if i == inflected else [word] for i, word in enumerate(name)]
    joined = r"[\W_]{0,2}".join(f"(?:{'|'.join(map(re.escape, forms))})" for forms in parts)
    return re.compile(rf"(?<![^\W_]){joined}(?![^\W_])", re.IGNORECASE)


def code(word: str) -> int:
    return xxhash.xxh3_64_intdigest(singular(word).encode())


def mixed(first: Array, second: Array | np.uint64) -> Array:
    """The code of a sequence, from those of its start and of its last word."""
    return (first ^ (first >> np.uint64(29))) * _MIX + second


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(Stored):
    vocabulary: Texts  # in lower case, as written; the first is BOUNDARY
    codes: Array  # of each word; the same in every corpus, and for a plural
    tokens: Array  # into the vocabulary, with a boundary after each sentence
    capital: Array  # whether a token is written like a name, although it does not begin its sentence
    starts: Array  # of each sentence

    @classmethod
    def of(cls, sentences: Sequence[str]) -> Concordance:
        numbers = {BOUNDARY: 0}
        margin = np.zeros(MARGIN, np.int32)
        tokens, capital = [margin], [margin.astype(bool)]
        for some in slices(len(sentences), 1 << 15):
            text = pl.Series(sentences[some], dtype=pl.String).str.replace_all(BOUNDARY, " ", literal=True)
            text = text.str.replace_all(r"([a-z]{2})([A-Z][a-z])", "$1 $2") + BOUNDARY
            written = text.str.extract_all(rf"[\p{{L}}\p{{N}}]+|[.{PUNCTUATION}]").explode()
            kinds = written.unique(maintain_order=True)
            kind = written.cast(pl.Enum(kinds)).to_physical().to_numpy()
            lower = [numbers.setdefault(word.lower(), len(numbers)) for word in kinds]
            tokens.append(np.array(lower, np.int32)[kind])
            capital.append(kinds.str.contains(r"^\p{Lu}\p{Ll}").to_numpy()[kind])
        joined, capitals = np.concatenate([*tokens, margin]), np.concatenate([*capital, capital[0]])
        starts = MARGIN + offsets(np.diff(np.flatnonzero(joined[MARGIN:-MARGIN] == 0), prepend=-1))
        capitals[starts] = False
        return cls(Texts.of(numbers), np.fromiter(map(code, numbers), np.uint64), joined, capitals, starts)

    def find(self, label: str, pos: str | None = None) -> Array:
        """The positions at which a term starts, inflected or not."""
        name, known = words(label), self.vocabulary.positions
        inflected = 0 if pos == "v" else len(name) - 1
        found = np.zeros(0, np.int64)
        for i, word in enumerate(name):
            forms = [known[form] for form in (inflections(word, pos) if i == inflected else [word]) if form in known]
            if i:
                found = found[np.isin(self.tokens[found + i], forms)]
            elif forms:
                found = np.flatnonzero(np.logical_or.reduce([self.tokens == form for form in forms]))
        return found

    def sentences_at(self, positions: Array) -> Array:
        return distinct(np.searchsorted(self.starts, positions, side="right") - 1)

    @cached_property
    def is_content(self) -> Array:
        """For each word of the vocabulary, whether it is neither a function word, a number nor punctuation."""
        return np.array([word[0].isalpha() and word not in FUNCTION_WORDS for word in self.vocabulary.all])


def concordance_of(corpus: Corpus) -> Concordance:
    if len(corpus) < _WORTH_A_FILE:
        return Concordance.of(corpus.sentences.all)
    return cached([], ("concordance", corpus.digest), lambda *_: Concordance.of(corpus.sentences.all))


def spread(items: Array, most: int) -> Array:
    """At most so many, evenly spaced, so that no one document supplies them all."""
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]
