import json
import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import ontolike as ol
from ontolike.kernels.ranks import with_columns
from ontolike.personal import report
from ontolike.personal.agreement import Judge
from ontolike.personal.fitting import Training
from ontolike.personal.holdout import held_out
from ontolike.personal.screening import flags
from tests.panels import panel, some_pairs

PAIRS = some_pairs(90)


@pytest.fixture(scope="module")
def camps(onto, two_camps):
    return ol.study(onto, two_camps, embeddings=False)


def by_method(study):
    return {row["method"]: row for row in study["held_out"]}


@given(st.lists(st.tuples(st.integers(1, 5), st.none() | st.integers(1, 4)), min_size=1, max_size=20))
def test_spearman_with_ties_and_gaps_is_scipys(rows):
    values, column = np.array(rows, float).T
    both = ~np.isnan(column)
    defined = both.sum() >= 3 and np.ptp(values[both]) and np.ptp(column[both])
    expected = spearmanr(values[both], column[both])[0] if defined else np.nan
    assert with_columns(values, column[:, None])[0] == pytest.approx(expected, nan_ok=True)


def test_an_estimate_is_the_mean_over_raters_and_its_interval_is_about_right():
    estimates = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        rater, pair = np.divmod(np.arange(8 * 40), 40)
        predicted = random.normal(size=40)[pair]
        value = predicted + random.normal(size=40)[pair] + random.normal(size=len(pair))
        estimates.append(Judge(rater, pair, value, 0 * pair)(predicted).to_dict())
    naive = np.mean([spearmanr(predicted[rater == each], value[rater == each])[0] for each in range(8)])
    assert estimates[-1]["spearman"] == pytest.approx(naive)
    truth = np.mean([each["spearman"] for each in estimates])
    assert np.mean([each["low"] < truth < each["high"] for each in estimates]) > 0.85
    assert np.mean([each["high"] - each["low"] for each in estimates]) < 0.5


def test_planted_clusters_and_what_predicts_them_are_found(camps, two_camps):
    assert {frozenset(each["raters"]) for each in camps["clusters"]} == {
        frozenset(two_camps.raters[start::2]) for start in (0, 1)
    }
    assert (camps["tree"]["root"]["trait"], camps["tree"]["leave_one_out_accuracy"]) == ("job", 1)
    rows = by_method(camps)
    assert min(rows[method]["gain"]["low"] for method in ("tree", "clusters", "personal")) > 0.05
    assert "Personalising helped" in str(camps) and "fall into clusters" in str(camps)
    assert camps["flags"] == []


def test_the_reported_basis_can_predict_the_cluster(onto):
    rated = panel(onto, ["lin", "vector"] * 5, PAIRS, basis=["by its name", "3"] * 5)
    tree = ol.study(onto, rated, measures=["lin", "vector"])["tree"]
    assert tree["root"]["trait"].startswith("share of ratings based on") and tree["leave_one_out_accuracy"] == 1


def test_the_matrix_holds_raters_and_measures(camps, onto, two_camps):
    matrix = camps["matrix"]
    names = matrix["raters"] + matrix["measures"]
    first, second = (two_camps.where(rater=rater).values for rater in ("r0", "r1"))
    for name, other in (("r1", second), ("distance", ol.measure(onto, "distance").pairs(*PAIRS))):
        found = matrix["spearman"][names.index("r0")][names.index(name)]
        assert found == pytest.approx(spearmanr(first, other)[0], abs=1e-3)


def test_shuffled_ratings_give_no_gain(onto, two_camps):
    shuffled = two_camps.table.with_columns(pl.col("rating").shuffle(1)).join(two_camps.people, "rater")
    study = ol.study(onto, shuffled.drop("pair"), embeddings=False)
    assert all(abs(row["spearman"]) < 0.1 for row in study["held_out"])
    assert all(row["gain"]["low"] < 0 for row in study["held_out"] if row["gain"])
    assert "beyond chance" in study["advice"][0] and "Personalising helped" not in str(study)


def test_no_rating_helps_to_predict_itself(onto):
    """Everyone shares one arbitrary opinion of each pair, which only a leak could predict."""
    opinion = np.random.default_rng(0).integers(1, 6, 300)
    a, b = some_pairs(300)
    rated = pl.concat(pl.DataFrame({"rater": f"r{i}", "a": a, "b": b, "rating": opinion}) for i in range(3))
    predicted, judge = held_out(Training.of(ol.read_ratings(rated, onto), None, False))
    assert max(judge(values).value for values in predicted.values()) < 0.12


def test_careless_raters_and_those_who_switch_are_flagged(onto):
    pairs = [[*side, "c0"] for side in PAIRS]
    honest = panel(onto, ["lin"] * 9 + ["vector"], pairs, noise=0.4, basis=["name"] * 10)
    by_lin, by_parts = honest.filter(rater="r0"), honest.filter(rater="r9")
    late, rating = pl.int_range(pl.len()) >= 45, pl.col("rating")
    odd = {
        "random": by_lin.with_columns(rating.shuffle(3)),
        "clicker": by_lin.with_columns(rating=pl.when(late).then(5.0).otherwise(rating)),
        "asleep": by_lin.with_columns(rating=pl.when(pl.col("a") == pl.col("b")).then(1.0).otherwise(rating)),
        "switcher": pl.concat([by_lin.head(45), by_parts.slice(45)]),
        "says so": by_lin.with_columns(basis=pl.when(late).then(pl.lit("parts")).otherwise("basis")),
    }
    rated = pl.concat([honest, *(rows.with_columns(rater=pl.lit(name)) for name, rows in odd.items())])
    found = {row["rater"]: row["flag"] for row in flags(Training.of(ol.read_ratings(rated, onto), None, False))}
    careless, changed = ("random", "clicker", "asleep"), ("switcher", "says so")
    assert found == dict.fromkeys(careless, "careless") | dict.fromkeys(changed, "changed method")


@pytest.mark.parametrize("widest", [80, 10])
def test_the_report_stands_alone_and_shows_text_as_text(onto, monkeypatch, widest, tmp_path):
    monkeypatch.setattr(report, "_MOST_CELLS_ACROSS", widest)
    markup = '"><script>x</script>'
    rated = panel(onto, ["lin", "vector"] * 3, some_pairs(30), noise=0.2, **{markup: [markup, "b"] * 3})
    rated = rated.with_columns(pl.col("rater") + markup, a=pl.col("a").replace(rated["a"][0], markup))
    study = ol.study(onto, rated, embeddings=False)
    study.save(tmp_path / "study.html")
    study.save(tmp_path / "study.json")
    page = (tmp_path / "study.html").read_text()
    assert "<script" not in page and "&lt;script&gt;" in page and not re.search(r"https?:|href=", page)
    assert f"{by_method(study)['group']['spearman']:.3f}" in page and ("<img" in page) == (widest == 10)
    assert json.loads((tmp_path / "study.json").read_text()) == study


@pytest.mark.parametrize("layout", ["means", "two raters", "no overlap", "constant"])
def test_thin_ratings_still_make_a_report(onto, layout):
    rated = panel(onto, ["vector"] * 2, some_pairs(40))
    thin = {
        "means": rated.head(40).drop("rater"),
        "two raters": rated,
        "no overlap": rated.head(40).with_columns(rater=pl.int_range(40) // 2),
        "constant": rated.with_columns(rating=3),
    }
    study = ol.study(onto, thin[layout], embeddings=False)
    assert study["advice"][0].startswith("Use" if layout in ("means", "two raters") else "No rater gave enough")
    assert "nan" not in study.to_html().lower() and json.loads(study.to_json()) == study


def test_too_few_pairs_are_refused(onto):
    with pytest.raises(ol.Error, match="at least 9 pairs"):
        ol.study(onto, panel(onto, ["lin"], some_pairs(5)), embeddings=False)
