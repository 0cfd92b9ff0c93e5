"""Analyse ratings as Bernstein and others did, and judge each way of learning from them on held-out ratings."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import ontolike
from ontolike.errors import OptionError, require_whole
from ontolike.kernels.arrays import Array
from ontolike.kernels.ranks import with_columns
from ontolike.kernels.threads import Progress
from ontolike.measures import catalogue
from ontolike.measures.explanation import Figures, finite
from ontolike.measures.learned.features import Features
from ontolike.measures.learned.model import described
from ontolike.model.ontology import Ontology
from ontolike.personal.advice import advice
from ontolike.personal.agreement import Judge, spearman_matrix
from ontolike.personal.clusters import Clusters, TreeGrower, find_clusters
from ontolike.personal.fitting import Training
from ontolike.personal.holdout import METHODS, PAIR_FOLDS, RATER_FOLDS, held_out
from ontolike.personal.screening import flags
from ontolike.readers.ratings import as_ratings
from ontolike.readers.saving import saving

FORMAT, VERSION = "ontolike-study", 1
LEAST_PAIRS = 9  # three in each fold
_MOST_IN_MATRIX = 300  # raters
_ALSO_COMPARED = ("distance", "wang", "frame", "soft_frame")


class Study(Figures):
    """It prints as its advice and its main table."""

    def __repr__(self) -> str:
        scored = [row for row in self["held_out"] if row["spearman"] is not None]
        rows = ["{spearman:6.3f}  ({low:.3f} to {high:.3f})  {name}".format(**row) for row in scored]
        return "\n".join([*self["advice"], "", "Spearman correlation with held-out ratings:", *rows])

    def to_html(self) -> str:
        """One page that needs no other file, and runs no script."""
        from ontolike.personal.report import page

        return page(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON if the name ends in .json, and otherwise as HTML."""
        with saving(path) as file:
            file.write((self.to_json() if Path(path).suffix.lower() == ".json" else self.to_html()).encode())


def study(
    ontology: Ontology,
    ratings: Any,
    *,
    embeddings: bool | str | None = None,
    measures: Sequence[str] | None = None,
    task: str | None = None,
    clusters: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Study:
    """How well raters agree with each other and with measures, and whether fitting and personalising help.

    The options are those of `fit`. `seed` chooses the folds, and `progress` is told how many of them are done.
    """
    if not isinstance(ontology, Ontology):
        raise OptionError("study takes the result of load() first, and then the ratings.")
    require_whole("seed", seed, 0)
    training = Training.of(as_ratings(ratings, ontology).where(task=task), measures, embeddings)
    given, votes = training.ratings, training.votes
    if len(training.pairs.ends) < LEAST_PAIRS:
        raise OptionError(f"A study needs ratings of at least {LEAST_PAIRS} pairs, not {len(training.pairs.ends)}.")
    found = find_clusters(training.scores, votes, clusters)
    names, scores = _compared(training, () if measures else _ALSO_COMPARED)
    matrix, with_peers = _matrix(training, found, names, scores)
    predicted, judge = held_out(training, seed=seed, progress=progress)
    whole = Judge(votes.rater, votes.pair, votes.value, np.zeros(len(votes), int))
    figures = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": ontolike.__version__,
        **described(ontology),
        "embedding": training.start.saved.embedding,
        "counts": {"ratings": len(given), "pairs": len(training.pairs.ends), "raters": len(given.raters)},
        "folds": {"pairs": PAIR_FOLDS, "raters": min(RATER_FOLDS, len(given.raters))},
        "agreement": _agreement(training, with_peers),
        "measures": _measures(training, names, scores, whole, judge, with_peers),
        "held_out": _held_out(predicted, judge),
        "matrix": matrix,
        "clusters": _clusters(training, found, whole),
        "tree": _tree(training, found),
        "flags": flags(training),
        "unresolved": given.unresolved.drop("file").to_dicts(),
    }
    figures = finite(figures)
    return Study(figures | {"advice": advice(figures)})


def _compared(training: Training, further: Sequence[str]) -> tuple[list[str], Array]:
    """The measures that are reported on, and their scores. Higher is closer under all of them."""
    features = Features.of(training.ratings.ontology, further, None)
    table = features.table(training.pairs.things, training.pairs.ends)
    more = table[:, [features.names.index(f"{name}/best") for name in further]].round(9)
    return [*training.measures, *further], np.hstack([training.scores, more])


def _matrix(training: Training, found: Clusters, names: list[str], scores: Array) -> tuple[dict[str, Any], Array]:
    """Also each rater's mean correlation with the other raters in it."""
    votes, raters = training.votes, training.ratings.raters
    shown = np.random.default_rng(0).permutation(len(raters))[:_MOST_IN_MATRIX].tolist()

    def place(rater: int) -> tuple[int, float]:
        own, cluster = votes.take(votes.by_rater[rater]), found.of_rater[rater]
        closeness = with_columns(own.value, training.scores[own.pair, found.measures[cluster], None])[0]
        return cluster, -np.nan_to_num(closeness)

    shown.sort(key=place)
    columns = np.full((len(scores), len(shown)), np.nan)
    for column, own in enumerate(votes.take(votes.by_rater[rater]) for rater in shown):
        columns[own.pair, column] = own.value
    # As in the paper, a distance correlates negatively.
    signs = np.array([-1 if catalogue.find(name).distance else 1 for name in names])
    values = spearman_matrix(np.hstack([columns, scores * signs]))
    peers = np.ma.masked_invalid(values[: len(shown), : len(shown)])
    peers[np.diag_indices(len(shown))] = np.ma.masked
    with_peers = np.full(len(raters), np.nan)
    with_peers[shown] = peers.mean(axis=1).filled(np.nan)
    matrix = {"raters": [raters[each] for each in shown], "clusters": [found.of_rater[each] for each in shown]}
    return matrix | {"measures": names, "spearman": values.round(3)}, with_peers


def _agreement(training: Training, with_peers: Array) -> dict[str, Any]:
    votes = training.votes
    others = votes.of_others(votes.evened)
    rows = np.flatnonzero(~np.isnan(others))
    if not len(rows):
        return {"between_raters": None, "with_mean_of_others": None}
    judge = Judge(votes.rater[rows], votes.pair[rows], votes.value[rows], np.zeros(len(rows), int))
    known = with_peers[~np.isnan(with_peers)]
    between = None
    if len(known):
        # Each rater is in a mean twice, as one side and as the other, which doubles the error.
        margin = 2 * 1.96 * np.random.default_rng(0).choice(known, (400, len(known))).mean(axis=1).std()
        between = {"spearman": known.mean(), "low": known.mean() - margin, "high": min(1, known.mean() + margin)}
    return {"between_raters": between, "with_mean_of_others": judge(others[rows]).to_dict()}


def _measures(
    training: Training, names: list[str], scores: Array, whole: Judge, folded: Judge, with_peers: Array
) -> list[dict[str, Any]]:
    from scipy.special import stdtr

    votes, rows = training.votes, []
    with_means = with_columns(np.bincount(votes.pair, votes.evened) / np.bincount(votes.pair), scores)
    for name, column, with_mean in zip(names, scores.T, with_means, strict=True):
        estimate = whole(column[votes.pair])
        row = {"measure": name, **estimate.to_dict(), "with_mean_rating": with_mean, "varies": bool(np.ptp(column))}
        row |= {"in_folds": folded(column[votes.pair]).value, "against_raters": None, "p": None}
        gaps = estimate.by_rater - with_peers[: len(estimate.by_rater)]
        if len(gaps := gaps[~np.isnan(gaps)]) > 2 and gaps.std() > 0:  # the paper's paired t-test
            t = gaps.mean() / gaps.std(ddof=1) * math.sqrt(len(gaps))
            row |= {"against_raters": gaps.mean(), "p": 2 * stdtr(len(gaps) - 1, -abs(t))}
        rows.append(row)
    return sorted(rows, key=lambda row: (not row["varies"], -np.nan_to_num(round(row["spearman"], 9))))


def _held_out(predicted: dict[str, Array], judge: Judge) -> list[dict[str, Any]]:
    estimates = {method: judge(values) for method, values in predicted.items()}
    rows = []
    for method, estimate in estimates.items():
        rival = "group" if method == "personal" else "single"
        gain = (estimate - estimates[rival]).to_dict() if method != "single" and rival in estimates else None
        rows.append({"method": method, "name": METHODS[method], **estimate.to_dict(), "over": rival, "gain": gain})
    return rows


def _clusters(training: Training, found: Clusters, whole: Judge) -> list[dict[str, Any]]:
    if len(found.of_rater) < 2:
        return []
    labels, raters = np.array(list(found.of_rater.values())), np.array(training.ratings.raters)
    rows = []
    for cluster, measure in enumerate(found.measures):
        own = np.ma.masked_invalid(whole(training.scores[training.votes.pair, measure]).by_rater[labels == cluster])
        mean = own.mean() if own.count() else None
        rows.append({"measure": training.measures[measure], "raters": raters[labels == cluster], "spearman": mean})
    return rows


def _tree(training: Training, found: Clusters) -> dict[str, Any] | None:
    labels, grower = np.array(list(found.of_rater.values())), TreeGrower(training.people)
    if len(labels) < 3 or not (tree := grower.grow(np.arange(len(labels)), labels)):
        return None
    return {
        "root": tree,
        "traits": sorted({question["trait"] for question in grower.questions}),
        "leave_one_out_accuracy": np.mean(grower.left_out(labels) == labels),
        "largest_cluster_share": np.bincount(labels).max() / len(labels),
    }
