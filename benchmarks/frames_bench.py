"""The measures of frames and text on OntoSem, against the naive reference of the tests, since no peer has them."""

import random
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from scipy.stats import spearmanr

import ontolike as ol
from benchmarks.timing import ONTOLIKE, ONTOLOGIES, SHARED, duration, process, seconds, table
from tests.frame_reference import Reference, pint_unit

ONTOSEM = ONTOLOGIES / "ontosem" / "frames.tsv.gz"
MEASURES = ["vector", "edit", "frame", "soft_frame", "ontosearch", "tfidf", "name"]
LARGEST = "HUMAN"  # has the largest frame
SAMPLE = 40  # the reference is timed on this many pairs, and its time is scaled up
STREAM = """
import sys, ontolike as ol
onto = ol.load(sys.argv[1])
assert sum(map(len, ol.measure(onto, sys.argv[2]).stream(onto))) == len(onto) ** 2
"""


def one_against_all(names: list[str]) -> Iterator[list[str]]:
    onto = ol.load(ONTOSEM)
    chance, reference = random.Random(1), Reference(onto, pint_unit)
    queries, others = chance.sample(list(onto), SAMPLE), chance.sample(list(onto), SAMPLE)
    for name in names:
        measure, naive = ol.measure(onto, name), getattr(reference, name)
        for query in queries:
            measure.search(query)
        ours = statistics.mean(seconds(measure.search, query) for query in queries)
        worst = statistics.median(seconds(measure.search, LARGEST) for _ in range(5))
        list(map(naive, queries, others))  # it too may prepare each concept's frame or document
        theirs = seconds(list, map(naive, queries, others)) / SAMPLE * len(onto)
        row = statistics.mean(seconds(measure.matrix, [query], onto) for query in queries)
        yield [name, *map(duration, (ours, worst, row, theirs)), f"{theirs / ours:,.0f}; {theirs / row:,.0f}"]


def agreement(name: str) -> str:
    """The mean, over the Leuven categories, of Spearman's correlation with the mean rating of each pair."""
    correlations = []
    for frames in sorted((SHARED / "data" / "ratings" / "leuven").glob("*.frames.csv")):
        onto = ol.load(frames)
        rated = pl.read_csv(frames.with_name(frames.name.replace("frames", "ratings")))
        rated = rated.filter(pl.all_horizontal(pl.col("a", "b").is_in(list(onto))), pl.col("a") != pl.col("b"))
        means = rated.group_by("a", "b").agg(pl.col("rating").mean())
        correlations.append(spearmanr(ol.measure(onto, name).pairs(means["a"], means["b"]), means["rating"]).statistic)
    return f"{statistics.mean(correlations):.3f}"


def whole_processes(names: list[str]) -> Iterator[list[str]]:
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            compare = [ONTOLIKE, "compare", "-i", ONTOSEM, "-m", name, "DOG", "HORSE"]
            first, again = (process(compare, cache=Path(folder), repeats=1) for _ in range(2))
            search = process([ONTOLIKE, "search", "-i", ONTOSEM, "-m", name, "DOG"], cache=Path(folder), repeats=1)
        stream = process([sys.executable, "-c", STREAM, ONTOSEM, name], repeats=1)
        yield [name, *(duration(each.seconds) for each in (first, again, search, stream)), f"{stream.megabytes:.0f} MB"]


if __name__ == "__main__":
    chosen = sys.argv[1:] or MEASURES
    header = [
        "Measure",
        "Mean search",
        f"Search for {LARGEST}",
        "`matrix` row",
        "Naive reference",
        "Times faster: search; row",
    ]
    table("One concept against all of OntoSem", header, one_against_all(chosen))
    header = ["Measure", "First `compare`", "`compare` again", "`search`", "All pairs, streamed", "Its peak memory"]
    table("Whole processes on OntoSem", header, whole_processes(chosen))
    by_features = [name for name in chosen if name not in ("ontosearch", "name")]
    table(
        "Agreement with the Leuven ratings", ["Measure", "Spearman"], ([name, agreement(name)] for name in by_features)
    )
