"""What a measure has to provide. Words, sets, threads, search and streaming are built on it, once for all."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from ontolike.errors import FileError
from ontolike.kernels.arrays import Array, Ragged, firsts
from ontolike.measures.information import Information, information
from ontolike.model.annotations import Annotations
from ontolike.model.ontology import Ontology

# What a scorer compares: concept numbers as int32; or, if it `takes` queries and some are present, an object array of
# concept numbers and queries; or, if it compares `whole_sets`, a Ragged of concept numbers.
Units: TypeAlias = Any
# Fills a float32 array, a row for each of the units and a column for each of those that it was prepared against.
Tiler: TypeAlias = Callable[[Units, Array], None]


@dataclass(frozen=True)
class Setting:
    """What a measure is built from, besides its own options."""

    ontology: Ontology
    annotations: Annotations | None = None
    ic_source: Any = "seco"
    log_base: float = math.e

    @cached_property
    def information(self) -> Information:
        return information(self.ontology, self.ic_source, self.log_base)

    @property
    def ic(self) -> Array:
        return self.information.values

    @property
    def population(self) -> Annotations | Ontology:
        """What a job works on unless it is told: the annotated items, or else all concepts."""
        return self.ontology if self.annotations is None else self.annotations

    @property
    def uses_ic(self) -> bool:
        return "information" in self.__dict__

    def require_ic(self, concepts: Array) -> None:
        """Refuse concepts whose score would depend on an IC that the table lacks."""
        if self.uses_ic and (lacking := self.information.lacking) is not None:
            for concept in concepts[lacking[concepts] >= 0][:1]:
                show = self.ontology.names.show
                above = f", an ancestor of {show(concept)}" if lacking[concept] != concept else ""
                raise FileError(f"The IC table lacks {show(lacking[concept])}{above}. Add it, or choose another IC.")


class Scorer(ABC):
    """Only `against` is required; the rest have defaults, which a scorer overrides to be faster or say more.

    Tilers and `pairs` are called from several threads at once.
    """

    takes: tuple[type, ...] = ()  # the kinds of query, Text or Frame, that it can score like a concept
    whole_sets = False  # whether it compares sets itself, rather than through a combiner
    # Whether whole sets come with their excluded members too, and with two columns of values: each member's frequency,
    # which is 0 if it is excluded and NaN if unknown, and the number of cases behind that, or 0.
    detailed = False
    tile_cells = 1 << 18  # how many cells a tiler is asked for at a time; this many stay in the processor's cache

    @abstractmethod
    def against(self, columns: Units) -> Tiler:
        """Prepare columns for any number of tiles."""

    def pairs(self, left: Units, right: Units) -> Array:
        """The score at each position, as float64."""
        plain = isinstance(left, np.ndarray) and left.dtype != object
        keys = left if plain else np.arange(len(left))
        order = np.argsort(keys, kind="stable")
        scores = np.empty(len(left))
        for start, stop in pairwise([*np.flatnonzero(firsts(keys[order])), len(left)]):
            out = np.empty((1, stop - start), np.float32)
            self.against(right.take(order[start:stop]))(left.take(order[start : start + 1]), out)
            scores[order[start:stop]] = out[0]
        return scores

    def single(self, *, compiled: bool) -> Callable[[int, int], float]:
        """A function that scores two concepts. `compiled` says that it will be called often enough for Numba."""
        return lambda a, b: float(self.pairs(self.units(a), self.units(b))[0])

    def crossed(self, a: Array, b: Array) -> Array:
        """Each of a few concepts with each of a few others, as float64."""
        return self.pairs(a.repeat(len(b)), b[None].repeat(len(a), 0).ravel()).reshape(len(a), -1)

    def two_sets(self, a: Array, b: Array) -> float:
        """The score of two sets of concepts, if it compares `whole_sets`."""
        return float(self.pairs(Ragged.of([a]), Ragged.of([b]))[0])

    def explain(self, a: Units, b: Units) -> dict[str, Any]:
        """Why one unit scores as it does with another: strings, numbers, and lists and dicts of them."""
        return {}

    def units(self, concept: int) -> Units:
        numbers = np.array([concept], np.int32)
        return Ragged.singletons(numbers) if self.whole_sets else numbers
