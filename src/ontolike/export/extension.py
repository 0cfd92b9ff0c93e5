"""Extension files: accepted additions in an OBO file of their own, which loads beside the ontology."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ontolike.errors import FileError
from ontolike.export.additions import numbered, stanzas
from ontolike.model.additions import Addition
from ontolike.model.ontology import Ontology
from ontolike.readers.saving import saving

VERSION = 1

_HEADER = f"format-version: 1.4\nremark: ontolike extension, version {VERSION}\n"
_MARK = re.compile(r"^remark: ontolike extension, version ([0-9]+)\s*$", re.MULTILINE)


def extend(
    ontology: Ontology, path: str | os.PathLike[str], additions: Iterable[Addition], *, ids: str | None = None
) -> list[Addition]:
    """Add to an extension file, which is made if need be. Returns what was new, with the ids given from `ids`.

    Any other file is refused, so the ontology's own is never changed.
    """
    before = read_extension(path)
    taken = set(re.findall(r"^id: *(\S+)", before, re.MULTILINE))
    held = {_without_new_id(stanza) for stanza in before.split("\n[Term]\n")[1:]}
    fresh = [each for each in additions if not _is_held(ontology, each, held)]
    if not (added := numbered(ontology, fresh, ids, taken)):
        return []
    with saving(path) as stream:
        stream.write((before.rstrip("\n") + "\n" + stanzas(ontology, added)).encode())
        stream.flush()
        os.fsync(stream.fileno())
        if read_extension(path) != before:
            raise FileError(f"{path} was changed meanwhile by another run. Nothing was added; try again.")
    return added


def read_extension(path: str | os.PathLike[str]) -> str:
    """The text of an extension file, or that of an empty one if there is none."""
    file = Path(path).expanduser()
    try:
        text = file.read_text("utf-8-sig") if file.exists() else ""
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror or error}.") from None
    except UnicodeDecodeError:
        text = "?"
    if not text.strip():
        return _HEADER
    if not (mark := _MARK.search(text.partition("\n[")[0])):
        raise FileError(f"{path} is not an extension file of ontolike's, so it stays as it is. Name a new file.")
    if int(mark[1]) > VERSION:
        raise FileError(f"{path} was written by a later release of ontolike. Upgrade, or name a new file.")
    return text


def _is_held(ontology: Ontology, addition: Addition, held: set[str]) -> bool:
    """The file need not be loaded with the ontology, so its own text is asked."""
    if addition.target not in ontology:
        return False
    same = Addition(addition.label, ontology[addition.target].id, addition.relation, addition.definition)
    return _without_new_id(stanzas(ontology, [same]).removeprefix("\n[Term]\n")) in held


def _without_new_id(stanza: str) -> str:
    return re.sub(r"\Aid: .*\n(?=name: )", "", stanza).strip()
