"""Choose and order the pairs of a survey, by the criteria of Bernstein and others."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
import polars as pl

from ontolike.errors import OptionError, listing, require_whole
from ontolike.kernels.arrays import Array
from ontolike.measures.making import measure
from ontolike.model.ontology import Concepts, Ontology

MOST_PAIRS = 5000
REQUIRED = ("near", "far", "ancestor", "same")
_SHARING: dict[str, tuple[str, dict[str, Any]]] = {
    "name": ("name", {}),
    "text": ("tfidf", {"related": False}),
    "parts": ("vector", {}),
}
_POOL, _SEEDS_A_PAIR, _LEAST_SEEDS, _MOST_SEEDS = 5000, 4, 150, 3000
_RANKS = [0, 2, 7, 25, 80]  # the neighbours that are offered for each concept, so that some are close and some not
_REUSE = 0.25  # the part of the range by which a pair may miss its level, rather than show a concept again
_MOST_PARTS = 12

_notes = logging.getLogger("ontolike")


def design_survey(
    ontology: Ontology, pairs: int = 30, *, extra: int = 0, among: Iterable[str] | None = None, seed: int = 0
) -> pl.DataFrame:
    """The pairs to ask about, in order, spread over the range of similarity.

    pairs: how many everyone is asked. They include a near pair, a far one, an ancestor with a descendant, and a
        concept with itself; the rest share a name, text or parts.
    extra: how many more are in a second, optional block.
    among: the concepts to choose from, such as `ontology.under(id)`. Those with a definition are preferred.

    The columns are pair, block, kind, similarity (by `blend_lite`), and for each of a and b its id, label,
    definition and parts. Show respondents neither kind nor similarity.
    """
    for name, number, least in (("pairs", pairs, len(REQUIRED)), ("extra", extra, 0), ("seed", seed, 0)):
        require_whole(name, number, least)
    if pairs + extra > MOST_PAIRS:
        raise OptionError(f"A survey can have {MOST_PAIRS:,} pairs at most, not {pairs + extra:,}.")
    random = np.random.default_rng(seed)
    pool = _pool(ontology, among, pairs + extra)
    if len(pool) < 2:
        raise OptionError("A survey needs at least two concepts to choose from.")
    seeds = random.permutation(pool)[: np.clip(_SEEDS_A_PAIR * (pairs + extra), _LEAST_SEEDS, _MOST_SEEDS)]
    offered = list(_offers(ontology, seeds, pool, random))
    kinds, ends = np.array([kind for kind, _, _ in offered]), np.array([pair for _, *pair in offered], np.int32)
    similarity = measure(ontology, "blend_lite").pairs(*(Concepts(ontology, side.copy()) for side in ends.T))
    chosen = _chosen(kinds, ends, similarity, pairs + extra, random)
    if len(chosen) < pairs + extra:
        _notes.warning("These concepts make only %s suitable pairs.", len(chosen))
    if lacking := [kind for kind in REQUIRED if kind not in kinds[chosen]]:
        _notes.warning("These concepts make no pair of the kind %s.", listing(lacking))
    blocks = [_ordered(block, kinds, ends, random) for block in (chosen[:pairs], chosen[pairs:])]
    rows: list[dict[str, Any]] = []
    for block, members in enumerate(blocks, 1):
        for offer in members:
            row = {"pair": len(rows) + 1, "block": block, "kind": str(kinds[offer]), "similarity": similarity[offer]}
            for side, concept in zip("ab", random.permutation(ends[offer]).tolist(), strict=True):
                row |= {f"{side}_{key}".removesuffix("_id"): text for key, text in card(ontology, concept).items()}
            rows.append(row)
    return pl.DataFrame(rows, infer_schema_length=None).with_columns(pl.col(pl.Null).cast(pl.String))


def sheet(design: pl.DataFrame) -> pl.DataFrame:
    """What a respondent fills in, and `read_ratings` reads back."""
    empty = [pl.lit(None, pl.String).alias(name) for name in ("rating", "basis", "comment")]
    sides = [f"{side}_{part}" for part in ("definition", "parts") for side in "ab"]
    return design.select("pair", "block", "a_label", "b_label", *empty, *sides, "a", "b")


def card(ontology: Ontology, concept: int) -> dict[str, Any]:
    """What a respondent is shown of a concept."""
    it, facts, frames = ontology[ontology.names.ids[concept]], ontology.facts, ontology.frames
    parts = []
    for row in frames.parts(np.array([concept])).items.tolist():
        value = frames.value(row, concept)
        shown = f"{facts.property_label(facts.property[row]).replace('_', ' ')}: {value.label or value}"
        parts.append((value.inherited_from is not None, shown + (f" ({value.count:g})" if value.count else "")))
    listed = [shown for _, shown in sorted(parts, key=lambda part: part[0])]
    more = [f"and {len(listed) - _MOST_PARTS} more"] * (len(listed) > _MOST_PARTS)
    return {
        "id": it.id,
        "label": it.label or it.id,
        "definition": it.definition,
        "parts": "; ".join(listed[:_MOST_PARTS] + more) or None,
    }


def _pool(ontology: Ontology, among: Iterable[str] | None, wanted: int) -> Array:
    """The concepts that a person can judge, as long as there are plenty of those."""
    pool = np.arange(len(ontology), dtype=np.int32) if among is None else np.unique(ontology.resolve(among).numbers)
    labelled, defined = (np.diff(texts.zeros) > 1 for texts in (ontology.names.labels, ontology.definitions))
    for wish in (labelled, ontology.hierarchy.parents.sizes > 0, defined):
        if wish[pool].sum() >= 4 * wanted:
            pool = pool[wish[pool]]
    return pool


def _offers(ontology: Ontology, seeds: Array, pool: Array, random: Any) -> Iterator[tuple[str, int, int]]:
    hierarchy, allowed = ontology.hierarchy, np.zeros(len(ontology), bool)
    allowed[pool] = True
    yield "same", seeds[0], seeds[0]
    for seed in seeds.tolist():
        above = hierarchy.ancestors[seed]
        siblings = [child for parent in hierarchy.parents[seed] for child in hierarchy.children[parent][:200]]
        for kind, others in (
            ("near", np.setdiff1d(np.array(siblings, int), above)),
            ("ancestor", above[above != seed]),
        ):
            yield from ((kind, seed, other) for other in random.permutation(others[allowed[others]])[:1])
    rows, columns = Concepts(ontology, seeds), random.permutation(pool)[:_POOL]
    few = Concepts(ontology, columns[:200].copy())
    furthest = columns[np.asarray(measure(ontology, "path").matrix(rows, few)).argmin(axis=1)]
    apart = measure(ontology, "path").pairs(rows, Concepts(ontology, furthest))
    far = (apart <= np.quantile(apart, 0.25)) & (seeds != furthest)
    yield from (("far", seed, other) for seed, other in zip(seeds[far], furthest[far], strict=True))
    for kind, (name, options) in _SHARING.items():
        scores = np.asarray(measure(ontology, name, **options).matrix(rows, Concepts(ontology, columns)))
        for seed, row in zip(seeds, scores, strict=True):
            sharing = np.flatnonzero((row > (0.3 if kind == "name" else 0)) & (columns != seed))
            closest = columns[sharing[np.argsort(-row[sharing], kind="stable")]]
            yield from ((kind, seed, closest[rank]) for rank in _RANKS if rank < len(closest))
    for seed in seeds:
        yield from (("other", seed, other) for other in random.choice(pool, min(len(pool), 3), False) if other != seed)


def _chosen(kinds: Array, ends: Array, similarity: Array, count: int, random: Any) -> list[int]:
    """First the required kinds. Then the others take turns, each aiming at one of evenly spaced levels."""
    low, high = np.quantile(similarity[kinds != "same"], [0.01, 0.995])
    level = (similarity - low) / max(high - low, 1e-9)
    keys = ends.min(axis=1).astype(np.int64) << 32 | ends.max(axis=1)
    concepts, at = np.unique(ends, return_inverse=True)
    at, uses, spent = at.reshape(-1, 2), np.zeros(len(concepts)), np.zeros(len(kinds))
    of_kind = {kind: kinds == kind for kind in dict.fromkeys(kinds.tolist())}
    chosen: list[int] = []

    def take(costs: Array, aim: float) -> None:
        costs = costs + spent + np.abs(level - aim) + _REUSE * uses[at].sum(axis=1)
        if np.isfinite(costs[best := int(costs.argmin())]):
            chosen.append(best)
            spent[keys == keys[best]] = np.inf
            uses[at[best]] += 1

    for kind, aim in zip(REQUIRED, (0.8, 0.0, 0.7, 1.0), strict=True):
        take(np.where(kinds == kind, 0, np.inf), aim)
    last_resort = ~np.isin(kinds, list(_SHARING)) * 2.0
    turns = cycle([of_kind[kind] for kind in _SHARING if kind in of_kind] or [0])
    # Steps of the golden ratio leave every stretch of the list evenly spread, and so both blocks.
    for aim in (random.random() + np.arange(count - len(chosen)) * 0.6180339887) % 1:
        take(last_resort - 0.1 * next(turns), aim)
    return chosen


def _ordered(block: list[int], kinds: Array, ends: Array, random: Any) -> list[int]:
    """The near and far pairs come first, to show the range. The concept with itself tests attention, so comes late.

    The rest are shuffled, with no concept twice in a row if that can be helped.
    """
    by_kind = Counter(kinds[block].tolist())
    first = [next(each for each in block if kinds[each] == kind) for kind in ("near", "far") if by_kind[kind]]
    same = [each for each in block if kinds[each] == "same"]
    waiting = [each for each in random.permutation(np.array(block, int)).tolist() if each not in first + same]
    waiting[2 * len(waiting) // 3 : 2 * len(waiting) // 3] = same
    order = first
    while waiting:
        recent = set(ends[order[-1]]) if order else set()
        order.append(waiting.pop(next((i for i, each in enumerate(waiting) if recent.isdisjoint(ends[each])), 0)))
    return order
