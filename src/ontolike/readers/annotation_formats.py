"""GAF 2.x, phenotype.hpoa, genes_to_phenotype, phenopackets, tables of item and concept, and dicts."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ontolike.errors import FileError, OptionError, listing
from ontolike.kernels.threads import require_polars
from ontolike.model.annotating import annotate
from ontolike.model.annotations import Rows, go_aspect
from ontolike.model.draft import note_rows
from ontolike.model.findings import Findings
from ontolike.model.ontology import Concept, Ontology, Origin, as_list
from ontolike.model.report import Report
from ontolike.readers import phenopackets
from ontolike.readers.ahead import Ahead
from ontolike.readers.annotations import Filters
from ontolike.readers.documents import Document, collector_paused, documents, only_document, utf8
from ontolike.readers.tables import heading_key, read_table

# Of headings that could both serve, the earlier wins: genes_to_phenotype has a disease_id beside its gene.
_REQUIRED = {
    "item": (
        *("gene_symbol", "entrez_gene_symbol", "database_id", "databaseid", "item_id", "gene", "symbol", "gene_id"),
        *("patient", "patient_id", "case", "case_id", "disease_id", "disease", "subject", "subject_id", "entity"),
        *("protein", "sample"),
    ),
    "concept": (
        *("hpo_id", "hpo_term_id", "go_id", "concept_id", "term_id", "term", "terms", "concepts", "hpo", "go"),
        *("go_term", "hpo_term", "hpo_terms", "phenotype", "phenotypes", "object", "object_id", "annotation"),
        *("observed", "present"),
    ),
}
_OPTIONAL = {
    "label": ("disease_name", "diseasename", "item_label", "subject_label"),
    "gene_number": ("ncbi_gene_id", "entrez_gene_id"),
    "source": ("disease_id",),
    "qualifier": ("negated", "excluded"),
    "frequency": ("frequency_hpo",),
    "evidence": ("evidence_code",),
    "aspect": (),
}
_GAF_COLUMNS = {"database": 0, "id": 1, "symbol": 2, "qualifier": 3, "concept": 4, "evidence": 6, "aspect": 8}
_GAF_COLUMNS |= {"label": 9, "taxon": 12}
# The middle of the range that HPO defines for each of its frequency terms.
_FREQUENCY_TERMS = {"HP:0040280": 1.0, "HP:0040281": 0.895, "HP:0040282": 0.545, "HP:0040283": 0.17}
_FREQUENCY_TERMS |= {"HP:0040284": 0.025, "HP:0040285": 0.0, "EXCLUDED": 0.0}
_NO_ALIASES = pl.DataFrame(schema={"item": pl.String, "alias": pl.String})
_item = pl.col("item")


class Parsed(NamedTuple):
    rows: pl.DataFrame
    aliases: pl.DataFrame  # item, alias
    report: Report


@collector_paused()
def read_rows(sources: Sequence[Any], ontology: Ontology, filters: Filters, key: str) -> Rows:
    require_polars()
    report = Report()
    tables, aliases, release = [], [], ""
    for source, parsed in _opened(sources):
        if isinstance(source, Document):
            dated = re.search(rb"(?im)^[#!] ?(?:version|date[- ]generated|generated):\s*([\w./-]+)", source.head)
            release = release or (dated[1].decode() if dated else "")
        parsed = parsed or _parsed(source, ontology)
        for finding in parsed.report:
            report.add(finding.what, finding.count, finding.examples, fault=finding.fault)
        tables.append(_filtered(parsed.rows, filters, report))
        aliases.append(parsed.aliases)
    files = tuple(Path(source).name for source in sources if isinstance(source, str | os.PathLike))
    rows = pl.concat(tables, how="diagonal_relaxed")
    return annotate(ontology, rows, pl.concat(aliases), Origin(files, release, key), report)


def _opened(sources: Sequence[Any]) -> Iterator[tuple[Any, Parsed | None]]:
    """Each source, parsed if that is done already. Phenopackets are parsed together, so that their ids cannot clash."""
    packets: list[Any] = []
    for source in sources:
        if isinstance(source, str | os.PathLike):
            found = documents(source)
            if held := [each for each in found if phenopackets.holds_phenopackets(each)]:
                packets += held
            elif Path(source).expanduser().is_dir():
                raise FileError(f"{source} is a folder without phenopackets. Name a file of annotations in it.")
            else:
                document = found[0] if len(found) == 1 else only_document(source)
                document.refuse_if_void()
                yield document, source.result() if isinstance(source, Ahead) else None
        elif (isinstance(source, Mapping) and phenopackets.is_phenopacket(source)) or (
            isinstance(source, Document) and phenopackets.holds_phenopackets(source)
        ):
            packets.append(source)
        else:
            yield source, None
    if packets:
        report = Report()
        schema = dict.fromkeys(phenopackets.Row._fields, pl.String) | {"negated": pl.Boolean}
        rows = pl.DataFrame(phenopackets.read_rows(packets, report), schema, orient="row")
        yield None, Parsed(rows, _NO_ALIASES, report)


def parse_released(document: Document) -> Parsed | None:
    """A GAF or one of HPO's files, which can be parsed without the ontology; None for anything else."""
    if _is_gaf(document):
        return _gaf(document)
    rows = _release_file(document)
    return None if rows is None else _table(rows)


def _parsed(source: Any, ontology: Ontology) -> Parsed:
    if isinstance(source, Mapping):
        return Parsed(_from_mapping(source), _NO_ALIASES, Report())
    if isinstance(source, Document) and (released := parse_released(source)):
        return released
    rows = read_table(source).pick(_REQUIRED, _OPTIONAL, is_data=lambda row: _names_concept(row[1], ontology))
    # A column headed "excluded" holds either a flag for its row or the excluded concepts themselves.
    cells = rows.filter(~_negated())["qualifier"].unique()
    lists = pl.col("qualifier").is_in([cell for cell in cells if _names_concept(re.split("[|;]", cell)[0], ontology)])
    excluded = rows.filter(lists).with_columns(concept="qualifier", qualifier=pl.lit("NOT"), frequency=None)
    return _table(pl.concat([rows, excluded], how="vertical_relaxed"))


def _from_mapping(mapping: Mapping[Any, Iterable[str]]) -> pl.DataFrame:
    rows = []
    for item, concepts in mapping.items():
        listed: Sequence[object] = [concepts] if isinstance(concepts, str | Concept) else as_list(concepts)
        excluded = concepts.excluded if isinstance(concepts, Findings) else ()
        for concept, negated in [*((each, False) for each in listed or [None]), *((each, True) for each in excluded)]:
            if not isinstance(concept, str | Concept | None):
                raise OptionError(f"{item} is annotated to {concept!r}. Name each concept by a string.")
            rows.append((str(item), concept.id if isinstance(concept, Concept) else concept, negated))
    return pl.DataFrame(rows, {"item": pl.String, "concept": pl.String, "negated": pl.Boolean}, orient="row")


def _is_gaf(document: Document) -> bool:
    row = rb'(?m)^(?:[^\t\n]*\t){6}"?[A-Za-z]{2,3}"?\t[^\t\n]*\t"?[PFCpfc]"?\t(?:[^\t\n]*\t){4}'
    return bool(re.search(rb"(?i)!\s*gaf-version", document.head) or re.search(row, document.head))


def _gaf(document: Document) -> Parsed:
    """A gene is its symbol, which several product ids may share, unless the symbol occurs in several species."""
    rows, report = _fields(document, _GAF_COLUMNS, "!"), Report()
    short = rows.filter(pl.any_horizontal(pl.col("id", "concept", "aspect").is_null()))
    if len(short) == len(rows):
        raise FileError(f"{document.name} has no GAF rows. Their 15 or 17 columns are separated by tabs.")
    note_rows(report, "incomplete rows skipped", short, "database")
    rows = rows.drop_nulls(["id", "concept", "aspect"]) if len(short) else rows
    # The rows of a product are usually adjacent, so it is named once for each such run.
    product = pl.col("database", "id")
    begins = rows.select(pl.any_horizontal(product.ne_missing(product.shift()))).to_series()
    runs = rows.filter(begins).with_columns(source=pl.concat_str(product, separator=":", ignore_nulls=True))
    runs = runs.with_columns(pl.col("symbol", "taxon").first().over("source"))
    species = pl.col("taxon").str.extract(r"\d+", 0).n_unique().over("symbol")
    by_symbol = pl.col("symbol").is_not_null() & (pl.col("symbol") != "-") & (species == 1)
    genes = runs.with_columns(item=pl.when(by_symbol).then("symbol").otherwise("source"))
    rows = rows.drop("database", "id", "symbol", "taxon").hstack(genes["item", "source"][begins.cum_sum() - 1])
    no_data = pl.col("evidence").str.to_uppercase().eq_missing("ND")
    report.add("rows with evidence ND (no data) dropped", rows.select(no_data.sum()).item(), fault=False)
    rows = rows.with_columns(pl.when(~no_data).then("concept").alias("concept"), negated=_negated())
    aliases = pl.concat(genes.select("item", alias=name) for name in ("id", "source", "symbol"))
    return Parsed(rows.drop("qualifier"), aliases.filter(_item != pl.col("alias")), report)


def _table(rows: pl.DataFrame) -> Parsed:
    report = Report()
    gene = pl.col("gene_number").str.strip_prefix("NCBIGene:")
    rows = rows.with_columns(
        item=pl.when(gene.is_not_null() & (_item == "-")).then("NCBIGene:" + gene).otherwise(_item)
    )
    note_rows(report, "rows without an item skipped", rows.filter(_item.is_null()), "concept")
    rows = rows.drop_nulls("item")
    genes = rows.select("item", "gene_number").drop_nulls().unique()
    aliases = pl.concat(genes.select("item", alias=alias) for alias in (gene, "NCBIGene:" + gene))
    rows = rows.join(_frequencies(rows, report), on="frequency", how="left", maintain_order="left")
    rows = rows.with_columns(frequency="share", negated=_negated())
    return Parsed(rows.drop("share", "qualifier", "gene_number"), aliases, report)


def _names_concept(cell: str | None, ontology: Ontology) -> bool:
    return bool(cell and (cell in ontology or re.match(r"\w+:\w", cell)))


def _release_file(document: Document) -> pl.DataFrame | None:
    """HPO's files as released: tabs and UTF-8 are specified, so nothing has to be detected."""
    header = re.search(rb"\A(?:#.*\n)*((?:database_id|ncbi_gene_id)\t.*)\n", document.head)
    if not header or b"\r" in document.head or b'\t"' in document.head:
        return None
    headings = [heading_key(heading) for heading in header[1].decode(errors="replace").split("\t")]
    wanted = {name: (name, *others) for name, others in (_REQUIRED | _OPTIONAL).items()}
    places = {name: [headings.index(key) for key in keys if key in headings] for name, keys in wanted.items()}
    if not all(places[name] for name in _REQUIRED):
        return None
    rows = _fields(document, {name: found[0] for name, found in places.items() if found}, "#").slice(1)
    return rows.with_columns(pl.lit(None, pl.String).alias(name) for name, found in places.items() if not found)


def _fields(document: Document, columns: dict[str, int], comment: str) -> pl.DataFrame:
    """Some columns of a file whose fields are separated by tabs, with `file` and `line`."""
    schema = {str(place): pl.String for place in range(max(columns.values()) + 1)}
    cells = [pl.col(str(place)).alias(name) for name, place in columns.items()]
    untidy = re.search(rb'\t[ "]', document.head)  # as a spreadsheet or an editor leaves a file
    parts, done = [], 0
    for piece in _whole_lines(document):
        part = pl.scan_csv(
            piece,
            separator="\t",
            has_header=False,
            schema=schema,
            quote_char=None,
            encoding="utf8-lossy",
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
            row_index_name="line",
            row_index_offset=done + 1,
        ).select("line", *cells)
        if untidy:
            part = part.with_columns(pl.col(*columns).str.strip_chars(' "').replace("", None))
        parts.append(part.collect())
        done += len(parts[-1])
    first = pl.col(min(columns, key=columns.__getitem__))
    filled = pl.any_horizontal(pl.col(*columns).is_not_null())
    rows = pl.concat(parts).filter(filled & ~first.str.contains(f'^"?{comment}').fill_null(False))
    return rows.with_columns(file=pl.lit(document.name))


def _whole_lines(document: Document) -> Iterator[bytes]:
    """The content in pieces, so that a large file is never in memory at once."""
    if b"\0" in document.head or b"\n" not in document.head:  # UTF-16, or the line ends of an old Mac
        yield utf8(document)
        return
    rest = b""
    for chunk in document.chunks():
        end = chunk.rfind(b"\n") + 1
        if end:
            yield rest + memoryview(chunk)[:end]
        rest = chunk[end:] if end else rest + chunk
    if rest:
        yield rest


def _negated() -> pl.Expr:
    return pl.col("qualifier").str.contains(r"(?i)(?:^|\|)\s*(?:not|excluded|absent|true|yes|1)\s*(?:\||$)")


def _frequencies(rows: pl.DataFrame, report: Report) -> pl.DataFrame:
    """Each distinct `frequency` as a `share` and the size of its `cohort`: 7/13, 17%, 0.17 or an HPO term."""
    written = pl.col("frequency").str.replace(",", ".", literal=True).str.to_uppercase()
    cases, cohort = (written.str.extract(r"^(\d{1,9})\s*(?:/|OF)\s*(\d{1,9})$", i).cast(pl.Int32) for i in (1, 2))
    share = pl.coalesce(
        cases / cohort,
        written.str.extract(r"^([\d.]+)\s*%$").cast(pl.Float64, strict=False) / 100,
        written.replace_strict(_FREQUENCY_TERMS, default=None, return_dtype=pl.Float64),
        written.cast(pl.Float64, strict=False),
    )
    parsed = rows.select(pl.col("frequency").drop_nulls().unique())
    parsed = parsed.with_columns(share=pl.when(share.is_between(0, 1)).then(share), cohort=cohort)
    unread = parsed.filter(pl.col("share").is_null() & (pl.col("frequency") != "-"))
    if len(unread):
        note_rows(report, "unreadable frequencies ignored", rows.join(unread, on="frequency", how="semi"), "frequency")
    return parsed


def _filtered(rows: pl.DataFrame, filters: Filters, report: Report) -> pl.DataFrame:
    def keep(rows: pl.DataFrame, condition: pl.Expr, what: str) -> pl.DataFrame:
        kept = rows.filter(condition)
        report.add(f"rows left out by {what}", len(rows) - len(kept), fault=False)
        return kept

    def has(column: str) -> bool:
        return column in rows.columns and rows[column].null_count() < len(rows)

    if filters.prefixes:
        pattern = f"(?i)^(?:{'|'.join(pl.escape_regex(prefix.rstrip(':')) for prefix in filters.prefixes)})(?::|$)"
        rows = keep(rows, pl.any_horizontal(pl.col("^(item|source)$").str.contains(pattern)), "prefix")
    if has("aspect") and "all" not in map(str.lower, filters.aspects):
        aspect = pl.col("aspect").str.to_uppercase()
        present = sorted({each.upper() for each in rows["aspect"].drop_nulls().unique()})
        chosen = [each.upper() if len(each) == 1 else go_aspect(each) for each in filters.aspects]
        if chosen and not set(chosen) & set(present):
            raise OptionError(f"No row has the aspect {listing(chosen)}. Choose from {listing(present)}, or all.")
        if chosen or "P" in present:
            rows = keep(rows, aspect.is_in(chosen or ["P"]) | aspect.is_null(), "aspect")
    if filters.excluded_evidence:
        if not has("evidence") and len(rows):
            raise OptionError("These annotations have no evidence codes, so none can be excluded.")
        codes = [code.upper() for code in filters.excluded_evidence]
        rows = keep(rows, ~pl.col("evidence").str.to_uppercase().is_in(codes).fill_null(False), "evidence")
    return rows
