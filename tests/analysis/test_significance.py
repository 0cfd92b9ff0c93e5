from itertools import combinations

import numpy as np
import polars as pl
import pytest

import ontolike as ol
from ontolike.analysis import significance
from ontolike.cli import run

LEAVES = [f"T:{family}{n}" for family in "xyz" for n in range(4)]
QUERY = ["T:x0", "T:x1"]


@pytest.mark.parametrize("few", [1000, 1], ids=["all candidates", "the best alone"])
@pytest.mark.parametrize("name", ["lin", "distance", "simgic", "likelihood"])
def test_p_values_agree_with_listing_every_query(lin, name, few, monkeypatch):
    """Every leaf is annotated twice, so all pairs of leaves are equally likely."""
    monkeypatch.setattr(significance, "_FEW", few)
    items = lin.setting.annotations
    measure, sign = ol.measure(lin.ontology, name, ic=items), -1 if name == "distance" else 1
    absent = ["T:x2"] * (name == "likelihood")
    null = sign * np.asarray(measure.matrix([ol.Findings(pair, absent) for pair in combinations(LEAVES, 2)], items))
    found = ol.p_values(measure, QUERY, k=6, excluded=absent, samples=20_000)
    assert found.select("id", "label", "score").equals(measure.search(QUERY, items, k=6, excluded=absent))
    for id, _, score, p, adjusted in found.iter_rows():
        assert p == pytest.approx((null[:, list(items).index(id)] >= sign * score - 1e-6).mean(), abs=0.012)
        assert adjusted == pytest.approx((null.max(axis=1) >= sign * score - 1e-6).mean(), abs=0.04)


def test_corrections_count_every_candidate(lin):
    every = ol.p_values(lin, QUERY, k=None, correction="bonferroni")
    assert every["p_adjusted"].to_list() == pytest.approx(np.minimum(12 * every["p_value"].to_numpy(), 1))
    p = np.sort(every["p_value"].to_numpy())
    best = ol.p_values(lin, QUERY, k=1, correction="bh")
    assert best["p_adjusted"].item() == pytest.approx((12 * p / np.arange(1, 13)).min())


def test_a_seed_fixes_the_result_on_any_number_of_threads(lin):
    first, second = (ol.measure(lin.ontology, ic=lin.setting.annotations, threads=n) for n in (1, 3))
    assert ol.p_values(first, QUERY).equals(ol.p_values(second, QUERY))
    assert not ol.p_values(first, QUERY).equals(ol.p_values(first, QUERY, seed=1))
    assert ol.p_values(first, QUERY, samples=9)["p_value"].min() >= 0.1


def test_cohesion_agrees_with_listing_every_group(lin, monkeypatch):
    items = list(lin.setting.annotations)

    def mean(group):
        return np.mean([lin(a, b) for a, b in combinations(group, 2)])

    groups = {"tight": ["xg0", "xg1", "xg2", "xg1"], "loose": ["xg0", "yg0", "zg0"]}
    null = np.array([mean(group) for group in combinations(items, 3)])
    found = ol.cohesion(lin, groups)
    assert found["size"].to_list() == [3, 3]
    assert found["score"].to_list() == pytest.approx([mean(groups["tight"][:3]), 0])
    assert found["p_value"].to_list() == pytest.approx([(null >= found["score"][0] - 1e-6).mean(), 1], abs=0.01)
    assert found["expected"][0] == pytest.approx(null.mean(), abs=0.01)
    assert found["p_adjusted"][0] == pytest.approx(2 * found["p_value"][0])
    monkeypatch.setattr(significance, "_POOL", 4)
    monkeypatch.setattr(significance, "_POOLS", 3)
    pooled = [ol.cohesion(lin, groups, samples=60, seed=seed)["expected"][0] for seed in range(40)]
    assert np.mean(pooled) == pytest.approx(null.mean(), abs=0.02)


def test_a_group_of_concepts_is_drawn_from_concepts(lin):
    path = ol.measure(lin.ontology, "path", ic=lin.setting.annotations)
    expected = np.mean([path(a, b) for a, b in combinations(lin.ontology, 2)])
    assert ol.cohesion(path, QUERY)["expected"].item() == pytest.approx(expected, abs=0.005)


def test_requests_without_a_null_are_refused(lin):
    with pytest.raises(ol.OptionError, match="fewer than two"):
        ol.cohesion(lin, ["xg0", "xg0"])
    with pytest.raises(ol.OptionError, match="too few"):
        ol.p_values(lin, list(lin.ontology))
    with pytest.raises(ol.OptionError, match="query of concepts"):
        ol.p_values(ol.measure(lin.ontology, "tfidf"), ol.Text("root"))
    with pytest.raises(ol.OptionError, match="samples"):
        ol.p_values(lin, QUERY, samples=0)


def test_the_commands_give_the_same_p_values(lin, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("queries.tsv", "patient\tterms\np\tT:x0|T:x1\nq\tunknown\n")
    write("groups.tsv", "group\tgene\na\txg0\na\txg1\nb\txg0\nb\tyg0\n")
    given, expected = "-i families.obo -g items.tsv -o out.csv", ol.p_values(lin, QUERY, k=2)["p_value"].to_list()
    for arguments, values in {
        "search T:x0 T:x1 --p-values -k 2": expected,
        "search --queries queries.tsv --p-values -k 2 --unknown nan": [*expected, None],
        "cluster --groups groups.tsv": ol.cohesion(lin, {"a": ["xg0", "xg1"], "b": ["xg0", "yg0"]})["p_value"],
        "cluster xg0 xg1 --cohesion": ol.cohesion(lin, ["xg0", "xg1"])["p_value"],
    }.items():
        assert run(f"{arguments} {given}".split()) == 0
        assert pl.read_csv("out.csv")["p_value"].to_list() == list(values)


def test_random_terms_come_from_the_namespace_of_the_group(go):
    lin, group = ol.measure(go), ["GO:0005634", "GO:0005739"]
    assert ol.cohesion(lin, group, samples=80).equals(ol.cohesion(lin, group, go.under("GO:0005575"), samples=80))
