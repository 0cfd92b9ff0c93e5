import tarfile
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontolike as ol
from tests.frame_reference import inherited
from tests.frame_tables import ontology_of, tables


def shown(concept):
    return {name: [str(value) for value in values] for name, values in concept.frame.items()}


@given(tables(values=st.sampled_from(["red", "blue", "c0", "c1", "*NOTHING*"])))
def test_inheritance_agrees_with_the_reference(rows):
    onto = ontology_of(rows)
    counted = onto.frames.counted(np.arange(len(onto)))
    for number, id in enumerate(onto):
        expected = inherited([row[:4] for row in rows], id)
        found = {(name, each.facet, each.value) for name, values in onto[id].frame.items() for each in values}
        assert found == expected
        assert len(counted[number]) == len({(name, value) for name, facet, value in expected if facet != "not"})


def test_the_nearest_declaration_of_a_property_and_facet_wins():
    onto = ontology_of(
        "dog is_a animal; pug is_a dog; animal colour grey; animal colour any relaxable-to;"
        "dog colour tan; dog colour black"
    )
    assert [(each.value, each.facet, each.inherited_from) for each in onto["pug"].frame["colour"]] == [
        ("tan", "value", "dog"),
        ("black", "value", "dog"),
        ("any", "relaxable-to", "animal"),
    ]
    assert onto["dog"].frame["Colour"][0].inherited_from is None


def test_in_obo_values_accumulate_along_is_a_alone(write):
    path = write(
        "parts.obo",
        """[Term]\nid: T:1\nname: limb\nrelationship: part_of T:3\nproperty_value: length "2 m" xsd:string\n
[Term]\nid: T:2\nis_a: T:1\nrelationship: part_of T:4 {cardinality="2"}\n
[Term]\nid: T:3\nname: body\nproperty_value: weight "70" xsd:decimal\n\n[Term]\nid: T:4\n""",
    )
    for relations in ("is_a", "is_a,part_of"):
        concept = ol.load(path, relations=relations)["T:2"]
        assert shown(concept) == {"part_of": ["T:4", "body (T:3)"], "length": ["2 m"]}
        assert concept.frame["part of"][0].count == 2


def test_values_have_their_kinds():
    onto = ontology_of("age range 0-1; a age .5; a age 30; a mass .5; a mass 1-2; a mass light; a mass Age")
    assert [each.kind for each in onto["a"].frame["age"]] == ["relative", "number"]
    assert [each.kind for each in onto["a"].frame["mass"]] == ["number", "range", "text", "concept"]


def test_a_number_takes_the_nearest_unit_of_the_concept_that_declares_it():
    onto = ontology_of("b is_a a; c is_a b; a mass kg unit; b mass 3; c mass g unit; d is_a c; d mass 7")
    assert [shown(onto[id]) for id in "abcd"] == [{}, {"mass": ["3 kg"]}, {"mass": ["3 kg"]}, {"mass": ["7 g"]}]


def test_a_value_that_cannot_be_parsed_is_kept_and_reported():
    onto = ontology_of("a mass 3; b mass 4..; c mass 5; d shape (<>round); e colour red")
    assert onto["b"].frame["mass"][0].value == "4.."
    (finding,) = onto.report
    assert finding.examples == ("b mass 4..", "d shape (<>round)")


def test_a_doubtful_comma_follows_the_other_numbers_or_is_reported():
    assert ontology_of("a mass 1,250; b mass 2,5")["a"].frame["mass"][0].value == 1.25
    alone = ontology_of("a mass 1,250")
    assert alone["a"].frame["mass"][0].value == 1250
    assert "thousands" in alone.report.summary()


def test_a_missing_property_is_an_error_that_lists_the_others():
    frame = ontology_of("a mass 3")["a"].frame
    assert "colour" not in frame
    with pytest.raises(ol.UnknownName, match="It has: mass"):
        frame["colour"]


def test_without_keeps_frames_and_the_report():
    onto = ontology_of(
        "b is_a a; c is_a b; a mass kg unit; a mass 1; a mass (<>; c mass 2; c part b; c part a; d is_a a"
    )
    rest = onto.without(["b"])
    assert shown(rest["c"]) == {"mass": ["2 kg"], "part": ["a"]}
    assert str(rest.report) == str(onto.report)


def source_rows(text):
    """The fillers of each slot and facet in a frame as OntoSem itself prints it, inherited ones included."""
    fillers, slot, facet = defaultdict(set), None, None
    for line in text.splitlines():
        *heads, filler = line.split("\t")
        if heads := [head.strip() for head in heads if head.strip()]:
            slot, facet = [slot, *heads][-2:]
        if "\t" in line and filler.strip():
            fillers[slot, facet.lower().replace("relaxabale", "relaxable")].add(filler.strip())
    return fillers


def test_inheritance_agrees_with_ontosem_s_own(shared):
    folder = shared / "data/ontologies/ontosem"
    onto = ol.load(folder / "frames.tsv.gz")
    with tarfile.open(folder / "source-frames.tar.xz") as archive:
        sample = [archive.extractfile(entry).read().decode("latin-1") for entry in archive if entry.isfile()][::30]
    causes = defaultdict(int)
    for text in sample:
        concept = onto[text.splitlines()[0].removeprefix("Concept:").strip()]
        ours = defaultdict(set)
        for name, values in concept.frame.items():
            for value in values:
                ours[name, value.facet].add(value.value if value.kind == "concept" else "literal")
        theirs = {}
        for (slot, facet), fillers in source_rows(text).items():
            if slot in onto.facts.properties and facet in ("value", "default", "sem", "inv", "relaxable-to", "not"):
                theirs[slot, facet] = {onto[each].id if each in onto else "literal" for each in fillers - {"*NOTHING*"}}
        for key in {*ours, *theirs}:
            mine, source = ours.get(key, set()), theirs.get(key, set())
            facets = {facet for slot, facet in theirs if slot == key[0]}
            if mine == source:
                cause = "same"
            elif not source and facets - {"inv"}:
                cause = "another facet hides it there"
            elif key[0] == "INVERSE":
                cause = "not inherited there"
            elif any(len(onto[each].parents) > 1 for each in concept.ancestors):
                cause = "several parents"
            else:
                cause = "other"
            causes[cause] += 1
    print(f"{len(sample)} frames: {dict(causes)}")  # the figures in docs/frames.md
    assert causes["same"] > 0.97 * sum(causes.values())
    assert causes["other"] <= 5
