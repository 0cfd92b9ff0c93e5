# ruff: noqa: E501 (sample files keep their own lines)
"""Readers stay off the network, and refuse files that are built to exhaust them."""

import gzip
import json
import os
from pathlib import Path

import pytest

import ontolike as ol
from ontolike.readers import MOST_BYTES

_SPACES = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"'
TURTLE = "@prefix : <urn:x:> . @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"
DEEP = 50_000


def rdf_xml(doctype="", label="a", inside=""):
    return f'{doctype}<rdf:RDF {_SPACES}><owl:Class rdf:about="urn:a"><rdfs:label>{label}</rdfs:label>{inside}</owl:Class></rdf:RDF>'


def test_nothing_is_fetched(server, write):
    remote = f"{server.url}/remote"
    assert len(ol.load(write("dtd", rdf_xml(f'<!DOCTYPE rdf:RDF SYSTEM "{remote}">')))) == 1
    assert remote in str(ol.load(write("import", rdf_xml(inside=f'<owl:imports rdf:resource="{remote}"/>'))).report)
    with pytest.raises(ol.FileError, match="external entity &e;"):
        ol.load(write("entity", rdf_xml(f'<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "{remote}">]>', "&e;")))
    for context in (remote, [{"a": "urn:a"}, remote], {"@import": remote}):
        with pytest.raises(ol.FileError, match=f"remote context {remote}"):
            ol.load(write("context", json.dumps({"@context": context, "@id": "urn:a"})))
    assert not server.asked


def test_entities_of_every_usual_kind_are_written_out(write):
    doctype = """<!DOCTYPE rdf:RDF [<!ENTITY a 'say "hi"'><!ENTITY b "&a; &amp; go">]>"""
    assert ol.load(write("e", rdf_xml(doctype, "&b;<![CDATA[ &a;]]>")))["urn:a"].label == 'say "hi" & go &a;'


_LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
_DOUBLING = "".join(f"_:n{i} owl:intersectionOf (_:n{i + 1} _:n{i + 1}) .\n" for i in range(60))
HOSTILE = {
    "laughs": (rdf_xml(f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "ha">{_LAUGHS}]>', "&e12;"), "entities that expand"),
    "quadratic": (rdf_xml(f'<!DOCTYPE rdf:RDF [<!ENTITY e "{"a" * 9000}">]>', "&e;" * DEEP), "entities that expand"),
    "RDF/XML": (
        rdf_xml(
            inside="<rdfs:subClassOf>"
            + "<owl:Class><owl:complementOf>" * DEEP
            + "<owl:Class/>"
            + "</owl:complementOf></owl:Class>" * DEEP
            + "</rdfs:subClassOf>"
        ),
        "nests",
    ),
    "Turtle": (TURTLE + ":a owl:equivalentClass " + "[ owl:complementOf " * DEEP + ":b" + "]" * DEEP + ".", "nests"),
    "triple terms": (TURTLE + ":a :p " + "<<( :a :p " * DEEP + ":b" + " )>>" * DEEP + ".", "nests"),
    "JSON-LD": ('{"@id": "urn:a", ' + '"urn:p": {' * DEEP + "}" * DEEP + "}", "nests"),
    "OBO Graphs": ('{"graphs": ' + "[" * DEEP + "]" * DEEP + "}", "nests"),
    "functional": ("Ontology(SubClassOf(<urn:a> " + "ObjectComplementOf(" * DEEP, "nests"),
    "Manchester": ("Class: A SubClassOf: " + "(" * DEEP, "nests"),
    "Manchester annotations": ("Class: A " + "Annotations: " * DEEP, "nests"),
    "OWL/XML": ('<Ontology xmlns="http://www.w3.org/2002/07/owl#">' + "<ObjectComplementOf>" * DEEP, "nests"),
    "looping list": (TURTLE + ":a owl:unionOf _:l . _:l rdf:first :b ; rdf:rest _:l .", "loops"),
    "shared nodes": (TURTLE + _DOUBLING + "_:n60 owl:complementOf :b . :a owl:equivalentClass _:n0 .", "expands"),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_past_a_limit(write, kind):
    text, cause = HOSTILE[kind]
    with pytest.raises(ol.FileError, match=cause):
        ol.load(write("x.owl", text))


def test_nesting_within_the_limit(write):
    text = "Class: A EquivalentTo: " + "B and r some (" * 49 + "C" + ")" * 49
    assert len(ol.load(write("x.owl", text))["A"].parents) == 1


def test_a_compression_bomb_is_refused_at_its_start(write):
    bomb = gzip.compress(b"format-version: 1.2\n") + gzip.compress(b"\n" * (10 << 20)) * 2000
    with pytest.raises(ol.FileError, match="unpacks past the limit"):
        ol.load(write("x.obo.gz", bomb))


def test_brackets_in_text_are_not_nesting(write):
    label = "<< [{ <br>" * 6000
    turtle = f'{TURTLE}:a a owl:Class ; <http://www.w3.org/2000/01/rdf-schema#label> """{label}""" .'
    for text in (turtle, rdf_xml(label=f"<![CDATA[{label * 4}]]>")):
        assert ol.load(write("x.owl", text)).names.labels[0].startswith(label)


def test_a_file_past_the_size_is_refused_unread(write, monkeypatch):
    os.truncate(file := write("x.obo", "format-version: 1.2\n"), MOST_BYTES + 1)
    monkeypatch.delattr("ontolike.readers.cache.digest")
    with pytest.raises(ol.FileError, match="past the limit of 4 GB"):
        ol.load(file)


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs /dev/zero")
def test_a_stream_without_end_is_refused(monkeypatch):
    monkeypatch.setattr("ontolike.readers.documents.MOST_BYTES", 1 << 20)
    with pytest.raises(ol.FileError, match="past the limit"):
        ol.load("/dev/zero")
