import json
import logging
from math import inf, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontolike as ol
from ontolike.kernels.compiling import ledger
from tests.frame_reference import Reference, pint_unit
from tests.frame_tables import CONCEPTS, ontology_of, tables

BY_FRAME = ["vector", "edit", "frame", "soft_frame", "ontosearch"]
SEATS = ontology_of(
    "seat is_a thing; piece is_a thing; place is_a thing; leg is_a piece; arm is_a piece; hall is_a place;"
    "sofa is_a seat; pouf is_a seat; throne is_a seat; cushion is_a seat; mat is_a seat;"
    "sofa part leg value 4; sofa part arm value 2; sofa weight 40~kg; sofa colour green;"
    "pouf part leg value 3; pouf weight 4~kg; pouf colour green; throne part arm; throne place hall"
)
# The properties become concepts with a family and a scale.
DESCRIBED = [("p", "is_a", "value", "r", ""), ("q", "is_a", "value", "r", ""), ("q", "range", "value", "0-1", "")]


@pytest.fixture(scope="module")
def ontosem(shared):
    return ol.load(shared / "data/ontologies/ontosem/frames.tsv.gz")


@pytest.fixture(params=[False, True], ids=["uncompiled", "compiled"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(ledger, "forced", request.param)


@pytest.mark.parametrize(
    ("name", "options", "a", "b", "expected"),
    [
        ("vector", {}, "chair", "stool", 12 / sqrt(18 * 10)),
        ("edit", {}, "chair", "stool", 1 - 3 / 6),
        ("edit", {"replace": 1.5}, "chair", "stool", 1 - 3.5 / 8),
        ("frame", {}, "desk", "bench", (3 / 5 + (1 + 1 + 1 / 3) / 3) / 2),
        ("frame", {}, "desk", "shelf", (3 / 5 + (1 + 1 / 3) / 2) / 2),
        ("distance", {}, "chair", "stool", 2),
    ],
)
def test_the_papers_worked_examples(shared, name, options, a, b, expected):
    assert ol.measure(ol.load(shared / "papers/furniture.tsv"), name, **options)(a, b) == pytest.approx(expected)


# `level` is declared to range over 0 to 1.
VALUE_TABLE = """
size Red rED 1; size red blue 0; size red 10 0; size leg red 0; size leg 10 0; size leg 5-20 0; level leg .5 0
size 11 10 1; size 9 10 1; size 1.1 1 1; size 11.1 10 0; size 10 11.1 1; size -11 -10 1; size 0 0 1; size .5 .9 0
level .54 .5 1; level .56 .5 0; level .5 .55 1; level .5 30 1; level 30 .5 1; level .1 .8-.9 1; level .8-.9 .1 1
size 9.9 11-20 1; size 9.8 11-20 0; size 22 11-20 1; size 22.1 11-20 0; size 11-20 22 1; size -22 -20..-11 1
size 1e9 >3 1; size 2 >3 0; size 2-3 1-900 1; size 1-900 2-3 1; size 1-2 3-4 0; size 0-6 5-10 1; size 0-6 5.5-10 0
size >3 >9 1; size 1-5 >4 0; size leg arm 1/3; size leg piece 1/2; size leg island 0
size 950~g 1~kg 1; size 1~g 1~kg 0; size 1~m 1~kg 0; size 2~lb 0.5-1~kg 1; size 1-2~ft 30-70~cm 1; size 10 10~kg 1
size 68~°F 20~°C 1; size 30~°C 20~°C 0
"""


@pytest.mark.parametrize("row", VALUE_TABLE.strip().replace("\n", ";").split(";"))
def test_each_row_of_the_value_table(row):
    name, first, second, score = row.split()
    onto = ontology_of(
        f"a {name} {first}; b {name} {second}; level range 0-1; leg is_a piece; arm is_a piece; island is_a land"
    )
    above, _, below = score.partition("/")
    assert ol.measure(onto, "frame")("a", "b") == pytest.approx((1 + int(above) / int(below or 1)) / 2)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in BY_FRAME),
        ("edit", {"insert": 0.5, "delete": 2, "replace": 1.5}),
        ("frame", {"tolerance": 0.3}),
        ("ontosearch", {"subsumption": 0.5, "other": 0.4}),
    ],
)
@settings(max_examples=10)
@given(rows=tables(), compiled=st.booleans())
def test_every_route_agrees_with_the_reference(name, options, rows, compiled):
    onto = ontology_of(rows + DESCRIBED)
    reference = Reference(onto)
    expected = np.array([[getattr(reference, name)(a, b, **options) for b in CONCEPTS] for a in CONCEPTS])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ledger, "forced", compiled)
        measure = ol.measure(onto, name, **options)
        assert np.asarray(measure.matrix(CONCEPTS)) == pytest.approx(expected, abs=1e-6)
        assert measure.pairs(np.repeat(CONCEPTS, 7), CONCEPTS * 7) == pytest.approx(expected.ravel(), abs=1e-6)
        assert measure("c3", "c5") == pytest.approx(expected[3, 5], abs=1e-6)
        assert dict(measure.search("c4", CONCEPTS).select("id", "score").rows()) == pytest.approx(
            dict(zip(CONCEPTS, expected[4], strict=True)), abs=1e-6
        )
        assert measure(["c1"], ["c2", "c6"]) == pytest.approx(
            (expected[1, [2, 6]].max() + expected[1, [2, 6]].mean()) / 2, abs=1e-6
        )


@pytest.mark.parametrize("name", ["vector", "edit", "frame", "ontosearch"])
def test_ontosem_agrees_with_the_reference(ontosem, name):
    reference = Reference(ontosem, pint_unit)
    others = [*list(ontosem)[::400], "HORSE", "SNAKE", "HUMAN", "CHAIR"]
    expected = [getattr(reference, name)("DOG", other) for other in others]
    assert np.asarray(ol.measure(ontosem, name).matrix(["DOG"], others))[0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["vector", "edit", "frame", "soft_frame"])
def test_empty_frames_and_exclusions_share_nothing(name):
    onto = ontology_of("a is_a t; b is_a t; snake part leg not; worm part leg not; dog part leg")
    measure = ol.measure(onto, name)
    assert [measure(*pair) for pair in ["ab", "aa", ("snake", "worm"), ("snake", "dog")]] == [0, 1, 0, 0]
    json.loads(measure.explain("a", "b").to_json())


def test_convertible_quantities_are_one_part():
    assert ol.measure(ontology_of("a mass 1~kg; b mass 1000~g"), "vector")("a", "b") == 1


def test_soft_frame_gives_related_values_and_properties_partial_credit():
    soft = ol.measure(
        ontology_of(
            "leg is_a piece; back is_a piece; office is_a room; piece is_a thing; room is_a thing; limb is_a has;"
            "a has leg; b has back; c has office; d limb leg; e likes leg"
        ),
        "soft_frame",
    )
    assert 1 > soft("a", "b") > soft("a", "c")
    assert (soft("a", "d"), soft("a", "e")) == (0.5, 0)


def test_soft_frame_counts_mismatches_and_weighs_rare_values_more():
    onto = ontology_of("a x rare; a y common; b x rare; b y other; c x odd; c y common; d y common; e y common")
    soft, published = ol.measure(onto, "soft_frame"), ol.measure(onto, "frame")
    assert published("a", "b") == published("a", "c") == 1
    assert 1 > soft("a", "b") > soft("a", "c") > 0


@pytest.mark.parametrize("name", ["vector", "edit", "frame", "soft_frame"])
@pytest.mark.parametrize(
    "query",
    [{"Part": {"LEG": 4, "arm": 2}, "weight": "40000 g", "colour": ["Green"]}, SEATS["sofa"].frame],
    ids=["typed", "copied"],
)
def test_a_query_scores_as_the_concept_with_that_frame(either_way, name, query):
    measure, query, others = ol.measure(SEATS, name), ol.Frame(query), ["pouf", "throne", "mat"]
    assert measure(query, "sofa") == pytest.approx(1)
    assert np.asarray(measure.matrix([query], others)) == pytest.approx(np.asarray(measure.matrix(["sofa"], others)))
    assert np.asarray(measure.matrix(others, [query])) == pytest.approx(np.asarray(measure.matrix(others, ["sofa"])))
    assert measure.pairs([query, "pouf"], ["pouf", query]) == pytest.approx(
        [measure("sofa", "pouf"), measure("pouf", "sofa")]
    )


@pytest.mark.parametrize("weight", [4.2, np.float32(4.2), "4,2", "4200 g", (3, 5), (-inf, 5), "{4, 4.1}", "<5 kg"])
def test_a_query_with_no_exact_answer_gets_a_ranking(weight):
    found = ol.measure(SEATS, "soft_frame").search(ol.Frame({"weight": weight, "part": SEATS["leg"]}), k=3)
    assert found["id"].to_list() == ["pouf", "sofa", "throne"]


def test_queries_in_rows_and_columns_meet():
    first, second = ol.Frame({"colour": "pink", "weight": 7}), ol.Frame({"colour": "PINK"})
    scores = ol.measure(SEATS, "frame").matrix([second, "mat", first], [first, "sofa", second])
    assert np.asarray(scores) == pytest.approx(np.array([[3 / 4, 1 / 6, 1], [0, 0, 0], [1, 1 / 3, 3 / 4]]))


def test_a_query_enters_ontosearch_through_its_values():
    search, query = ol.measure(SEATS, "ontosearch"), ol.Frame({"place": "hall", "weight": 3})
    assert [search(query, "throne"), search("throne", query), search(query, "seat")] == pytest.approx(
        [0.49, 0.49, 0.7 * 0.9**3]
    )
    assert search(ol.Frame({"weight": 3}), "throne") == 0


def test_an_unknown_property_is_noted_and_alone_is_an_error(caplog):
    measure = ol.measure(SEATS, "frame")
    with caplog.at_level(logging.WARNING):
        assert measure(ol.Frame({"wieght": 4, "colour": "green"}), "pouf") == pytest.approx((1 / 4 + 1) / 2)
    assert "Did you mean weight?" in caplog.text
    with pytest.raises(ol.OptionError, match="Did you mean weight"):
        measure.search(ol.Frame({"wieght": 4}))


@pytest.mark.parametrize("value", [None, float("nan"), {"leg": -1}, {"leg": "many"}])
def test_a_value_that_means_nothing_is_an_error(value):
    with pytest.raises(ol.OptionError, match="part"):
        ol.measure(SEATS, "vector")(ol.Frame({"part": value}), "sofa")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("edit", {"replace": 3}),
        ("edit", {"insert": -1}),
        ("frame", {"tolerance": "wide"}),
        ("ontosearch", {"other": 0.95}),
    ],
)
def test_an_option_out_of_range_is_an_error(name, options):
    with pytest.raises(ol.OptionError, match=next(iter(options))):
        ol.measure(SEATS, name, **options)


def test_explanations_add_up_to_the_score():
    why = {name: ol.measure(SEATS, name).explain("sofa", "pouf") for name in BY_FRAME}
    assert why["vector"]["shared"] == [{"part": "colour green", "a": 1, "b": 1}, {"part": "part leg", "a": 4, "b": 3}]
    assert why["edit"]["script"][0] == {"replace": "weight 40 kg", "with": "weight 4 kg", "times": 1, "cost": 1}
    assert 1 - why["edit"]["cost"] / 8 == why["edit"].score
    assert {row["property"]: row["score"] for row in why["frame"]["properties"]} == pytest.approx(
        {"colour": 1, "weight": 0, "part": (1 + (1 + 1 / 3) / 2) / 2}
    )
    for name in ("frame", "soft_frame"):
        assert sum(why[name]["values"].values()) / 2 == pytest.approx(why[name].score)
    assert why["ontosearch"]["path"] == ["sofa", "seat", "pouf"]
    for each in why.values():
        json.loads(each.to_json())
