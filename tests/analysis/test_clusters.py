import json
import xml.etree.ElementTree as ET

import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_score

import ontolike as ol
from ontolike.analysis import grouping
from ontolike.cli import run

LEAVES = [f"T:{family}{n}" for n in range(4) for family in "xyz"]


def partition(clusters):
    return {frozenset(part["id"]) for part in clusters.partition_by("cluster")}


def test_cuts_and_silhouettes_agree_with_scipy_and_scikit_learn():
    points = np.random.default_rng(0).random((40, 2))
    apart = cdist(points, points)
    tree, leaves = grouping.tree_of(apart)
    counts = [2, 3, 7, 25]
    for count, fit in zip(counts, grouping.silhouettes(apart, tree, leaves, counts), strict=True):
        group = grouping.cut(tree, leaves, count)
        assert adjusted_rand_score(group, fcluster(tree, count, "maxclust")) == 1
        assert fit == pytest.approx(silhouette_score(apart, group, metric="precomputed"))


@pytest.mark.parametrize("name", ["lin", "resnik", "distance", "tversky"])
def test_the_number_of_groups_is_found_under_any_kind_of_measure(families, name):
    found = ol.cluster(ol.measure(families, name), LEAVES)
    assert partition(found) == {frozenset(LEAVES[start::3]) for start in range(3)}


def test_items_get_a_representative_and_a_theme(lin):
    groups = ol.cluster(lin).groups()
    assert groups.select("representative", "theme_id", "size").rows() == [(f"{f}g0", f, 4) for f in "xyz"]


def test_the_representative_is_the_most_central_member(families):
    found = ol.cluster(ol.measure(families, "path"), {"a": "T:x0", "b": "T:x1", "centre": "x", "c": "T:x2"}, k=1)
    assert found.select("id", "representative", "score").rows()[:2] == [("centre", "centre", 1), ("a", "centre", 0.5)]


@pytest.mark.parametrize(("name", "score", "count"), [("path", 1 / 3, 3), ("path", 0.34, 12), ("distance", 4, 1)])
def test_a_score_decides_what_is_joined(families, name, score, count):
    assert ol.cluster(ol.measure(families, name), LEAVES, min_score=score)["cluster"].max() == count


def test_the_most_significant_term_represents_those_like_it(families):
    p = {"T:x0": 0.01, "x": 0.001, "T:x1": 0.02, "T:y0": 1e-9, "T:y1": 0.04}
    found = ol.cluster(ol.measure(families, "path"), p)
    assert found.groups().select("representative", "p_value", "size").rows() == [
        ("T:y0", 1e-9, 1),
        ("x", 0.001, 3),
        ("T:y1", 0.04, 1),
    ]
    assert ol.cluster(ol.measure(families, "path"), p, k=2).groups()["representative"].to_list() == ["T:y0", "x"]


@pytest.mark.parametrize(
    "text",
    [
        "GO:1 0.5\nGO:2 1e-5\n",
        "GO:1\t0.5\nGO:2\t1e-5\nGO:2\t0.9\n",
        '"","ID","Description","pvalue","p.adjust"\n"GO:1","GO:1","one",0.9,0.5\n"GO:2","GO:2","two",0.9,1e-5\n',
        '"ID"\t"Description"\t"p.adjust"\n"GO:1"\t"GO:1"\t"one"\t0.5\n"GO:2"\t"GO:2"\t"two"\t1e-5\n',
        "Category\tTerm\tBenjamini\nBP\tGO:1~one\t0.5\nBP\tGO:2~two\t1e-5\n",
        "Term;Adjusted P-value\none (GO:1);0,5\ntwo (GO:2);1,0E-5\n",
        "GO.ID,Term,classicFisher\nGO:1,one,0.5\nGO:2,two,< 1e-5\n",
    ],
)
def test_the_tables_of_enrichment_tools_are_read(write, text):
    onto = ol.load(write("go.obo", "[Term]\nid: GO:1\n\n[Term]\nid: GO:2\nis_a: GO:1\n"))
    found = ol.cluster(ol.measure(onto, "path"), write("enriched.txt", text))
    assert found.select("id", "representative", "p_value").rows() == [("GO:2", "GO:2", 1e-5), ("GO:1", "GO:2", 0.5)]


def test_an_unknown_name_is_an_error_or_keeps_its_row(lin):
    with pytest.raises(ol.UnknownName, match="nothing"):
        ol.cluster(lin, ["xg0", "nothing"])
    assert ol.cluster(lin, ["xg0", "nothing"], unknown="nan").select("id", "cluster").rows() == [
        ("xg0", 1),
        ("nothing", None),
    ]


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        ([], {}, "empty"),
        (LEAVES, {"k": 13}, "cannot make"),
        (LEAVES, {"k": 2, "min_score": 0.5}, "not both"),
        ({"x": 7.5}, {}, "no p-value"),
        (LEAVES, {"p_values": [0.1]}, "1 p-values for 12"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(lin, items, options, message):
    with pytest.raises(ol.OptionError, match=message):
        ol.cluster(lin, items, **options)


@pytest.mark.parametrize("items", [LEAVES[:1], LEAVES[:2], {f"n{i}": LEAVES[i % 12] for i in range(70)}])
def test_a_plot_of_any_size_is_valid_svg(lin, items):
    found = ol.cluster(lin, items)
    for picture in (found.heat_map(), found.map()):
        assert ET.fromstring(picture.to_bytes("svg")).tag.endswith("svg")


def test_labels_stay_text_in_a_page(lin, tmp_path):
    ol.cluster(lin, LEAVES).map(tmp_path / "map.html")
    page = (tmp_path / "map.html").read_text()
    assert "<b>" not in page
    assert "<title>T:x0 &lt;b&gt;$x^0$</title>" in page
    assert "<b>" not in lin.matrix(LEAVES)._repr_html_() + lin.explain("T:x0", "T:x1")._repr_html_()


def test_the_commands_write_tables_and_plots(lin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = "-i families.obo -g items.tsv"
    assert run(f"cluster {given} --summary --heat-map heat.png -o groups.csv".split()) == 0
    assert pl.read_csv("groups.csv")["theme_id"].to_list() == ["x", "y", "z"]
    assert (tmp_path / "heat.png").read_bytes().startswith(b"\x89PNG")
    assert run(f"compare {given} T:x0 T:y1 --plot graph.svg".split()) == 0
    drawn = {each.text for each in ET.parse("graph.svg").iter() if each.tag.endswith("text")}
    assert {"R", "x", "y", "T:x0", "T:y1"} <= drawn and "z" not in drawn
    assert run(f"cluster {given} --map map.bmp".split()) == 1


def test_genes_of_one_pathway_come_together(shared, go):
    lin = ol.measure(go, "lin", ic=ol.read_annotations(shared / "data/ontologies/go/goa_human-2019-01.gaf.gz", go))
    pathways = ["BRCA1 BRCA2 RAD51 ATM", "RPL3 RPL5 RPS6 RPL11", "NDUFA1 NDUFS1 COX5A", "HK1 PFKM ALDOA PKM"]
    assert partition(ol.cluster(lin, " ".join(pathways).split())) == {frozenset(each.split()) for each in pathways}


def test_the_command_clusters_a_folder_of_phenopackets(families, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for leaf in LEAVES[:6]:
        write(f"cohort/{leaf[2:]}.json", json.dumps({"phenotypicFeatures": [{"type": {"id": leaf}}]}))
    assert run(["cluster", "-i", "families.obo", "cohort", "-o", "out.csv"]) == 0
    assert partition(pl.read_csv("out.csv")) == {frozenset([f"{family}0", f"{family}1"]) for family in "xyz"}
