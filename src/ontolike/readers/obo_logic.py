"""The axioms behind OBO clauses, for a file that is to be classified."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from ontolike.model.draft import Draft
from ontolike.model.iris import OWL
from ontolike.readers.owl import vocabulary as terms
from ontolike.readers.owl.reasoner import classify
from ontolike.readers.owl.statements import Axiom, Expression, has_value
from ontolike.readers.owl.vocabulary import EQUIVALENT, SUBCLASS, SUBPROPERTY, TYPE

_OF_RELATIONS = {
    "is_a": SUBPROPERTY,
    "domain": terms.DOMAIN,
    "range": terms.RANGE,
    "inverse_of": terms.INVERSE,
    "equivalent_to": terms.SAME_PROPERTY,
}
_TRAITS = {"is_transitive": OWL + "TransitiveProperty", "is_symmetric": OWL + "SymmetricProperty"}
_OF_TERMS = {"is_a": SUBCLASS, "equivalent_to": EQUIVALENT, "instance_of": TYPE}


def add_inferred(clauses: pl.DataFrame, draft: Draft) -> None:
    """`clauses` have the `first` and `second` word of each value."""
    retired = clauses.filter(tag="is_obsolete", first="true")["id"]
    live = clauses.filter(~pl.col("id").is_in(retired.implode()), ~pl.col("value").str.contains("gci_relation"))
    classes, individuals = (live.filter(tag="id", type=type)["id"].to_list() for type in ("[Term", "[Inst"))
    links = classify(list(_axioms(live.drop_nulls("first"))), [], classes, individuals, draft.report)
    draft.add_rows("links", ["id", "parent", "implied"], ((*link, True) for link in links))


def _axioms(clauses: pl.DataFrame) -> Iterator[Axiom]:
    operands: dict[tuple[str, str], list[Expression]] = defaultdict(list)
    for type, id, tag, value, first, second in clauses.select(
        "type", "id", "tag", "value", "first", "second"
    ).iter_rows():
        if type == "[Type":
            yield from _of_relation(id, tag, first, second)
        elif tag in _OF_TERMS:
            yield id, _OF_TERMS[tag], first
        elif tag in ("relationship", "property_value") and second and type == "[Inst":
            yield id, TYPE, has_value(first, second)
        elif tag == "relationship" and second:
            yield id, SUBCLASS, _restriction(first, second, value)
        elif tag in ("intersection_of", "union_of"):
            operands[id, "or" if tag == "union_of" else "and"].append(
                _restriction(first, second, value) if second else first
            )
    for (id, operator), parts in operands.items():
        # The format requires two operands. With one, the other was lost, and the rest defines nothing.
        if len(parts) > 1:
            yield id, EQUIVALENT, (operator, *parts)


def _of_relation(id: str, tag: str, first: str, second: str | None) -> Iterator[Axiom]:
    if tag in _OF_RELATIONS:
        yield id, _OF_RELATIONS[tag], first
    elif tag in _TRAITS and first == "true":
        yield id, TYPE, _TRAITS[tag]
    elif tag == "transitive_over":
        yield ("chain", id, first), SUBPROPERTY, id
    elif tag in ("holds_over_chain", "equivalent_to_chain") and second:
        yield ("chain", first, second), SUBPROPERTY, id


def _restriction(relation: str, target: str, clause: str) -> Expression:
    qualifiers = clause.partition("{")[2].partition("}")[0].replace('"', "").replace(" ", "")
    for qualifier in qualifiers.split(","):
        name, _, value = qualifier.partition("=")
        if name == "all_only" and value == "true":
            return ("only", relation, target)
        if name in ("cardinality", "minCardinality", "maxCardinality") and value.isdecimal():
            return ("exactly" if name == "cardinality" else name[:3], relation, target, float(value))
    return ("some", relation, target)
