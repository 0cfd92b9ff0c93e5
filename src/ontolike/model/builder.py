"""Turn a draft into an ontology: settle ids, repair the hierarchy, and number everything."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ontolike.errors import FileError, listing
from ontolike.kernels import graph
from ontolike.kernels.arrays import Array, Ragged, offsets
from ontolike.model.draft import Draft, note_rows
from ontolike.model.facts import FACETS, Facts, relation_key
from ontolike.model.hierarchy import Edges, Hierarchy
from ontolike.model.identity import Identity, settle
from ontolike.model.names import ALIAS, EXACT, ID, KINDS, LABEL, RELATED, Index, Names, folded
from ontolike.model.ontology import Ontology, Origin, relation_edges
from ontolike.model.report import Report
from ontolike.model.texts import Texts
from ontolike.model.words import Lexicon


def build(draft: Draft, relations: Sequence[str] = ("is_a",), origin: Origin | None = None) -> Ontology:
    origin = origin or Origin(release=draft.release)
    identity = settle(draft, {relation_key(relation) for relation in relations})
    if identity.concepts.is_empty():
        raise FileError(f"{listing(origin.files) or 'The ontology'} holds no current concepts.")
    is_a = _is_a(draft, identity)
    parents = Ragged.from_pairs(len(identity.concepts), is_a.child, is_a.parent)
    if sum(map(len, graph.levels(parents))) < len(parents):
        identity, is_a = _merge_cycles(identity, is_a, graph.merged(parents), draft.report)
    concepts = identity.concepts
    names, facts = _names(draft, identity), _facts(draft, identity)
    division, divisions = _divisions(concepts, is_a)
    chosen = [(relation_edges(relation, is_a, facts, division), np.uint16(1)) for relation in relations]
    return Ontology(
        names=names,
        definitions=Texts.of(concepts["definition"]),
        is_a=is_a,
        relations=tuple(relations),
        hierarchy=Hierarchy.of(len(concepts), chosen, names.show),
        facts=facts,
        lexicon=_lexicon(draft, identity),
        is_instance=concepts["instance"].fill_null(False).to_numpy(),
        division=division,
        divisions=divisions,
        origin=origin,
        report=draft.report,
    )


def _is_a(draft: Draft, identity: Identity) -> Edges:
    links = identity.own_rows(draft["links"]).pipe(identity.numbered, "parent", "above")
    note_rows(draft.report, "links to obsolete concepts skipped", links.filter(pl.col("above").is_null()), "parent")
    loop = pl.col("concept") == pl.col("above")
    note_rows(draft.report, "links from a concept to itself skipped", links.filter(loop), "id")
    links = links.filter(~loop)
    return Edges(links["concept"].to_numpy(), links["above"].to_numpy(), links["implied"].fill_null(False).to_numpy())


def _merge_cycles(identity: Identity, is_a: Edges, into: Array, report: Report) -> tuple[Identity, Edges]:
    ids = identity.concepts["id"]
    kept = into == np.arange(len(into))
    examples = (f"{ids[gone]} into {ids[int(into[gone])]}" for gone in np.flatnonzero(~kept).tolist())
    report.add("concepts merged because they form an is_a cycle", int((~kept).sum()), examples)
    number = (np.cumsum(kept, dtype=np.int32) - 1)[into]
    edges = Edges(number[is_a.child], number[is_a.parent], is_a.implied)
    return identity.merged(number, kept), edges.where(edges.child != edges.parent)


def _names(draft: Draft, identity: Identity) -> Names:
    def rows(table: pl.DataFrame, name: str, kind: pl.Expr | int) -> pl.DataFrame:
        code = (pl.lit(kind) if isinstance(kind, int) else kind).cast(pl.Int8)
        return table.select(name=name, target="concept", kind=code).drop_nulls()

    concepts = identity.concepts.with_columns(concept=pl.int_range(pl.len(), dtype=pl.Int32))
    given = identity.own_rows(draft["names"]).with_columns(pl.col("kind").cast(pl.Enum(KINDS)).to_physical())
    others = pl.concat(
        [
            rows(identity.ids.filter(pl.col("kind") != ID), "id", pl.col("kind")),
            rows(identity.merged_labels, "label", EXACT),
            rows(given.filter(pl.col("kind") != ALIAS), "name", pl.col("kind")),
        ]
    )
    others = others.unique(["target", "name"], keep="first", maintain_order=True).sort("target", maintain_order=True)
    starts = offsets(np.bincount(others["target"].to_numpy(), minlength=len(concepts)))
    known = [
        rows(concepts, "id", ID),
        rows(concepts, "label", LABEL),
        others.filter(pl.col("kind") != RELATED),
    ]
    return Names(
        ids=Texts.of(concepts["id"]),
        labels=Texts.of(concepts["label"]),
        others=Texts.of(others["name"]),
        others_of=Ragged(starts, np.arange(len(others), dtype=np.int32), others["kind"].to_numpy()),
        index=Index.of(pl.concat(known)),
        obsolete=Index.of(rows(identity.obsolete(draft), "name", ID)),
        prefixes=draft.prefixes,
    )


def _facts(draft: Draft, identity: Identity) -> Facts:
    rows = (
        identity.own_rows(draft["facts"]).drop_nulls(["property", "value"]).pipe(identity.numbered, "value", "target")
    )
    rows = rows.with_columns(
        pl.col("implied").fill_null(False),
        pl.col("facet").fill_null(FACETS[0]).cast(pl.Enum(FACETS)).to_physical().cast(pl.Int8),
        target=pl.when(pl.col("link").fill_null(True)).then("target").fill_null(-1),
    ).with_columns(value=pl.when(pl.col("target") < 0).then("value"))
    same = ["concept", "property", "facet", "target", "value", "count", "unit"]
    rows = rows.sort("concept", "implied", maintain_order=True).unique(same, keep="first", maintain_order=True)
    properties = rows["property"].unique().sort()
    declared = draft["properties"]
    aliases = pl.concat([declared, declared.with_columns(name="id")]).drop_nulls().unique().sort("id", "name")
    return Facts(
        concept=rows["concept"].to_numpy(),
        property=rows["property"].cast(pl.Enum(properties)).to_physical().cast(pl.Int32).to_numpy(),
        facet=rows["facet"].to_numpy(),
        target=rows["target"].to_numpy(),
        text=Texts.of(rows["value"]),
        count=rows["count"].to_numpy(),
        unit=Texts.of(rows["unit"]),
        implied=rows["implied"].to_numpy(),
        properties=tuple(properties),
        property_names=tuple(aliases.iter_rows()),
        nearest_wins=draft.nearest_wins,
    )


def _lexicon(draft: Draft, identity: Identity) -> Lexicon:
    senses = identity.own_rows(draft["words"]).with_columns(folded(pl.col("word"))).sort("word", maintain_order=True)
    pos = senses["pos"].replace_strict({part: ord(part) for part in "nvar"}, default=0, return_dtype=pl.UInt8)
    return Lexicon(Texts.of(senses["word"]), pos.to_numpy(), senses["concept"].to_numpy(), draft.bare_words)


def _divisions(concepts: pl.DataFrame, is_a: Edges) -> tuple[Array, tuple[str, ...]]:
    """Divisions hold only where is_a respects them; it does not where GO is imported under other roots."""
    named = concepts["division"].fill_null("")
    divisions = named.unique().sort()
    division = named.cast(pl.Enum(divisions)).to_physical().cast(pl.Int32).to_numpy(writable=True)
    undeclared = is_a.where(concepts["undeclared"].to_numpy()[is_a.parent])
    division[undeclared.parent] = division[undeclared.child]
    if (division[is_a.child] != division[is_a.parent]).any():
        return np.zeros(len(concepts), np.int32), ("",)
    return division, tuple(divisions)
