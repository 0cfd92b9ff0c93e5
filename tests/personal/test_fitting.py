import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

import ontolike as ol
from ontolike.measures import embeddings
from ontolike.measures.learned import posterior
from tests.panels import LEAVES, answers, panel, some_pairs

FIRST, LATER = zip(*((side[:90], side[90:]) for side in some_pairs(400)), strict=True)


def follows(measure, truth, pairs=LATER):
    truth = ol.measure(measure.ontology, truth).pairs(*pairs) if isinstance(truth, str) else truth
    return spearmanr(measure.pairs(*pairs), truth)[0]


def unrated(ratings):
    rated = set(ratings.table.select("a", "b").iter_rows())
    return tuple(zip(*(pair for pair in zip(*LATER, strict=True) if pair not in rated), strict=True))


def test_a_group_that_follows_one_measure_is_learned_on_new_pairs(onto):
    model = ol.fit(onto, panel(onto, ["vector"] * 5, FIRST), embeddings=False)
    assert follows(model, "vector") > 0.9 > 0.5 > follows(ol.measure(onto, "blend_lite"), "vector")


def test_each_member_gets_their_own_style(group, two_camps):
    new = unrated(two_camps)
    for rater, own, other in (("r0", "lin", "vector"), ("r1", "vector", "lin")):
        assert follows(group.for_rater(rater), own, new) > max(0.85, follows(group, own, new))
        assert follows(group.for_rater(rater), other, new) < follows(group, other, new) - 0.1


def test_adapting_to_a_member_equals_asking_for_them_and_leaves_the_group_alone(group, two_camps):
    before = group.pairs(*LATER)
    assert group.adapt(two_camps, rater="r3").pairs(*LATER) == pytest.approx(group.for_rater("r3").pairs(*LATER))
    assert np.array_equal(group.pairs(*LATER), before)


def test_a_view_of_particular_concepts_is_learned(onto):
    """No feature knows that this person finds six of the concepts like everything."""
    pairs = some_pairs(500, seed=3)
    truth = np.isin(pairs[0], LEAVES[:6]) + 1.0 * np.isin(pairs[1], LEAVES[:6])
    rated = pl.DataFrame({"a": pairs[0], "b": pairs[1], "rating": answers(truth, 0.3)})
    model = ol.measure(onto, "blend_lite").adapt(rated.head(300))
    scores, marked = model.pairs(pairs[0][300:], pairs[1][300:]), truth[300:] > 0
    assert scores[marked].mean() > scores[~marked].mean() + 0.2


@pytest.mark.parametrize("count", [1, 2, 5, 10])
@pytest.mark.parametrize("scale", [None, (1, 5)])
def test_a_few_noisy_ratings_do_no_harm(onto, count, scale):
    start = ol.measure(onto, "blend_lite")
    truth = start.pairs(*LATER) + 0.3 * ol.measure(onto, "vector").pairs(*LATER)
    gains = []
    for seed in range(10):
        rated = pl.DataFrame({"a": LATER[0], "b": LATER[1], "rating": answers(truth, 0.8, seed)})
        model = start.adapt(rated.sample(count, seed=seed), scale=scale)
        gains.append(follows(model, truth) - follows(start, truth))
    assert np.mean(gains) > -0.02


def test_one_correction_moves_a_neighbour(onto):
    start = ol.measure(onto, "blend_lite")
    near = start.search("c0", LEAVES[1:], k=1)["id"][0]
    corrected = start.adapt(pl.DataFrame({"a": ["c0"], "b": [near], "rating": [1]}), scale=(1, 5))
    assert corrected("c0", near) < 0.3 < 0.6 < start("c0", near)
    thrice = start.adapt(pl.DataFrame({"a": "c0", "b": near, "rating": [2, 2, 2]}), scale=(1, 5))
    assert thrice("c0", near) == pytest.approx(0.25, abs=0.15)
    assert corrected.search("c0", LEAVES[1:], k=1)["id"][0] != near


def test_the_scale_of_the_answers_does_not_matter(onto):
    rated = panel(onto, ["lin", "vector", "lin"], FIRST)
    rescaled = rated.with_columns(pl.col("rating") * 25 - 100)
    first, second = (ol.fit(onto, each, embeddings=False).for_rater("r1").pairs(*LATER) for each in (rated, rescaled))
    assert first == pytest.approx(second)


def test_recent_ratings_can_count_more(onto):
    old, new = panel(onto, ["lin"], some_pairs(120, 1)), panel(onto, ["vector"], some_pairs(60, 2))
    start, rated = ol.measure(onto, "blend_lite"), pl.concat([old, new])
    assert follows(start.adapt(rated, half_life=20), "vector") > follows(start.adapt(rated), "vector") + 0.1
    fitted = [ol.fit(onto, rated, embeddings=False, half_life=each) for each in (20, None)]
    assert follows(fitted[0], "vector") > follows(fitted[1], "vector") + 0.1


def test_a_person_has_a_model_for_each_task(onto):
    tasks = [panel(onto, [style] * 2, FIRST, task=[task] * 2) for style, task in (("lin", "sort"), ("vector", "mend"))]
    model = ol.fit(onto, pl.concat(tasks), embeddings=False)
    sorting, mending = (model.for_rater("r0", task=task) for task in ("sort", "mend"))
    assert follows(sorting, "lin") > follows(mending, "lin") + 0.2
    assert follows(mending, "vector") > follows(sorting, "vector") + 0.2
    with pytest.raises(ol.Error, match="Did you mean 'sort'"):
        model.for_rater("r0", task="sorts")


def test_those_who_answer_at_random_count_less(onto):
    careful = panel(onto, ["vector"] * 3, FIRST, noise=0.3)
    random = [
        careful.filter(rater="r0").with_columns(pl.col("rating").shuffle(i), rater=pl.lit(f"x{i}")) for i in range(3)
    ]
    everyone = pl.concat([careful, *random])
    means = everyone.group_by("a", "b", maintain_order=True).agg(pl.col("rating").mean())
    weighed, plain = (ol.fit(onto, each, embeddings=False) for each in (everyone, means))
    truth = ol.measure(onto, "vector").pairs(*LATER)
    assert np.corrcoef(weighed.pairs(*LATER), truth)[0, 1] > np.corrcoef(plain.pairs(*LATER), truth)[0, 1]


def test_many_ratings_are_learned_from_in_parts(onto, monkeypatch):
    rated = panel(onto, ["vector"] * 2, some_pairs(300, 5))
    whole = ol.fit(onto, rated, embeddings=False)
    monkeypatch.setattr(posterior, "MOST_AT_ONCE", 100)
    parts = ol.fit(onto, rated, embeddings=False)
    assert len(parts.saved.layers) == 3
    assert np.abs(parts.pairs(*LATER) - whole.pairs(*LATER)).mean() < 0.03


def test_the_papers_method_recovers_planted_clusters(onto, two_camps):
    model = ol.fit(onto, two_camps, method="clusters", embeddings=False, measures=["lin", "vector", "name", "tfidf"])
    found = {cluster["measure"]: set(cluster["raters"]) for cluster in model.saved.clusters}
    assert found == {"lin": set(two_camps.raters[::2]), "vector": set(two_camps.raters[1::2])}
    assert np.array_equal(model.for_rater("r1").pairs(*LATER), ol.measure(onto, "vector").pairs(*LATER))
    by_job = model.adapt(pl.DataFrame({"rater": "new", "a": ["c0"], "b": ["c1"], "rating": [3], "Job": "Builder"}))
    by_ratings = model.adapt(panel(onto, ["lin"], LATER))
    assert (by_job.saved.measure, by_ratings.saved.measure) == ("vector", "lin")


def test_three_planted_clusters_are_found_as_three(onto):
    rated = panel(onto, ["path", "vector", "name"] * 6, FIRST, noise=0.3)
    model = ol.fit(onto, rated, method="clusters", embeddings=False)
    assert sorted(sorted(int(r[1:]) % 3 for r in each["raters"]) for each in model.saved.clusters) == [
        [style] * 6 for style in range(3)
    ]


def test_without_the_extra_fit_works_and_blend_says_what_to_install(onto, two_camps, group, monkeypatch, caplog):
    monkeypatch.setattr(embeddings, "installed", lambda: False)
    assert np.array_equal(ol.fit(onto, two_camps).pairs(*LATER), group.pairs(*LATER))
    assert "without embeddings" in caplog.text
    for name in ("blend", "embedding"):
        with pytest.raises(ol.Error, match=r"pip install 'ontolike\[text\]'"):
            ol.measure(onto, name)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "cluster"}, "Did you mean 'clusters'"),
        ({"half_life": 0}, "above 0"),
        ({"clusters": 2}, "belongs to"),
        ({"method": "clusters", "clusters": 0}, "at least 1"),
        ({"measures": ["blend"]}, "other than the blends"),
        ({"task": "none"}, "Unknown task"),
    ],
)
def test_a_bad_option_is_named(onto, two_camps, options, message):
    with pytest.raises(ol.Error, match=message):
        ol.fit(onto, two_camps, embeddings=False, **options)


def test_ratings_that_teach_nothing_are_refused_or_change_nothing(onto, group, two_camps):
    same = pl.DataFrame({"a": ["c0"], "b": ["c0"], "rating": [5]})
    with pytest.raises(ol.Error, match="with themselves"):
        ol.fit(onto, same, embeddings=False)
    assert group.adapt(same, scale=(1, 5)).pairs(*LATER) == pytest.approx(group.pairs(*LATER))
    with pytest.raises(ol.Error, match="one person's"):
        group.adapt(two_camps)
