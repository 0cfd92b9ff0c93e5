from itertools import pairwise

import numpy as np
import pytest

import ontolike as ol


@pytest.fixture(scope="module")
def example():
    return ol.load("example")


@pytest.mark.parametrize("seed", range(3))
def test_the_pairs_meet_the_papers_criteria(example, seed):
    design = ol.design_survey(example, 24, extra=8, seed=seed)
    assert design["block"].to_list() == [1] * 24 + [2] * 8
    assert set(design.head(24)["kind"]) == {"near", "far", "ancestor", "same", "name", "text", "parts"}
    distance = ol.measure(example, "distance")
    sharing = {"name": "name", "text": "tfidf", "parts": "vector"}
    for kind, a, b in design.select("kind", "a", "b").iter_rows():
        holds = {
            "near": set(example[a].parents) & set(example[b].parents),
            "far": distance(a, b) >= 6,
            "ancestor": a != b and (a in example[b].ancestors or b in example[a].ancestors),
            "same": a == b,
        }
        assert holds[kind] if kind in holds else ol.measure(example, sharing[kind])(a, b) > 0
    shown = [{a, b} for a, b in design.select("a", "b").iter_rows()]
    assert len(set(map(frozenset, shown))) == 32
    assert sum(bool(one & next) for one, next in pairwise(shown)) <= 1
    assert np.histogram(design.filter(design["kind"] != "same")["similarity"], 4)[0].min() >= 4


def test_a_seed_fixes_the_design(example):
    assert ol.design_survey(example).equals(ol.design_survey(example))
    assert not ol.design_survey(example).equals(ol.design_survey(example, seed=1))


def test_a_branch_that_is_too_small_gives_what_it_has(example, caplog):
    branch = example.under("Deliver")
    design = ol.design_survey(example, 200, among=branch)
    assert {*design["a"], *design["b"]} <= set(branch) and f"only {len(design)} suitable" in caplog.text


@pytest.mark.parametrize("options", [{"pairs": 3}, {"pairs": 10**6}, {"extra": -1}, {"among": ["Hire"]}])
def test_an_impossible_survey_is_refused(example, options):
    with pytest.raises(ol.Error, match=r"A survey|whole number"):
        ol.design_survey(example, **options)
