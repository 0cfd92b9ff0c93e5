"""WordNet against NLTK: the first answer of a process, and 10,000 pairs of ids and of words."""

import gzip
import os
import random
import shutil
import statistics
import sys
import tarfile
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import ontolike as ol
from benchmarks.timing import ONTOLOGIES, SHARED, process, race, seconds

ARCHIVE, COUNTS = ONTOLOGIES / "wordnet" / "wordnet-3.0.tar.xz", ONTOLOGIES / "wordnet" / "ic-brown.dat.gz"
PAIRS = 10_000
WORD_SAMPLE = 1000  # NLTK is timed on this many pairs of words, and its time is scaled up
OURS = """
import sys, ontolike as ol
print(ol.measure(ol.load(sys.argv[1]), sys.argv[2], ic=sys.argv[3])("dog.n.01", "cat.n.01"))
"""
THEIRS = """
import sys
from nltk.corpus import wordnet, wordnet_ic
dog, cat = wordnet.synset("dog.n.01"), wordnet.synset("cat.n.01")
print(dog.lin_similarity(cat, wordnet_ic.ic("ic-brown.dat")) if sys.argv[1] == "lin" else dog.path_similarity(cat))
"""
Row = tuple[str, float, str, float]


def lay_out_for_nltk(folder: Path) -> None:
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder / "corpora", filter="data")
    (folder / "corpora" / "wordnet_ic").mkdir()
    with gzip.open(COUNTS) as packed, (folder / "corpora" / "wordnet_ic" / "ic-brown.dat").open("wb") as plain:
        shutil.copyfileobj(packed, plain)
    os.environ["NLTK_DATA"] = str(folder)


def first_answers(folder: Path) -> Iterator[Row]:
    for name in ("lin", "path"):
        theirs = process([sys.executable, "-c", THEIRS, name]).seconds
        for kind, source in (("folder", folder / "corpora" / "wordnet"), ("archive", ARCHIVE)):
            ours = [sys.executable, "-c", OURS, source, name, COUNTS]
            yield f"`{name}`, {kind} never seen", process(ours).seconds, "NLTK", theirs
        process(ours, cache=folder / "cache", repeats=1)
        yield f"`{name}`, again", process(ours, cache=folder / "cache").seconds, "NLTK", theirs


def nltk_pairs(
    method: str, senses: Callable[[Any, str], list[Any]], left: list[str], right: list[str], timed: int
) -> float:
    """With a fresh reader. Its lookup of the version, which reads a file on every call, is cut out."""
    from nltk.corpus.reader.wordnet import WordNetCorpusReader
    from nltk.data import find

    WordNetCorpusReader.get_version = lambda _: "3.0"
    WordNetCorpusReader.map_wn = lambda *_: None
    with warnings.catch_warnings(action="ignore"):  # that it has no other languages
        wordnet = WordNetCorpusReader(find("corpora/wordnet"), None)

    def best(a: str, b: str) -> float:
        return max(getattr(x, method)(y) or 0 for x in senses(wordnet, a) for y in senses(wordnet, b))

    if timed < len(left):  # or the time that it takes to read each synset once would be scaled up too
        list(map(best, left[-timed:], right[-timed:]))
    return seconds(list, map(best, left[:timed], right[:timed])) * len(left) / timed


def our_pairs(name: str, left: list[str], right: list[str], pos: str | None) -> float:
    """On an ontology just opened, so that no name has been looked up before."""
    onto = ol.load(ARCHIVE)
    measure = ol.measure(onto, name)
    if pos is None:
        return seconds(measure.pairs, left, right)
    return seconds(lambda: measure.pairs(*([onto.word(word, pos) for word in side] for side in (left, right))))


def many_pairs() -> Iterator[Row]:
    onto, chance = ol.load(ARCHIVE), random.Random(1)
    nouns = [id for id in onto if id.endswith("n")]
    lines = (SHARED / "data/ratings/simlex999/SimLex-999.txt").read_text().splitlines()
    common = sorted({word for line in lines if line.split()[2] == "N" for word in line.split()[:2]})
    every = sorted({word.replace(" ", "_") for word in onto.lexicon.words.all})
    workloads = [
        ("noun ids", nouns, None, lambda wordnet, id: [wordnet.synset_from_pos_and_offset("n", int(id[:8]))], PAIRS),
        ("SimLex words", common, None, lambda wordnet, word: wordnet.synsets(word), WORD_SAMPLE),
        ("SimLex words as nouns", common, "n", lambda wordnet, word: wordnet.synsets(word, "n"), WORD_SAMPLE),
        ("random words", every, None, lambda wordnet, word: wordnet.synsets(word), PAIRS),
    ]
    for kind, choices, pos, senses, timed in workloads:
        left, right = chance.choices(choices, k=PAIRS), chance.choices(choices, k=PAIRS)
        for name, method in (("path", "path_similarity"), ("wu_palmer", "wup_similarity")):
            ours = statistics.median(our_pairs(name, left, right, pos) for _ in range(9))  # one loads the kernels
            theirs = nltk_pairs(method, senses, left, right, timed)
            yield f"`{name}`, {kind}", ours, "NLTK", theirs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lay_out_for_nltk(Path(scratch))
        if "pairs" not in sys.argv:
            race("First answer of a process", first_answers(Path(scratch)))
        if "first" not in sys.argv:
            race("10,000 pairs", many_pairs())
