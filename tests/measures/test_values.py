"""Values worked out by arithmetic, on inputs where other tools have gone wrong."""

import json
from math import inf, isfinite, log

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ontolike as ol
from tests.naive import MEASURES, F, Graph


def test_wu_palmer_of_a_concept_with_two_depths_is_one_with_itself():
    assert Graph.parse("S<R P<R Q<P T<S T<Q").measure("wu_palmer")("T", "T") == 1


@pytest.mark.parametrize("name", MEASURES)
def test_separate_trees_are_unrelated_and_an_isolated_concept_is_finite(name):
    measure = Graph.parse("A<R B<S X").measure(name)
    assert measure("A", "B") == measure("B", "A") == (inf if name == "distance" else 0)
    assert isfinite(measure("X", "X"))
    assert isfinite(Graph.parse("X").measure(name)("X", "X"))


def test_path_counts_edges():
    assert F.measure("path").pairs(["C"] * 3, ["C", "A", "D"]).tolist() == [1, 1 / 2, 1 / 3]


def test_an_item_counts_once_however_many_ways_it_reaches_a_concept():
    resnik = F.measure("resnik")
    assert [resnik(c, c) for c in "RABCDE"] == approx([log(4 / count) for count in (4, 3, 2, 1, 2, 1)])


def test_lin_and_simgic():
    assert F.measure("lin")("C", "D") == approx(2 * log(4 / 3) / (log(4) + log(2)))
    assert F.measure("simgic")({"C"}, {"D"}) == approx(log(4 / 3) / (log(4 / 3) + log(4) + log(2)))


def test_log_base_scales_ic():
    assert F.measure("resnik", log_base=2)("C", "C") == approx(2)


def test_explain_says_why_resnik_is_not_one():
    why = F.measure("resnik").explain("C", "C")
    assert why["score"] == approx(log(4))
    assert "its own IC" in str(why)


def test_explain_shows_the_ancestor_and_converts_to_json():
    why = json.loads(F.measure("lin").explain("C", "E").to_json())
    assert (why["ancestor"], why["path_a"], why["values"]["ic_a"]) == ("A", ["C", "A"], approx(log(4)))
    assert json.loads(Graph.parse("A B").measure("distance").explain("A", "B").to_json())["score"] is None


def test_an_unannotated_concept_is_at_least_as_informative_as_its_parent():
    graph = Graph(F.is_a | {"U": ["C"]}, F.part_of, F.items)
    assert graph.measure("resnik")("U", "U") == approx(log(4))
    assert graph.measure("lin")("U", "U") == 1
    assert np.asarray(graph.measure("lin").matrix(list(graph.is_a))).max() == 1


def test_lin_can_take_the_nearest_ancestor_rather_than_the_most_informative():
    graph = Graph.parse("N<R M<R P<M Q<M X<N Y<N X<P Y<Q Z<N", a="X", b="Y", c="Z", d="R")
    assert graph.measure("lin")("X", "Y") == approx(log(4 / 2) / log(4))
    assert graph.measure("lin", ancestor="nearest")("X", "Y") == approx(log(4 / 3) / log(4))


def test_wang_weighs_each_relation():
    graph = Graph.parse("X<P", "Y<P")
    assert graph.measure("wang").pairs(["X", "Y"], ["P", "P"]) == approx([1.8 / 2.8, 1.6 / 2.6])
    assert graph.measure("wang", weights={"part_of": 0.5})("Y", "P") == approx(1.5 / 2.5)
    with pytest.raises(ol.OptionError, match="regulates"):
        graph.measure("wang", weights={"regulates": 0.7})


def test_ontologies_that_share_ids_do_not_share_anything_else():
    first, second = Graph.parse("A<R B<R").measure("path"), Graph.parse("A<R B<A").measure("path")
    assert [each("A", "B") for each in (first, second) * 20] == [1 / 3, 1 / 2] * 20


def test_bma_and_its_pooled_form_differ():
    assert F.measure("jaccard")({"C"}, {"C", "B"}) == approx((1 + (1 + 1 / 4) / 2) / 2)
    assert F.measure("jaccard", combine="bma_pooled")({"C"}, {"C", "B"}) == approx((1 + 1 + 1 / 4) / 3)


@pytest.mark.parametrize("name", ["jaccard", "lin", "distance", "resnik"])
def test_the_best_match_of_a_concept_is_itself(name):
    assert F.measure(name).explain(["A"], ["C", "A"])["matches_a"][0]["match"] == "A"


def test_a_chosen_relation_carries_ancestors_and_counts():
    graph = Graph.parse("X<P W<R Z<R", "P<W", g1="X", g2="Z")
    ontology = graph.ontology(["is_a", "part_of"])
    assert ol.measure(ontology, "resnik", ic=graph.items)("X", "W") == approx(log(2))
    assert graph.measure("resnik")("X", "W") == 0


def test_an_ic_table_that_lacks_an_ancestor_stops_only_what_needs_it(write):
    table = write("ic.tsv", "id\tic\nR\t0\nB\t1\nC\t2\nD\t2\n")
    lin = F.measure("lin", ic=table)
    for _ in range(20):
        assert lin("B", "R") == 0
        with pytest.raises(ol.Error, match="lacks A, an ancestor of C"):
            lin("C", "D")
    assert F.measure("jaccard", ic=table)("C", "D") == 2 / 4


def test_ic_never_falls_going_down_even_if_a_table_says_so():
    table = {"R": 0, "A": 2, "B": 1, "C": 1, "D": 3, "E": 3}
    for source in (table, pl.DataFrame({"Concept": list(table), "IC": list(table.values())})):
        assert F.measure("lin", ic=source)("C", "D") == approx(2 * 2 / (2 + 3))


def test_a_function_of_quantities_is_a_measure():
    def gap(ic, ic_a, *, power=1):
        return (ic_a - ic) ** power

    measure = F.measure(gap, power=2)
    assert measure("C", "D") == approx(log(3) ** 2) == measure.matrix(["C"], ["D"])[0, 0]
    assert measure.search("C", k=1)["score"][0] == approx(log(4) ** 2)
