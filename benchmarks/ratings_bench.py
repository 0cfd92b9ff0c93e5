"""How well learned measures agree with people on held-out ratings, and how fast they are fitted.

python -m benchmarks.ratings_bench [words] [raters] [leuven] [few] [geresid] [speed] [clicks]
"""

import logging
import statistics
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

import ontolike as ol
from benchmarks.timing import ONTOLIKE, ONTOLOGIES, duration, process, seconds, table
from ontolike.kernels.ranks import spearman
from ontolike.measures.embeddings import DEFAULT_MODEL
from ontolike.measures.learned.blended import Blended
from ontolike.measures.learned.model import record_of
from ontolike.personal.fitting import Training
from ontolike.personal.holdout import held_out
from ontolike.readers.cache import folder
from scripts.train_blends import BY_PEOPLE, RATINGS, train

WORDNET, HPO = ONTOLOGIES / "wordnet" / "wordnet-3.0.tar.xz", ONTOLOGIES / "hpo" / "hp.obo.gz"
SIMLEX_RATERS = RATINGS / "simlex-raters" / "passed-checks.csv"
COLUMNS = {"single": "Best single", "clusters": "Paper's clusters", "group": "Group", "personal": "Personal"}


@cache
def wordnet() -> ol.Ontology:
    return ol.load(WORDNET)


def words() -> None:
    onto = wordnet()
    simlex = ol.read_ratings(RATINGS / "simlex999" / "SimLex-999.txt", onto).table
    mc30 = ol.read_ratings(RATINGS / "mc30" / "EN-MC-30.txt", onto).table.with_columns(pos=pl.lit("n"))
    sets = {"SimLex-999 nouns": simlex.filter(pos="n"), "SimLex-999": simlex, "MC-30": mc30}
    measures = {name: name for name in ("lin", "path", "embedding", "blend_lite", "blend")}
    measures["blend, without model-labelled pairs"] = record_of(train(onto, BY_PEOPLE, DEFAULT_MODEL), "people")

    def agreement(measure: ol.Measure, rows: pl.DataFrame) -> str:
        sides = ([onto.word(*word) for word in rows.select(side, "pos").iter_rows()] for side in "ab")
        return f"{spearman(measure.pairs(*sides), rows['rating'].to_numpy()):.3f}"

    rows = ([name, *(agreement(ol.measure(onto, it), each) for each in sets.values())] for name, it in measures.items())
    table("Spearman with mean ratings, on pairs that no blend was trained on", ["Measure", *sets], rows)

    # The shipped blends were trained on SimVerb, so this fit starts from no weights at all.
    training = Training.of(ol.read_ratings(RATINGS / "simverb3500" / "SimVerb-3500.txt", onto), None, True)
    training = replace(training, start=Blended(onto, replace(training.start.saved, weights={}, bias=0.5)))
    predicted, judge = held_out(training, pair_folds=5)
    figures = [f"{judge(predicted[method]).value:.3f}" for method in ("single", "group")]
    table("SimVerb-3500, five folds of pairs", ["Best single", "Fitted"], [figures])


def per_rater(training: Training, own_ratings: int | None = None) -> pl.DataFrame:
    predicted, judge = held_out(training, own_ratings=own_ratings)
    predicted["vector"] = training.scores[training.votes.pair, training.measures.index("vector")]
    return pl.DataFrame({method: judge(values).by_rater for method, values in predicted.items()}).fill_nan(None)


def means(raters: pl.DataFrame, *further: str) -> list[str]:
    return [f"{raters[method].mean():.4f}" for method in (*COLUMNS, *further)]


def raters() -> None:
    ratings = ol.read_ratings(SIMLEX_RATERS, wordnet())
    rows = ([embedding, *means(per_rater(Training.of(ratings, None, embedding)))] for embedding in (True, False))
    table("SimLex raters: mean Spearman, raters and pairs held out", ["Embeddings", *COLUMNS.values()], rows)


def leuven() -> None:
    def row(embedding: bool) -> list[object]:
        parts = []
        for frames in sorted((RATINGS / "leuven").glob("*.frames.csv")):
            ratings = ol.read_ratings(frames.with_name(frames.name.replace("frames", "ratings")), ol.load(frames))
            parts.append(per_rater(Training.of(ratings, None, embedding), own_ratings=100))
        every = pl.concat(parts)
        gains = [f"{(every[a] - every[b]).mean():+.4f}" for a, b in (("group", "vector"), ("personal", "group"))]
        return [embedding, len(every), *means(every, "vector", "shipped"), *gains]

    header = ["Embeddings", "Raters", *COLUMNS.values(), "vector", "Shipped", "Group - vector", "Personal - group"]
    table("Leuven: the same, personalised with 100 ratings", header, map(row, (True, False)))


def few() -> None:
    """Forty raters each give a few ratings, and are judged on 50 others."""
    onto, random = wordnet(), np.random.default_rng(0)
    ratings, blend = ol.read_ratings(SIMLEX_RATERS, onto, scale=(0, 6)), ol.measure(onto, "blend")
    counts, gains = (1, 3, 10, 30), []
    for rows in [rows for rows in ratings.rows_by_rater if len(rows) >= 80][:40]:
        rows = random.permutation(rows)
        tested = rows[-50:]
        sides = [[ratings.things[each] for each in side] for side in ratings.pairs[ratings.pair[tested]].T]
        known = [ratings.filter(np.isin(np.arange(len(ratings)), rows[:count])) for count in counts]
        models = [blend, *map(blend.adapt, known), *(ol.fit(onto, each, embeddings=True) for each in known)]
        start, *learned = (spearman(model.pairs(*sides), ratings.values[tested]) for model in models)
        gains.append(np.array(learned) - start)
    by_method = zip(("blend.adapt", "fit"), np.mean(gains, axis=0).reshape(2, -1), strict=True)
    figures = ([name, *(f"{gain:+.4f}" for gain in row)] for name, row in by_method)
    table("SimLex raters: the gain over blend from a few ratings", ["Ratings", *map(str, counts)], figures)


def geresid() -> None:
    home = RATINGS / "geresid"
    export = home / "raw_data" / "GeReSiD-raw_responses-survey-similarity-2012.txt"
    ratings = ol.read_ratings(export, wordnet(), pairs=home / "GeReSiD-dataset-score_means.txt")
    result = ol.study(wordnet(), ratings, embeddings=True)
    print(f"\n### The paper's study on GeReSiD\n\n{result}")
    rows = ([each["measure"], len(each["raters"]), f"{each['spearman']:.3f}"] for each in result["clusters"])
    table("Its clusters", ["Measure", "Raters", "Spearman, not held out"], rows)


def simulated(onto: ol.Ontology, pairs: int, seed: int = 0) -> pl.DataFrame:
    """Each of many pairs of related concepts is rated once, by Lin's measure and some noise."""
    random, ids = np.random.default_rng(seed), list(onto.under("HP:0000924"))
    a, b = (random.choice(ids, pairs).tolist() for _ in "ab")
    rating = (1 + 4 * ol.measure(onto).pairs(a, b) + random.normal(0, 0.5, pairs)).clip(1, 5).round()
    return pl.DataFrame({"rater": np.arange(pairs) // 100, "a": a, "b": b, "rating": rating})


def speed() -> None:
    onto, hpo, once = wordnet(), ol.load(HPO), pl.read_csv(SIMLEX_RATERS)
    tenfold = pl.concat(once.with_columns(pl.col("rater") + f"-{copy}") for copy in range(10))
    ol.fit(onto, once, embeddings=True)  # fills the cache
    jobs = {
        "SimLex raters": (onto, once, True),
        "The same, with ten times the raters": (onto, tenfold, True),
        "3,000 pairs of HPO, rated once each, without embeddings": (hpo, simulated(hpo, 3000), False),
        "Ten times the pairs": (hpo, simulated(hpo, 30_000), False),
    }

    def timed(onto: ol.Ontology, rows: pl.DataFrame, embedding: bool) -> list[str]:
        return [f"{len(rows):,}", duration(seconds(lambda: ol.fit(onto, rows, embeddings=embedding)))]

    table("Reading and fitting", ["Ratings", "Count", "Time"], ([name, *timed(*job)] for name, job in jobs.items()))
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch) / "model.json"
        commands = {
            "fit, SimLex raters": ["fit", "-i", WORDNET, SIMLEX_RATERS, "-o", model],
            "compare under that model, for one rater": [
                "compare",
                "-i",
                WORDNET,
                "-m",
                model,
                "--rater",
                "r1",
                "cup",
                "mug",
            ],
            "search -m blend_lite, HPO": ["search", "-i", HPO, "-m", "blend_lite", "Seizure"],
            "survey design, HPO": ["survey", "design", "-i", HPO],
        }
        used = ((name, process([ONTOLIKE, *line], cache=folder(), repeats=1)) for name, line in commands.items())
        rows = ([name, duration(usage.seconds), f"{usage.megabytes:.0f} MB"] for name, usage in used)
        table("Whole commands, with a warm cache", ["Command", "Time", "Memory"], rows)


def clicks() -> None:
    hpo = ol.load(HPO)
    own = ol.read_ratings(simulated(hpo, 100, seed=1), hpo, scale=(1, 5))
    group = pl.concat(simulated(hpo, 300).with_columns(rater=pl.lit(rater)) for rater in "abc")
    models = {name: ol.measure(hpo, name) for name in ("blend_lite", "blend")}
    models["A group's, with embeddings"] = ol.fit(hpo, group, embeddings=True)

    def row(name: str) -> list[str]:
        model, queries = models[name], own.table["a"].head(9)
        first = seconds(model.adapt(own).search, "Seizure")
        adapt = statistics.median(seconds(model.adapt, own) for _ in queries)
        search = statistics.median(seconds(model.adapt(own).search, query) for query in queries)
        return [name, *map(duration, (adapt, search, first))]

    header = ["Model", "adapt to 100 ratings", "Its first search of HPO", "The first in a process"]
    table("A click", header, map(row, models))


if __name__ == "__main__":
    logging.getLogger("ontolike").setLevel(logging.ERROR)
    parts = {part.__name__: part for part in (words, raters, leuven, few, geresid, speed, clicks)}
    for name in sys.argv[1:] or parts:
        parts[name]()
