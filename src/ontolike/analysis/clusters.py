"""Group concepts or items, and name a representative of each group."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from ontolike.analysis.grouping import around_leaders, best_count, cut, tree_of
from ontolike.analysis.term_lists import read_list
from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array, Ragged, firsts
from ontolike.measures.batches import SETS, flattened, level, only_concepts
from ontolike.measures.details import details
from ontolike.measures.measure import Measure
from ontolike.measures.metric import distances_and_top
from ontolike.measures.operands import Side
from ontolike.measures.streams import Cut

if TYPE_CHECKING:
    from ontolike.analysis.cluster_plots import Layout
    from ontolike.analysis.pictures import Picture

MOST_THINGS = 20_000  # whose distances and tree take 5 GB
REDUNDANT = 0.5  # of the greatest score: terms at least this alike say much the same


class Clusters(pl.DataFrame):
    """A Polars frame with a row a thing. Frames derived from it keep its rows, but not its plots."""

    provenance: dict[str, Any]
    _layout: Layout | None = None

    def groups(self) -> pl.DataFrame:
        """A row a cluster. For enriched terms, this is the reduced list."""
        own = [name for name in ("p_value", "theme_id", "theme_label") if name in self.columns]
        shared = pl.col("representative", "representative_label", *own).first()
        return self.drop_nulls("cluster").group_by("cluster", maintain_order=True).agg(shared, size=pl.len())

    def heat_map(self, path: Any = None) -> Picture:
        """The scores of all pairs, with the clusters along the diagonal. A path ends in .png, .svg, .pdf or .html."""
        from ontolike.analysis.cluster_plots import heat_map

        return heat_map(self._whole(), self).saved(path)

    def map(self, path: Any = None, *, seed: int = 0) -> Picture:
        """A point a thing, with alike ones near each other."""
        from ontolike.analysis.cluster_plots import scatter

        return scatter(self._whole(), self, seed).saved(path)

    def _whole(self) -> Layout:
        if self._layout is None:
            raise OptionError("Only the result of cluster() itself can be drawn. Cluster this selection first.")
        return self._layout


def cluster(
    measure: Measure,
    items: Any = None,
    k: int | None = None,
    *,
    min_score: float | None = None,
    p_values: Any = None,
    unknown: str | None = None,
) -> Clusters:
    """Group a list, a mapping of named sets, a mapping from terms to p-values, or a table; by default, all items.

    k: the number of groups, by default the one with the best silhouette.
    min_score: instead, keep groups apart unless their mean score is this high; for a distance, this low.
    p_values: reduce redundancy. The most significant term represents all that score `min_score` with it, and so on.
    """
    from ontolike.analysis.cluster_plots import Layout

    if not isinstance(measure, Measure):
        raise OptionError("cluster takes the result of measure() first, and then the concepts or items.")
    Cut(k, min_score)
    if k is not None and min_score is not None:
        raise OptionError("Give either the number of groups or the score that joins them, not both.")
    things, p = read_list(measure, measure.setting.population if items is None else items, p_values)
    side = measure.side(things, unknown)
    rows = _distinct_known(side, p)
    if k is not None and k > len(rows):
        raise OptionError(f"{len(rows):,} things cannot make {k:,} groups.")
    known = side.take(rows)
    matrix, top = distances_and_top(measure, known)
    apart, p = matrix.values, None if p is None else np.nan_to_num(p[rows], nan=np.inf)
    tree, leaves = tree_of(apart)
    limit = None if min_score is None else (min_score if measure.record.distance else top - min_score) + 1e-6
    if p is not None and k is None:
        half = REDUNDANT * (float(apart.max()) if measure.record.distance else top - max(measure.record.low, 0))
        group = around_leaders(apart, np.argsort(p, kind="stable"), half + 1e-6 if limit is None else limit)
    else:
        joined = None if limit is None else len(rows) - int((tree[:, 2] <= limit).sum())
        group = cut(tree, leaves, k or joined or best_count(apart, tree, leaves))
    group, leader = _numbered(apart, group, p)
    scores = measure.pairs(known, known.take(leader[group]))
    leading = known.table[leader[group]]
    frame = known.table.with_columns(
        cluster=group + 1, representative=leading["id"], representative_label=leading["label"], score=scores
    )
    if p is not None:
        frame = frame.with_columns(p_value=pl.Series(p).replace(math.inf, None))
    if level(known.batch) == SETS and only_concepts(known.batch):
        frame = frame.hstack(_themes(measure, known, group)[group])
    order = np.lexsort((apart[np.arange(len(rows)), leader[group]], leader[group] != np.arange(len(rows)), group))
    unknowns = [] if side.missing is None else [side.table_of(side.missing)]
    result = Clusters(pl.concat([frame[order], *unknowns], how="diagonal"))
    result.provenance = matrix.provenance | {"clusters": len(leader)}
    result._layout = Layout(apart, order, leaves, None if measure.record.distance else top, measure.name)
    return result


def _distinct_known(side: Side, p: Array | None) -> Array:
    """The positions to cluster. Of those that name one thing, the most significant stands for all."""
    positions = np.arange(len(side)) if p is None else np.argsort(p, kind="stable")
    positions = positions if side.missing is None else positions[~np.isin(positions, side.missing)]
    if len(positions) > MOST_THINGS:
        raise OptionError(
            f"{len(positions):,} things are past the limit of {MOST_THINGS:,} for clustering. Choose fewer, or give "
            "the graph from neighbours() to a method of scikit-learn."
        )
    return side.distinct(positions)


def _numbered(apart: Array, group: Array, p: Array | None) -> tuple[Array, Array]:
    """Groups from 0, the most significant or else the largest first; and the member that represents each."""
    members = Ragged.from_pairs(int(group.max()) + 1, group, np.arange(len(group)))
    spread = np.empty(len(group))
    for own in map(members.__getitem__, range(len(members))):
        for row in own.tolist():
            spread[row] = apart[row, own].sum(dtype=float)
    # Among equal p-values the first leads, as it did when the groups were made.
    order = np.lexsort((spread.round(5) if p is None else p, group))
    leader = order[firsts(group[order])]
    ranked = np.lexsort((leader, -members.sizes if p is None else p[leader]))
    return np.argsort(ranked)[group], leader[ranked]


def _themes(measure: Measure, things: Side, group: Array) -> pl.DataFrame:
    """For each group of sets, the concept that most of it has and the fewest others do."""
    hierarchy, sets = measure.ontology.hierarchy, flattened(things.batch)
    present = details(sets)[0] != 0
    closed = Ragged.from_pairs(len(sets), sets.owners()[present], sets.items[present]).through(hierarchy.ancestors)
    keys, within = np.unique(group[closed.owners()].astype(np.int64) << 32 | closed.items, return_counts=True)
    owner, concept = keys >> 32, keys & 0xFFFFFFFF
    # The F-measure of taking the concept for the group; of equals, the deepest.
    fit = within / (np.bincount(group)[owner] + np.bincount(closed.items)[concept])
    order = np.lexsort((-hierarchy.depth[concept], -fit, owner))
    chosen, names = concept[order[firsts(owner[order])]], measure.ontology.names
    themes = pl.DataFrame({"theme_id": names.ids.take(chosen), "theme_label": names.labels.take(chosen)})
    return themes.with_columns(pl.col("theme_label").replace("", None))
