import pytest

import ontolike as ol
from tests.frame_tables import ontology_of

CLEAN = """concept,property,value,count
seat,is_a,thing,
leg,is_a,thing,
sofa,is_a,seat,
sofa,has-part,leg,4
sofa,weight,40.5 kg,
sofa,colour,green,
sofa,colour,grey,
"""


def contents(onto):
    return {id: (onto[id].label, onto[id].parents, dict(onto[id].frame)) for id in onto}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("40.5", "40,5"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "Our furniture,,,\n\n"
        + CLEAN.replace("concept,property,value,count", "Concept, Slot, Filler, Count")
        + "\nas of May,,,\n",
        CLEAN.replace("sofa,colour,grey", ",,grey").replace("sofa,weight", ",weight"),
        CLEAN.replace("sofa,weight", "Sofa,weight").replace("is_a,seat", "IS-A,Seat").replace("leg,4", "LEG,4.0"),
        CLEAN.replace("green,\nsofa,colour,grey", '"{green, grey}"'),
        CLEAN.replace("green,\nsofa,colour,grey", "(or green grey)"),
        CLEAN.replace("count", "count,unit").replace("40.5 kg,", "40.5,,kg"),
        CLEAN.replace("sofa,weight", "concept,property,value,count\nsofa,weight").replace("colour,grey", "Colour,grey"),
        CLEAN.replace(",\n", ",NA\n"),
        CLEAN.replace("leg,is_a,thing", "thing,subclasses,leg"),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(write, text):
    onto = ol.load(write("saved.csv", text))
    assert contents(onto) == contents(ol.load(write("clean.csv", CLEAN)))
    assert not onto.report.summary()


def test_names_and_links_are_not_part_of_the_frame():
    onto = ontology_of(
        "c1 label Sofa; c1 definition soft; c1 synonym couch; c1 is_a seat; mine instance_of c1; x is sofa"
    )
    sofa = onto["couch"]
    assert (sofa.id, sofa.label, sofa.definition, len(sofa.frame)) == ("c1", "Sofa", "soft", 0)
    assert (onto["mine"].is_instance, onto["mine"].parents, onto["seat"].label) == (True, ("c1",), "seat")
    assert onto["x"].frame["is"][0].value == "c1"


def test_ids_that_differ_in_case_stay_apart_if_each_has_a_parent():
    onto = ontology_of("CO is_a gas; Co is_a metal; x contains Co")
    assert (onto["CO"].parents, onto["Co"].parents, onto["x"].frame["contains"][0].value) == (
        ("gas",),
        ("metal",),
        "Co",
    )


def test_word_links_are_the_lexicon():
    onto = ontology_of(
        "RUN ENGLISH1 run-v2 MAP-LEX; FLOW ENGLISH1 run-v1 MAP-LEX; LADDER ENGLISH1 run-n1 MAP-LEX;"
        "JET ENGLISH1 b-52 MAP-LEX"
    )
    assert (onto.word("runs", "v").senses, onto.word("b-52").senses) == (("FLOW", "RUN"), ("JET",))
    assert (onto["run"].id, onto["run.v.01"].id, len(onto["RUN"].frame)) == ("RUN", "FLOW", 0)


def test_a_table_adds_frames_to_another_ontology(write):
    obo = write("a.obo", "[Term]\nid: T:1\nname: seat\n\n[Term]\nid: T:2\nname: sofa\nis_a: T:1\n")
    onto = ol.load([write("more.csv", "concept,property,value\nT:1,height,40 cm\n"), obo])
    assert (onto["T:1"].label, str(onto["sofa"].frame["height"][0])) == ("seat", "40 cm")


def test_a_misspelt_facet_and_a_row_without_a_value_are_reported():
    onto = ontology_of([("a", "size", "RELAXABALE-TO", "9", ""), ("a", "colour", "", "", "")])
    assert onto["a"].frame["size"][0].facet == "relaxable-to"
    assert [finding.examples[0][-12:] for finding in onto.report] == ["frames.tsv:3", "frames.tsv:2"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a part leg maybe", "2: unknown facet 'maybe'"),
        ("a part leg value four", "2: count"),
        ("a part leg value -1", "2: a count"),
    ],
)
def test_a_wrong_facet_or_count_is_an_error_with_its_line(row, message):
    with pytest.raises(ol.FileError, match=message):
        ontology_of(row)


def test_ontosem_opens_with_its_lexicon(shared):
    onto = ol.load(shared / "data/ontologies/ontosem/frames.tsv.gz")
    assert (len(onto), onto.word("CEOs").senses) == (8728, ("PRESIDENT-CORPORATION",))
    assert str(onto["GUIDE-DOG"].frame["weight"][0]) == "2 to 100 KILOGRAM"
    assert not {"IS-A", "SUBCLASSES", "DEFINITION", "ENGLISH1", "NOTES"} & set(onto["DOG"].frame)


def test_the_leuven_tables_open_with_their_counts(shared):
    onto = ol.load(shared / "data/ratings/leuven/bird.frames.csv")
    counts = {each.value: each.count for each in onto["blackbird"].frame["feature"]}
    assert (onto["blackbird"].parents, counts["builds nests"], onto.report.summary()) == (("bird",), 4, "")


def test_a_frame_table_without_values_is_not_taken_for_a_catalogue(write):
    with pytest.raises(ol.FileError, match="needs the columns concept, property, value"):
        ol.load(write("frames.csv", "concept,property\nchair,weight\n"))
