"""Read roles and attributes off the dependencies of a sentence."""

from __future__ import annotations

from ontolike.language.amounts import MEASURED, PROPERTY_NOUNS, UNITS, Amount, amount
from ontolike.language.knowledge import Knowledge
from ontolike.language.meanings import Attribute
from ontolike.language.mentions import RELATIVE, Node
from ontolike.language.parsing import Parse

HAS, OF = "has", "of"  # a part or a possession, which is settled once the senses are

_PLACES = ("in", "at", "on", "near", "inside", "under", "within", "above", "behind", "beside", "across", "throughout")
_PREPOSITIONS = dict.fromkeys(_PLACES, "location") | dict.fromkeys(("to", "into", "onto", "toward"), "destination")
_PREPOSITIONS |= {"with": "instrument", "from": "source", "for": "beneficiary", "about": "topic", "during": "time"}
_PREPOSITIONS |= {"through": "path", "by": "instrument"}
# Verbs that are a relation between their subject and object rather than an event.
_RELATIONS = {"have": HAS, "lack": HAS, "contain": "part", "comprise": "part", "consist": "part", "be": "is_a"}
_RELATIONS |= {"own": "owns", "possess": "owns"}
_QUANTIFYING = frozenset(("many", "other", "several", "such", "few", "more", "most", "same", "own", "much", "first"))
_SUBJECTS = ("nsubj", "nsubjpass")


class Sentence:
    def __init__(self, knowledge: Knowledge, parse: Parse, nodes: list[Node | None]) -> None:
        self.knowledge, self.parse, self.nodes = knowledge, parse, nodes
        self.lemmas = [lemma.lower() for lemma in parse.lemmas]
        self.below: list[dict[str, list[int]]] = [{} for _ in nodes]
        for token, (head, dep) in enumerate(zip(parse.heads, parse.deps, strict=True)):
            above = nodes[head]
            # What depends on any word of a phrase depends on the phrase.
            if head != token and not (above and above is nodes[token]):
                self.below[above.token if above else head].setdefault(dep, []).append(token)
        self.measures: dict[int, tuple[Amount, str, str]] = {}  # by the unit's token: amount, unit and property

    def link(self) -> list[Node]:
        """The nodes that remain, with their roles and attributes."""
        parse, nodes = self.parse, self.nodes
        for token, below in enumerate(self.below):
            if below and ("nummod" in below or "nmod" in below or "quantmod" in below):
                self._number(token)
        for token, pos in enumerate(parse.pos):
            node = nodes[token]
            if (node.token == token and node.pos == "v") if node else pos == "AUX" and parse.deps[token][:3] != "aux":
                self._clause(token)
        for token, node in enumerate(nodes):
            if node and node.token == token and node.pos != "v" and self.below[token]:
                self._noun_phrase(node)
        return [node for token, node in enumerate(nodes) if node and node.token == token]

    def _number(self, token: int) -> None:
        parse, below, node = self.parse, self.below[token], self.nodes[token]
        signs = [each for each in below.get("nmod", []) + below.get("quantmod", []) if parse.words[each] in "$€£"]
        numbers = [token] if signs else below.get("nummod")
        if not numbers:
            return
        first = min(self._leftmost(number) for number in numbers)
        last = token if signs else max(token - 1, numbers[-1])
        # The parser often hangs the lower end of a range elsewhere.
        ranged = first > 1 and parse.pos[first - 2] == "NUM" and parse.words[first - 1] in ("and", "to", "-", "\u2013")
        starts = [first - 2] * ranged + [first, numbers[-1]]
        texts = (" ".join(parse.words[start : last + 1]).strip("- ") for start in starts)
        value = next((value for value in map(amount, texts) if value is not None), None)
        word = parse.words[signs[0] if signs else token]
        unit = UNITS.get(word) or UNITS.get(word.lower()) or UNITS.get(self.lemmas[token])
        if value is None:
            return
        if unit and not (unit[0] == "ft" and self.lemmas[parse.heads[token]] in ("have", "with")):
            self.measures[token] = (value, *unit)
            if node and node.first == node.last:
                self.nodes[token] = None
        elif node:
            node.attributes.append(Attribute("count", value))

    def _leftmost(self, token: int) -> int:
        return min(
            [token, *(self._leftmost(each) for some in self.below[token].values() for each in some if each < token)]
        )

    def _clause(self, verb: int) -> None:
        below, lemma, node = self.below[verb], self.lemmas[verb], self.nodes[verb]
        subjects, passive = self._subjects(verb)
        objects = self._objects(verb)
        negated = self._is_negated(verb) or any(map(self._is_denied, subjects))
        bearers = self._fillers(subjects)
        phrases = self._prepositions(verb)
        measured = [*objects, *below.get("npadvmod", ()), *(each for _, some in phrases for each in some)]
        measured = [each for each in measured if each in self.measures]
        for bearer in bearers:
            for adjective in self._joined(below.get("acomp", [])):
                self._describe(bearer, adjective, negated)
        if lemma in MEASURED and measured and not passive:
            for bearer in bearers:
                self._measure(bearer, measured, MEASURED[lemma], negated)
            self.nodes[verb] = None
        elif (
            node and node.word in ("make", "compose") and passive and any(word in ("of", "from") for word, _ in phrases)
        ):
            made_of = [each for word, some in phrases if word in ("of", "from") for each in some]
            self._relate(bearers, "material" if lemma == "make" else "part", made_of, negated)
            self.nodes[verb] = None
        elif lemma in _RELATIONS and not passive and (objects or lemma in ("be", "consist")):
            objects = objects or [each for word, some in phrases if word == "of" for each in some]
            self._relate(bearers, _RELATIONS[lemma], objects, negated != (lemma == "lack"))
            for word, some in phrases if lemma == "be" else ():
                self._relate(bearers, self._role(word, some), some, negated)
            self.nodes[verb] = None
        elif node:
            node.negated = negated or (bool(objects) and all(map(self._is_denied, objects)))
            agents = [each for by in below.get("agent", ()) for each in self._joined(self.below[by].get("pobj", []))]
            _add(node, "theme" if passive else "agent", bearers)
            _add(node, "agent", self._fillers(agents))
            _add(node, "theme", self._fillers([*objects, *below.get("xcomp", ()), *below.get("ccomp", ())]))
            for dative in below.get("dative", ()):
                _add(node, "beneficiary", self._fillers(self._joined(self.below[dative].get("pobj", [dative]))))
            for word, some in phrases:
                _add(node, self._role(word, some), self._fillers(some))
            for each in below.get("advmod", ()):
                if self.lemmas[each] == "where":
                    _add(node, "location", self._fillers([each]))
            self._measure(node, measured, "", False)
            if (
                lemma == "use"
                and self.parse.deps[verb] in ("advcl", "xcomp")
                and (main := self.nodes[self.parse.heads[verb]])
            ):
                _add(main, "instrument", self._fillers(objects))

    def _subjects(self, verb: int) -> tuple[list[int], bool]:
        """The tokens that are a verb's subject, said or understood, and whether it is passive."""
        parse, below = self.parse, self.below[verb]
        head, dep = parse.heads[verb], parse.deps[verb]
        passive = "auxpass" in below or "nsubjpass" in below or "agent" in below
        if said := [each for kind in _SUBJECTS for each in below.get(kind, ())]:
            return self._joined(said), passive
        bare_participle = parse.tags[verb] == "VBN" and "aux" not in below and "dobj" not in below
        if dep in ("acl", "relcl", "amod"):
            return [head], passive or bare_participle
        if dep == "xcomp" and "dobj" in self.below[head] and self.lemmas[head] != "use":
            return self.below[head]["dobj"], passive
        if dep in ("conj", "xcomp", "advcl"):
            subjects, above = self._subjects(head)
            return subjects, passive or (bare_participle and (above or dep != "conj"))
        return [], passive

    def _objects(self, verb: int) -> list[int]:
        below = self.below[verb]
        if said := below.get("dobj") or below.get("attr"):
            return self._joined(said)
        subjects = below.get("nsubj")
        # In `the bread that she baked` the object is the noun outside, whether or not `that` is there.
        if self.parse.deps[verb] == "relcl" and subjects and not self._has_relative(verb):
            return [self.parse.heads[verb]]
        # In `washed and dried the cups` the object is said once.
        later = [each for each in below.get("conj", ()) if each == verb + 2]
        return self._joined(self.below[later[0]].get("dobj", [])) if later else []

    def _has_relative(self, verb: int) -> bool:
        """Whether a relative pronoun has some role in a clause already."""
        start = self.parse.heads[verb] + 1
        return any(self.lemmas[each] in RELATIVE and self.parse.deps[each] != "mark" for each in range(start, verb))

    def _noun_phrase(self, node: Node) -> None:
        below = self.below[node.token]
        modifiers = [*below.get("amod", ()), *below.get("compound", ()), *below.get("nmod", ())]
        for each in self._joined(modifiers):
            if each in self.measures:
                self._measure(node, [each], "", False)
            elif other := self.nodes[each]:
                _add(node, "modifier", [other][: other.pos != "v"])
            else:
                self._describe(node, each, False)
        _add(node, "is_a", self._fillers(below.get("appos", [])))
        for owner in self._fillers(below.get("poss", [])):
            _add(owner, HAS, [node])
        governor = self.parse.heads[node.token]
        event = self.nodes[self.parse.heads[governor]] if self.lemmas[governor] == "with" else None
        for word, some in self._prepositions(node.token):
            if event and event.pos == "v" and word in _PLACES:  # `cut it with a knife in the kitchen`
                _add(event, self._role(word, some), self._fillers(some))
            elif word in ("with", "without"):
                self._relate([node], HAS, some, word == "without")
            elif word == "as":
                for example in self._fillers(some):
                    _add(example, "is_a", [node])
            else:
                _add(node, OF if word == "of" else self._role(word, some), self._fillers(some))

    def _relate(self, bearers: list[Node], role: str, tokens: list[int], negated: bool) -> None:
        """A relation has no instance of its own to be negated, so its filler is."""
        for token in tokens:
            amounts = [each for word, some in self._prepositions(token) for each in some if each in self.measures]
            if amounts and self.lemmas[token] in PROPERTY_NOUNS:
                for bearer in bearers:
                    self._measure(bearer, amounts, self.lemmas[token], negated)
                self.nodes[token] = None
            for filler in self._fillers([token]):
                filler.negated = negated or self._is_denied(token)
                for bearer in bearers:
                    _add(*((filler, "possessor", [bearer]) if role == "owns" else (bearer, role, [filler])))

    def _describe(self, node: Node, adjective: int, negated: bool) -> None:
        lemma, below = self.lemmas[adjective], self.below[adjective]
        if measured := [each for some in below.values() for each in some if each in self.measures]:
            self._measure(node, measured, MEASURED.get(lemma, ""), negated)
        elif self.parse.pos[adjective] == "ADJ" and lemma not in _QUANTIFYING:
            node.attributes.append(Attribute(self.knowledge.quality(lemma), lemma, None, negated or "neg" in below))

    def _measure(self, node: Node, tokens: list[int], property: str, negated: bool) -> None:
        for value, unit, usual in map(self.measures.__getitem__, tokens):
            node.attributes.append(Attribute(property or usual, value, unit, negated))

    def _prepositions(self, token: int) -> list[tuple[str, list[int]]]:
        found = self._joined(self.below[token].get("prep", []))
        return [(self.lemmas[each], self._joined(self.below[each].get("pobj", []))) for each in found]

    def _role(self, preposition: str, tokens: list[int]) -> str:
        if tokens and self.parse.entities[tokens[0]] in ("DATE", "TIME"):
            return "time"
        return _PREPOSITIONS.get(preposition, preposition)

    def _joined(self, tokens: list[int]) -> list[int]:
        """With everything that `and` and `or` join to them."""
        found = list(tokens)
        for token in found:
            found += self.below[token].get("conj", ())
        return found

    def _fillers(self, tokens: list[int]) -> list[Node]:
        """A relative pronoun stands for the noun that its clause describes."""
        found, parse = [], self.parse
        for token in tokens:
            if self.nodes[token] is None and self.lemmas[token] in RELATIVE:
                while parse.deps[token] not in ("relcl", "ROOT"):
                    token = parse.heads[token]
                if parse.deps[token] == "ROOT":
                    continue
                token = parse.heads[token]
            if node := self.nodes[token]:
                found.append(node)
        return found

    def _is_negated(self, verb: int) -> bool:
        below, parse = self.below[verb], self.parse
        if "neg" in below:
            return self.lemmas[min(below["neg"][0] + 1, len(self.lemmas) - 1)] != "only"
        if any(self.lemmas[each] == "neither" for each in below.get("preconj", ())):
            return True
        if parse.deps[verb] != "conj" or "aux" in below or any(kind in below for kind in _SUBJECTS):
            return False
        # `Does not eat or drink` denies both; `does not eat but drinks` does not.
        head = parse.heads[verb]
        return any(self.lemmas[each] in ("or", "nor") for each in self.below[head].get("cc", ())) and self._is_negated(
            head
        )

    def _is_denied(self, noun: int) -> bool:
        below, parse = self.below[noun], self.parse
        words = [self.lemmas[each] for kind in ("det", "preconj", "neg") for each in below.get(kind, ())]
        if not words and parse.deps[noun] == "conj":
            head = parse.heads[noun]
            return any(
                self.lemmas[each] in ("or", "nor") for each in self.below[head].get("cc", ())
            ) and self._is_denied(head)
        return bool({"no", "neither", "not"} & {*words}) or self.lemmas[noun] in ("nobody", "nothing", "none")


def _add(node: Node, role: str, fillers: list[Node]) -> None:
    node.roles += [(role, filler) for filler in fillers if filler is not node and (role, filler) not in node.roles]
