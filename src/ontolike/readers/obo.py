"""OBO 1.2 and 1.4, read a column at a time. Tags that say nothing about similarity are not parsed at all."""

import re

import polars as pl

from ontolike.model.annotations import GO_ASPECTS
from ontolike.model.draft import Draft, note_rows
from ontolike.model.iris import OBO
from ontolike.readers.documents import Document, utf8
from ontolike.readers.formats import Reading
from ontolike.readers.properties import BOOKKEEPING, OPAQUE, frame_names

GO_NAMESPACES = list(GO_ASPECTS.values())

_TOKEN = r"(?:[^\s\\!{]|\\.)+"
_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_ESCAPES = {r"\n": "\n", r"\t": "\t", r"\W": " ", **{f"\\{sign}": sign for sign in ':,"\\()[]{}!'}}
_OLD_SYNONYMS = {
    "exact_synonym": "exact",
    **{f"{scope}_synonym": "related" for scope in ("narrow", "broad", "related")},
}
_TAGS = [
    *("id", "name", "def", "namespace", "is_obsolete", "alt_id", "synonym", *_OLD_SYNONYMS),
    *("is_a", "instance_of", "intersection_of", "equivalent_to", "relationship", "property_value"),
    *("replaced_by", "consider", "use_term", "union_of"),
]
_value = pl.col("value")


def read(documents: list[Document], reading: Reading) -> None:
    files = reading.gathering(_Files)
    reading.draft.may_be_empty = True
    for document in documents:
        clauses = _clauses(document, reading.draft)
        header = list(clauses.filter(stanza=0).select("tag", "value").iter_rows())
        _header(header, document, reading)
        default = next((value for tag, value in header if tag == "default-namespace"), None)
        files.read.append((_with_ids(clauses.filter(pl.col("stanza") > 0), reading.draft), default))


class _Files:
    """One file may define the relations that another uses, so stanzas wait until all files are in."""

    def __init__(self) -> None:
        self.read: list[tuple[pl.DataFrame, str | None]] = []  # clauses and their default namespace

    def finish(self, reading: Reading) -> None:
        draft = reading.draft
        typedefs = pl.concat(clauses.filter(type="[Type") for clauses, _ in self.read)
        metadata = typedefs.filter(_is_true(), tag="is_metadata_tag")["id"].to_list()
        facts = pl.concat([_stanzas(clauses, default, metadata, draft) for clauses, default in self.read])
        _add_frames(facts, typedefs.filter(~pl.col("id").is_in(metadata)), draft)
        if reading.reason:
            from ontolike.readers.obo_logic import add_inferred

            clauses = pl.concat(clauses for clauses, _ in self.read)
            add_inferred(clauses.with_columns(first=_token(), second=_second_token()), draft)


def _clauses(document: Document, draft: Draft) -> pl.DataFrame:
    """A row for each tag-value line: file, line, stanza (0 in the header), its type, tag and value."""
    data = utf8(document)
    if re.search(rb"\\\n", data):  # OBO 1.2 lets a line continue after a backslash
        data = re.sub(rb"\\(?<!\\\\)\n(?![a-z_]+:|\n|\[)", b"", data)
    text = pl.col("text")
    opens = text.str.starts_with("[")
    lines = (
        pl.scan_lines(data, name="text", row_index_name="line", row_index_offset=1)
        .with_columns(text.str.strip_chars())
        .with_columns(stanza=opens.cum_sum(), type=pl.when(opens).then(text.str.head(5)).forward_fill())
        .filter(~opens & (text != "") & ~text.str.starts_with("!"))
        .select(
            "line",
            "stanza",
            "type",
            text.str.splitn(":", 2).struct.rename_fields(["tag", "value"]).struct.unnest(),
        )
        .with_columns(pl.col("tag").str.strip_chars_end(), _value.str.strip_chars_start(), file=pl.lit(document.name))
        .filter(pl.col("tag").is_in(_TAGS) | (pl.col("stanza") == 0) | (pl.col("type") == "[Type") | _value.is_null())
        .collect()
    )
    note_rows(draft.report, "lines without a tag skipped", lines.filter(_value.is_null()), "tag")
    return lines.drop_nulls("value")


def _header(header: list[tuple[str, str]], document: Document, reading: Reading) -> None:
    for tag, value in header:
        first, second, *_ = [*value.split(), "", ""]
        if tag == "data-version":
            reading.draft.release = reading.draft.release or value
        elif tag == "ontology":
            reading.ontologies.update(f"{OBO}{first}.{end}" for end in ("obo", "owl"))
        elif tag == "idspace" and second:
            reading.draft.prefixes[first] = second
        elif tag == "import" and first:
            reading.follow_import(document, first.replace("\\:", ":"))


def _with_ids(clauses: pl.DataFrame, draft: Draft) -> pl.DataFrame:
    ids = clauses.filter(tag="id").select("stanza", id=_token()).drop_nulls().unique("stanza", keep="first")
    clauses = clauses.join(ids, on="stanza", how="left", maintain_order="left")
    nameless = clauses.filter(pl.col("id").is_null()).unique("stanza", keep="first", maintain_order=True)
    note_rows(draft.report, "stanzas without an id skipped", nameless, "value")
    return clauses.drop_nulls("id")


def _stanzas(clauses: pl.DataFrame, default_namespace: str | None, metadata: list[str], draft: Draft) -> pl.DataFrame:
    """Add the terms and instances, and return their facts."""
    by_tag = clauses.filter(pl.col("type").is_in(["[Term", "[Inst"])).partition_by("tag", as_dict=True)

    def tagged(*tags: str) -> pl.DataFrame:
        return pl.concat([clauses.clear(), *(by_tag[tag,] for tag in tags if (tag,) in by_tag)])

    concepts = tagged("id").select("stanza", "id", instance=pl.col("type") == "[Inst")
    for tag, column in {
        "name": _phrase().alias("label"),
        "def": _quoted().alias("definition"),
        "namespace": _token().alias("division"),
        "is_obsolete": _is_true().alias("obsolete"),
    }.items():
        first = tagged(tag).filter(pl.col("stanza").is_first_distinct()).select("stanza", column)
        concepts = concepts.join(first, on="stanza", how="left", maintain_order="left")
    namespace = pl.col("division").fill_null(pl.lit(default_namespace, pl.String))
    draft.add("concepts", concepts.with_columns(division=pl.when(namespace.is_in(GO_NAMESPACES)).then(namespace)))

    draft.add("names", tagged("alt_id").select("id", name=_token(), kind=pl.lit("alias")))
    exact = _value.str.contains(r'[^\\]"\s+EXACT\b') | (pl.col("tag") == "exact_synonym")
    kind = pl.when(exact).then(pl.lit("exact")).otherwise(pl.lit("related"))
    draft.add("names", tagged("synonym", *_OLD_SYNONYMS).select("id", name=_quoted(), kind=kind))
    successors = tagged("replaced_by", "consider", "use_term")
    draft.add("successors", successors.select("id", successor=_token(), certain=pl.col("tag") == "replaced_by"))

    related = _links(tagged("is_a", "instance_of"), tagged("intersection_of", "relationship"), metadata, draft)
    same = tagged("equivalent_to").with_columns(parent=_token(), implied=True)
    draft.add("links", same)
    draft.add("links", same.with_columns(id="parent", parent="id"))
    return pl.concat([related, _property_values(tagged("property_value"), metadata)], how="diagonal")


def _links(parents: pl.DataFrame, related: pl.DataFrame, metadata: list[str], draft: Draft) -> pl.DataFrame:
    """Add the links of the hierarchy, and return the others as facts."""
    parents = parents.with_columns(parent=_token())
    related = related.with_columns(
        property=_token(),
        value=_second_token(),
        allowed=_value.str.contains(r'\{[^}]*all_only\s*=\s*"?true')
        | _value.str.contains(r"\{\s*maxCardinality[^,]*\}"),
        count=_value.str.extract(r'\{[^}]*\b(?:minC|maxC|c)ardinality\s*=\s*"?(\d+)').cast(pl.Float32, strict=False),
        general=_value.str.contains("gci_relation", literal=True),
        implied=pl.col("tag") == "intersection_of",
    )
    genus = _value.is_null() & pl.col("implied") & pl.col("property").is_not_null()
    broken = [parents.filter(pl.col("parent").is_null()), related.filter(_value.is_null() & ~genus)]
    for rows in broken:
        note_rows(draft.report, "links without a target skipped", rows, "id")
    # A gci_relation qualifier makes the link hold only in some context, such as one species.
    draft.add("links", parents.drop_nulls("parent").filter(~_value.str.contains("gci_relation", literal=True)))
    draft.add("links", related.filter(genus).with_columns(parent="property"))
    # IAO holds relations, such as "is about", besides its annotations.
    is_about = pl.col("property").str.starts_with("IAO:") & ~pl.col("property").is_in(metadata)
    related = related.filter(_value.is_not_null() & ~pl.col("general") & (_describes_the_thing(metadata) | is_about))
    draft.add("links", related.filter(property="is_a").with_columns(parent="value"))
    facet = pl.when(count=0).then(pl.lit("not")).when("allowed").then(pl.lit("sem"))
    related = related.filter(pl.col("property") != "is_a")
    related = related.sort(pl.col("count").is_null(), maintain_order=True)  # a frame shows the first of equal values
    return related.select("id", "property", "value", "count", "implied", link=True, facet=facet)


def _property_values(rows: pl.DataFrame, metadata: list[str]) -> pl.DataFrame:
    rows = rows.with_columns(property=_token().str.strip_suffix(":")).filter(_describes_the_thing(metadata))
    literal = _value.str.extract(rf"^{_TOKEN}\s+{_QUOTED}")
    value = pl.coalesce(_unescaped(literal), _second_token())
    return rows.select("id", "property", value=value, link=pl.when(literal.is_not_null()).then(False))


def _add_frames(facts: pl.DataFrame, typedefs: pl.DataFrame, draft: Draft) -> None:
    def said(tag: str, name: str, what: pl.Expr) -> pl.DataFrame:
        return typedefs.filter(tag=tag).select("id", what.alias(name)).drop_nulls()

    ends = said("domain", "holder", _token()).join(said("range", "value", _token()), on="id", maintain_order="left")
    ends = ends.select(id="holder", property="id", value="value", link=True, facet=pl.lit("sem"))
    facts = pl.concat([facts, ends], how="diagonal")
    # A relation such as part_of is shorthand for the id in its xref, by which OWL copies know it.
    xrefs, labels, parents = (
        said("xref", "name", _token()),
        said("name", "name", _phrase()),
        said("is_a", "parent", _token()),
    )
    shorthands = xrefs.filter(
        pl.col("name").str.contains(r"^(?:BFO|RO|\w*REL):\d+$") & ~pl.col("id").str.contains(OPAQUE)
    )
    meant = {id: id for id in [*facts["property"].unique(), *typedefs["id"].unique()]} | dict(
        shorthands.reverse().iter_rows()
    )
    label_of = dict(labels.iter_rows())
    names = frame_names({full: label_of.get(full) or label_of.get(id, id) for id, full in sorted(meant.items())})
    name_of = {id: names[full] for id, full in meant.items()}
    draft.add_rows("properties", ["name", "id"], name_of.items())
    for rows in (xrefs, labels, parents):
        draft.add("properties", rows.with_columns(pl.exclude("name").replace(name_of)))
    draft.add("facts", facts.with_columns(pl.col("property").replace(name_of)))


def _describes_the_thing(metadata: list[str]) -> pl.Expr:
    return ~pl.col("property").str.contains(BOOKKEEPING) & ~pl.col("property").is_in(metadata)


def _is_true() -> pl.Expr:
    return _value.str.to_lowercase().str.starts_with("true")


def _token() -> pl.Expr:
    return _unescaped(_value.str.extract(f"^{_TOKEN}", 0))


def _second_token() -> pl.Expr:
    return _unescaped(_value.str.extract(rf"^{_TOKEN}\s+({_TOKEN})"))


def _quoted() -> pl.Expr:
    inside = _value.str.extract(f"^{_QUOTED}", 0).str.slice(1).str.head(-1)
    return _unescaped(pl.coalesce(inside, _value))


def _phrase() -> pl.Expr:
    """An unquoted value without its comment and qualifiers. Chemical names hold braces too, but no `=` in them."""
    return _unescaped(_value.str.replace(r"(?:\s+\{[^{}]*=[^{}]*\})?(?:\s+!.*)?$", ""))


def _unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_ESCAPES)
