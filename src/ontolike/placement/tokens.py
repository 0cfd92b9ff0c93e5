"""Names and texts as bags of tokens, indexed so that many queries are scored against all of them at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count, repeat

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, Stored, offsets
from ontolike.kernels.overlap import SUM_OF_PRODUCTS, Postings
from ontolike.language.lexicon import FUNCTION_WORDS
from ontolike.model.bags import Bags
from ontolike.model.texts import Texts

_ENDINGS = ("ities", "ity", "ies", "ing", "ous", "ed", "es", "al", "ic", "ia", "s", "e", "y", "a")


@lru_cache(maxsize=1 << 18)
def root(word: str) -> str:
    """Cruder than a stem, so that `abnormality` meets `abnormal` and `anemic` meets `anemia`."""
    for _ in range(2):
        word = next((word[: -len(end)] for end in _ENDINGS if word.endswith(end) and len(word) > len(end) + 2), word)
    return word


def roots(text: Iterable[str]) -> list[str]:
    return [root(word) for word in text if word not in FUNCTION_WORDS]


def pieces(phrase: str) -> list[str]:
    """Runs of four letters, by which `nephritis` meets `nephropathy` and `hepatitis`."""
    padded = f" {phrase} "
    return [padded[start : start + 4] for start in range(len(padded) - 3)]


@dataclass(frozen=True, eq=False, repr=False)
class Tokens(Stored):
    """A result has a row a query and a column a bag, and then a column of zeros for whatever has no bag."""

    tokens: Texts
    bags: Bags

    @classmethod
    def of(cls, bags: Iterable[Iterable[str]]) -> Tokens:
        numbers: dict[str, int] = defaultdict(count().__next__)
        held: list[int] = []
        ends = [0]
        for bag in bags:
            held += map(numbers.__getitem__, bag)
            ends.append(len(held))
        rows = Ragged(np.array(ends), np.array(held, np.int32))
        counts = Ragged.counting(len(rows), rows.owners(), rows.items)
        return cls(Texts.of(numbers), Bags.of(counts, len(numbers), smoothing=0.5))

    def cosines(self, queries: Sequence[Sequence[str]]) -> Array:
        return self._weights.tile(self.bags.weighted(self._counts(queries)).below(self.bags.width))

    def covered(self, queries: Sequence[Sequence[str]]) -> Array:
        """How much of each bag's weight a query holds."""
        known = self._counts(queries).below(self.bags.width)
        shares = self._squares.tile(known.with_values(np.ones(len(known.items))))
        return np.minimum(shares, 1 - 1e-6, out=shares)  # so that rounding does not decide between whole bags

    def _counts(self, queries: Sequence[Sequence[str]]) -> Ragged:
        """Each unknown token counts by itself, so that a hidden concept scores like a new one."""
        known, width, rows = self.tokens.positions, self.bags.width, []
        for query in queries:
            counts = Counter(map(known.get, query, repeat(width)))
            unknown = counts.pop(width, 0)
            rows.append([*sorted(counts.items()), *[(width, 1)] * unknown])
        tokens, times = np.array([entry for row in rows for entry in row], np.int32).reshape(-1, 2).T.copy()
        return Ragged(offsets(list(map(len, rows))), tokens, times)

    @cached_property
    def _weights(self) -> Postings:
        return self._postings(self.bags.rows.values)

    @cached_property
    def _squares(self) -> Postings:
        return self._postings(self.bags.rows.values**2)

    def _postings(self, values: Array) -> Postings:
        rows = self.bags.rows
        table = Ragged(np.append(rows.starts, rows.starts[-1]), rows.items, values)
        return Postings(SUM_OF_PRODUCTS, table, self.bags.width, np.float32)
