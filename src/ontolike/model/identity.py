"""Decide which ids of a draft are concepts, and which concept every other id stands for."""

from __future__ import annotations

from dataclasses import dataclass

import polars as pl

from ontolike.kernels.arrays import Array
from ontolike.model.draft import Draft, note_rows
from ontolike.model.facts import relation_key
from ontolike.model.names import ALIAS, ID, REPLACED


@dataclass(frozen=True)
class Identity:
    concepts: pl.DataFrame  # the live rows of the draft's concepts, by rising id, and whether each is undeclared
    ids: pl.DataFrame  # id, concept, kind, own: every id that stands for a concept, once
    retired: pl.DataFrame  # id, label: obsolete, with no single replacement
    merged_labels: pl.DataFrame  # label, concept

    def numbered(self, rows: pl.DataFrame, column: str, name: str) -> pl.DataFrame:
        """Add the number of the concept that a column names, or null."""
        numbers = self.ids.select(pl.col("id").alias(column), pl.col("concept").alias(name))
        return rows.join(numbers, on=column, how="left", maintain_order="left")

    def own_rows(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows that live concepts declare, with their number as `concept`."""
        return rows.join(self.ids.filter("own").select("id", "concept"), on="id", maintain_order="left")

    def merged(self, number: Array, kept: Array) -> Identity:
        """With each concept renumbered, and those not kept turned into other names of their new number."""
        concept = pl.col("concept")
        numbered = self.concepts.with_columns(concept=pl.Series(number))
        ids = self.ids.with_columns(
            kind=pl.when(pl.col("own") & ~pl.lit(pl.Series(kept)).gather(concept)).then(ALIAS).otherwise("kind"),
            concept=pl.lit(pl.Series(number)).gather(concept),
        )
        described = numbered.select("concept", pl.col("label", "definition").backward_fill().over("concept"))
        concepts = self.concepts.with_columns(described.drop("concept")).filter(kept)
        return Identity(concepts, ids, self.retired, numbered.filter(~kept).select("label", "concept"))

    def obsolete(self, draft: Draft) -> pl.DataFrame:
        """The names of retired concepts, each with a concept to consider or -1."""
        rows = self.retired.join(draft["successors"], on="id", how="left").pipe(self.numbered, "successor", "concept")
        concept = pl.col("concept").fill_null(-1)
        return pl.concat([rows.select(concept, name="id"), rows.select(concept, name="label")])


def settle(draft: Draft, relations: set[str]) -> Identity:
    """`relations` are the keys of the chosen relations, whose undeclared targets become concepts too."""
    declared = draft["concepts"].filter(pl.col("id") != "")
    if declared["id"].n_unique() < len(declared):
        flags = ["obsolete", "instance"]
        declared = declared.group_by("id").agg(pl.exclude("id", *flags).drop_nulls().first(), pl.col(flags).any())
    declared = declared.with_columns(label=pl.coalesce("label", "fallback_label"))
    is_obsolete = pl.col("obsolete").fill_null(False)
    live, obsolete = declared.filter(~is_obsolete), declared.filter(is_obsolete)

    # An id that is both another concept's alt_id and an obsolete stanza is that other concept.
    aliases = draft["names"].filter(kind="alias").join(live, on="id", how="semi", maintain_order="left")
    meanings = pl.concat(
        [
            live.select("id", meaning="id", kind=pl.lit(ID)),
            aliases.select(id="name", meaning="id", kind=pl.lit(ALIAS)).drop_nulls(),
        ]
    ).unique("id", keep="first", maintain_order=True)
    meanings = pl.concat([meanings, _replacements(draft, meanings)])
    retired = obsolete.join(meanings, on="id", how="anti").select("id", "label")

    links, named = draft["links"], draft["properties"].select("id", "name").drop_nulls()
    chosen = [name for name in draft["facts"]["property"].unique().drop_nulls() if relation_key(name) in relations]
    chosen += [id for id, name in named.iter_rows() if relation_key(name) in relations]
    linked = draft["facts"].filter(pl.col("link") & pl.col("property").is_in(chosen)).select("id", parent="value")
    missing = (
        pl.concat([links, linked], how="diagonal")
        .join(live, on="id", how="semi", maintain_order="left")
        .join(
            pl.concat([meanings.select("id"), retired.select("id")]),
            left_on="parent",
            right_on="id",
            how="anti",
        )
        .drop_nulls("parent")
        .unique("parent", keep="first", maintain_order=True)
    )
    note_rows(draft.report, "undeclared parents added without a label", missing, "parent")
    added = missing.select(id="parent", undeclared=pl.lit(True))
    concepts = pl.concat([live.with_columns(undeclared=False), added], how="diagonal").sort("id")
    numbers = concepts.select(meaning="id", concept=pl.int_range(pl.len(), dtype=pl.Int32))
    ids = pl.concat([meanings, added.select("id", meaning="id", kind=pl.lit(ID))])
    ids = ids.join(numbers, on="meaning", maintain_order="left").select(
        "id", "concept", "kind", own=pl.col("kind") == ID
    )
    return Identity(concepts, ids, retired, pl.DataFrame(schema={"label": pl.String, "concept": pl.Int32}))


def _replacements(draft: Draft, meanings: pl.DataFrame) -> pl.DataFrame:
    """Each obsolete id whose chain of single replacements ends at a concept, and the alt_ids of those."""
    certain = draft["successors"].filter("certain").unique(["id", "successor"]).filter(pl.col("id").is_unique())
    former = draft["names"].filter(kind="alias").join(certain, on="id", how="semi").select(id="name", successor="id")
    steps = pl.concat([certain.select("id", "successor"), former]).unique("id", keep="first", maintain_order=True)
    steps = steps.join(meanings, on="id", how="anti")
    for _ in range(len(steps).bit_length()):  # each round doubles the length of chain that is followed
        further = pl.col("successor").replace(steps["id"], steps["successor"])
        if steps.select((further == pl.col("successor")).all()).item():
            break
        steps = steps.with_columns(further)
    found = steps.join(meanings, left_on="successor", right_on="id")
    return found.select("id", "meaning", kind=pl.lit(REPLACED)).sort("id")
