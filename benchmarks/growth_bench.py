"""Every reader, family of measures, verb and kind of request on a tiny, a usual and a ten times larger input.

The last column is how much longer the largest takes than the usual one. Where the job grows with its input, 10 is par.
"""

import math
import os
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import patch

import ontolike as ol
from benchmarks import generated
from benchmarks.engine_bench import median, sample, two_lists
from benchmarks.timing import ONTOLIKE, duration, process, seconds, table
from tests.workbenches import ended, join, new_survey, serving

SIZES = (100, 5_000, 50_000)
FAMILIES = (
    "path",
    "lin",
    "wang",
    "simgic",
    "vector",
    "edit",
    "tfidf",
    "name",
    "frame",
    "soft_frame",
    "ontosearch",
    "blend_lite",
)
GAF_ROW = (
    "DB\tid{item}\tg{item}\tinvolved_in\tX:{concept}\tPMID:1\tIDA\t\tP\t\t\tprotein\ttaxon:9606\t20200101\tDB\t\t\n"
)
HPOA_HEADER = (
    "database_id disease_name qualifier hpo_id reference evidence onset frequency sex modifier aspect biocuration\n"
).replace(" ", "\t")
HPOA_ROW = "OMIM:{item}\tDisease {item}\t\tX:{concept}\t\tPCS\t\t3/7\t\t\tP\tx\n"
NEW_TERM = {"label": "heavy thing", "definition": "A thing with much weight"}
Timings = Iterator[tuple[str, float]]


def readers(size: int, folder: Path) -> Timings:
    for format, file in generated.files(generated.terms(size), folder):
        if size == SIZES[0]:
            ol.load(file, language="de")  # imports the reader, without caching the load that is timed
        yield format, seconds(ol.load, file)


def other_readers(size: int, folder: Path) -> Timings:
    made = generated.terms(size)
    (folder / "x.obo").write_text(generated.obo(made))
    onto = ol.load(folder / "x.obo")
    annotations = partial(ol.read_annotations, ontology=onto)
    kinds: dict[str, tuple[str, Callable[[Path], object]]] = {
        "Table of items": (generated.items(made), annotations),
        "GAF": ("!gaf-version: 2.2\n" + generated.items(made, GAF_ROW), annotations),
        "HPO annotations": (HPOA_HEADER + generated.items(made, HPOA_ROW), annotations),
        "Phenopackets": (generated.cohort(made), partial(ol.read_phenopackets, ontology=onto)),
        "Ratings": (generated.ratings(made, size), partial(ol.read_ratings, ontology=onto)),
        "IC table": (
            "concept,ic\n" + "".join(f"X:{term.number},{math.log1p(term.number)}\n" for term in made),
            lambda file: ol.measure(onto, "lin", ic=file)("X:1", "X:2"),
        ),
        "Corpus": (generated.sentences(made), ol.read_corpus),
    }
    for number, (kind, (text, read)) in enumerate(kinds.items()):
        for name in ("warming", "timed") if size == SIZES[0] else ("timed",):
            (file := folder / f"{name}{number}.txt").write_text(text + "\n" * len(name))
            took = seconds(read, file)
        yield kind, took


def inputs(size: int, folder: Path) -> Path:
    made = generated.terms(size)
    for name, text in {
        "x.obo": generated.obo(made),
        "items.tsv": generated.items(made),
        "ratings.csv": generated.ratings(made, max(200, size // 10)),
        "pairs.tsv": "".join(f"X:{term.number}\tX:{term.part}\n" for term in made),
        "some.txt": "".join(f"X:{term.number}\n" for term in made[: max(20, size // 100)]),
        "text.txt": generated.sentences(made[: max(2, size // 100)]),
    }.items():
        (folder / name).write_text(text)
    return folder / "x.obo"


def measures(size: int, folder: Path) -> Timings:
    onto = ol.load(inputs(size, folder))
    ids, items = list(onto), ol.read_annotations(folder / "items.tsv", onto)
    for name in FAMILIES:
        measure = ol.measure(onto, name)
        yield f"`{name}`: a search of all concepts", median(lambda one, m=measure: m.search(one[0]), sample(ids, 1), 3)
        if name != "ontosearch":  # which searches the graph anew for each first concept
            yield f"`{name}`: a pair for each concept", median(measure.pairs, two_lists(ids, size), 3)
    for name in ("lin", "simgic", "likelihood"):
        measure = ol.measure(onto, name, ic=items)
        yield f"`{name}`: a set against all items", median(lambda q, m=measure: m.search(q, items), sample(ids, 8), 5)


def commands(size: int, folder: Path) -> Iterator[tuple[str, list]]:
    source = ["-i", inputs(size, folder)]
    items, one = ["-g", folder / "items.tsv"], f"X:{random.randrange(size)}"
    learning = [folder / "ratings.csv", "--embeddings", "none", "-o", folder / "out.json"]
    twenty = [f"X:{i}" for i in range(20)]
    for what, arguments in {
        "`info`": ["info", one, *items],
        "`compare`": ["compare", one, "X:1"],
        "`compare --pairs`": ["compare", "--pairs", folder / "pairs.tsv"],
        "`search`": ["search", one],
        "`search` over items": ["search", *items, one, "X:1"],
        "`matrix -k 10`, 20 rows": ["matrix", *twenty, "--columns", folder / "pairs.tsv", "-k", 10],
        "`cluster`, a hundredth of the concepts": ["cluster", folder / "some.txt"],
        "`match`": ["match", source[1]],
        "`survey design`": ["survey", "design"],
        "`fit`": ["fit", *learning],
        "`study`": ["study", *learning],
        "`analyze`": ["analyze", folder / "text.txt"],
        "`place`": ["place", NEW_TERM["label"], "-d", NEW_TERM["definition"], "--embeddings", "none"],
        "`audit`": ["audit", "--embeddings", "none"],
    }.items():
        yield what, [ONTOLIKE, *arguments, *source]


def verbs(size: int, folder: Path) -> Timings:
    for what, command in commands(size, folder):
        yield what, [process(command, cache=folder / "cache", repeats=1) for _ in range(2)][-1].seconds


def first_runs(size: int, folder: Path) -> Timings:
    for number, (what, command) in enumerate(commands(size, folder)):
        with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / f"kernels{number}")):
            yield what, process(command, repeats=1).seconds


def requests(size: int, folder: Path) -> Timings:
    with serving(folder / "x.sqlite", "-i", inputs(size, folder), "-g", folder / "items.tsv") as served:
        owner, ids = served.owner, [f"X:{number}" for number in range(size)]

        def get(path: str, **query: str) -> None:
            owner.get(f"/api/{path}", params=query).raise_for_status()

        def send(path: str, method: str = "POST", **body: object) -> None:
            if (response := owner.request(method, path, json=body).raise_for_status()).status_code == 202:
                assert ended(owner, response)["state"] == "done"

        survey, api = new_survey(owner, pairs=20, extra=0)
        for secret, position in product([join(owner, api) for _ in range(5)], range(20)):
            owner.put(f"{api}/answers/{position}", json={"rating": random.randint(1, 5)}, headers=secret)
        asked: dict[str, Callable[[list[str]], object]] = {
            "Type-ahead": lambda some: get("suggestions", q=some[0][:4]),
            "A concept": lambda some: get("concept", id=some[0]),
            "Its neighbours": lambda some: get("neighbours", id=some[0]),
            "Two concepts side by side": lambda some: get("comparison", a=some[0], b=some[1]),
            "A pair under every measure": lambda some: get("scores", a=some[0], b=some[1]),
            "Rank the items": lambda some: send("/api/ranking", present=some),
            "Rate a pair, and see new neighbours": lambda some: (
                send("/api/mine/ratings", "PUT", a=some[0], b=some[1], rating=4),
                get("mine/neighbours", id=some[0]),
            ),
            "Design a survey": lambda _: new_survey(owner, pairs=20),
            "Fit a model to 100 answers": lambda _: send(f"{survey}/fit"),
            "Study them": lambda _: send(f"{survey}/study"),
            "Place a term": lambda some: send("/api/review/term", **NEW_TERM | {"label": f"heavy {some[0]}"}),
        }
        for what, ask in asked.items():
            yield what, median(ask, sample(ids, 8))


def rows(timings: Callable[[int, Path], Timings], sizes: Sequence[int] = SIZES) -> Iterator[list[str]]:
    times = defaultdict(list)
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ONTOLIKE_CACHE"] = str(Path(folder) / "cache")
            for what, took in timings(size, Path(folder)):
                times[what].append(took)
    return ([what, *map(duration, each), f"{each[-1] / each[-2]:.1f}"] for what, each in times.items())


if __name__ == "__main__":
    header = [*(f"{size:,} concepts" for size in SIZES), "Growth"]
    table("Ontologies: `ol.load` of a file never seen", ["Format", *header], rows(readers))
    table("Other files, never seen", ["Format", *header], rows(other_readers))
    table("Measures, in a running process", ["Job", *header], rows(measures))
    table("Verbs: the whole process, run again", ["Command", *header], rows(verbs))
    first = (row[:-1] for row in rows(first_runs, SIZES[:2]))
    table("Verbs: the first run after installing, with nothing cached or compiled", ["Command", *header[:2]], first)
    table("The workbench, over HTTP", ["Request", *header], rows(requests))
