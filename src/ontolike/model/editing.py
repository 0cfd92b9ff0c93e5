"""Copies of an ontology with changes, made by turning it back into a draft."""

from dataclasses import replace

import numpy as np
import polars as pl

from ontolike.kernels.arrays import Array, Ragged, distinct
from ontolike.model.builder import build
from ontolike.model.draft import Draft
from ontolike.model.facts import FACETS, INHERITANCE, relation_key
from ontolike.model.hierarchy import Edges
from ontolike.model.names import KINDS
from ontolike.model.ontology import Ontology, Origin
from ontolike.model.report import Report
from ontolike.model.words import PARTS_OF_SPEECH


def without(ontology: Ontology, removed: Array) -> Ontology:
    kept = np.ones(len(ontology), bool)
    kept[removed] = False
    draft = to_draft(ontology, kept)
    ids = ontology.names.ids.series()
    chosen = {relation: ontology.edges(relation) for relation in {"is_a", *ontology.relations}}
    for relation, edges in chosen.items():
        plain = relation_key(relation) == "is_a"
        for child, parent in _bridges(edges, [chosen["is_a"]] if plain else list(chosen.values()), kept, plain):
            rows = pl.DataFrame({"id": ids.gather(child), "parent": ids.gather(parent), "implied": True})
            if plain:
                draft.add("links", rows)
            else:
                name = ontology.facts.properties[(ontology.facts.find_property(relation) or [0])[0]]
                draft.add("facts", rows.with_columns(property=pl.lit(name), value="parent", link=True))
    copy = build(draft, ontology.relations, Origin(ontology.origin.files, ontology.release))
    return replace(copy, report=ontology.report)  # or its values would be reported twice


def _bridges(edges: Edges, around: list[Edges], kept: Array, plain: bool) -> list[tuple[Array, Array]]:
    """Links from each kept concept to the kept concepts that it reached only through removed ones.

    The way runs over `around`. Unless `plain`, it has to use one of `edges`, whose relation the link then has.
    """
    count = len(kept)
    # Node count + c is concept c, reached by a way that has used one of `edges`.
    child = np.concatenate([edges.child, *(each.child + shift for each in around for shift in (0, count))])
    parent = np.concatenate([edges.parent + count, *(each.parent + shift for each in around for shift in (0, count))])
    above = Ragged.from_pairs(2 * count, child, parent)
    start = np.flatnonzero(kept)
    rows = above.take(start)
    keys = (start[rows.owners()] << 32 | rows.items)[~kept[rows.items % count]]
    found = []
    while len(keys):
        rows = above.take(keys.astype(np.int32))
        keys = distinct(keys[rows.owners()] >> 32 << 32 | rows.items)
        node = keys.astype(np.int32)
        arrived = kept[node % count] & (plain | (node >= count))
        if arrived.any():
            found.append((keys[arrived] >> 32, node[arrived] % count))
        keys = keys[~kept[node % count]]
    return found


def to_draft(ontology: Ontology, kept: Array) -> Draft:
    """Everything that the kept concepts declare, apart from what names a concept that is not kept."""
    names, facts, lexicon = ontology.names, ontology.facts, ontology.lexicon
    draft = Draft(
        Report(dict(ontology.report.findings)),
        ontology.release,
        names.prefixes,
        lexicon.bare,
        lexicon.english,
    )
    ids = names.ids.series()

    def add(table: str, owner: Array, valid: Array | bool = True, **columns: pl.Series | Array) -> None:
        draft.add(table, pl.DataFrame({"id": ids.gather(owner), **columns}).filter(kept[owner] & valid))

    def decoded(choices: tuple[str, ...], codes: Array | None) -> pl.Series:
        assert codes is not None
        return pl.Series(choices, dtype=pl.String).gather(codes)

    add(
        "concepts",
        np.arange(len(ontology)),
        label=names.labels.series(),
        definition=ontology.definitions.series(),
        division=decoded(ontology.divisions, ontology.division),
        instance=ontology.is_instance,
    )
    add(
        "names",
        names.others_of.owners(),
        name=names.others.series(),
        kind=decoded(KINDS, names.others_of.values),
    )
    is_a = ontology.is_a
    add("links", is_a.child, kept[is_a.parent], parent=ids.gather(is_a.parent), implied=is_a.implied)
    linked = facts.target >= 0
    add(
        "facts",
        facts.concept,
        ~linked | kept[facts.target],
        property=decoded(facts.properties, facts.property),
        value=ids.gather(facts.target).zip_with(pl.Series(linked), facts.text.series()),
        link=linked,
        facet=decoded(FACETS, facts.facet),
        count=pl.Series(facts.count, nan_to_null=True),
        unit=facts.unit.series(),
        implied=facts.implied,
        inheritance=decoded(INHERITANCE, facts.inheritance),
    )
    draft.add_rows("properties", ["id", "name"], [*facts.property_names, *((each, each) for each in facts.properties)])
    draft.add_rows("properties", ["id", "parent"], facts.property_parents)
    add("words", lexicon.concept, word=lexicon.words.series(), pos=_letters(lexicon.pos), number=lexicon.number)
    forms = lexicon.forms
    draft.add(
        "forms", pl.DataFrame({"form": forms.form.series(), "word": forms.word.series(), "pos": _letters(forms.pos)})
    )
    return draft


def _letters(pos: Array) -> pl.Series:
    return pl.Series(pos).replace_strict(
        {ord(part): part for part in PARTS_OF_SPEECH}, default=None, return_dtype=pl.String
    )
