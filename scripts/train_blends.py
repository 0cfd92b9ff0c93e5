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
SIGNS = dict.fromkeys(["opposite", "opposite_roots"], -1) | dict.fromkeys(
    ["linked", "ic", "senses", "plainness", "concreteness", "commonness"], 0
)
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
    table = pairs_of(features, ratings.things, ratings.pairs[ratings.pair]).table[:, : 2 * len(features.names)]
    centre, scale = table.mean(axis=0), table.std(axis=0) + 0.01
    standard, targets = (table - centre) / scale, ratings.values / 10
    weights = np.array([sets[name][2] for name in ratings.raters])[ratings.rater]

    # Concepts of any ontology: being closer by one measure never lowers a score, and facts about words play no part.
    signs = np.array([SIGNS.get(name.partition("/")[0], 1) for name in features.names] * 2)
    # Embeddings know everyday words better than a field's terms, so half the weight is from a fit without them.
    halves = []
    for used in (signs, signs * [not name.startswith("embedding") for name in features.names * 2]):
        ridge = Ridge(3 * PENALTY, positive=True).fit(standard * used, targets, weights)
        halves.append(np.append(ridge.coef_ * used, ridge.intercept_))
    general = np.mean(halves, axis=0)

    # Words: the parts of speech share weights and each departs from them. Each set has a level, which is averaged.
    standard = np.column_stack([standard, np.full(len(table), FREE)])
    departures = [OWN_SHARE * standard * (ratings.table["pos"] == pos).to_numpy()[:, None] for pos in "nva"]
    levels = FREE * np.eye(len(sets))[ratings.rater]
    ridge = Ridge(PENALTY).fit(np.hstack([standard, *departures, levels]), targets, weights)
    shared, *own = ridge.coef_[: -len(sets)].reshape(4, -1)
    words = shared + OWN_SHARE * np.array(own)
    level = ridge.intercept_ + np.average(levels @ ridge.coef_[-len(sets) :], weights=weights)
    words[:, -1] = FREE * words[:, -1] + level

    by_kind = np.vstack([general, words - general])
    slopes = by_kind[:, :-1] / scale
    slopes[:, features.names.index("constant")] += by_kind[:, -1] - slopes @ centre
    counts = dict(zip(ratings.raters, np.bincount(ratings.rater).tolist(), strict=True))
    fitted_on = described(wordnet) | {"ontology": "", "pairs": counts}
    return Saved("blend", fitted_on, list(MEASURES), embedding, weights=features.named(slopes.round(5) + 0.0))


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
