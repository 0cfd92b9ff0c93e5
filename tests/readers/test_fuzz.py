# ruff: noqa: E501 (sample files keep their own lines)
"""Damaged files end in an ontology or an ol.Error. For a long run: FUZZ_ROUNDS=5000 pytest tests/readers/test_fuzz.py"""

import os
import random
import re
from contextlib import suppress

import pytest

import ontolike as ol
from tests.readers.zoo import ZOO

SEEDS = {
    **ZOO,
    "levels": "id;level 1;level 2;name;size (m)\n1;a;b;c;1,5\n2;;d;;2\n3;e;b;c;x|y\n",
    "NCBI": "1\t|\t1\t|\tno rank\t|\n2\t|\t1\t|\tgenus\t|\t\t|\n3\t|\t2\t|\tspecies\t|\n",
    "rich Manchester": """Prefix: : <urn:x#> Ontology: <urn:x> <urn:v> Import: <y> Datatype: T EquivalentTo: integer[>= 1, < 9]
        ObjectProperty: r Domain: A Range: B or C InverseOf: s Characteristics: Transitive SubPropertyChain: r o inverse s
        Class: A EquivalentTo: B and r some (not C), {i, j} SubClassOf: r min 2 B, d only T, r Self, d value 1.5f
        DisjointUnionOf: B, C Individual: i Types: A, r max 1 Facts: r j, not d "x"@en SameAs: j EquivalentClasses: B, D""",
    "rich functional": """Prefix(:=<urn:x#>) Ontology(<urn:x> Import(<y>) Declaration(Datatype(:T))
        DatatypeDefinition(:T DatatypeRestriction(xsd:integer xsd:minInclusive "1"^^xsd:integer xsd:maxExclusive "9"))
        EquivalentClasses(:A ObjectIntersectionOf(:B ObjectMinCardinality(1 :r :C)) ObjectOneOf(:i)) HasKey(:A (:r) ())
        SubObjectPropertyOf(ObjectPropertyChain(:r ObjectInverseOf(:s)) :r) ObjectPropertyDomain(:r ObjectUnionOf(:A :B))
        ObjectPropertyRange(:r :C) SubClassOf(:B DataAllValuesFrom(:d :T)) ClassAssertion(DataHasValue(:d "2") :i)
        NegativeObjectPropertyAssertion(:r :i :j) ObjectPropertyAssertion(:r :i :j) TransitiveObjectProperty(:r))""",
    "rich Turtle": """@prefix : <urn:x#> . @prefix o: <http://www.w3.org/2002/07/owl#> .
        @prefix s: <http://www.w3.org/2000/01/rdf-schema#> . @prefix x: <http://www.w3.org/2001/XMLSchema#> .
        :A a o:Class ; o:intersectionOf ( :B [ o:onProperty [ o:inverseOf :r ] ; o:hasValue :i ] ) ; s:subClassOf
        [ o:onProperty :r ; o:minQualifiedCardinality 2 ; o:onClass [ o:oneOf ( :i 3 ) ] ] , [ o:onProperty :d ;
        o:someValuesFrom [ o:onDatatype x:int ; o:withRestrictions ( [ x:minInclusive 1 ] [ x:maxExclusive 9 ] ) ] ] .
        :r o:propertyChainAxiom ( :r :s ) ; s:domain [ o:unionOf ( :A :B ) ] ; s:range :A . :i a :A ; :r :j ; o:sameAs :j .
        [ o:sourceIndividual :i ; o:assertionProperty :r ; o:targetValue 1 ] .""",
}
_ODD = [*'"\\()[]{}<>#:,;|&\n\t\0', "", "é", "²", "null", "[]", "{}", "()", "-1", "1e999", "_:b", "\\ud800", "9" * 5000]


def damaged(text, rng):
    pieces = re.findall(r"[\w:/#.-]+|.", text, re.DOTALL)
    words = [i for i, piece in enumerate(pieces) if not piece.isspace()]
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.choice(words)
        other = pieces[rng.choice(words)]
        pieces[at] = rng.choice(
            [other, other, "", rng.choice(_ODD), pieces[at] + rng.choice(_ODD), f"{pieces[at]} {other}"]
        )
    return "".join(pieces[: rng.choice(words) if rng.random() < 0.05 else None])


@pytest.mark.parametrize("format", SEEDS)
def test_damage_gives_a_result_or_an_error(write, monkeypatch, format):
    monkeypatch.setenv("ONTOLIKE_CACHE_MB", "0")
    name = "nodes.dmp" if format == "NCBI" else "damaged"
    assert len(ol.load(write(name, SEEDS[format])))
    for round in range(int(os.environ.get("FUZZ_ROUNDS", 10))):
        with suppress(ol.Error):
            ol.load(write(name, damaged(SEEDS[format], random.Random(round))), reason=True)
