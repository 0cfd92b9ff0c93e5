"""Find imported ontologies among local files, through Protégé's catalog or by name. Nothing is fetched."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from ontolike.errors import FileError
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading, format_of
from ontolike.readers.markup import plain_xml

_CATALOG = "catalog-v001.xml"
_ENDINGS = (".owl", ".obo", ".rdf", ".ttl", ".ofn", ".omn", ".owx", ".nt", ".jsonld")


class Imports:
    def __init__(self) -> None:
        self._folders: set[Path] = set()
        self._catalog: dict[str, Path] = {}
        self._missing: dict[str, str] = {}  # an import, and the file that asks for it

    def follow(self, importer: Document, target: str, reading: Reading) -> None:
        if importer.path:
            self._read_catalog(importer.path.parent, reading)
            for path in self._candidates(importer.path, target):
                if (found := reading.consult(path)) and format_of(found):
                    return reading.queue(found)
        self._missing.setdefault(target, importer.name)
        return None

    def finish(self, reading: Reading) -> None:
        """An import is not missing if it was read anyway, as from a list of files or an archive."""
        iris = {iri.rstrip("/#") for iri in reading.ontologies}
        stems = {_stem(str(seen)) for seen in reading.seen}
        missing = [
            f"{target} in {importer}"
            for target, importer in self._missing.items()
            if target.rstrip("/#") not in iris and _stem(target) not in stems - {_stem(importer)}
        ]
        reading.draft.report.add("imports not found locally", len(missing), missing)

    def _read_catalog(self, folder: Path, reading: Reading) -> None:
        if folder not in self._folders and (catalog := reading.consult(folder / _CATALOG)):
            try:
                entries = ElementTree.fromstringlist(list(plain_xml(catalog))).iterfind(".//{*}uri[@name][@uri]")
            except ElementTree.ParseError as error:
                raise FileError(f"{catalog.name} is not a valid catalog ({error}). Correct or remove it.") from None
            for entry in entries:
                self._catalog.setdefault(entry.attrib["name"], folder / _local(entry.attrib["uri"]))
        self._folders.add(folder)

    def _candidates(self, importer: Path, target: str) -> Iterator[Path]:
        if target in self._catalog:
            yield self._catalog[target]
        *folders, name = _local(target).rstrip("/#").split("/")
        places = [importer.parent, importer.parent / "".join(folders[-1:])]
        names = [name, *(_stem(name) + ending for ending in _ENDINGS)]
        paths = [importer.parent / _local(target)] if not re.match("https?:", target) else []
        paths += [place / (each + packed) for place in places for each in names for packed in ("", ".gz")]
        # .../other/cl.owl is another ontology than the cl.owl that imports it, and so is a copy of that in cl.obo.
        yield from (
            path
            for path in dict.fromkeys(paths)
            if (path.parent, _stem(path.name)) != (importer.parent, _stem(importer.name))
        )


def _local(reference: str) -> str:
    return unquote(re.sub(r"^file:(?://)?(?:/(?=[A-Za-z]:))?", "", reference)).replace("\0", "")


def _stem(name: str) -> str:
    last = re.split(r"[/\\]", name.rstrip("/#"))[-1].removesuffix(".gz")
    return last.rpartition(".")[0] if last.endswith(_ENDINGS) else last
