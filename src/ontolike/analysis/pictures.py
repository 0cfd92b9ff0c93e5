"""A drawing that shows in a notebook and saves as PNG, SVG, PDF or HTML."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontolike.errors import not_one_of
from ontolike.readers.saving import saving

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf", "html")
# Labels are users' text, in which a dollar sign starts no formula.
TEXT: dict[str, Any] = {"parse_math": False, "fontsize": 8}
_STYLE = (
    "body{font:14px system-ui,sans-serif;margin:2em}svg{max-width:100%;height:auto}table{border-collapse:collapse}"
    "td,th{padding:.2em .8em;text-align:left;border-bottom:1px solid #ddd}tr:target{background:#fe9}"
)


def format_of(path: Any) -> str:
    ending = Path(path).suffix[1:].lower()
    if ending not in FORMATS:
        raise not_one_of("ending for a plot", ending, FORMATS)
    return ending


def shortened(text: str, most: int = 42) -> str:
    text = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())
    return text if len(text) <= most else text[: most - 1] + "…"


@dataclass(frozen=True, repr=False)
class Picture:
    figure: Figure  # Matplotlib's, to adjust before saving
    title: str
    table: pl.DataFrame | None = None  # follows the drawing in HTML
    tips: Sequence[str] = ()  # for a mark that links to #rowN, what shows under the pointer

    def __repr__(self) -> str:
        return f"<Picture: {self.title}>"

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png")

    def save(self, path: Any) -> None:
        """In the format that the ending names."""
        content = self.to_bytes(format_of(path))
        with saving(path) as file:
            file.write(content)

    def saved(self, path: Any) -> Picture:
        if path is not None:
            self.save(path)
        return self

    def to_bytes(self, format: str) -> bytes:
        if format == "html":
            return self._page().encode()
        from matplotlib import rc_context

        content, undated = io.BytesIO(), {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "ontolike"}), warnings.catch_warnings():
            if format == "svg":  # whose text the viewer draws, in its own fonts
                warnings.filterwarnings("ignore", "Glyph")
            self.figure.savefig(content, format=format, dpi=150, bbox_inches="tight", metadata=undated)
        return content.getvalue()

    def _page(self) -> str:
        """It needs no script and fetches nothing."""
        drawing = self.to_bytes("svg").decode()
        drawing = re.sub(
            r'<a xlink:href="#row(\d+)"[^>]*>',
            lambda link: f'<a xlink:href="#row{link[1]}"><title>{escape(self.tips[int(link[1])])}</title>',
            drawing[drawing.index("<svg") :],
        )
        rows = []
        if self.table is not None:
            rows.append("<tr>" + "".join(f"<th>{escape(name)}</th>" for name in self.table.columns) + "</tr>")
            for number, row in enumerate(self.table.iter_rows()):
                cells = (
                    "" if each is None else f"{each:.3g}" if isinstance(each, float) else str(each) for each in row
                )
                rows.append(f'<tr id="row{number}">' + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>")
        head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(self.title)}</title>'
        return "\n".join([head, f"<style>{_STYLE}</style>", drawing, "<table>", *rows, "</table></html>\n"])
