"""Mappings as SSSOM/TSV 1.0, with the metadata embedded."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl

from ontolike.errors import OptionError
from ontolike.export.sheets import FORMULA
from ontolike.model.iris import LOCAL, OBO, OWL, RDF, RDFS, SKOS
from ontolike.model.ontology import Ontology
from ontolike.readers.saving import saving

_BUILT_IN = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": SKOS,
    "sssom": "https://w3id.org/sssom/",
}
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(?!//)([^\s|]+)", re.ASCII)
_IRI = re.compile(r"(\w+://\S*[/#])([^\s|/#]+)/?")


def write_sssom(mappings: pl.DataFrame, path: Any, ontology: Ontology, other: Ontology | None = None) -> None:
    """Save the result of `match`, or a frame of subject_id, object_id and score such as `stream` gives."""
    chunks = sssom([mappings], ontology, other or ontology, getattr(mappings, "provenance", {}))
    with saving(path) as file:
        file.writelines(chunks)


def sssom(
    frames: Iterable[pl.DataFrame], ontology: Ontology, other: Ontology, provenance: Mapping[str, Any]
) -> Iterator[bytes]:
    """The file in pieces. Rows without an object or a score are no mappings, and are left out."""
    prefixes = dict(_BUILT_IN)
    ends = {"subject": ontology, "object": other}
    curies = {end: _curies(each, prefixes) for end, each in ends.items()}
    settings = json.dumps(provenance, default=str)
    metadata = {
        "mapping_set_id": f"https://w3id.org/sssom/mappings/{uuid.uuid5(uuid.NAMESPACE_URL, settings)}",
        "license": "https://w3id.org/sssom/license/unspecified",
        "subject_source_version": ontology.release,
        "object_source_version": other.release,
        "mapping_tool": "ontolike",
        "mapping_tool_version": provenance.get("version"),
        "comment": f"Computed, not curated. {settings}",
    }
    # A JSON string is a YAML scalar, whatever it holds.
    lines = ["curie_map:", *(f"  {json.dumps(name)}: {json.dumps(prefixes[name])}" for name in sorted(prefixes))]
    lines += [f"{slot}: {json.dumps(value)}" for slot, value in metadata.items() if value]
    header = "".join(f"#{line}\n" for line in lines).encode()
    for frame in frames:
        rows = _rows(frame, ends, curies, str(provenance.get("measure", "")))
        yield header + rows.write_csv(separator="\t", include_header=bool(header)).encode()
        header = b""


def _rows(frame: pl.DataFrame, ends: dict[str, Ontology], curies: dict[str, pl.Series], measure: str) -> pl.DataFrame:
    if not {"subject_id", "object_id", "score"} <= set(frame.columns):
        raise OptionError(
            "SSSOM is written from the columns subject_id, object_id and score, as match and stream give."
        )
    frame = frame.filter(pl.col("object_id").is_not_null() & pl.col("score").is_not_nan())
    if not frame["score"].is_between(0, 1).all():
        raise OptionError("SSSOM takes scores from 0 to 1. Choose a measure with that range, such as lin.")
    named = {}
    for end, ontology in ends.items():
        numbers = concept_numbers(ontology, frame[f"{end}_id"])
        labels = pl.Series(ontology.names.labels.take(numbers.to_numpy()), dtype=pl.String).replace("", None)
        # As in every table that we write, a spreadsheet must not take a label for a formula.
        named[end] = {f"{end}_id": curies[end][numbers], f"{end}_label": labels.str.replace(FORMULA, "'$1")}
    if "predicate_id" in frame.columns:
        predicate, how = pl.col("predicate_id"), "semapv:CompositeMatching"
        scores = {"confidence": pl.col("score")}
    else:
        predicate, how = pl.lit("skos:relatedMatch"), "semapv:SemanticSimilarityThresholdMatching"
        scores = {"similarity_score": pl.col("score"), "similarity_measure": pl.lit(measure or None, pl.String)}
    return frame.select(
        **named["subject"], predicate_id=predicate, **named["object"], mapping_justification=pl.lit(how), **scores
    )


def concept_numbers(ontology: Ontology, ids: pl.Series) -> pl.Series:
    """For a format that holds pairs of concepts and nothing else."""
    every = ontology.derived("id column", ontology.names.ids.series)
    numbers = every.search_sorted(ids).clip(0, len(every) - 1)
    for stranger in ids.filter(every[numbers].ne_missing(ids)).head(1):
        raise OptionError(
            f"This format holds pairs of concepts, and {stranger!r} is none. Choose another, such as tsv."
        )
    return numbers.cast(pl.Int32)


def _curies(ontology: Ontology, prefixes: dict[str, str]) -> pl.Series:
    """Each id as a CURIE, whose prefix is added to `prefixes`. An id that is no IRI gets a namespace of its file."""
    stem = Path(next(iter(ontology.origin.files), "")).name.partition(".")[0]
    names, curies = {start: name for name, start in prefixes.items()}, []
    for id in ontology.names.ids.all:
        if found := _CURIE.fullmatch(id):
            name, local = found.groups()
            start = ontology.names.prefixes.get(name) or _BUILT_IN.get(name) or f"{OBO}{name}_"
        elif (found := _IRI.fullmatch(id)) and not id.endswith("/"):
            name, (start, local) = "ns", found.groups()
        else:
            name = re.sub(r"^[\d_]+|\W", "", stem, flags=re.ASCII) or "local"
            start, local = f"{LOCAL}{quote(stem) or name}:", quote(id, safe="")
        if start not in names:
            numbered = (f"{name}{number}" if number > 1 else name for number in range(1, len(prefixes) + 2))
            names[start] = next(each for each in numbered if each not in prefixes)
            prefixes[names[start]] = start
        curies.append(f"{names[start]}:{local}")
    return pl.Series(curies, dtype=pl.String)
