"""A measure for ranking diseases, or any annotated items, by the findings of a case."""

import math

from ontolike.measures.record import scored_by
from ontolike.measures.scorer import Scorer, Setting


@scored_by(
    "sum of weighted ln(noise + support of each finding) + excluded findings + coverage + prior",
    "",
    low=-math.inf,
    high=math.inf,
    symmetric=False,
)
def likelihood(
    setting: Setting,
    *,
    noise: float = 0.06,
    finer: float = 0.08,
    near: float = 0.04,
    rarity: float = 0.94,
    breadth: float = 0.91,
    near_breadth: float = 1.5,
    unstated: float = 0.47,
    weight: float = 0.77,
    overlap: float = 1.1,
    length: float = 0.31,
    coverage: float = 7.2,
    absent: float = 1.0,
    denied: float = 3.2,
    checklist: float = 1.6,
    described: float = 0.83,
    cohort: float = 0.28,
) -> Scorer:
    """How well the second set, an item, accounts for the first, a case. It uses frequencies and excluded findings."""
    constants = {name: value for name, value in locals().items() if name != "setting"}
    from ontolike.measures.diagnosis import Constants, Likelihood

    return Likelihood(setting, Constants(**constants))
