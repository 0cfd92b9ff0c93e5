"""Parse a file of annotations on another core while the ontology is still being opened."""

from __future__ import annotations

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ontolike.errors import Error
from ontolike.readers import cache

if TYPE_CHECKING:
    from ontolike.readers.annotation_formats import Parsed

_MOST_BYTES = 48 << 20  # past this, holding both files in memory at once costs more than the time saved


class Ahead(os.PathLike[str]):
    """A path whose parsing is under way."""

    def __init__(self, path: str) -> None:
        self._path, self._state = path, _state(path)
        self._parsed: Parsed | None = None
        self._thread = threading.Thread(target=self._parse)
        self._thread.start()

    def __fspath__(self) -> str:
        return self._path

    def __str__(self) -> str:
        return self._path

    def result(self) -> Parsed | None:
        """Once. None if the file has to be read in the usual way, which will also report any error."""
        self._thread.join()
        parsed, self._parsed = self._parsed, None
        return parsed if _state(self._path) == self._state else None

    def _parse(self) -> None:
        from ontolike.readers.annotation_formats import parse_released
        from ontolike.readers.documents import only_document

        with suppress(Error):
            self._parsed = parse_released(only_document(self._path))


def ahead(path: str) -> str | Ahead:
    """Start on a file, unless it is large or the cache may make that needless."""
    file = Path(path)
    if not file.is_file():
        return path
    size = file.stat().st_size
    unpacked = size * (12 if file.suffix in (".gz", ".bz2", ".xz", ".zip") else 1)
    return Ahead(path) if unpacked < _MOST_BYTES and not cache.may_hold(size) else path


def _state(path: str) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = Path(path).stat()
        return status.st_size, status.st_ctime_ns, status.st_ino
    return None
