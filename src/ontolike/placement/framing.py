"""Evidence from a frame that the user gives, by the measure `soft_frame`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ontolike.measures.making import measure
from ontolike.model.frames import Value
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.placement.clues import Clues
from ontolike.placement.terms import Case

_MOST_VALUES = 8  # people type a few


class Framing:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.measures = {"frame": measure(ontology, "soft_frame"), "parts": measure(ontology, "vector")}

    def clues(self, cases: Sequence[Case]) -> Callable[[slice], Clues]:
        frames = [case.term.frame for case in cases]
        return lambda part: Clues.of(
            {
                name: np.nan_to_num(each.matrix(frames[part], self.ontology).values)
                for name, each in self.measures.items()
            }
        )

    def framed(self, cases: Iterator[Case]) -> Iterator[Case]:
        """The cases whose concepts have frames, each with a few of its values, its own first."""
        random = np.random.default_rng(0)
        for case in cases:
            frame = self.ontology.frames.frame(case.subject)
            values = [(name, each) for name in frame for each in frame[name] if each.facet != "not"]
            values.sort(key=lambda pair: (pair[1].inherited_from is not None) + 1.5 * random.random())
            chosen: dict[str, list[Value]] = defaultdict(list)
            for name, value in values[: random.integers(2, _MOST_VALUES + 1)]:
                chosen[name].append(value)
            if chosen:
                yield replace(case, term=replace(case.term, frame=Frame(chosen)))
