"""Predict every rating by each method, from a model that saw neither its pair nor its rater."""

from __future__ import annotations

from collections import defaultdict
from itertools import product

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.kernels.ranks import with_columns
from ontolike.kernels.threads import Progress
from ontolike.measures.learned.adapting import personal_change, personal_evidence
from ontolike.measures.learned.people import cluster_by_tree
from ontolike.personal.agreement import Judge
from ontolike.personal.clusters import TreeGrower, find_clusters
from ontolike.personal.fitting import Training
from ontolike.personal.group import fit_group

METHODS = {
    "single": "The best single measure",
    "tree": "The paper's method: the cluster that the tree predicts",
    "clusters": "The paper's method: the cluster that the rater's other ratings fit",
    "shipped": "The shipped blend, not fitted",
    "group": "The fitted group model",
    "personal": "The group model, adapted to the rater's other ratings",
}
PAIR_FOLDS, RATER_FOLDS = 3, 5


def held_out(
    training: Training,
    *,
    own_ratings: int | None = None,
    pair_folds: int = PAIR_FOLDS,
    seed: int = 0,
    progress: Progress | None = None,
) -> tuple[dict[str, Array], Judge]:
    """The predictions of those METHODS that apply, and their judge. With one rater, only pairs are held out.

    own_ratings: how many of a rater's ratings of other pairs are used for personalising; by default all.
    """
    votes, pairs, scores = training.votes, training.pairs, training.scores
    random, raters = np.random.default_rng(seed), len(votes.by_rater)
    pair_fold = (random.permutation(len(pairs.ends)) % pair_folds)[votes.pair]
    rater_fold = random.permutation(raters) % RATER_FOLDS
    grower = TreeGrower(training.people)
    predicted: dict[str, Array] = defaultdict(lambda: np.zeros(len(votes)))
    predicted["shipped"] = training.before[votes.pair]
    jobs = list(product(range(pair_folds), range(min(raters, RATER_FOLDS))))
    for done, (of_pairs, of_raters) in enumerate(jobs, 1):
        unseen, strangers = pair_fold == of_pairs, rater_fold[votes.rater] == of_raters
        seen = votes.take(np.flatnonzero(~unseen & (~strangers | (raters == 1))))
        tested = np.flatnonzero(unseen & strangers)
        if not pairs.distinct[seen.pair].any() or not len(tested):
            continue
        group, clusters = fit_group(pairs, training.before, seen), find_clusters(scores, seen)
        needed, after = np.unique(votes.pair[strangers & (unseen | (raters > 1))]), np.zeros(len(pairs.ends))
        after[needed] = group.change.of(pairs.take(needed), training.before[needed])
        predicted["group"][tested] = after[votes.pair[tested]]
        predicted["single"][tested] = scores[votes.pair[tested], clusters.best]
        labelled = np.array(list(clusters.of_rater.items())).T
        tree = grower.grow(*labelled) if raters > 1 else None
        for rater in np.unique(votes.rater[tested]).tolist() if raters > 1 else []:
            rows = votes.by_rater[rater]
            asked, at = rows[unseen[rows]], votes.pair[rows[unseen[rows]]]
            own = votes.take(np.sort(random.permutation(rows[~unseen[rows]])[:own_ratings]))
            evidence = personal_evidence(pairs.take(own.pair), own.value, after[own.pair], group.spread)
            change = personal_change(evidence, group.members, scale_known=training.ratings.scale is not None)
            predicted["personal"][asked] = change.of(pairs.take(at), after[at])
            choices = [clusters.best, *clusters.measures]
            fits = np.nan_to_num(with_columns(own.value, scores[own.pair][:, choices]), nan=-1)
            predicted["clusters"][asked] = scores[at, choices[int(fits.argmax())]]
            if tree:
                predicted["tree"][asked] = scores[at, clusters.measures[cluster_by_tree(tree, training.people[rater])]]
        if progress:
            progress(done, len(jobs))
    for method in {"shipped", "group", "personal"} & set(predicted):
        predicted[method][~pairs.distinct[votes.pair]] = np.inf
    ordered = {method: predicted[method] for method in METHODS if method in predicted}
    return ordered, Judge(votes.rater, votes.pair, votes.value, pair_fold)
