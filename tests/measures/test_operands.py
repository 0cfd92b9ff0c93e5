"""What the calls of a measure take, and what they say about the rest."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ontolike as ol
from tests.naive import F


@pytest.fixture(scope="module")
def lin():
    return F.measure("lin")


@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize("kind", [list, tuple, np.array, pl.Series, pd.Series, iter, "resolve"])
def test_any_kind_of_list_will_do(lin, kind, repeats):
    make = lin.ontology.resolve if kind == "resolve" else kind
    scores = lin.pairs(make(["C", "D"] * repeats), make(["E", "D"] * repeats))
    assert scores.tolist() == [lin("C", "E"), 1] * repeats


def test_an_item_stands_for_its_set_in_short_and_long_lists(lin):
    expected = lin({"C", "D"}, [lin.ontology["e"]])
    assert lin("g1", "G3") == expected
    assert lin.pairs(["g1"] * 20, ["g3"] * 20).tolist() == [expected] * 20


def test_an_item_without_annotations_is_named_or_keeps_its_row(lin):
    for rows in (["g1", "g2", "g9"], {"g1": ["C", "D"], "g2": ["D"], "g9": []}):
        with pytest.raises(ol.UnknownName, match="g9"):
            lin.matrix(rows)
        matrix = lin.matrix(rows, unknown="nan")
        assert matrix.rows == matrix.columns == ["g1", "g2", "g9"]
        assert np.isnan(matrix).tolist() == [[False, False, True], [False, False, True], [True] * 3]


def test_no_row_vanishes_for_an_unknown_name():
    lin = F.measure("lin", unknown="nan")
    assert np.isnan(lin("C", "nothing"))
    assert np.isnan(lin.pairs(["C", "?", None, "C"], ["D", "D", "D", ["D", "?"]])).tolist() == [False, True, True, True]
    assert lin.search("C", ["?", "B", "C"])["id"].to_list() == ["C", "B", "?"]
    assert lin.search("?")["id"].to_list() == [None]
    nearest = pl.concat(lin.stream(["C", "?", "D"], k=1))
    assert nearest.drop("score").rows() == [("C", "C"), ("?", None), ("D", "D")]


def test_an_unknown_name_gets_suggestions():
    with pytest.raises(ol.UnknownName, match=r"Did you mean EX:\d+ \(Sell online\)"):
        ol.measure(ol.load("example"))("Sel online", "Buy")


def test_search_looks_among_all_concepts_a_branch_or_items(lin):
    assert sorted(lin.search("C", k=None)["id"]) == list("ABCDER")
    assert lin.search("B", lin.ontology.under("B"))["id"].to_list() == ["B", "E"]
    found = lin.search(["D"], lin.setting.annotations, k=2)
    assert (found.columns, found["id"].to_list()) == (["id", "label", "score"], ["g2", "g1"])
    assert [row["id"] for row in lin.nearest(["D"], lin.setting.annotations, k=2)] == ["g2", "g1"]


def test_empty_lists_give_empty_results(lin):
    assert lin.pairs([], []).shape == (0,)
    assert lin.matrix([], ["g1"]).shape == (0, 1)
    assert lin.matrix(["g1"], []).shape == (1, 0)
    assert lin.search("C", []).shape == lin.search("C", min_score=2).shape == (0, 3)


def test_a_matrix_fills_the_memory_that_it_is_given(lin):
    out = np.zeros((2, 2), np.float32)
    assert np.asarray(lin.matrix(["C", "D"], out=out)) is out
    assert out[0, 0] == 1
    for wrong in (np.zeros((2, 2)), np.zeros((2, 3), np.float32), np.zeros((2, 4), np.float32)[:, ::2]):
        with pytest.raises(ol.OptionError, match="float32 array of shape"):
            lin.matrix(["C", "D"], out=wrong)


def test_a_matrix_too_large_for_memory_is_refused_at_once(lin):
    with pytest.raises(ol.OptionError, match="stream"):
        lin.matrix(lin.ontology.resolve(["C"])[np.zeros(3_000_000, int)])


def test_annotations_follow_a_measure_to_another_ontology(lin):
    smaller = lin.ontology.without(["C"])
    assert ol.measure(smaller, "lin", ic=lin.setting.annotations)("g1", "g2") == 1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: F.measure("linn"), "Did you mean 'lin'"),
        (lambda: F.measure("lin", combine="best"), "bma_pooled"),
        (lambda: F.measure("lin", ic="secco"), "Did you mean 'seco'"),
        (lambda: F.measure("lin", weights={}), "option of lin"),
        (lambda: F.measure("lin", log_base=1), "above 1"),
        (lambda: F.measure("lin", unknown="skip"), "nan"),
        (lambda: F.measure("lin", threads=0), "at least 1"),
        (lambda: F.measure(lambda colour: colour), "quantity 'colour'"),
        (lambda: F.measure("lin").pairs(["C"], ["C", "D"]), "one length"),
        (lambda: F.measure("lin").search("C", k=0), "at least 1"),
        (lambda: F.measure("lin").search(ol.Text("words")), "tfidf"),
        (lambda: F.measure("lin")(3, "C"), "not 3"),
    ],
)
def test_a_mistake_says_what_to_do(mistake, message):
    with pytest.raises(ol.Error, match=message):
        mistake()
