"""A dense matrix of scores with its names."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array
from ontolike.kernels.memory import most_bytes
from ontolike.measures.operands import Side

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_CORNER = 12
_ALWAYS_FITS = 64 << 20  # bytes


@dataclass(frozen=True, eq=False, repr=False)
class Matrix:
    """`np.asarray` takes it without a copy, and it is indexed like an array."""

    values: Array
    _rows: Side
    _columns: Side
    provenance: dict[str, Any]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __getitem__(self, index: Any) -> Any:
        return self.values[index]

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        within = f" in {self.aspect}" if self.aspect else ""
        return f"<{self.shape[0]:,} x {self.shape[1]:,} scores by {self.provenance['measure']}{within}>\n{self.values}"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.values.dtype

    @property
    def rows(self) -> list[str]:
        return self._rows.names[0]

    @property
    def columns(self) -> list[str]:
        return self._columns.names[0]

    @property
    def aspect(self) -> str | None:
        """The GO namespace that items were compared in."""
        return self.provenance.get("aspect")

    def to_polars(self) -> pl.DataFrame:
        """A column `subject_id`, and one for each column of the matrix."""
        return described(grid(self.rows, self.columns, self.values), self.provenance)

    def to_pandas(self) -> pd.DataFrame:
        """With the ids as its index and columns, and the provenance in `attrs`."""
        try:
            import pandas as pd
        except ImportError:
            raise OptionError("This needs pandas. Install it with: pip install pandas") from None
        frame = pd.DataFrame(self.values, self.rows, self.columns)
        frame.attrs = dict(self.provenance)
        return frame

    def _repr_html_(self) -> str:
        """The top left corner, shaded by score."""
        corner = self.values[:_CORNER, :_CORNER]
        rows, columns = (side.naming(np.arange(min(len(side), _CORNER))) for side in (self._rows, self._columns))
        most = float(np.max(np.abs(corner), initial=1e-9, where=np.isfinite(corner)))
        lines = ["<th></th>" + "".join(_heading(*each) for each in zip(*columns, strict=True))]
        for id, label, scores in zip(*rows, corner.tolist(), strict=True):
            shades = np.nan_to_num(np.clip(np.array(scores) / most, 0, 1)) / 2
            cells = (
                f'<td style="background:rgba(0,114,178,{shade:.2f})">{score:.3f}</td>'
                for score, shade in zip(scores, shades, strict=True)
            )
            lines.append(_heading(id, label) + "".join(cells))
        about = ", ".join(f"{key}: {value}" for key, value in self.provenance.items())
        table = "".join(f"<tr>{line}</tr>" for line in lines)
        return f"<table>{table}</table><small>{self.shape[0]:,} x {self.shape[1]:,}; {escape(about)}</small>"


def _heading(id: str, label: str) -> str:
    return f'<th title="{escape(label)}">{escape(id)}</th>'


def described(frame: pl.DataFrame, provenance: dict[str, Any]) -> pl.DataFrame:
    """The same frame, with the attribute `provenance`. Frames that are derived from it do not have one."""
    vars(frame)["provenance"] = provenance
    return frame


def grid(rows: list[str], columns: list[str], values: Array) -> pl.DataFrame:
    import polars as pl

    if len({"subject_id", *columns}) <= len(columns):
        raise OptionError("A grid needs a different name for each column. Remove the repeats from the list.")
    return pl.from_numpy(values, columns, orient="row").insert_column(0, pl.Series("subject_id", rows, pl.String))


def allocate(shape: tuple[int, int], out: Any) -> Array:
    """Memory for a dense matrix: the caller's if it fits, or else new."""
    if out is not None:
        given = np.asarray(out) if isinstance(out, Matrix | np.ndarray) else None
        if given is None or given.shape != shape or given.dtype != np.float32 or not given.flags.carray:
            raise OptionError(f"out must be a writable, C-contiguous float32 array of shape {shape}.")
        return given
    size = 4 * shape[0] * shape[1]
    try:
        if size > _ALWAYS_FITS and size > most_bytes():
            raise MemoryError
        return np.empty(shape, np.float32)
    except MemoryError:
        raise OptionError(
            f"A dense matrix of {shape[0]:,} x {shape[1]:,} needs {size / 2**30:,.1f} GB, more than there is. "
            "Use stream() or `ontolike matrix`, which work tile by tile and can keep only the closest pairs."
        ) from None
