"""A taxonomy or catalogue as people keep it: a row for each concept or each parent, or a column for each level."""

import re
from collections import Counter

import polars as pl

from ontolike.errors import FileError, listing
from ontolike.model.draft import Draft, note_rows
from ontolike.model.names import composed, folded
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading
from ontolike.readers.tables import read_table
from ontolike.readers.taxonomy_layout import Layout

_NO_PARENT = r"(?i)^(?:[-\u2013\u2014]|0|-1|none|null|nan|n/?a|#n/a|\(none\)|owl:thing|.*owl#thing)$"
_NO_VALUE = r"(?i)^(?:[-\u2013\u2014?]|null|nan|n/a|#n/a|#[a-z/0]+[!?])$"
_id, _label, _parent = pl.col("id"), pl.col("label"), pl.col("parent")


def read(documents: list[Document], reading: Reading) -> None:
    draft = reading.draft
    concepts, links = [], []
    for document in documents:
        first = read_table(document)
        for flat in (False, True):
            sheets = (first, *first.other_sheets)
            if found := [(each, layout) for each in sheets if (layout := Layout.of(each, reading.language, flat=flat))]:
                break
        else:
            raise FileError(f"{document.name} has no row of headings such as id, label and parent. Add one.")
        for table, layout in found:
            others = [*layout.parents, *layout.levels, *layout.synonyms, *layout.properties]
            columns = {role: layout.single.get(role) for role in ("id", "label", "definition", "obsolete")}
            rows = table.below(layout.header, {**columns, **{column: column for column in others}})
            rows = _without_total(rows.with_columns(composed(pl.exclude("file", "line"))), layout, draft)
            if layout.levels:
                rows = _by_levels(rows, layout.levels, draft)
            else:
                rows = _identified(rows, layout, draft)
                links += [rows.select("id", "file", "line", "unnumbered", parent=column) for column in layout.parents]
            _describe(rows, layout, draft)
            concepts.append(rows.select("id", "label"))
    if links:
        _add_links(pl.concat(links).drop_nulls("parent"), pl.concat(concepts), draft)


def _without_total(rows: pl.DataFrame, layout: Layout, draft: Draft) -> pl.DataFrame:
    """A last row that only says Total, beside its sums, is no concept."""
    naming = pl.concat_str("id", "label", *layout.parents, *layout.levels, ignore_nulls=True)
    is_total = naming.str.contains(r"(?i)^(?:grand )?(?:total|sum):?$") & (pl.col("line") == pl.col("line").max())
    note_rows(draft.report, "rows of totals skipped", rows.filter(is_total), "line", fault=False)
    return rows.filter(~is_total)


def _identified(rows: pl.DataFrame, layout: Layout, draft: Draft) -> pl.DataFrame:
    if not layout.parents:
        draft.report.add("tables without a parent or level column read as flat lists", 1, rows["file"].head(1))
    # A row with neither id nor label goes on with the one above, as under merged cells.
    rows = rows.with_columns(id=pl.coalesce(_id, _label).forward_fill(), unnumbered="id" not in layout.single)
    note_rows(draft.report, "rows without an id or label skipped", rows.filter(_id.is_null()), "line")
    return rows.drop_nulls("id")


def _describe(rows: pl.DataFrame, layout: Layout, draft: Draft) -> None:
    obsolete = pl.col("obsolete").str.to_lowercase().is_in(["true", "yes", "y", "1", "x"])
    draft.add("concepts", rows.with_columns(obsolete=obsolete))
    relabelled = rows.filter(_label != _label.drop_nulls().first().over("id")).with_columns(
        name=_label, kind=pl.lit("exact")
    )
    note_rows(draft.report, "second labels of one id kept as synonyms", relabelled, "label")
    draft.add("names", relabelled)
    for column in layout.synonyms:
        # Names may hold commas, so a comma divides them only in a column that has no clearer sign.
        signs = "|;\n" if rows[column].str.contains("[|;\n]").any() else ","
        draft.add("names", _spread(rows.select("id", name=column), "name", signs).with_columns(kind=pl.lit("exact")))
    for column, heading in layout.properties.items():
        measured = re.fullmatch(r"(.+?)\s*[(\[]([^\s()\[\]]{1,8})[)\]]", heading)
        is_number = pl.col("value").str.contains(r"^[-+]?[.,]?\d[\d.,]*$")
        facts = _spread(rows.select("id", value=column), "value", "|;")
        numeric = facts.select(is_number.any()).item()
        # NA may be a continent, but not among numbers.
        facts = facts.filter(~pl.col("value").str.contains(_NO_VALUE + "|^na$" * numeric))
        name, unit = measured.groups() if measured and numeric else (heading, None)
        draft.add_rows("properties", ["id", "name"], [(name, heading)])
        # A number is a number even where some concept has it as its id.
        about = {"property": pl.lit(name), "link": pl.when(is_number).then(False), "inheritance": pl.lit("nearest")}
        draft.add("facts", facts.with_columns(unit=pl.when(is_number).then(pl.lit(unit, pl.String)), **about))


def _spread(rows: pl.DataFrame, column: str, signs: str) -> pl.DataFrame:
    """A row for each item of a cell. Signs within brackets or between digits divide nothing."""
    items = pl.col(column).str.extract_all(rf"(?:\{{[^{{}}]*\}}|\([^()]*\)|\d,\d|[^{signs}])+")
    rows = rows.with_columns(items).explode(column).with_columns(pl.col(column).str.strip_chars())
    return rows.filter(pl.col(column) != "")


def _add_links(links: pl.DataFrame, concepts: pl.DataFrame, draft: Draft) -> None:
    """A parent is an id, else an id or a label in any letter case, else a list of those."""
    ids = concepts["id"].unique().implode()
    keys = pl.concat(concepts.select("id", key=folded(pl.col(name))) for name in ("id", "label")).drop_nulls().unique()
    meanings = keys.group_by("key").agg(meanings=_id.sort())

    def looked_up(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.with_columns(key=pl.when(~_parent.is_in(ids)).then(folded(_parent)))
        rows = rows.drop("meanings", "known", strict=False).join(meanings, on="key", how="left", maintain_order="left")
        return rows.with_columns(known=pl.col("key").is_null() | pl.col("meanings").is_not_null())

    links = looked_up(links.with_row_index("cell"))
    for signs in ("|;\n", ","):
        parts = looked_up(_spread(links.filter(~pl.col("known")), "parent", signs))
        parts = parts.filter(pl.col("known").all().over("cell")) if signs == "," else parts
        links = pl.concat([links.filter(pl.col("known") | ~pl.col("cell").is_in(parts["cell"].implode())), parts])
    for row in links.filter(pl.col("meanings").list.len() > 1).head(1).iter_rows(named=True):
        raise FileError(
            f"{row['file']}:{row['line']}: the parent {row['parent']!r} fits {listing(row['meanings'])}. Give its id."
        )
    links = links.filter(pl.col("known") | ~_parent.str.contains(_NO_PARENT))
    one_spelling = pl.when("known").then(_parent).otherwise(_parent.first().over("key"))
    links = links.with_columns(parent=pl.col("meanings").list.first().fill_null(one_spelling))
    # In a plain list of children and parents, the top concepts have no row of their own.
    tops = links.filter(~pl.col("known") & pl.col("unnumbered")).unique("parent", maintain_order=True)
    note_rows(draft.report, "parents without a row of their own added", tops, "parent", fault=False)
    draft.add("concepts", tops.select(id="parent", label="parent"))
    draft.add("links", links)


def _by_levels(rows: pl.DataFrame, levels: list[str], draft: Draft) -> pl.DataFrame:
    """Add the concepts along each row's path, and give each row the id and label of the last."""
    # In an outline, or under merged cells, a row's path starts as the one above it does.
    outline = rows[levels[0]].null_count() > len(rows) / 4
    paths: list[tuple[str, ...]] = []
    above: list[str | None] = []
    spellings: dict[tuple[str, ...], tuple[str, ...]] = {(): ()}
    for label, *cells in rows.select("label", *levels).iter_rows():
        start = next((i for i, cell in enumerate(cells) if cell), len(cells) if label else 0)
        above = [*above[:start], *cells[len(above[:start]) :]] if outline or start < len(cells) else cells
        names = [cell for cell in (*above, label) if cell]
        path: tuple[str, ...] = ()
        for name in names:
            if not path or name.lower() != path[-1].lower():  # a short branch is often padded with its last name
                path = spellings.setdefault((*path, name.lower()), (*path, name))
        paths.append(path)
    nodes = list(filter(None, spellings.values()))
    # "Other" under fruit is not "Other" under tools, so namesakes are told apart by their paths.
    uses = Counter(path[-1] for path in nodes)
    ids = {path: path[-1] if uses[path[-1]] == 1 else " > ".join(path) for path in nodes}
    given = [(path, id) for path, id in zip(paths, rows["id"], strict=True) if path and id]
    rows_of = Counter(path for path, _ in set(given))
    ids |= {path: id for path, id in given if rows_of[path] == 1}
    # Several ids on one path are items in that category.
    items = [(id, path) for path, id in given if rows_of[path] > 1]
    named = set(zip(paths, rows["label"].is_not_null(), strict=True))
    twins = {path for _, path in items if (path, True) in named} - {path[:-1] for path in nodes}
    nodes = [path for path in nodes if path not in twins]
    draft.add_rows("concepts", ["id", "label"], ((ids[path], path[-1]) for path in nodes))
    links = [(ids[path], path[:-1]) for path in nodes] + [
        (id, path[:-1] if path in twins else path) for id, path in items
    ]
    draft.add_rows("links", ["id", "parent"], ((id, ids[path]) for id, path in links if path))
    return rows.with_columns(
        id=_id.fill_null(pl.Series([ids.get(path) for path in paths], dtype=pl.String))
    ).drop_nulls("id")
