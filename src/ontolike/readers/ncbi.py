"""NCBI's taxonomy dump: nodes.dmp and names.dmp, and merged.dmp for former ids."""

import polars as pl

from ontolike.errors import FileError
from ontolike.readers.documents import Document, utf8
from ontolike.readers.formats import Reading

_PREFIX = "NCBITaxon"
_KINDS = {
    **dict.fromkeys(["synonym", "genbank synonym", "equivalent name", "common name", "genbank common name"], "exact"),
    **dict.fromkeys(["acronym", "genbank acronym", "blast name", "anamorph", "teleomorph"], "related"),
}


def read(documents: list[Document], reading: Reading) -> None:
    draft = reading.draft
    files = _files(documents, reading)
    draft.prefixes[_PREFIX] = ""  # so that a bare 9606 resolves too
    nodes = _rows(files["nodes.dmp"], ["id", "parent", "rank"])
    if "names.dmp" in files:
        names = _rows(files["names.dmp"], ["id", "name", "unique", "class"])
        labels = names.filter(pl.col("class") == "scientific name").select("id", label="name")
        nodes = nodes.join(labels, on="id", how="left", maintain_order="left")
        others = names.filter(pl.col("class").is_in(list(_KINDS)))
        draft.add("names", others.select(_curie("id"), "name", kind=pl.col("class").replace(_KINDS)))
    else:
        draft.report.add("dumps without names.dmp read without labels", 1, [files["nodes.dmp"].name])
    nodes = nodes.with_columns(_curie("id"), _curie("parent"))
    draft.add("concepts", nodes)
    draft.add("links", nodes.filter(pl.col("id") != pl.col("parent")))  # the root is written as its own parent
    ranks = nodes.filter(pl.col("rank") != "no rank")
    draft.add(
        "facts", ranks.select("id", property=pl.lit("rank"), value="rank", link=False, inheritance=pl.lit("never"))
    )
    if "merged.dmp" in files and files["merged.dmp"].head:
        merged = _rows(files["merged.dmp"], ["name", "id"])
        draft.add("names", merged.select(_curie("id"), _curie("name"), kind=pl.lit("alias")))


def _files(documents: list[Document], reading: Reading) -> dict[str, Document]:
    files = {document.file_name: document for document in documents}
    if len(files) < len(documents):
        raise FileError(f"{documents[0].name} lies among several copies of the taxonomy. Name the folder of one.")
    if path := documents[0].path:
        for wanted in {"nodes.dmp", "names.dmp", "merged.dmp"} - files.keys():
            if found := reading.consult(path.with_name(wanted + path.name.partition(".dmp")[2])):
                files[wanted] = found
    if "nodes.dmp" not in files:
        raise FileError(f"{documents[0].name} needs nodes.dmp beside it. Name the folder or archive of the whole dump.")
    return files


def _rows(document: Document, columns: list[str]) -> pl.DataFrame:
    document.refuse_if_void()
    # Fields are divided by tab, bar, tab, so with tabs as separators every other field is a bar.
    fields = [field for column in columns for field in (column, f"after {column}")]
    schema = {field: pl.UInt32 if field in ("id", "parent") else pl.String for field in fields}
    rows = pl.read_csv(
        utf8(document),
        has_header=False,
        separator="\t",
        quote_char=None,
        schema=schema,
        ignore_errors=True,
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
    )
    blank = pl.all_horizontal(pl.all().is_null())
    whole = pl.all_horizontal(pl.col(pl.UInt32).is_not_null(), pl.col(fields[-1]).eq_missing("|"))
    for line in rows.select(~blank & ~whole).to_series().arg_true().head(1):
        raise FileError(
            f"{document.name}:{line + 1} is not a row of an NCBI dump. If it is cut off, download it again."
        )
    return rows.select(columns).drop_nulls("id")


def _curie(column: str) -> pl.Expr:
    return (f"{_PREFIX}:" + pl.col(column).cast(pl.String)).alias(column)
