"""Agreement with other tools on HPO and GO."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import ontolike as ol
from ontolike.measures import manual

PLAIN = {"hpo.pairs": ["resnik", "lin", "path", "jaccard"], "go.pairs": ["resnik", "lin", "wang", "distance"]}
COLUMNS = [
    *((file, name, name, {}) for file, names in PLAIN.items() for name in names),
    ("hpo.pairs", "phenodigm_descendants_bits", "phenodigm", {"ic": "descendants", "log_base": 2}),
    *(("hpo.pairs", f"{name}_sanchez", name, {"ic": "sanchez"}) for name in ("lin", "jiang_conrath")),
    *((f"{each}.sets", f"{name}_bma", name, {}) for each in ("hpo", "go") for name in ("resnik", "lin")),
    *(("hpo.sets", f"lin_{how}", "lin", {"combine": how}) for how in ("bma_pooled", "bma_max")),
]


@pytest.mark.parametrize(("file", "column", "name", "options"), COLUMNS)
def test_scores_agree_with_the_peers(request, shared, file, column, name, options):
    source = file.partition(".")[0]
    ontology = request.getfixturevalue(source)
    items = shared / "reference" / {"hpo": "hpo.diseases.tsv.gz", "go": "go.genes.tsv.gz"}[source]
    measure = ol.measure(ontology, name, **{"ic": ol.read_annotations(items, ontology), **options})
    rows = pl.read_csv(shared / "reference" / f"{file}.tsv", separator="\t").drop_nulls(column)
    scores = measure.pairs(rows["a"], rows["b"])
    np.testing.assert_allclose(scores, rows[column], rtol=1e-5, atol=1e-5)
    np.testing.assert_allclose(np.diag(measure.matrix(rows["a"], rows["b"])), scores, rtol=0, atol=1e-6)


def test_the_human_gaf_holds_the_reference_genes(shared, go):
    genes = ol.read_annotations(shared / "data/ontologies/go/goa_human-2019-01.gaf.gz", go)
    assert genes == ol.read_annotations(shared / "reference/go.genes.tsv.gz", go)
    assert genes["P04637"] == genes["UniProtKB:P04637"] == genes["tp53"]


@pytest.mark.parametrize(("file", "item"), [("phenotype.hpoa", "OMIM:154700"), ("genes_to_phenotype.txt", "FBN1")])
def test_hpo_annotation_files_open(shared, hpo, file, item):
    items = ol.read_annotations(shared / f"data/ontologies/hpo/{file}.gz", hpo, strict=True)
    assert hpo["Ectopia lentis"].id in items[item]


def test_the_manual_lists_todays_measures():
    page = Path(__file__).parents[2] / "docs" / "measures.md"
    assert page.read_text(encoding="utf-8") == manual.page() + "\n", "Run `make docs`."
