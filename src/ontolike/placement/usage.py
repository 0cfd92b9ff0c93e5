"""Evidence from the sentences in which a term is used, set against how a corpus uses the ontology's own words."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ontolike.kernels.arrays import Array, firsts, spans
from ontolike.language.concordance import Concordance, concordance_of, pattern, spread
from ontolike.language.knowledge import knowledge_of
from ontolike.language.lexicon import words
from ontolike.measures.embeddings import unit
from ontolike.placement import patterns
from ontolike.placement.clues import Clues, top
from ontolike.placement.embedded import Embedded
from ontolike.placement.genus import Mention
from ontolike.placement.profiles import Profiles, phrase_codes, surroundings
from ontolike.placement.terms import Case, Term
from ontolike.placement.tokens import roots
from ontolike.placement.wording import Wording
from ontolike.readers.corpus import Corpus
from ontolike.readers.kept import kept

MOST_SENTENCES = 200  # of one sense

_MOST_EMBEDDED = 24
_ENOUGH_TEXT = 20_000  # sentences; the ontology's definitions eke out a smaller corpus
_MASK = "[MASK]"


class Usage:
    def __init__(self, wording: Wording, embedded: Embedded | None, corpus: Corpus | None) -> None:
        self.ontology, self.lexicon, self.wording, self.embedded = wording.ontology, wording.lexicon, wording, embedded
        if corpus is None or len(corpus) < _ENOUGH_TEXT:
            corpus = Corpus.of(("", text) for text in (*(corpus or ()), *self.ontology.definitions.all))
        self.corpus = corpus

    @cached_property
    def text(self) -> Concordance:
        return concordance_of(self.corpus)

    @cached_property
    def profiles(self) -> Profiles:
        return kept(
            self.ontology, ("profiles", self.corpus.digest), lambda: Profiles.of(self.lexicon, self.text), slow=True
        )

    def clues(self, cases: Sequence[Case]) -> Callable[[slice], Clues]:
        embedded, profiles = self.embedded, self.profiles

        def by_words(part: slice) -> Clues:
            likeness, mentions, amounts = zip(*(self._clues(case, profiles) for case in cases[part]), strict=True)
            return Clues(list(mentions), _stacked(likeness), patterns.MARKS, _stacked(amounts))

        if embedded is None:
            return by_words
        masked = [masked_sentences(case.term, _MOST_EMBEDDED) for case in cases]
        vectors = embedded.vectors([text for texts in masked for text in texts], keep=len(cases) > 8)
        contexts = np.split(vectors, np.cumsum([len(texts) for texts in masked])[:-1])
        means = np.array([each.mean(axis=0) for each in contexts]) - self._usual
        return lambda part: (found := by_words(part)) | embedded.in_context(cases[part], found, means[part])

    def vectors(self, term: Term) -> Array:
        """Of what each of its sentences says around it."""
        assert self.embedded is not None
        return unit(self.embedded.vectors(masked_sentences(term, len(term.sentences)), keep=True) - self._usual)

    def agreement(self, term: Term) -> float:
        """How well its sentences suit its definition and frame."""
        told = set(roots(words(f"{term.definition or ''} {term.frame or ''}"))) - set(roots(words(term.label)))
        if self.embedded is None or not term.definition:
            return float(np.mean([len(told.intersection(roots(words(each)))) for each in term.sentences]))
        return float((self.vectors(term) @ self.embedded.vectors([term.definition], keep=False)[0]).mean())

    def _clues(self, case: Case, profiles: Profiles) -> tuple[dict[str, Array], list[Mention], dict[str, float]]:
        term = case.term
        text = Concordance.of(term.sentences)
        start = text.find(term.label, term.pos)
        own = np.isin(profiles.codes, phrase_codes([" ".join(words(term.label)), case.unlisted])[0])
        around = surroundings(text, start, start + len(words(term.label)))
        likeness = {
            name: self._by_concept(table.cosines(contexts, len(own)) * ~own)
            for name, table, (_, contexts) in zip(
                ("usage", "topic"), (profiles.grammar, profiles.topic), around, strict=True
            )
        }
        mention = pattern(term.label, term.pos)
        uses = [use for sentence in term.sentences if (use := patterns.halves(sentence, mention))]
        weights = self._weighed(patterns.tally(self.lexicon, uses, term.pos), len(uses), case)
        for name, mark in (("peers", "peer"), ("company", "nearby")):
            likeness[name] = np.zeros(len(self.ontology))
            for (_, phrase), weight in (each for each in weights.items() if each[0][0] == mark):
                for order, sense in enumerate(self.lexicon.senses(phrase, term.pos)[:4]):
                    likeness[name][sense] = max(likeness[name][sense], weight * _sense_weight(order))
        likeness |= self._restrictions(uses)
        near = [word for left, right in uses for word in (*left[-8:], *right[:8]) if word.isalpha()]
        likeness["context words"] = self.wording.like([roots(near)])[0]
        amounts = {
            "sentences": np.log1p(len(uses)) / 4,
            "capitals": float(text.capital[start].sum() / max(len(start), 1)),
        }
        return likeness, patterns.strongest(self.lexicon, weights, term.pos), amounts

    def _restrictions(self, uses: list[tuple[list[str], list[str]]]) -> dict[str, Array]:
        """Where the ontology restricts roles: how often those that the term fills call for each concept."""
        knowledge = knowledge_of(self.ontology)
        if knowledge.property("agent") < 0:
            return {}
        times = np.zeros(len(self.ontology))
        for role, event in (pair for use in uses for pair in patterns.verbs(self.lexicon, *use)):
            allowed = list(knowledge.allowed(event, role))
            times[allowed] += 1 / max(len(allowed), 1)
        return {"restrictions": np.sqrt(times / (5 + len(uses) / 2))}

    def _weighed(self, tally: dict[tuple[str, str], int], uses: int, case: Case) -> dict[tuple[str, str], float]:
        """From 0 to 1, by how often a phrase was met and by how much more often than chance."""
        weights, own = {}, (" ".join(words(case.term.label)), case.unlisted)
        for (mark, phrase), times in tally.items():
            if phrase not in own:
                expected = (
                    uses * (self._counts.get(phrase, 0) + 3) / len(self.corpus) * (1 if mark == "nearby" else 0.05)
                )
                surprise = np.log1p(times / expected) * times / (times + (3 if mark == "nearby" else 1) + uses / 50)
                weights[mark, phrase] = float(np.tanh(surprise / 5))
        return weights

    def _by_concept(self, of_phrases: Array) -> Array:
        phrases = top(of_phrases[None], 2000).items
        entries = spans(self.profiles.entry[phrases], self.sizes[phrases])
        values = np.zeros(len(self.ontology))
        weights = np.repeat(of_phrases[phrases], self.sizes[phrases]) * self._sense_weights[entries]
        np.maximum.at(values, self.lexicon.concept[entries], weights)
        return values

    @cached_property
    def sizes(self) -> Array:
        """How many senses each phrase of the profiles has."""
        return np.array([len(self.lexicon.phrases.find(phrase)) for phrase in self._counts], int)

    @cached_property
    def _counts(self) -> dict[str, int]:
        return dict(zip(self.lexicon.phrases.take(self.profiles.entry), self.profiles.count.tolist(), strict=True))

    @cached_property
    def _sense_weights(self) -> Array:
        group = np.cumsum(firsts(np.array(self.lexicon.phrases.all, object))) * 256 + self.lexicon.pos
        order = np.argsort(group, kind="stable")
        place = np.empty(len(order), int)
        place[order] = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        return _sense_weight(place)

    @cached_property
    def _usual(self) -> Array:
        """What the vectors of all sentences share, and so says nothing of any term."""
        assert self.embedded is not None
        rows = spread(np.arange(len(self.corpus)), 200)
        sample = [_MASK, *(f"{_MASK} {sentence[:150]}" for sentence in self.corpus.sentences.take(rows))]
        return self.embedded.vectors(sample, keep=True).mean(axis=0)


def masked_sentences(term: Term, most: int) -> list[str]:
    """The words around the term in some of its sentences, without the term itself."""
    mention, masked = pattern(term.label, term.pos), []
    for row in spread(np.arange(len(term.sentences)), most):
        left, _, right = mention.sub(_MASK, term.sentences[row]).partition(_MASK)
        masked.append(" ".join([*left.split()[-9:], _MASK, *right.split()[:9]]))
    return masked


def _stacked(of_terms: Sequence[Mapping[str, Any]]) -> dict[str, Array]:
    return {name: np.array([each[name] for each in of_terms], np.float32) for name in of_terms[0]}


def _sense_weight(order: Array | int) -> Array:
    return np.asarray(1 / (1 + 0.15 * order))
