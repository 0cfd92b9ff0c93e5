"""A study as one HTML page. Every text passes through `_tag`, which escapes it."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

Figures = Mapping[str, Any]

_SHADES = ("#ffffff", "#f0cd6e", "#1d2733", "#e8eaed")  # under 0.5, under 0.7, the rest, and unknown
_MOST_CELLS_ACROSS = 80  # beyond which the matrix is a picture
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_STYLE = f"""
body {{ font: 16px/1.5 system-ui, sans-serif; color: #1d2733; background: #fff; max-width: 62rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: break-word }}
h1 {{ margin-bottom: 0 }} h2 {{ margin: 2.5rem 0 .3rem; font-size: 1.2rem }}
.note {{ color: #566270; font-size: .9rem; margin: .3rem 0 .8rem }}
.advice {{ background: #f1f5fa; border-radius: 8px; padding: 1rem 1rem 1rem 2.2rem }}
.advice li {{ margin: .25rem 0 }} .advice li:first-child {{ font-weight: 600 }}
.wide {{ overflow-x: auto }} table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
.figures {{ width: 100%; font-size: .92rem }} .figures th {{ color: #566270; font-weight: 600 }}
.figures td, .figures th {{ text-align: left; padding: .35rem .9rem .35rem 0; border-bottom: 1px solid #e1e5ea }}
.figure {{ white-space: nowrap }} .figure small {{ color: #566270 }}
.bar {{ display: block; position: relative; width: 9rem; height: .6rem; background: #eef1f5 }}
.bar i, .bar b {{ position: absolute; height: 100%; background: #a9c3e3 }} .bar b {{ width: 3px; background: #1f5aa6 }}
.matrix {{ font-size: 10px; line-height: 1 }} .matrix td {{ min-width: 11px; height: 11px; padding: 0;
  border: 1px solid #d9dde2 }}
.matrix th {{ font-weight: 400; text-align: right; padding: 0 3px; white-space: nowrap }}
.matrix thead th {{ vertical-align: bottom; padding: 3px 0 }}
.matrix thead span {{ writing-mode: vertical-rl; rotate: 180deg }}
.matrix .left {{ border-left: 2px solid #1f5aa6 }} .matrix .top td {{ border-top: 2px solid #1f5aa6 }}
img {{ max-width: 100% }} .key {{ padding: 0 .5em; margin: 0 .3em 0 .8em; border: 1px solid #c5cbd3 }}
{" ".join(f".s{i} {{ background: {shade} }}" for i, shade in enumerate(_SHADES))}
* {{ print-color-adjust: exact }}
"""


class _Markup(str):
    """HTML that is safe as it stands."""


def _tag(element: str, /, *children: object, **attributes: object) -> _Markup:
    inner = "".join(each if isinstance(each, _Markup) else escape(str(each)) for each in children)
    given = "".join(f' {key.rstrip("_")}="{escape(str(value))}"' for key, value in attributes.items() if value)
    return _Markup(f"<{element}{given}>" + ("" if element == "img" else f"{inner}</{element}>"))


def page(figures: Figures) -> str:
    about = " ".join(filter(None, [figures["ontology"], figures["release"]]))
    counts = "{ratings:,} ratings of {pairs:,} pairs; raters: {raters:,}".format(**figures["counts"])
    body = [
        _tag("h1", "Which measure agrees with these people?"),
        _note(f"{about}. {counts}. Made by ontolike {figures['written_by']}."),
        _tag("ul", *(_tag("li", line) for line in figures["advice"]), class_="advice"),
        *_held_out(figures),
        *_measures(figures),
        *_matrix(figures["matrix"], figures["counts"]["raters"]),
        *_clusters(figures),
        *_lists(figures),
    ]
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_tag('title', f'Study of ratings: {about}')}<style>{_STYLE}</style></head>\n{_tag('body', *body)}</html>\n"
    )


def _note(*text: object) -> _Markup:
    return _tag("p", *text, class_="note")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> _Markup:
    head = _tag("thead", _tag("tr", *(_tag("th", name) for name in header)))
    body = _tag("tbody", *(_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows))
    return _tag("div", _tag("table", head, body, class_="figures"), class_="wide")


def _number(value: float | None, form: str = ".3f") -> str:
    return "" if value is None else format(value, form)


def _estimate(row: Figures | None, form: str = ".3f") -> object:
    if not row or row["spearman"] is None:
        return ""
    interval = _tag("small", f" {row['low']:{form}} to {row['high']:{form}}")
    return _tag("span", format(row["spearman"], form), interval, class_="figure")


def _bar(row: Figures) -> object:
    if row["spearman"] is None:
        return ""
    low, middle, high = (min(1, max(0, row[key])) for key in ("low", "spearman", "high"))
    span = _tag("i", style=f"left:{low:.1%};width:{high - low:.1%}")
    return _tag("span", span, _tag("b", style=f"left:{middle:.1%}"), class_="bar")


def _held_out(figures: Figures) -> list[_Markup]:
    raters = f" by {figures['folds']['raters']} of raters" if figures["folds"]["raters"] > 1 else ""
    rivals = {"single": "best single measure", "group": "group model"}
    rows = (
        (
            row["name"],
            _estimate(row),
            _bar(row),
            _estimate(row["gain"], "+.3f"),
            rivals[row["over"]] * bool(row["gain"]),
        )
        for row in figures["held_out"]
    )
    return [
        _tag("h2", "Held-out agreement"),
        _note(
            f"The mean Spearman correlation with a rater, in {figures['folds']['pairs']} folds of pairs{raters}. "
            "Everything is chosen and fitted without the ratings that judge it. Intervals are 95%, by bootstrap."
        ),
        _table(["Method", "Spearman", "0 to 1", "Gain", "Over the"], rows),
    ]


def _measures(figures: Figures) -> list[_Markup]:
    people = {"between_raters": "Another rater", "with_mean_of_others": "The mean of the other raters"}
    rows: list[Sequence[object]] = [
        (_tag("em", name), _estimate(row), _bar(row), "", "", "")
        for key, name in people.items()
        if (row := figures["agreement"][key])
    ]
    for row in filter(lambda row: row["varies"], figures["measures"]):
        p = "< 0.001" if row["p"] is not None and row["p"] < 0.001 else _number(row["p"])
        further = _number(row["with_mean_rating"]), _number(row["against_raters"], "+.3f"), p
        rows.append((row["measure"], _estimate(row), _bar(row), *further))
    constant = ", ".join(row["measure"] for row in figures["measures"] if not row["varies"])
    return [
        _tag("h2", "Measures against raters"),
        _note(
            "No measure here was fitted to these ratings. A distance has its sign turned. The last two columns ask, "
            "by a paired t-test, whether a measure agrees with a rater more or less than another rater does.",
            f" These give every pair the same score: {constant}." * bool(constant),
        ),
        _table(["Measure", "With a rater", "0 to 1", "With the mean rating", "Against a rater", "p"], rows),
    ]


def _matrix(matrix: Figures, raters: int) -> list[_Markup]:
    values, names = np.array(matrix["spearman"], float), [*matrix["raters"], *matrix["measures"]]
    shades = np.where(np.isnan(values), 3, np.digitize(np.abs(values), [0.5, 0.7]))
    blocks = [*matrix["clusters"], *[-1] * len(matrix["measures"])]
    borders = [i for i in range(1, len(blocks)) if blocks[i] != blocks[i - 1]]
    keys = ["under 0.5", "0.5 to 0.7", "0.7 and over", "too few pairs in common, or no variation"]
    sample = f" It shows a random {len(matrix['raters'])} of the raters." * (len(matrix["raters"]) < raters)
    drawn = (
        _cells(values, shades, names, borders)
        if len(names) <= _MOST_CELLS_ACROSS
        else _picture(matrix, shades, borders)
    )
    return [
        _tag("h2", "Spearman matrix"),
        _note(
            f"Raters by cluster, and then measures.{sample} Absolute correlation:",
            *(part for i, key in enumerate(keys) for part in (_tag("span", class_=f"key s{i}"), key)),
        ),
        _tag("div", drawn, class_="wide"),
    ]


def _cells(values: Any, shades: Any, names: list[str], borders: list[int]) -> _Markup:
    def cell(i: int, j: int) -> _Markup:
        title = "" if np.isnan(values[i, j]) else f"{names[i]}, {names[j]}: {values[i, j]:.2f}"
        return _tag("td", class_=f"s{shades[i, j]}" + " left" * (j in borders), title=title)

    head = _tag("tr", _tag("th"), *(_tag("th", _tag("span", name[:20])) for name in names))
    rows = (
        _tag("tr", _tag("th", name[:20]), *(cell(i, j) for j in range(len(names))), class_="top" * (i in borders))
        for i, name in enumerate(names)
    )
    return _tag("table", _tag("thead", head), _tag("tbody", *rows), class_="matrix")


def _picture(matrix: Figures, shades: Any, borders: list[int]) -> _Markup:
    """Measures are drawn wider than raters, so that their names fit."""
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure

    raters, measures = len(matrix["raters"]), matrix["measures"]
    edges = np.cumsum([0, *[1] * raters, *[max(1, raters / 55)] * len(measures)])
    figure = Figure(figsize=(9, 9), layout="constrained")
    axes = figure.subplots()
    axes.pcolormesh(edges, edges, shades, cmap=ListedColormap(_SHADES), vmin=-0.5, vmax=3.5)
    for border in edges[borders]:
        axes.axhline(border, color="#1f5aa6", linewidth=1)
        axes.axvline(border, color="#1f5aa6", linewidth=1)
    starts = [0, *borders]
    middles = [*((edges[starts[:-1]] + edges[starts[1:]]) / 2), *((edges[raters:-1] + edges[raters + 1 :]) / 2)]
    labels = [*(f"cluster {matrix['clusters'][start] + 1}" for start in starts[:-1]), *measures]
    axes.set_xticks(middles, labels, rotation=90, fontsize=8)
    axes.set_yticks(middles, labels, fontsize=8)
    axes.set(ylim=(edges[-1], 0), aspect="equal")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    source = "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
    return _tag("img", src=source, alt="The shaded matrix. Its numbers are in the JSON form of this study.")


def _clusters(figures: Figures) -> list[_Markup]:
    if not (clusters := figures["clusters"]):
        return []
    rows = (
        (i, each["measure"], _number(each["spearman"]), _folded(len(each["raters"]), ", ".join(each["raters"])))
        for i, each in enumerate(clusters, 1)
    )
    parts = [
        _tag("h2", "Clusters"),
        _note(
            "Each rater joins the measure that they agree with best. The same ratings chose the clusters and give "
            "this column, so it flatters them: what clusters are worth is in the held-out table."
        ),
        _table(["Cluster", "Best measure", "Spearman, not held out", "Raters"], rows),
        _tag("h2", "Decision tree"),
    ]
    if not (tree := figures["tree"]):
        return [*parts, _note("There is none, since the ratings hold no demographics or reported bases that vary.")]
    accuracy = (
        f"Grown from {', '.join(tree['traits'])}. Leave-one-out accuracy: {tree['leave_one_out_accuracy']:.0%}, "
        f"against {tree['largest_cluster_share']:.0%} for always naming the largest cluster."
    )
    return [*parts, _note(accuracy), _tag("ul", *_branches(tree["root"], clusters, "Everyone"))]


def _folded(summary: object, text: str) -> _Markup:
    return _tag("details", _tag("summary", summary), text)


def _branches(node: Figures, clusters: Sequence[Figures], lead: str) -> list[_Markup]:
    if "trait" not in node:
        measure = _tag("strong", clusters[node["cluster"]]["measure"])
        return [_tag("li", f"{lead}: cluster {node['cluster'] + 1}, ", measure, f" ({node['raters']} raters)")]
    test = f"is {node['equals']}" if "equals" in node else f"is above {node['above']:.3g}"
    below = [
        *_branches(node["yes"], clusters, f"If {node['trait']} {test}"),
        *_branches(node["no"], clusters, "If not"),
    ]
    return below if lead == "Everyone" else [_tag("li", f"{lead}:", _tag("ul", *below))]


def _lists(figures: Figures) -> list[_Markup]:
    parts = []
    if figures["counts"]["raters"] > 1:
        flagged = [(row["rater"], row["flag"], row["reason"]) for row in figures["flags"]]
        listed = _table(["Rater", "Flag", "Reason"], flagged) if flagged else _note("Nobody is flagged.")
        parts += [_tag("h2", "Raters to look at"), listed]
    if lost := figures["unresolved"]:
        rows = ((row["a"] or "", row["b"] or "", row["ratings"], row["line"], row["reason"]) for row in lost)
        parts += [_tag("h2", "Pairs left out"), _table(["A", "B", "Ratings", "Line", "Reason"], rows)]
    return parts
