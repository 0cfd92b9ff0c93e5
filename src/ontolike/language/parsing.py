"""Parse sentences with spaCy on every core, and keep the parses so that none is made twice."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from ontolike.errors import FileError, OptionError
from ontolike.kernels.threads import Progress, cores, slices
from ontolike.readers import cache as entries

MODEL = "en_core_web_sm"

_APPLICATION, _VERSION = 0x6F6C6672, 1  # in the header of a store
_SENTENCES_A_JOB = 200  # the most work that an interruption loses on one core
_WORTH_PROCESSES = 1500  # sentences; each process loads the model again
_MOST_CACHED = 1 << 30  # bytes


class Parse(NamedTuple):
    """One entry a token."""

    words: list[str]
    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    deps: list[str]
    entities: list[str]
    heads: list[int]
    starts: list[int]  # in characters


def installed() -> bool:
    return bool(find_spec("spacy") and find_spec(MODEL))


def require() -> None:
    if not installed():
        extra = "" if find_spec("spacy") else "pip install 'ontolike[text]' && "
        raise OptionError(
            f"Parsing needs spaCy's English model. Install it with: {extra}python -m spacy download {MODEL}"
        )


def parses(
    sentences: Sequence[str],
    store: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    threads: int | None = None,
) -> Iterator[Parse]:
    """In order. `store` is the file that keeps them, by default one in the cache."""
    with _opened(store) as database:
        jobs = slices(len(sentences), _SENTENCES_A_JOB)
        keys = [xxhash.xxh3_128_digest(sentence.encode()) for sentence in sentences]

        def stored(job: slice, column: str) -> dict[bytes, Any]:
            marks = ",".join("?" * len(keys[job]))
            return dict(database.execute(f"SELECT key, {column} FROM parses WHERE key IN ({marks})", keys[job]))

        lacking: list[dict[bytes, str]] = []
        seen: set[bytes] = set()
        for job in jobs:
            seen.update(stored(job, "1"))
            lacking.append({key: text for key, text in zip(keys[job], sentences[job], strict=True) if key not in seen})
            seen.update(lacking[-1])
        made = _in_parallel([list(new.values()) for new in lacking], threads or cores())
        for job, new, results in zip(jobs, lacking, made, strict=True):
            with database:
                rows = zip(new, new.values(), results, strict=True)
                database.executemany("INSERT OR IGNORE INTO parses VALUES (?, ?, ?)", rows)
            found = stored(job, "parse")
            yield from (Parse(*json.loads(found[key])) for key in keys[job])
            if progress:
                progress(job.stop, len(sentences))


def _in_parallel(jobs: list[list[str]], threads: int) -> Iterator[list[str]]:
    total = sum(map(len, jobs))
    if total:
        require()
    if threads == 1 or total < _WORTH_PROCESSES:
        yield from map(_parse, jobs)
        return
    # Unlike multiprocessing, joblib neither forks a process that has threads nor runs the user's script again.
    from joblib import Parallel, delayed  # type: ignore[import-untyped, unused-ignore]

    yield from Parallel(threads, return_as="generator", batch_size=1)(delayed(_parse)(job) for job in jobs)


@cache
def pipeline() -> Any:
    import spacy

    return spacy.load(MODEL)


@lru_cache(maxsize=1 << 17)
def _string(code: int) -> str:
    return pipeline().vocab.strings[code]


def _parse(sentences: list[str]) -> list[str]:
    made = []
    for doc in pipeline().pipe(sentences, batch_size=50) if sentences else ():
        table = doc.to_array(["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE", "HEAD", "IDX"]).T
        offsets, starts = table[6:].astype("int64").tolist()
        columns = [list(map(_string, column)) for column in table[:6].tolist()]
        heads = [token + offset for token, offset in enumerate(offsets)]
        made.append(json.dumps([*columns, heads, starts], separators=(",", ":")))
    return made


@contextmanager
def _opened(store: str | os.PathLike[str] | None) -> Iterator[sqlite3.Connection]:
    name = Path(store).expanduser() if store else _cached_store()
    try:
        with closing(_connect(name)) as database:
            yield database
    except sqlite3.Error as error:
        raise FileError(
            f"Cannot use {name} as a store of sentences: {error}. Name another file, or remove it."
        ) from None


def _cached_store() -> Path | str:
    """Like any cache, it starts afresh when it is damaged or large, and may be done without."""
    path = entries.folder() / "sentences.sqlite"
    if os.environ.get("ONTOLIKE_CACHE_MB") != "0":
        for damaged in (False, True):
            with suppress(OSError, sqlite3.Error, FileError):
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                if damaged or (path.exists() and path.stat().st_size > _MOST_CACHED):
                    path.unlink()
                _connect(path).close()
                return path
    return ":memory:"


def _connect(name: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(name, timeout=60)
    try:
        header = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = database.execute(header).fetchone()
        if not tables:
            database.executescript(
                f"BEGIN IMMEDIATE; PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {_VERSION};"
                "CREATE TABLE IF NOT EXISTS parses (key BLOB UNIQUE, sentence TEXT, parse TEXT); COMMIT"
            )
        elif application != _APPLICATION:
            raise FileError(f"{name} is some other program's database. Name another file for the store.")
        elif version > _VERSION:
            raise FileError(f"{name} was written by a later release of ontolike. Upgrade, or name another file.")
    except BaseException:
        database.close()
        raise
    return database
