"""Keep what was built from files, and map it back into memory.

An entry is found by the content of its inputs, so it cannot be stale; is renamed into place whole, so a kill
or a second writer cannot tear it; and carries a checksum, so damage only causes a rebuild.
"""

from __future__ import annotations

import io
import json
import mmap
import os
import pickle
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import xxhash

from ontolike.errors import OptionError
from ontolike.kernels.arrays import Stored
from ontolike.readers.saving import whole_file

T = TypeVar("T")
Consulted = dict[str, str]  # further files that a build looked for, such as imports, and their digests

_ALIGNMENT = 64
_NUMPY = {("numpy", "dtype"), ("numpy._core.numeric", "_frombuffer")}


def folder() -> Path:
    if chosen := os.environ.get("ONTOLIKE_CACHE"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("ontolike", appauthor=False)


def digest(path: Path) -> str:
    """Of a file's content; empty if it cannot be read."""
    state = xxhash.xxh3_128()
    try:
        with path.open("rb", buffering=0) as file:
            while chunk := file.read(1 << 18):
                state.update(chunk)
    except OSError:
        return ""
    return state.hexdigest()


def cached(inputs: Iterable[Path], options: object, build: Callable[[str, Consulted], T]) -> T:
    """What `build` made of these files and options, now or earlier.

    `build` gets the entry's key and a dict in which to note other files that it depends on. Its result is made
    of Stored records, arrays and built-in types. `options` is told apart by its repr.
    """
    files = {str(path.absolute()): digest(path) for path in inputs}
    key = xxhash.xxh3_128_hexdigest(ascii((_code(), list(files.values()), options)).encode())
    size = sum(Path(path).stat().st_size for path, known in files.items() if known)
    entry = folder() / f"{size}-{key}.entry"
    with suppress(OSError, ValueError, pickle.UnpicklingError):
        return read_entry(entry)
    consulted: Consulted = {}
    value = build(key, consulted)
    if _unchanged(files):  # or a file that was rewritten during the build would be stored under its old digest
        with suppress(OSError):
            write_entry(entry, value, consulted)
    return value


def may_hold(size: int) -> bool:
    """Whether anything was built from files of this size: a hint that costs no reading."""
    with suppress(OSError):
        return any(folder().glob(f"{size}-*.entry"))
    return False


def _unchanged(files: Consulted) -> bool:
    return all(digest(Path(path)) == known for path, known in files.items())


@cache
def _code() -> list[tuple[int, int]]:
    """Entries belong to the code that built them."""
    walk = os.walk(Path(__file__).parent.parent)
    sources = sorted(f"{home}/{name}" for home, _, names in walk for name in names if name.endswith(".py"))
    return [(status.st_size, status.st_mtime_ns) for status in map(os.stat, sources)]


class _Records(pickle.Unpickler):
    """Builds arrays and Stored records and nothing else, so an entry cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _NUMPY:
            return super().find_class(module, name)
        if module.startswith("ontolike.") and "__main__" not in module:
            found = super().find_class(module, name)
            if isinstance(found, type) and issubclass(found, Stored):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} does not belong in the cache")


def read_entry(entry: Path) -> Any:
    with entry.open("rb") as file:
        view = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    if xxhash.xxh3_128_digest(view[:-16]) != view[-16:]:
        raise ValueError("damaged")
    contents = json.loads(bytes(view[int.from_bytes(view[-24:-16]) : -24]))
    if contents["name"] != entry.name or not _unchanged(contents["consulted"]):
        raise ValueError("stale")
    with suppress(OSError):
        os.utime(entry)
    record, *buffers = (view[start:stop] for start, stop in contents["parts"])
    return _Records(io.BytesIO(record), buffers=buffers).load()


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Only a contiguous array is written out of band, where it can be mapped.
        if isinstance(value, np.ndarray) and not value.flags.c_contiguous:
            return np.ascontiguousarray(value).__reduce_ex__(5)
        return NotImplemented


def write_entry(entry: Path, value: object, consulted: Consulted) -> None:
    buffers: list[pickle.PickleBuffer] = []
    record = io.BytesIO()
    _Writer(record, 5, buffer_callback=buffers.append).dump(value)
    parts = [record.getbuffer(), *(buffer.raw() for buffer in buffers)]
    if not _make_room(sum(map(len, parts))):
        return
    checksum = xxhash.xxh3_128()
    with whole_file(entry, durable=False) as file:

        def put(data: bytes | memoryview) -> tuple[int, int]:
            checksum.update(data)
            return file.tell(), file.tell() + file.write(data)

        places = []
        for part in parts:
            places.append(put(part))
            put(bytes(-file.tell() % _ALIGNMENT))
        start, _ = put(json.dumps({"name": entry.name, "consulted": consulted, "parts": places}).encode())
        put(start.to_bytes(8))
        file.write(checksum.digest())


def _make_room(size: int) -> bool:
    """Drop the entries used longest ago, and what killed writers left, until one of this size fits."""
    try:
        room = float(os.environ.get("ONTOLIKE_CACHE_MB", 2048)) * 2**20 - size
    except ValueError:
        raise OptionError("ONTOLIKE_CACHE_MB must be a number of megabytes, or 0 for no cache.") from None
    if room < 0:
        return False
    home = folder()
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    for abandoned in home.glob(".*.entry.*.partial"):
        with suppress(OSError):
            if abandoned.stat().st_mtime < time.time() - 600:
                abandoned.unlink()
    entries = []
    for entry in home.glob("*.entry"):
        with suppress(OSError):
            entries.append((entry.stat(), entry))
    for status, entry in sorted(entries, key=lambda each: -each[0].st_mtime_ns):
        room -= status.st_size
        if room < 0:
            with suppress(OSError):
                entry.unlink()
    return True
