"""Turn a draft's facts into typed rows: find the concepts that values name, their units and their numbers."""

from collections.abc import Callable

import numpy as np
import polars as pl

from ontolike.kernels.arrays import Ragged
from ontolike.model import quantities
from ontolike.model.draft import Draft, note_rows
from ontolike.model.facts import FACETS, INHERITANCE, NOT, UNIT, Facts
from ontolike.model.identity import Identity
from ontolike.model.literals import NOTHING, Literals
from ontolike.model.names import folded
from ontolike.model.report import Report
from ontolike.model.texts import Texts

_value, _target = pl.col("value"), pl.col("target")


def build_facts(draft: Draft, identity: Identity, ancestors: Callable[[], Ragged]) -> Facts:
    """`ancestors` gives those by is_a, with their distances, and is called only where units are inherited."""
    rows = identity.own_rows(draft["facts"]).drop_nulls(["property", "value"])
    rows = _with_targets(rows, identity).with_columns(
        pl.col("implied").fill_null(False),
        _code("inheritance", INHERITANCE),
        facet=pl.when(count=0).then(pl.lit(NOT, pl.Int8)).otherwise(_code("facet", FACETS)),
        value=pl.when(_target < 0).then(_value),
    )
    same = ["concept", "property", "facet", "target", "value", "count", "unit"]
    rows = rows.sort("concept", "implied", maintain_order=True).unique(same, keep="first", maintain_order=True)
    rows, literals = _with_literals(_with_units(rows, ancestors), draft.report)
    properties = rows["property"].unique().sort()
    declared = draft["properties"]
    named = declared.select("id", "name")
    aliases = pl.concat([named, named.with_columns(name="id")]).drop_nulls().unique().sort("id", "name")
    return Facts(
        concept=rows["concept"].to_numpy(),
        property=rows["property"].cast(pl.Enum(properties)).to_physical().cast(pl.Int32).to_numpy(),
        facet=rows["facet"].to_numpy(),
        target=rows["target"].to_numpy(),
        text=Texts.of(rows["value"]),
        literal=rows["literal"].to_numpy(),
        count=rows["count"].to_numpy(),
        unit=Texts.of(rows["unit"]),
        implied=rows["implied"].to_numpy(),
        inheritance=rows["inheritance"].to_numpy(),
        literals=literals,
        properties=tuple(properties),
        property_names=tuple(aliases.iter_rows()),
        property_parents=tuple(declared.select("id", "parent").drop_nulls().unique().sort("id", "parent").iter_rows()),
    )


def _code(column: str, choices: tuple[str, ...]) -> pl.Expr:
    return pl.col(column).fill_null(choices[0]).cast(pl.Enum(choices)).to_physical().cast(pl.Int8)


def _with_targets(rows: pl.DataFrame, identity: Identity) -> pl.DataFrame:
    """A value that may be either is a concept if it is an id, or fits one id or label in any letter case."""
    rows = identity.numbered(rows, "value", "target")
    either = pl.col("link").is_null()
    if rows.select((either & _target.is_null()).any()).item():
        concepts = identity.concepts.with_columns(named=pl.int_range(pl.len(), dtype=pl.Int32))
        names = pl.concat([concepts.select("named", key=folded(pl.col(name))) for name in ("id", "label")])
        names = names.drop_nulls().unique().filter(pl.col("key").is_unique())
        rows = rows.with_columns(key=pl.when(either).then(folded(_value)))
        rows = rows.join(names, on="key", how="left", maintain_order="left").with_columns(
            _target.fill_null(pl.col("named"))
        )
    return rows.with_columns(target=pl.when(pl.col("link").fill_null(True)).then(_target).fill_null(-1))


def _with_units(rows: pl.DataFrame, ancestors: Callable[[], Ragged]) -> pl.DataFrame:
    """Give a number that has no unit the nearest one declared for its property, and drop those declarations."""
    declared = rows.filter(facet=UNIT).select("property", above="concept", declared="value").drop_nulls()
    rows = rows.filter(pl.col("facet") != UNIT)
    if declared.is_empty():
        return rows
    lacking = pl.col("unit").is_null() & _value.str.contains(quantities.OPENING)
    slots = rows.filter(lacking).select("concept", "property").unique().join(declared, on="property", how="semi")
    above = ancestors().take(slots["concept"].to_numpy())
    nearest = (
        slots[above.owners()]
        .with_columns(above=pl.Series(above.items), distance=pl.Series(above.values))
        .join(declared, on=["above", "property"])
        .sort("distance", "above", "declared")
        .unique(["concept", "property"], keep="first")
    )
    rows = rows.join(nearest, on=["concept", "property"], how="left", maintain_order="left")
    return rows.with_columns(unit=pl.when(lacking).then("declared").otherwise("unit"))


def _with_literals(rows: pl.DataFrame, report: Report) -> tuple[pl.DataFrame, Literals]:
    if rows["value"].null_count() == len(rows):
        return rows.with_columns(literal=pl.lit(-1, pl.Int32)), Literals.of([])
    rows = rows.with_columns(pl.col("unit").fill_null(""))
    written = rows.filter(_value.str.to_uppercase() != NOTHING).select("value", "unit").unique().sort("value", "unit")
    numeric = written.filter(_value.str.contains(quantities.OPENING))["value"]
    decimal = quantities.decimal_sign(text for text in numeric if quantities.parse(text))
    literals = Literals.of(written.rows(), decimal or ".")
    written = written.with_columns(literal=pl.int_range(pl.len(), dtype=pl.Int32), parsed=~np.isnan(literals.low))
    rows = rows.join(written, on=["value", "unit"], how="left", maintain_order="left")

    shown = rows.with_columns(shown=pl.format("{} {} {}", "id", "property", "value"))
    meant = _value.str.contains(r"^\(\s*[<>*0-9.]|^[<>≤≥]") | (pl.col("parsed").mean().over("property") >= 0.5)
    meant &= ~pl.col("link").fill_null(False)  # such as the range xsd:decimal
    note_rows(
        report, "values that are no number or range kept as text", shown.filter(meant & ~pl.col("parsed")), "shown"
    )
    if decimal is None and (doubtful := list(filter(quantities.is_doubtful, numeric))):
        what = "commas taken to group thousands, since no other number shows a decimal comma"
        note_rows(report, what, shown.filter("parsed", _value.is_in(doubtful)), "shown")
    return rows.with_columns(pl.col("literal").fill_null(-1)), literals
