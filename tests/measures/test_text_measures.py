import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontolike as ol
from ontolike.model.terms import stem
from tests.frame_reference import Reference
from tests.frame_tables import CONCEPTS, ontology_of, tables

phrases = st.lists(
    st.sampled_from(["red", "Legs", "leg", "the", "café", "bakedApple", "x"]), min_size=1, max_size=4
).map(" ".join)
ANIMALS = ontology_of(
    "mole is_a mammal; mole definition digs~burrows~underground; bat is_a mammal; bat definition flies~at~night;"
    "bat synonym flittermouse; mammal covering fur; owl is_a bird; owl definition hunts~at~night; owl label Barn-Owl"
)


@pytest.mark.parametrize("name", ["tfidf", "name"])
@settings(max_examples=15)
@given(
    rows=tables(values=st.sampled_from([*CONCEPTS, "red", "dark red"])),
    texts=st.lists(phrases, min_size=14, max_size=14),
)
def test_scores_agree_with_the_reference(name, rows, texts):
    roles = [(id, role) for id in CONCEPTS for role in ("label", "definition")]
    onto = ontology_of(rows + [(id, role, "", text, "") for (id, role), text in zip(roles, texts, strict=True)])
    reference, measure = getattr(Reference(onto), name), ol.measure(onto, name)
    expected = np.array([[reference(a, b) for b in CONCEPTS] for a in CONCEPTS])
    assert np.asarray(measure.matrix(CONCEPTS)) == pytest.approx(expected, abs=1e-6)
    assert measure.pairs(CONCEPTS, CONCEPTS[::-1]) == pytest.approx(np.fliplr(expected).diagonal(), abs=1e-6)


@pytest.mark.parametrize(
    "forms", ["bake bakes baked baking", "fly flies", "dig digs digging", "box boxes", "glass glasses", "need needed"]
)
def test_inflections_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_short_words_keep_their_endings():
    words = ["ring", "thing", "bed", "seed", "gas", "virus", "string"]
    assert list(map(stem, words)) == words


@pytest.mark.parametrize(
    ("text", "first"), [("A burrowing animal", "mole"), ("FLITTERMOUSE", "bat"), ("night hunting", "owl")]
)
def test_free_text_finds_a_concept(text, first):
    assert ol.measure(ANIMALS, "tfidf").search(ol.Text(text), k=1)["id"][0] == first


def test_inherited_values_and_parents_are_in_the_document_unless_turned_off():
    assert ol.measure(ANIMALS, "tfidf")(ol.Frame({"covering": "fur"}), "mole") > 0
    assert str(ol.Frame({**ANIMALS["mole"].frame, "eats": {ANIMALS["owl"]: 2}})) == "covering=fur; eats=Barn-Owl"
    assert ol.measure(ANIMALS, "tfidf", related=False)("mole", "bat") == 0


def test_words_that_no_concept_has_lower_a_score_and_match_nothing():
    tfidf = ol.measure(ANIMALS, "tfidf")
    assert 0 < tfidf(ol.Text("night zebra"), "owl") < tfidf(ol.Text("night"), "owl")
    assert tfidf(ol.Text("zebra"), ol.Text("quagga")) == tfidf(ol.Text("the"), "owl") == 0


def test_the_explanation_has_the_weightiest_words():
    why = ol.measure(ANIMALS, "tfidf").explain("bat", "owl")
    assert why["shared"] == [{"feature": "night", "adds": pytest.approx(why.score)}]


def test_name_ignores_case_and_punctuation_and_forgives_a_slip():
    name = ol.measure(ANIMALS, "name")
    assert name(ol.Text("barn owl"), "owl") == 1
    assert name(ol.Text("mamal"), "mammal") == pytest.approx(2 * 4 / (5 + 6))


def test_concepts_without_labels_are_not_alike_by_name(write):
    onto = ol.load(write("bare.obo", "[Term]\nid: X:0001\n\n[Term]\nid: X:0002\n"))
    assert [ol.measure(onto, name)("X:0001", "X:0002") for name in ("name", "tfidf", "frame", "soft_frame")] == [0] * 4


def test_an_empty_text_is_an_error():
    with pytest.raises(ol.OptionError, match="needs some words"):
        ol.Text("  ")
