"""Draw the ancestors of two things, and which of them they share."""

from __future__ import annotations

import textwrap
from typing import Any

import numpy as np

from ontolike.analysis.pictures import TEXT, Picture, shortened
from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array, distinct
from ontolike.measures.batches import concepts_in
from ontolike.measures.measure import Measure
from ontolike.model.hierarchy import Hierarchy

MOST_CONCEPTS = 300
_COLOURS = {1: "#cfe5f5", 2: "#fbe0c3", 3: "#d5ebd0"}  # of the first thing's ancestors, the second's, and both
_SWEEPS = 4


def ancestor_graph(measure: Measure, a: Any, b: Any, path: Any = None) -> Picture:
    """The two and their ancestors, with the one that decides the score in bold. `path` is a file to save it in."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    ontology, why = measure.ontology, measure.explain(a, b)
    hierarchy, names = ontology.hierarchy, ontology.names
    own = [concepts_in(measure.side([measure.case(thing)], "error").batch) for thing in (a, b)]
    first, second = (distinct(hierarchy.ancestors.take(concepts).items) for concepts in own)
    concepts = np.union1d(first, second)
    if not 0 < len(concepts) <= MOST_CONCEPTS:
        raise OptionError(f"A graph shows 1 to {MOST_CONCEPTS} concepts, and these have {len(concepts):,} ancestors.")
    whose = np.isin(concepts, first) + 2 * np.isin(concepts, second)
    x, y = _placed(hierarchy, concepts, np.array([0, -1, 1, 0])[whose]), -hierarchy.depth[concepts]
    figure = Figure((max(5, 1.75 * (np.ptp(x) + 1)), 0.8 * (np.ptp(y) + 1)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(x.min() - 0.5, x.max() + 0.5), ylim=(y.min() - 0.5, y.max() + 0.5))
    axes.set_axis_off()
    boxes = []
    for at, concept in enumerate(concepts.tolist()):
        label = textwrap.wrap(shortened(names.labels[concept], 48), 26)[:2]
        box = {"boxstyle": "round", "facecolor": _COLOURS[whose[at]], "edgecolor": "#333"}
        box["linewidth"] = 1.8 if concept in own[0] or concept in own[1] else 0.4  # type: ignore[assignment]
        text = "\n".join(dict.fromkeys([*label, shortened(names.ids[concept], 26)]))
        weight = "bold" if names.show(concept) == why.get("ancestor") else "normal"
        boxes.append(axes.text(x[at], y[at], text, ha="center", va="center", bbox=box, fontweight=weight, **TEXT))
    for at, concept in enumerate(concepts.tolist()):
        for up in np.searchsorted(concepts, hierarchy.parents[concept]).tolist():
            line = {"arrowstyle": "->", "color": "#777", "linewidth": 0.7}
            axes.annotate(
                "", (0.5, -0.15), (x[at], y[at]), xycoords=boxes[up], textcoords="data", arrowprops=line, zorder=1
            )
    keys = [Patch(color=colour) for colour in _COLOURS.values()]
    whom = [shortened(why["a"], 60), shortened(why["b"], 60), "both"]
    for each in axes.legend(keys, whom, loc="upper center", bbox_to_anchor=(0.5, 0), frameon=False).get_texts():
        each.set(**TEXT)
    title = f"{measure.name}: {why['score']:.4g}"
    axes.set_title(title, parse_math=False, fontsize=11)
    return Picture(figure, title).saved(path)


def _placed(hierarchy: Hierarchy, concepts: Array, side: Array) -> Array:
    """Across each level, a concept goes near its parents and children, which keeps lines from crossing."""
    parents, depth = hierarchy.parents.take(concepts), hierarchy.depth[concepts]
    linked = np.eye(len(concepts))
    linked[parents.owners(), np.searchsorted(concepts, parents.items)] = 1
    linked, x = np.maximum(linked, linked.T), side.astype(float)
    for _ in range(_SWEEPS):
        for level in (np.flatnonzero(depth == each) for each in distinct(depth)):
            wish = linked[level] @ x / linked[level].sum(axis=1) + side[level]
            x[level[np.argsort(wish, kind="stable")]] = np.arange(len(level)) - (len(level) - 1) / 2
    return x
