"""What a learned measure consists of, and its file: JSON that holds names and numbers only."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

import ontolike
from ontolike.errors import FileError
from ontolike.readers.saving import saving

FORMAT, VERSION = "ontolike-model", 1
METHODS = ("blend", "clusters")
SHIPPED = ("blend", "blend_lite")
SOURCES = ("weights", "concept", "like_concept", "like_pair", "pair", "level", "slope", "noise")  # of a member's errors
_LARGEST = 1 << 29  # bytes; ten million ratings

Name = Sequence[Any]  # an id or a word, and a part of speech or None


@dataclass(frozen=True)
class Layer:
    """A Term: pairs of positions in `things`, and four amounts for each, or seven with embeddings."""

    things: list[Name]
    pairs: list[list[int]]
    amounts: list[list[float]]


@dataclass(frozen=True)
class Panel:
    """The group's ratings, from which a rater's own model is made when it is asked for."""

    things: list[Name] = field(default_factory=list)
    pairs: list[list[int]] = field(default_factory=list)
    raters: dict[str, dict[str, list[Any]]] = field(default_factory=dict)  # the lists pair, rating and perhaps task


@dataclass(frozen=True)
class Saved:
    method: str
    fitted_on: dict[str, Any]  # the ontology, its release and relations, and counts of ratings
    measures: list[str]
    embedding: str | None
    rater: str | None = None
    task: str | None = None
    # Of a blend:
    weights: dict[str, dict[str, list[float]]] = field(default_factory=dict)  # by kind and feature: plain, and bent
    bias: float = 0.0
    layers: list[Layer] = field(default_factory=list)
    spread: float | None = None  # of the group's ratings
    scale: list[float] | None = None  # the ends of theirs
    variances: dict[str, float] | None = None  # of a member around the group
    half_life: float | None = None
    panel: Panel = field(default_factory=Panel)
    # Of the paper's method:
    measure: str | None = None
    clusters: list[dict[str, Any]] = field(default_factory=list)  # the measure and the raters of each
    tree: dict[str, Any] | None = None  # a cluster; or a trait, its threshold or value, and the trees `yes` and `no`

    @property
    def rated(self) -> list[Layer | Panel]:
        """The parts that name concepts."""
        return [*self.layers, self.panel]

    def to_json(self) -> str:
        parts = vars(self) | {"layers": [vars(layer) for layer in self.layers], "panel": vars(self.panel)}
        empty = asdict(Saved(self.method, {}, [], None))
        parts = {key: value for key, value in parts.items() if key in _REQUIRED or value != empty[key]}
        whole = {"format": FORMAT, "version": VERSION, "written_by": ontolike.__version__} | parts
        lines = (f" {json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in whole.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def write(self, path: str | os.PathLike[str]) -> None:
        with saving(path) as file:
            file.write(self.to_json().encode())

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Saved:
        try:
            if (file := Path(path).expanduser()).stat().st_size > _LARGEST:
                raise FileError(f"{path} is past the limit of {_LARGEST >> 20} MB for a model. Check the path.")
            content = file.read_bytes()
        except OSError as error:
            raise FileError(f"Cannot read the model {path}: {error.strerror}. Make one with `ontolike fit`.") from None
        return cls.from_json(content, str(path))

    @classmethod
    def shipped(cls, name: str) -> Saved:
        return cls.read(Path(ontolike.__file__).parent / "data" / f"{name}.json")

    @classmethod
    def from_json(cls, content: str | bytes, name: str = "The model") -> Saved:
        try:
            parts = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise FileError(f"{name} is cut off or is not a model: {error}. Make one with `ontolike fit`.") from None
        if not isinstance(parts, dict) or parts.get("format") != FORMAT:
            raise FileError(f"{name} is not a model of ontolike. Make one with `ontolike fit`.")
        if parts.get("version") not in range(1, VERSION + 1):
            raise FileError(f"{name} is a model of version {parts.get('version')}. Upgrade ontolike to open it.")
        try:
            known: dict[str, Any] = {key: value for key, value in parts.items() if key in cls.__dataclass_fields__}
            layers, panel = [Layer(**layer) for layer in parts.get("layers", [])], Panel(**parts.get("panel", {}))
            saved = replace(cls(**known), layers=layers, panel=panel)
            saved._check()
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise FileError(f"{name} is a damaged model ({error}). Fit it again.") from None
        return saved

    def _check(self) -> None:
        _require(self.method in METHODS, "method")
        _require(isinstance(self.fitted_on, dict), "fitted_on")
        _require(all(isinstance(name, str) and name not in SHIPPED for name in self.measures), "measures")
        _require(all(isinstance(text, str | None) for text in (self.embedding, self.rater, self.task)), "names")
        weights = [pair for of_kind in self.weights.values() for pair in of_kind.values()]
        _require(_is_table([[self.bias, 0], self.scale or [0, 1], *weights], 2), "weights")
        positive = [self.spread or 1, self.half_life or 1, *(self.variances or {}).values()]
        _require(self.variances is None or set(self.variances) == set(SOURCES), "variances")
        _require(all(0 < number < math.inf for number in positive), "variances")
        for part in self.rated:
            _require(all(isinstance(name, str) and isinstance(pos, str | None) for name, pos in part.things), "things")
            _require(_is_table(part.pairs, 2, below=len(part.things)), "pairs")
        for layer in self.layers:
            fits = _is_table(layer.amounts, 4) or (bool(self.embedding) and _is_table(layer.amounts, 7))
            _require(fits and len(layer.amounts) == len(layer.pairs), "amounts")
        for rated in self.panel.raters.values():
            _require(len({len(column) for column in rated.values()}) == 1, "ratings")
            _require(_is_table([rated["rating"]], len(rated["pair"])), "ratings")
            _require(_is_table([rated["pair"]], len(rated["pair"]), below=len(self.panel.pairs)), "ratings")
        if self.method == "clusters":
            chosen = [self.measure, *(cluster["measure"] for cluster in self.clusters)]
            _require(all(name in (*self.measures, "embedding") for name in chosen), "measure")
            _require(all(isinstance(cluster["raters"], list) for cluster in self.clusters), "clusters")
            _require(self.tree is None or _is_tree(self.tree, len(self.clusters)), "tree")


_REQUIRED = ("method", "fitted_on", "measures", "embedding")


def _require(sound: bool, part: str) -> None:
    if not sound:
        raise ValueError(f"see its {part}")


def _is_table(rows: list[Any], width: int, below: int | None = None) -> bool:
    """Of finite numbers; with `below`, of positions in a list of that length."""
    if not len(rows):
        return True
    table = np.array(rows)
    if table.shape[1:] != (width,) or table.dtype.kind not in ("if" if below is None else "i"):
        return False
    return bool(np.isfinite(table).all() if below is None else ((table >= 0) & (table < below)).all())


def _is_tree(node: Mapping[str, Any], clusters: int) -> bool:
    if "trait" not in node:
        return isinstance(node["cluster"], int) and 0 <= node["cluster"] < clusters
    asks = isinstance(node["trait"], str) and ("equals" in node or isinstance(node["above"], int | float))
    return asks and _is_tree(node["yes"], clusters) and _is_tree(node["no"], clusters)
