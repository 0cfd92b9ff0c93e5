"""The candidate frame of an unknown word: what its sentences say of it, each value with its count and sources."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ontolike.language.analyser import Analyser
from ontolike.language.concordance import pattern
from ontolike.language.meanings import Instance, Meaning, shown_value
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.placement.proposals import FrameValue
from ontolike.placement.terms import Term

CONSTRAINT = "must be"  # the property under which a frame lists what its roles allow
_MOST_SOURCES = 5


def candidate_frame(analyser: Analyser, term: Term) -> tuple[FrameValue, ...]:
    """The commonest values first."""
    mention, labels = pattern(term.label, term.pos), analyser.ontology.names.labels
    sources: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for meaning in analyser.meanings(term.sentences, unknown=[term.label]):
        ours = [each for each in meaning.instances if each.word == term.label or mention.fullmatch(each.word)]
        for value in dict.fromkeys(value for instance in ours for value in said_of(instance, meaning)):
            sources[value].append(meaning.text)
    return tuple(
        FrameValue(
            name,
            value,
            labels[analyser.ontology.number(value)] if known else None,
            len(said),
            tuple(said[:_MOST_SOURCES]),
        )
        for (name, value, known), said in sorted(sources.items(), key=lambda each: -len(each[1]))
    )


def said_of(instance: Instance, meaning: Meaning) -> Iterator[tuple[str, str, bool]]:
    """Each property and value that a sentence affirms of an instance, and whether the value is a concept."""
    by_id = {each.id: each for each in meaning.instances}
    related = [(role, by_id[id]) for role, fillers in instance.roles.items() for id in fillers]
    related += [
        (f"{role}-of", each) for each in meaning.instances for role, ids in each.roles.items() if instance.id in ids
    ]
    for role, other in related:
        if other.concept and not other.negated and not instance.negated and not role.startswith(("of-", "is_a-")):
            yield role, other.concept, True
    for each in instance.attributes:
        if not each.negated and each.property != "count":
            yield each.property, shown_value(each.value, each.unit), False
    yield from ((CONSTRAINT, id, True) for allowed in instance.constraints.values() for id in allowed)


def as_query(ontology: Ontology, analyser: Analyser, values: Sequence[FrameValue], given: Frame | None) -> Frame | None:
    """The values whose properties the ontology has, under its names for them, beside those that were given."""
    properties: dict[str, dict[str, int]] = defaultdict(dict)
    for each in values:
        if (property := analyser.knowledge.property(each.property)) >= 0:
            properties[ontology.facts.properties[property]][each.value] = each.count
    merged = {**properties, **(given.properties if given else {})}
    return Frame(merged) if merged else None
