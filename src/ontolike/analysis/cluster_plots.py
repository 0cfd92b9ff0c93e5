"""A heat map and a 2-D map of clusters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ontolike.analysis.pictures import TEXT, Picture, shortened
from ontolike.kernels.arrays import Array, firsts

if TYPE_CHECKING:
    import polars as pl

_ALL_LABELS = 60  # things, up to which a heat map names every row
_NAMED = 20  # clusters, the first of which get a name and a colour
_PIXELS = 1000
_TSNE_FROM = 30


class Layout(NamedTuple):
    apart: Array  # distances
    order: Array  # for each row of the result, its row in `apart`
    leaves: Array  # the rows of `apart` in the order of the tree
    top: float | None  # the similarity at distance 0; None for a measure that is a distance
    measure: str


def heat_map(layout: Layout, table: pl.DataFrame) -> Picture:
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    count, known = len(layout.order), table.head(len(layout.order))
    group, place = known["cluster"].to_numpy(), np.argsort(layout.leaves)[layout.order]
    leaders = np.flatnonzero(firsts(group))
    shown = np.lexsort((place, place[leaders][group - 1]))
    drawn = layout.order[shown][np.linspace(0, count - 1, min(count, _PIXELS)).round().astype(int)]
    cells = layout.apart[np.ix_(drawn, drawn)]
    if layout.top is not None:
        cells = layout.top - cells
    figure = Figure((8, 8.6))
    axes = figure.subplots()
    colours = "Blues_r" if layout.top is None else "Blues"
    image = axes.imshow(cells, cmap=colours, extent=(0, count, count, 0), interpolation="nearest")
    figure.colorbar(image, location="bottom", shrink=0.4, pad=0.02).set_label(layout.measure, **TEXT)
    starts = np.flatnonzero(firsts(group[shown]))
    sizes = np.diff(starts, append=count)
    for start, size in zip(starts.tolist(), sizes.tolist(), strict=True):
        if size > count / 200:
            axes.add_patch(Rectangle((start, start), size, size, fill=False, edgecolor="#d55e00", linewidth=1))
    axes.yaxis.tick_right()
    if count <= _ALL_LABELS:
        axes.set_yticks(np.arange(count) + 0.5, [_name(known, row) for row in shown.tolist()], **TEXT)
        for label, row in zip(axes.get_yticklabels(), shown, strict=True):
            label.set_fontweight("bold" if row in leaders else "normal")
    else:
        large = np.flatnonzero(sizes >= count / _ALL_LABELS)
        names = [_cluster_name(known, int(leaders[group[shown[start]] - 1])) for start in starts[large]]
        labels = [f"{name} ({size:,})" for name, size in zip(names, sizes[large], strict=True)]
        axes.set_yticks(starts[large] + sizes[large] / 2, labels, **TEXT)
    axes.set_xticks([])
    return _titled(figure, axes, layout, table)


def scatter(layout: Layout, table: pl.DataFrame, seed: int) -> Picture:
    from matplotlib import colormaps
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    known = table.head(len(layout.order))
    group, points = known["cluster"].to_numpy(), _coordinates(layout.apart, seed)[layout.order]
    palette = colormaps["tab20"](np.r_[0:_NAMED:2, 1:_NAMED:2])
    colours = np.vstack([palette, (0.85, 0.85, 0.85, 1)])[np.minimum(group - 1, _NAMED)]
    area = np.full(len(known), np.clip(6000 / len(known), 4, 60))
    if "p_value" in known.columns:
        strength = -np.log10(np.maximum(known["p_value"].fill_null(1).to_numpy(), 1e-300))
        area *= 0.4 + 3 * strength / max(strength.max(), 1)
    figure = Figure((8, 8))
    axes = figure.subplots()
    marks = axes.scatter(points[:, 0], points[:, 1], s=area, c=colours, edgecolors="white", linewidths=0.3)
    marks.set_urls([f"#row{row}" for row in range(len(known))])
    keys, leaders = [], np.flatnonzero(firsts(group))[:_NAMED].tolist()
    for number, row in enumerate(leaders, 1):
        axes.annotate(str(number), tuple(points[row]), ha="center", va="center", fontweight="bold", **TEXT)
        keys.append(Line2D([], [], marker="o", linestyle="", color=tuple(colours[row])))
    names = [f"{number}  {_cluster_name(known, row)}" for number, row in enumerate(leaders, 1)]
    for text in axes.legend(keys, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False).get_texts():
        text.set(**TEXT)
    axes.set(xticks=[], yticks=[])
    return _titled(figure, axes, layout, table)


def _coordinates(apart: Array, seed: int) -> Array:
    """By t-SNE; for a few things by classical scaling, which keeps large distances too."""
    count = len(apart)
    if count >= _TSNE_FROM and apart.any():
        from sklearn.manifold import TSNE

        perplexity = min(30, count / 4)
        return TSNE(metric="precomputed", init="random", perplexity=perplexity, random_state=seed).fit_transform(apart)
    if count == 1 or not apart.any():
        return np.zeros((count, 2))
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ apart**2 @ centring / 2)
    return vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))


def _name(table: pl.DataFrame, row: int) -> str:
    id, label = table["id"][row], table["label"][row]
    # A gene is known by its symbol, and anything with a code for an id by its label.
    return shortened(label if label and (":" in id or "theme_id" not in table.columns) else id)


def _cluster_name(table: pl.DataFrame, leader: int) -> str:
    if "theme_id" not in table.columns:
        return _name(table, leader)
    return f"{_name(table, leader)}: {shortened(table['theme_label'][leader] or table['theme_id'][leader])}"


def _titled(figure: Any, axes: Any, layout: Layout, table: pl.DataFrame) -> Picture:
    title = f"{len(layout.order):,} in {table['cluster'].drop_nulls().n_unique():,} clusters, by {layout.measure}"
    axes.set_title(title, parse_math=False, fontsize=11)
    tips = [shortened(f"{id} {label or ''}", 200) for id, label in table.select("id", "label").iter_rows()]
    return Picture(figure, title, table, tips)
