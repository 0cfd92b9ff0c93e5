"""How alike two numbers, ranges or texts are. Each is a row of `numbers`, whose ends are NaN for a text."""

import math
from typing import Any

from ontolike.kernels.compiling import inlined

# DIMENSION is 0 without a unit. SAME is equal for equal values.
LOW, HIGH, SCALE, ZERO, DIMENSION, SAME = range(6)
_SLACK = 1e-9  # so that 1.1 lies within a tenth of 1, as it does on paper


@inlined
def _comparable(numbers: Any, x: int, y: int) -> bool:
    first, second = numbers[x, DIMENSION], numbers[y, DIMENSION]
    quantities = not (math.isnan(numbers[x, LOW]) or math.isnan(numbers[y, LOW]))
    return quantities and (first == second or first == 0 or second == 0)


@inlined
def _in_unit_of(numbers: Any, x: int, y: int) -> tuple[float, float]:
    """The ends of x. Where either has no unit, numbers are compared as they are written."""
    if numbers[x, DIMENSION] == 0 or numbers[y, DIMENSION] == 0:
        return numbers[x, LOW], numbers[x, HIGH]
    factor = numbers[x, SCALE] / numbers[y, SCALE]
    shift = (numbers[x, ZERO] - numbers[y, ZERO]) / numbers[y, SCALE]
    return numbers[x, LOW] * factor + shift, numbers[x, HIGH] * factor + shift


@inlined
def _is_relative(numbers: Any, x: int, scaled: bool) -> bool:
    return scaled and numbers[x, DIMENSION] == 0 and 0 <= numbers[x, LOW] == numbers[x, HIGH] <= 1


@inlined
def _at_most(first: float, second: float) -> bool:
    return first <= second or first - second <= _SLACK * min(abs(first), abs(second))


@inlined
def matches(numbers: Any, x: int, y: int, scaled: bool, tolerance: float) -> bool:
    """English and Nirenburg's table, for x of the first concept. `scaled` says that the property runs from 0 to 1."""
    if numbers[x, SAME] == numbers[y, SAME]:
        return True
    if not _comparable(numbers, x, y):
        return False
    if _is_relative(numbers, x, scaled) != _is_relative(numbers, y, scaled):
        return True
    if numbers[x, LOW] < numbers[x, HIGH] and numbers[y, LOW] == numbers[y, HIGH]:
        x, y = y, x
    low, high = _in_unit_of(numbers, x, y)
    least, most = numbers[y, LOW], numbers[y, HIGH]
    if low == high:
        above = least == -math.inf or _at_most(least - tolerance * abs(least), low)
        return above and (most == math.inf or _at_most(low, most + tolerance * abs(most)))
    if (_at_most(least, low) and _at_most(high, most)) or (_at_most(low, least) and _at_most(most, high)):
        return True
    overlap = min(high, most) - max(low, least)
    return overlap >= 0 and _at_most(tolerance, overlap / (max(high, most) - min(low, least)))


@inlined
def covered(numbers: Any, words: Any, x: int, y: int, scaled: bool) -> float:
    """From 0 to 1, how well y stands for x."""
    if numbers[x, SAME] == numbers[y, SAME]:
        return 1.0
    if math.isnan(numbers[x, LOW]) and math.isnan(numbers[y, LOW]):
        return _shared_words(words, x, y) / 2
    if not _comparable(numbers, x, y):
        return 0.0
    low, high = _in_unit_of(numbers, x, y)
    least, most = numbers[y, LOW], numbers[y, HIGH]
    if _at_most(least, low) and _at_most(high, most):
        return 1.0
    lower, upper = min(high, most), max(low, least)
    if _at_most(upper, lower):
        share = (lower - upper) / (high - low)
        return 0.5 + share / 2 if share > 0 else 0.5
    if _is_relative(numbers, x, scaled) and _is_relative(numbers, y, scaled):
        return 1 - (upper - lower)
    # Sizes are compared from their true zero, so 10 °C is not half of 20 °C.
    shift = numbers[y, ZERO] / numbers[y, SCALE] if numbers[x, DIMENSION] else 0.0
    lower, upper = lower + shift, upper + shift
    ratio = lower / upper if lower > 0 else upper / lower if upper < 0 else 0.0
    return ratio if low == high else ratio / 2


@inlined
def _shared_words(words: Any, x: int, y: int) -> float:
    """Dice's coefficient."""
    starts, items = words
    i, j, shared = starts[x], starts[y], 0
    while i < starts[x + 1] and j < starts[y + 1]:
        first, second = items[i], items[j]
        shared += first == second
        i += first <= second
        j += second <= first
    return 2 * shared / max(1, starts[x + 1] - starts[x] + starts[y + 1] - starts[y])
