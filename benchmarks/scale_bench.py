"""The largest inputs: a million concepts, extreme shapes, and the nearest neighbours of 100,000 patients."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import ontolike as ol
from benchmarks.timing import ONTOLIKE, ONTOLOGIES, duration, process, seconds, table

PATIENTS = 100_000


def tree(file: Path, parents: list[int]) -> Path:
    file.write_text(
        "[Term]\nid: X:0\n" + "".join(f"[Term]\nid: X:{i}\nis_a: X:{p}\n" for i, p in enumerate(parents, 1))
    )
    return file


def searches(scratch: Path) -> Iterator[list[str]]:
    for what, file, query in (
        ("HPO, 19,034 concepts", ONTOLOGIES / "hpo/hp.obo.gz", "Seizure"),
        ("NCBI taxonomy, 1,038,022", ONTOLOGIES / "ncbi-taxonomy", "Homo sapiens"),
        ("A chain 10,000 deep", tree(scratch / "chain.obo", list(range(9_999))), "X:5000"),
        ("A concept with 100,000 children", tree(scratch / "star.obo", [0] * 100_000), "X:5000"),
    ):
        command = [ONTOLIKE, "search", "-i", file, query]
        runs = [process(command, cache=scratch / "cache", repeats=repeats) for repeats in (1, 5)]
        yield [what, *(f"{duration(run.seconds)}, {run.megabytes:,.0f} MB" for run in runs)]


def simulated_patients(hpo: ol.Ontology, count: int) -> pl.DataFrame:
    """Each has up to eight findings of one disease, and two of any."""
    diseases = ol.read_annotations(ONTOLOGIES / "hpo/phenotype.hpoa.gz", hpo, prefix="OMIM")
    chance = np.random.default_rng()
    sets = diseases.members.take(chance.choice(diseases.shown, count))
    own = sets.items[sets.starts[:-1, None] + chance.integers(0, sets.sizes[:, None], (count, 8))]
    findings = np.hstack([own, chance.choice(diseases.members.items, (count, 2))])
    return pl.DataFrame({"item": np.repeat(np.arange(count), 10), "concept": hpo.names.ids.take(findings.ravel())})


def neighbours(scratch: Path) -> Iterator[list[str]]:
    from distributed import Client, LocalCluster

    hpo = ol.load(ONTOLOGIES / "hpo/hp.obo.gz")
    patients = ol.read_annotations(simulated_patients(hpo, PATIENTS), hpo)
    lin = ol.measure(hpo, "lin", ic=patients)

    def row(where: str, client: object) -> list[str]:
        took = seconds(lambda: lin.write_matrix(scratch / where, patients, k=20, client=client))
        return [where, duration(took), f"{took * lin.engine.threads / PATIENTS**2 * 1e9:.1f} ns"]

    yield row("Here", None)
    workers = {"n_workers": lin.engine.threads, "threads_per_worker": 1}
    with (
        LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **workers) as cluster,
        Client(cluster) as client,
    ):
        yield row("Dask, a worker process a core", client)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        table("`search`, whole process", ["Ontology", "Files never seen", "Again"], searches(Path(folder)))
        header = ["Where", "Time", "Core time a pair"]
        table(f"The nearest 20 of each of {PATIENTS:,} patients", header, neighbours(Path(folder)))
