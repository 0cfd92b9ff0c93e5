"""Compare frames slot by slot. The arrays are those of model.slots.

The best match of a concept in a set is found without trying the set's members one by one: the set marks its
ancestors, and the concept looks at its own. So two slots cost the sum of their sizes, not the product.
"""

import math
from functools import cache
from typing import Any

from ontolike.kernels.arrays import Array
from ontolike.kernels.compiling import Kernel, inlined
from ontolike.kernels.values import LOW, SAME, covered, matches

_FAR = 1 << 20  # more edges than any way up has


@inlined
def _mark(table: Any, marks: Any, slot: int, soft: bool, on: bool) -> None:
    """At each ancestor of the slot's values, note the greatest count below it or, unless soft, the fewest edges."""
    (starts, values, counts, _), (above_starts, above, steps, _), numbers, _ = table
    concepts = len(above_starts) - 1
    for entry in range(starts[slot], starts[slot + 1]):
        value = values[entry]
        if value >= concepts:
            marks[int(numbers[value - concepts, SAME])] = counts[entry] if on else 0.0
            continue
        for i in range(above_starts[value], above_starts[value + 1]):
            marks[above[i]] = max(marks[above[i]], counts[entry] if soft else float(_FAR - steps[i])) if on else 0.0


@inlined
def _mean_match(table: Any, marks: Any, slot: int, other: int, first: bool, scaled: bool, tolerance: float) -> float:
    """The mean, over the values of a slot, of the best score against those of the other."""
    (starts, values, _, _), (above_starts, above, steps, _), numbers, _ = table
    concepts = len(above_starts) - 1
    _mark(table, marks, other, False, True)
    total = 0.0
    for entry in range(starts[slot], starts[slot + 1]):
        value, best = values[entry], 0.0
        if value < concepts:
            for i in range(above_starts[value], above_starts[value + 1]):
                best = max(best, marks[above[i]] - steps[i])
            total += 1 / (1 + _FAR - best) if best > 0 else 0.0
        elif marks[int(numbers[value - concepts, SAME])]:
            total += 1
        elif not math.isnan(numbers[value - concepts, LOW]):  # a text matches only itself
            for i in range(starts[other], starts[other + 1]):
                x, y = value - concepts, values[i] - concepts
                if y >= 0 and matches(numbers, x if first else y, y if first else x, scaled, tolerance):
                    total += 1
                    break
    _mark(table, marks, other, False, False)
    return total / (starts[slot + 1] - starts[slot])


@inlined
def best_match_average(table: Any, marks: Any, slot: int, other: int, scaled: bool, tolerance: float) -> float:
    forward = _mean_match(table, marks, slot, other, True, scaled, tolerance)
    return (forward + _mean_match(table, marks, other, slot, False, scaled, tolerance)) / 2


@inlined
def coverage(table: Any, marks: Any, slot: int, other: int, scaled: bool) -> float:
    """The share of a slot's weight that the values of the other stand for."""
    (starts, values, counts, rarity), (above_starts, above, _, ic), numbers, words = table
    concepts = len(above_starts) - 1
    _mark(table, marks, other, True, True)
    total = weight = 0.0
    for entry in range(starts[slot], starts[slot + 1]):
        value, count, best = values[entry], counts[entry], 0.0
        if value < concepts:
            for i in range(above_starts[value], above_starts[value + 1]):
                if marks[above[i]]:
                    share = ic[above[i]] / ic[value] if ic[value] > 0 else 1.0 * (above[i] == value)
                    best = max(best, share * min(count, marks[above[i]]))
        elif marks[int(numbers[value - concepts, SAME])] >= count:
            best = count
        else:
            for i in range(starts[other], starts[other + 1]):
                if values[i] >= concepts:
                    share = covered(numbers, words, value - concepts, values[i] - concepts, scaled)
                    best = max(best, share * min(count, counts[i]))
        total += rarity[entry] * best
        weight += rarity[entry] * count
    _mark(table, marks, other, True, False)
    return total / weight


@cache
def frame_pairs(soft: bool) -> Kernel:
    """A kernel that scores each frame of `left` with the one beside it in `right`.

    Scratch space: `out_marks` has a zero for each value, `out_slots` a -1 for each property, and
    `out_keys`, whose length is a power of two, is -1 throughout; with `out_known` it remembers pairs of slots.
    """

    def pairs(
        left: Array,
        right: Array,
        frame_starts: Array,
        frame_slots: Array,
        property: Array,
        weight: Array,
        relative: Array,
        kin_starts: Array,
        kin: Array,
        kinship: Array,
        value_starts: Array,
        values: Array,
        counts: Array,
        rarity: Array,
        above_starts: Array,
        above: Array,
        steps: Array,
        ic: Array,
        numbers: Array,
        word_starts: Array,
        words: Array,
        tolerance: float,
        out_marks: Array,
        out_slots: Array,
        out_keys: Array,
        out_known: Array,
        out: Array,
    ) -> None:
        table = (value_starts, values, counts, rarity), (above_starts, above, steps, ic), numbers, (word_starts, words)
        mask = len(out_keys) - 1
        for pair in range(len(out)):
            a, b = left[pair], right[pair]
            sizes = frame_starts[a + 1] - frame_starts[a], frame_starts[b + 1] - frame_starts[b]
            if not (sizes[0] and sizes[1]):
                out[pair] = 0.0
                continue
            score = 0.0
            # The published measure needs one pass over the slots of a; the soft one makes a pass each way.
            for side in range(2 if soft else 1):
                own, other = (b, a) if side else (a, b)
                for i in range(frame_starts[other], frame_starts[other + 1]):
                    out_slots[property[frame_slots[i]]] = frame_slots[i]
                total = weights = 0.0
                shared = matched = 0
                for i in range(frame_starts[own], frame_starts[own + 1]):
                    slot, best = frame_slots[i], 0.0
                    name = property[slot]
                    if out_slots[name] == slot:
                        best = 1.0
                    else:
                        for k in range(kin_starts[name], kin_starts[name + 1] if soft else kin_starts[name] + 1):
                            match = out_slots[kin[k]]
                            if match < 0 or kinship[k] <= best:
                                continue
                            key, place = slot * len(property) + match, (slot * 40503 + match) & mask
                            if out_keys[place] != key:
                                out_keys[place] = key
                                if soft:
                                    out_known[place] = coverage(table, out_marks, slot, match, relative[name])
                                else:
                                    out_known[place] = best_match_average(
                                        table, out_marks, slot, match, relative[name], tolerance
                                    )
                            best = max(best, kinship[k] * out_known[place])
                    if soft:
                        total += weight[slot] * best
                        weights += weight[slot]
                    else:
                        total += best
                        shared += out_slots[name] >= 0
                        matched += best > 0
                for i in range(frame_starts[other], frame_starts[other + 1]):
                    out_slots[property[frame_slots[i]]] = -1
                score += total / weights if soft else shared / (sizes[0] + sizes[1] - shared) + total / max(1, matched)
            out[pair] = min(1.0, score / 2)

    return Kernel(pairs)
