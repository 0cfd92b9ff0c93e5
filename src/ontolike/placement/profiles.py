"""How a corpus uses each of the ontology's phrases: words that are used alike tend to be siblings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ontolike.kernels.arrays import Array, Ragged, Stored, firsts, looked_up, offsets
from ontolike.language.concordance import MARGIN, Concordance, code, mixed
from ontolike.language.lexicon import FUNCTION_WORDS, Lexicon

_BITS = 22  # contexts are hashed into this many
_LONGEST = 5  # words of a phrase
_MOST_USES = 400  # of one phrase
_FEWEST_USES = 3


def surroundings(text: Concordance, start: Array, end: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """The grammatical and the topical contexts of some phrases, each as positions in `start` and hashed contexts."""
    steps = np.arange(1, MARGIN)
    sides = [text.tokens[start[:, None] - steps], text.tokens[end[:, None] - 1 + steps]]
    left, right = (text.codes[side[:, :2]] for side in sides)
    content = [text.is_content[side] & np.logical_and.accumulate(side != 0, axis=1) for side in sides]
    each = np.arange(len(start))
    slots = [left[:, 0], right[:, 0], mixed(*left.T), mixed(*right.T), mixed(left[:, 0], right[:, 0])]
    grammar = [(each, slot) for slot in slots]
    for side, there, adjacent in zip(sides, content, (left, right), strict=True):
        # The nearest content word, with the word that links it: much what a parser would call the governor.
        rows = np.flatnonzero(there[:, :4].any(axis=1))
        nearest = text.codes[side[rows, there[rows].argmax(axis=1)]]
        grammar += [(rows, nearest), (rows, mixed(nearest, adjacent[rows, 0]))]
    topic = [(np.nonzero(there)[0], text.codes[side[there]]) for side, there in zip(sides, content, strict=True)]

    def hashed(parts: list[tuple[Array, Array]], apart: bool) -> tuple[Array, Array]:
        codes = [mixed(codes + np.uint64(slot * apart), np.uint64(0)) for slot, (_, codes) in enumerate(parts)]
        return np.concatenate([rows for rows, _ in parts]), (np.concatenate(codes) >> np.uint64(64 - _BITS)).astype(int)

    return hashed(grammar, True), hashed(topic, False)


@dataclass(frozen=True, eq=False, repr=False)
class Table(Stored):
    """Phrases by contexts, weighted by positive pointwise mutual information."""

    contexts: Array  # rising
    chance: Array  # of each context
    holders: Ragged  # for each context its phrases, whose weights have length 1

    @classmethod
    def of(cls, phrases: Array, contexts: Array, size: int) -> Table:
        keys = np.sort(contexts << 32 | phrases)
        first = np.flatnonzero(firsts(keys))
        times, context, phrase = np.diff(first, append=len(keys)), keys[first] >> 32, keys[first].astype(np.int32)
        totals = np.bincount(phrase, times, size)
        shared = np.bincount(context)[context] > 1
        times, context, phrase = times[shared], context[shared], phrase[shared]
        new = firsts(context)
        column = np.cumsum(new) - 1
        smoothed = np.bincount(column, times) ** 0.75
        chance = smoothed / max(smoothed.sum(), 1)
        weight = _weight(times, totals[phrase], chance[column])
        weight /= np.sqrt(np.bincount(phrase, weight**2, size))[phrase] + 1e-9
        kept = weight > 0
        starts = offsets(np.bincount(column[kept], minlength=len(chance)))
        return cls(context[new], chance, Ragged(starts, phrase[kept], weight[kept].astype(np.float32)))

    def cosines(self, contexts: Array, size: int) -> Array:
        seen, times = np.unique(contexts, return_counts=True)
        column = np.searchsorted(self.contexts, seen)
        known = column < len(self.contexts)
        known[known] = self.contexts[column[known]] == seen[known]
        weight = _weight(times[known], len(contexts), self.chance[column[known]])
        rows = self.holders.take(column[known][weight > 0])
        scaled = np.repeat(weight[weight > 0] / (np.linalg.norm(weight) or 1), rows.sizes)
        return np.bincount(rows.items, scaled * rows.values, size)


def _weight(times: Array, total: Array | int, chance: Array) -> Array:
    """A context that was met once may be an accident, so it counts for half."""
    return np.maximum(np.log(times / total / chance), 0) * times / (times + 1)


@dataclass(frozen=True, eq=False, repr=False)
class Profiles(Stored):
    """The phrases of the lexicon that a text uses, numbered by rising code."""

    codes: Array
    entry: Array  # the first of each in the lexicon
    uses: Ragged  # the positions of some of its uses
    count: Array  # of all its uses
    grammar: Table
    topic: Table

    @classmethod
    def of(cls, lexicon: Lexicon, text: Concordance) -> Profiles:
        codes, entry, start, length = mentions(lexicon, text)
        order = np.argsort(entry, kind="stable")
        first = np.flatnonzero(firsts(entry[order]))
        count = np.diff(first, append=len(order))
        used = np.flatnonzero(count >= _FEWEST_USES)
        used = used[np.argsort(codes[entry[order[first[used]]]])]
        sizes = np.minimum(count[used], _MOST_USES)
        phrase = np.repeat(np.arange(len(used)), sizes)
        turn = np.arange(len(phrase)) - offsets(sizes)[phrase]
        taken = order[first[used][phrase] + turn * count[used][phrase] // sizes[phrase]]
        around = surroundings(text, start[taken], start[taken] + length[taken])
        grammar, topic = (Table.of(phrase[rows], contexts, len(used)) for rows, contexts in around)
        entries = entry[order[first[used]]]
        return cls(codes[entries], entries, Ragged(offsets(sizes), start[taken]), count[used], grammar, topic)


def phrase_codes(phrases: list[str]) -> tuple[Array, Array]:
    """The code of each phrase, or 0 if it is not looked for; and the codes of what longer ones begin with."""
    split = [phrase.split() for phrase in phrases]
    sizes = np.array(
        [len(each) * (len(each) <= _LONGEST and not FUNCTION_WORDS.issuperset(each)) for each in split], int
    )
    codes, openings = np.zeros(len(split), np.uint64), []
    for i in range(_LONGEST):
        rows = np.flatnonzero(sizes > i)
        openings.append(codes[rows] if i else codes[:0])
        codes[rows] = mixed(codes[rows], np.array([code(split[row][i]) for row in rows.tolist()], np.uint64))
    return codes, np.concatenate(openings)


def mentions(lexicon: Lexicon, text: Concordance) -> tuple[Array, Array, Array, Array]:
    """The code of each entry, then the entry, start and length of the longest phrase wherever one starts."""
    codes, openings = phrase_codes(lexicon.phrases.all)
    known, first = np.unique(np.concatenate([codes, openings, np.zeros(1, np.uint64)]), return_index=True)
    entries = np.where((first < len(codes)) & (known != 0), first, -1).astype(np.int32)
    opens = np.isin(known, openings)

    def look_up(wanted: Array) -> tuple[Array, Array]:
        at, found = looked_up(known, wanted)
        return np.where(found, entries[at], -1), found & opens[at]

    entry, going = (each[text.tokens] for each in look_up(text.codes))
    length = np.ones(len(entry), np.int8)
    start = np.flatnonzero(going)
    running = text.codes[text.tokens[start]]
    for i in range(1, _LONGEST):
        running = mixed(running, text.codes[text.tokens[start + i]])
        found, going = look_up(running)
        entry[start[found >= 0]], length[start[found >= 0]] = found[found >= 0], i + 1
        start, running = start[going], running[going]
    for i in range(1, _LONGEST):
        entry[np.flatnonzero(length > i) + i] = -1
    start = np.flatnonzero(entry >= 0).astype(np.int32)
    return codes, entry[start], start, length[start]
