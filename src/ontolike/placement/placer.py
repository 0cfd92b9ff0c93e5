"""Where does a new term belong? `placer` answers from its name, definition, frame and sentences."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from ontolike.errors import OptionError, not_one_of, require_whole
from ontolike.kernels.threads import Progress
from ontolike.language import parsing
from ontolike.language.analyser import Analyser
from ontolike.language.concordance import Concordance, concordance_of, pattern, spread
from ontolike.language.lexicon import lexicon_of, words
from ontolike.measures.embeddings import chosen_model, watched
from ontolike.measures.making import measure
from ontolike.measures.measure import Measure
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.placement import patterns, proposals, senses, verdicts
from ontolike.placement.candidate import as_query, candidate_frame
from ontolike.placement.learner import Learner
from ontolike.placement.proposals import FrameValue, Place, Proposal
from ontolike.placement.terms import Case, Term, read_examples, read_terms
from ontolike.readers import corpus_wikipedia
from ontolike.readers.corpus import Corpus, CorpusSource, read_corpus

if TYPE_CHECKING:
    from ontolike.readers.tables import TableSource

METHODS = ("learned", "frame", "ontosearch")

_MOST_SENTENCES = 600  # of one term, before they are split into senses
_FEWEST_VALUES = 5  # of a frame from sentences, for the paper's methods to recommend a place
_TERMS_AT_ONCE = 256
_notes = logging.getLogger("ontolike")


def placer(
    ontology: Ontology,
    corpus: CorpusSource | None = None,
    examples: TableSource | None = None,
    *,
    method: str = "learned",
    embeddings: bool | str | None = None,
    wikipedia: bool | str = False,
    names: Mapping[str, str] | TableSource | None = None,
    corrections: Any = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Placer:
    """Make a placer. It trains itself when it is first asked, by hiding concepts of this ontology.

    corpus: where to find a term's sentences: a path, or a list of texts.
    examples: terms that were placed well: a table of label, definition, parent and optionally pos and relation.
    method: "learned", or the second paper's "frame" or "ontosearch".
    embeddings: a model's name or folder, True or False. By default they are used if the text extra is installed.
    wikipedia: whether to send each term to Wikipedia and gather sentences; or the address of another wiki's API.
    names, corrections, store: as for `analyze`.
    progress: is told how much of each long step is done, and of how much. It may raise to cancel.
    """
    read = None if corpus is None else read_corpus(corpus)
    analyser = Analyser(ontology, read, names=names, corrections=corrections, store=store)
    if method not in METHODS:
        raise not_one_of("method", method, METHODS)
    if method != "learned" and examples is not None:
        raise OptionError(f"The method {method} learns nothing from examples. Leave one of them out.")
    cases = (
        []
        if examples is None
        else [replace(each, term=_with_pos(ontology, each.term)) for each in read_examples(examples, ontology)]
    )
    model = chosen_model(embeddings) if method == "learned" else None
    api = corpus_wikipedia.API if wikipedia is True else wikipedia or None
    return Placer(analyser, read, api, cases, method, model, progress)


@dataclass(eq=False, repr=False)
class Placer:
    analyser: Analyser
    corpus: Corpus | None
    wiki: str | None  # the address of its API
    examples: Sequence[Case]
    method: str
    model: str | None  # of embeddings
    progress: Progress | None

    @property
    def ontology(self) -> Ontology:
        return self.analyser.ontology

    def __repr__(self) -> str:
        return f"<Placer by {self.method} in {self.ontology!r}>"

    def place(
        self,
        label: str,
        definition: str | None = None,
        texts: CorpusSource | None = None,
        frame: Frame | Mapping[str, Any] | None = None,
        pos: str | None = None,
        k: int = 10,
    ) -> pl.DataFrame:
        """The k likeliest places: id, label, relation (same or child), score, recommended and evidence.

        Where the sentences show several senses, their places take turns, and `evidence` names the sense.
        """
        found = self.propose(label, definition, texts, frame, pos, k, frames=False)
        if len(found) == 1:
            return found[0].table()
        turns = sorted((rank, each.sense, place) for each in found for rank, place in enumerate(each.places))
        rows: dict[str, Place] = {}
        for _, sense, place in turns:
            rows.setdefault(place.id, replace(place, evidence=f"sense {sense} of {len(found)}; {place.evidence}"))
        return proposals.table(list(rows.values())[:k])

    def propose(
        self,
        label: str,
        definition: str | None = None,
        texts: CorpusSource | None = None,
        frame: Frame | Mapping[str, Any] | None = None,
        pos: str | None = None,
        k: int = 10,
        *,
        frames: bool = True,
    ) -> list[Proposal]:
        """One proposal for each sense, with k places. With `frames` and spaCy, each has its candidate frame."""
        given = frame if frame is None or isinstance(frame, Frame) else Frame(frame)
        term = Term(label, definition, pos, given if given and given.properties else None)
        if texts is not None:
            mention = pattern(term.label, term.pos)
            term = replace(term, sentences=tuple(dict.fromkeys(filter(mention.search, read_corpus(texts)))))
            if not term.sentences:
                _notes.warning("None of the texts mentions %r.", term.label)
        return list(self.propose_all([term], k, frames=frames))

    def propose_all(
        self, terms: TableSource | Iterable[Term | str], k: int = 10, *, frames: bool = True
    ) -> Iterator[Proposal]:
        """For a table of label, definition and pos, or a list of names; in its order, and faster than one by one."""
        require_whole("k", k)
        is_table = isinstance(terms, str | os.PathLike) or hasattr(terms, "columns")
        given: Any = terms
        listed = read_terms(given) if is_table else [each if isinstance(each, Term) else Term(each) for each in given]
        return self._proposals(listed, k, frames)

    def discover(self, k: int = 20, *, min_count: int = 2) -> pl.DataFrame:
        """The corpus's most frequent terms that the ontology lacks: label, count and an example."""
        from ontolike.placement.discovery import discover

        if self.corpus is None:
            raise OptionError("Discovering terms needs a corpus. Name one with corpus= or --corpus.")
        return discover(self.analyser, self.corpus, self._concordance, k, min_count)

    def sentences(self, term: Term) -> list[str]:
        """A term's own, and those of the corpus and the wiki that mention it; of many, an even sample."""
        found, mention = list(term.sentences), pattern(term.label, term.pos)
        if self.corpus is not None:
            rows = self._concordance.sentences_at(self._concordance.find(term.label, term.pos))
            found += filter(mention.search, self.corpus.sentences.take(spread(rows, _MOST_SENTENCES)))
        if self.wiki:
            found += corpus_wikipedia.gather(term.label, mention, self.wiki, self.progress)
        return spread(np.array(list(dict.fromkeys(found)), object), _MOST_SENTENCES).tolist()

    @cached_property
    def learner(self) -> Learner:
        return Learner(self.ontology, self.corpus, self.examples, self.model, self.progress)

    def _proposals(self, terms: list[Term], k: int, frames: bool) -> Iterator[Proposal]:
        for start in range(0, len(terms), _TERMS_AT_ONCE):
            with watched(self.progress):
                split = [self._senses(term) for term in terms[start : start + _TERMS_AT_ONCE]]
                flat = [(term, number, share) for each in split for number, (term, share) in enumerate(each, 1)]
                some = [term for term, _, _ in flat]
                made = (
                    self._learned(some, k) if self.method == "learned" else [self._by_measure(each, k) for each in some]
                )
            for (term, number, share), proposal in zip(flat, made, strict=True):
                framed = frames and term.sentences and not proposal.frame and parsing.installed()
                frame = candidate_frame(self.analyser, term) if framed else proposal.frame
                yield replace(proposal, sense=number, share=share, frame=frame, sentences=term.sentences)

    def _senses(self, term: Term) -> list[tuple[Term, float]]:
        """A definition or a frame describes one sense, so then only the sentences that suit it best are kept."""
        term = replace(_with_pos(self.ontology, term), sentences=tuple(self.sentences(term)))
        if not term.sentences:
            return [(term, 1.0)]
        found = senses.split(term, self.learner.usage if self.model else None)
        if len(found) > 1 and (term.definition or term.frame):
            return [max(found, key=lambda each: self.learner.usage.agreement(each[0]))]
        return found

    def _learned(self, terms: list[Term], k: int) -> list[Proposal]:
        asked = list(map(_defined, terms))
        made: dict[int, Proposal] = {}
        for kinds, group in groupby(sorted(range(len(asked)), key=lambda i: asked[i].kinds), lambda i: asked[i].kinds):
            rows = list(group)
            for row, ranked in zip(rows, self.learner.rank([Case(asked[row]) for row in rows]), strict=True):
                term = terms[row]
                named = [kind if kind in term.kinds else "a defining sentence" for kind in kinds]
                used = (*named, *["embeddings"] * bool(self.model))
                thin = verdicts.thinness(asked[row], self.learner.wording)
                places, caution = verdicts.places(self.ontology, *ranked, k, used, thin)
                made[row] = Proposal(term.label, term.definition, places, used, caution)
        return [made[row] for row in range(len(terms))]

    def _by_measure(self, term: Term, k: int) -> Proposal:
        """As in the paper: the concepts whose frames are most like the candidate's."""
        if not term.frame and not term.sentences and self.corpus is None and not self.wiki:
            raise OptionError(
                f"The method {self.method} needs a frame for {term.label!r}, or sentences that mention it."
            )
        values: tuple[FrameValue, ...] = candidate_frame(self.analyser, term) if term.sentences else ()
        query = as_query(self.ontology, self.analyser, values, term.frame)
        used = tuple(kind for kind in term.kinds if kind in ("frame", "sentences"))
        if query is None:
            caution = "thin evidence: no sentence gives a value for any of the ontology's properties"
            _notes.warning("%s: %s.", term.label, caution)
            return Proposal(term.label, term.definition, (), used, caution, frame=values)
        rows = self._measure.nearest(query, None, k + 1)
        if not term.frame and sum(map(len, query.properties.values())) < _FEWEST_VALUES:
            caution = f"thin evidence: the frame has fewer than {_FEWEST_VALUES} values"
        else:
            tied = not rows[0]["score"] or rows[0]["score"] in [row["score"] for row in rows[1:2]]
            caution = "thin evidence: no concept matches better than all others" if tied else ""
        evidence = verdicts.explained([f"similarity by {self.method}, which is no probability"], used, caution)
        places = [
            Place(row["id"], row["label"], "child", row["score"], not rank and not caution, evidence)
            for rank, row in enumerate(rows[:k])
        ]
        return Proposal(term.label, term.definition, tuple(places), used, caution or None, frame=values)

    @cached_property
    def _measure(self) -> Measure:
        return measure(self.ontology, self.method)

    @cached_property
    def _concordance(self) -> Concordance:
        assert self.corpus is not None
        return concordance_of(self.corpus)


def _defined(term: Term) -> Term:
    """A sentence that defines a term counts as its definition. Beside that, a few other uses would only add noise."""
    definition = None if term.definition else patterns.defining(term.sentences, pattern(term.label, term.pos))
    if not definition:
        return term
    enough = len(term.sentences) >= verdicts.FEWEST_SENTENCES
    return replace(term, definition=definition, sentences=term.sentences if enough else ())


def _with_pos(ontology: Ontology, term: Term) -> Term:
    """In a wordnet a term is a noun, unless its definition starts as a verb's does or it is known only as another."""
    if term.pos or not ontology.lexicon.bare:
        return term
    lexicon, name = lexicon_of(ontology), " ".join(words(term.label))
    if re.match(r"(?i)(?:\([^()]*\)\s*)*to\s", term.definition or ""):
        return replace(term, pos="v")
    return replace(term, pos=next((pos for pos in "nvar" if not term.definition and lexicon.rows(name, pos)), "n"))
