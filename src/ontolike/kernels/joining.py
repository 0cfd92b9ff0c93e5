"""Put rows after rows."""

import numpy as np

from ontolike.kernels.arrays import Ragged


def joined_rows(first: Ragged, second: Ragged) -> Ragged:
    """With values only if both have them."""
    values = None if first.values is None or second.values is None else np.append(first.values, second.values)
    return Ragged(
        np.append(first.starts, first.starts[-1] + second.starts[1:]), np.append(first.items, second.items), values
    )
