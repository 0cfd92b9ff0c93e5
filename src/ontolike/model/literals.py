"""The values that name no concept: numbers, ranges and texts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontolike.kernels.arrays import Array, Stored
from ontolike.model.texts import Texts

NOTHING = "*NOTHING*"  # hides what would be inherited, and is no value itself


@dataclass(frozen=True, eq=False, repr=False)
class Literals(Stored):
    """An entry for each way in which a value is written. The numbers of a text are NaN."""

    key: Texts  # equal for equal values: 1 kg and 1000 g, red and RED
    unit: Texts  # of `low` and `high`, as written
    dimension: Texts  # empty without a unit
    low: Array
    high: Array
    scale: Array  # see units.Unit
    zero: Array

    @classmethod
    def of(cls, written: Sequence[tuple[str, str]], decimal: str = ".") -> Literals:
        """From texts, each with the unit that holds unless it names its own."""
        entries = [_literal(text, unit, decimal) for text, unit in written]
        texts = (Texts.of([str(entry[column]) for entry in entries]) for column in range(3))
        numbers = np.array([entry[3:] for entry in entries], np.float64).reshape(-1, 4)
        return cls(*texts, *np.ascontiguousarray(numbers.T))  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.low)


def _literal(text: str, unit_name: str, decimal: str) -> tuple[str, str, str, float, float, float, float]:
    from ontolike.model import quantities, units

    as_text = ("'" + " ".join(text.casefold().split()), "", "", math.nan, math.nan, math.nan, math.nan)
    quantity = quantities.parse(text, decimal)
    if quantity is None:
        return as_text
    # Words after a number that are no unit make a phrase, such as "4 wheels".
    low_unit, unit = units.known_unit(quantity.low_unit), units.known_unit(quantity.high_unit)
    if low_unit is None or unit is None or low_unit.dimension != unit.dimension:
        return as_text
    low, high = quantity.low, quantity.high
    if low_unit != unit:
        low = (low * low_unit.scale + low_unit.zero - unit.zero) / unit.scale
    if low > high:
        return as_text
    if not quantity.high_unit:
        unit = units.unit(unit_name)
    key = " ".join(f"{end * unit.scale + unit.zero + 0.0:.12g}" for end in (low, high))
    return f"{key} {unit.dimension}", quantity.high_unit or unit_name, unit.dimension, low, high, unit.scale, unit.zero
