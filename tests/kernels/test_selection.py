import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontolike.kernels.compiling import ledger
from ontolike.kernels.selection import closest


@pytest.mark.parametrize("compiled", [False, True])
@given(
    seed=st.integers(0, 99),
    shape=st.sampled_from([(1, 700), (3, 9)]),
    k=st.integers(1, 10),
    limit=st.sampled_from([None, 0.7]),
    distance=st.booleans(),
)
def test_the_closest_come_first_with_ties_by_column_and_nan_last(compiled, seed, shape, k, limit, distance):
    chance = np.random.default_rng(seed)
    tile = chance.choice([-2.5, -0.0, 0.0, 0.7, math.nan, *chance.normal(size=seed)], shape).astype(np.float32)
    sign = 1 if distance else -1
    expected = []
    for i, row in enumerate(tile):
        kept = [j for j, score in enumerate(row) if limit is None or sign * score <= sign * np.float32(limit)]
        expected += [(i, j) for j in sorted(kept, key=lambda j: math.inf if math.isnan(row[j]) else sign * row[j])[:k]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ledger, "forced", compiled)
        assert list(zip(*closest(tile, k, limit, distance=distance), strict=True)) == expected
