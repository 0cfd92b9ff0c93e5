"""Scores as the distances that SciPy and scikit-learn take as precomputed."""

from __future__ import annotations

from typing import Any

import numpy as np

from ontolike.errors import OptionError, require_whole
from ontolike.kernels.arrays import Array
from ontolike.kernels.threads import slices
from ontolike.measures.measure import Measure
from ontolike.measures.operands import Side
from ontolike.measures.results import Matrix
from ontolike.measures.streams import Cut

_BLOCK = 512  # rows and columns that are mirrored at a time, within the processor's cache


def distances(measure: Measure, things: Any) -> Matrix:
    """A square matrix that is symmetric, finite, never negative and 0 on the diagonal.

    A similarity is taken from its upper bound or, if it has none, from the greatest score. An infinite distance
    becomes 1 more than the greatest finite one. Where the order of two things matters, both orders are averaged.
    """
    return distances_and_top(measure, things)[0]


def distances_and_top(measure: Measure, things: Any) -> tuple[Matrix, float]:
    """Also the similarity that became the distance 0."""
    matrix = measure.matrix(_known(measure, things))
    values, blocks = matrix.values, slices(len(matrix), _BLOCK)
    top = _convert(measure, values)
    for number, rows in enumerate(blocks):
        for columns in blocks[number:]:
            mean = (values[rows, columns] + values[columns, rows].T) / 2
            values[rows, columns], values[columns, rows] = mean, mean.T
    np.fill_diagonal(values, 0)
    return matrix, top


def neighbours(measure: Measure, things: Any, k: int = 15) -> Any:
    """A SciPy CSR matrix of distances, each row holding itself and its k nearest others, nearest first.

    That is the layout of scikit-learn's KNeighborsTransformer. Memory grows with the rows, not with their square.
    """
    from scipy.sparse import csr_matrix

    require_whole("k", k)
    job = measure.job(_known(measure, things))
    count = len(job.rows)
    kept = min(k + 1, count)
    columns, scores = np.empty((count, kept), np.int32), np.empty((count, kept), np.float32)
    for part, (_, nearest, scored) in job.each_block(lambda part: job.cells(part, Cut(kept))):
        columns[part], scores[part] = nearest.reshape(-1, kept), scored.reshape(-1, kept)
    _convert(measure, scores)
    # Ties, or a measure without bounds, may put a row's own column anywhere or nowhere.
    own = np.arange(count, dtype=np.int32)[:, None]
    others = np.argsort(columns == own, axis=1, kind="stable")[:, : kept - 1]
    columns = np.hstack([own, np.take_along_axis(columns, others, 1)])
    scores = np.hstack([np.zeros((count, 1)), np.take_along_axis(scores, others, 1)])
    return csr_matrix((scores.ravel(), columns.ravel(), np.arange(count + 1) * kept), (count, count))


def _known(measure: Measure, things: Any) -> Side:
    side = measure.side(things, "error")
    if not len(side):
        raise OptionError("The list is empty. Name the concepts or items to compare.")
    return side


def _convert(measure: Measure, scores: Array) -> float:
    record = measure.record
    if record.distance:
        np.minimum(scores, np.max(scores, initial=0, where=np.isfinite(scores)) + 1, out=scores)
        return 0.0
    top = record.high if np.isfinite(record.high) else float(scores.max())
    np.subtract(top, scores, out=scores)
    return top
