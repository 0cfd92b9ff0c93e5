"""Scoring in a running process, beside hpo3 and go3 by their fastest calls.

Every round draws fresh inputs, and everything that depends on them happens inside the clock. Ours is the median of
several rounds after one that warms the kernels; a peer's slow workloads run once.
"""

import gzip
import logging
import random
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import ontolike as ol
from benchmarks.timing import ONTOLOGIES, race, seconds

Row = tuple[str, float, str, float]


def unpacked(folder: str, into: Path) -> Path:
    for file in (ONTOLOGIES / folder).glob("*.gz"):
        (into / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    return into


def median(work: Callable[..., object], draw: Callable[[], tuple], rounds: int = 7, *, warm: bool = True) -> float:
    if warm:
        work(*draw())
    return statistics.median(seconds(work, *draw()) for _ in range(rounds))


def sample(pool: list, count: int) -> Callable[[], tuple]:
    return lambda: (random.sample(pool, count),)


def two_lists(pool: list, count: int) -> Callable[[], tuple]:
    return lambda: (random.choices(pool, k=count), random.choices(pool, k=count))


def a_call(score: Callable[..., object], pool: list, calls: int) -> float:
    return median(lambda left, right: list(map(score, left, right)), two_lists(pool, calls), 3) / calls


def against_hpo3(folder: Path) -> Iterator[Row]:
    from pyhpo import HPOSet, Ontology, helper

    Ontology(str(folder))
    hpo = ol.load(folder / "hp.obo")
    diseases = ol.read_annotations(folder / "phenotype.hpoa", hpo, prefix="OMIM", aspect="all")
    lin, ids = ol.measure(hpo, "lin", ic=diseases), list(hpo)
    term = {id: Ontology.get_hpo_object(id) for id in ids}
    terms, phenotypes = list(term.values()), sorted({id for concepts in diseases.values() for id in concepts})
    sets = [HPOSet([term[id] for id in concepts]) for concepts in diseases.values()]

    def triangle(*how: str) -> Callable[[list], object]:
        return lambda things: [each.similarity_scores(things[i:], *how) for i, each in enumerate(things)]

    theirs = median(triangle("omim", "lin"), sample(terms, 2000), 3)
    yield "2,000 x 2,000 concepts, Lin", median(lin.matrix, sample(ids, 2000), 101), "hpo3", theirs
    out = np.empty((2000, 2000), np.float32)
    ours = median(lambda rows: lin.matrix(rows, out=out), sample(ids, 2000), 101)
    yield "The same, into reused memory", ours, "hpo3", theirs

    theirs = median(triangle("omim", "lin", "BMA"), sample(sets, 1000), 1, warm=False)
    yield "1,000 x 1,000 diseases, Lin with bma", median(lin.matrix, sample(list(diseases), 1000)), "hpo3", theirs

    def from_ids(a: list[str], b: list[str]) -> float:
        return HPOSet([term[id] for id in a]).similarity(HPOSet([term[id] for id in b]), "omim", "lin", "BMA")

    lists = [list(concepts) for concepts in diseases.values()]
    for what, pool in (("two diseases' ids", lists), ("five ids and five", [each[:5] for each in lists if each[4:]])):
        yield f"One call on {what}", a_call(lin, pool, 10_000), "hpo3", a_call(from_ids, pool, 10_000)

    def rank(query: list[str]) -> object:
        return HPOSet([term[id] for id in query]).similarity_scores(sets, "omim", "lin", "BMA")

    for _ in range(5):  # a few small questions pass before compiling is worth it
        lin.search(random.sample(phenotypes, 8), among=diseases)
    theirs = median(rank, sample(phenotypes, 8))
    for what, k in (("the first 10", 10), ("all in order", None)):
        ours = median(lambda query, k=k: lin.search(query, among=diseases, k=k), sample(phenotypes, 8), 51)
        yield f"Rank {len(diseases):,} diseases for 8 phenotypes, {what}", ours, "hpo3", theirs

    def zipped() -> tuple:
        return (list(zip(*two_lists(terms, 10**6)(), strict=True)),)

    theirs = median(lambda pairs: helper.batch_similarity(pairs, "omim", "lin"), zipped, 3)
    yield "1M pairs, from ids", median(lin.pairs, two_lists(ids, 10**6), 3), "hpo3", theirs
    ours = median(lin.pairs, lambda: tuple(map(hpo.resolve, two_lists(ids, 10**6)())), 3)
    yield "1M pairs, from `resolve`", ours, "hpo3", theirs


def against_go3(folder: Path) -> Iterator[Row]:
    import go3

    obo, gaf = folder / "go-2019-01.obo", folder / "goa_human-2019-01.gaf"
    go3.load_go_terms(str(obo))
    counter = go3.build_term_counter(go3.load_gaf(str(gaf)))
    go = ol.load(obo)
    genes = ol.read_annotations(gaf, go)
    lin, ids, symbols = ol.measure(go, "lin", ic=genes), list(go.under("GO:0008150")), list(genes)

    calls = 100_000  # in plain loops, since a function around each would be a part of the time
    theirs = median(
        lambda left, right: [go3.semantic_similarity(a, b, "lin", counter) for a, b in zip(left, right, strict=True)],
        two_lists(ids, calls),
    )
    ours = median(lambda left, right: [lin(a, b) for a, b in zip(left, right, strict=True)], two_lists(ids, calls))
    yield "One call on two concepts, from ids", ours / calls, "go3", theirs / calls

    theirs = median(lambda rows: go3.term_similarity_matrix(rows, "wang", counter), sample(ids, 2000), 1, warm=False)
    yield "2,000 x 2,000 concepts, Wang", median(ol.measure(go, "wang").matrix, sample(ids, 2000)), "go3", theirs

    for what, name, combine in (("Lin with bma", "lin", "bma"), ("simGIC", "simgic", "simgic")):
        measure = ol.measure(go, name, ic=genes)
        theirs = seconds(go3.gene_distance_matrix, random.sample(symbols, 1000), "BP", "lin", combine, counter)
        yield f"1,000 x 1,000 genes, {what}", median(measure.matrix, sample(symbols, 1000)), "go3", theirs
        theirs = a_call(lambda a, b, how=combine: go3.compare_genes(a, b, "BP", "lin", how, counter), symbols, 10_000)
        yield f"One call on two genes, {what}", a_call(measure, symbols, 10_000), "go3", theirs


if __name__ == "__main__":
    logging.disable()  # the notes on genes that share a name with a concept
    with tempfile.TemporaryDirectory() as scratch:
        race("HPO, in a running process", against_hpo3(unpacked("hpo", Path(scratch))))
        race("GO, in a running process", against_go3(unpacked("go", Path(scratch))))
