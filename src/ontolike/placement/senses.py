"""Split the uses of a word into senses, so that the novel does not drag the creature to the wrong place."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.language.concordance import pattern, spread
from ontolike.measures.embeddings import unit
from ontolike.placement.terms import Term
from ontolike.placement.usage import MOST_SENTENCES, Usage

_FEWEST, _LEAST_SHARE = 6, 0.15  # of the sentences, for a sense of its own
_MOST_SENSES = 4
_MOST_ALIKE = 0.36  # how alike two senses' sentences may be, against how alike each sense's own are


def split(term: Term, usage: Usage | None) -> list[tuple[Term, float]]:
    """Each sense with its share of the sentences: common words before names, and then the commonest first."""
    total = len(term.sentences)
    fewest = max(_FEWEST, _LEAST_SHARE * total)
    groups = _by_capitals(term, fewest)
    if usage and usage.embedded and len(groups[0]) >= 2 * fewest:
        vectors = np.zeros((total, usage.embedded.concepts.shape[1]), np.float32)
        common = spread(groups[0], MOST_SENTENCES)
        vectors[common] = usage.vectors(_with(term, common))
        share, waiting, done = len(groups[0]) / len(common), [common], list[Array]()
        while waiting:
            rows = waiting.pop(0)
            side = (
                halved(vectors[rows], fewest / share) if len(waiting) + len(done) + len(groups) < _MOST_SENSES else None
            )
            if side is None:
                done.append(rows)
            else:
                waiting += [rows[side], rows[~side]]
        sized = [(rows, share * len(rows)) for rows in sorted(done, key=len, reverse=True)]
        sized += [(rows, len(rows)) for rows in groups[1:]]
    else:
        sized = [(rows, len(rows)) for rows in groups]
    return [(_with(term, spread(rows, MOST_SENTENCES)), size / total) for rows, size in sized]


def _with(term: Term, rows: Array) -> Term:
    return replace(term, sentences=tuple(term.sentences[row] for row in rows))


def _by_capitals(term: Term, fewest: float) -> list[Array]:
    """A word that is sometimes a name, as in a title, has another sense there."""
    mention = pattern(term.label, term.pos)
    matches = (mention.search(sentence) for sentence in term.sentences)
    named = np.array([bool(match and match.start() > 1 and match[0].istitle()) for match in matches])
    if len(named) - named.sum() < _FEWEST:
        return [np.arange(len(named))]
    return [np.flatnonzero(~named), *[np.flatnonzero(named)] * int(named.sum() >= fewest)]


def halved(vectors: Array, fewest: float) -> Array | None:
    """One side of the best split of some unit vectors in two, if the sides have little in common."""
    centred = vectors - vectors.mean(axis=0)
    side = centred @ np.linalg.svd(centred, full_matrices=False)[2][0] > 0
    for _ in range(10):
        if min(side.sum(), (~side).sum()) < fewest:
            return None
        centres = unit(np.array([vectors[side].sum(axis=0), vectors[~side].sum(axis=0)]))
        side = vectors @ (centres[0] - centres[1]) > 0
    sizes = np.array([side.sum(), (~side).sum()])
    if sizes.min() < fewest:
        return None
    sums = np.array([vectors[side].sum(axis=0), vectors[~side].sum(axis=0)])
    within = ((sums**2).sum(axis=1) - sizes) / (sizes * (sizes - 1))
    between = sums[0] @ sums[1] / sizes.prod()
    # Any few vectors can be cut so that the sides look unlike, which the last term allows for.
    return side if within.min() > 0 and between + 0.4 / len(vectors) < _MOST_ALIKE * np.sqrt(within.prod()) else None
