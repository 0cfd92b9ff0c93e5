"""Ways to make one score for two sets out of the scores of their members."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ontolike.kernels.compiling import ADD, MAX, MIN


class Combiner(NamedTuple):
    """Each member is matched with the other set by `inner`, and a set's matches are reduced by `outer`.

    `finish` takes those of the first set and of the second, and the sizes of the two.
    """

    summary: str
    inner: int
    outer: int
    finish: Callable[[Any, Any, Any, Any], Any]
    both_ways: bool = True  # whether `finish` uses the second set's matches
    symmetric: bool = True


COMBINERS = {
    "bma": Combiner(
        "The mean of the two directions' mean best matches", MAX, ADD, lambda a, b, m, n: a / (2 * m) + b / (2 * n)
    ),
    "bma_pooled": Combiner("All best matches in one mean", MAX, ADD, lambda a, b, m, n: (a + b) / (m + n)),
    "bma_max": Combiner("The closer direction", MAX, ADD, lambda a, b, m, n: np.maximum(a / m, b / n)),
    "bma_min": Combiner("The further direction", MAX, ADD, lambda a, b, m, n: np.minimum(a / m, b / n)),
    "query": Combiner(
        "The mean best match of the first set's members", MAX, ADD, lambda a, b, m, n: a / m, False, False
    ),
    "max": Combiner("The closest pair of members", MAX, MAX, lambda a, b, m, n: a, False),
    "min": Combiner("The furthest pair of members", MIN, MIN, lambda a, b, m, n: a, False),
    "mean": Combiner("The mean over all pairs of members", ADD, ADD, lambda a, b, m, n: a / (m * n), False),
    "hausdorff": Combiner("The worst of all best matches", MAX, MIN, lambda a, b, m, n: np.minimum(a, b)),
}
BEST_SENSE = COMBINERS["max"]
