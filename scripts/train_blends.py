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
# Each set, rated from 0 to 10, with its usual part of speech and the weight of a pair. Verbs abound, and weigh less.
BY_PEOPLE = {
    "SimVerb-3500 (Gerz and others 2016)": (RATINGS / "simverb3500/SimVerb-3500.txt", "v", 1),
    "WordSim-353, its similarity part (Finkelstein and others 2002)": (
        RATINGS / "wordsim353/EN-WS-353-SIM.txt",
        "n",
        1,
    ),
}
BY_A_MODEL = {"Model-labelled nouns and adjectives": (Path(__file__).with_name("model_labelled_pairs.csv"), "n", 3)}
PENALTY = 100
OWN_SHARE = 0.5
FREE = 10  # the size of a column that is hardly to be penalised


def training_pairs(wordnet: ol.Ontology, sets: dict[str, tuple[Path, str, int]]) -> pl.DataFrame:
    words = pl.concat_list("a", "b").list.sort().list.join(" ")
    tested = pl.concat(ol.read_ratings(RATINGS / name, wordnet).table for name in KEPT_FOR_TESTING)
    tables = [
        ol.read_ratings(path, wordnet).table.with_columns(rater=pl.lit(name), pos=pl.col("pos").fill_null(pos))
        for name, (path, pos, _) in sets.items()
    ]
    return pl.concat(tables).filter(
        ~words.is_in(tested.select(words).to_series().to_list()), pl.col("a") != pl.col("b")
    )


def train(wordnet: ol.Ontology, sets: dict[str, tuple[Path, str, int]], embedding: str | None) -> Saved:
    ratings = ol.read_ratings(training_pairs(wordnet, sets), wordnet, scale=(0, 10))
    features = Features.of(wordnet, MEASURES, embedding)
    table = pairs_of(features, ratings.things, ratings.pairs[ratings.pair]).table
    # All parts of speech share weights, and each departs from them a little. Nouns stand for any other ontology.
    plain = table[:, : table.shape[1] // len(features.kinds)]
    centre, scale = plain.mean(axis=0), plain.std(axis=0) + 0.01
    standard = np.column_stack([(plain - centre) / scale, np.full(len(plain), FREE)])
    departures = [OWN_SHARE * standard * (ratings.table["pos"] == pos).to_numpy()[:, None] for pos in "nva"]
    levels = FREE * np.eye(len(sets))[ratings.rater]  # each set has a level of its own, which is not kept
    weights = np.array([sets[name][2] for name in ratings.raters])[ratings.rater]
    ridge = Ridge(PENALTY).fit(np.hstack([standard, *departures, levels]), ratings.values / 10, weights)
    shared, noun, *others = ridge.coef_[: -len(sets)].reshape(4, -1)
    by_kind = np.array([shared + OWN_SHARE * noun, *(OWN_SHARE * (other - noun) for other in others)])
    slopes = by_kind[:, :-1] / scale
    slopes[:, features.names.index("constant")] += FREE * by_kind[:, -1] - slopes @ centre
    bias = ridge.intercept_ + np.average(levels @ ridge.coef_[-len(sets) :], weights=weights)
    counts = dict(zip(ratings.raters, np.bincount(ratings.rater).tolist(), strict=True))
    return Saved(
        "blend",
        described(wordnet) | {"ontology": "", "pairs": counts},
        list(MEASURES),
        embedding,
        weights=features.named(slopes.round(5)),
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
