# ruff: noqa: E501 (sample files keep their own lines)
"""What OWL, RDFS and SKOS statements become."""

import pytest
from pyoxigraph import RdfFormat, parse, serialize

import ontolike as ol

PREFIXES = """@prefix x: <http://x.test/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""


@pytest.fixture
def turtle(write):
    return lambda text, **options: ol.load(write("o.ttl", PREFIXES + text), **options)


def slots(concept):
    return {(name, each.value, each.facet, each.count) for name, values in concept.frame.items() for each in values}


def test_intersections_give_parents_and_restrictions_give_no_concepts(turtle):
    part = "[ owl:onProperty x:part_of ; owl:someValuesFrom x:W ]"
    ontology = turtle(
        f"""x:A a owl:Class . x:B a owl:Class . x:W a owl:Class ; rdfs:subClassOf owl:Thing .
        x:X rdfs:subClassOf [ owl:intersectionOf (x:A x:B) ] . x:Y owl:equivalentClass [ owl:intersectionOf (x:A {part}) ] .
        x:Z rdfs:subClassOf {part} . x:Old owl:intersectionOf (x:B {part}) .""",
        strict=True,
        reason=False,
    )
    parents = {ontology[id].label: ontology[id].parents for id in ontology}
    assert parents == {"A": (), "B": (), "W": (), "X": ("x:A", "x:B"), "Y": ("x:A",), "Z": (), "Old": ("x:B",)}
    assert slots(ontology["Y"]) == slots(ontology["Z"]) == {("part_of", "x:W", "value", None)}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("language", "label", "synonyms"),
    [("en", "dog", ("hound",)), ("de", "Hund", ("Köter",)), ("pt", "cão", ()), ("fi", "canis", ())],
)
def test_the_chosen_language_wins_in_any_order(turtle, order, language, label, synonyms):
    labels = ", ".join(['"Hund"@de', '"dog"@EN', '"cão"@pt-BR', '"canis"'][::order])
    concept = turtle(
        f'x:a a owl:Class ; rdfs:label {labels} ; skos:altLabel "hound"@en, "Köter"@de .', language=language
    )["x:a"]
    assert (concept.label, tuple(set(concept.synonyms) - {"canis"})) == (label, synonyms)


def test_a_thesaurus(turtle):
    ontology = turtle(
        """x:scheme a skos:ConceptScheme ; skos:hasTopConcept x:A . x:group a skos:Collection ; skos:member x:X .
        x:Descriptor a owl:Class ; rdfs:subClassOf skos:Concept . x:A skos:narrower x:X ; skos:notation "1.2" .
        x:Y a x:Descriptor ; skos:broader x:X ; skos:broaderTransitive x:A ; skos:broadMatch <urn:far> ;
            xl:prefLabel [ xl:literalForm "why"@en ] .""",
        strict=True,
    )
    assert {id: ontology[id].parents for id in ontology} == {"x:A": (), "x:X": ("x:A",), "x:Y": ("x:X",)}
    assert (ontology["why"].id, ontology["1.2"].id) == ("x:Y", "x:A")


def test_iris_resolve_even_where_ids_differ_only_in_case(turtle):
    ontology = turtle("x:Cell a owl:Class . x:cell a owl:Class . <http://y.test/#Cell> a owl:Class .")
    iris = ["http://x.test/Cell", "http://x.test/cell", "http://y.test/#Cell"]
    assert [ontology[iri].id for iri in iris] == ["x:Cell", "x:cell", "http://y.test/#Cell"]


def test_deprecated_classes(turtle):
    ontology = turtle(
        "x:New a owl:Class . x:Old a owl:Class ; owl:deprecated true ; <http://purl.org/dc/terms/isReplacedBy> x:New ."
    )
    assert list(ontology) == [ontology["x:Old"].id] == ["x:New"]


def test_annotations_stay_out_of_frames_and_assertions_go_in(turtle):
    ontology = turtle(
        """x:Dog a owl:Class . x:editor a owl:AnnotationProperty . x:ann a owl:NamedIndividual .
        x:rex a x:Dog ; x:editor "me" ; rdfs:seeAlso x:page ; x:owner x:ann ; x:age 7 ; x:says "a\\t\\"b\\"\\u0001" ."""
    )
    values = {name: value for name, value, *_ in slots(ontology["rex"])}
    assert values == {"owner": "x:ann", "age": 7, "says": 'a\t"b"\x01'}
    assert ontology["rex"].parents == ("x:Dog",)


@pytest.mark.parametrize(
    ("restriction", "expected"),
    [
        ("p only (B or C)", {("x:B", "sem", None), ("x:C", "sem", None)}),
        ("p exactly 4 B", {("x:B", "value", 4)}),
        ("p max 0 B", {("x:B", "not", None)}),
        ("not (p some B)", {("x:B", "not", None)}),
        ("not (p some (B and C))", set()),
        ("p some (B and q some C)", {("x:B", "value", None)}),
        ("p value 10", {(10, "value", None)}),
        ("p some xsd:integer[> 4, <= 50]", {((5, 50), "value", None)}),
        ("p only xsd:decimal[>= 0.5]", {((0.5, float("inf")), "sem", None)}),
    ],
)
def test_restrictions(write, restriction, expected):
    text = (
        f"Prefix: : <http://x.test/>\nPrefix: x: <http://x.test/>\nClass: B Class: C Class: A SubClassOf: {restriction}"
    )
    assert slots(ol.load(write("o.omn", text))["A"]) == {("p", *each) for each in expected}


def test_a_domain_gets_the_property_but_no_edge(turtle):
    ontology = turtle(
        "x:A a rdfs:Class . x:B a rdfs:Class . x:p rdfs:domain x:A ; rdfs:range x:B .", relations="is_a,p"
    )
    assert (slots(ontology["A"]), ontology["A"].parents) == ({("p", "x:B", "sem", None)}, ())


def test_rdf_xml_in_latin_1_with_an_id_that_is_no_name(write):
    text = serialize(parse(PREFIXES + 'x:a a owl:Class ; rdfs:label "é" .', RdfFormat.TURTLE), format=RdfFormat.RDF_XML)
    text = text.decode().replace("UTF-8", "ISO-8859-1").replace('rdf:about="http://x.test/a"', 'rdf:ID="1.0"')
    assert ol.load(write("o.owl", text.encode("latin-1")))["é"].id == "file:///o.owl#1.0"


@pytest.mark.parametrize(
    "text",
    [
        "Ontology(\n\nSubClassOf(<urn:a>)\n)",
        "Ontology(\n\nSubClassOf(y:a <urn:b>)\n)",
        "Class: A\n\n SubClassOf: B C\nClass: D",
        '<Ontology xmlns="http://www.w3.org/2002/07/owl#">\n\n<Declaration><Class/></Declaration>\n</Ontology>',
        '<?xml version="1.0"?>\n<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n<r:Description r:about="a" r:nodeID="b"/>\n</r:RDF>',
    ],
)
def test_a_mistake_is_named_with_its_line(write, text):
    with pytest.raises(ol.FileError, match=r"o\.owl:3\b"):
        ol.load(write("o.owl", text))


def test_a_parent_with_a_label_needs_no_declaration(turtle):
    for link in ("rdfs:subClassOf", "skos:broader"):
        assert turtle(f'x:A {link} x:Top . x:Top rdfs:label "all" .', strict=True)["all"].children == ("x:A",)


@pytest.mark.parametrize(
    ("base", "written"), [("http://x.test/o", "/A"), ("http://x.test/o/", "A"), ("http://x.test/o/p", "A")]
)
def test_relative_iris_in_owl_xml(write, base, written):
    text = f'<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="{base}"><Declaration><Class IRI="{written}"/></Declaration></Ontology>'
    assert list(ol.load(write("o.owx", text))) == ["http://x.test/o/A"]
