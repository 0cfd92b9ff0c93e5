"""What the analyser asks of an ontology: what may fill a role, what is a part of what, and what a sense is about."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache, cached_property

import numpy as np

from ontolike.language.concordance import singular
from ontolike.language.lexicon import FUNCTION_WORDS, lexicon_of, words
from ontolike.model.facts import INV, NOT, RELAXABLE_TO
from ontolike.model.ontology import Ontology

# What ontologies call the analyser's roles, where that is not the role's own name.
_PROPERTIES = {
    "part": ("has_object_as_part", "has_part", "haspart", "BFO:0000051"),
    "part-of": ("part_of_object", "is_part_of", "part_of"),
    "possessor": ("owned_by", "possessed_by"),
    "possessor-of": ("owner_of", "possesses", "owns"),
    "material": ("made_of", "has_substance"),
    "material-of": ("material_of", "substance_of"),
    "location": ("located_in",),
    "color": ("colour",),
    "weight": ("mass",),
    "price": ("cost",),
}
# Words for the broad kinds that English grammar cares about. Each stands for its first sense, if the ontology has one.
_KINDS = {
    "person": ("human", "person"),
    "animate": ("person", "human", "animal", "organization", "social group"),
    "artifact": ("artifact", "artefact", "device", "tool"),
    "place": ("location", "place", "structure", "building", "geological formation"),
    "time": ("time period", "temporal object", "time unit"),
    "part": ("body part", "anatomical structure", "plant part", "animal part", "artifact part"),
    "event": ("event",),
}
_USUAL_FILLERS = {"agent": "animate", "possessor": "animate", "instrument": "artifact", "location": "place"}
_ENTITY_TYPES = {
    "PERSON": ("person", "human"),
    "ORG": ("organization", "organisation"),
    "GPE": ("geopolitical entity", "administrative district", "location", "place"),
    "LOC": ("location", "place"),
    "FAC": ("facility", "building"),
    "NORP": ("social group", "group"),
    "EVENT": ("event",),
    "PRODUCT": ("artifact", "product"),
    "WORK_OF_ART": ("work of art", "creative work", "artifact"),
    "LAW": ("law",),
    "LANGUAGE": ("language",),
    "DATE": ("time period", "temporal object", "date"),
    "TIME": ("time period", "temporal object", "time"),
}
_COLORS = "black white red green blue yellow brown grey gray orange pink purple violet"


class Knowledge:
    """Each answer is worked out once, since a corpus asks the same few thousand questions again and again."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.lexicon, self.facts = ontology, lexicon_of(ontology), ontology.facts
        self.above, self.signature, self.allowed = cache(self._above), cache(self._signature), cache(self._allowed)
        self.kind, self.entity, self.property = cache(self._kind), cache(self._entity), cache(self._property)
        self.quality, self._declared = cache(self._quality), cache(self._declarations)
        self.linked, self.suits = cache(self._linked), cache(self._suits)

    def is_a(self, concept: int, kind: str) -> bool:
        return concept >= 0 and not self.kind(kind).isdisjoint(self.above(concept))

    def usual(self, role: str) -> frozenset[int]:
        """What fills a role where the ontology does not say."""
        return self.kind(_USUAL_FILLERS[role]) if role in _USUAL_FILLERS else frozenset()

    def has_part(self, whole: int, part: int) -> bool:
        """Whether the ontology gives such a whole such a part, or the part is of a kind that is always one."""
        if part < 0 or self.is_a(part, "animate"):
            return False
        listed = whole >= 0 and (
            self.suits(self.allowed(whole, "part"), part) > 0.7
            or self.suits(self.allowed(part, "part-of"), whole) > 0.7
        )
        return listed or self.is_a(part, "part")

    def _suits(self, allowed: frozenset[int], concept: int) -> float:
        """From 0 to 1. A narrow restriction that is met says more than a wide one."""
        depth = self.ontology.hierarchy.depth
        return max((min(1, depth[each] / min(5, depth[concept])) for each in allowed & self.above(concept)), default=0)

    def _above(self, concept: int) -> frozenset[int]:
        return frozenset(self.ontology.is_a_hierarchy.ancestors[concept].tolist())

    def _linked(self, concept: int) -> frozenset[int]:
        """The values of its own properties."""
        first, last = self._fact_rows[concept : concept + 2]
        return frozenset(self.facts.target[first:last].tolist())

    def _signature(self, concept: int) -> frozenset[str]:
        """The words of its definition. Those for what it is a kind of are left out: `woman` makes no dog a frump."""
        above = " ".join(self.ontology.names.labels.take(self.ontology.is_a_hierarchy.ancestors[concept]))
        return frozenset(
            map(singular, set(words(self.ontology.definitions[concept])) - FUNCTION_WORDS - {*words(above)})
        )

    def _kind(self, name: str) -> frozenset[int]:
        return frozenset(sense for word in _KINDS[name] for sense in self._named(word))

    def _entity(self, type: str) -> int:
        return next((sense for word in _ENTITY_TYPES.get(type, ()) for sense in self._named(word)), -1)

    def _named(self, word: str) -> list[int]:
        """The first sense that is so labelled. A synonym will not do, since it may be of something far narrower."""
        labels = self.ontology.names.labels
        return [sense for sense in self.lexicon.senses(word, "n") if words(labels[sense]) == word.split()][:1]

    def _property(self, role: str) -> int:
        """The ontology's own property for a role or an attribute, or -1."""
        if role in ("quality", "modifier", "of", "has"):  # these say only that the analyser could tell no more
            return -1
        found = (
            self.facts.find_property(name) for name in (role, *_PROPERTIES.get(role, ()), f"has_{role}", f"has{role}")
        )
        return next((each[0] for each in found if each), -1)

    def _allowed(self, concept: int, role: str) -> frozenset[int]:
        """The selectional restriction on a role: the nearest that the concept declares or inherits."""
        if declared := self._declared(self.property(role)):
            ancestors = self.ontology.is_a_hierarchy.ancestors.take(slice(concept, concept + 1))
            for ancestor in ancestors.items[np.argsort(ancestors.values, kind="stable")].tolist():
                if ancestor in declared:
                    return declared[ancestor]
        return frozenset()

    def through_property(self, verb: str, role: str) -> frozenset[int]:
        """Where a verb names a property, as `eats` may in OWL: the concepts that have it, or its values."""
        declared = self._declared(self._verbs.get(verb, -1))
        if role == "agent":
            return frozenset(declared)
        return frozenset().union(*declared.values()) if role == "theme" else frozenset()

    def _declarations(self, property: int) -> dict[int, frozenset[int]]:
        facts, found = self.facts, defaultdict(set)
        rows = (facts.property == property) & (facts.target >= 0) & ~np.isin(facts.facet, (INV, RELAXABLE_TO, NOT))
        for concept, target in zip(facts.concept[rows].tolist(), facts.target[rows].tolist(), strict=True):
            found[concept].add(target)
        return {concept: frozenset(targets) for concept, targets in found.items()}

    def _quality(self, adjective: str) -> str:
        """The property of which an adjective is a value."""
        if adjective in self._values:
            return self._values[adjective]
        measured = self._declared(self.property("attribute"))
        for sense in self.lexicon.senses(adjective, "a")[:1]:
            if sense in measured and adjective not in _COLORS.split():
                return self.ontology.names.labels[min(measured[sense])]
        return "color" if adjective in _COLORS.split() else "quality"

    @cached_property
    def _values(self) -> dict[str, str]:
        """Each value that is a word or a quality, with the property that most often has it."""
        facts, labels = self.facts, self.ontology.names.labels.all
        if self.lexicon.links.bare:
            return {}
        rows = zip(facts.text.all, facts.target.tolist(), facts.property.tolist(), strict=True)
        values = (
            (text.lower(), property) if target < 0 else (labels[target].lower(), property)
            for text, target, property in rows
        )
        describing = np.bincount(facts.property, facts.target < 0) >= np.bincount(facts.property) / 2
        counts = Counter(
            (value, property) for value, property in values if describing[property] or value in _COLORS.split()
        )
        ranked = reversed(counts.most_common())
        return {
            value: name
            for (value, property), _ in ranked
            if (name := facts.property_label(property).lower()) != "range"
        }

    @cached_property
    def _verbs(self) -> dict[str, int]:
        names = (" ".join(words(self.facts.property_label(each))) for each in range(len(self.facts.properties)))
        return {} if self.lexicon.links.bare else {singular(name): property for property, name in enumerate(names)}

    @cached_property
    def _fact_rows(self) -> list[int]:
        return np.searchsorted(self.facts.concept, np.arange(len(self.ontology) + 1)).tolist()


def knowledge_of(ontology: Ontology) -> Knowledge:
    return ontology.derived("knowledge", lambda: Knowledge(ontology))
