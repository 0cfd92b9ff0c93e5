"""The method of Bernstein and others: clusters of raters, a measure for each, and a tree that predicts the cluster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontolike.errors import require_whole
from ontolike.kernels.arrays import Array
from ontolike.kernels.ranks import with_columns
from ontolike.measures.learned.people import cluster_by_tree, holds
from ontolike.personal.group import Votes

Traits = Mapping[str, str | float]

_MOST_CLUSTERS = 5
_WORTH_A_CLUSTER = 0.005  # of mean Spearman, on ratings that did not choose the cluster
_MOST_VALUES = 20  # of a trait in words; one with more is a name or a remark
_MOST_TREES = 300


@dataclass(frozen=True)
class Clusters:
    best: int  # the measure that suits the whole group
    measures: list[int]  # of each cluster, the largest first
    of_rater: dict[int, int]


def find_clusters(scores: Array, votes: Votes, count: int | None = None) -> Clusters:
    """A cluster is the raters who agree best with one measure. `scores` has a row a pair and a column a measure.

    The paper draws its clusters by eye. Unless `count` is given there are at least two here too, and more where
    that helps on the half of each person's ratings that did not choose their cluster.
    """
    if count is not None:
        require_whole("clusters", count)
    rows = list(votes.by_rater.values())

    def profiles(parts: list[Array]) -> Array:
        return np.nan_to_num([with_columns(votes.value[part], scores[votes.pair[part]]) for part in parts])

    whole = profiles(rows)
    if count is None:
        random = np.random.default_rng(0)
        shuffled = [random.permutation(part) for part in rows]
        first, second = [profiles([part[start::2] for part in shuffled]) for start in (0, 1)]
        held_out = np.array([_carried_over(first, second, each) for each in range(2, _MOST_CLUSTERS + 1)])
        count = 2 + int(np.argmax(held_out >= held_out.max() - _WORTH_A_CLUSTER))
    chosen = _chosen(whole, count)
    nearest = [chosen[each] for each in whole[:, chosen].argmax(axis=1)]
    measures = [measure for measure, _ in Counter(nearest).most_common()]
    of_rater = dict(zip(votes.by_rater, map(measures.index, nearest), strict=True))
    return Clusters(_chosen(whole, 1)[0], measures, of_rater)


def _chosen(profiles: Array, count: int) -> list[int]:
    """The measures that serve the raters best if each takes the best of them: added greedily, then swapped."""

    def best_beside(others: list[int]) -> int:
        served = profiles[:, others].max(axis=1, initial=-1)[:, None]
        return int(np.maximum(profiles, served).mean(axis=0).argmax())

    chosen: list[int] = []
    for _ in range(min(count, profiles.shape[1])):
        chosen.append(best_beside(chosen))
    for _ in range(2 * len(chosen)):
        chosen = [*chosen[1:], best_beside(chosen[1:])]
    return sorted(set(chosen))


def _carried_over(first: Array, second: Array, count: int) -> float:
    def one_way(seen: Array, unseen: Array) -> float:
        chosen = _chosen(seen, count)
        return float(unseen[:, chosen][np.arange(len(seen)), seen[:, chosen].argmax(axis=1)].mean())

    return (one_way(first, second) + one_way(second, first)) / 2


class TreeGrower:
    """scikit-learn's entropy tree, in place of the paper's J48, over yes-or-no questions and numbers."""

    def __init__(self, people: Sequence[Traits]) -> None:
        self.people, self.questions = people, _questions(people)
        self.table = np.array([[_answer(each, person) for each in self.questions] for person in people], np.float32)

    def grow(self, people: Array, clusters: Array) -> dict[str, Any] | None:
        """From some of the people and their clusters. None if nothing is known of them."""
        if not self.questions:
            return None
        from sklearn.tree import DecisionTreeClassifier

        leaf = max(2, len(people) // 20)
        grower = DecisionTreeClassifier(
            criterion="entropy", max_depth=4, min_samples_leaf=leaf, ccp_alpha=2 / len(people), random_state=0
        )
        tree = grower.fit(self.table[people], clusters).tree_

        def node(at: int) -> dict[str, Any]:
            here = {"cluster": int(grower.classes_[tree.value[at].argmax()]), "raters": int(tree.n_node_samples[at])}
            if tree.children_left[at] < 0:
                return here
            no, yes = node(tree.children_left[at]), node(tree.children_right[at])
            if no.get("cluster", -1) == yes.get("cluster"):
                return here
            question = self.questions[tree.feature[at]]
            asked = question if "equals" in question else question | {"above": float(tree.threshold[at])}
            return asked | {"yes": yes, "no": no}

        return node(0)

    def left_out(self, clusters: Array) -> Array:
        """Each person's cluster by a tree that was grown without them. Of very many, several are left out at once."""
        predicted, folds = np.empty_like(clusters), np.arange(len(clusters)) % _MOST_TREES
        for fold in np.unique(folds):
            tree = self.grow(np.flatnonzero(folds != fold), clusters[folds != fold])
            assert tree
            predicted[folds == fold] = [
                cluster_by_tree(tree, self.people[int(i)]) for i in np.flatnonzero(folds == fold)
            ]
        return predicted


def _questions(people: Sequence[Traits]) -> list[dict[str, Any]]:
    questions: list[dict[str, Any]] = []
    for trait in sorted({trait for person in people for trait in person}):
        values = Counter(person[trait] for person in people if trait in person)
        worded = sorted(value for value in values if isinstance(value, str))
        if len(values) - len(worded) > 1:
            questions.append({"trait": trait, "above": min(v for v in values if isinstance(v, float)) - 1})
        if len(worded) <= _MOST_VALUES:
            questions += [{"trait": trait, "equals": value} for value in worded if 1 < values[value] < len(people)]
    return questions


def _answer(question: Mapping[str, Any], person: Traits) -> float:
    """A number that is not known lies below all others."""
    if "equals" in question:
        return holds(question, person)
    return float(np.clip(person[question["trait"]] if holds(question, person) else question["above"], -1e30, 1e30))
