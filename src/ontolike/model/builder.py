"""Turn a draft into an ontology: settle ids, repair the hierarchy, and number everything."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from ontolike.errors import FileError, listing
from ontolike.kernels import graph
from ontolike.kernels.arrays import Array, Ragged, firsts, offsets
from ontolike.model.draft import Draft, note_rows
from ontolike.model.fact_builder import build_facts
from ontolike.model.facts import relation_key
from ontolike.model.hierarchy import Edges, Hierarchy
from ontolike.model.identity import Identity, settle
from ontolike.model.names import ALIAS, EXACT, ID, KINDS, LABEL, RELATED, Index, Names, folded
from ontolike.model.ontology import Ontology, Origin, is_a_alone, relation_edges
from ontolike.model.report import Report
from ontolike.model.texts import Texts
from ontolike.model.words import PARTS_OF_SPEECH, Forms, Lexicon, Meanings


def build(draft: Draft, relations: Sequence[str] = ("is_a",), origin: Origin | None = None) -> Ontology:
    origin = origin or Origin(release=draft.release)
    identity = settle(draft, {relation_key(relation) for relation in relations})
    if identity.concepts.is_empty():
        if not draft.may_be_empty:
            raise FileError(f"{listing(origin.files) or 'The ontology'} holds no current concepts.")
        draft.report.add("ontologies without any current concept", 1, origin.files)
    is_a = _is_a(draft, identity)
    parents = Ragged.from_pairs(len(identity.concepts), is_a.child, is_a.parent)
    if sum(map(len, graph.levels(parents))) < len(parents):
        identity, is_a = _merge_cycles(identity, is_a, graph.merged(parents), draft.report)
    concepts = identity.concepts
    names = _names(draft, identity)
    by_is_a = cache(lambda: Hierarchy.of(len(concepts), [(is_a, np.uint16(1))], names.show))
    facts = build_facts(draft, identity, lambda: by_is_a().ancestors)
    division, divisions = _divisions(concepts, is_a)
    chosen = [(relation_edges(relation, is_a, facts, division), np.uint16(1)) for relation in relations]
    return Ontology(
        names=names,
        definitions=Texts.of(concepts["definition"]),
        is_a=is_a,
        relations=tuple(relations),
        hierarchy=by_is_a() if is_a_alone(relations) else Hierarchy.of(len(concepts), chosen, names.show),
        facts=facts,
        lexicon=names.lexicon,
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


def _merge_cycles(identity: Identity, is_a: Edges, cycle: Array, report: Report) -> tuple[Identity, Edges]:
    """`cycle` is equal for the concepts of one cycle. The first of them that has a label stays."""
    ids, unlabelled = identity.concepts["id"], identity.concepts["label"].is_null().to_numpy()
    order = np.lexsort((unlabelled, cycle))
    stays = order[firsts(cycle[order])]
    into = stays[np.searchsorted(cycle[stays], cycle)]
    kept = into == np.arange(len(into))
    # A cycle that closes only through implied links states an equivalence, which is no fault.
    asserted = is_a.where(~is_a.implied)
    closed = graph.merged(Ragged.from_pairs(len(ids), asserted.child, asserted.parent))
    faulty = np.isin(cycle, cycle[closed != np.arange(len(ids))])
    for what, fault in (
        ("concepts merged because they form an is_a cycle", True),
        ("equivalent concepts merged", False),
    ):
        gone = np.flatnonzero(~kept & (faulty == fault)).tolist()
        report.add(what, len(gone), (f"{ids[each]} into {ids[int(into[each])]}" for each in gone), fault=fault)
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
        lexicon=_lexicon(draft, identity),
    )


def _lexicon(draft: Draft, identity: Identity) -> Lexicon:
    word, pos = pl.col("word"), pl.col("pos")
    code = pos.replace_strict({part: ord(part) for part in PARTS_OF_SPEECH}, default=0, return_dtype=pl.UInt8)
    senses = identity.own_rows(draft["words"]).select("concept", "word", "pos", "number")
    if draft.bare_words:  # the names of concepts that extend a wordnet are words of it too
        concepts = identity.concepts.with_columns(concept=pl.int_range(pl.len(), dtype=pl.Int32))
        wordless = concepts.join(senses, on="concept", how="anti", maintain_order="left")
        synonyms = identity.own_rows(draft["names"].filter(kind="exact").join(wordless, on="id", how="semi"))
        named = [wordless.select("concept", word="label"), synonyms.select("concept", word="name").sort("concept")]
        senses = pl.concat([senses, *named], how="diagonal")
    senses = senses.with_columns(folded(word), code).filter(word != "").sort("word", maintain_order=True)
    senses = senses.with_columns(entry=word.rle_id().cast(pl.Int64) * 256 + pos)
    senses = senses.unique(["entry", "concept"], keep="first", maintain_order=True)
    number = senses.select(pl.col("number").fill_null(pl.int_range(1, pl.len() + 1).over("entry")).cast(pl.Int32))
    forms = draft["forms"].select(folded(pl.col("form", "word")), code).drop_nulls()
    forms = forms.unique(maintain_order=True).sort("form", maintain_order=True)
    lexicon = Lexicon(
        words=Texts.of(senses["word"]),
        pos=senses["pos"].to_numpy(),
        concept=senses["concept"].to_numpy(),
        number=number.to_series().to_numpy(),
        forms=Forms(Texts.of(forms["form"]), Texts.of(forms["word"]), forms["pos"].to_numpy()),
        bare=draft.bare_words,
        english=draft.english,
        has_ids=draft.bare_words
        and bool(identity.concepts.select(folded(pl.col("id")).is_in(senses["word"].implode()).any()).item()),
    )
    return replace(lexicon, meanings=Meanings.of(lexicon))


def _divisions(concepts: pl.DataFrame, is_a: Edges) -> tuple[Array, tuple[str, ...]]:
    """Divisions hold only where is_a respects them; it does not where GO is imported under other roots."""
    named = concepts["division"].fill_null("")
    divisions = named.unique().sort()
    division = named.cast(pl.Enum(divisions)).to_physical().cast(pl.Int32).to_numpy(writable=True)
    undeclared = is_a.where(concepts["undeclared"].to_numpy()[is_a.parent])
    division[undeclared.parent] = division[undeclared.child]
    # A concept that names no division, as in an extension file, lies in its parent's.
    while len(divisions) > 1 and not divisions[0]:
        adopted = is_a.where((division[is_a.child] == 0) & (division[is_a.parent] != 0))
        if not len(adopted.child):
            break
        division[adopted.child] = division[adopted.parent]
    if (division[is_a.child] != division[is_a.parent]).any():
        return np.zeros(len(concepts), np.int32), ("",)
    return division, tuple(divisions)
