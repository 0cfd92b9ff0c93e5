"""OWL's functional syntax and OWL/XML, which spell the same tree: ("SubClassOf", part, part) and so on."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import urljoin
from xml.parsers import expat

from ontolike.errors import FileError
from ontolike.model.iris import OWL
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading
from ontolike.readers.markup import plain_xml
from ontolike.readers.nesting import MOST_NESTING, too_deep
from ontolike.readers.owl import vocabulary as terms
from ontolike.readers.owl.statements import Expression, Statements, has_value, literal
from ontolike.readers.owl.tokens import Tokens
from ontolike.readers.owl.vocabulary import DECLARED, TYPE

Tree = tuple[Any, ...]

# Names are compared without "Object" or "Data", since both kinds of property mean the same here.
_OPERATORS = {"IntersectionOf": "and", "UnionOf": "or", "OneOf": "oneOf", "PropertyChain": "chain"}
_FIXED = {
    "ComplementOf": ("not", 1),
    "InverseOf": ("inverse", 1),
    "HasSelf": ("self", 1),
    "SomeValuesFrom": ("some", 2),
    "AllValuesFrom": ("only", 2),
}
_COUNTS = {"MinCardinality": "min", "MaxCardinality": "max", "ExactCardinality": "exactly"}
_BINARY = {
    "SubClassOf": terms.SUBCLASS,
    "SubPropertyOf": terms.SUBPROPERTY,
    "InverseProperties": terms.INVERSE,
    "PropertyDomain": terms.DOMAIN,
    "PropertyRange": terms.RANGE,
    "DatatypeDefinition": terms.EQUIVALENT,
}
_ALIKE = {
    "EquivalentClasses": terms.EQUIVALENT,
    "EquivalentProperties": terms.SAME_PROPERTY,
    "SameIndividual": terms.SAME,
}
_WITHOUT_EFFECT = {
    *("DisjointClasses", "DisjointProperties", "DifferentIndividuals", "HasKey", "DLSafeRule", "Prefix"),
    *("SubAnnotationPropertyOf", "AnnotationPropertyDomain", "AnnotationPropertyRange"),
}
_KIND = re.compile(r"(?:Object|Data)(?=[A-Z])")
_XML = "http://www.w3.org/XML/1998/namespace "


def read(documents: list[Document], reading: Reading) -> None:
    statements = reading.gathering(Statements)
    statements.is_owl = True
    for document in documents:
        source = _Xml(document) if document.xml_root else _Functional(document)
        for place, axiom in source.axioms():
            try:
                add_axiom(statements, axiom, source.ontology)
            except (ValueError, TypeError, IndexError):
                where = source.where(place)
                raise FileError(f"{where} has a malformed or unknown {axiom[0]} axiom. Correct or remove it.") from None
        statements.add(source.ontology, TYPE, OWL + "Ontology")
        if source.version:
            statements.add(source.ontology, OWL + "versionIRI", source.version)
        statements.close(document, reading, source.prefixes)


def add_axiom(statements: Statements, axiom: Tree, ontology: str) -> None:
    """Raises ValueError, TypeError or IndexError where the axiom has other parts than its kind allows."""
    kind = _KIND.sub("", axiom[0])
    if kind in _WITHOUT_EFFECT:
        return None
    parts = [part for part in axiom[1:] if isinstance(part, str) or part[0] != "Annotation"]
    if kind == "Declaration":
        ((entity, iri),) = parts
        if entity not in DECLARED:
            raise ValueError
        return statements.add(_iri(iri), TYPE, DECLARED[entity])
    parts = [_expression(part) for part in parts]
    if kind in _BINARY:
        left, right = parts
        statements.add(left, _BINARY[kind], right)
    elif kind in _ALIKE:
        # Every named class is paired with every expression, so that each gets the definition in its frame.
        named = [part for part in parts if isinstance(part, str)]
        unnamed = [part for part in parts if not isinstance(part, str)]
        for left, right in [*pairwise(named or unnamed), *((name, part) for name in named for part in unnamed)]:
            statements.add(left, _ALIKE[kind], right)
    elif kind in ("AnnotationAssertion", "Annotation"):
        property, subject, value = parts if kind == "AnnotationAssertion" else (parts[0], ontology, *parts[1:])
        statements.annotate(_iri(subject), _iri(property), value)
    elif kind == "ClassAssertion":
        of, individual = parts
        statements.add(_iri(individual), TYPE, of)
    elif kind in ("PropertyAssertion", "NegativePropertyAssertion"):
        property, subject, value = parts
        if kind == "PropertyAssertion" and isinstance(property, str):
            statements.add(_iri(subject), property, value)
        else:
            fact = has_value(property, value)
            statements.add(_iri(subject), TYPE, fact if kind == "PropertyAssertion" else ("not", fact))
    elif kind == "DisjointUnion":
        statements.add(parts[0], terms.EQUIVALENT, ("or", *parts[1:]))
    elif kind == "Import":
        statements.add(ontology, terms.IMPORTS, _iri(*parts))
    elif kind.removesuffix("Property") in terms.CHARACTERISTICS:
        (property,) = parts
        statements.add(property, TYPE, OWL + kind)
    else:
        raise ValueError
    return None


def _iri(part: Expression) -> str:
    if not isinstance(part, str):
        raise TypeError
    return part


def _expression(tree: Expression) -> Expression:
    if isinstance(tree, str) or tree[0] == "literal":
        return tree
    if tree[0] in DECLARED:  # OWL/XML wraps every name in its kind
        return _iri(*tree[1:])
    kind, parts = _KIND.sub("", tree[0]), [_expression(part) for part in tree[1:]]
    if kind in _OPERATORS and parts:
        return (_OPERATORS[kind], *parts)
    if kind in _FIXED and len(parts) == _FIXED[kind][1]:
        return (_FIXED[kind][0], *parts)
    if kind == "HasValue":
        return has_value(*parts)
    if kind in _COUNTS and _iri(parts[0]).isdecimal():
        return (_COUNTS[kind], parts[1], parts[2] if parts[2:] else terms.THING, float(_iri(parts[0])))
    if kind == "DatatypeRestriction":
        facets = zip(parts[1::2], parts[2::2], strict=True)
        return ("range", parts[0], *((_iri(facet).rpartition("#")[2], value[1]) for facet, value in facets))
    raise ValueError


class _Functional(Tokens):
    ontology = "_:ontology"
    version = ""

    def axioms(self) -> Iterator[tuple[int, Tree]]:
        while self.skip("Prefix"):
            self.expect("(")
            name = self.take()
            self.expect("=")
            self.declare(name)
            self.expect(")")
        self.expect("Ontology")
        self.expect("(")
        for attribute in ("ontology", "version"):
            if self.next != ")" and self.after != "(":
                setattr(self, attribute, self.iri(self.take()))
        while not self.skip(")"):
            place, axiom = self.place, self._tree(0)
            if isinstance(axiom, str):
                raise self.error("an axiom", back=1)
            yield place, axiom
        self.expect("")

    def _tree(self, depth: int) -> Expression:
        token = self.take()
        if token[0] == '"':
            return self.literal(token)
        if token.isdecimal():
            return token
        # HasKey has lists without a name.
        if token != "(" and not (token.isalpha() and token[0].isupper() and self.skip("(")):
            return self.iri(token)
        if depth > MOST_NESTING:
            raise too_deep(self.where(self.place))
        parts = [token]
        while not self.skip(")"):
            parts.append(self._tree(depth + 1))  # type: ignore[arg-type]
        return tuple(parts)


class _Xml:
    def __init__(self, document: Document) -> None:
        self.ontology, self.version, self.prefixes = "_:ontology", "", dict(terms.STANDARD_PREFIXES)
        self._document, self._base = document, f"file:///{document.file_name}"
        self._open: list[tuple[str, dict[str, str], list[Any]]] = []
        self._text: list[str] = []
        self._done: list[tuple[int, Tree]] = []
        self._parser = expat.ParserCreate("utf-8", " ")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.CharacterDataHandler, self._parser.buffer_text = self._text.append, True

    def axioms(self) -> Iterator[tuple[int, Tree]]:
        for piece in plain_xml(self._document):
            try:
                self._parser.Parse(piece, False)
            except (expat.ExpatError, KeyError, ValueError) as error:
                reason = f"{error} is missing" if isinstance(error, KeyError) else error
                where = self.where(self._parser.CurrentLineNumber)
                raise FileError(f"{where} is not valid OWL/XML: {reason}. Correct that line.") from None
            yield from self._done
            self._done.clear()

    def where(self, line: int) -> str:
        return f"{self._document.name}:{line}"

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._open:
            self.ontology, self.version = attributes.get("ontologyIRI", self.ontology), attributes.get("versionIRI", "")
            self._base = attributes.get(_XML + "base") or attributes.get("ontologyIRI", self._base)
        elif len(self._open) > MOST_NESTING:
            raise too_deep(self.where(self._parser.CurrentLineNumber))
        self._text.clear()
        self._open.append((name.rpartition(" ")[2], attributes, []))

    def _end(self, _: str) -> None:
        name, attributes, parts = self._open.pop()
        made: list[Any]
        if name == "Prefix":
            self.prefixes[attributes["name"]] = attributes["IRI"]
            made = [(name,)]
        elif name.title() == "Literal":
            made = [literal("".join(self._text), attributes.get(_XML + "lang"), attributes.get("datatypeIRI"))]
        elif name in ("IRI", "AbbreviatedIRI", "Import"):
            iri = (self._expanded if name == "AbbreviatedIRI" else self._absolute)("".join(self._text).strip())
            made = [(name, iri) if name == "Import" else iri]
        elif name in DECLARED:
            short = attributes.get("abbreviatedIRI")
            made = [(name, self._expanded(short) if short else self._absolute(attributes["IRI"]))]
        elif name == "AnonymousIndividual":
            made = ["_:" + attributes["nodeID"]]
        elif name == "FacetRestriction":
            made = [attributes["facet"], *parts]
        else:
            made = [(name, *([attributes["cardinality"]] if "cardinality" in attributes else []), *parts)]
        if len(self._open) == 1:
            self._done.append((self._parser.CurrentLineNumber, made[0] if isinstance(made[0], tuple) else (name,)))
        elif self._open:
            self._open[-1][2].extend(made)

    def _absolute(self, iri: str) -> str:
        if re.match(r"[A-Za-z][\w+.-]*:", iri):
            return iri
        if iri.startswith("#"):
            return self._base.partition("#")[0] + iri
        # Protégé shortens an IRI by cutting the base off its front, which is not always what URL rules would undo.
        return self._base + iri if iri.startswith("/") or self._base.endswith(("#", "/")) else urljoin(self._base, iri)

    def _expanded(self, short: str) -> str:
        prefix, _, local = short.partition(":") if ":" in short else ("", "", short)
        if prefix not in self.prefixes:
            raise ValueError(f"the prefix {prefix}: is not declared")
        return self.prefixes[prefix] + local
