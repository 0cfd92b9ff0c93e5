"""Move a saved model towards one person."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.measures.learned.blended import Blended
from ontolike.measures.learned.posterior import LONER, Change, Evidence, Pairs, Variances, learn, likeliest
from ontolike.measures.learned.saved import Layer, Saved
from ontolike.measures.learned.targets import USUAL_SPREAD, evened, on_unit_scale, recency
from ontolike.readers.rated import name_of

_SAMPLE = 150  # of a person's latest ratings, from which their variances are estimated
_TRUST = 4
_UNKNOWN_LEVEL = 5.0  # the variance of the level, where the scale of the ratings is a guess


def personal_evidence(
    pairs: Pairs, values: Array, before: Array, spread: float, half_life: float | None = None
) -> Evidence:
    """From one person's ratings on the unit scale, the oldest first."""
    kept = np.flatnonzero(pairs.distinct)
    targets = evened(values[kept], spread) if len(kept) else values[kept]
    return Evidence(pairs.take(kept), targets, before[kept], recency(len(values), half_life)[kept], spread)


def personal_change(evidence: Evidence, among_group: Variances | None, *, scale_known: bool) -> Change:
    """A group shows how much its members differ. Without one, only this person's ratings can."""
    variances = among_group or LONER
    if not scale_known:
        variances = variances._replace(level=_UNKNOWN_LEVEL)
    if among_group is None:
        variances = likeliest([evidence.take(slice(-_SAMPLE, None))], variances, _TRUST)
    return learn(evidence, variances, rescale=False)


def adapted(
    scorer: Blended, pairs: Pairs, ratings: Array, scale: tuple[float, float] | None, half_life: float | None
) -> Blended:
    saved = scorer.saved
    values, spread = on_unit_scale(ratings, scale), saved.spread or USUAL_SPREAD
    evidence = personal_evidence(pairs, values, scorer.unsquashed(pairs), spread, half_life)
    variances = Variances(**saved.variances) if saved.variances else None
    return changed(scorer, saved, personal_change(evidence, variances, scale_known=scale is not None), pairs)


def changed(scorer: Blended, saved: Saved, change: Change, pairs: Pairs) -> Blended:
    """`saved` with the scorer's weights and layers after a change. Only a model without layers may be rescaled."""
    assert not (change.slope and saved.layers)
    ontology, things = scorer.ontology, pairs.things.things
    weights = (1 + change.slope) * scorer.weights + change.weights.reshape(scorer.weights.shape)
    new = [
        (Layer([name_of(ontology, things[each]) for each in used], term.pairs.tolist(), term.amounts.tolist()), term)
        for used, term in change.terms
    ]
    saved = replace(
        saved,
        weights=scorer.features.named(weights),
        bias=(1 + change.slope) * scorer.saved.bias + change.bias,
        layers=[layer for layer, _ in (*scorer.layers, *new)],
    )
    return Blended(ontology, saved, [*scorer.layers, *new])
