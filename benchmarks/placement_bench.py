"""How well and how fast new concepts are placed. Name some of PARTS to run those alone; `base` leaves embeddings out.

No answer is trained on: the ranker learns from hidden concepts of the ontology, and from the other folds.
"""

import csv
import gzip
import json
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import ontolike as ol
from benchmarks.timing import ONTOLIKE, ONTOLOGIES, SHARED, duration, process, seconds, table
from ontolike.language import parsing
from ontolike.language.concordance import pattern
from ontolike.placement.proposals import Place
from ontolike.placement.senses import split
from ontolike.placement.terms import Term
from ontolike.readers import cache as entries

DATA = SHARED / "data" / "placement"
WORDNET = ONTOLOGIES / "wordnet" / "wordnet-3.0.tar.xz"
ONTOSEM = ONTOLOGIES / "ontosem" / "frames.tsv.gz"
ARTICLES = DATA / "wikipedia" / "articles.jsonl.bz2"
DESIRED = {"pundit": "INTELLECTUAL", "CEO": "PRESIDENT-CORPORATION", "hobbit": "HUMAN", "song": "SONG"}
EMBEDDINGS = "base" not in sys.argv
FOLDS = 5
COINED = "blicket"  # stands for a word, so that nothing but its sentences can tell
HEADER = ["Data", "Terms", "First", "In ten", "Wu-Palmer", "Mean first score", "Recommended", "Of those, right"]


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def wu_palmer(onto: ol.Ontology, place: Place, answer: str, relation: str) -> float:
    """As Task 14 scores it: verbs share a simulated root, and the wrong operation costs an edge."""
    lines = [onto.hierarchy.ancestors.take(np.array([onto.number(id)])) for id in (place.id, answer)]
    ours, theirs = (dict(zip(line.items.tolist(), line.values.tolist(), strict=True)) for line in lines)
    verb, depth = answer.endswith("-v"), onto.hierarchy.depth
    common = [(depth[each] + verb, ours[each] + theirs[each]) for each in ours.keys() & theirs.keys()]
    if verb:
        common.append((1, sum(1 + min(up for each, up in line.items() if depth[each] == 1) for line in (ours, theirs))))
    return max((2 * deep / (2 * deep + edges + (place.relation != relation)) for deep, edges in common), default=0)


def scored(
    name: str, onto: ol.Ontology, found: list[ol.Proposal], answers: list[tuple[list[str], str]]
) -> list[object]:
    pairs = [(each.places, ids, relation) for each, (ids, relation) in zip(found, answers, strict=True)]
    right = np.array([places[0].id in ids for places, ids, _ in pairs])
    chosen = np.array([places[0].recommended for places, _, _ in pairs])
    figures = [
        right,
        [any(place.id in ids for place in places) for places, ids, _ in pairs],
        [max(wu_palmer(onto, places[0], id, relation) for id in ids) for places, ids, relation in pairs],
        [places[0].score for places, _, _ in pairs],
        chosen,
        right[chosen],
    ]
    return [name, len(found), *(f"{np.mean(each):.3f}" for each in figures)]


def task14() -> Iterator[list[object]]:
    onto, rows = ol.load(WORDNET), []
    for part in ("training", "trial"):
        data, key = (
            [
                line.strip().split("\t")
                for line in (DATA / f"semeval2016-task14/{part}.{kind}.tsv").read_text("utf-8").split("\n")
                if line.strip()
            ]
            for kind in ("data", "key")
        )
        answers = {id: (onto[sense].id, "same" if operation == "merge" else "child") for id, sense, operation in key}
        rows += [(label, definition, pos, *answers[id]) for label, pos, id, definition, *_ in data]
    answers = [([parent], relation) for *_, parent, relation in rows]
    found = list(ol.placer(onto, embeddings=EMBEDDINGS).propose_all([Term(*row[:3]) for row in rows]))
    yield scored("Task 14, no examples", onto, found, answers)
    for fold in range(FOLDS):
        others = [row for number, row in enumerate(rows) if number % FOLDS != fold]
        examples = pl.DataFrame(others, ["label", "definition", "pos", "parent", "relation"], orient="row")
        placer = ol.placer(onto, examples=examples, embeddings=EMBEDDINGS)
        found[fold::FOLDS] = placer.propose_all([Term(*row[:3]) for row in rows[fold::FOLDS]])
    yield scored("Task 14, cross-validated", onto, found, answers)


def defined(name: str, ontology: Path, terms: Path) -> list[object]:
    onto, rows = ol.load(ontology), rows_of(terms)
    found = ol.placer(onto, embeddings=EMBEDDINGS).propose_all([Term(row["label"], row["definition"]) for row in rows])
    answers = [([onto[id].id for id in (row.get("parents") or row["parent"]).split("|")], "child") for row in rows]
    return scored(name, onto, list(found), answers)


def task13() -> Iterator[list[object]]:
    for name in ("environment", "science"):
        files = (DATA / f"semeval2016-task13/{name}.{kind}.tsv" for kind in ("taxonomy", "new-terms"))
        yield defined(f"Task 13, {name}", *files)


def hpo() -> Iterator[list[object]]:
    yield defined("New HPO terms", DATA / "hpo/hp-2023-04-05.obo.gz", DATA / "hpo/new-terms.tsv")


def renamed(word: str, sentences: list[str]) -> Term:
    def coined(written: str) -> str:
        return (COINED.title() if written.istitle() else COINED) + "s" * (len(written) > len(word))

    mention = pattern(word)
    return Term(
        COINED, pos="n", sentences=tuple(mention.sub(lambda match: coined(match[0]), each) for each in sentences)
    )


def nouns() -> Iterator[list[object]]:
    whole, rows = ol.load(WORDNET), rows_of(DATA / "wikipedia/hidden-nouns.tsv")
    onto = whole.without([sense for row in rows for sense in whole.word(row["word"], "n").senses])
    answers = [([whole[sense].id for sense in row["parents"].split()], "child") for row in rows]
    placer = ol.placer(onto, ARTICLES, embeddings=EMBEDDINGS)
    terms = [Term(row["word"], pos="n") for row in rows]
    for name, asked in {
        "Hidden nouns, sentences alone": [renamed(term.label, placer.sentences(term)) for term in terms],
        "Hidden nouns, name and sentences": terms,
    }.items():
        yield scored(name, onto, [each for each in placer.propose_all(asked, frames=False) if each.sense == 1], answers)


def paper() -> Iterator[list[object]]:
    """Each cell is the rank of the desired match for the word's first sense, and the first answer."""
    onto = ol.load(ONTOSEM)
    with gzip.open(DATA / "wikipedia/paper_words.jsonl.gz") as file:
        records = list(map(json.loads, file))
    by_frame, by_path = (ol.placer(onto, method=method) for method in ("frame", "ontosearch"))
    learned = ol.placer(onto, ARTICLES, embeddings=EMBEDDINGS)
    for word, desired in DESIRED.items():
        sentences = [record["sentence"] for record in records if record["word"] == word]
        named = Term(word, sentences=tuple(sentences))
        asked = [(by_frame, named), (by_path, named), (learned, named), (learned, renamed(word, sentences))]
        found = [next(placer.propose_all([term], len(onto), frames=False)) for placer, term in asked]
        ranked = [[place.id for place in each.places] for each in found]
        cells = [f"{ids.index(desired) + 1 if desired in ids else 'unranked'} ({ids[0]})" for ids in ranked]
        yield [word, desired, len(found[0].sentences), len(found[0].frame), *cells]


def senses() -> Iterator[list[object]]:
    """Two words under one name are a word with two senses."""
    placer = ol.placer(ol.load(ONTOSEM), ARTICLES)
    words = [row["word"] for row in rows_of(DATA / "wikipedia/hidden-nouns.tsv")][:60]
    uses = [
        renamed(word, [each for each in placer.sentences(Term(word)) if word in each][:40]).sentences for word in words
    ]
    alone = [split(Term(COINED, sentences=each), placer.learner.usage) for each in uses]
    yield ["Words of one sense that are kept whole", f"{np.mean([len(each) == 1 for each in alone]):.2f}"]
    pairs = list(zip(uses[::2], uses[1::2], strict=True))
    found = [(set(one), split(Term(COINED, sentences=one + other), placer.learner.usage)) for one, other in pairs]
    yield ["Pairs of words that are split", f"{np.mean([len(parts) > 1 for _, parts in found]):.2f}"]
    shares = [
        np.mean([each in one for each in term.sentences]) for one, parts in found if parts[1:] for term, _ in parts
    ]
    yield ["Purity of their senses", f"{np.mean([max(share, 1 - share) for share in shares]):.2f}"]


def audit() -> Iterator[list[object]]:
    """Forty leaves of HPO's branch for the eye are moved to the parents of other leaves there."""
    hpo, random = ol.load(ONTOLOGIES / "hpo" / "hp.obo.gz"), np.random.default_rng(0)
    branch = [hpo[id] for id in hpo.under("HP:0000478")]
    ids = {each.id for each in branch}
    parents = {each.id: [parent for parent in each.parents if parent in ids] for each in branch}
    leaves = random.permutation([each for each in branch if not each.children])
    moved = {leaf.id: parents[other.id][:1] for leaf, other in zip(leaves[:40], leaves[40:], strict=False)}
    rows = [
        (each.id, each.label, each.definition, up) for each in branch for up in (parents | moved)[each.id] or [None]
    ]
    with tempfile.TemporaryDirectory() as folder:
        pl.DataFrame(rows, ["id", "label", "definition", "parent"], orient="row").write_csv(
            path := Path(folder, "eye.csv")
        )
        found = set(ol.audit(ol.load(path), embeddings=EMBEDDINGS).filter(kind="misplaced")["id"])
    yield ["Moved concepts that `audit` lists", f"{len(found & set(moved))} of {len(moved)}"]
    yield ["Other concepts that it lists", f"{len(found - set(moved))} of {len(branch) - len(moved):,}"]


def analysis() -> Iterator[list[object]]:
    sentences = list(dict.fromkeys(ol.read_corpus(ARTICLES).sentences.take(np.arange(0, 600_000, 100))))
    pipeline = parsing.pipeline()
    alone = seconds(lambda: sum(1 for _ in pipeline.pipe(sentences, batch_size=50)))
    yield [f"spaCy alone, {len(sentences):,} sentences, one core", duration(alone)]
    for name, path in {"OntoSem": ONTOSEM, "WordNet": WORDNET}.items():
        with tempfile.TemporaryDirectory() as folder:
            for what, store, threads in [("one core", "a", 1), ("all cores", "b", None), ("from the store", "b", None)]:
                if name == "OntoSem" or threads:
                    onto = ol.load(path)
                    ol.analyze(onto, "Dogs bark.")
                    spent = seconds(lambda: ol.analyze(onto, sentences, store=Path(folder, store), threads=threads))  # noqa: B023
                    yield [f"`analyze` in {name}, {what}", f"{duration(spent)}, {spent / alone:.2f} of spaCy's"]


def speed() -> Iterator[list[object]]:
    placer = ol.placer(ol.load(WORDNET), embeddings=EMBEDDINGS)
    rows = rows_of(DATA / "semeval2016-task13/science.new-terms.tsv")
    yield [
        "First definition in WordNet, with whatever is not cached",
        duration(seconds(placer.place, "awl", "A tool.")),
    ]
    times = [seconds(placer.place, row["label"], row["definition"]) for row in rows]
    yield ["Each later definition, median", duration(statistics.median(times))]

    command = [ONTOLIKE, "place", "-i", WORDNET, "awl", "-d", "A tool.", *["--embeddings", "none"] * (not EMBEDDINGS)]
    usage = process(command, cache=entries.folder())
    yield ["The same as a command", f"{duration(usage.seconds)}, {usage.megabytes:.0f} MB"]


def first_answer() -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as cache:
        command = [ONTOLIKE, "place", "-i", ONTOSEM, "pundit", "--corpus", ARTICLES, "--show-frame"]
        for name, method, folder in [
            ("frame, empty cache", "frame", None),
            ("default, empty cache", "learned", Path(cache)),
            ("default, again", "learned", Path(cache)),
        ]:
            usage = process([*command, "--method", method], cache=folder, repeats=1)
            yield [
                f"`place pundit` from the Wikipedia sample: {name}",
                f"{duration(usage.seconds)}, {usage.megabytes:.0f} MB",
            ]


PARTS = {
    "Placement": (HEADER, [task14, task13, hpo, nouns]),
    "The paper's words": (
        ["Word", "Desired", "Sentences", "Values", "frame", "ontosearch", "Default", "Name hidden"],
        [paper],
    ),
    "Senses and audits": (["Check", "Result"], [senses, audit]),
    "Speed": (["Job", "Time"], [analysis, speed, first_answer]),
}

if __name__ == "__main__":
    wanted = set(sys.argv[1:]) - {"base"}
    for title, (header, parts) in PARTS.items():
        if parts := [part for part in parts if not wanted or part.__name__ in wanted]:
            table(title, header, (row for part in parts for row in part()))
