"""One small model-written ontology in every format, for the compliance suite and the fuzzer."""

import json

from pyoxigraph import RdfFormat, parse, serialize

OBO = "http://purl.obolibrary.org/obo/"
IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
LABELS = {1: "animal", 2: "pet", 3: "dog", 4: "Chien à poil", 5: "tail"}
PARENTS = [(2, 1), (3, 1), (3, 2), (4, 3)]
DEFINITION = 'A "good" boy, mostly.'
_QUOTED = json.dumps(DEFINITION)


def _each(template, rows):
    return "".join(template.format(*row) for row in rows)


_PREFIXES = {
    "obo": OBO,
    "o": IN_OWL,
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
}
_TURTLE = (
    _each("@prefix {}: <{}> .\n", _PREFIXES.items())
    + _each('obo:Z_{} a owl:Class ; rdfs:label "{}" .\n', LABELS.items())
    + _each("obo:Z_{} rdfs:subClassOf obo:Z_{} .\n", PARENTS)
    + f'obo:Z_3 obo:IAO_0000115 {_QUOTED} ; o:hasExactSynonym "hound" .\n'
    + 'obo:BFO_0000050 a owl:ObjectProperty ; rdfs:label "part of" .\n'
    + "obo:Z_5 rdfs:subClassOf [ a owl:Restriction ; owl:onProperty obo:BFO_0000050 ; owl:someValuesFrom obo:Z_3 ] .\n"
)


def _as(syntax):
    return serialize(parse(_TURTLE, RdfFormat.TURTLE), format=syntax).decode()


def _annotation(property, number, text):
    return (
        f'<AnnotationAssertion><AnnotationProperty abbreviatedIRI="{property}"/><IRI>Z_{number}</IRI>'
        f"<Literal>{text}</Literal></AnnotationAssertion>\n"
    )


def _node(number, label):
    meta = {"definition": {"val": DEFINITION}, "synonyms": [{"pred": "hasExactSynonym", "val": "hound"}]}
    return {"id": f"{OBO}Z_{number}", "lbl": label, "type": "CLASS", "meta": meta if number == 3 else {}}


_EDGES = [*((child, "is_a", parent) for child, parent in PARENTS), (5, OBO + "BFO_0000050", 3)]
_GRAPH = {
    "nodes": [_node(*each) for each in LABELS.items()],
    "edges": [{"sub": f"{OBO}Z_{a}", "pred": verb, "obj": f"{OBO}Z_{b}"} for a, verb, b in _EDGES],
}

ZOO = {
    "Turtle": _TURTLE,
    "RDF/XML": _as(RdfFormat.RDF_XML),
    "N-Triples": _as(RdfFormat.N_TRIPLES),
    "N-Quads": _as(RdfFormat.N_TRIPLES).replace(" .\n", " <urn:graph> .\n"),
    "JSON-LD": _as(RdfFormat.JSON_LD),
    "OBO Graphs": json.dumps({"graphs": [_GRAPH]}, indent=1),
    "OBO": "format-version: 1.4\n"
    + _each("\n[Term]\nid: Z:{}\nname: {}\n", LABELS.items())
    + "relationship: part_of Z:3 ! dog\n"
    + _each("\n[Term]\nid: Z:{}\nis_a: Z:{}\n", PARENTS)
    + f'\n[Term]\nid: Z:3\ndef: {_QUOTED} []\nsynonym: "hound" EXACT []\n'
    + "\n[Typedef]\nid: part_of\nname: part of\nxref: BFO:0000050\n",
    "functional": _each("Prefix({}:=<{}>)\n", _PREFIXES.items())
    + "Ontology(<urn:zoo>\n# A comment (with a bracket\n"
    + _each('Declaration(Class(obo:Z_{0}))\nAnnotationAssertion(rdfs:label obo:Z_{0} "{1}")\n', LABELS.items())
    + _each('SubClassOf(Annotation(rdfs:comment "seen") obo:Z_{} obo:Z_{})\n', PARENTS)
    + f"AnnotationAssertion(obo:IAO_0000115 obo:Z_3 {_QUOTED}^^xsd:string)\n"
    + 'AnnotationAssertion(o:hasExactSynonym obo:Z_3 "hound"@en)\n'
    + "SubClassOf(obo:Z_5 ObjectSomeValuesFrom(obo:BFO_0000050 obo:Z_3))\n)\n",
    "Manchester": _each("Prefix: {}: <{}>\n", _PREFIXES.items())
    + "Ontology: <urn:zoo>\n"
    + _each('Class: obo:Z_{}\n  Annotations: rdfs:label "{}"\n', LABELS.items())
    + "  SubClassOf: obo:BFO_0000050 some obo:Z_3\n"
    + _each('Class: obo:Z_{}\n  SubClassOf: Annotations: rdfs:comment "seen" obo:Z_{}\n', PARENTS)
    + f'Class: obo:Z_3\n  Annotations: obo:IAO_0000115 {_QUOTED}, o:hasExactSynonym "hound"\n',
    "OWL/XML": f'<?xml version="1.0"?>\n<Ontology xmlns="{_PREFIXES["owl"]}" xml:base="{OBO}">\n'
    + _each('<Prefix name="{}" IRI="{}"/>\n', _PREFIXES.items())
    + _each('<Declaration><Class IRI="Z_{}"/></Declaration>\n', LABELS.items())
    + "".join(_annotation("rdfs:label", *each) for each in LABELS.items())
    + _each('<SubClassOf><Class IRI="Z_{}"/><Class abbreviatedIRI="obo:Z_{}"/></SubClassOf>\n', PARENTS)
    + _annotation("obo:IAO_0000115", 3, DEFINITION)
    + _annotation("o:hasExactSynonym", 3, "hound")
    + '<SubClassOf><Class IRI="Z_5"/><ObjectSomeValuesFrom><ObjectProperty IRI="BFO_0000050"/><Class IRI="Z_3"/>'
    + "</ObjectSomeValuesFrom></SubClassOf>\n</Ontology>\n",
    "SKOS": f"@prefix obo: <{OBO}> .\n@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
    + _each('obo:Z_{} a skos:Concept ; skos:prefLabel "{}"@en .\n', LABELS.items())
    + _each("obo:Z_{} skos:broader obo:Z_{} .\n", PARENTS)
    + f'obo:Z_3 skos:definition {_QUOTED} ; skos:altLabel "hound" .\nobo:Z_5 obo:BFO_0000050 obo:Z_3 .\n',
    "CSV": "id,label,parent,definition,synonyms,part_of\nZ:1,animal,,,,\nZ:2,pet,Z:1,,,\n"
    + 'Z:3,dog,Z:1|Z:2,"A ""good"" boy, mostly.",hound,\nZ:4,Chien à poil,Z:3,,,\nZ:5,tail,,,,Z:3\n',
}
