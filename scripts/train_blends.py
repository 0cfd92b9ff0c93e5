"""Train `blend` and `blend_lite` on WordNet, and write them into the package.

    python -m scripts.train_blends [--people-only] [--into FOLDER]

No pair of SimLex-999 or MC-30 is used, in either order or any part of speech. The files get weights and no ratings.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import Ridge

import ontolike as ol
from benchmarks.timing import ONTOLOGIES, SHARED
from ontolike.measures.embeddings import DEFAULT_MODEL
from ontolike.measures.learned.features import MEASURES, Features
from ontolike.measures.learned.model import described, pairs_of
from ontolike.measures.learned.saved import Saved

RATINGS = SHARED / "data" / "ratings"
KEPT_FOR_TESTING = ["simlex999/SimLex-999.txt", "mc30/EN-MC-30.txt"]
# Each set, rated from 0 to 10, with its part of speech and the weight of a pair. Nouns are scarce, so they weigh more.
BY_PEOPLE = {
    "SimVerb-3500 (Gerz and others 2016)": (RATINGS / "simverb3500/SimVerb-3500.txt", "v", 1),
    "WordSim-353, its similarity part (Finkelstein and others 2002)": (
        RATINGS / "wordsim353/EN-WS-353-SIM.txt",
        "n",
        1,
    ),
}
BY_A_MODEL = {"Model-labelled noun pairs": (Path(__file__).with_name("model_labelled_nouns.csv"), "n", 4)}
PENALTY = 100


def training_pairs(wordnet: ol.Ontology, sets: dict[str, tuple[Path, str, int]]) -> pl.DataFrame:
    words = pl.concat_list("a", "b").list.sort().list.join(" ")
    tested = pl.concat(ol.read_ratings(RATINGS / name, wordnet).table for name in KEPT_FOR_TESTING)
    tables = [
        ol.read_ratings(path, wordnet).table.with_columns(rater=pl.lit(name), pos=pl.lit(pos))
        for name, (path, pos, _) in sets.items()
    ]
    return pl.concat(tables).filter(
        ~words.is_in(tested.select(words).to_series().to_list()), pl.col("a") != pl.col("b")
    )


def train(wordnet: ol.Ontology, sets: dict[str, tuple[Path, str, int]], embedding: str | None) -> Saved:
    ratings = ol.read_ratings(training_pairs(wordnet, sets), wordnet, scale=(0, 10))
    features = Features.of(wordnet, MEASURES, embedding)
    table = pairs_of(features, ratings.things, ratings.pairs[ratings.pair]).table
    centre, scale = table.mean(axis=0), table.std(axis=0) + 0.01
    # Each set has a level of its own, which is hardly penalised and is then averaged.
    levels = 10 * np.eye(len(sets))[ratings.rater]
    weights = np.array([sets[name][2] for name in ratings.raters])[ratings.rater]
    ridge = Ridge(PENALTY).fit(np.hstack([(table - centre) / scale, levels]), ratings.values / 10, weights)
    slopes = ridge.coef_[: len(centre)] / scale
    bias = ridge.intercept_ + np.average(levels @ ridge.coef_[len(centre) :], weights=weights) - slopes @ centre
    counts = dict(zip(ratings.raters, np.bincount(ratings.rater).tolist(), strict=True))
    return Saved(
        "blend",
        described(wordnet) | {"ontology": "", "pairs": counts},
        list(MEASURES),
        embedding,
        weights=dict(zip(features.names, slopes.reshape(2, -1).T.round(5).tolist(), strict=True)),
        bias=round(float(bias), 5),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people-only", action="store_true", help="leave out the model-labelled pairs")
    parser.add_argument("--into", type=Path, default=Path(ol.__file__).parent / "data")
    arguments = parser.parse_args()
    wordnet = ol.load(ONTOLOGIES / "wordnet" / "wordnet-3.0.tar.xz")
    sets = BY_PEOPLE if arguments.people_only else BY_PEOPLE | BY_A_MODEL
    for name, embedding in (("blend", DEFAULT_MODEL), ("blend_lite", None)):
        saved = train(wordnet, sets, embedding)
        saved.write(arguments.into / f"{name}.json")
        print(name, saved.fitted_on["pairs"])


if __name__ == "__main__":
    main()
