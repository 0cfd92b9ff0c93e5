"""Open an ontology: from the cache if its files are known, otherwise through the readers."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from ontolike.errors import OptionError, listing
from ontolike.model.ontology import Ontology
from ontolike.model.report import Report
from ontolike.readers import MOST_BYTES, cache

Location: TypeAlias = "str | os.PathLike[str]"

EXAMPLE = Path(__file__).parent.parent / "data" / "example.obo"
_notes = logging.getLogger("ontolike")


def load(
    source: Location | Iterable[Location],
    *,
    relations: str | Sequence[str] | None = None,
    language: str = "en",
    reason: bool | None = None,
    strict: bool = False,
) -> Ontology:
    """Open a file, a folder or an archive, or several as one ontology.

    source: "example" is the bundled ontology. "obo:hp", "oewn" and a URL are downloaded once.
    relations: those that make up the hierarchy; by default is_a alone.
    language: of labels, synonyms and definitions, where a file has several.
    reason: whether to infer the hierarchy; by default for OWL only.
    strict: refuse a file that needs repairs.
    """
    sources = [source] if isinstance(source, str | os.PathLike) else list(source)
    if not sources:
        raise OptionError("Name at least one ontology file.")
    paths = [_path(each) for each in sources]
    chosen = tuple(dict.fromkeys(words(relations))) or ("is_a",)

    def build(key: str, consulted: cache.Consulted) -> Ontology:
        from ontolike.readers.formats import read_ontology

        return read_ontology(paths, chosen, language, reason, key, consulted)

    files = regular_files(paths)
    options = ("ontology", paths, files, chosen, language, reason)
    ontology = build("", {}) if files is None else cache.cached(files, options, build)
    announce(ontology.report, listing(ontology.origin.files), strict=strict)
    return ontology


def _path(source: Location) -> str:
    if not isinstance(source, str | os.PathLike):
        raise OptionError(f"An ontology is named by a path, not by {source!r}.")
    if isinstance(source, str) and re.match(r"(?i)https?://|obo:|oewn$", source) and not os.path.exists(source):  # noqa: PTH110
        from ontolike.readers.downloads import downloaded

        return str(downloaded(source))
    return os.fspath(EXAMPLE if source == "example" else source)


def words(option: str | Iterable[str] | None) -> list[str]:
    """An option that takes a list, a string with commas, or a list of such strings."""
    given = [option] if isinstance(option, str) else option or []
    return [word.strip() for each in given for word in each.split(",") if word.strip()]


def regular_files(paths: Iterable[Location]) -> list[Path] | None:
    """The files that these paths hold; None if the cache cannot serve one: it is missing, a pipe or too large."""
    files = []
    for path in (Path(each).expanduser().absolute() for each in paths):
        if path.is_dir():
            from ontolike.readers.documents import files_in

            files += files_in(path)
        elif path.is_file():
            files.append(path)
        else:
            return None
    return files if all(file.stat().st_size <= MOST_BYTES for file in files) else None


def announce(report: Report, source: str, *, strict: bool) -> None:
    """Sum up a report in one note, or refuse the source."""
    if strict:
        report.refuse_faults(source)
    if summary := report.summary():
        _notes.warning("%s: %s. The report lists them.", source, summary)
