"""Meaning representations: instances of concepts joined by roles, as a view to read, as JSON and as Turtle."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote

from ontolike.errors import Error, FileError
from ontolike.model.iris import LOCAL, RDFS, iri
from ontolike.model.ontology import Ontology
from ontolike.readers.corpus import MEANINGS
from ontolike.readers.documents import only_document

VERSION = 1


class Attribute(NamedTuple):
    property: str
    value: str | float | tuple[float | None, float | None]  # a word, a number, or the ends of a range
    unit: str | None = None
    negated: bool = False


def shown_value(value: str | float | tuple[float | None, float | None], unit: str | None) -> str:
    """As a frame table would hold it."""
    if isinstance(value, tuple):
        low, high = value
        value = f"<= {high:.12g}" if low is None else f">= {low:.12g}" if high is None else f"{low:.12g} to {high:.12g}"
    return f"{value if isinstance(value, str) else format(value, '.12g')} {unit or ''}".strip()


@dataclass(slots=True)
class Instance:
    id: str  # unique in its sentence
    concept: str | None  # None for a word that the ontology lacks
    word: str
    pos: str = "n"  # n, v, name or pronoun
    span: tuple[int, int] = (0, 0)  # characters of the sentence
    negated: bool = False
    roles: dict[str, list[str]] = field(default_factory=dict)  # ids of instances
    attributes: list[Attribute] = field(default_factory=list)
    constraints: dict[str, list[str]] = field(default_factory=dict)  # for an unknown word: what each role allows


@dataclass(slots=True)
class Meaning:
    text: str
    instances: list[Instance]
    corrected: bool = False


@dataclass(frozen=True, repr=False)
class Analysis(Sequence[Meaning]):
    """The meaning of each sentence of a text."""

    ontology: Ontology
    sentences: list[Meaning]

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, position: Any) -> Any:
        return self.sentences[position]

    def __repr__(self) -> str:
        return "\n\n".join(view(self.ontology, meaning) for meaning in self.sentences)

    def to_json(self) -> str:
        """`read_meanings` reads this back."""
        return "".join(json_pieces(self.ontology, iter(self.sentences)))

    def to_turtle(self) -> str:
        return "".join(turtle_pieces(self.ontology, iter(self.sentences)))


def view(ontology: Ontology, meaning: Meaning) -> str:
    def show(id: str) -> str:
        return ontology.names.show(ontology.number(id))

    lines = [meaning.text + "  (corrected)" * meaning.corrected]
    for each in meaning.instances:
        concept = show(each.concept) if each.concept else "" if each.pos == "pronoun" else "unknown"
        lines.append(f'  {"not " * each.negated}{each.id}  "{each.word}"  {concept}'.rstrip())
        rows = [(role, ", ".join(fillers)) for role, fillers in each.roles.items()]
        rows += [(it.property, "not " * it.negated + shown_value(it.value, it.unit)) for it in each.attributes]
        rows += [(f"as {role}", " or ".join(map(show, allowed))) for role, allowed in each.constraints.items()]
        lines += [f"    {name:<12} {value}" for name, value in rows]
    return "\n".join(lines)


def json_pieces(ontology: Ontology, meanings: Iterator[Meaning]) -> Iterator[str]:
    """One instance a line, which is easy to correct."""

    def line(each: Instance) -> str:
        label = each.concept and ontology.names.labels[ontology.number(each.concept)]
        attributes = [
            {key: value for key, value in it._asdict().items() if value is not None and value is not False}
            for it in each.attributes
        ]
        record = {"id": each.id, "concept": each.concept, "label": label, "word": each.word, "pos": each.pos}
        rest = {"negated": each.negated, "roles": each.roles, "attributes": attributes, "constraints": each.constraints}
        return "\n    " + json.dumps(record | {"span": each.span} | rest, ensure_ascii=False)

    yield f'{{"format": "{MEANINGS}", "version": {VERSION}, "sentences": ['
    for number, meaning in enumerate(meanings):
        text, instances = json.dumps(meaning.text, ensure_ascii=False), ",".join(map(line, meaning.instances))
        yield f'{"," * bool(number)}\n  {{"text": {text}, "instances": [{instances}\n  ]}}'
    yield "\n]}\n"


def turtle_pieces(ontology: Ontology, meanings: Iterator[Meaning]) -> Iterator[str]:
    from pyoxigraph import Literal

    def term(name: str) -> str:
        return f"m:{name}" if name.isascii() and name.isidentifier() else f"<{LOCAL}meaning:{quote(name, safe='')}>"

    yield f"@prefix m: <{LOCAL}meaning:> .\n@prefix rdfs: <{RDFS}> .\n"
    for number, meaning in enumerate(meanings, 1):
        sentence = f"_:s{number}"
        nodes = {each.id: f"{sentence}i{i}" for i, each in enumerate(meaning.instances, 1)}
        yield f"\n{sentence} a m:Sentence ; m:text {Literal(meaning.text)} .\n"
        for each in meaning.instances:
            said = [f"a <{iri(ontology, each.concept)}>" if each.concept else "a m:Unknown", f"m:sentence {sentence}"]
            said += [f"rdfs:label {Literal(each.word)}", *["m:negated true"] * each.negated]
            said += [f"{term(role)} {nodes[filler]}" for role, fillers in each.roles.items() for filler in fillers]
            for name, value, unit, negated in each.attributes:
                ends = dict(zip(("low", "high"), value, strict=True)) if isinstance(value, tuple) else {"value": value}
                parts = ends | {"unit": unit, "negated": negated or None}
                inside = " ; ".join(f"m:{key} {Literal(part)}" for key, part in parts.items() if part is not None)
                said.append(f"{term(name)} [ {inside} ]")
            for role, allowed in each.constraints.items():
                options = ", ".join(f"<{iri(ontology, id)}>" for id in allowed)
                said.append(f"m:constraint [ m:role {Literal(role)} ; m:allows {options} ]")
            yield f"{nodes[each.id]} " + " ;\n    ".join(said) + " .\n"


def read_meanings(
    source: str | os.PathLike[str] | Mapping[str, Any] | Analysis, ontology: Ontology, name: str = "The corrections"
) -> Analysis:
    """From the JSON of an analysis that a person may have edited: a path, or the parsed object."""
    if isinstance(source, Analysis):
        source = json.loads(source.to_json())
    content = source
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        try:
            content = json.loads(only_document(source).read())
        except (ValueError, RecursionError) as error:
            raise FileError(f"{name} is not JSON: {error}. Mend it there.") from None
    if (
        not isinstance(content, Mapping)
        or content.get("format") != MEANINGS
        or not isinstance(content.get("sentences"), list)
    ):
        raise FileError(f"{name} holds no meaning representations. Start from what `analyze -O json` writes.")
    if content.get("version") not in range(1, VERSION + 1):
        raise FileError(f"{name} has version {content.get('version')!r}, which this release cannot read. Upgrade.")
    meanings = []
    for number, record in enumerate(content["sentences"], 1):
        try:
            instances = [_instance(each, ontology) for each in record["instances"]]
            _check_ids(instances)
            meanings.append(Meaning(" ".join(record["text"].split()), instances, corrected=True))
        except Error as error:
            raise FileError(f"{name}, sentence {number}: {error}") from None
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            fault = (
                f"the field {error} is missing" if isinstance(error, KeyError) else f"a field is malformed ({error})"
            )
            raise FileError(f"{name}, sentence {number}: {fault}. Compare what `analyze -O json` writes.") from None
    return Analysis(ontology, meanings)


def _instance(record: Mapping[str, Any], ontology: Ontology) -> Instance:
    def lists(key: str) -> dict[str, list[str]]:
        given = record.get(key) or {}
        return {role: [ids] if isinstance(ids, str) else list(map(str, ids)) for role, ids in given.items() if ids}

    concept = record.get("concept")
    start, end = map(int, record.get("span") or (0, 0))
    return Instance(
        str(record["id"]),
        None if concept is None else ontology[concept].id,
        str(record.get("word") or ""),
        str(record.get("pos") or "n"),
        (start, end),
        _flag(record),
        lists("roles"),
        [_attribute(each) for each in record.get("attributes") or []],
        {role: [ontology[id].id for id in ids] for role, ids in lists("constraints").items()},
    )


def _attribute(record: Mapping[str, Any]) -> Attribute:
    value = record["value"]
    if isinstance(value, list):
        low, high = (None if end is None else float(end) for end in value)
        value = (low, high)
    elif not isinstance(value, str):
        value = float(value)
    ends = [end for end in (value if isinstance(value, tuple) else [value]) if end is not None]
    if not ends or not all(isinstance(end, str) or math.isfinite(end) for end in ends):
        raise ValueError(f"{record['value']} is no value")
    return Attribute(str(record["property"]), value, str(record.get("unit") or "") or None, _flag(record))


def _flag(record: Mapping[str, Any]) -> bool:
    if not isinstance(negated := record.get("negated", False), bool):
        raise TypeError(f"negated is true or false, not {negated!r}")
    return negated


def _check_ids(instances: list[Instance]) -> None:
    ids = [each.id for each in instances]
    if len(known := set(ids)) < len(ids):
        raise FileError(f"two instances have the id {max(ids, key=ids.count)!r}. Rename one.")
    for each in instances:
        for role, filler in ((role, filler) for role, fillers in each.roles.items() for filler in fillers):
            if filler not in known:
                raise FileError(f"the {role} of {each.id} is {filler!r}, which is no instance of that sentence.")
