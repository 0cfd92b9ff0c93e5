"""Tell the formats of ontologies apart by their content, and hand each file to its reader."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from ontolike.errors import FileError, listing
from ontolike.model.builder import build
from ontolike.model.draft import Draft
from ontolike.model.ontology import Ontology, Origin
from ontolike.readers import cache
from ontolike.readers.documents import Document, documents


@dataclass(frozen=True)
class Format:
    name: str
    module: str  # under ontolike.readers, imported when needed; has read(documents, reading)
    recognises: Callable[[Document], object]


def _looks_like(pattern: bytes) -> Callable[[Document], object]:
    return lambda document: re.search(pattern, document.head)


_WORDNET_FILES = re.compile(r"(data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc|index\.sense|cntlist\.rev")

# The first format that recognises a file reads it.
FORMATS = (
    Format(
        "OBO",
        "obo",
        _looks_like(rb"(?:\A(?:\xef\xbb\xbf)?|[\r\n])[ \t]*(?:format-version:|\[(?:Term|Typedef|Instance)\]\s)"),
    ),
    Format("WordNet", "wordnet", lambda document: _WORDNET_FILES.fullmatch(document.file_name)),
    Format("WN-LMF", "wordnet_lmf", _looks_like(rb"<LexicalResource[\s>]")),
    Format("frame tables", "frame_table", _looks_like(rb"(?i)\b(?:slot|property)\b[^\n]*\b(?:filler|value)\b")),
)


@dataclass
class Reading:
    """One load: its options, the draft that all readers add to, and the files still to be read."""

    language: str = "en"
    reason: bool | None = None
    draft: Draft = field(default_factory=Draft)
    consulted: cache.Consulted = field(default_factory=dict)
    waiting: list[Document] = field(default_factory=list)
    seen: set[Path | str] = field(default_factory=set)

    def queue(self, document: Document) -> None:
        """Have a file read, unless it has been already."""
        identity = document.path.resolve() if document.path else document.name
        if identity not in self.seen:
            self.seen.add(identity)
            self.waiting.append(document)

    def consult(self, path: Path) -> Document | None:
        """A further file that the result depends on, whether or not it exists."""
        exists = path.is_file()
        self.consulted[str(path.absolute())] = cache.digest(path) if exists else ""
        return Document.at(path) if exists else None

    def follow_import(self, importer: Document, target: str) -> None:
        """Read an import from the importer's folder, or report it. Nothing is fetched."""
        name = target.rstrip("/").rpartition("/")[2]
        if importer.path:
            stem = name.removesuffix(".owl").removesuffix(".obo")
            for candidate in dict.fromkeys([*[target] * ("://" not in target), name, f"{stem}.obo"]):
                if found := self.consult(importer.path.parent / candidate):
                    return self.queue(found)
        if not any(Path(seen).name == name for seen in self.seen):
            self.draft.report.add("imports not found locally", 1, [f"{target} in {importer.name}"])
        return None


def read_ontology(
    paths: Sequence[str],
    relations: Sequence[str],
    language: str,
    reason: bool | None,
    key: str,
    consulted: cache.Consulted,
) -> Ontology:
    reading = Reading(language, reason, consulted=consulted)
    for path in paths:
        found = documents(path)
        if not any(document.chosen or _format_of(document) for document in found):
            raise FileError(f"{path} holds no ontology. {_known()}")
        for document in found:
            reading.queue(document)
    while reading.waiting:
        claimed: dict[Format, list[Document]] = {}
        for document in reading.waiting:
            if format := _format_of(document):
                claimed.setdefault(format, []).append(document)
            elif document.chosen:
                raise FileError(f"{document.name} is not an ontology in a known format. {_known()}")
            else:
                reading.draft.report.add("files that are no ontology passed over", 1, [document.name], fault=False)
        reading.waiting = []
        for format, batch in claimed.items():
            import_module(f"ontolike.readers.{format.module}").read(batch, reading)
    # Imports are not in the cache's key, but what is derived from this ontology depends on them too.
    digest = key and key + "".join(consulted.values())
    origin = Origin(tuple(Path(path).name for path in paths), reading.draft.release, digest)
    return build(reading.draft, relations, origin)


def _format_of(document: Document) -> Format | None:
    if document.chosen:
        document.refuse_if_void()
    return next((format for format in FORMATS if format.recognises(document)), None)


def _known() -> str:
    return f"ontolike reads {listing((format.name for format in FORMATS), 20)}."
