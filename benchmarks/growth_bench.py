"""Every reader, family of measures and verb on a tiny, a usual and a ten times larger input.

The last column is how much longer the largest takes than the usual one. Where the job grows with its input, 10 is par.
"""

import os
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import ontolike as ol
from benchmarks import generated
from benchmarks.engine_bench import median, sample, two_lists
from benchmarks.timing import ONTOLIKE, duration, process, seconds, table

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
Timings = Iterator[tuple[str, float]]


def readers(size: int, folder: Path) -> Timings:
    for format, file in generated.files(generated.terms(size), folder):
        if size == SIZES[0]:
            ol.load(file, language="de")  # imports the reader, without caching the load that is timed
        yield format, seconds(ol.load, file)


def inputs(size: int, folder: Path) -> Path:
    made = generated.terms(size)
    (folder / "items.tsv").write_text(generated.items(size // 2, size))
    (folder / "ratings.csv").write_text(generated.ratings(made, max(200, size // 10)))
    (folder / "pairs.tsv").write_text("".join(f"X:{term.number}\tX:{term.part}\n" for term in made))
    (folder / "some.txt").write_text("".join(f"X:{term.number}\n" for term in made[: max(20, size // 100)]))
    (folder / "text.txt").write_text(" ".join(f"The {term.label} is heavy." for term in made[: max(2, size // 100)]))
    return next(generated.files(made, folder))[1]


def measures(size: int, folder: Path) -> Timings:
    onto = ol.load(inputs(size, folder))
    ids, items = list(onto), ol.read_annotations(folder / "items.tsv", onto)
    for name in FAMILIES:
        measure = ol.measure(onto, name)
        yield f"`{name}`: a search of all concepts", median(lambda one, m=measure: m.search(one[0]), sample(ids, 1), 3)
        if name != "ontosearch":  # which searches the graph anew for each first concept
            yield f"`{name}`: a pair for each concept", median(measure.pairs, two_lists(ids, size), 1)
    for name in ("lin", "simgic", "likelihood"):
        measure = ol.measure(onto, name, ic=items)
        yield f"`{name}`: a set against all items", median(lambda q, m=measure: m.search(q, items), sample(ids, 8), 5)


def verbs(size: int, folder: Path) -> Timings:
    source = ["-i", inputs(size, folder)]
    items, one = ["-g", folder / "items.tsv"], f"X:{random.randrange(size)}"
    learning = [folder / "ratings.csv", "--embeddings", "none", "-o", folder / "out.json"]
    process([ONTOLIKE, "info", *source, *items], cache=folder / "cache", repeats=1)
    for what, arguments in {
        "`info`": ["info", one],
        "`compare`": ["compare", one, "X:1"],
        "`compare --pairs`": ["compare", "--pairs", folder / "pairs.tsv"],
        "`search`": ["search", one],
        "`search` over items": ["search", *items, one, "X:1"],
        "`matrix -k 10`, 20 rows": [
            "matrix",
            *(f"X:{i}" for i in range(20)),
            "--columns",
            folder / "pairs.tsv",
            "-k",
            10,
        ],
        "`cluster`, a hundredth of the concepts": ["cluster", folder / "some.txt"],
        "`match`": ["match", source[1]],
        "`survey design`": ["survey", "design"],
        "`fit`": ["fit", *learning],
        "`study`": ["study", *learning],
        "`analyze`": ["analyze", folder / "text.txt"],
        "`place`": ["place", "heavy thing", "-d", "A thing with much weight", "--embeddings", "none"],
        "`audit`": ["audit", "--embeddings", "none"],
    }.items():
        yield what, process([ONTOLIKE, *arguments, *source], cache=folder / "cache", repeats=1).seconds


def rows(timings: Callable[[int, Path], Timings]) -> Iterator[list[str]]:
    times = defaultdict(list)
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ONTOLIKE_CACHE"] = str(Path(folder) / "cache")
            for what, took in timings(size, Path(folder)):
                times[what].append(took)
    return ([what, *map(duration, each), f"{each[2] / each[1]:.1f}"] for what, each in times.items())


if __name__ == "__main__":
    header = [*(f"{size:,} concepts" for size in SIZES), "Growth"]
    table("Readers: `ol.load` of a file never seen", ["Format", *header], rows(readers))
    table("Measures, in a running process", ["Job", *header], rows(measures))
    table("Verbs: the whole process, with the ontology cached", ["Command", *header], rows(verbs))
