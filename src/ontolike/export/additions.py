"""Accepted concepts and synonyms in the formats of ontology editors: ROBOT templates, KGCL, OBO and Turtle."""

from __future__ import annotations

import csv
import io
import logging
import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace

from ontolike.errors import OptionError, not_one_of
from ontolike.model.additions import Addition
from ontolike.model.iris import OBO, OBO_IN_OWL, OWL, RDFS, iri
from ontolike.model.ontology import Ontology
from ontolike.model.texts import fold

_RANGE = re.compile(r"(\S*?)([0-9]{1,18})\s*(?:-|\.\.|\u2013)\s*(?:\1)?([0-9]{1,18})")
_CURIE = re.compile(r"[A-Za-z]\w*:\w+")
_OWL = {"owl": OWL, "rdfs": RDFS, "obo": OBO, "oboInOwl": OBO_IN_OWL}
_notes = logging.getLogger("ontolike")


def export_additions(ontology: Ontology, additions: Iterable[Addition], format: str, *, ids: str | None = None) -> str:
    """The text of a file in one of FORMATS. New concepts that have no id get one from `ids`, as in `numbered`."""
    if format not in FORMATS:
        raise not_one_of("export format", format, FORMATS)
    return FORMATS[format](ontology, numbered(ontology, additions, ids))


def numbered(
    ontology: Ontology, additions: Iterable[Addition], ids: str | None, taken: Container[str] = ()
) -> list[Addition]:
    """The additions that the ontology lacks, each once, with ids from a range such as `MY:0001000-MY:0001999`."""
    given = list(additions)
    own = {each.id for each in given if each.id}
    free = (id for id in _ids(ids) if id not in taken and id not in own and not _is_used(ontology, id))
    found: dict[tuple[str, str, str, str | None], Addition] = {}
    for each in given:
        each = each if each.target in own else replace(each, target=ontology[each.target].id)
        key = (fold(each.label), each.relation, each.target, each.definition if each.is_new else None)
        if key in found or (each.target not in own and _is_there(ontology, each)):
            continue
        if each.is_new and each.id and (each.id in taken or _is_used(ontology, each.id)):
            raise OptionError(f"The id {each.id} for {each.label!r} is in use. Give another.")
        if each.is_new and not each.id and not (each := replace(each, id=next(free, None))).id:
            raise OptionError(f"The range {ids} has no free id left for {each.label!r}. Give a wider one.")
        found[key] = each
    return list(found.values())


def _ids(span: str | None) -> Iterator[str]:
    match = _RANGE.fullmatch((span or "").strip())
    if not match or not match[1] or int(match[2]) > int(match[3]):
        fault = f"{span!r} is no range of ids" if span else "New concepts need ids"
        raise OptionError(f"{fault}. Give a range that is yours, as in --ids MY:0001000-MY:0001999.")
    yield from (f"{match[1]}{number:0{len(match[2])}}" for number in range(int(match[2]), int(match[3]) + 1))


def _is_used(ontology: Ontology, id: str) -> bool:
    return id in ontology or bool(ontology.names.obsolete.find(id)[0])


def _is_there(ontology: Ontology, addition: Addition) -> bool:
    target = ontology.number(addition.target)
    named = ontology.names.index.find(addition.label, every_kind=addition.is_new)[0]
    if addition.is_new:
        return any(target in ontology.hierarchy.parents[concept] for concept in named)
    concept = ontology[addition.target]
    return target in named or fold(addition.label) in map(fold, [concept.label or "", *concept.synonyms])


def stanzas(ontology: Ontology, additions: list[Addition]) -> str:
    """OBO without a header."""

    def escaped(text: str, signs: str = "!{}") -> str:
        return re.sub(rf"[\\{signs}]", r"\\\g<0>", text)

    def token(id: str) -> str:
        return escaped(id).replace(" ", r"\W")

    def quoted(text: str) -> str:
        return '"' + escaped(text, '"') + '"'

    lines = []
    for each in additions:
        lines += ["", "[Term]", f"id: {token(each.id or each.target)}"]
        if each.is_new:
            lines += [
                f"name: {escaped(each.label)}",
                *[f"def: {quoted(each.definition or '')} []"] * bool(each.definition),
            ]
            lines.append(f"is_a: {token(each.target)}")
        else:
            lines.append(f"synonym: {quoted(each.label)} EXACT []")
    return "".join(f"{line}\n" for line in lines)


def _obo(ontology: Ontology, additions: list[Addition]) -> str:
    return "format-version: 1.4\n" + stanzas(ontology, additions)


def _turtle(ontology: Ontology, additions: list[Addition]) -> str:
    from pyoxigraph import Literal

    lines = [f"@prefix {prefix}: <{start}> ." for prefix, start in _OWL.items()]
    for each in additions:
        said = [f"oboInOwl:hasExactSynonym {Literal(each.label)}"]
        if each.is_new:
            said = [f"rdfs:label {Literal(each.label)}", f"rdfs:subClassOf <{iri(ontology, each.target)}>"]
            said += [f"obo:IAO_0000115 {Literal(each.definition)}"] if each.definition else []
        lines.append(f"\n<{iri(ontology, each.id or each.target)}> " + " ;\n    ".join(["a owl:Class", *said]) + " .")
    return "\n".join(lines) + "\n"


def _reference(ontology: Ontology, id: str) -> str:
    """Other tools know the OBO Foundry's prefixes, and not those that one file declares."""
    whole = iri(ontology, id)
    return id if _CURIE.fullmatch(id) and whole.startswith(OBO) else f"<{whole}>"


def _robot(ontology: Ontology, additions: list[Addition]) -> str:
    def cell(text: str | None) -> str:
        # ROBOT's CSV parser takes a backslash as an escape. A space keeps a spreadsheet from running the cell.
        return re.sub(r"^(?=[=+\-@])", " ", (text or "").replace("\\", "\\\\"))

    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(["ID", "Label", "Parent", "Definition", "Synonym"])
    writer.writerow(["ID", "LABEL", "SC %", "A IAO:0000115", "A oboInOwl:hasExactSynonym"])
    for each in additions:
        subject = _reference(ontology, each.id or each.target).strip("<>")
        new = [cell(each.label), _reference(ontology, each.target), cell(each.definition), ""]
        writer.writerow([subject, *(new if each.is_new else ["", "", "", cell(each.label)])])
    return text.getvalue()


def _kgcl(ontology: Ontology, additions: list[Addition]) -> str:
    def quoted(text: str) -> str:
        if "'" in text:
            _notes.warning("KGCL cannot escape an apostrophe, so a typographic one stands in %r.", text[:60])
        return "'" + text.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}") + "'"

    lines = []
    for each in additions:
        subject, target = (_reference(ontology, id) for id in (each.id or each.target, each.target))
        if each.is_new:
            lines += [f"create node {subject} {quoted(each.label)}", f"create edge {subject} rdfs:subClassOf {target}"]
            lines += [f"add definition {quoted(each.definition)} to {subject}"] if each.definition else []
        else:
            lines.append(f"create exact synonym {quoted(each.label)} for {target}")
    return "".join(f"{line}\n" for line in lines)


FORMATS: dict[str, Callable[[Ontology, list[Addition]], str]] = {
    "robot": _robot,
    "kgcl": _kgcl,
    "obo": _obo,
    "turtle": _turtle,
}
