"""Tables with a row for each concept, property and value, and optionally a facet, a count and a unit."""

import polars as pl

from ontolike.errors import FileError
from ontolike.model.draft import Draft, note_rows
from ontolike.model.facts import FACETS, relation_key, set_members
from ontolike.model.names import folded
from ontolike.model.words import SPELLINGS_OF_POS
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading
from ontolike.readers.tables import numbers, read_table

REQUIRED = {"concept": ["frame", "id", "subject", "term", "name"], "property": ["slot"], "value": ["filler"]}
_OPTIONAL = {"facet": [], "count": ["number", "quantity"], "unit": ["units"]}
_BLANKS = ["na", "n/a", "nan", "null", "none", "-"]  # what R, pandas and people put in an empty cell

# The properties that are no part of a frame, by relation_key.
_ROLES = {
    "parent": ["is_a", "subclass_of", "parent", "kind_of"],
    "class": ["instance_of", "rdf:type"],
    "child": ["subclasses"],
    "instance": ["instances"],
    "label": ["label"],
    "definition": ["definition"],
    "synonym": ["synonym", "synonyms"],
}
_ROLE_OF = {key: role for role, keys in _ROLES.items() for key in keys}
_EDITORIAL = ["notes", "timestamp"]  # in OntoSem, which its word links give away
_FACET_OF = {
    **{relation_key(facet): facet for facet in FACETS},
    **dict.fromkeys(["default_measure", "measuring_unit"], "unit"),
    "map_lex": "word",
}
_id, _value, _role, _facet = pl.col("id"), pl.col("value"), pl.col("role"), pl.col("facet")


def read(documents: list[Document], reading: Reading) -> None:
    draft = reading.draft
    rows = pl.concat([_rows(document, draft) for document in documents])
    keys = {name: relation_key(name) for name in rows["property"].drop_nulls().unique()}
    rows = rows.with_columns(key=pl.col("property").replace_strict(keys, return_dtype=pl.String))
    rows = rows.with_columns(
        pl.col("property").first().over("key"),
        role=pl.col("key").replace_strict(_ROLE_OF, default=None, return_dtype=pl.String),
        facet=_facets(rows, draft),
    )
    if (rows["facet"] == "word").any():
        editorial = pl.col("key").is_in(_EDITORIAL)
        note_rows(draft.report, "editors' notes left out of frames", rows.filter(editorial), "id", fault=False)
        rows = rows.with_columns(value=pl.when(~editorial).then(_value))
    rows = _one_spelling(_with_sets_spread(rows))
    links = _links(rows, draft)
    _add_concepts(rows, links, draft)

    rows = rows.drop_nulls(["property", "value"])
    draft.add("names", rows.filter(role="synonym").select("id", name="value", kind=pl.lit("exact")))
    draft.add("words", _words(rows.filter(facet="word")))
    facts = rows.filter(_role.is_null() & (_facet != "word"))
    draft.add("facts", facts.with_columns(link=pl.when(facet="unit").then(False), inheritance=pl.lit("nearest")))


def _rows(document: Document, draft: Draft) -> pl.DataFrame:
    rows = read_table(document).pick(REQUIRED, _OPTIONAL).rename({"concept": "id"})
    optional = pl.col(list(_OPTIONAL))
    rows = rows.with_columns(pl.when(~optional.str.to_lowercase().is_in(_BLANKS)).then(optional))
    said = pl.col("property").is_not_null() | _value.is_not_null()
    header_again = _value.str.to_lowercase().is_in(["value", "filler"]) & _id.str.to_lowercase().is_in(["concept"])
    # A lone cell is a footnote or a heading, since every concept has a row that says something about it.
    note_rows(draft.report, "rows without a property skipped", rows.filter(~said).drop_nulls("id"), "id", fault=False)
    rows = rows.filter(said & ~header_again.fill_null(False) & ~_id.str.starts_with("#").fill_null(False))
    # A blank or merged cell repeats the one above it.
    rows = rows.with_columns(_id.forward_fill()).with_columns(pl.col("property").forward_fill().over(_id.rle_id()))
    lacking = _id.is_null() | pl.col("property").is_null() | _value.is_null()
    note_rows(draft.report, "rows without a concept, a property or a value skipped", rows.filter(lacking), "id")
    rows = rows.with_columns(count=numbers(rows, "count"))
    for row in rows.filter(~pl.col("count").is_between(0, 1e15)).head(1).iter_rows(named=True):
        raise FileError(f"{row['file']}:{row['line']}: a count cannot be {row['count']:g}. Give 0 or more.")
    return rows.drop_nulls("id")


def _facets(rows: pl.DataFrame, draft: Draft) -> pl.Expr:
    from difflib import get_close_matches

    meanings = {}
    for written in rows["facet"].drop_nulls().unique(maintain_order=True):
        key = relation_key(written)
        close = [key] if key in _FACET_OF else get_close_matches(key, _FACET_OF, n=1, cutoff=0.85)
        if not close:
            row = rows.filter(facet=written).row(0, named=True)
            raise FileError(f"{row['file']}:{row['line']}: unknown facet {written!r}. Use one of {', '.join(FACETS)}.")
        meanings[written] = _FACET_OF[close[0]]
        if close[0] != key:
            note_rows(draft.report, f"misspelt facets read as {meanings[written]}", rows.filter(facet=written), "facet")
    return _facet.replace(meanings).fill_null(FACETS[0])


def _with_sets_spread(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each member of a set."""
    is_set = _value.str.contains(r"^[{(]") & ~_role.is_in(["label", "definition"]).fill_null(False)
    sets = [(text, member) for text in rows.filter(is_set)["value"].unique() for member in set_members(text)]
    members = pl.DataFrame(sets, schema={"set": pl.String, "member": pl.String}, orient="row")
    rows = rows.with_columns(set=pl.when(is_set).then(_value))
    rows = rows.join(members, on="set", how="left", maintain_order="left_right")
    return rows.with_columns(value=pl.coalesce("member", "value"))


def _one_spelling(rows: pl.DataFrame) -> pl.DataFrame:
    """`Chair` and `chair` are one concept, unless each has a parent of its own."""
    names_concept = _role.is_in(["parent", "class", "child", "instance"])
    placed = rows.filter(_role.is_in(["parent", "class"])).select("id")
    written = pl.concat([placed, rows.select("id"), rows.filter(names_concept).select(id="value")])
    usual = (
        written.drop_nulls()
        .unique(maintain_order=True)
        .with_columns(usual=_id.first().over(folded(_id)))
        .filter(_id != pl.col("usual"))
        .join(placed, on="id", how="anti")
    )
    spelling = dict(usual.iter_rows())
    return rows.with_columns(
        _id.replace(spelling), value=pl.when(names_concept).then(_value.replace(spelling)).otherwise(_value)
    )


def _links(rows: pl.DataFrame, draft: Draft) -> pl.DataFrame:
    # In other facets these rows constrain what an instance may be, as `EVENT INSTANCE-OF SEM ALL` does.
    asserted = rows.drop_nulls("value").filter(
        _facet.is_in(["value", "default", "inv"]) | (_role == "parent") & (_facet == "sem")
    )
    columns = {"file": pl.col("file"), "line": pl.col("line"), "instance": _role.is_in(["class", "instance"])}
    upward = asserted.filter(_role.is_in(["parent", "class"])).select(id="id", parent="value", **columns)
    downward = asserted.filter(_role.is_in(["child", "instance"])).select(id="value", parent="id", **columns)
    downward = downward.join(upward, on=["id", "parent"], how="anti", maintain_order="left")
    # Where a table lists both directions, is_a decides: lists of subclasses go stale when concepts are renamed.
    if 2 * len(downward) < len(asserted.filter(_role.is_in(["child", "instance"]))):
        note_rows(draft.report, "subclasses that no is_a row confirms skipped", downward, "id")
        downward = downward.clear()
    links = pl.concat([upward, downward])
    draft.add("links", links)
    return links


def _add_concepts(rows: pl.DataFrame, links: pl.DataFrame, draft: Draft) -> None:
    for role in ("label", "definition"):
        draft.add("concepts", rows.filter(role=role).select("id", _value.alias(role)))
    draft.add("concepts", links.filter("instance"))
    # A root has no row of its own, so a parent is declared by being named.
    ids = pl.concat([rows["id"], links["id"], links["parent"]]).unique(maintain_order=True).to_frame()
    draft.add("concepts", ids.with_columns(fallback_label="id"))


def _words(rows: pl.DataFrame) -> pl.DataFrame:
    """`ceo-n1` is the first sense of the noun; bars quote a word, as in Lisp. Unnumbered senses come last."""
    sense = _value.str.strip_chars("|").str.extract_groups(r"^(?<word>.+?)(?:-(?<pos>[A-Za-z]+)(?<rank>[0-9]+))?$")
    words = rows.select("id", sense.alias("sense")).unnest("sense")
    pos = pl.col("pos").str.to_lowercase().replace_strict(SPELLINGS_OF_POS, default=None, return_dtype=pl.String)
    rank = pl.col("rank").str.to_integer(strict=False)
    return words.sort(rank, nulls_last=True, maintain_order=True).with_columns(pos=pos, number=rank.clip(0, 9999))
