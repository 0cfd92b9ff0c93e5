import bz2
import gzip
import lzma
import zipfile
from math import log

import pandas as pd
import polars as pl
import pytest
from pytest import approx

import ontolike as ol
from ontolike.readers.ahead import Ahead
from tests.naive import F

K = {item: set(concepts) for item, concepts in F.items.items()}
ROWS = [(item, concept) for item, concepts in F.items.items() for concept in concepts]
HPOA = (
    "database_id disease_name qualifier hpo_id reference evidence onset frequency sex modifier aspect biocuration"
).replace(" ", "\t")
GO = "".join(
    f"[Term]\nid: GO:{id}\nnamespace: {space}\n" + "".join(f"is_a: GO:{p}\n" for p in parents) + more
    for id, space, parents, more in [
        ("P0", "biological_process", [], ""),
        ("P1", "biological_process", ["P0"], "alt_id: GO:OLD\n"),
        ("P2", "biological_process", ["P0"], ""),
        ("F0", "molecular_function", [], ""),
        ("F1", "molecular_function", ["F0"], "relationship: part_of GO:P1\n"),
        ("F2", "molecular_function", ["F0"], ""),
    ]
)


def gaf(symbol, concept, qualifier="", evidence="IDA", id=None, taxon=9606):
    cells = ["DB", id or f"id-{symbol}", symbol, qualifier, f"GO:{concept}", "PMID:1", evidence, "", concept[0]]
    return "\t".join([*cells, f"{symbol} protein", "", "protein", f"taxon:{taxon}", "20200101", "DB", "", ""]) + "\n"


def hpoa(item, concept, qualifier="", frequency="", aspect="P", evidence="PCS"):
    return (
        "\t".join([item, f"Disease {item}", qualifier, concept, "", evidence, "", frequency, "", "", aspect, "x"])
        + "\n"
    )


@pytest.fixture(scope="module")
def onto():
    return F.ontology()


@pytest.fixture
def small_go(write):
    return ol.load(write("go.obo", GO), relations=["is_a", "part_of"])


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{item}\t{concept}\n" for item, concept in ROWS),
        "My genes\n\nGene;Term\r\n" + "".join(f"{item}; {concept.lower()}\r\n" for item, concept in ROWS),
        "concept,item\n" + "".join(f"{concept},{item}\n" for item, concept in ROWS),
        "who,what\n" + "".join(f"{item},{'|'.join(concepts)}\n" for item, concepts in F.items.items()),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(write, onto, text):
    assert dict(ol.read_annotations(write("k.txt", text), onto)) == K


def test_frames_dicts_and_compressed_files_read_alike(write, tmp_path, onto):
    data = "".join(f"{item}\t{concept}\n" for item, concept in ROWS).encode()
    with zipfile.ZipFile(tmp_path / "k.zip", "w") as archive:
        archive.writestr("k.tsv", data)
    packed = [write(f"k{i}", module.compress(data)) for i, module in enumerate((gzip, bz2, lzma))]
    frames = [pl.DataFrame(ROWS, ["item", "concept"], orient="row"), pd.DataFrame(ROWS)]
    for source in (K, *frames, *packed, tmp_path / "k.zip"):
        assert dict(ol.read_annotations(source, onto)) == K


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("above", ["", "#version: 2025-01-16\n#tracker: x\n"])
def test_hpoa_keeps_what_is_absent_apart(write, onto, above, separator):
    rows = [
        hpoa("OMIM:1", "A", qualifier="NOT"),
        hpoa("OMIM:1", "B", frequency="0/7"),
        hpoa("OMIM:1", "C", frequency="HP:0040285"),
        hpoa("OMIM:1", "D", frequency="HP:0040284"),
        hpoa("OMIM:1", "E", aspect="I"),
        hpoa("ORPHA:2", "E", frequency="25%"),
    ]
    file = write("phenotype.hpoa", above + (HPOA + "\n" + "".join(rows)).replace("\t", separator))
    diseases = ol.read_annotations(file, onto)
    assert dict(diseases) == {"OMIM:1": {"D"}, "ORPHA:2": {"E"}}
    assert [(each.frequency, each.negated) for each in diseases.details("OMIM:1")] == [
        (None, True),
        (0, True),
        (0, True),
        (0.025, False),
    ]
    assert diseases.label("OMIM:1") == "Disease OMIM:1"
    assert dict(ol.read_annotations(file, onto, prefix="omim", aspect="all")) == {"OMIM:1": {"D", "E"}}


def test_evidence_is_filtered_before_counting(write, onto):
    rows = (hpoa(item, concept, evidence="IEA" if item == "g2" else "PCS") for item, concept in ROWS)
    items = ol.read_annotations(write("k.hpoa", HPOA + "\n" + "".join(rows)), onto, exclude_evidence="iea")
    assert len(items) == 3
    assert ol.measure(onto, "resnik", ic=items)("D", "D") == approx(log(3 / 1))


def test_genes_to_phenotype_answers_to_id_and_symbol(write, onto):
    header = "ncbi_gene_id\tgene_symbol\thpo_id\thpo_name\tfrequency\tdisease_id\n"
    file = write("g.txt", header + "10\tNAT2\tC\tc\t-\tOMIM:1\n10\tNAT2\tD\td\t1/2\tORPHA:2\n7\t-\tE\te\t-\tOMIM:1\n")
    genes = ol.read_annotations(file, onto, strict=True)
    assert genes["NAT2"] == genes["10"] == genes["NCBIGene:10"] == {"C", "D"}
    assert dict(ol.read_annotations(file, onto, prefix="OMIM")) == {"NAT2": {"C"}, "NCBIGene:7": {"E"}}


@pytest.mark.parametrize("above", ["", "!a comment\n\n!gaf-version: 2.2\n", "\ufeff!gaf-version: 2.1\n"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_gaf_negation_and_no_data_are_never_present(write, small_go, above, end):
    rows = [
        gaf("a", "P1", "NOT|enables"),
        gaf("b", "P1", "contributes_to|not"),
        gaf("c", "P1", "enables"),
        gaf("d", "P0", evidence="ND"),
        gaf("e", "P0", evidence="ND"),
    ]
    genes = ol.read_annotations(write("x.gaf", (above + "".join(rows)).replace("\n", end)), small_go, strict=True)
    assert dict(genes) == {"c": {"GO:P1"}}
    assert genes["id-c"] == genes["DB:id-c"] == {"GO:P1"}
    with pytest.raises(ol.UnknownName, match="d has no annotations"):
        ol.measure(small_go, "lin", ic=genes)("d", "e")


def test_each_aspect_has_its_own_total_and_genes_are_compared_in_one(write, small_go):
    rows = [gaf("a", "P1"), gaf("b", "P2"), gaf("c", "P2"), gaf("a", "F1"), gaf("b", "F1"), gaf("d", "F2")]
    file = write("x.gaf", "".join([*rows, gaf("e", "F2")]))
    genes = ol.read_annotations(file, small_go)
    resnik = ol.measure(small_go, "resnik", ic=genes)
    assert resnik.pairs(["GO:P1", "GO:F1", "GO:F1"], ["GO:P1", "GO:F1", "GO:P1"]) == approx([log(3), log(2), 0])
    assert (resnik("a", "b"), resnik.matrix(genes).aspect) == (0, "biological_process")
    for function in (
        ol.measure(small_go, "resnik", ic=genes, aspect="MF"),
        ol.measure(small_go, "resnik", ic=ol.read_annotations(file, small_go, aspect="F")),
    ):
        assert function("a", "b") == approx(log(2))
        assert function.explain("a", "b")["aspect"] == "molecular_function"


def test_a_symbol_joins_its_products_but_not_those_of_another_species(write, small_go):
    rows = [gaf("a", "P1", id="1"), gaf("a", "P2", id="2"), gaf("b", "P1", id="3"), gaf("b", "P2", id="4", taxon=10)]
    genes = ol.read_annotations(write("x.gaf", "".join(rows)), small_go)
    assert dict(genes) == {"a": {"GO:P1", "GO:P2"}, "DB:3": {"GO:P1"}, "DB:4": {"GO:P2"}}
    with pytest.raises(ol.AmbiguousName, match="DB:3, DB:4"):
        genes["b"]


def test_an_alternative_id_counts_for_its_concept(small_go):
    assert ol.read_annotations({"a": ["GO:OLD"]}, small_go, strict=True)["a"] == {"GO:P1"}


def test_unknown_concepts_are_reported_unless_they_are_most(write, small_go, caplog):
    file = write("x.gaf", "!gaf-version: 2.2\n" + gaf("a", "P1") + gaf("a", "P2") + gaf("a", "P9"))
    assert "GO:P9 at " + str(file) + ":4" in str(ol.read_annotations(file, small_go).report)
    assert len(caplog.records) == 1
    with pytest.raises(ol.FileError, match="GO:P9"):
        ol.read_annotations(file, small_go, strict=True)
    with pytest.raises(ol.FileError, match="2 of 3"):
        ol.read_annotations({"a": ["GO:P1", "HP:1", "HP:2"]}, small_go)


def test_a_filter_that_leaves_nothing_is_an_error(onto):
    with pytest.raises(ol.Error, match="prefix"):
        ol.read_annotations(K, onto, prefix="OMIM")


def test_a_file_that_changes_after_it_was_read_ahead_is_read_again(write, small_go):
    file = write("x.gaf", gaf("a", "P1"))
    assert list(ol.read_annotations(Ahead(str(file)), small_go)) == ["a"]
    early = Ahead(str(file))
    early._thread.join()
    write("x.gaf", gaf("other", "P1"))
    assert list(ol.read_annotations(early, small_go)) == ["other"]
