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
    noise: float = 0.1,
    finer: float = 0.092,
    near: float = 0.067,
    rarity: float = 0.9,
    breadth: float = 0.37,
    near_breadth: float = 1.5,
    unstated: float = 0.49,
    weight: float = 0.92,
    overlap: float = 1.2,
    length: float = 0.36,
    coverage: float = 7.6,
    absent: float = 1.0,
    denied: float = 3.8,
    checklist: float = 1.8,
    described: float = 0.92,
    cohort: float = 0.26,
) -> Scorer:
    """How well the second set, an item, accounts for the first, a case. It uses frequencies and excluded findings."""
    constants = {name: value for name, value in locals().items() if name != "setting"}
    from ontolike.measures.diagnosis import Constants, Likelihood

    return Likelihood(setting, Constants(**constants))
