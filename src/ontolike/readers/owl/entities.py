"""Which IRIs are classes, individuals and concepts of a thesaurus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from ontolike.model.iris import OWL, RDF, RDFS, SKOS, SKOS_XL
from ontolike.readers.owl import vocabulary as terms
from ontolike.readers.owl.statements import TRIPLE, Axiom, Expression
from ontolike.readers.owl.vocabulary import EQUIVALENT, SUBCLASS, TYPE, schema

_subject, _object = pl.col("subject"), pl.col("object")
BROADER = {SKOS + "broader": False, SKOS + "broaderTransitive": True}  # and whether such a link is only implied
NARROWER = {SKOS + "narrower": False, SKOS + "narrowerTransitive": True}
_GROUPS = [SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")]
_NOT_THINGS = [SKOS + "Concept", *_GROUPS, SKOS_XL + "Label", RDF + "Property", OWL + "Ontology"]


def among(column: pl.Expr, values: pl.Series) -> pl.Expr:
    return column.is_in(values.implode())


def union(*parts: Iterable[str]) -> pl.Series:
    """The distinct IRIs, without blank nodes and the languages' own terms."""
    iris = pl.concat([pl.Series("iri", part, pl.String) for part in parts]).unique(maintain_order=True)
    return iris.filter(~iris.str.contains(f"^_:|{terms.BUILT_IN}"))


def without(iris: pl.Series, *others: pl.Series) -> pl.Series:
    return iris.filter(~iris.is_in(pl.concat([each.alias("iri") for each in others]).implode()))


def conjuncts(expression: Expression) -> Iterator[Expression]:
    if isinstance(expression, tuple) and expression[0] == "and":
        for operand in expression[1:]:
            yield from conjuncts(operand)
    else:
        yield expression


def _classes_in(axioms: Sequence[Axiom]) -> Iterator[str]:
    for part in (part for _, verb, right in axioms if verb in (SUBCLASS, EQUIVALENT) for part in conjuncts(right)):
        named = part[2] if part[:1] in (("some",), ("only",)) else part
        if isinstance(named, str):
            yield named


class Entities:
    def __init__(self, triples: pl.DataFrame, axioms: Sequence[Axiom]) -> None:
        self.by_predicate = {str(key): rows for (key,), rows in triples.partition_by("predicate", as_dict=True).items()}
        self.axioms = axioms
        self._types, subclasses, equivalents = self.links(TYPE), self.links(SUBCLASS), self.links(EQUIVALENT)
        self.annotations = self.typed(terms.ANNOTATION)
        self.relations = self.typed(OWL + "ObjectProperty", OWL + "DatatypeProperty")
        self.datatypes = self.typed(terms.DATATYPE)

        # What has a label but no type is whatever its place in a link makes it.
        untyped = without(self.rows(terms.LABEL, SKOS + "prefLabel")["subject"], self._types["subject"])
        used = union(self.links(SUBCLASS, terms.DOMAIN)["object"], _classes_in(axioms)) if len(untyped) else untyped
        groups = self.typed(*self._kinds_of(*_GROUPS))
        self.thesaurus = without(
            union(
                self.typed(*self._kinds_of(SKOS + "Concept")),
                self.links(*BROADER, *NARROWER, SKOS + "topConceptOf")["subject"],
                self.links(*NARROWER, SKOS + "hasTopConcept")["object"],
                self.links(*BROADER).filter(among(_object, untyped))["object"],
            ),
            groups,
        )
        described = [left for left, verb, _ in axioms if verb in (SUBCLASS, EQUIVALENT) and isinstance(left, str)]
        declared = self.typed(terms.CLASS, RDFS + "Class", OWL + "DeprecatedClass", *schema("Class"))
        # A kind of skos:Concept, such as Descriptor, says what sort of entry something is, not what it means.
        self.not_concepts = pl.concat([groups, self.datatypes, pl.Series("iri", self._kinds_of(*_NOT_THINGS))])
        self.classes = without(
            union(
                declared,
                subclasses["subject"],
                equivalents["subject"],
                equivalents["object"],
                described,
                used.filter(used.is_in(untyped.implode())),
            ),
            self.not_concepts,
        )
        known = pl.concat([self.classes, without(union(subclasses["object"]), self.not_concepts)])
        members = self._types.filter(among(_object, known))["subject"]
        properties = self._types.filter(_object.str.contains(rf"^(?:{OWL}\w*|{RDF})Property$"))["subject"]
        described = [left for left, verb, _ in axioms if verb == TYPE and isinstance(left, str)]
        self.individuals = without(
            union(self.typed(terms.INDIVIDUAL, terms.THING), members, described),
            *(self.classes, self.thesaurus, groups, properties, self.typed(OWL + "Ontology")),
        )
        self.concepts = union(self.classes, self.thesaurus, self.individuals)

    def rows(self, *predicates: str) -> pl.DataFrame:
        found = [self.by_predicate[predicate] for predicate in predicates if predicate in self.by_predicate]
        return pl.concat(found) if found else pl.DataFrame(schema=TRIPLE)

    def links(self, *predicates: str) -> pl.DataFrame:
        return self.rows(*predicates).filter(pl.col("tag").is_null())

    def typed(self, *types: str) -> pl.Series:
        return self._types.filter(_object.is_in(types))["subject"].alias("iri")

    def _kinds_of(self, *tops: str) -> list[str]:
        """These classes and the ones declared up to three levels below them."""
        found = list(tops)
        for _ in range(3):
            found = [*tops, *self.links(SUBCLASS).filter(_object.is_in(found))["subject"]]
        return found
