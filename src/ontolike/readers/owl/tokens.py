"""The words, IRIs and literals of OWL's functional and Manchester syntaxes."""

import re
from itertools import islice

from ontolike.errors import FileError
from ontolike.readers.documents import Document, utf8
from ontolike.readers.owl.statements import Expression, literal
from ontolike.readers.owl.vocabulary import STANDARD_PREFIXES

_TOKEN = re.compile(
    r"""(?:\s++|\#[^\n]*+)*+
    (   "(?:[^"\\]++|\\.)*+"(?:@[\w-]+)?
      | <(?!=)[^<>"\s]*+>
      | \^\^ | [<>]=?
      | (?:[^\s"<>()\[\]{},=^\\]++|\\.)++
      | .?
    )""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = frozenset('()[]{},=^"<>\\')


class Tokens:
    """A file's tokens in order. The empty token is its end."""

    def __init__(self, document: Document) -> None:
        self.name = document.name
        self.prefixes = dict(STANDARD_PREFIXES)
        self.place = 0
        self._text = utf8(document).decode()
        self._tokens: list[str] = [*_TOKEN.findall(self._text), "", ""]
        self._iris: dict[str, str] = {}

    @property
    def next(self) -> str:
        return self._tokens[self.place]

    @property
    def after(self) -> str:
        return self._tokens[self.place + 1]

    def take(self) -> str:
        if not (token := self._tokens[self.place]):
            raise self.error("more")
        self.place += 1
        return token

    def skip(self, token: str) -> bool:
        """Take the next token if it is this one."""
        if self._tokens[self.place] != token:
            return False
        self.place += 1
        return True

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise self.error(repr(token) if token else "the end")

    def declare(self, prefix: str) -> None:
        """Bind a prefix to the IRI that comes next."""
        self.prefixes[prefix.removesuffix(":")] = self.iri(self.take())
        self._iris.clear()

    def iri(self, token: str) -> str:
        """What the token just taken stands for."""
        if token not in self._iris:
            self._iris[token] = self._expanded(token)
        return self._iris[token]

    def literal(self, token: str) -> Expression:
        """The literal that starts with the token just taken."""
        if len(token) == 1:
            raise FileError(f"{self.where(self.place - 1)} opens a quote that is never closed. Close it.")
        text, _, language = token[1:].rpartition('"')
        text = re.sub(r'\\(["\\])', r"\1", text) if "\\" in text else text
        return literal(text, language[1:], self.iri(self.take()) if self.skip("^^") else None)

    def where(self, place: int) -> str:
        match = next(islice(_TOKEN.finditer(self._text), place, None), None)
        line = self._text.count("\n", 0, match.start(1) if match else None) + 1
        return f"{self.name}:{line}"

    def error(self, expected: str, back: int = 0) -> FileError:
        if found := self._tokens[self.place - back]:
            return FileError(
                f"{self.where(self.place - back)}: expected {expected}, not {found[:60]!r}. Correct that line."
            )
        return FileError(
            f"{self.where(self.place)}: expected {expected}, but the file ends. If it is cut off, download it again."
        )

    def _expanded(self, token: str) -> str:
        if token[0] == "<" and token[-1] == ">":
            return token[1:-1]
        if token[0] in _SIGNS:
            raise self.error("a name", back=1)
        prefix, _, local = token.partition(":") if ":" in token else ("", "", token)
        if prefix == "_":
            return token
        if prefix not in self.prefixes:
            raise FileError(
                f"{self.where(self.place - 1)}: {token[:60]} needs the prefix '{prefix[:60]}:'. Declare it."
            )
        return self.prefixes[prefix] + local.replace("\\", "")
