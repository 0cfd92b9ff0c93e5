"""Each formula's matrix beside Lin's, and the published correlations on E. coli proteins."""

import logging
import random

import numpy as np
import polars as pl

import ontolike as ol
from benchmarks.engine_bench import median, sample
from benchmarks.timing import ONTOLOGIES, SHARED, duration, table
from ontolike.measures import catalogue

PROTEINS = SHARED / "data/proteins"
OF_TEXT_OR_FRAMES = {"tfidf", "name", "vector", "edit", "frame", "soft_frame", "ontosearch", "embedding"}


def speeds():
    hpo = ol.load(ONTOLOGIES / "hpo/hp.obo.gz")
    diseases = ol.read_annotations(ONTOLOGIES / "hpo/phenotype.hpoa.gz", hpo, prefix="OMIM")
    draws = {False: sample(list(hpo), 2000), True: sample(list(diseases), 1000)}
    lin = ol.measure(hpo, "lin", ic=diseases)
    for record in catalogue.records():
        if record.name in OF_TEXT_OR_FRAMES or record.name.startswith("blend"):
            continue
        measure = ol.measure(hpo, record.name, ic=diseases)
        sets = measure.scorer.whole_sets
        took = median(measure.matrix, draws[sets], 9)
        ratio = took / median(lin.matrix, draws[sets], 9)
        yield (
            f"`{record.name}`",
            "1,000 diseases" if sets else "2,000 concepts",
            duration(took),
            f"{ratio:.1f}",
        )


def correlations(by_rows=False, **filters):
    """For each data set, proxy and measure, our correlation less the authors'."""
    go = ol.load(PROTEINS / "go-basic.zip")
    genes = ol.read_annotations(PROTEINS / "ecocyc.gaf.gz", go, aspect="all", **filters)
    annotated = genes.rows.present.items
    below = np.maximum(np.bincount(go.hierarchy.ancestors.take(annotated).items, minlength=len(go)), 1)
    resnik = dict(zip(go, np.log(len(annotated) / below).tolist(), strict=True)) if by_rows else genes
    measures = {
        f"{how} {source}": ol.measure(go, name, ic=ic, annotations=genes)
        for how, name in (("BMA", "resnik"), ("GIC", "simgic"))
        for source, ic in (("Resnik", resnik), ("Seco", "seco"))
    }
    for kind, proxy, heading in (("MF", "Sim(Pfam)", "Sim(Pfam)"), ("PPI", "Interaction", "PPI")):
        published = pl.read_csv(PROTEINS / f"correlations{kind}.csv", separator=";")
        for name in (f"{kind}_EC1", f"{kind}_EC3"):
            pairs = pl.read_csv(PROTEINS / f"{name}.csv", separator=";")
            theirs = published.filter(pl.first().str.to_uppercase() == name)
            for title, measure in measures.items():
                scores = measure.pairs(pairs[:, 0], pairs[:, 1])
                for column, versus in (("Sim(Seq)", "Sim(seq)"), (proxy, heading)):
                    yield np.corrcoef(scores, pairs[column])[0, 1] - theirs[f"{title} vs. {versus}"].item()


def agreement():
    theirs = {"prefix": "UniProtKB"}
    runs = {"Our defaults": {}, "UniProtKB rows alone": theirs, "And IC by annotations": theirs | {"by_rows": True}}
    for label, filters in runs.items():
        gaps = np.array(list(correlations(**filters)))
        yield label, f"{(abs(gaps) <= 0.02).sum()} of {len(gaps)}", f"{gaps.min():+.3f} to {gaps.max():+.3f}"


if __name__ == "__main__":
    logging.getLogger("ontolike").setLevel(logging.ERROR)
    random.seed(0)
    table("Correlations on proteins", ["Annotations", "Within .02", "Ours less theirs"], agreement())
    table("Square matrices on HPO", ["Measure", "Of", "Time", "Times Lin's"], speeds())
