"""A learned measure: one like any other, which can also be saved and be fitted to a person."""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import xxhash

from ontolike.errors import FileError, OptionError, listing, not_one_of
from ontolike.kernels.arrays import Array
from ontolike.kernels.ranks import spearman
from ontolike.measures import catalogue
from ontolike.measures.learned.blended import Blended, surviving
from ontolike.measures.learned.features import Features
from ontolike.measures.learned.people import cluster_by_tree, traits_of
from ontolike.measures.learned.record import FORMULA, Learned
from ontolike.measures.learned.saved import Panel, Saved
from ontolike.measures.learned.things import Things
from ontolike.measures.measure import Measure
from ontolike.measures.scorer import Scorer, Setting
from ontolike.model.ontology import Ontology
from ontolike.readers.rated import Rated, find_rated

if TYPE_CHECKING:
    from ontolike.measures.learned.posterior import Pairs
    from ontolike.readers.ratings import Ratings

_ENOUGH_TO_CHOOSE = 15  # ratings, below which picking someone's best measure is mostly chance

_notes = logging.getLogger("ontolike")


def record_of(saved: Saved, name: str, ready: Blended | None = None) -> Learned:
    """`ready` is a scorer of `saved` that was built already."""
    if saved.method == "clusters":
        chosen = catalogue.find(str(saved.measure))
        options = {"model": saved.embedding} if chosen.name == "embedding" else {}

        def single(setting: Setting) -> Scorer:
            return chosen.scorer(Setting(setting.ontology), options)

        own = replace(
            chosen, name=name, aliases=(), formula=f"{chosen.name}: {chosen.formula}", build=single, options={}
        )
        return Learned(**vars(own), saved=lambda: saved)

    def blend(setting: Setting) -> Scorer:
        return ready if ready and ready.ontology is setting.ontology else Blended(setting.ontology, saved)

    symmetric = all(each == "edit" or catalogue.find(each).symmetric for each in saved.measures)
    return Learned(name, FORMULA, "Learned from ratings.", "", blend, {}, symmetric=symmetric, saved=lambda: saved)


def opened(path: str | os.PathLike[str], ontology: Ontology) -> Learned:
    """The record of a model file. Says so if the ontology is not the one that it was fitted on."""
    saved, name = Saved.read(path), Path(path).name
    then, now = saved.fitted_on, described(ontology)
    if missing := gone(saved, ontology):
        if len(missing) > max(10, 0.9 * len(_names(saved))):
            raise FileError(
                f"{name} was fitted on {then.get('ontology') or 'another ontology'}, and this one lacks nearly all its "
                f"concepts: {listing(missing, 5)}. Open it with that ontology, or fit it again."
            )
        _notes.warning("%s goes without the ratings of concepts that are gone: %s.", name, listing(missing))
    for key in ("release", "relations"):
        if then.get(key) != now[key] and then.get("raters"):
            shown = (facts.get(key) or "unnamed" for facts in (then, now))
            _notes.warning("%s was fitted on the %s %s, and is used on %s.", name, key, *shown)
    return record_of(saved, name)


def described(ontology: Ontology) -> dict[str, Any]:
    files = ", ".join(Path(file).name for file in ontology.origin.files)
    return {"ontology": files, "release": ontology.release, "relations": ", ".join(ontology.relations)}


def gone(saved: Saved, ontology: Ontology) -> list[str]:
    return [name for name, pos in _names(saved) if find_rated(ontology, name, pos) is None]


def _names(saved: Saved) -> list[tuple[str, str | None]]:
    return list(dict.fromkeys((name, pos) for part in saved.rated for name, pos in part.things))


def pairs_of(features: Features, things: Sequence[Rated], ends: Array) -> Pairs:
    """The features of some pairs, without work for the things that are in none of them."""
    from ontolike.measures.learned.posterior import Pairs

    used, at = np.unique(ends, return_inverse=True)
    chosen = Things(features.ontology, [things[each] for each in used.tolist()], features.embedding)
    return Pairs.of(features, chosen, at.reshape(-1, 2))


@dataclass(eq=False, repr=False)
class Model(Measure):
    _own: dict[tuple[str, str | None], Model] = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.saved, self.name, self.setting, self.options, self.combine, self.unknown, self.threads)

    @property
    def saved(self) -> Saved:
        assert isinstance(self.record, Learned)
        return self.record.saved()

    @property
    def raters(self) -> list[str]:
        """Those whom `for_rater` knows."""
        return [*self.saved.panel.raters, *(rater for cluster in self.saved.clusters for rater in cluster["raters"])]

    @property
    def missing(self) -> list[str]:
        """The rated concepts that this release of the ontology no longer has."""
        return gone(self.saved, self.ontology)

    @cached_property
    def provenance(self) -> dict[str, Any]:
        saved = self.saved
        fitted_on = " ".join(str(saved.fitted_on.get(key) or "") for key in ("ontology", "release")).strip()
        own = {"rater": saved.rater, "task": saved.task, "embedding": saved.embedding, "fitted_on": fitted_on}
        own["model"] = xxhash.xxh3_64_hexdigest(saved.to_json().encode())  # files of one name may differ
        return super().provenance | {key: value for key, value in own.items() if value}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that `measure` opens. A group's holds its ratings; one person's holds nobody else's."""
        self.saved.write(path)

    def for_rater(self, rater: str | None, *, task: str | None = None) -> Model:
        """The measure of one member of the group; with `task`, from their ratings for that task alone."""
        if rater is None and len(self.raters) != 1:
            raise OptionError("A task is one person's. Name the rater too, or fit the group on that task alone.")
        rater, saved = self.raters[0] if rater is None else str(rater), self.saved
        if rater == saved.rater and task in (None, saved.task):
            return self
        if rater not in self.raters:
            raise not_one_of("rater", rater, self.raters or filter(None, [saved.rater]))
        if (rater, task) not in self._own:
            self._own = dict([*list(self._own.items())[-15:], ((rater, task), self._member(rater, task))])
        return self._own[rater, task]

    def adapt(
        self,
        ratings: Any,
        *,
        rater: str | None = None,
        task: str | None = None,
        scale: Sequence[float] | None = None,
        half_life: float | None = None,
    ) -> Model:
        """This measure, moved towards one person's ratings. It is itself left as it is.

        rater, task: use only these rows of the ratings.
        scale: the lowest and highest answers that were on offer. With it, even one rating has an effect.
        half_life: a rating counts half once this many more have followed it.
        """
        from ontolike.readers.ratings import EVERYONE, as_ratings

        own = as_ratings(ratings, self.ontology, scale).where(rater=rater, task=task)
        if len(own.raters) > 1:
            raise OptionError(
                f"adapt takes one person's ratings. Choose rater= from {listing(own.raters)}, or use fit."
            )
        who = self.saved.rater if own.raters == [EVERYONE] else own.raters[0]
        if self.saved.method == "clusters":
            return self._of_cluster(self._cluster_for(own), who)
        ends = own.scale
        if ends is None and not np.ptp(own.values):
            if not (self.saved.scale and self.saved.scale[0] <= own.values[0] <= self.saved.scale[1]):
                _notes.warning("These ratings are all equal, and say nothing without their scale. State it.")
                return self
            ends = self.saved.scale[0], self.saved.scale[1]
        return self._adapted(own.things, own.pairs[own.pair], own.values, ends, half_life, who, task)

    def _member(self, rater: str, task: str | None) -> Model:
        saved = self.saved
        if saved.method == "clusters":
            if task is not None:
                raise OptionError("The clusters method has one measure for each rater. Fit it with task= instead.")
            return self._of_cluster(next(each for each in saved.clusters if rater in each["raters"])["measure"], rater)
        rated = saved.panel.raters[rater]
        tasks = rated.get("task", [None] * len(rated["pair"]))
        rows = [row for row, each in enumerate(tasks) if task in (None, each)]
        if not rows:
            raise not_one_of(f"task of {rater}", task, dict.fromkeys(filter(None, tasks)))
        ends = np.array([saved.panel.pairs[rated["pair"][row]] for row in rows])
        things, ends, kept = surviving(self.ontology, saved.panel.things, ends)
        if not len(ends) or (len(saved.panel.raters) == 1 and len(rows) == len(tasks)):  # the group is this person
            return self._with(replace(saved, rater=rater, task=task or saved.task), self._blended)
        scale = (saved.scale[0], saved.scale[1]) if saved.scale else None
        return self._adapted(things, ends, np.array(rated["rating"], float)[rows][kept], scale, None, rater, task)

    def _adapted(
        self,
        things: Sequence[Rated],
        ends: Array,
        values: Array,
        scale: tuple[float, float] | None,
        half_life: float | None,
        rater: str | None,
        task: str | None,
    ) -> Model:
        from ontolike.measures.learned.adapting import adapted

        pairs = pairs_of(self._blended.features, things, ends)
        scorer = adapted(self._blended, pairs, values, scale, self.saved.half_life if half_life is None else half_life)
        counts = {"raters": self.saved.fitted_on.get("raters", 1), "own_ratings": len(values)}
        facts = (self.saved.fitted_on if self.saved.layers else {}) | described(self.ontology) | counts
        return self._with(replace(scorer.saved, fitted_on=facts, rater=rater, task=task or self.saved.task), scorer)

    def _cluster_for(self, own: Ratings) -> str:
        """By the tree, as in the paper. For someone of whom it knows nothing, by their ratings."""
        saved = self.saved
        if saved.tree and (traits := traits_of(own)[own.raters[0]]):
            return str(saved.clusters[cluster_by_tree(saved.tree, traits)]["measure"])
        if len(own) < _ENOUGH_TO_CHOOSE or not saved.clusters:
            return str(saved.measure)
        features = Features.of(self.ontology, saved.measures, saved.embedding)
        table = pairs_of(features, own.things, own.pairs[own.pair]).table
        choices = [str(saved.measure), *(cluster["measure"] for cluster in saved.clusters)]
        agreement = [spearman(table[:, features.names.index(f"{name}/best")], own.values) for name in choices]
        return choices[int(np.argmax(np.nan_to_num(agreement, nan=-1)))]

    def _of_cluster(self, measure: str, rater: str | None) -> Model:
        clusters: list[dict[str, Any]] = [cluster | {"raters": []} for cluster in self.saved.clusters]
        return self._with(replace(self.saved, measure=measure, rater=rater, clusters=clusters), None)

    def _with(self, saved: Saved, scorer: Blended | None) -> Model:
        record = record_of(replace(saved, panel=Panel()), self.name, scorer)
        return Model(record, self.setting, self.options, self.combine, self.unknown, self.threads)

    @property
    def _blended(self) -> Blended:
        assert isinstance(self.scorer, Blended)
        return self.scorer


def _rebuilt(saved: Saved, name: str, *rest: Any) -> Model:
    return Model(record_of(saved, name), *rest)
