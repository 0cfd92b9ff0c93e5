"""Input past each stated limit, under a cap on memory and time. It fails unless one line names the cause."""

import gzip
import resource
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scale_bench import tree
from benchmarks.timing import ONTOLIKE, duration, measured, table
from tests.readers.test_limits import HOSTILE
from tests.workbenches import join, new_survey, serving

BYTES, SECONDS = 1 << 30, 30


def cap(process: int = 0) -> None:
    resource.prlimit(process, resource.RLIMIT_DATA, (BYTES, BYTES))
    resource.prlimit(process, resource.RLIMIT_CPU, (SECONDS, SECONDS))


def commands(folder: Path) -> Iterator[tuple[str, list, str]]:
    """Each limit, a command that is past it, and what the message has to say."""

    def file(name: str, content: str | bytes, size: int | None = None) -> Path:
        with (folder / name).open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.truncate(size)
        return folder / name

    blank, example = b"\n" * (10 << 20), ["-i", "example"]
    with (
        zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("x.obo", "w") as member,
    ):
        member.writelines([blank] * 120)
    bomb = file("bomb.gz", gzip.compress(b"format-version: 1.2\n") + gzip.compress(blank) * 2000)
    star = ["-i", tree(folder / "star.obo", [0] * 100_000)]
    yield "A file of 5 GB", ["info", "-i", file("large.obo", "format-version: 1.2\n", 5 << 30)], "limit of 4 GB"
    yield "A device without end", ["info", "-i", "/dev/zero"], "memory"
    yield "gzip of 20 GB", ["info", "-i", bomb], "unpacks past"
    yield "The same as annotations", ["info", *example, "-g", bomb], "unpacks past"
    yield "The same as a corpus", ["place", *example, "x", "--corpus", bomb], "unpacks past"
    yield "A zip of 1.2 GB", ["info", "-i", folder / "bomb.zip"], "unpacks past"
    for kind, (text, cause) in HOSTILE.items():
        yield f"Nesting or expansion: {kind}", ["info", "-i", file("hostile.owl", text)], cause
    for ending in ("json", "yaml"):
        nested = file(f"case.{ending}", '{"members": ' + "[" * 10**6)
        yield f"Nesting: a phenopacket in {ending.upper()}", ["search", *example, nested], "nested"
    yield "A million columns", ["info", "-i", file("wide.csv", "id,label" + ",x" * 10**6)], "cells"
    ragged = file("ragged.csv", "Buy,Sell\n" * 10**5 + "x," * 19_000)
    yield "One wide row in a long table", ["compare", *example, "--pairs", ragged], "cells"
    yield "A chain 100,000 deep", ["info", "-i", tree(folder / "chain.obo", list(range(100_000)))], "too deep"
    yield "A model of 600 MB", ["compare", *example, "Buy", "Sell", "-m", file("m.json", "{", 600 << 20)], "512 MB"
    yield "Clustering 100,000", ["cluster", *star], "20,000"
    yield "Clustering 20,000, which needs 5 GB", ["cluster", "-i", tree(folder / "s.obo", [0] * 19_999)], "stream()"
    sets = [",".join(f"X:{i}" for i in range(start, 999, 2)) for start in (0, 1)]
    yield "A graph of 999 concepts", ["compare", *star, *sets, "--plot", folder / "p.svg"], "300"
    yield "A billion samples", ["search", *example, "Buy", "--p-values", "--samples", 10**9], "10,000,000"
    yield "A survey of a million pairs", ["survey", "design", *example, "-n", 10**6], "5,000"
    terms = file("terms.csv", "label,definition\nx," + "word " * 10**6)
    yield "A definition of 5 MB", ["place", *example, "--terms", terms, "--embeddings", "none"], "100,000"


def refusals(folder: Path) -> Iterator[list[str]]:
    for what, arguments, cause in commands(folder):
        usage, status, said = measured([ONTOLIKE, *arguments], folder / "cache", prepare=cap)
        errors = [line for line in said.splitlines() if not line.startswith("note:")]
        assert (status, len(errors)) == (1, 1) and cause in errors[0], f"{what}: {status} {said[-2000:]}"
        yield [what, duration(usage.seconds), f"{usage.megabytes:,.0f} MB"]


def requests(folder: Path) -> Iterator[list[str]]:
    with serving(folder / "limits.sqlite", "-i", "example", "-g", "example") as served:
        cap(served.process.pid)
        owner, (_, api) = served.owner, new_survey(served.owner)
        answer, secret = f"PUT {api}/answers/0", join(owner, api)
        terms, megabyte = "POST /api/review/terms", b"x" * (1 << 20)

        def refused(what: str, status: int, route: str, times: int = 1, **request: object) -> list[str]:
            start = time.perf_counter()
            for _ in range(times):
                response = owner.request(*route.split(), headers=secret, **request)
            assert response.status_code == status, f"{what}: {response.status_code} {response.text}"
            return [what, str(status), duration(time.perf_counter() - start)]

        yield refused("An upload of 64 MB", 413, terms, content=megabyte * 64)
        yield refused("The same, of unstated length", 413, terms, content=iter([megabyte] * 64))
        yield refused("An answer of 1 MB", 413, answer, json={"rating": 1, "comment": "x" * 10**6})
        yield refused("k of a million", 422, "GET /api/neighbours?id=Buy&k=1000000")
        yield refused("A set of 500,000", 422, "POST /api/ranking", json={"present": ["Buy"] * 500_000})
        yield refused("30,000 pasted names", 422, "POST /api/cases/text", json={"text": "Buy," * 30_000})
        yield refused("A survey of 5,000 pairs", 422, "POST /api/surveys", json={"title": "x", "pairs": 5000})
        yield refused("A million terms", 422, terms, content=b"label\n" + b"awl\n" * 10**6)
        yield refused("601 answers of one respondent", 429, answer, 601, json={"rating": 1})
        yield refused("1,001 respondents of one address", 429, f"POST {api}/respondents", 1001)
        yield refused("30,001 requests of one address", 429, "GET /api/jobs", 30_001)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        title = f"With {BYTES >> 30} GB of memory and {SECONDS} s of the processor"
        table(f"{title}: commands", ["Input", "Refused after", "Peak memory"], refusals(Path(scratch)))
        table(f"{title}: the workbench", ["Request", "Status", "Refused after"], requests(Path(scratch)))
