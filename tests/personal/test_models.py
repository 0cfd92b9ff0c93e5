"""A model is a measure like any other, and its file lasts."""

import json
import pickle
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

import ontolike as ol
from ontolike.measures.learned.model import pairs_of
from ontolike.measures.learned.posterior import EMBEDDED_GROUP, Evidence, _System, learn
from scripts import train_blends
from tests.panels import LEAVES, some_pairs

PAIRS = some_pairs(60, seed=9)
FIRST_VERSION = Path(__file__).with_name("model-version-1.json")


@pytest.fixture(scope="module")
def embedded(onto, two_camps, needs_model):
    return ol.fit(onto, two_camps, embeddings=True)


@pytest.fixture(scope="module")
def wordnet(shared):
    return ol.load(shared / "data/ontologies/wordnet/wordnet-3.0.tar.xz")


def agree_by_every_route(measure, rows, columns):
    matrix = np.asarray(measure.matrix(rows, columns))
    left, right = zip(*product(rows, columns), strict=True)
    assert measure.pairs(left, right) == pytest.approx(matrix.ravel(), abs=1e-6)
    assert np.asarray(measure.matrix(columns, rows)) == pytest.approx(matrix.T, abs=1e-6)
    assert [measure(rows[0], each) for each in columns] == pytest.approx(matrix[0], abs=1e-6)
    found = measure.search(rows[0], dict(enumerate(columns)), k=3)
    assert found["score"].to_numpy() == pytest.approx(np.sort(matrix[0])[::-1][:3], abs=1e-6)
    assert measure(rows[0], rows[0]) == 1 and 0 <= matrix.min() < matrix.max() <= 1


@pytest.mark.parametrize("kind", ["blend_lite", "blend", "embedding", "group", "embedded"])
def test_every_route_gives_one_score(request, onto, kind):
    if kind in ("blend", "embedding"):
        request.getfixturevalue("needs_model")
    fitted = kind in ("group", "embedded")
    measure = request.getfixturevalue(kind).for_rater("r2") if fitted else ol.measure(onto, kind)
    agree_by_every_route(measure, LEAVES[:7], [*LEAVES[4:20], "k1", "top"])
    agree_by_every_route(measure, [LEAVES[:3], LEAVES[9:11]], [LEAVES[2:6], "c9", ["k1", "c30"]])
    assert pickle.loads(pickle.dumps(measure)).pairs(*PAIRS) == pytest.approx(measure.pairs(*PAIRS), abs=1e-6)


def test_the_weights_and_terms_are_the_gaussian_process_they_stand_for(two_camps, embedded):
    pairs = pairs_of(embedded.scorer.features, two_camps.things, two_camps.pairs)
    random = np.random.default_rng(0)
    evidence = Evidence(pairs, *random.random((2, len(pairs.ends))), np.ones(len(pairs.ends)), 0.3)
    covariance = _System(evidence, EMBEDDED_GROUP).covariance(EMBEDDED_GROUP)
    signal = covariance - EMBEDDED_GROUP.noise * np.eye(len(covariance))
    expected = evidence.before + signal @ np.linalg.solve(covariance, evidence.targets - evidence.before)
    assert learn(evidence, EMBEDDED_GROUP, rescale=True).of(pairs, evidence.before) == pytest.approx(expected, abs=1e-6)


def test_an_explanation_adds_up(group):
    why = json.loads(group.for_rater("r1").explain("c1", "c10").to_json())
    parts = why["base"] + sum(each["adds"] for each in why["features"]) + why["ratings_of_like_pairs"]
    assert parts == pytest.approx(why["sum"]) and why["sum"] == pytest.approx(why["score"], abs=0.02)
    shown = {each["feature"]: each["value"] for each in why["features"]}
    assert shown["lin"] == pytest.approx(ol.measure(group.ontology, "lin")("c1", "c10"))


@pytest.mark.parametrize("options", [{"embeddings": False}, {"embeddings": True}, {"method": "clusters"}])
def test_a_saved_model_scores_the_same(request, onto, two_camps, tmp_path, options):
    if options.get("embedding"):
        request.getfixturevalue("needs_model")
    model, path = ol.fit(onto, two_camps, **{"embeddings": False} | options), tmp_path / "mine.json"
    model.save(path)
    for opened, original in (
        (ol.measure(onto, path), model),
        (ol.measure(onto, str(path), rater="r1"), model.for_rater("r1")),
    ):
        assert opened.pairs(*PAIRS) == pytest.approx(original.pairs(*PAIRS), abs=1e-6)
    model.for_rater("r1").save(path)
    assert ol.measure(onto, path).pairs(*PAIRS) == pytest.approx(model.for_rater("r1").pairs(*PAIRS), abs=1e-6)
    assert '"r2"' not in path.read_text()


def test_annotations_do_not_change_a_model(onto, group, tmp_path):
    group.save(tmp_path / "mine.json")
    with_items = ol.measure(onto, tmp_path / "mine.json", ic={"x": ["c1", "c2"], "y": ["c3"]})
    assert with_items("x", "y") == pytest.approx(group(["c1", "c2"], ["c3"]))


def test_a_model_opens_on_a_later_release_and_names_what_is_gone(onto, group, tmp_path, caplog):
    group.save(tmp_path / "mine.json")
    later = ol.measure(onto.without(["c3", "c7"]), tmp_path / "mine.json")
    assert sorted(later.missing) == ["c3", "c7"] and "are gone" in caplog.text
    kept = [each for each in LEAVES if each not in later.missing]
    now, then = (np.asarray(each.for_rater("r1").matrix(kept)).ravel() for each in (later, group.for_rater("r1")))
    assert np.corrcoef(now, then)[0, 1] > 0.98
    with pytest.raises(ol.Error, match=r"fitted on world\.csv"):
        ol.measure(ol.load("example"), tmp_path / "mine.json")


def test_a_file_of_the_first_version_keeps_its_scores(onto):
    """The file was fitted on `onto`. If this fails, a feature has changed its meaning."""
    model = ol.measure(onto, FIRST_VERSION, rater="r1")
    assert model.pairs(["c0", "c1", "k1"], ["c9", "c2", "c10"]) == pytest.approx(
        [0.481514, 0.299241, 0.077162], abs=1e-5
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "Upgrade ontolike"),
        ({"format": "other"}, "not a model"),
        ({"bias": "high"}, "damaged"),
        ({"weights": {"all": {"lin/best": [1]}}}, "damaged"),
        ({"weights": {"all": {"aura/best": [1, 0]}}}, "unknown features aura/best"),
        ({"layers": [{"things": [["c0", None]], "pairs": [[0, 5]], "amounts": [[0, 0, 0, 0]]}]}, "damaged"),
        ({"panel": {"raters": {"r1": {"pair": [0], "rating": [1]}}}}, "damaged"),
        ({"variances": {"noise": 1}}, "damaged"),
        ({"method": "clusters"}, "damaged"),
        ({"measures": ["os.system"]}, "Unknown measure"),
    ],
)
def test_a_bad_file_gets_a_message(onto, write, change, message):
    with pytest.raises(ol.Error, match=message):
        ol.measure(onto, write("bad.json", json.dumps(json.loads(FIRST_VERSION.read_text()) | change)))


def test_a_missing_or_torn_file_gets_a_message(onto, write):
    with pytest.raises(ol.Error, match="Cannot read the model"):
        ol.measure(onto, "absent.json")
    with pytest.raises(ol.Error, match="cut off"):
        ol.measure(onto, write("torn.json", FIRST_VERSION.read_text()[:500]))


def test_embedding_searches_by_text(needs_model):
    found = ol.measure(ol.load("example"), "embedding").search(ol.Text("take on a student for the summer"), k=1)
    assert found["label"][0] == "Hire an intern"


@pytest.mark.parametrize(
    "given",
    [
        {"c0": [1, 0], "c1": [3, 4], "other": [1, 1]},
        "id,x,y\nc0,1,0\nc1,3,4\n",
        "c0\t1\t0\nc1\t3\t4\n",
        "2 2\nc0 1 0\nc1 3.0 4e0\n",
        pl.DataFrame({"id": ["c0", "c1"], "0": [1, 3], "1": [0, 4]}),
    ],
)
def test_own_vectors_need_no_model(onto, write, given):
    measure = ol.measure(onto, "embedding", vectors=write("vectors.txt", given) if isinstance(given, str) else given)
    assert measure("c0", "c1") == pytest.approx(3 / 5)
    with pytest.raises(ol.Error, match="The vectors lack c2"):
        measure("c0", "c2")


def test_words_are_weighed_over_their_senses_by_every_route(wordnet):
    rated = pl.DataFrame({"a": ["cup", "hot", "run"], "b": ["mug", "cold", "walk"], "rating": [5, 1, 3]})
    model = ol.measure(wordnet, "blend_lite").adapt(rated)
    words = ["cup", wordnet.word("run", "v"), "hot", "dog.n.01"]
    agree_by_every_route(model, words, [*words[1:], "mug", wordnet.word("cold", "a"), "cat.n.01"])
    assert model("hot", "warm") > model("hot", "cold") + 0.2


def test_the_shipped_blend_is_what_its_script_makes_and_beats_lin_on_unseen_pairs(wordnet, shared):
    sets = train_blends.BY_PEOPLE | train_blends.BY_A_MODEL
    simlex = ol.read_ratings(shared / "data/ratings/simlex999/SimLex-999.txt", wordnet).table
    trained_on = train_blends.training_pairs(wordnet, sets).select("a", "b").iter_rows()
    assert not set(map(frozenset, trained_on)) & set(map(frozenset, simlex.select("a", "b").iter_rows()))
    shipped, made = ol.measure(wordnet, "blend_lite"), train_blends.train(wordnet, sets, None)
    for kind, weights in made.weights.items():
        assert np.allclose(list(weights.values()), list(shipped.saved.weights[kind].values()), atol=1e-3)
    sides = simlex["a"], simlex["b"]
    blend, lin = (spearmanr(it.pairs(*sides), simlex["rating"])[0] for it in (shipped, ol.measure(wordnet, "lin")))
    assert blend > lin + 0.15
