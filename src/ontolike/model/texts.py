"""A list of strings as two arrays, so that it can be mapped from the cache without being decoded."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from ontolike.kernels.arrays import Array, Stored

if TYPE_CHECKING:
    import polars as pl

_SCANS = 24  # about as costly as building the dictionary


def fold(name: str) -> str:
    """The form in which names are compared: lower case, composed accents, one space for any spaces or underscores."""
    return " ".join(normalize("NFC", name).lower().replace("_", " ").split())


@dataclass(frozen=True, eq=False, repr=False)
class Texts(Stored):
    data: Array  # UTF-8, with a zero byte before and after each string
    zeros: Array  # where those bytes are

    @classmethod
    def of(cls, strings: Iterable[str] | pl.Series) -> Texts:
        """A null becomes the empty string."""
        if hasattr(strings, "fill_null"):  # a list must not pay for importing Polars
            pieces = [strings.fill_null("").str.join("\0").cast(bytes).item()] if len(strings) else []  # type: ignore[arg-type]
        else:
            pieces = [(string or "").replace("\0", " ").encode(errors="replace") for string in strings]
        encoded = b"\0".join([b"", *pieces, b""])
        data = np.frombuffer(encoded, np.uint8)
        zeros = np.flatnonzero(data == 0)
        if hasattr(strings, "fill_null") and len(zeros) != len(strings) + 1:  # type: ignore[arg-type]
            return cls.of(list(strings))  # which replaces the zero bytes inside them
        return cls(data, zeros)

    def __len__(self) -> int:
        return len(self.zeros) - 1

    def __getitem__(self, position: int) -> str:
        data, zeros = self._views
        return str(data[zeros[position] + 1 : zeros[position + 1]], "utf-8")

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        return self.data.data, self.zeros.data

    @cached_property
    def all(self) -> list[str]:
        return str(self.data.data, "utf-8").split("\0")[1:-1]

    def take(self, positions: Array) -> list[str]:
        source = self.all if len(positions) * 16 > len(self) else self
        return [source[position] for position in positions.tolist()]

    def series(self) -> pl.Series:
        """As a Polars column, with nulls for empty strings."""
        import polars as pl

        return pl.Series(self.all, dtype=pl.String).replace("", None)

    @cached_property
    def positions(self) -> dict[str, int]:
        """The last position of each string."""
        return dict(zip(self.all, count()))

    def find(self, text: str) -> range:
        """The positions of a string, in a list whose equal strings are adjacent.

        The first few questions scan the bytes, so that one lookup does not pay for a dictionary.
        """
        if "positions" in self.__dict__ or next(self._asked) > _SCANS:
            last = self.positions.get(text, -1)
        else:
            last = self._scan(text)
        if last < 0:
            return range(0)
        source = self.__dict__.get("all", self)
        first = last
        while first and source[first - 1] == text:
            first -= 1
        return range(first, last + 1)

    @cached_property
    def _asked(self) -> count[int]:
        return count()

    def _scan(self, text: str) -> int:
        """The last position of a string or -1: of those with its length, narrowed down from the last byte."""
        encoded = text.encode(errors="surrogatepass")
        fitting = np.flatnonzero(np.diff(self.zeros) == len(encoded) + 1)
        for back, byte in enumerate(reversed(encoded), 1):
            if len(fitting) < 8:
                break
            fitting = fitting[self.data[self.zeros[fitting + 1] - back] == byte]
        return next((position for position in fitting[::-1].tolist() if self[position] == text), -1)
