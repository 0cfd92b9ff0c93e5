"""Learn a measure from ratings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ontolike.errors import OptionError, not_one_of
from ontolike.kernels.arrays import Array
from ontolike.measures import catalogue
from ontolike.measures.embeddings import DEFAULT_MODEL, chosen_model
from ontolike.measures.learned.adapting import changed
from ontolike.measures.learned.blended import Blended
from ontolike.measures.learned.features import MEASURES
from ontolike.measures.learned.model import Model, described, pairs_of, record_of
from ontolike.measures.learned.people import traits_of
from ontolike.measures.learned.posterior import Pairs
from ontolike.measures.learned.saved import METHODS, SHIPPED, SOURCES, Panel, Saved
from ontolike.measures.learned.targets import on_unit_scale
from ontolike.measures.scorer import Setting
from ontolike.model.ontology import Ontology
from ontolike.personal.clusters import Traits, TreeGrower, find_clusters
from ontolike.personal.group import Votes, fit_group
from ontolike.readers.rated import name_of
from ontolike.readers.ratings import EVERYONE, Ratings, as_ratings


@dataclass(frozen=True)
class Training:
    """Ratings, the features of their pairs, and the model that learning starts from."""

    ratings: Ratings
    start: Blended
    pairs: Pairs
    votes: Votes

    @classmethod
    def of(cls, ratings: Ratings, measures: Sequence[str] | None, embeddings: bool | str | None) -> Training:
        start = Blended(ratings.ontology, _starting_point(measures, embeddings))
        rated, pair = np.unique(ratings.pair, return_inverse=True)
        pairs = pairs_of(start.features, ratings.things, ratings.pairs[rated])
        if not pairs.distinct.any():
            raise OptionError("These ratings only compare concepts with themselves. Rate some other pairs.")
        return cls(ratings, start, pairs, Votes(ratings.rater, pair, on_unit_scale(ratings.values, ratings.scale)))

    @cached_property
    def before(self) -> Array:
        return self.start.unsquashed(self.pairs)

    @property
    def measures(self) -> tuple[str, ...]:
        return self.start.features.singles

    @cached_property
    def scores(self) -> Array:
        """A row a pair, and a column for each of `measures`. Higher is closer."""
        names = self.start.features.names
        # Rounded, so that the last digits do not decide between scores that are tied.
        return self.pairs.table[:, [names.index(f"{name}/best") for name in self.measures]].round(9)

    @cached_property
    def people(self) -> list[Traits]:
        return list(traits_of(self.ratings).values())


def fit(
    ontology: Ontology,
    ratings: Any,
    *,
    method: str = "blend",
    embeddings: bool | str | None = None,
    measures: Sequence[str] | None = None,
    task: str | None = None,
    half_life: float | None = None,
    clusters: int | None = None,
) -> Model:
    """Learn the measure of a group, whose `for_rater` and `adapt` give those of single people.

    ratings: the result of `read_ratings`, or a table that it reads.
    method: "blend", or "clusters" for the method of Bernstein and others.
    embeddings: False, True or a sentence model. By default embeddings are used if the `text` extra is installed.
    measures: those of the catalogue to learn from, in place of the usual ones.
    task: use only the ratings for this task.
    half_life: a rating counts half once its rater has given this many more.
    clusters: how many the method of that name makes. By default the ratings decide.
    """
    if not isinstance(ontology, Ontology):
        raise OptionError("fit takes the result of load() first, and then the ratings.")
    if method not in METHODS:
        raise not_one_of("method", method, METHODS)
    if (clusters if method == "blend" else half_life) is not None:
        raise OptionError('clusters belongs to method="clusters", and half_life to method="blend".')
    training = Training.of(as_ratings(ratings, ontology).where(task=task), measures, embeddings)
    given = training.ratings
    counts = {"ratings": len(given), "pairs": len(training.pairs.ends), "raters": len(given.raters)}
    saved = replace(training.start.saved, fitted_on=described(ontology) | counts, task=task)
    if method == "clusters":
        return Model(record_of(_clustered(training, saved, clusters), "clusters"), Setting(ontology))
    if given.scale is None and not np.ptp(given.values):
        raise OptionError("These ratings are all equal, and say nothing without their scale. State it.")
    group = fit_group(training.pairs, training.before, training.votes, half_life)
    saved = replace(
        saved,
        spread=group.spread,
        scale=list(given.scale or (float(given.values.min()), float(given.values.max()))),
        variances=group.members and dict(zip(SOURCES, group.members, strict=False)),
        half_life=None if half_life == np.inf else half_life,
        panel=_panel(training),
    )
    scorer = changed(training.start, saved, group.change, training.pairs)
    return Model(record_of(scorer.saved, "fitted", scorer), Setting(ontology))


def _starting_point(measures: Sequence[str] | None, embeddings: bool | str | None) -> Saved:
    """A shipped blend, or no weights at all where the features are not those that it was trained on."""
    asked = [measures] if isinstance(measures, str) else measures
    names = list(MEASURES) if asked is None else list(dict.fromkeys(catalogue.find(name).name for name in asked))
    if not names or set(names) & set(SHIPPED):
        raise OptionError("measures must name some measures of the catalogue, other than the blends.")
    if embeddings is None and asked:
        embeddings = "embedding" in names
    names, model = [name for name in names if name != "embedding"], chosen_model(embeddings)
    if names != list(MEASURES):
        return Saved("blend", {}, names, model, bias=0.5)
    return replace(Saved.shipped("blend" if model == DEFAULT_MODEL else "blend_lite"), embedding=model)


def _panel(training: Training) -> Panel:
    ratings, pairs = training.ratings, training.pairs
    tasks = np.array(ratings.table["task"].to_list(), object)
    columns = {"pair": training.votes.pair, "rating": ratings.values} | ({"task": tasks} if tasks.any() else {})
    if ratings.raters == [EVERYONE] and "task" not in columns:
        return Panel()
    raters = {
        ratings.raters[rater]: {name: column[rows].tolist() for name, column in columns.items()}
        for rater, rows in training.votes.by_rater.items()
    }
    return Panel([name_of(ratings.ontology, thing) for thing in pairs.things.things], pairs.ends.tolist(), raters)


def _clustered(training: Training, saved: Saved, count: int | None) -> Saved:
    found, raters = find_clusters(training.scores, training.votes, count), np.array(training.ratings.raters)
    labels = np.array(list(found.of_rater.values()))
    return Saved(
        "clusters",
        saved.fitted_on,
        saved.measures,
        saved.embedding if "embedding" in [training.measures[i] for i in (found.best, *found.measures)] else None,
        task=saved.task,
        measure=training.measures[found.best],
        clusters=[
            {"measure": training.measures[measure], "raters": raters[labels == cluster].tolist()}
            for cluster, measure in enumerate(found.measures)
        ],
        tree=TreeGrower(training.people).grow(np.arange(len(labels)), labels),
    )
