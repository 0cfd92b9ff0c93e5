"""A measure is one record. Help, the manual, error messages and property tests are generated from the records."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import cleandoc, signature
from numbers import Real
from typing import Any, TypeVar

from ontolike.errors import OptionError, not_one_of
from ontolike.kernels.bounds import Bounds
from ontolike.measures.formula import Formula
from ontolike.measures.overlaps import Amount
from ontolike.measures.quantities import AMOUNTS, OVERLAPS, TOTALS
from ontolike.measures.scorer import Scorer, Setting

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Record:
    name: str
    formula: str
    summary: str
    citation: str
    build: Callable[..., Scorer]  # takes the setting, and the options by keyword
    options: dict[str, Any]  # with their defaults
    aliases: tuple[str, ...] = ()
    low: float = 0.0
    high: float = 1.0
    distance: bool = False  # lower is closer
    symmetric: bool = True

    @property
    def bounds(self) -> Bounds:
        if self.distance:
            return Bounds(self.low, self.high, unrelated=self.high, same=self.low)
        return Bounds(self.low, self.high, unrelated=max(self.low, 0.0), same=1.0 if self.high == 1 else math.nan)

    @property
    def range(self) -> str:
        return f"{self.low:g} to {self.high:g}".replace("inf", "∞")

    @property
    def closer(self) -> str:
        return "lower" if self.distance else "higher"

    def scorer(self, setting: Setting, options: dict[str, Any]) -> Scorer:
        for name, value in options.items():
            if name not in self.options:
                raise not_one_of(f"option of {self.name}", name, self.options)
            if isinstance(self.options[name], float) and not (isinstance(value, Real) and math.isfinite(value)):
                raise OptionError(f"{name} must be a number, not {value!r}.")
        return self.build(setting, **options)


RECORDS: dict[str, Record] = {}  # by name and by alias


def options_of(function: Callable[..., Any]) -> dict[str, Any]:
    return {
        each.name: each.default for each in signature(function).parameters.values() if each.kind == each.KEYWORD_ONLY
    }


def register(record: Record) -> None:
    RECORDS.update(dict.fromkeys((record.name, *record.aliases), record))


def scored_by(formula: str, citation: str, **traits: Any) -> Callable[[F], F]:
    """Add a measure, named after a function from the setting and keyword options to a Scorer.

    Its docstring is the summary, and `traits` are further fields of the Record.
    """

    def add(build: F) -> F:
        summary = cleandoc(build.__doc__ or "")
        register(Record(build.__name__, formula, summary, citation, build, options_of(build), **traits))
        return build

    return add


def formula_record(
    function: Callable[..., Any],
    formula: str,
    citation: str = "",
    *,
    single_precision: bool = False,
    whole_sets: bool = False,
    **traits: Any,
) -> Record:
    """The record of a function whose parameters name quantities, and whose keyword-only parameters are options."""
    own = options_of(function)
    asked = [name for name in signature(function).parameters if name not in own]
    known = [*OVERLAPS, *(f"{name}_{side}" for name in (*AMOUNTS, *TOTALS) for side in "ab")]
    for name in asked:
        if name not in known:
            raise not_one_of("quantity", name, known)
    if not asked:
        raise OptionError(f"{function.__name__} must take at least one quantity, such as ic or edges.")
    # A formula of amounts alone still needs to know which concepts have no common ancestor.
    overlaps = [name for name in asked if name in OVERLAPS] or ["ancestors"]
    amounts = {
        name[:-2]: (OVERLAPS if name[:-2] in TOTALS else AMOUNTS)[name[:-2]] for name in asked if name not in OVERLAPS
    }
    makers = dict.fromkeys([*map(OVERLAPS.__getitem__, overlaps), *amounts.values()])

    def build(setting: Setting, **options: Any) -> Scorer:
        def given(to: Callable[..., Any]) -> dict[str, Any]:
            return {name: value for name, value in options.items() if name in options_of(to)}

        made: dict[object, Any] = {make: make(setting, **given(make)) for make in makers}
        shared = {name: made[OVERLAPS[name]] for name in overlaps}
        return Formula(
            setting.ontology,
            partial(function, **given(function)) if given(function) else function,
            shared,
            {name: Amount.total(made[make]) if name in TOTALS else made[make] for name, make in amounts.items()},
            bounds=record.bounds,
            single_precision=single_precision and not any(each.decode for each in shared.values()),
            whole_sets=whole_sets,
        )

    inherited = {name: value for make in makers for name, value in options_of(make).items()}
    name = traits.pop("name", function.__name__)
    record = Record(name, formula, cleandoc(function.__doc__ or ""), citation, build, inherited | own, **traits)
    return record


def define(formula: str, citation: str = "", **traits: Any) -> Callable[[F], F]:
    """Add a measure, named after a function of quantities; see `formula_record`."""

    def add(function: F) -> F:
        register(formula_record(function, formula, citation, **traits))
        return function

    return add
