"""GA4GH phenopackets, versions 1 and 2, in JSON or YAML: one, a family, a cohort, or a folder or archive of them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ontolike.errors import FileError
from ontolike.model.report import Report
from ontolike.readers.documents import Document

_ENDINGS = (".json", ".yaml", ".yml", ".jsonl", ".ndjson")
# Protobuf's JSON mapping accepts a field under either spelling.
_FEATURES = ("phenotypicFeatures", "phenotypic_features")
_PARTS = ("proband", "relatives", "members", "phenopacket", "family")  # the last two in version 1's Interpretation
_OWN_FIELDS = (*_FEATURES, "subject", "metaData", "meta_data")
_ABSENT = {"true": True, "false": False, "none": False}


class Row(NamedTuple):
    item: str
    label: str | None
    concept: str | None  # None declares the item
    negated: bool
    file: str


def holds_phenopackets(document: Document) -> bool:
    start = document.head.removeprefix(b"\xef\xbb\xbf").lstrip()
    return document.file_name.endswith(_ENDINGS) or bool(re.match(rb'(\[\s*)?\{\s*"', start))


def is_phenopacket(source: Mapping[Any, Any]) -> bool:
    """Whether a mapping is a parsed phenopacket, family or cohort, rather than items and their concepts."""
    values = (source.get(key) for key in (*_OWN_FIELDS, *_PARTS))
    return any(isinstance(each[0] if isinstance(each, list) and each else each, Mapping) for each in values)


def read_rows(sources: Sequence[Document | Mapping[str, Any]], report: Report) -> list[Row]:
    """An item is a phenopacket, under its id, with the id of its subject as its label."""
    rows: list[Row] = []
    seen: dict[str, list[tuple[str | None, bool]]] = {}
    for source in sources:
        file = source.name if isinstance(source, Document) else "The phenopacket"
        try:
            packets = list(_packets(_parsed(source) if isinstance(source, Document) else source))
        except RecursionError:
            raise FileError(f"{file} is nested too deeply to be a phenopacket.") from None
        if not packets and (not isinstance(source, Document) or source.chosen):
            raise FileError(f"{file} holds no phenopacket: nothing in it has a subject or phenotypicFeatures.")
        report.add("files without a phenopacket skipped", not packets, [file])
        for packet in packets:
            subject = packet.get("subject")
            label = str(subject["id"]) if isinstance(subject, Mapping) and subject.get("id") else None
            given = name = str(packet.get("id") or label or Path(file).name.partition(".")[0])
            features = list(_features(packet, f"{file}: {name}"))
            # Two people must never merge because their ids, such as "proband", are the same.
            copy = 1
            while seen.setdefault(name, features) != features:
                copy += 1
                name = f"{given} ({Path(file).name})" if copy == 2 else f"{given} ({Path(file).name}, {copy - 1})"
            report.add("phenopackets renamed because another has their id", name != given, [name])
            if seen[name] is features:
                rows += [Row(name, label, concept, absent, file) for concept, absent in features or [(None, False)]]
    if not rows:
        raise FileError(f"{file} and the files beside it hold no phenopacket.")
    return rows


def _parsed(document: Document) -> Any:
    document.refuse_if_void()
    if document.file_name.endswith((".yaml", ".yml")):
        return _from_yaml(document)
    data = document.read()
    try:
        if document.file_name.endswith((".jsonl", ".ndjson")):
            return [json.loads(line) for line in data.splitlines() if line.strip()]
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise FileError(f"{document.name}:{error.lineno} is not valid JSON: {error.msg}. Export it again.") from None
    except ValueError:
        raise FileError(f"{document.name} is not JSON in UTF-8, as its format requires. Save it as UTF-8.") from None


def _from_yaml(document: Document) -> Any:
    import yaml  # type: ignore[import-untyped]

    try:
        # Every scalar stays text, so that an id such as 007 or NO keeps its spelling.
        return list(yaml.load_all(document.read(), yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise FileError(f"{document.name} is not valid YAML: {' '.join(str(error).split())}") from None


def _packets(value: Any, visited: set[int] | None = None) -> Iterator[Mapping[str, Any]]:
    visited = set() if visited is None else visited  # YAML's aliases can repeat a part any number of times
    if not isinstance(value, list | Mapping) or id(value) in visited:
        return
    visited.add(id(value))
    parts = value if isinstance(value, list) else [value[key] for key in _PARTS if key in value]
    for part in parts:
        yield from _packets(part, visited)
    if isinstance(value, Mapping) and not parts and any(key in value for key in _OWN_FIELDS):
        yield value


def _features(packet: Mapping[str, Any], where: str) -> Iterator[tuple[str | None, bool]]:
    """Those of the subject. A biosample's describe the sample, and are left out."""
    features: Any = next((packet[key] for key in _FEATURES if packet.get(key)), [])
    for number, feature in enumerate(features if isinstance(features, list) else [features], 1):
        term = feature.get("type") if isinstance(feature, Mapping) else None
        name = (term.get("id") or term.get("label")) if isinstance(term, Mapping) else None
        if not isinstance(name, str):
            raise FileError(f'{where}: phenotypic feature {number} needs a "type" with an "id", such as HP:0001250.')
        flag = feature.get("excluded", feature.get("negated"))
        if isinstance(flag, list | Mapping) or str(flag).lower() not in _ABSENT:
            raise FileError(f'{where}: "excluded" of {name} must be true or false.')
        yield name.strip(), _ABSENT[str(flag).lower()]
