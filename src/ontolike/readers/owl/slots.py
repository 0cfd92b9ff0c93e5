"""Frames from restrictions, assertions, domains and ranges."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import polars as pl

from ontolike.model.draft import Draft
from ontolike.model.iris import OBO, RDFS, SKOS, XSD
from ontolike.readers.owl import vocabulary as terms
from ontolike.readers.owl import wording
from ontolike.readers.owl.entities import Entities, among, conjuncts
from ontolike.readers.owl.statements import Expression
from ontolike.readers.owl.vocabulary import DOMAIN, EQUIVALENT, RANGE, SUBCLASS, THING, TYPE, schema, short_ids
from ontolike.readers.properties import BOOKKEEPING, frame_names

_FACT = {
    "id": pl.String,
    "implied": pl.Boolean,
    "property": pl.String,
    "value": pl.String,
    "link": pl.Boolean,
    "facet": pl.String,
    "count": pl.Float32,
}
_SIGNS = {"minInclusive": ">=", "minExclusive": ">", "maxInclusive": "<=", "maxExclusive": "<"}
_SIGNED = {
    XSD + "positiveInteger": "(>= 1)",
    XSD + "nonNegativeInteger": "(>= 0)",
    XSD + "negativeInteger": "(<= -1)",
    XSD + "nonPositiveInteger": "(<= 0)",
}
_IN_TAXON = OBO + "RO_0002162"  # its denial is the annotation "never in taxon", spelt out for reasoners
_WHOLE = re.compile(r".*#(?:\w*[Ii]nteger|\w*(?:[Ii]nt|[Ll]ong|[Ss]hort|[Bb]yte))")


class _Value(NamedTuple):
    text: str
    link: bool
    facet: str
    times: float | None = None


def assertions(entities: Entities) -> pl.DataFrame:
    """The triples that say something about a concept's thing, rather than about its entry."""
    predicates = pl.Series("iri", list(entities.by_predicate), pl.String)
    declared = predicates.is_in(entities.relations.implode()) & ~predicates.str.contains(terms.BUILT_IN)
    editorial = predicates.str.contains(BOOKKEEPING) | predicates.is_in([*entities.annotations, *wording.PREDICATES])
    rows = entities.rows(*predicates.filter(declared | ~editorial | (predicates == SKOS + "related")))
    anonymous = pl.col("object").str.starts_with("_:") & pl.col("tag").is_null()
    # Plain text that differs for each of a hundred entries is their number in some other catalogue.
    is_key = (
        (pl.col("tag") == "").all(ignore_nulls=False)
        & (pl.col("object").n_unique() > 0.98 * pl.len())
        & (pl.len() > 100)
    ).over("predicate")
    is_key = is_key.fill_null(False) & ~among(pl.col("subject"), entities.individuals)
    return rows.filter(among(pl.col("subject"), entities.concepts), ~anonymous, ~is_key)


def add_frames(entities: Entities, asserted: pl.DataFrame, labels: pl.DataFrame, draft: Draft) -> None:
    restrictions = pl.DataFrame(list(_Slots(entities).rows()), schema=_FACT, orient="row")
    # What is said of a class or a thesaurus's concept itself, as in punning, does not hold for those below it.
    stated = asserted.select(
        id="subject",
        property=pl.col("predicate").cast(pl.String),
        value="object",
        link=pl.col("tag").is_null(),
        inheritance=pl.when(~among(pl.col("subject"), entities.individuals)).then(pl.lit("never")),
    )
    counted_first = restrictions.sort(pl.col("count").is_null(), maintain_order=True)
    facts = pl.concat([counted_first, stated.sort("property", "value")], how="diagonal")
    parents = entities.links(terms.SUBPROPERTY).filter(~among(pl.col("subject"), entities.annotations))
    iris = pl.concat(
        [
            facts["property"].unique(),
            *(each.alias("property") for each in (entities.relations, parents["subject"], parents["object"])),
        ]
    )
    properties = iris.unique().to_frame("subject").join(labels, on="subject", how="left")
    properties = properties.with_columns(short=short_ids(properties["subject"], draft.prefixes))
    names = frame_names(dict(properties.select("short", "text").iter_rows()))
    properties = properties.with_columns(id=pl.col("short").replace(names))
    for other in ("subject", "short", "text"):
        draft.add("properties", properties.select("id", name=other))

    def named(column: str) -> pl.Expr:
        return pl.col(column).replace(properties["subject"], properties["id"])

    draft.add("properties", parents.select(id=named("subject"), parent=named("object")))
    targets = short_ids(facts.select(pl.when("link").then("value")).to_series(), draft.prefixes)
    facts = facts.with_columns(property=named("property"), value=pl.coalesce(targets, "value"))
    draft.add("facts", facts.with_columns(id=short_ids(facts["id"], draft.prefixes)))


class _Slots:
    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        datatypes = set(entities.datatypes)
        self._datatypes = {
            left: right for left, verb, right in entities.axioms if verb == EQUIVALENT and left in datatypes
        }
        inverses = list(entities.links(terms.INVERSE).select("subject", "object").iter_rows())
        self._inverses = {right: left for left, right in inverses} | dict(inverses)
        self._ranges = self._ends(RANGE, *schema("rangeIncludes"))

    def rows(self) -> Iterator[tuple[object, ...]]:
        for left, predicate, right in self._entities.axioms:
            if predicate == EQUIVALENT and isinstance(right, str):
                left, right = right, left
            if predicate in (SUBCLASS, EQUIVALENT, TYPE) and isinstance(left, str):
                for part in conjuncts(right):
                    for property, value in self._restriction(part):
                        yield left, predicate == EQUIVALENT, property, *value
        annotations = set(self._entities.annotations)
        for each, domains in self._ends(DOMAIN, *schema("domainIncludes")).items():
            if isinstance(each, str) and each not in annotations:
                holders = [
                    value.text for domain in domains for value in self._values(domain, "sem") if value.facet == "sem"
                ]
                values = [value for range in self._ranges.get(each, ()) for value in self._values(range, "sem")]
                yield from ((holder, False, each, *value) for holder in holders for value in values)

    def _ends(self, *predicates: str) -> Mapping[Expression, list[Expression]]:
        found = defaultdict(list)
        plain = self._entities.links(*predicates).drop("tag").sort("subject", "object").iter_rows()
        for property, predicate, end in [*plain, *self._entities.axioms]:
            # The OBO formats hold only named ends, and an OBO ontology must give the same frames in each format.
            if predicate in predicates and (isinstance(end, str) or not str(property).startswith(OBO)):
                found[property].append(end)
        return found

    def _restriction(self, expression: Expression) -> Iterator[tuple[str, _Value]]:
        denied = expression[:1] == ("not",)
        expression = expression[1] if denied else expression
        if isinstance(expression, str) or expression[0] not in ("some", "only", "min", "max", "exactly"):
            return
        kind, property, filler = expression[:3]
        count = expression[3] if expression[3:] else None
        if isinstance(property, tuple):
            property = self._inverses.get(property[1]) if property[0] == "inverse" else None
        if not isinstance(property, str) or (denied and kind != "some"):
            return
        if denied or (count == 0 and kind != "min"):
            # "No red car" rules out neither red things nor cars.
            if filler[:1] not in (("and",), ("not",)) and property != _IN_TAXON:
                yield from ((property, value) for value in self._values(filler, "not"))
            return
        facet = "sem" if kind in ("only", "max") or count == 0 else "value"
        # An unqualified cardinality counts whatever the property ranges over.
        for each in self._ranges.get(property, [THING]) if filler in (THING, RDFS + "Literal") else [filler]:
            yield from ((property, value._replace(times=count or None)) for value in self._values(each, facet))

    def _values(self, filler: Expression, facet: str) -> Iterator[_Value]:
        """The named classes, individuals, literals and intervals in a filler."""
        definition = self._datatypes.get(filler) if self._datatypes else None
        filler = definition if definition and definition[0] in ("range", "oneOf") else filler
        if isinstance(filler, str):
            if filler in _SIGNED:
                yield _Value(_SIGNED[filler], False, facet)
            elif not filler.startswith("_:"):
                yield _Value(filler, True, facet)
        elif filler[0] == "literal":
            yield _Value(filler[1], False, facet)
        elif filler[0] == "range":
            interval = _interval(filler[1], dict(filler[2:]))
            if interval or isinstance(filler[1], str):
                yield _Value(interval or filler[1], not interval, facet)
        elif filler[0] == "not" and facet == "sem" and filler[1][:1] not in (("and",), ("not",)):
            yield from self._values(filler[1], "not")
        elif filler[0] in ("and", "or", "oneOf"):
            # One of several alternatives is allowed, not asserted.
            alternatives = filler[0] != "and" and len(filler) > 2 and facet == "value"
            for operand in filler[1:]:
                yield from self._values(operand, "sem" if alternatives else facet)


def _interval(datatype: Expression, facets: dict[str, str]) -> str | None:
    bounds = {sign: str(facets[facet]).strip() for facet, sign in _SIGNS.items() if facet in facets}
    if len(bounds) != 2:
        return next((f"({sign} {bound})" for sign, bound in bounds.items()), None)
    if _WHOLE.fullmatch(str(datatype)) and all(re.fullmatch(r"[+-]?[0-9]{1,18}", bound) for bound in bounds.values()):
        bounds = {sign: str(int(bound) + {">": 1, "<": -1}.get(sign, 0)) for sign, bound in bounds.items()}
    return f"(<> {' '.join(bounds.values())})"
