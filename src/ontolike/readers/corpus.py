"""Sentences from plain text, Markdown, HTML and JSON Lines, in files, folders and archives."""

from __future__ import annotations

import io
import json
import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import polars as pl
import xxhash

from ontolike.errors import FileError, OptionError, listing
from ontolike.kernels.arrays import Array, Stored, batches
from ontolike.model.names import composed
from ontolike.model.texts import Texts
from ontolike.readers import cache
from ontolike.readers.cells import as_utf8
from ontolike.readers.documents import Document, documents
from ontolike.readers.load import regular_files

CorpusSource: TypeAlias = "Corpus | str | os.PathLike[str] | Iterable[str | os.PathLike[str]]"

MEANINGS = "ontolike-meanings"  # the format of the JSON that `analyze` writes
LONGEST_SENTENCE = 1000  # characters; a longer one is cut at a space

_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 1}}}(?= |$)|\S{{1,{LONGEST_SENTENCE}}}")
_ENDINGS = {"", ".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml", ".jsonl", ".ndjson", ".json"}
_BLANK = r"\x00-\x09\x0b-\x1f\x85\p{Z}"
_TEXT_FIELDS = ("text", "sentence", "content", "body", "abstract")
_BLOCKS = "p div li br tr td th dd dt h1 h2 h3 h4 h5 h6 section article blockquote figcaption caption title"
_NO_PROSE = ("script", "style", "nav", "footer", "pre", "noscript", "template", "svg", "head")
_ABBREVIATION = r"\b([A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|No|[Ff]igs?|Eq|vs|cf|ca?|e\.g|i\.e|al|approx|spp?)\. "
_MARKDOWN = [
    (r"(?s)\A---\n.*?\n---\n|<!--.*?-->|```.*?```|~~~.*?~~~", "\n"),
    (r"!\[[^\]]*\]\([^)]*\)|(?m:^\[[^\]]+\]: .*$)|</?[a-zA-Z][^>\n]*>|\[\^\w+\]", ""),
    (r"\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])", "$1"),
    (r"(?m)^#+ +(.*?)[ #]*$", "\n$1\n"),
    (r"(?m)^ *(?:[-*+]|[0-9]+[.)]) +|^[-=|: *_]{3,}$|\|", "\n\n"),
    (r"(?m)^(?:> ?)+|[*`]+|~~|\b_+|_+\b", ""),
]
_notes = logging.getLogger("ontolike")


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Stored):
    sentences: Texts
    origin: Array  # of each sentence, into `origins`
    origins: Texts  # titles, or else names of files
    digest: str
    analyses: tuple[tuple[str, str], ...] = ()  # the name and JSON of files that hold meanings beside their sentences

    def __len__(self) -> int:
        return len(self.sentences)

    def __iter__(self) -> Iterator[str]:
        return iter(self.sentences.all)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} sentences>"

    @classmethod
    def of(cls, passages: Iterable[tuple[str, str]]) -> Corpus:
        """From pairs of an origin and a text, in which a line end ends a sentence."""
        listed = list(passages)
        parts = [pl.DataFrame(schema={"origin": pl.UInt32, "text": pl.String})]
        for some in batches(np.array([len(text) for _, text in listed], int), 1 << 22):
            texts = pl.Series("text", [_sound(text) for _, text in listed[some]], pl.String)
            rows = texts.to_frame().with_row_index("origin", some.start).with_columns(composed(pl.col("text")))
            rows = rows.with_columns(_split(pl.col("text"))).explode("text")
            parts.append(rows.with_columns(pl.col("text").str.strip_chars()))
        rows = pl.concat(parts).filter(pl.col("text").str.contains(r"\p{L}"))
        if (long := rows["text"].str.len_chars() > LONGEST_SENTENCE).any():
            cut = pl.Series([_PIECE.findall(text) for text in rows["text"].filter(long)], dtype=pl.List(pl.String))
            numbered = rows.with_row_index("place")
            pieces = numbered.filter(long).with_columns(text=cut).explode("text")
            rows = pl.concat([numbered.filter(~long), pieces]).sort("place", maintain_order=True)
        sentences = Texts.of(rows["text"])
        digest = xxhash.xxh3_128_hexdigest(sentences.data.data)
        return cls(sentences, rows["origin"].to_numpy(), Texts.of(origin for origin, _ in listed), digest)


def read_corpus(source: CorpusSource) -> Corpus:
    """From a path, or from a list in which each string is a text and each Path a file, folder or archive."""
    if isinstance(source, Corpus):
        return source
    if isinstance(source, str) and source != "-" and " " in source and not os.path.exists(Path(source).expanduser()):  # noqa: PTH110
        raise FileError(f"There is no file {source[:80]!r}. To give the text itself, put it in a list.")
    if not isinstance(source, str | os.PathLike | Iterable):
        raise OptionError(f"A corpus is a path or a list of strings, not {source!r}.")
    given = [Path(source)] if isinstance(source, str | os.PathLike) else list(source)
    if wrong := [each for each in given if not isinstance(each, str | os.PathLike)]:
        raise OptionError(f"A corpus holds strings and paths, not {wrong[0]!r}.")
    paths = [os.fspath(each) for each in given if not isinstance(each, str)]
    texts = [each for each in given if isinstance(each, str)]

    def build(*_: object) -> Corpus:
        unwrapped = pl.select(_unwrapped(pl.lit(pl.Series([_sound(text) for text in texts], dtype=pl.String))))
        analyses: list[tuple[str, str]] = []
        corpus = Corpus.of([*(("", text) for text in unwrapped.to_series()), *_passages(paths, analyses)])
        return replace(corpus, analyses=tuple(analyses))

    files = None if texts or not paths else regular_files(paths)
    corpus = build() if files is None else cache.cached(files, ("corpus", paths, files), build)
    if paths and not len(corpus):
        raise FileError(f"{listing(paths)} holds no sentences. Give text, Markdown, HTML or JSON Lines.")
    return corpus


def _sound(text: str) -> str:
    """Without the lone surrogates that JSON allows and UTF-8 does not."""
    return text.encode(errors="replace").decode()


def _split(text: pl.Expr) -> pl.Expr:
    # A zero stands for the space after an abbreviation, so that no sentence ends there.
    guarded = text.str.replace_all(rf"[{_BLANK}]{{2,}}|[{_BLANK}--[ ]]", " ")
    guarded = guarded.str.replace_all(_ABBREVIATION, "$1.\0")
    lines = guarded.str.replace_all(r"""([.!?]["'”\u2019)\]]*) (["'“\u2018(\[]?[\p{Lu}0-9])""", "$1\n$2")
    return lines.str.replace_all("\0", " ", literal=True).str.split("\n")


def _unwrapped(text: pl.Expr) -> pl.Expr:
    """Join the lines of a paragraph that was wrapped. A short line before a capital is a heading."""
    text = text.str.replace_all(r"\r\n?", "\n").str.replace_all(r"[ \t]*\n[ \t]*", "\n")
    text = text.str.replace_all(r"([^.!?\n])\n(\p{Ll})", "$1 $2")
    return text.str.replace_all(r"""([^\n]{45}[^.!?:"”\n]|,)\n""", "$1 ")


def _passages(paths: list[str], analyses: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    skipped = []
    for document in (document for path in paths for document in documents(path)):
        ending, start = Path(document.file_name).suffix, document.head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
        binary = start.startswith((b"%pdf", b"pk\x03\x04", b"\xd0\xcf")) or b"\0\0\0\0" in start
        if binary and document.chosen:
            raise FileError(f"{document.name} is not text. Save it as text, Markdown, HTML or JSON Lines.")
        if binary or not (document.chosen or ending in _ENDINGS):
            skipped.append(document.name)
            continue
        text = as_utf8(document.read(), document.name, "strict").decode()
        if start.startswith(b"{") and re.search(rf'"format"\s*:\s*"{MEANINGS}"', text):
            analyses.append((document.name, text))
            yield from ((document.name, each) for each in _analysed(document.name, text))
        elif ending in (".jsonl", ".ndjson", ".json") or start.startswith(b'{"'):
            yield from _records(document, text)
        elif ending in (".html", ".htm", ".xhtml") or start.startswith((b"<!doctype html", b"<html")):
            yield document.name, _visible(text)
        else:
            prose = pl.lit(text).str.replace_all(r"\r\n?", "\n")
            for pattern, replacement in _MARKDOWN * (ending in (".md", ".markdown")):
                prose = prose.str.replace_all(pattern, replacement)
            yield document.name, pl.select(_unwrapped(prose)).item()
    if skipped:
        _notes.warning("Passed over as not text, Markdown, HTML or JSON Lines: %s.", listing(skipped))


def _analysed(name: str, text: str) -> list[str]:
    try:
        return [" ".join(each["text"].split()) for each in json.loads(text)["sentences"]]
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError) as error:
        raise FileError(f"{name} is no longer as `analyze -O json` wrote it: {error}. Mend it there.") from None


def _records(document: Document, text: str) -> Iterator[tuple[str, str]]:
    """One object a line, or one JSON list of them."""
    whole = text.lstrip().startswith("[") or text.lstrip().partition("\n")[0].strip() == "{"
    for number, line in enumerate([text] if whole else io.StringIO(text, newline=None), 1):
        try:
            parsed: Any = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            raise FileError(f"{document.name}:{number} is not JSON ({error}). Mend or remove the line.") from None
        for record in parsed if isinstance(parsed, list) else [parsed]:
            fields = (
                {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {"text": record}
            )
            found = [fields[name] for name in _TEXT_FIELDS if name in fields]
            if not found or not isinstance(found[0], str | None):
                raise FileError(f"{document.name}:{number} needs a string under one of: {listing(_TEXT_FIELDS)}.")
            yield str(fields.get("title") or f"{document.name}:{number}"), found[0] or ""


def _visible(page: str) -> str:
    from lxml import etree, html

    root = etree.fromstring(" ".join(page.split()).encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return ""
    etree.strip_elements(root, *_NO_PROSE, etree.Comment, with_tail=False)
    blocks = set(_BLOCKS.split())
    pieces = []
    for event, element in etree.iterwalk(root, ("start", "end")):
        pieces += ["\n" * (element.tag in blocks), (element.text if event == "start" else element.tail) or ""]
    return re.sub(r"\[[0-9]+\]", "", "".join(pieces))
