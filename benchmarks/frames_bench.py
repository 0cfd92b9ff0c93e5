"""The measures of frames and text on OntoSem, against the naive reference of the tests, since no peer has them."""

import random
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import ontolike as ol
from benchmarks.timing import ONTOLIKE, ONTOLOGIES, duration, process, seconds, table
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
        yield [name, duration(ours), duration(worst), duration(theirs), f"{theirs / ours:,.0f}"]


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
    header = ["Measure", "Mean search", f"Search for {LARGEST}", "Naive reference", "Times faster"]
    table("One concept against all of OntoSem", header, one_against_all(chosen))
    header = ["Measure", "First `compare`", "`compare` again", "`search`", "All pairs, streamed", "Its peak memory"]
    table("Whole processes on OntoSem", header, whole_processes(chosen))
