"""Fetch an ontology that the user named by `obo:`, `oewn` or a URL, once. No other reader touches the network."""

import logging
import os
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote, urlsplit

import xxhash

from ontolike.errors import FileError, OptionError
from ontolike.readers import MOST_BYTES, cache
from ontolike.readers.saving import whole_file

_OBO = "https://purl.obolibrary.org/obo"
_OEWN = "https://en-word.net/static/english-wordnet-2025.xml.gz"
_RECORD = ".source"
_notes = logging.getLogger("ontolike")


class _NotFound(FileError):
    pass


def downloaded(source: str) -> Path:
    """The local copy, which is fetched if there is none."""
    *preferred, last = urls = _urls(source)
    if kept := next((path for path in map(_place, urls) if path.is_file()), None):
        return kept
    for url in preferred:
        try:
            return _fetch(url)
        except _NotFound:
            continue
    return _fetch(last)


def record_of(path: Path) -> str:
    """Where and when a file was downloaded; empty for any other file."""
    record = path.with_name(_RECORD)
    return record.read_text("utf-8") if path.parent.parent == cache.folder() / "downloads" and record.is_file() else ""


def _urls(source: str) -> list[str]:
    if source.lower() == "oewn":
        return [os.environ.get("ONTOLIKE_OEWN_URL") or _OEWN]
    if not source.lower().startswith("obo:"):
        return [source]
    name = source[4:].lower()
    if not re.fullmatch(r"\w[\w-]*(/\w[\w-]*)*(\.\w+)?", name, re.ASCII):
        raise OptionError(f"{source!r} names no OBO Foundry ontology. Write it as obo:hp or obo:go.")
    url = f"{(os.environ.get('ONTOLIKE_OBO_URL') or _OBO).rstrip('/')}/{name}"
    return [url] if "." in name else [f"{url}.obo", f"{url}.owl"]


def _place(url: str) -> Path:
    name = re.sub(r"[^\w.-]", "_", unquote(re.split("[?#]", url)[0].rstrip("/").rpartition("/")[2]))[-100:].lstrip(".")
    return cache.folder() / "downloads" / xxhash.xxh3_64_hexdigest(ascii(url).encode()) / (name or "ontology")


def _fetch(url: str) -> Path:
    from http.client import HTTPException
    from urllib.error import HTTPError

    from ontolike.readers.documents import Document

    path = _place(url)
    shown = re.sub(r"(?<=//)[^/]*@|\?.*", "", url)  # without a password or token
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            _copy(url, file, path.name)
            file.flush()
            Document(shown, lambda: Path(file.name).open("rb"), file.tell()).refuse_if_void()  # noqa: SIM115
            path.with_name(_RECORD).write_text(f"{shown} of {datetime.now(UTC):%Y-%m-%d}", "utf-8")
    except HTTPError as error:
        kind = _NotFound if error.code == 404 else FileError
        raise kind(
            f"Cannot download {shown}: the server answers {error.code} {error.reason}. Check the name."
        ) from None
    except (OSError, HTTPException, ValueError) as error:
        reason = str(getattr(error, "reason", error)).replace(url, shown)
        raise FileError(f"Cannot download {shown}: {reason}. Try again, or fetch the file and give its path.") from None
    _notes.warning("Downloaded %s to %s. Delete that file to get a newer release.", shown, path)
    return path


def _copy(url: str, file: IO[bytes], name: str) -> None:
    from urllib.request import Request, urlopen

    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    if "@" in urlsplit(url).netloc:
        raise ValueError("a password in the address is not supported")
    accepted = "application/rdf+xml, text/turtle, */*;q=0.5"  # many ontology IRIs serve a web page unless asked
    request = Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "ontolike", "Accept": accepted})
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with (
        urlopen(request, timeout=60) as response,
        Progress(*columns, console=console, disable=not console.is_terminal) as progress,
    ):
        size = response.length
        task = progress.add_task(name, total=size)
        while chunk := response.read(1 << 18):
            progress.advance(task, file.write(chunk))
            if max(file.tell(), size or 0) > MOST_BYTES:
                raise ValueError(f"it is larger than the limit of {MOST_BYTES >> 30} GB")
    if file.tell() < (size or 0):
        raise ValueError(f"the connection ended after {file.tell():,} of {size:,} bytes")
