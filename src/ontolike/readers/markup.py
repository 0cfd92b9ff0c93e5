"""XML made plain for the parsers: well-formed UTF-8 with its entities written out. Nothing is ever fetched."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from xml.parsers import expat

from ontolike.errors import FileError
from ontolike.readers.documents import Document

MOST_ENTITY = 10_000  # bytes that one entity stands for
MOST_GROWTH = 10  # times that entities may multiply a file, past the first 16 MB

_REFERENCE = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&([^\s&;#<]+);", re.DOTALL)


def plain_xml(document: Document) -> Iterator[bytes]:
    """The root element on its original lines, in pieces that do not end within markup."""
    checker = _Checker(document.name)
    held = b""
    started = False
    for chunk in chain(_as_utf8(document), [b""]):
        checker.feed(chunk)
        held += chunk
        if checker.root is None:
            continue
        if not started:
            held, started = b"\n" * held.count(b"\n", 0, checker.root) + held[checker.root :], True
        end = held.rfind(b">") + 1
        for opening, closing in ((b"<![CDATA[", b"]]>"), (b"<!--", b"-->")):
            if chunk and len(held) < 1 << 22 and (start := held.rfind(opening, 0, end)) > held.rfind(closing, 0, end):
                end = start
        if end:
            yield checker.expanded(held[:end].replace(b"\r\n", b"\n"))
            held = held[end:]


def _as_utf8(document: Document) -> Iterator[bytes]:
    declared = re.match(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""", document.head)
    encoding = document.wide_encoding or (declared[1].decode() if declared else "utf-8")
    if not document.wide_encoding and encoding.lower().startswith(("utf-8", "utf-16")):  # 16 is left over if re-saved
        encoding = "utf-8-sig"
    try:
        "<".encode(encoding)  # refuses codecs that are not for text, such as zlib
        texts = codecs.iterdecode(document.chunks(1 << 17), encoding)
        yield from filter(None, map(str.encode, chain([next(texts, "").lstrip("\ufeff \t\r\n")], texts)))
    except LookupError:
        raise FileError(f"{document.name} declares the unknown encoding {encoding}. Save it as UTF-8.") from None
    except UnicodeError:
        shown = encoding.removesuffix("-sig").upper()
        raise FileError(f"{document.name} is not in its declared encoding, {shown}. Save it as UTF-8.") from None


class _Checker:
    def __init__(self, name: str) -> None:
        self.name = name
        self.root: int | None = None  # where the root element starts
        self._declared: dict[bytes, bytes | None] = {}  # None for an external entity
        self._values: dict[bytes, bytes] = {}
        self._room = 16 << 20
        self._parser = expat.ParserCreate("utf-8")
        self._parser.EntityDeclHandler = self._declare
        self._parser.EndDoctypeDeclHandler = self._expand_all
        self._parser.StartElementHandler = self._start

    def feed(self, chunk: bytes) -> None:
        """An empty chunk ends the file."""
        self._room += MOST_GROWTH * len(chunk)
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            if "amplification" in reason:
                raise self._too_much() from None
            advice = "Correct that line" if chunk else "It seems cut off; download it again"
            raise FileError(f"{self.name}:{error.lineno} is not well-formed XML ({reason}). {advice}.") from None

    def expanded(self, text: bytes, depth: int = 0) -> bytes:
        def value(reference: re.Match[bytes]) -> bytes:
            if reference[1] not in self._declared:
                return reference[0]
            found = self._values.get(reference[1]) or self._value(reference[1], depth)
            self._room -= len(found)
            if self._room < 0:
                raise self._too_much()
            return found

        return _REFERENCE.sub(value, text) if self._declared else text

    def _value(self, name: bytes, depth: int) -> bytes:
        written = self._declared[name]
        if written is None:
            raise FileError(f"{self.name} uses the external entity &{name.decode()};, which is never read. Inline it.")
        if depth > 20 or len(found := self.expanded(written, depth + 1)) > MOST_ENTITY:
            raise self._too_much()
        self._values[name] = found if b"<" in found else found.replace(b'"', b"&quot;").replace(b"'", b"&apos;")
        return self._values[name]

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if not is_parameter:
            self._declared.setdefault(name.encode(), None if value is None else value.encode())

    def _expand_all(self) -> None:
        for name, written in self._declared.items():
            if written is not None:
                self._value(name, 0)

    def _start(self, *_: object) -> None:
        self.root = self._parser.CurrentByteIndex
        self._parser.StartElementHandler = None

    def _too_much(self) -> FileError:
        return FileError(
            f"{self.name} has XML entities that expand past the limit of {MOST_ENTITY:,} bytes each or "
            f"{MOST_GROWTH} times the file. Write their text out."
        )
