"""From statements to the draft: concepts, their names and their hierarchy."""

from collections.abc import Iterator, Sequence

import polars as pl

from ontolike.model.draft import Draft
from ontolike.model.iris import DCT, OBO, OBO_IN_OWL, OWL, SKOS
from ontolike.model.names import folded
from ontolike.readers.formats import Reading
from ontolike.readers.obo import GO_NAMESPACES
from ontolike.readers.owl import vocabulary as terms
from ontolike.readers.owl.entities import BROADER, NARROWER, Entities, among, conjuncts, union, without
from ontolike.readers.owl.slots import add_frames, assertions
from ontolike.readers.owl.statements import Axiom
from ontolike.readers.owl.vocabulary import EQUIVALENT, SAME, SUBCLASS, TYPE, short_ids
from ontolike.readers.owl.wording import Wording

_subject, _object = pl.col("subject"), pl.col("object")
_LINK = {"id": pl.String, "parent": pl.String, "implied": pl.Boolean}
_SUCCESSORS = {OBO + "IAO_0100001": True, DCT + "isReplacedBy": True, OBO_IN_OWL + "consider": False}
_LOGICAL = [EQUIVALENT, SAME, terms.SUBPROPERTY, terms.SAME_PROPERTY, terms.INVERSE, terms.DOMAIN, terms.RANGE]


def interpret(triples: pl.DataFrame, axioms: Sequence[Axiom], reading: Reading, *, reason: bool) -> None:
    draft = reading.draft
    entities = Entities(triples, axioms)
    wording = Wording(entities, reading.language)
    concepts = _concepts(entities, wording, draft)
    draft.add("concepts", concepts)
    ids = concepts.select("subject", "id")

    def of_concepts(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.join(ids, on="subject", maintain_order="left")

    draft.add("names", of_concepts(wording.synonyms()))
    former = of_concepts(entities.rows(OBO_IN_OWL + "hasAlternativeId"))
    draft.add("names", former.select("id", name="object", kind=pl.lit("alias")))
    draft.add("names", _short_names(concepts, of_concepts(entities.rows(SKOS + "notation"))))
    for predicate, certain in _SUCCESSORS.items():
        rows = entities.rows(predicate).join(ids.filter(concepts["obsolete"]), on="subject")
        draft.add("successors", rows.with_columns(successor=short_ids(rows["object"], draft.prefixes), certain=certain))

    asserted = assertions(entities)
    links = _stated_links(entities)
    if reason and len(entities.classes):
        classes = without(union(entities.classes, links["parent"]), entities.individuals, entities.thesaurus)
        retired = concepts.filter("obsolete")["subject"]
        inferred = _inferred(
            entities, asserted, without(classes, retired), without(entities.individuals, retired), draft
        )
        new = inferred.join(links, on=["id", "parent"], how="anti", maintain_order="left")
        links = pl.concat([links, new.with_columns(implied=True)])
    links = links.rename({"id": "subject"}).pipe(of_concepts)
    draft.add("links", links.with_columns(parent=short_ids(links["parent"], draft.prefixes)))
    add_frames(entities, asserted, wording.labels, draft)


def _concepts(entities: Entities, wording: Wording, draft: Draft) -> pl.DataFrame:
    retired = pl.concat(
        [
            entities.rows(OWL + "deprecated").filter(_object.str.strip_chars().str.to_lowercase().is_in(["true", "1"]))[
                "subject"
            ],
            entities.links(SUBCLASS).filter(object=OBO_IN_OWL + "ObsoleteClass")["subject"],
            entities.typed(OWL + "DeprecatedClass").alias("subject"),
        ]
    )
    # A retired heading of a thesaurus stays as long as current concepts hang from it.
    upward = [entities.links(*BROADER).select(lower="subject", upper="object")]
    upward += [entities.links(*NARROWER).select(lower="object", upper="subject")]
    retired = without(retired, pl.concat(upward).filter(~among(pl.col("lower"), retired))["upper"])
    concepts = entities.concepts.to_frame("subject").with_columns(
        id=short_ids(entities.concepts, draft.prefixes),
        obsolete=among(_subject, retired),
        instance=among(_subject, entities.individuals),
        local=pl.when(~_subject.str.contains(terms.OBO_TERM)).then(terms.local_name(_subject)),
    )
    divisions = entities.rows(OBO_IN_OWL + "hasOBONamespace").filter(_object.is_in(GO_NAMESPACES))
    for rows in [
        wording.labels.rename({"text": "label"}),
        wording.definitions().rename({"text": "definition"}),
        divisions.select("subject", division="object").unique("subject", keep="first"),
    ]:
        concepts = concepts.join(rows, on="subject", how="left", maintain_order="left")
    # Among equivalent classes the one with a label stays, so the others must not get one from their IRI.
    equivalents = entities.links(EQUIVALENT, SAME)
    labelled = concepts.drop_nulls("label")["subject"]
    lesser = pl.concat(
        [
            equivalents.filter(among(pl.col(one), labelled))[other].alias("iri")
            for one, other in [("subject", "object"), ("object", "subject")]
        ]
    )
    return concepts.with_columns(fallback_label=pl.when(~among(_subject, lesser)).then("local"))


def _short_names(concepts: pl.DataFrame, notations: pl.DataFrame) -> pl.DataFrame:
    """Local names and notations as further ids, where they could mean nothing else."""
    names = pl.concat([concepts.drop_nulls("label").select("id", name="local"), notations.select("id", name="object")])
    key = folded(pl.col("name"))
    names = names.drop_nulls().unique(maintain_order=True).filter(key.is_unique())
    if names.is_empty():
        return names
    labels = concepts.select(folded(pl.coalesce("label", "local"))).to_series().drop_nulls()
    return names.filter(~among(key, labels)).with_columns(kind=pl.lit("alias"))


def _stated_links(entities: Entities) -> pl.DataFrame:
    def links(rows: pl.DataFrame, *, implied: bool = False, upward: bool = True) -> pl.DataFrame:
        lower, upper = (_subject, _object) if upward else (_object, _subject)
        return rows.select(id=lower, parent=upper, implied=pl.lit(implied))

    named = entities.individuals
    types = entities.links(TYPE).filter(
        among(_object, entities.classes) & ~among(_subject, entities.classes)
        | among(_subject, named) & among(_subject, entities.typed(terms.INDIVIDUAL))
        | among(_subject, named) & among(_object, entities.links(SUBCLASS)["object"])
    )
    same = entities.links(SAME).filter(among(_subject, entities.concepts), among(_object, entities.concepts))
    equal = pl.concat([entities.links(EQUIVALENT), same])
    rows = pl.concat(
        [
            links(entities.links(SUBCLASS)),
            links(types),
            *(links(equal, implied=True, upward=upward) for upward in (True, False)),
            *(links(entities.links(verb), implied=implied) for verb, implied in BROADER.items()),
            *(links(entities.links(verb), implied=implied, upward=False) for verb, implied in NARROWER.items()),
            pl.DataFrame(list(_named_conjuncts(entities)), schema=_LINK, orient="row"),
        ]
    )
    parent = pl.col("parent")
    # A class under itself is a truism that RDFS reasoners write out, not a fault.
    return rows.filter(
        ~parent.str.contains(f"^_:|{terms.BUILT_IN}"), ~among(parent, entities.not_concepts), parent != pl.col("id")
    )


def _named_conjuncts(entities: Entities) -> Iterator[tuple[str, str, bool]]:
    classes = set(entities.classes)
    for left, predicate, right in entities.axioms:
        if predicate == EQUIVALENT and isinstance(right, str):
            left, right = right, left
        is_link = predicate in (SUBCLASS, EQUIVALENT) or (predicate == TYPE and left not in classes)
        if is_link and isinstance(left, str):
            yield from ((left, part, predicate == EQUIVALENT) for part in conjuncts(right) if isinstance(part, str))


def _inferred(
    entities: Entities, asserted: pl.DataFrame, classes: pl.Series, individuals: pl.Series, draft: Draft
) -> pl.DataFrame:
    from ontolike.readers.owl.reasoner import classify

    types = entities.links(TYPE).filter(
        among(_subject, individuals) & (_object != terms.INDIVIDUAL)
        | _object.str.contains(r"#(?:Transitive|A?[Ss]ymmetric|Irreflexive|(?:Inverse)?Functional)Property$")
        & ~among(_subject, entities.typed(OWL + "DatatypeProperty"))
    )
    plain = pl.concat([entities.links(SUBCLASS, *_LOGICAL), types]).drop("tag")
    facts = [
        (subject, property, value if tag is None else ("literal", value, tag))
        for subject, property, value, tag in asserted.filter(among(_subject, individuals)).iter_rows()
    ]
    found = classify(
        [*entities.axioms, *plain.iter_rows()], facts, classes.to_list(), individuals.to_list(), draft.report
    )
    return pl.DataFrame(list(found), schema={"id": pl.String, "parent": pl.String}, orient="row")
