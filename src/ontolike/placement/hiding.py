"""Lessons from the ontology itself: hide a concept with everything below it, and ask where it belongs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ontolike.kernels.arrays import Array, distinct
from ontolike.language.concordance import pattern, spread
from ontolike.language.lexicon import FUNCTION_WORDS, words
from ontolike.model.names import EXACT
from ontolike.model.ontology import Ontology
from ontolike.model.words import SPELLINGS_OF_POS
from ontolike.placement.terms import LONGEST_DEFINITION, LONGEST_LABEL, Case, Term
from ontolike.placement.usage import MOST_SENTENCES, Usage

_LARGEST_BRANCH = 30  # new concepts are seldom the top of a large one
_SAME_EVERY = 12
_MOST_SPECIALISED = 24
_SAMPLE_SIZES = (2, 5, 10, 20, 50, *[MOST_SENTENCES] * 4)


def term_of(ontology: Ontology, concept: int, *, defined: bool = True) -> Term:
    label = ontology.names.labels[concept].strip() or ontology.names.ids[concept]
    definition = ontology.definitions[concept][:LONGEST_DEFINITION] if defined else None
    return Term(label[:LONGEST_LABEL], definition, SPELLINGS_OF_POS.get(ontology.divisions[ontology.division[concept]]))


def hidden_case(ontology: Ontology, concept: int, term: Term) -> Case:
    hierarchy = ontology.hierarchy
    branch = [np.array([concept], np.int32)]
    while len(branch[-1]):
        branch.append(distinct(hierarchy.children.take(branch[-1]).items))
    return Case(
        term, tuple(hierarchy.parents[concept].tolist()), hidden=distinct(np.concatenate(branch)), subject=concept
    )


def hideable(ontology: Ontology) -> Array:
    """The concepts that can stand in for new ones, shuffled."""
    hierarchy = ontology.hierarchy
    named = np.diff(ontology.names.labels.zeros) > 1
    fit = named & (hierarchy.parents.sizes > 0) & (hierarchy.count_below() <= _LARGEST_BRANCH)
    return np.random.default_rng(0).permutation(np.flatnonzero(fit))


def cases(ontology: Ontology, *, defined: bool) -> Iterator[Case]:
    """Mostly hidden concepts. Now and then a concept stays, and is asked for in other words."""
    random = np.random.default_rng(0)
    concepts = hideable(ontology)
    for concept in concepts[::-1][: min(_MOST_SPECIALISED, len(concepts) // 4)].tolist():
        yield _specialised(ontology, concept, int(random.choice(concepts)), defined, random)
    for turn, concept in enumerate(concepts.tolist(), 1):
        term = term_of(ontology, concept, defined=defined)
        if defined and not term.definition:
            continue
        yield hidden_case(ontology, concept, term)
        if turn % _SAME_EVERY == 0:
            yield _restated(ontology, concept, term, random)


def _coined(random: np.random.Generator) -> str:
    return "".join(str(random.choice(list("aeiou" if i % 3 == 1 else "bdfgklmnprstvz"))) for i in range(7))


def _specialised(ontology: Ontology, concept: int, other: int, defined: bool, random: np.random.Generator) -> Case:
    """A made-up kind of a concept, described in another's words.

    Hiding may never show that a leaf can gain a child, or that a definition may name its genus.
    """
    parent, words_of = term_of(ontology, concept), term_of(ontology, other)
    label = _coined(random) if defined and random.random() < 0.7 else f"{_coined(random)} {parent.label}"
    definition = f"A {parent.label} that {' '.join((words_of.definition or words_of.label).split()[-6:])}"
    term = Term(label[:LONGEST_LABEL], definition[:LONGEST_DEFINITION] if defined else None, parent.pos)
    return Case(term, (concept,), subject=concept)


def _restated(ontology: Ontology, concept: int, term: Term, random: np.random.Generator) -> Case:
    synonyms = [name for name in ontology.names.others_for(concept, EXACT) if 0 < len(name.strip()) <= LONGEST_LABEL]
    renamed = bool(synonyms) and random.random() < 0.4
    if renamed:
        term = replace(term, label=synonyms[random.integers(len(synonyms))])
    if term.definition:
        # Under its own name a concept may be defined in quite other words, for which its parent's stand in.
        parent = ontology.definitions[ontology.hierarchy.parents[concept][0]][:LONGEST_DEFINITION]
        source = term.definition if renamed or random.random() < 0.6 else parent
        said = [word for word in source.split() if random.random() < 0.8]
        term = replace(term, definition=" ".join(said) or term.definition)
    return Case(term, (concept,), True, unlisted=" ".join(words(term.label)) if renamed else "", subject=concept)


def used_cases(usage: Usage, *, defined: bool) -> Iterator[Case]:
    """Words of the ontology that a corpus uses, the unambiguous ones first, to be placed from their sentences.

    A concept's label goes with its concept. Any other word is as often just a new name for a concept that stays.
    """
    ontology, profiles, lexicon, random = usage.ontology, usage.profiles, usage.lexicon, np.random.default_rng(0)
    may_hide = np.isin(lexicon.concept[profiles.entry], hideable(ontology))
    capitals = profiles.uses.reduce(np.add, usage.text.capital[profiles.uses.items].astype(int), 0)
    doubt = usage.sizes + 1.5 * (2 * capitals > profiles.uses.sizes) + 12 / profiles.count
    for turn, phrase in enumerate(np.argsort(doubt + 1.5 * random.random(len(doubt))).tolist(), 1):
        label, concept = lexicon.phrases[profiles.entry[phrase]], int(lexicon.concept[profiles.entry[phrase]])
        term = term_of(ontology, concept, defined=defined)
        renamed = words(term.label) != label.split() and not defined and random.random() < 0.5
        inflected = len(lexicon.rows(label)) > usage.sizes[phrase]
        if len(label) < 3 or inflected or label.split()[0] in FUNCTION_WORDS or (defined and not term.definition):
            continue
        if not (may_hide[phrase] or (renamed and len(ontology.hierarchy.parents[concept]))):
            continue
        rows = spread(usage.text.sentences_at(profiles.uses[phrase]), int(random.choice(_SAMPLE_SIZES)))
        mention = pattern(label, term.pos)
        sentences = [each for each in usage.corpus.sentences.take(rows) if mention.search(each)]
        if not sentences:
            continue
        term = replace(term, label=label, sentences=tuple(sentences))
        if turn % _SAME_EVERY == 0:
            yield Case(term, (concept,), True, subject=concept)
            continue
        if random.random() < 0.5:  # a new word may be one that no model has met, whose spelling says nothing
            coined = _coined(random)
            term = replace(term, label=coined, sentences=tuple(mention.sub(coined, each) for each in sentences))
        case = Case(term, (concept,), True, subject=concept) if renamed else hidden_case(ontology, concept, term)
        yield replace(case, unlisted=label)
