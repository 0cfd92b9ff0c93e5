"""Tell the formats of ontologies apart by their content, and hand each file to its reader."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, TypeVar

from ontolike.errors import FileError, listing
from ontolike.model.builder import build
from ontolike.model.draft import Draft
from ontolike.model.ontology import Ontology, Origin
from ontolike.readers import cache
from ontolike.readers.documents import Document, collector_paused, documents
from ontolike.readers.downloads import record_of


@dataclass(frozen=True)
class Format:
    name: str
    module: str  # under ontolike.readers, imported when needed; has read(documents, reading)
    recognises: Callable[[Document], object] | None = None  # tables are told apart by their headings


def _opens_with(pattern: str) -> Callable[[Document], object]:
    return lambda document: re.match(pattern, document.opening)


def _has_root(pattern: str) -> Callable[[Document], object]:
    return lambda document: re.match(pattern, document.xml_root or "", re.DOTALL)


def _is_named(pattern: str) -> Callable[[Document], object]:
    return lambda document: re.fullmatch(pattern, document.file_name)


def _is_obo(document: Document) -> object:
    return re.search(r"(?:\A|[\r\n])[ \t]*(?:format-version:|\[(?:Term|Typedef|Instance)\]\s)", document.opening)


# The first format that recognises a file reads it.
FORMATS = (
    Format(
        "WordNet",
        "wordnet",
        _is_named(r"(data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc|index\.sense|cntlist\.rev"),
    ),
    Format("NCBI taxonomy dumps", "ncbi", _is_named(r"(nodes|names|merged)\.dmp")),
    Format("WN-LMF", "wordnet_lmf", lambda document: re.search(rb"<LexicalResource[\s>]", document.head)),
    Format("OWL/XML", "owl.structural", _has_root(r"<(\w+:)?Ontology\s(?!.*:about\s*=).*/2002/07/owl#")),
    Format("RDF/XML", "owl.rdf", _has_root(r"<(\w+:)?RDF\s|.*/22-rdf-syntax-ns#")),
    Format("Turtle", "owl.rdf", _opens_with(r"@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:\s*<|base\s*<)")),
    Format("N-Triples", "owl.rdf", _opens_with(r"(<[^<>\n]*>|_:\S+)\s*(<[^<>\s]*:[^<>\s]*>|a\s)")),
    Format("OBO Graphs JSON", "owl.obographs", _opens_with(r'(?s)\{.*"graphs"\s*:\s*\[')),
    Format("JSON-LD", "owl.rdf", _opens_with(r'(?s)(\{|\[\s*\{).*"@(context|graph|id)"\s*:')),
    Format("functional syntax", "owl.structural", _opens_with(r"Prefix\s*\(|Ontology\s*\(\s*(<|\w*:|\w+\s*\(|\))")),
    Format(
        "Manchester syntax", "owl.manchester", _opens_with(r"Prefix:\s|Ontology:\s*(<|\w+:)|(Class|ObjectProperty): ")
    ),
    Format("OBO", "obo", _is_obo),
)
FRAME_TABLE = Format("frame tables", "frame_table")
TAXONOMY = Format("taxonomies in CSV, TSV or xlsx", "taxonomy")
_PROSE = re.compile(r"(readme|licen[cs]e|copying|changelog|notice)\b.*|.*\.(md|rst|html?|pdf|docx|py|sh|rq|sparql)")


class Gatherer(Protocol):
    def finish(self, reading: Reading) -> None: ...


G = TypeVar("G", bound=Gatherer)


@dataclass
class Reading:
    """One load: its options, the draft that all readers add to, and the files still to be read."""

    language: str = "en"
    reason: bool | None = None
    draft: Draft = field(default_factory=Draft)
    consulted: cache.Consulted = field(default_factory=dict)
    waiting: list[Document] = field(default_factory=list)
    seen: set[Path | str] = field(default_factory=set)
    ontologies: set[str] = field(default_factory=set)  # the IRIs of those read
    gatherers: dict[type, Any] = field(default_factory=dict)

    def queue(self, document: Document) -> None:
        """Have a file read, unless it has been already."""
        identity = document.path.resolve() if document.path else document.name
        if identity not in self.seen:
            self.seen.add(identity)
            self.waiting.append(document)

    def consult(self, path: Path) -> Document | None:
        """A further file that the result depends on, whether or not it exists."""
        digest = cache.digest(path) if os.path.isfile(path) else ""  # noqa: PTH113 (Path raises for an overlong name)
        if digest or not os.path.exists(path):  # noqa: PTH110
            self.consulted[str(path.absolute())] = digest
        return Document.at(path) if digest else None

    def gathering(self, kind: type[G]) -> G:
        """This load's one object of a kind, which is finished when all files have been read."""
        if kind not in self.gatherers:
            self.gatherers[kind] = kind()
        return self.gatherers[kind]

    def follow_import(self, importer: Document, target: str) -> None:
        """Read an import from local files, or report it. Nothing is fetched."""
        from ontolike.readers.imports import Imports

        self.gathering(Imports).follow(importer, target, self)


@collector_paused()
def read_ontology(
    paths: Sequence[str],
    relations: Sequence[str],
    language: str,
    reason: bool | None,
    key: str,
    consulted: cache.Consulted,
) -> Ontology:
    reading = Reading(language, reason, consulted=consulted)
    formats: dict[str, Format] = {}
    for path in paths:
        for document, format in _ontologies(path, reading.draft):
            formats[document.name] = format
            reading.queue(document)
    while reading.waiting:
        claimed: dict[str, list[Document]] = {}
        for document in reading.waiting:
            known = formats.get(document.name) or format_of(document)
            assert known, "an import is queued only if it is recognised"
            claimed.setdefault(known.module, []).append(document)
        reading.waiting = []
        for module, batch in claimed.items():
            import_module(f"ontolike.readers.{module}").read(batch, reading)
    while reading.gatherers:  # each is dropped before the build, with all that it holds
        reading.gatherers.popitem()[1].finish(reading)
    # Imports are not in the cache's key, but what is derived from this ontology depends on them too.
    digest = key and key + "".join(consulted.values())
    release = reading.draft.release or record_of(Path(paths[0]))
    origin = Origin(tuple(Path(path).name for path in paths), release, digest)
    return build(reading.draft, relations, origin)


def format_of(document: Document) -> Format | None:
    """Among the formats other than tables."""
    return next((format for format in FORMATS if format.recognises and format.recognises(document)), None)


def _ontologies(path: str, draft: Draft) -> list[tuple[Document, Format]]:
    """The files at a path that hold an ontology. A table beside an ontology in another format is something else."""
    found = documents(path)
    for document in found:
        if document.chosen:
            document.refuse_if_void()
    candidates = [document for document in found if document.chosen or not _PROSE.fullmatch(document.file_name)]
    known = [(document, format) for document in candidates if (format := format_of(document))]
    known = known or [(document, format) for document in candidates if (format := _table_format(document))]
    if not known:
        names = listing((format.name for format in (*FORMATS, FRAME_TABLE, TAXONOMY)), 20)
        what = (
            "is not an ontology in a known format" if [each.chosen for each in found] == [True] else "holds no ontology"
        )
        raise FileError(
            f"{path} {what}. ontolike reads {names}. A taxonomy needs a row of headings, such as id, label and "
            "parent, or level 1, level 2 and so on."
        )
    taken = {document.name for document, _ in known}
    others = [document.name for document in found if document.name not in taken]
    draft.report.add("files that are no ontology passed over", len(others), others, fault=False)
    return known


def _table_format(document: Document) -> Format | None:
    from ontolike.readers.frame_table import REQUIRED
    from ontolike.readers.tables import read_start
    from ontolike.readers.taxonomy_layout import Layout

    try:
        table = read_start(document)
    except FileError:
        if document.chosen:
            raise
        return None
    sheets = (table, *table.other_sheets)
    # Without its column of values a frame table is still one, and its reader says what is missing.
    if any(sheet.header(REQUIRED) or sheet.header({"concept": [], "property": ["slot"]}) for sheet in sheets):
        return FRAME_TABLE
    return TAXONOMY if any(Layout.of(sheet, flat=document.chosen) for sheet in sheets) else None
