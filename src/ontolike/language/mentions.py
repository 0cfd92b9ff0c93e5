"""Find the words, phrases and names of a parsed sentence that stand for something."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ontolike.language.concordance import inflections
from ontolike.language.knowledge import Knowledge
from ontolike.language.lexicon import FUNCTION_WORDS, words
from ontolike.language.meanings import Attribute
from ontolike.language.parsing import Parse

RELATIVE = frozenset(("who", "whom", "which", "that", "whose", "where"))
_PERSONAL = frozenset(("i", "me", "my", "we", "us", "our", "you", "your", "he", "him", "his", "she", "her", "someone"))
_NUMERIC = frozenset(("CARDINAL", "ORDINAL", "QUANTITY", "PERCENT", "MONEY", ""))
_NOMINAL = frozenset(("nsubj", "nsubjpass", "dobj", "pobj", "attr", "appos"))
_MOST_SENSES = 8
_LONGEST = 12  # tokens


@dataclass(slots=True, eq=False)
class Node:
    """An instance in the making."""

    token: int  # its head
    first: int
    last: int
    pos: str
    word: str
    senses: list[int]
    concept: int = -1
    negated: bool = False
    roles: list[tuple[str, Node]] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)


@lru_cache(maxsize=1 << 16)
def _key(token: str) -> str:
    return " ".join(words(token))


class Finder:
    """`names` is the user's part of the onomasticon. `unknown` are terms to treat as if the ontology lacked them."""

    def __init__(self, knowledge: Knowledge, names: Mapping[str, int], unknown: Iterable[str]) -> None:
        self.knowledge, self.lexicon = knowledge, knowledge.lexicon
        self.is_instance = knowledge.ontology.is_instance.tolist()
        self.given = {_key(name): (name, [concept]) for name, concept in names.items()}
        for term in unknown:
            *start, last = words(term) or [term]
            forms = inflections(last) + ([] if start else inflections(last, "v"))
            self.given |= {" ".join([*start, form]): (term, []) for form in forms}
        self.openings = {" ".join(key.split()[:i]) for key in self.given for i in range(1, key.count(" ") + 1)}

    def nodes(self, parse: Parse) -> list[Node | None]:
        """For each token the node that covers it."""
        keys = list(map(_key, parse.words))
        covering: list[Node | None] = [None] * len(keys)
        start = 0
        while start < len(keys):
            node = keys[start] and (self._phrase(parse, keys, start) or self._word(parse, keys, start))
            if node:
                covering[node.first : node.last + 1] = [node] * (node.last + 1 - node.first)
            start = node.last + 1 if node else start + 1
        return covering

    def _phrase(self, parse: Parse, keys: list[str], start: int) -> Node | None:
        """The longest of a name or term that was given, a phrase of the lexicon, and a named entity."""
        phrase, found, openings = keys[start], None, self.lexicon.openings
        for last in range(start, min(start + _LONGEST, len(keys))):
            if last > start:
                if not keys[last]:
                    if parse.words[last] in "-/":
                        continue
                    break
                phrase = f"{phrase} {keys[last]}"
            if given := self.given.get(phrase):
                head = _head(parse, start, last)
                pos = "name" if given[1] else "v" if parse.pos[head] == "VERB" else "n"
                found = Node(head, start, last, pos, *given)
            elif last > start and keys[last] not in FUNCTION_WORDS and (senses := self.lexicon.senses(phrase, "n")):
                head = _head(parse, start, last)
                loose = keys[start] in FUNCTION_WORDS or parse.tags[head] in ("VBD", "VBZ", "VBP", "CD")
                if not loose and not any(key in self.given for key in keys[start : last + 1]):
                    found = self._noun(parse, head, start, last, phrase, senses)
            if phrase not in openings and phrase not in self.openings:
                break
        if parse.pos[start] != "PROPN" or (found and (not found.senses or found.pos == "name")):
            return found
        last, type = start, parse.entities[start]
        while last + 1 < len(keys) and parse.pos[last + 1] == "PROPN" and parse.entities[last + 1] == type:
            if keys[last + 1] in self.given:
                break
            last += 1
        if type in _NUMERIC or (found and found.last >= last):
            return found
        senses = self.lexicon.senses(keys[start], "n") if last == start else []
        if senses and type != "PERSON" and not any(self.is_instance[sense] for sense in senses):
            return None
        kind = self.knowledge.entity(type)
        # A known name stands for its instance, unless it is only the surname of somebody else.
        senses = [sense for sense in senses if self.is_instance[sense] and type != "PERSON"] or (
            senses
            if senses and (kind < 0 or not start) and not any(map(self.is_instance.__getitem__, senses))
            else [kind][: kind >= 0]
        )
        return Node(_head(parse, start, last), start, last, "name", " ".join(parse.words[start : last + 1]), senses)

    def _word(self, parse: Parse, keys: list[str], token: int) -> Node | None:
        key, pos, lemma = keys[token], parse.pos[token], _key(parse.lemmas[token])
        if pos == "PRON":
            if key in RELATIVE or parse.deps[token] == "expl":
                return None
            person = self.knowledge.entity("PERSON") if key in _PERSONAL else -1
            return Node(token, token, token, "pronoun", key, [person][: person >= 0])
        if pos == "VERB":
            for particle in range(token + 1, min(token + 4, len(keys))):
                phrasal = f"{lemma} {keys[particle]}"
                if parse.deps[particle] == "prt" and parse.heads[particle] == token and self.lexicon.rows(phrasal, "v"):
                    lemma = phrasal
            senses = self.lexicon.senses(lemma, "v") or self.lexicon.senses(key, "v")
            return Node(token, token, token, "v", lemma, senses[:_MOST_SENSES])
        if pos in ("NOUN", "PROPN") or (pos in ("ADJ", "X") and parse.deps[token] in _NOMINAL):
            senses = self.lexicon.senses(lemma, "n") or self.lexicon.senses(key, "n")
            return self._noun(parse, token, token, token, lemma or key, senses)
        return None

    def _noun(self, parse: Parse, head: int, first: int, last: int, word: str, senses: list[int]) -> Node:
        """An instance is meant only by a capital, and by a capital within the sentence it is meant if there is one."""
        instances = [sense for sense in senses if self.is_instance[sense]]
        if instances and parse.pos[head] == "PROPN":
            return Node(head, first, last, "name", " ".join(parse.words[first : last + 1]), instances[:_MOST_SENSES])
        common = [sense for sense in senses if sense not in instances] if instances else senses
        return Node(head, first, last, "n", word, (common or senses)[:_MOST_SENSES])


def _head(parse: Parse, first: int, last: int) -> int:
    heads = parse.heads
    return next(
        token for token in range(last, first - 1, -1) if heads[token] == token or not first <= heads[token] <= last
    )
