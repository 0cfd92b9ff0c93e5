"""Compare the values in an ontology's frames with what a corpus says of the same concepts."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ontolike.kernels.arrays import Array, distinct
from ontolike.kernels.threads import Progress
from ontolike.language.analyser import Analyser
from ontolike.language.concordance import concordance_of, spread
from ontolike.language.lexicon import words
from ontolike.language.meanings import Attribute, Instance, Meaning
from ontolike.model.frames import Value
from ontolike.model.units import unit
from ontolike.placement.profiles import mentions
from ontolike.readers.corpus import Corpus

_MOST_SENTENCES = 40  # for one phrase
_MOST_STEPS = 2  # up from what a sentence names to a value that it bears on; anything is an object
_TOLERANCE = 0.1  # as for the measure `frame`


class Remark(NamedTuple):
    kind: str
    concept: int
    other: int  # -1 if there is none
    score: float
    evidence: str


def checked_values(analyser: Analyser, corpus: Corpus, chosen: Array, progress: Progress | None) -> Iterator[Remark]:
    """A value is contradicted if more sentences speak against it than for it. The score grows with their number."""
    ontology = analyser.ontology
    frame_of = cache(ontology.frames.frame)
    votes: dict[tuple[int, str, str, int], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for meaning in analyser.meanings(_relevant(analyser, corpus, chosen), progress=progress):
        for instance in meaning.instances:
            is_name = instance.span[0] > 1 and meaning.text[slice(*instance.span)].istitle()  # Apple is no apple
            if not instance.concept or instance.negated or instance.pos != "n" or is_name:
                continue
            concept = ontology.number(instance.concept)
            for role, said in _claims(instance, meaning) if chosen[concept] else ():
                if (property := analyser.knowledge.property(role)) < 0:
                    continue
                values = frame_of(concept).get(ontology.facts.properties[property], ())
                for shown, other, agrees in _judged(analyser, values, said):
                    key = concept, ontology.facts.property_label(property), shown, other
                    votes[key][agrees].append(meaning.text)
    for (concept, name, shown, other), (against, agreeing) in votes.items():
        kind, most = ("contradicted", against) if len(against) > len(agreeing) else ("supported", agreeing)
        evidence = f'{name} {shown}: {len(agreeing)} for, {len(against)} against, as in "{most[0]}"'
        yield Remark(kind, concept, other, len(most) / (len(against) + len(agreeing) + 1), evidence)


def _relevant(analyser: Analyser, corpus: Corpus, chosen: Array) -> list[str]:
    """Some sentences for each phrase that may mean a concept with a frame."""
    ontology, lexicon, text = analyser.ontology, analyser.knowledge.lexicon, concordance_of(corpus)
    above = ontology.is_a_hierarchy.ancestors
    framed = above.reduce(np.logical_or, np.isin(above.items, ontology.facts.concept), False) & chosen
    _, entry, start, _ = mentions(lexicon, text)
    order = np.argsort(entry, kind="stable")
    entries, first = np.unique(entry[order], return_index=True)
    rows = [
        spread(text.sentences_at(places), _MOST_SENTENCES)
        for each, places in zip(entries.tolist(), np.split(start[order], first)[1:], strict=True)
        if framed[lexicon.senses(lexicon.phrases[each])].any()
    ]
    return list(dict.fromkeys(corpus.sentences.take(distinct(np.concatenate([np.zeros(0, int), *rows])))))


def _claims(instance: Instance, meaning: Meaning) -> Iterator[tuple[str, Attribute | Instance]]:
    by_id = {each.id: each for each in meaning.instances}
    yield from ((each.property, each) for each in instance.attributes)
    yield from ((role, by_id[id]) for role, ids in instance.roles.items() for id in ids if by_id[id].concept)


def _judged(
    analyser: Analyser, values: tuple[Value, ...], said: Attribute | Instance
) -> Iterator[tuple[str, int, bool]]:
    """Each value that a claim bears on, as shown and as a concept, and whether the claim agrees with it."""
    ontology = analyser.ontology
    if isinstance(said, Instance):
        line = ontology.is_a_hierarchy.ancestors.take(np.array([ontology.number(said.concept or "")]))
        above = dict(zip(line.items.tolist(), line.values.tolist(), strict=True))
        counts = [each.value for each in said.attributes if each.property == "count" and isinstance(each.value, float)]
        for value in values:
            if value.kind == "concept" and (target := ontology.number(str(value.value))) in above:
                if above[target] > _MOST_STEPS:
                    continue
                miscounted = bool(counts and value.count and value.count != counts[0])
                shown = f"{'not ' * (value.facet == 'not')}{value}" + (f" x{value.count:g}" if value.count else "")
                # Having no tail does not deny having a body part.
                if not said.negated or not above[target]:
                    yield shown, target, (said.negated == (value.facet == "not")) and not miscounted
        return
    allowed = [value for value in values if value.facet != "not"]
    if isinstance(said.value, str):
        fits = [
            words(each.label or str(each.value)) == words(said.value)
            for each in allowed
            if each.kind in ("text", "concept")
        ]
    else:
        fits = [fit for each in allowed if (fit := _within(each, said)) is not None]
    if any(fits) or (fits and not said.negated):
        yield " or ".join(map(str, allowed)), -1, any(fits) != said.negated


def _within(value: Value, said: Attribute) -> bool | None:
    """Whether two quantities overlap, if they can be compared. A bare number is taken in the sentence's unit."""
    if value.kind not in ("number", "range"):
        return None
    ours, theirs = unit(value.unit or said.unit or ""), unit(said.unit or "")
    if ours.dimension != theirs.dimension:
        return None
    assert not isinstance(value.value, str) and not isinstance(said.value, str)
    low, high = value.value if isinstance(value.value, tuple) else (value.value, value.value)
    low, high = (
        (end + sign * _TOLERANCE * abs(end)) * ours.scale + ours.zero if math.isfinite(end) else end
        for end, sign in ((low, -1), (high, 1))
    )
    least, most = said.value if isinstance(said.value, tuple) else (said.value, said.value)
    fits = (least is None or least * theirs.scale + theirs.zero <= high) and (
        most is None or most * theirs.scale + theirs.zero >= low
    )
    # Without its unit a number can be confirmed by chance at worst, but not refuted.
    return fits if fits or value.unit else None
