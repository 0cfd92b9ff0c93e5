"""Open annotations: from the cache if the file and the ontology are known, otherwise through the readers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ontolike.errors import FileError, OptionError, listing
from ontolike.model.annotations import GO_ASPECTS, Annotations, Rows
from ontolike.model.findings import Findings
from ontolike.model.ontology import Ontology
from ontolike.readers import cache
from ontolike.readers.load import EXAMPLE, Location, announce, regular_files, words

if TYPE_CHECKING:
    from ontolike.readers.tables import TableSource


class Filters(NamedTuple):
    prefixes: list[str]
    aspects: list[str]
    excluded_evidence: list[str]


def read_annotations(
    source: TableSource | Mapping[str, Iterable[str]] | list[Location],
    ontology: Ontology,
    *,
    prefix: str | Iterable[str] | None = None,
    aspect: str | Iterable[str] | None = None,
    exclude_evidence: str | Iterable[str] | None = None,
    strict: bool = False,
) -> Annotations:
    """Read a GAF, phenotype.hpoa, genes_to_phenotype, phenopackets, a table of item and concept, a dict, or several.

    prefix: keep the items whose id has it, such as "OMIM".
    aspect: for GO, the one that items are compared in: "P" (the default), "F", "C" or "all". For phenotype.hpoa,
        the rows to read: "P" (the default), other letters, or "all".
    exclude_evidence: evidence codes whose rows are left out, such as "IEA".
    strict: refuse a source that needs repairs.
    """
    if not isinstance(ontology, Ontology):
        raise OptionError("read_annotations takes the annotations first, and then the result of load().")
    aspects = words(aspect)
    is_go = bool(set(GO_ASPECTS.values()) & set(ontology.divisions))
    if is_go and len(aspects) > 1:
        raise OptionError("Genes are compared within one aspect. Choose P, F or C, or all.")
    # On GO every aspect is read, since each is needed for the IC of its own concepts.
    filters = Filters(words(prefix), ["all"] if is_go else aspects, words(exclude_evidence))
    given = source if isinstance(source, list) else [source]
    sources = [EXAMPLE.with_suffix(".tsv") if isinstance(each, str) and each == "example" else each for each in given]

    def build(key: str, _: cache.Consulted) -> Rows:
        from ontolike.readers.annotation_formats import read_rows

        return read_rows(sources, ontology, filters, key)

    paths = [os.fspath(each) for each in sources if isinstance(each, str | os.PathLike)]
    files = regular_files(paths) if ontology.origin.digest and len(paths) == len(sources) else None
    options = ("annotations", paths, ontology.origin.digest, filters)
    rows = cache.cached(files, options, build) if files else build("", {})
    name = listing(rows.origin.files) or "The annotations"
    announce(rows.report, name, strict=strict)
    if not len(rows.ids):
        raise FileError(f"{name}: no annotation is left. Check the prefix, aspect and evidence filters.")
    annotations = Annotations(ontology, rows)
    return annotations.within(aspects[0]) if is_go and aspects else annotations


def read_phenopackets(source: Any, ontology: Ontology, *, strict: bool = False) -> dict[str, Findings]:
    """The cases in a phenopacket, a family, a cohort, or a folder or list of them, each under its id.

    Terms that the ontology lacks are skipped with a note, as in annotations.
    """
    cases = read_annotations(source, ontology, strict=strict)
    return {name: Findings.of(cases, name) for name in cases.rows.ids.all}
