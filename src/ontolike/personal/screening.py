"""Find the raters who were careless, or who changed their method on the way. A flag is a reason to look, no more."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ontolike.kernels.arrays import Array, firsts
from ontolike.kernels.ranks import centred_ranks, with_columns
from ontolike.personal.fitting import Training

CARELESS, CHANGED = "careless", "changed method"

_LEAST = 8  # ratings in any stretch that is judged
_SHUFFLES = 300
_MOST_SHUFFLED = 400  # ratings of one person; of more, an even sample is tested


def flags(training: Training) -> list[dict[str, str]]:
    """The rater, the flag and the reason, for each finding."""
    votes, raters = training.votes, training.ratings.raters
    if len(raters) < 2:
        return []
    others, bases = votes.of_others(votes.evened), training.ratings.table["basis"].to_numpy()
    agreement = np.array([with_columns(votes.value[rows], others[rows, None])[0] for rows in votes.by_rater.values()])
    usual = float(np.nanmedian(agreement)) if not np.isnan(agreement).all() else 0.0
    found = []
    for rater, rows in votes.by_rater.items():
        values, scores = votes.value[rows], training.scores[votes.pair[rows]]
        careless = [
            *_same_answers(values),
            *_missed_identity(values, ~training.pairs.distinct[votes.pair[rows]]),
            *_unrelated(values, others[rows], scores, usual),
        ]
        changed = [*_changed_basis(bases[rows]), *_changed_measure(values, others[rows], scores, training.measures)]
        flag, reasons = (CARELESS, careless) if careless else (CHANGED, changed)
        found += [{"rater": raters[rater], "flag": flag, "reason": " ".join(reasons)}] * bool(reasons)
    return found


def _same_answers(values: Array) -> Iterator[str]:
    """A run that the rest of the person's answers make very unlikely, and that is a good part of them all."""
    if len(values) < _LEAST:
        return
    starts = np.flatnonzero(firsts(values))
    lengths = np.diff(starts, append=len(values))
    start, length = starts[lengths.argmax()], int(lengths.max())
    rest = len(values) - length
    share = ((values == values[start]).sum() - length + 1) / (rest + 2)
    if length >= max(_LEAST, len(values) / 4) and (rest < 3 or rest * share**length < 1e-3):
        yield f"Gave the same answer {length} times in a row, of {len(values)}."


def _missed_identity(values: Array, identical: Array) -> Iterator[str]:
    if identical.any() and values[identical].min() <= 0.5:
        yield "Rated a concept with itself in the lower half of the scale."


def _unrelated(values: Array, others: Array, scores: Array, usual: float) -> Iterator[str]:
    """Someone who follows a measure that the others do not follow is unusual, not careless."""

    def lost(part: slice) -> bool:
        count = len(values[part])
        with_others = with_columns(values[part], others[part, None], _LEAST)[0]
        with_measure = np.nan_to_num(with_columns(values[part], scores[part])).max()
        return bool(with_others < min(usual / 3, 2 / math.sqrt(count)) and with_measure < 3 / math.sqrt(count))

    half = len(values) // 2
    if usual < 0.3 or len(values) < 2 * _LEAST:
        return
    if lost(slice(None)):
        yield f"Agrees with neither the other raters ({with_columns(values, others[:, None])[0]:.2f}) nor any measure."
    elif lost(slice(half, None)):
        early, late = (with_columns(values[part], others[part, None])[0] for part in (slice(half), slice(half, None)))
        if math.atanh(min(early, 0.999)) - math.atanh(max(late, -0.999)) > 3 * math.sqrt(2 / (half - 3)):
            yield f"Agreement with the other raters fell from {early:.2f} in the first half to {late:.2f}."


def _cuts(count: int) -> list[int]:
    return sorted({cut for cut in (count // 3, count // 2, 2 * count // 3) if _LEAST <= cut <= count - _LEAST})


def _changed_basis(bases: Array) -> Iterator[str]:
    given = [basis for basis in bases if basis is not None]
    for cut in sorted(_cuts(len(given)), key=lambda cut: abs(2 * cut - len(given))):
        (early, before), (late, after) = (Counter(part).most_common(1)[0] for part in (given[:cut], given[cut:]))
        if early != late and before >= 0.75 * cut and after >= 0.75 * (len(given) - cut):
            yield f"Reported {early} as the basis at first, and {late} later."
            return


def _changed_measure(values: Array, others: Array, scores: Array, names: Sequence[str]) -> Iterator[str]:
    """A shift from one measure to another that shuffling the person's ratings seldom produces.

    The other raters' mean is taken off first, so that a change in the kind of pair is not held against anyone.
    """
    step = -(-len(values) // _MOST_SHUFFLED)
    values, others, scores = values[::step], others[::step], scores[::step]
    if not (cuts := _cuts(len(values))):
        return
    own, theirs, measures = centred_ranks(values[None])[0], centred_ranks(others[None])[0], centred_ranks(scores.T).T
    leanings = (own - theirs * (own @ theirs))[:, None] * measures
    random = np.random.default_rng(0)
    orders = np.vstack([np.arange(len(own)), random.random((_SHUFFLES, len(own))).argsort(axis=1)])
    centred = leanings - leanings.mean(axis=0)
    shifts = np.array([np.ptp((orders < cut) @ centred, axis=1) / math.sqrt(cut * (len(own) - cut)) for cut in cuts])
    if (shifts.max(axis=0)[1:] >= shifts[:, 0].max()).mean() > 0.01:
        return
    cut = cuts[int(shifts[:, 0].argmax())]
    early, late = (np.nan_to_num(with_columns(values[part], scores[part])) for part in (slice(cut), slice(cut, None)))
    first, second = int(early.argmax()), int(late.argmax())
    if min(early[first] - early[second], late[second] - late[first]) > 0.2:
        yield (
            f"Followed {names[first]} ({early[first]:.2f}) for about {cut * step} ratings, "
            f"and then {names[second]} ({late[second]:.2f})."
        )
