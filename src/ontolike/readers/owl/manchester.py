"""OWL's Manchester syntax: a frame for each entity, with sections of comma-separated items."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

from ontolike.model.iris import OWL, XSD
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading
from ontolike.readers.nesting import MOST_NESTING, too_deep
from ontolike.readers.owl import vocabulary as terms
from ontolike.readers.owl.statements import Expression, Statements, has_value, literal
from ontolike.readers.owl.tokens import Tokens
from ontolike.readers.owl.vocabulary import CHARACTERISTICS, THING, TYPE

T = TypeVar("T")

_FRAMES = {f"{kind.removeprefix('Named')}:": type for kind, type in terms.DECLARED.items()}
_SECTIONS = {
    "SubClassOf:": terms.SUBCLASS,
    "EquivalentTo:": terms.EQUIVALENT,
    "Types:": TYPE,
    "SameAs:": terms.SAME,
    "Domain:": terms.DOMAIN,
    "Range:": terms.RANGE,
    "SubPropertyOf:": terms.SUBPROPERTY,
    "InverseOf:": terms.INVERSE,
}
_ALIKE = {
    "EquivalentClasses:": terms.EQUIVALENT,
    "EquivalentProperties:": terms.SAME_PROPERTY,
    "SameIndividual:": terms.SAME,
}
_WITHOUT_EFFECT = {
    *("DisjointWith:", "DifferentFrom:", "HasKey:", "Rule:"),
    *("DisjointClasses:", "DisjointProperties:", "DifferentIndividuals:"),
}
_OTHERS = {"Annotations:", "Characteristics:", "SubPropertyChain:", "DisjointUnionOf:", "Facts:", "SuperClassOf:"}
_KEYWORDS = {"", "Prefix:", "Ontology:", "Import:", *_FRAMES, *_SECTIONS, *_ALIKE, *_WITHOUT_EFFECT, *_OTHERS}
_FACETS = {">=": "minInclusive", ">": "minExclusive", "<=": "maxInclusive", "<": "maxExclusive"}
_NUMBER = re.compile(r"[+-]?(?:\d+(\.\d*)?|(\.\d+))([eE][+-]?\d+)?([fF])?")
_DATATYPES = {"integer", "decimal", "float", "string"}


def read(documents: list[Document], reading: Reading) -> None:
    statements = reading.gathering(Statements)
    statements.is_owl = True
    for document in documents:
        parser = _Manchester(document, statements)
        parser.parse()
        statements.close(document, reading, parser.prefixes)


class _Manchester(Tokens):
    def __init__(self, document: Document, statements: Statements) -> None:
        super().__init__(document)
        self.prefixes[""] = f"file:///{document.file_name}#"
        self._statements = statements
        self._add = statements.add
        self._depth = 0

    def parse(self) -> None:
        subject: Expression = "_:ontology"
        kind = OWL + "Ontology"
        while self.next:
            keyword = self.take()
            if keyword == "Prefix:":
                self.declare(self.take())
            elif keyword == "Ontology:":
                subject = subject if self.next in _KEYWORDS else self._name()
                self._add(subject, TYPE, OWL + "Ontology")
                if self.next not in _KEYWORDS:
                    self._add(subject, OWL + "versionIRI", self._name())
            elif keyword == "Import:":
                self._add("_:ontology", terms.IMPORTS, self._name())
            elif keyword in _FRAMES:
                self._skip_annotations()
                subject, kind = self._description(), _FRAMES[keyword]
                if isinstance(subject, str):
                    self._add(subject, TYPE, kind)
            elif keyword in _ALIKE:
                for left, right in pairwise(self._items(self._description)):
                    self._add(left, _ALIKE[keyword], right)
            elif keyword in _WITHOUT_EFFECT:
                self._pass_over()
            elif keyword in _KEYWORDS:
                self._section(keyword, subject, kind)
            else:
                raise self.error("a keyword such as Class: or SubClassOf:", back=1)

    def _section(self, keyword: str, subject: Expression, kind: str) -> None:
        if keyword == "Annotations:":
            for property, value in self._items(self._pair):
                if isinstance(subject, str):
                    self._statements.annotate(subject, property, value)
        elif keyword == "Facts:":
            for denied, (property, value) in self._items(lambda: (self.skip("not"), self._pair())):
                self._add(subject, *((TYPE, ("not", has_value(property, value))) if denied else (property, value)))
        elif keyword == "Characteristics:":
            for name in self._items(self._characteristic):
                self._add(subject, TYPE, f"{OWL}{name}Property")
        elif keyword == "SubPropertyChain:":
            for chain in self._items(lambda: self._joined("chain", ("o",), self._atom)):
                self._add(chain, terms.SUBPROPERTY, subject)
        elif keyword == "DisjointUnionOf:":
            self._add(subject, terms.EQUIVALENT, ("or", *self._items(self._description)))
        elif keyword == "SuperClassOf:":
            for below in self._items(self._description):
                self._add(below, terms.SUBCLASS, subject)
        else:
            of_properties = keyword == "EquivalentTo:" and kind.endswith("Property")
            for item in self._items(self._description):
                self._add(subject, terms.SAME_PROPERTY if of_properties else _SECTIONS[keyword], item)

    def _items(self, item: Callable[[], T]) -> list[T]:
        found: list[T] = []
        while not found or self.skip(","):
            self._skip_annotations()
            found.append(item())
        return found

    def _skip_annotations(self) -> None:
        while self.skip("Annotations:"):
            self._nested(lambda: self._items(self._pair))

    def _pass_over(self) -> None:
        self._skip_annotations()
        while self.next not in _KEYWORDS:
            if self.take() == ",":
                self._skip_annotations()

    def _nested(self, part: Callable[[], T]) -> T:
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise too_deep(self.where(self.place))
        found = part()
        self._depth -= 1
        return found

    def _description(self) -> Expression:
        return self._joined("or", ("or",), lambda: self._joined("and", ("and", "that"), self._primary))

    def _joined(self, operator: str, words: tuple[str, ...], operand: Callable[[], Expression]) -> Expression:
        operands = [operand()]
        while self.next in words:
            self.take()
            operands.append(operand())
        return (operator, *operands) if operands[1:] else operands[0]

    def _primary(self) -> Expression:
        if self.skip("not"):
            return ("not", self._nested(self._primary))
        first, word = self._atom(), self.next
        if word not in ("some", "only", "value", "Self", "min", "max", "exactly"):
            return first
        self.take()
        if word == "Self" or (word == "some" and self.skip("Self")):
            return ("self", first)
        if word == "value":
            return has_value(first, self._value())
        if word in ("some", "only"):
            return (word, first, self._nested(self._primary))
        if not (count := self.take()).isdecimal():
            raise self.error("a whole number", back=1)
        ended = self.next in _KEYWORDS or self.next in (",", ")", "and", "or", "that")
        return (word, first, THING if ended else self._nested(self._primary), float(count))

    def _atom(self) -> Expression:
        if self.skip("inverse"):
            return ("inverse", self._nested(self._atom))
        if self.skip("("):
            return self._closed(self._nested(self._description), ")")
        if self.skip("{"):
            return self._closed(("oneOf", *self._items(self._value)), "}")
        name = XSD + self.take() if self.next in _DATATYPES else self._name()
        return self._closed(("range", name, *self._items(self._facet)), "]") if self.skip("[") else name

    def _closed(self, expression: Expression, bracket: str) -> Expression:
        self.expect(bracket)
        return expression

    def _facet(self) -> tuple[str, str]:
        name = self.take()
        return _FACETS.get(name, name), self._value()[1]

    def _characteristic(self) -> str:
        if self.next not in CHARACTERISTICS:
            raise self.error("a characteristic such as Transitive")
        return self.take()

    def _pair(self) -> tuple[str, Expression]:
        return self._name(), self._value()

    def _value(self) -> Expression:
        if self.next.startswith('"'):
            return self.literal(self.take())
        if self.next in ("true", "false"):
            return literal(self.take(), None, XSD + "boolean")
        if number := _NUMBER.fullmatch(self.next):
            datatype = "float" if number[3] or number[4] else "decimal" if number[1] or number[2] else "integer"
            return literal(self.take().rstrip("fF"), None, XSD + datatype)
        return self._name()

    def _name(self) -> str:
        if self.next in _KEYWORDS:
            raise self.error("a name")
        return self.iri(self.take())
