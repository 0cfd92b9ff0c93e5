"""Every measure gives the naive score by every route, compiled or not, and is what its record says."""

import math
import pickle
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontolike as ol
from ontolike.kernels.compiling import ledger
from ontolike.measures import catalogue, tiles
from ontolike.measures.combiners import COMBINERS
from ontolike.measures.scorer import Scorer
from tests import naive

# These need a sentence model or ratings, and have tests of their own.
RECORDS = [record for record in catalogue.records() if record.name not in ("embedding", "blend", "blend_lite")]


@pytest.fixture(scope="module", params=[False, True], ids=["uncompiled", "compiled"], autouse=True)
def _either_way(request):
    """With tiles and blocks so small that a few concepts need several."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ledger, "forced", request.param)
        patch.setattr(Scorer, "tile_cells", 20)
        for name, cells in {"WORTH_THREADS": 40, "BLOCK_CELLS": 40, "GROUP_BLOCK_CELLS": 50, "PAIRS_A_JOB": 50}.items():
            patch.setattr(tiles, f"_{name}", cells)
        yield


def by_every_route(measure, rows, columns):
    """The matrix, after checking that the other routes agree with it."""
    matrix = np.asarray(measure.matrix(rows, columns))
    assert matrix.dtype == np.float32
    left, right = zip(*product(rows, columns), strict=True)
    routes = {
        "call": [measure(a, b) for a, b in zip(left, right, strict=True)],
        "pairs": measure.pairs(left, right),
        "stream": pl.concat(measure.stream(rows, columns))["score"],
    }
    for route, scores in routes.items():
        np.testing.assert_allclose(scores, matrix.ravel(), rtol=0, atol=1e-6, err_msg=route)
    sign = 1 if measure.record.distance else -1
    found = measure.search(rows[-1], {str(i): column for i, column in enumerate(columns)}, k=3)
    best = np.argsort(sign * matrix[-1], kind="stable")[:3]
    np.testing.assert_allclose(found["score"], matrix[-1, best], rtol=0, atol=1e-6)
    np.testing.assert_allclose(found["score"], matrix[-1, found["id"].cast(int)], rtol=0, atol=1e-6)
    assert measure.explain(rows[0], columns[-1])["score"] == pytest.approx(matrix[0, -1], abs=1e-6)
    return matrix


@pytest.mark.parametrize("name", naive.MEASURES)
@settings(max_examples=12)
@given(graph=naive.graphs(), ic=st.sampled_from([None, "seco", "descendants", "sanchez"]), data=st.data())
def test_concepts_score_as_defined(name, graph, ic, data):
    rows = list(graph.is_a)
    columns = data.draw(st.lists(st.sampled_from(rows), min_size=1, max_size=12))
    scores = by_every_route(graph.measure(name, **({"ic": ic} if ic else {})), rows, columns)
    np.testing.assert_allclose(scores, [[graph.score(name, a, b, ic) for b in columns] for a in rows], atol=1e-6)


@pytest.mark.parametrize("combine", naive.COMBINERS)
@settings(max_examples=12)
@given(graph=naive.graphs(), name=st.sampled_from(["lin", "distance", "resnik", "simgic", "wang"]))
def test_sets_score_as_defined(combine, graph, name):
    measure, sets = graph.measure(name, combine=combine), list(graph.items.values())
    concepts = list(graph.is_a)[:3]
    for rows, columns in ((sets, sets), (concepts, sets), (sets, concepts)):
        as_sets = [[each if isinstance(each, list) else [each] for each in side] for side in (rows, columns)]
        expected = [[graph.combined(name, combine, a, b) for b in as_sets[1]] for a in as_sets[0]]
        np.testing.assert_allclose(by_every_route(measure, rows, columns), expected, atol=1e-6)
    named = [[measure(a, b) for b in graph.items] for a in graph.items]
    np.testing.assert_allclose(named, measure.matrix(sets), atol=1e-6)
    for square in (measure.setting.annotations, sets):  # which takes one direction and mirrors it
        np.testing.assert_allclose(measure.matrix(square), measure.matrix(sets, list(sets)), atol=1e-6)


@settings(max_examples=15)
@given(graph=naive.graphs(), name=st.sampled_from(["lin", "distance", "simgic"]))
def test_a_word_scores_as_its_best_sense_alone_and_in_a_set(graph, name):
    measure = graph.measure(name)
    words = [ol.Word(item, None, tuple(senses)) for item, senses in graph.items.items()]
    closest = min if name == "distance" else max
    best = [[closest(graph.score(name, x, y) for x in a.senses for y in b.senses) for b in words] for a in words]
    np.testing.assert_allclose(by_every_route(measure, words, words), best, atol=1e-6)
    if name != "simgic":
        expected = (closest(best[0]) + np.mean(best[0])) / 2
        assert by_every_route(measure, [words[0]], [words])[0, 0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.name)
@settings(max_examples=4)
@given(graph=naive.graphs(7))
def test_a_measure_has_the_range_and_symmetry_of_its_record(record, graph):
    measure, concepts = graph.measure(record.name), list(graph.is_a)
    scores = by_every_route(measure, concepts, concepts)
    assert ((scores >= record.low) & (scores <= record.high)).all()
    assert np.isfinite(np.diag(scores)).all()
    if not math.isnan(record.bounds.same):
        assert (np.diag(scores) == record.bounds.same).all()
    if record.symmetric:
        np.testing.assert_allclose(scores, scores.T, atol=1e-6)


@pytest.mark.parametrize("combine", COMBINERS)
@settings(max_examples=4)
@given(graph=naive.graphs(7))
def test_a_combiner_has_the_symmetry_of_its_record(combine, graph):
    sets = list(graph.items.values())
    scores = by_every_route(graph.measure("lin", combine=combine), sets, sets)
    assert np.allclose(scores, scores.T, atol=1e-6) or not COMBINERS[combine].symmetric


@given(
    graph=naive.graphs(), name=st.sampled_from(["path", "distance"]), k=st.integers(1, 12) | st.none(), data=st.data()
)
def test_a_stream_keeps_the_closest_in_one_order_on_any_number_of_threads(graph, name, k, data):
    limit, concepts = data.draw(st.sampled_from([None, 1 / 3, 2])), list(graph.is_a)
    sign = 1 if name == "distance" else -1
    expected = []
    for a in concepts:
        kept = [b for b in concepts if limit is None or sign * graph.score(name, a, b) <= sign * limit]
        expected += [(a, b) for b in (sorted(kept, key=lambda b: sign * graph.score(name, a, b))[:k] if k else kept)]
    for threads in (1, 3):
        frames = graph.measure(name, threads=threads).stream(concepts, k=k, min_score=limit)
        assert pl.concat(frames).drop("score").rows() == expected


def test_two_large_sets_go_through_tiles():
    graph = naive.Graph.parse(" ".join(f"c{i}<c{i // 2}" for i in range(1, 20)), item="c1")
    first, second = list(graph.is_a)[:9], list(graph.is_a)[7:]
    assert graph.measure("path")(first, second) == pytest.approx(graph.combined("path", "bma", first, second))


def test_a_measure_survives_pickling():
    lin = naive.F.measure("lin")
    assert pickle.loads(pickle.dumps(lin))("g1", "g3") == lin("g1", "g3")
