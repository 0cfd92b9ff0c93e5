"""Number a table of annotations, and count it."""

import re

import numpy as np
import polars as pl

from ontolike.errors import FileError, listing
from ontolike.kernels.arrays import Ragged, offsets
from ontolike.model.annotations import Rows
from ontolike.model.draft import note_rows
from ontolike.model.names import ALIAS, ID, LABEL, REPLACED, Index, composed
from ontolike.model.ontology import Ontology, Origin
from ontolike.model.report import Report
from ontolike.model.texts import Texts

# What a row of annotations may say besides its item and concept, and what it means if it does not.
DEFAULTS = {
    "label": pl.lit(None, pl.String),
    "frequency": pl.lit(None, pl.Float64),
    "cohort": pl.lit(0),
    "negated": pl.lit(False),
    "evidence": pl.lit(""),
}


def annotate(ontology: Ontology, rows: pl.DataFrame, aliases: pl.DataFrame, origin: Origin, report: Report) -> Rows:
    """`rows` has item, concept and any of DEFAULTS; a null concept declares its item. `aliases` has item, alias."""
    rows = rows.with_columns(
        (pl.col(name).fill_null(default) if name in rows.columns else default).alias(name)
        for name, default in DEFAULTS.items()
    )
    # The rows of an item are usually adjacent, so its name and label are looked at once for each such run.
    name, label = pl.col("item"), pl.col("label")
    begins = rows.select(name.ne_missing(name.shift()) | label.ne_missing(label.shift())).to_series()
    runs, aliases = (each.with_columns(composed(name)) for each in (rows["item", "label"].filter(begins), aliases))
    items = runs.group_by("item").agg(label.first(ignore_nulls=True)).sort("item").with_row_index("number")
    if aliases.is_empty():  # gene symbols, which come with aliases, do differ by case alone
        alike = items.filter(name.str.normalize("NFKC").str.to_lowercase().str.strip_chars_end(".").is_duplicated())
        note_rows(report, "items kept apart whose names differ only in case, width or a full stop", alike, "item")
    numbered = runs["item"].cast(pl.Enum(items["item"])).to_physical().cast(pl.Int32).gather(begins.cum_sum() - 1)
    rows = rows.drop("label").with_columns(item=numbered).drop_nulls("concept")
    rows = _with_concepts(ontology, rows, listing(origin.files), report)
    item = rows["item"].to_numpy()
    order = np.argsort(item, kind="stable")
    item, concept = item[order], rows["number"].to_numpy()[order]
    frequency = rows["frequency"].to_numpy()[order]
    negated = rows["negated"].to_numpy()[order] | (frequency == 0)
    report.add("negated annotations kept apart", int(negated.sum()), fault=False)
    present = Ragged.from_pairs(len(items), item[~negated], concept[~negated])
    lacking = np.flatnonzero(present.sizes == 0)
    report.add("items with nothing present", len(lacking), items["item"].gather(lacking), fault=False)
    divided = Ragged.from_pairs(len(items), present.owners(), ontology.division[present.items])
    aliases = aliases.drop_nulls().unique().join(items, on="item").sort("alias", "number")
    names = [(items, "item", ID), (aliases, "alias", ALIAS), (items.drop_nulls("label"), "label", LABEL)]
    codes = rows["evidence"].unique().sort()
    return Rows(
        ids=Texts.of(items["item"]),
        labels=Texts.of(items["label"]),
        aliases=Texts.of(aliases["alias"]),
        alias_of=aliases["number"].to_numpy(),
        index=Index.of(pl.concat(of.select(name=name, target="number", kind=kind) for of, name, kind in names)),
        concepts=Ragged(offsets(np.bincount(item, minlength=len(items))), concept),
        frequency=frequency,
        cohort=rows["cohort"].cast(pl.Int32).to_numpy()[order],
        negated=negated,
        evidence=rows["evidence"].cast(pl.Enum(codes)).to_physical().to_numpy()[order],
        evidence_codes=tuple(codes),
        present=present,
        counts=ontology.hierarchy.count_sets(present),
        totals=np.bincount(divided.items, minlength=len(ontology.divisions)),
        origin=origin,
        report=report,
    )


def moved(rows: Rows, source: Ontology, target: Ontology) -> Rows:
    ids = rows.ids.series()
    annotations = pl.DataFrame(
        {
            "item": ids.gather(rows.concepts.owners()),
            "concept": source.names.ids.series().gather(rows.concepts.items),
            "frequency": rows.frequency,
            "cohort": rows.cohort,
            "negated": rows.negated,
            "evidence": pl.Series(rows.evidence_codes, dtype=pl.String).gather(rows.evidence),
        }
    )
    table = pl.concat([pl.DataFrame({"item": ids, "label": rows.labels.series()}), annotations], how="diagonal")
    aliases = pl.DataFrame({"item": ids.gather(rows.alias_of), "alias": rows.aliases.series()})
    return annotate(target, table, aliases, rows.origin, Report())


def _with_concepts(ontology: Ontology, rows: pl.DataFrame, source: str, report: Report) -> pl.DataFrame:
    """Add each concept's `number`. A cell that lists several concepts becomes a row for each."""
    names = ontology.names
    rows = rows.with_columns(
        number=pl.col("concept").cast(pl.Enum(names.ids.series()), strict=False).to_physical().cast(pl.Int32)
    )
    if not rows["number"].has_nulls():
        return rows
    exact, rows = rows.drop_nulls("number"), rows.filter(pl.col("number").is_null()).drop("number")
    others: list[tuple[str, int | None]] = []
    replaced = []
    for cell in rows["concept"].unique():
        if names.index.find(cell)[1] == REPLACED:
            replaced.append(cell)
        others += [(cell, number) for number in _numbers(ontology, cell)]
    known = pl.DataFrame(others, {"concept": pl.String, "number": pl.Int32}, orient="row")
    rows = rows.join(known, on="concept", how="left", maintain_order="left")
    unknown = rows.filter(pl.col("number").is_null())
    if 2 * len(unknown) > (total := len(exact) + len(rows)):
        examples = listing(unknown["concept"].unique(maintain_order=True).head(3))
        raise FileError(
            f"{source or 'The annotations'}: {len(unknown):,} of {total:,} annotations name concepts that the "
            f"ontology lacks, such as {examples}. Check that they belong to it, and that items come before concepts."
        )
    note_rows(report, "annotations to unknown or ambiguous concepts skipped", unknown, "concept")
    if replaced:
        moved = rows.filter(pl.col("concept").is_in(replaced))
        note_rows(report, "annotations to obsolete concepts given to their replacements", moved, "concept")
    return pl.concat([exact, rows.drop_nulls("number")])


def _numbers(ontology: Ontology, cell: str) -> list[int | None]:
    def one(name: str) -> int | None:
        found = ontology.names.index.find(name)[0] or ontology.names.find(name)
        return found[0] if len(found) == 1 else None

    if (whole := one(cell)) is not None:
        return [whole]
    parts = re.split(r"[;|]" if re.search(r"[;|]", cell) else r",|\s+(?=\w+:\w)", cell)
    return [one(part) for part in parts if part.strip()] or [None]
