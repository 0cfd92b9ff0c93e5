"""Text to meaning representations: choose each word's sense, and say what an unknown word must be."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ontolike.errors import OptionError, blaming, require_whole
from ontolike.kernels.threads import Progress
from ontolike.language.concordance import singular
from ontolike.language.knowledge import knowledge_of
from ontolike.language.meanings import Analysis, Instance, Meaning, read_meanings
from ontolike.language.mentions import Finder, Node
from ontolike.language.parsing import Parse, parses
from ontolike.language.roles import HAS, OF, Sentence
from ontolike.model.ontology import Ontology
from ontolike.readers.corpus import Corpus, CorpusSource, read_corpus

if TYPE_CHECKING:
    from ontolike.readers.tables import TableSource

# What speaks for a sense. Each place further down the lexicon's order costs _ORDER.
_ORDER, _SHARED_WORD, _LINK, _RESTRICTION, _USUAL, _EVENT = 0.4, 0.7, 0.7, 2.5, 0.9, 1.5
_MOST_ALLOWED = 12  # concepts in a constraint


def analyze(
    ontology: Ontology,
    text: CorpusSource,
    *,
    names: Mapping[str, str] | TableSource | None = None,
    corrections: Any = None,
    store: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """The meaning of each sentence of a string, of several, or of the file, folder or archive at a Path.

    names: proper names with their concepts, as a mapping or a table of name and concept.
    corrections: the JSON of an earlier analysis, edited; its sentences are taken as they stand.
    store: a file that keeps the parses; by default one in the cache.
    """
    corpus = read_corpus([text] if isinstance(text, str) else text)
    analyser = Analyser(ontology, corpus, names=names, corrections=corrections, store=store, threads=threads)
    return Analysis(ontology, list(analyser.meanings(corpus.sentences.all, progress=progress)))


class Analyser:
    def __init__(
        self,
        ontology: Ontology,
        corpus: Corpus | None,
        *,
        names: Mapping[str, str] | TableSource | None = None,
        corrections: Any = None,
        store: str | os.PathLike[str] | None = None,
        threads: int | None = None,
    ) -> None:
        if not isinstance(ontology, Ontology):
            raise OptionError("Give the result of load() first, and then the text.")
        if threads is not None:
            require_whole("threads", threads)
        self.ontology, self.knowledge = ontology, knowledge_of(ontology)
        self.store, self.threads = store, threads
        self.names = {} if names is None else _read_names(names, ontology)
        given = [read_meanings(json.loads(text), ontology, name) for name, text in (corpus.analyses if corpus else ())]
        given += [] if corrections is None else [read_meanings(corrections, ontology)]
        self.corrections = {meaning.text: meaning for analysis in given for meaning in analysis}

    def meanings(
        self, sentences: Sequence[str], *, unknown: Iterable[str] = (), progress: Progress | None = None
    ) -> Iterator[Meaning]:
        """`unknown` are terms to read as if the ontology lacked them."""
        finder = Finder(self.knowledge, self.names, unknown)
        fresh = parses([each for each in sentences if each not in self.corrections], self.store, progress, self.threads)
        for sentence in sentences:
            yield self.corrections.get(sentence) or self.meaning(sentence, next(fresh), finder)
        next(fresh, None)  # lets it report the end and close the store

    def meaning(self, text: str, parse: Parse, finder: Finder) -> Meaning:
        nodes = Sentence(self.knowledge, parse, finder.nodes(parse)).link()
        present = set(nodes)
        for node in nodes:
            node.roles = [pair for pair in node.roles if pair[1] in present]
        self._choose_senses(nodes, parse)
        for node in nodes:
            self._settle_roles(node)
        return Meaning(text, self._instances(nodes, parse))

    def _choose_senses(self, nodes: list[Node], parse: Parse) -> None:
        """First by context alone, then by how well each event and its fillers suit each other."""
        knowledge = self.knowledge
        context = {singular(lemma.lower()) for lemma in parse.lemmas}
        likely = {node.senses[0] for node in nodes if node.senses}
        scores: dict[Node, list[float]] = {}
        for node in nodes:
            if len(node.senses) > 1:
                others, around = context - {node.word}, likely - {node.senses[0]}
                scores[node] = [
                    _SHARED_WORD * len(knowledge.signature(sense) & others)
                    + _LINK * (not around.isdisjoint(knowledge.linked(sense)))
                    + _EVENT * (node.pos == "v" and knowledge.is_a(sense, "event"))
                    - _ORDER * order
                    for order, sense in enumerate(node.senses)
                ]
            elif node.senses:
                node.concept = node.senses[0]
        for node in sorted(nodes, key=lambda each: each.pos != "v"):
            if node in scores:
                own = scores[node]
                for role, filler in node.roles:
                    if knowledge.property(role) >= 0:
                        for i, sense in enumerate(node.senses):
                            own[i] += max(self._fits(knowledge.allowed(sense, role), filler), default=0)
                node.concept = node.senses[own.index(max(own))]
            for role, filler in node.roles:
                if filler in scores:
                    allowed = self._allowed(node, role)
                    weight = 1 if allowed else _USUAL / _RESTRICTION
                    fits = self._fits(allowed or knowledge.usual(role), filler)
                    for i, fit in enumerate(fits):
                        scores[filler][i] += weight * fit
                    filler.concept = filler.senses[scores[filler].index(max(scores[filler]))]

    def _fits(self, allowed: frozenset[int], filler: Node) -> list[float]:
        return [_RESTRICTION * self.knowledge.suits(allowed, sense) for sense in filler.senses] if allowed else []

    def _allowed(self, node: Node, role: str) -> frozenset[int]:
        if node.concept >= 0:
            return self.knowledge.allowed(node.concept, role)
        return self.knowledge.through_property(node.word, role) if node.pos == "v" else frozenset()

    def _settle_roles(self, node: Node) -> None:
        """Some roles depend on what their fillers turned out to be."""
        knowledge, settled = self.knowledge, []
        for role, filler in node.roles:
            if role == HAS:
                owner = node.pos in ("name", "pronoun") or knowledge.is_a(node.concept, "animate")
                if not knowledge.has_part(node.concept, filler.concept) and (
                    owner or knowledge.is_a(filler.concept, "animate")
                ):
                    filler.roles.append(("possessor", node))
                    continue
                counted = any(each.property == "count" for each in filler.attributes)
                told = node.concept >= 0 or counted or knowledge.has_part(node.concept, filler.concept)
                role = "part" if told else HAS
            elif role == OF and knowledge.has_part(filler.concept, node.concept):
                filler.roles.append(("part", node))
                continue
            elif role == OF and knowledge.is_a(filler.concept, "person"):
                role = "possessor"
            elif role == "instrument" and knowledge.is_a(filler.concept, "person"):
                role = "accompanier"
            elif role == "location" and knowledge.is_a(filler.concept, "time"):
                role = "time"
            settled.append((role, filler))
        node.roles = settled

    def _instances(self, nodes: list[Node], parse: Parse) -> list[Instance]:
        names, counts = self.ontology.names, dict[str, int]()
        made: dict[Node, Instance] = {}
        for node in nodes:
            known = node.concept >= 0
            stem = (known and names.labels.all[node.concept]) or node.word
            counts[stem] = counts.get(stem, 0) + 1
            span = parse.starts[node.first], parse.starts[node.last] + len(parse.words[node.last])
            concept = names.ids.all[node.concept] if known else None
            made[node] = Instance(
                f"{stem}-{counts[stem]}", concept, node.word, node.pos, span, node.negated, {}, node.attributes
            )
        for node, instance in made.items():
            for role, filler in node.roles:
                instance.roles.setdefault(role, []).append(made[filler].id)
                if filler.concept < 0 and filler.pos != "pronoun" and role not in ("is_a", "part"):
                    allowed = self._allowed(node, role) or self.knowledge.usual(role)
                    if 0 < len(allowed) <= _MOST_ALLOWED:
                        made[filler].constraints[f"{role} of {instance.id}"] = [
                            names.ids[each] for each in sorted(allowed)
                        ]
        return list(made.values())


def _read_names(source: Mapping[str, str] | TableSource, ontology: Ontology) -> dict[str, int]:
    if isinstance(source, Mapping):
        return {name: ontology.number(concept) for name, concept in source.items()}
    from ontolike.readers.tables import read_table

    columns = {"name": ["label", "term"], "concept": ["type", "class", "id", "parent"]}
    found = {}
    for row in read_table(source).pick(columns, is_data=lambda row: row[1] in ontology).iter_rows(named=True):
        with blaming(row):
            found[row["name"] or ""] = ontology.number(row["concept"] or "")
    return found
