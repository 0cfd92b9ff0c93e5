"""Texts as weighted bags of tokens, indexed so that one query is scored against all of them at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, Stored, offsets
from ontolike.language.lexicon import FUNCTION_WORDS
from ontolike.model.texts import Texts

_ENDINGS = ("ities", "ity", "ies", "ing", "ous", "ed", "es", "al", "ic", "ia", "s", "e", "y", "a")


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """Crude, so that `abnormality` meets `abnormal` and `anemic` meets `anemia`."""
    for _ in range(2):
        word = next((word[: -len(end)] for end in _ENDINGS if word.endswith(end) and len(word) > len(end) + 2), word)
    return word


def stems(text: Iterable[str]) -> list[str]:
    return [stem(word) for word in text if word not in FUNCTION_WORDS]


def pieces(phrase: str) -> list[str]:
    """Runs of four letters, by which `nephritis` meets `nephropathy` and `hepatitis`."""
    padded = f" {phrase} "
    return [padded[start : start + 4] for start in range(len(padded) - 3)]


@dataclass(frozen=True, eq=False, repr=False)
class Bags(Stored):
    tokens: Texts
    rarity: Array  # of each token
    holders: Ragged  # for each token the bags that hold it, with its weight there; a bag's weights have length 1
    size: int

    @classmethod
    def of(cls, bags: Iterable[Iterable[str]]) -> Bags:
        numbers: dict[str, int] = defaultdict(count().__next__)
        held: list[int] = []
        ends = [0]
        for bag in bags:
            held += map(numbers.__getitem__, bag)
            ends.append(len(held))
        size = len(ends) - 1
        keys = np.array(held, np.int64) << 32 | np.repeat(np.arange(size), np.diff(ends))
        keys, times = np.unique(keys, return_counts=True)
        token, owner = keys >> 32, keys.astype(np.int32)
        spread = np.bincount(token, minlength=len(numbers))
        rarity = np.log((size + 1) / (spread + 0.5))
        weight = (1 + np.log(times)) * rarity[token]
        weight /= np.sqrt(np.bincount(owner, weight**2, size))[owner]
        return cls(Texts.of(numbers), rarity, Ragged(offsets(spread), owner, weight.astype(np.float32)), size)

    def cosines(self, query: Sequence[str]) -> Array:
        """With each bag. An unknown token weighs as the rarest do, so a hidden concept scores like a new one."""
        tokens, times = self._known(query)
        weight = (1 + np.log(times)) * self.rarity[tokens]
        unknown = (len(query) - times.sum()) * np.log((self.size + 1) / 1.5) ** 2
        rows = self.holders.take(tokens)
        scaled = np.repeat(weight / (np.sqrt(weight @ weight + unknown) or 1), rows.sizes)
        return np.bincount(rows.items, scaled * rows.values, self.size)

    def covered(self, query: Iterable[str]) -> Array:
        """How much of each bag's weight the query holds."""
        rows = self.holders.take(self._known(query)[0])
        assert rows.values is not None
        return np.bincount(rows.items, rows.values**2, self.size)

    def _known(self, query: Iterable[str]) -> tuple[Array, Array]:
        positions = self.tokens.positions
        counts = Counter(positions[token] for token in query if token in positions)
        return np.fromiter(counts, np.int64), np.fromiter(counts.values(), np.int64)
