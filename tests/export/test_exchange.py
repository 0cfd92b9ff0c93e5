import csv
import json
import math
from itertools import takewhile

import numpy as np
import polars as pl
import pytest
import yaml
from scipy.spatial.distance import is_valid_dm
from sklearn.cluster import DBSCAN
from sklearn.neighbors import KNeighborsTransformer

import ontolike as ol
from ontolike.cli import run

OBO = """data-version: 2027-01-01

[Term]
id: X:0
name: root

[Term]
id: X:1
name: a "quoted" one
is_a: X:0

[Term]
id: X:2
name: =two
is_a: X:1

[Term]
id: X:3
name: three
is_a: X:1

[Term]
id: X:4
name: apart
"""


@pytest.fixture
def onto(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return ol.load(write("x.obo", OBO))


def read_sssom(path):
    """By the rules of the specification."""
    lines = path.read_text().splitlines(keepends=True)
    block = list(takewhile(lambda line: line.startswith("#"), lines))
    metadata = yaml.safe_load("".join(line[1:] for line in block))
    rows = list(csv.DictReader(lines[len(block) :], delimiter="\t"))
    assert {"mapping_set_id", "license"} <= set(metadata)
    for row in rows:
        for slot in ("subject_id", "predicate_id", "object_id", "mapping_justification"):
            prefix, local = row[slot].split(":", 1)
            assert " " not in local
            row[slot] = metadata["curie_map"][prefix] + local
    return metadata, rows


def test_match_writes_sssom_for_any_kind_of_id(onto, write, tmp_path):
    write("my terms.csv", "id,label,parent\nhttp://example.org/t#r,root,\nno 3,three,http://example.org/t#r\n")
    assert run(["match", "-i", "x.obo", "my terms.csv", "-o", "out.tsv"]) == 0
    metadata, rows = read_sssom(tmp_path / "out.tsv")
    assert metadata["subject_source_version"] == "2027-01-01"
    assert [(row["subject_id"], row["object_id"]) for row in rows] == [
        ("http://purl.obolibrary.org/obo/X_0", "http://example.org/t#r"),
        ("http://purl.obolibrary.org/obo/X_3", "urn:ontolike:my%20terms:no%203"),
    ]
    other = ol.load("my terms.csv")
    ol.write_sssom(ol.match(onto, other), "again.tsv", onto, other)
    assert (tmp_path / "again.tsv").read_bytes() == (tmp_path / "out.tsv").read_bytes()


def test_scores_are_written_as_sssom(onto, tmp_path):
    assert run(["matrix", "-i", "x.obo", "X:1", "X:2", "-m", "path", "-o", "out.sssom.tsv"]) == 0
    row = read_sssom(tmp_path / "out.sssom.tsv")[1][1]
    assert (row["subject_label"], row["object_label"]) == ('a "quoted" one', "'=two")
    assert (row["similarity_score"], row["similarity_measure"]) == ("0.5", "path")


@pytest.mark.parametrize("arguments", ["-m distance -O sssom", "-m lch -O sssom", "X:1,X:2 -O oak", "--wide -O oak"])
def test_what_a_format_cannot_hold_is_refused(onto, tmp_path, arguments):
    assert run(f"matrix -i x.obo -o out {arguments}".split()) == 1
    assert not (tmp_path / "out").exists()


def test_the_table_of_oak(onto, write):
    write("pairs.tsv", "X:2\tX:3\nX:2\tX:4\nX:9\tX:2\n")
    command = "compare -i x.obo --pairs pairs.tsv --ic descendants --log-base 2 --unknown nan -O oak -o t"
    assert run(command.split()) == 0
    related, apart, unknown = pl.read_csv("t", separator="\t").to_dicts()
    ic = math.log2(5 / 3)
    assert related["ancestor_id"] == "X:1"
    assert related["ancestor_information_content"] == pytest.approx(ic)
    assert related["subject_information_content"] == pytest.approx(math.log2(5))
    assert (related["jaccard_similarity"], related["dice_similarity"]) == (0.5, 2 / 3)
    assert related["phenodigm_score"] == pytest.approx(math.sqrt(ic / 2))
    assert (apart["ancestor_id"], apart["phenodigm_score"]) == (None, 0)
    assert (unknown["subject_id"], unknown["jaccard_similarity"]) == ("X:9", None)
    lin = ol.measure(onto, ic="descendants", log_base=2)
    assert (
        ol.oak_table(lin, pl.concat(lin.stream(["X:2"], ["X:3"])))["phenodigm_score"].item()
        == related["phenodigm_score"]
    )


@pytest.mark.parametrize("name", ["lin", "resnik", "distance", "tversky", "likelihood"])
def test_scipy_and_scikit_learn_take_the_distances(onto, name):
    measure = ol.measure(onto, name)
    dense = np.asarray(ol.distances(measure, onto))
    assert is_valid_dm(dense) and dense.min() >= 0
    assert dense[2, 3] < dense[2, 4]
    graph = ol.neighbours(measure, onto, k=2)
    assert len(DBSCAN(metric="precomputed", min_samples=2).fit(graph).labels_) == 5
    if measure.record.symmetric:
        theirs = KNeighborsTransformer(n_neighbors=2, metric="precomputed").fit_transform(dense)
        assert graph.data == pytest.approx(theirs.data)
        assert graph.data == pytest.approx(dense[np.repeat(np.arange(5), 3), graph.indices])


def test_results_carry_their_provenance(onto, tmp_path):
    lin = ol.measure(onto, ic="zhou")
    expected = {"measure": "lin", "ic": "zhou", "release": "2027-01-01", "relations": "is_a", "version": ol.__version__}
    assert run(["search", "-i", "x.obo", "X:1", "--ic", "zhou", "--provenance", "used.json"]) == 0
    results = [lin.search("X:1"), next(lin.stream(onto)), lin.matrix(onto), ol.cluster(lin), ol.p_values(lin, "X:1")]
    in_pandas = lin.matrix(onto).to_pandas()
    for provenance in (
        *(each.provenance for each in results),
        in_pandas.attrs,
        json.loads((tmp_path / "used.json").read_text()),
    ):
        assert provenance.items() >= expected.items()
    assert in_pandas.loc["X:2", "X:3"] == pytest.approx(lin("X:2", "X:3"))
    assert results[0].to_pandas()["id"][0] == "X:1"
