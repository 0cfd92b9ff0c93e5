"""The built-in measures. Each module here registers some, and is imported only when it may be needed."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from ontolike.errors import not_one_of
from ontolike.measures.record import RECORDS, Record

_USUAL = ["paths", "content", "ancestry"]


def find(name: str) -> Record:
    key = name.lower().replace("-", "_")
    for _ in _imported():
        if record := RECORDS.get(name) or RECORDS.get(key):
            return record
    raise not_one_of("measure", name, [record.name for record in records()])


def records() -> list[Record]:
    list(_imported())
    return [record for name, record in sorted(RECORDS.items()) if name == record.name]


def _imported() -> Iterator[object]:
    others = sorted(file.stem for file in Path(__file__).parent.glob("[!_]*.py"))
    return (import_module(f"{__name__}.{module}") for module in dict.fromkeys([*_USUAL, *others]))
