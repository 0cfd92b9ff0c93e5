"""How often chance does as well: p-values by seeded sampling."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ontolike.errors import OptionError, not_one_of, require_whole
from ontolike.kernels.arrays import Array, Ragged, distinct
from ontolike.kernels.threads import slices
from ontolike.measures.batches import SETS, Batch, Groups, concepts_in, flattened, level, only_concepts, take
from ontolike.measures.details import details
from ontolike.measures.measure import Measure
from ontolike.measures.operands import Side
from ontolike.measures.results import described
from ontolike.measures.streams import Cut, Job
from ontolike.model.ontology import Concepts

if TYPE_CHECKING:
    import polars as pl

MOST_SAMPLES = 10_000_000
_TIE = 1e-6  # scores agree between routes to this, and a tie counts against significance
_FEW = 1000  # candidates, up to which every sample is scored against all of them
_POOL, _POOLS = 1000, 8
_AT_ONCE = 1 << 22  # sampled members, or pairs of them


def p_values(
    measure: Measure,
    query: Any,
    among: Any = None,
    k: int | None = 10,
    *,
    excluded: Any = None,
    min_score: float | None = None,
    samples: int = 10_000,
    seed: int = 0,
    correction: str = "max",
) -> pl.DataFrame:
    """`search`, with the share of random queries that score as well: `p_value`, and `p_adjusted` for all candidates.

    A random query has as many concepts as the real one, each drawn as often as the items are annotated to it.

    among: by default the measure's annotated items, or else all concepts.
    correction: "max", the share of random queries whose best candidate scores as well; "bh"; or "bonferroni".
    """
    import polars as pl

    _check(samples, seed, correction, ["max", "bh", "bonferroni"])
    job = measure.job([measure.case(query, excluded)], measure.setting.population if among is None else among, "error")
    if not len(job.side):
        raise OptionError("There are no candidates. Name some concepts or items to search among.")
    _, best, scores = job.cells(slice(0, 1), Cut(len(job.side) if k is None else k, min_score))
    sign = -1 if measure.record.distance else 1
    bar = sign * job.fill(slice(0, 1))[0] - _TIE

    def beaten(tested: Job, bars: Array, count: int) -> tuple[Array, Array]:
        """For each column, the p-value of its bar; and that of each result's bar against the best of all columns."""
        own, by_any = np.zeros(len(bars)), np.zeros(len(best))
        for queries in _random_queries(measure, job, count, seed):
            null = replace(tested, rows=Side(queries, job.rows.naming))
            for _, tile in null.each_block(null.fill):
                tile *= sign
                own += (tile >= bars).sum(axis=0)
                by_any += len(tile) - np.searchsorted(np.sort(tile.max(axis=1)), bar[best])
        return (own + 1) / (count + 1), (by_any + 1) / (count + 1)

    if not len(best):
        p = adjusted = np.zeros(0)
    elif correction == "bh" or len(job.side) <= max(_FEW, len(best)):
        every, adjusted = beaten(job, bar, samples)
        p = every[best]
        adjusted = adjusted if correction == "max" else _adjusted(every, correction, len(every))[best]
    else:
        shown = job.side.take(best)
        p = beaten(measure.job(job.rows, shown), bar[best], samples)[0]
        if correction == "max":
            adjusted = np.maximum(p, beaten(job, bar, max(samples // 10, min(samples, 100)))[1])
        else:
            adjusted = _adjusted(p, correction, len(job.side))
    found = job.side.table_of(best).hstack(pl.DataFrame({"score": scores, "p_value": p, "p_adjusted": adjusted}))
    return described(found, measure.provenance | {"samples": samples, "seed": seed, "correction": correction})


def cohesion(
    measure: Measure, groups: Any, among: Any = None, *, samples: int = 10_000, seed: int = 0, correction: str = "bh"
) -> pl.DataFrame:
    """For a group, or a mapping of named groups, the mean score of its pairs and how often a random group does as well.

    among: what random groups are drawn from, by default all annotated items; for groups of concepts, all concepts in
        their GO namespaces or parts of speech.
    correction: over the groups, "bh" or "bonferroni".
    """
    import polars as pl

    _check(samples, seed, correction, ["bh", "bonferroni"])
    named = groups if isinstance(groups, Mapping) else {"group": groups}
    sides = {str(name): _distinct(measure, name, members) for name, members in named.items()}
    if not sides:
        raise OptionError("There are no groups. Name at least one.")
    if among is None and all(level(side.batch) != SETS for side in sides.values()):
        division = measure.ontology.division
        used = np.concatenate([division[concepts_in(side.batch)] for side in sides.values()])
        among = Concepts(measure.ontology, np.flatnonzero(np.isin(division, used)).astype(np.int32))
    population = measure.side(measure.setting.population if among is None else among, "error")
    sizes = np.array([len(side) for side in sides.values()])
    if sizes.max() > len(population):
        raise OptionError(f"A group of {sizes.max():,} cannot be drawn from {len(population):,}. Widen `among`.")
    scores = np.array([_mean_of_pairs(_square(measure, side.batch), None)[0] for side in sides.values()])
    sign, beaten, total = -1 if measure.record.distance else 1, np.zeros(len(sizes)), np.zeros(len(sizes))
    # A group drawn from a random pool is a random group, and a few small pools cost less than all pairs.
    random, width = np.random.default_rng(seed), min(len(population), max(_POOL, 2 * int(sizes.max())))
    whole = len(population) ** 2 <= _POOLS * width**2
    for share in np.array_split(np.arange(samples), 1 if whole else min(_POOLS, samples)):
        pool = np.arange(len(population)) if whole else np.sort(random.choice(len(population), width, replace=False))
        square = _square(measure, take(population.batch, pool))
        for size in distinct(sizes).tolist():
            for part in slices(len(share), _AT_ONCE // size**2):
                null = _mean_of_pairs(square, _draw(random, np.arange(len(pool)), part.stop - part.start, size))
                beaten[sizes == size] += (sign * null >= sign * scores[sizes == size, None] - _TIE).sum(axis=1)
                total[sizes == size] += null.sum()
    p = (beaten + 1) / (samples + 1)
    columns = {"group": list(sides), "size": sizes, "score": scores, "expected": total / samples, "p_value": p}
    frame = pl.DataFrame(columns | {"p_adjusted": _adjusted(p, correction, len(p))})
    return described(frame, measure.provenance | {"samples": samples, "seed": seed, "correction": correction})


def _check(samples: int, seed: int, correction: str, corrections: list[str]) -> None:
    require_whole("samples", samples, 1, MOST_SAMPLES)
    require_whole("seed", seed, 0)
    if correction not in corrections:
        raise not_one_of("correction", correction, corrections)


def _distinct(measure: Measure, name: object, members: Any) -> Side:
    """A member that is named twice would be paired with itself."""
    side = measure.side(members, "error")
    first = side.distinct(np.arange(len(side)))
    if len(first) < 2:
        raise OptionError(f"{name} has fewer than two members, and so no pairs to score. Leave it out.")
    return side.take(first)


def _random_queries(measure: Measure, job: Job, count: int, seed: int) -> Iterator[Groups]:
    """Any excluded findings stay as they are in the real query."""
    batch, annotations = job.rows.batch, measure.setting.annotations
    if not (only_concepts(batch) and only_concepts(job.side.batch)):
        raise OptionError("A p-value needs a query of concepts, since a random text or frame is not defined.")
    asked = flattened(batch)
    absent = details(asked)[0] == 0
    size = int(batch.members.sizes[0]) if isinstance(batch, Groups) and batch.level == SETS else 1
    urn = flattened(job.side.batch) if annotations is None else annotations.members
    pool = urn.items[details(urn)[0] != 0]
    if len(distinct(pool)) < size:
        raise OptionError(f"The candidates use fewer than {size} concepts, too few to draw random queries from.")
    random = np.random.default_rng(seed)
    for part in slices(count, _AT_ONCE // 16 // size):
        drawn = _draw(random, pool, part.stop - part.start, size)
        queries = Groups.of_concepts(SETS, _rows(drawn), measure.ontology.hierarchy.place)
        if absent.any():
            rows = _rows(np.hstack([drawn, np.tile(asked.items[absent], (len(drawn), 1))]))
            values = np.tile([(np.nan, 0)] * size + [(0, 0)] * int(absent.sum()), (len(drawn), 1))
            queries = replace(queries, details=rows.with_values(values))
        yield queries


def _rows(table: Array) -> Ragged:
    return Ragged(np.arange(len(table) + 1) * table.shape[1], table.ravel().astype(np.int32))


def _draw(random: np.random.Generator, urn: Array, count: int, size: int) -> Array:
    """Rows of distinct entries of the urn, rising. A repeat is drawn again."""
    drawn, unsettled = random.choice(urn, (count, size)), np.arange(count)
    while len(unsettled):
        rows = np.sort(drawn[unsettled], axis=1)
        repeats = rows[:, 1:] == rows[:, :-1]
        rows[:, 1:][repeats] = random.choice(urn, int(repeats.sum()))
        drawn[unsettled], unsettled = rows, unsettled[repeats.any(axis=1)]
    return drawn


def _square(measure: Measure, batch: Batch) -> Array:
    """All against all, with 0 for a thing with itself."""
    values = measure.matrix(Side(batch, lambda _: ([], []))).values
    np.fill_diagonal(values, 0)
    return values


def _mean_of_pairs(square: Array, groups: Array | None) -> Array:
    cells = square[None] if groups is None else square.take(groups[:, :, None] * len(square) + groups[:, None, :])
    return cells.sum(axis=(1, 2), dtype=float) / (cells.shape[1] * (cells.shape[1] - 1))


def _adjusted(p: Array, correction: str, tests: int) -> Array:
    if correction == "bonferroni":
        return np.minimum(p * tests, 1)
    from scipy.stats import false_discovery_control

    return false_discovery_control(p)
