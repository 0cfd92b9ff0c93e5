"""The files behind a path, a folder or an archive, unpacked as they are read."""

from __future__ import annotations

import bz2
import gc
import gzip
import io
import lzma
import os
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from ontolike.errors import FileError, listing
from ontolike.readers import MOST_BYTES

MOST_RATIO = 300  # of unpacked to packed size, past the first 128 MB; ontologies reach about 60

_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_DAMAGE = (OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, RuntimeError)
_WIDE = {
    b"\xff\xfe\0\0": "utf-32",
    b"\0\0\xfe\xff": "utf-32",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_XML_ROOT = re.compile(
    r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+(<[\w.-]+(?::[\w.-]+)?\s[^>]*=[^>]*>)", re.DOTALL
)


@dataclass(frozen=True)
class Document:
    name: str  # for messages
    packed: Callable[[], IO[bytes]]
    size: int  # on disk, of the file or of the archive that holds it
    path: Path | None = None  # of the file, unless it lies in an archive or came from a pipe
    chosen: bool = True  # named by the user, rather than found among others

    @classmethod
    def at(cls, path: str | os.PathLike[str], *, chosen: bool = True) -> Document:
        """`-` is standard input."""
        if path == "-":
            return cls._drained("standard input", sys.stdin.buffer)
        file = Path(path).expanduser()
        with reading(str(path)):
            if not file.is_file():  # a pipe can be read only once
                with file.open("rb") as pipe:
                    return cls._drained(str(path), pipe)
            _refuse_past_size(str(path), size := file.stat().st_size)
            return cls(str(path), lambda: file.open("rb"), size, file, chosen)

    @classmethod
    def _drained(cls, name: str, pipe: IO[bytes]) -> Document:
        content = io.BytesIO()
        while content.write(pipe.read(1 << 22)):
            _refuse_past_size(name, content.tell())
        return cls.holding(name, content.getvalue())

    @classmethod
    def holding(cls, name: str, data: bytes) -> Document:
        return cls(name, partial(io.BytesIO, data), len(data))

    @property
    def file_name(self) -> str:
        """In lower case, without folders or the ending of a compression."""
        return re.sub(r"\.(gz|bz2|xz)$", "", Path(self.name).name.lower())

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with reading(self.name), self.packed() as packed:
            yield _unpacked(packed)

    def chunks(self, size: int = 1 << 22) -> Iterator[bytes]:
        """The unpacked content, piece by piece, within the limits of size."""
        total = 0
        with reading(self.name), self.packed() as packed:
            stream = _unpacked(packed)
            while chunk := stream.read(size):
                total += len(chunk)
                self.refuse_past_limit(total, packed.tell())
                yield chunk

    def read(self) -> bytes:
        content = io.BytesIO()
        content.writelines(self.chunks())
        return content.getvalue()

    def refuse_past_limit(self, unpacked: int, consumed: int = MOST_BYTES) -> None:
        """Going by the bytes consumed so far, a bomb is refused at its start."""
        if unpacked > min(MOST_BYTES, max(128 << 20, MOST_RATIO * min(consumed, self.size))):
            raise FileError(
                f"{self.name} unpacks past the limit of {MOST_BYTES >> 30} GB or {MOST_RATIO} times its size. "
                "If the file is sound, unpack or split it first."
            )

    @cached_property
    def head(self) -> bytes:
        """The first 64 kB of the content, by which formats are told apart."""
        with self.open() as stream:
            return stream.read(1 << 16)

    @cached_property
    def wide_encoding(self) -> str | None:
        """UTF-16 or UTF-32, where the first bytes show it."""
        return next((encoding for start, encoding in _WIDE.items() if self.head.startswith(start)), None)

    @cached_property
    def opening(self) -> str:
        """The head as text, from the first thing that is neither space nor a line of comment."""
        text = self.head.decode(self.wide_encoding or "utf-8-sig", errors="ignore")
        return re.sub(r"\A(?:\s++|#[^\r\n]*+)*+", "", text, count=1)

    @cached_property
    def xml_root(self) -> str | None:
        """The start tag of the root element, if this is XML."""
        match = _XML_ROOT.match(self.opening)
        return match[1] if match else None

    def refuse_if_void(self) -> None:
        """Name the usual results of a failed download."""
        start = self.head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
        if not start and len(self.head) < 1 << 16:
            raise FileError(f"{self.name} is empty. Download or save it again.")
        if re.match(rb"(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)\b", start, re.DOTALL):
            raise FileError(f"{self.name} is an HTML page, probably from a failed download. Fetch the raw file.")
        if start.startswith(b"version https://git-lfs"):
            raise FileError(f"{self.name} is a Git LFS pointer, not the file itself. Run git lfs pull.")


class Pieces:
    """Pieces of bytes as a file."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._current = io.BytesIO()

    def read(self, size: int) -> bytes:
        if data := self._current.read(size):
            return data
        if not size:
            return b""
        self._current = io.BytesIO(next(self._pieces, b""))
        return self._current.read(size)


def _refuse_past_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise FileError(f"{name} is past the limit of {MOST_BYTES >> 30} GB for a file. Split it.")


def _unpacked(packed: IO[bytes]) -> IO[bytes]:
    start = packed.read(6)
    packed.seek(0)
    unpack = next((unpack for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), None)
    return unpack(packed) if unpack else packed


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn a failure to read or unpack into a FileError."""
    try:
        yield
    except FileNotFoundError:
        raise FileError(f"There is no file {name}. Check the path.") from None
    except IsADirectoryError:
        raise FileError(f"{name} is a folder. Name a file in it.") from None
    except EOFError:
        raise FileError(f"{name} is cut off in the middle of its compressed data. Download it again.") from None
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error}). Download it again"
        raise FileError(f"Cannot read {name}: {reason}.") from None


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsers and the reasoner make millions of objects that all stay alive, so looking for garbage is wasted."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if _visible(file.relative_to(folder)) and file.is_file())


def documents(path: str | os.PathLike[str]) -> list[Document]:
    """The file at a path, or the files in a folder or an archive."""
    folder = Path(path).expanduser()
    if folder.is_dir():
        return [member for file in files_in(folder) for member in _members(Document.at(file, chosen=False))]
    return _members(Document.at(path))


def only_document(path: str | os.PathLike[str]) -> Document:
    """The file at a path, or the one file in an archive."""
    found = _members(Document.at(path))
    if len(found) != 1:
        inside = listing(document.name for document in found) or "nothing"
        raise FileError(f"{path} should hold one file, but holds {inside}. Unpack it and name the file.")
    found[0].refuse_if_void()
    return found[0]


def _members(document: Document) -> list[Document]:
    contents: dict[str, Callable[[], IO[bytes]]] = {}
    with reading(document.name):
        if document.head.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(document.read()))
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook is one document
                return [document]
            document.refuse_past_limit(sum(entry.file_size for entry in archive.filelist))
            contents = {entry.filename: partial(archive.open, entry) for entry in archive.filelist if entry.file_size}
        elif document.head[257:262] == b"ustar":
            with tarfile.open(fileobj=Pieces(document.chunks()), mode="r|", bufsize=1 << 16) as tar:  # type: ignore[call-overload]
                for entry in tar:
                    document.refuse_past_limit(entry.offset_data + entry.size)
                    if entry.isfile() and not entry.issparse() and (member := tar.extractfile(entry)):
                        contents[entry.name] = partial(io.BytesIO, member.read())
        else:
            return [document]
    names = sorted(name for name in contents if _visible(Path(name)))
    alone = document.chosen and len(names) == 1
    return [Document(f"{document.name}/{name}", contents[name], document.size, None, alone) for name in names]


def _visible(relative: Path) -> bool:
    return not any(part.startswith((".", "__MACOSX", "~$")) for part in relative.parts)


def utf8(document: Document) -> bytes:
    """The content of a file whose format prescribes UTF-8, with plain line ends and no byte-order mark."""
    data = document.read().removeprefix(b"\xef\xbb\xbf")
    if document.wide_encoding:  # as Notepad and PowerShell save text
        data = data.decode(document.wide_encoding, errors="replace").encode()
    if not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise FileError(f"{document.name}:{line} is not UTF-8, as its format requires. Save it as UTF-8.") from None
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
