"""What a command is to score, from its arguments and from files of names."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ontolike.errors import FileError, OptionError, listing
from ontolike.measures.measure import Measure
from ontolike.model.findings import Findings
from ontolike.readers.annotations import read_phenopackets

if TYPE_CHECKING:
    import polars as pl

    from ontolike.readers.tables import Table

_NOUNS = ("id", "term", "concept", "word", "gene", "item")
_PAIR = {
    "a": ["subject_id", "subject", "left", "first", *(noun + end for noun in _NOUNS for end in ("1", "_1", "_a"))],
    "b": ["object_id", "object", "right", "second", *(noun + end for noun in _NOUNS for end in ("2", "_2", "_b"))],
}
_CONCEPT = ["concept_id", "term_id", "hpo_id", "go_id", "term", "terms", "concepts", "hpo_terms", "phenotypes"]
_NAME = ["concept", *_CONCEPT, "item", "gene", "symbol", "word", "query", "label"]
_PHENOPACKETS = re.compile(r"\.(json|jsonl|ndjson|yaml|yml|tar|tgz)(\.gz|\.bz2|\.xz)?$", re.IGNORECASE)
_FLAGS = dict.fromkeys(["true", "yes", "y", "1", "x", "not", "excluded", "absent"], True)
_FLAGS |= dict.fromkeys(["false", "no", "n", "0", "-", "na", "n/a", "none", "observed", "present", ""], False)
_QUERY = ["query_id", "patient", "patient_id", "sample", "case", "case_id", "group", "cluster", "item", "name", "id"]
_notes = logging.getLogger("ontolike")


def thing(measure: Measure, text: str | None) -> Any:
    """A name; or, if it is none, the set of the names that `|`, `;` or commas separate."""
    if not text or not re.search("[|;,]", text) or measure.operands.knows(text):
        return text
    return [part.strip() for part in re.split("[|;]" if re.search("[|;]", text) else ",", text) if part.strip()]


def argument(measure: Measure, text: str) -> Any:
    """A thing; or, for the path of phenopackets, a mapping of their cases."""
    if not measure.operands.knows(text) and names_phenopackets(text):
        return read_phenopackets(text, measure.ontology)
    return thing(measure, text)


def one_thing(measure: Measure, text: str) -> Any:
    given = argument(measure, text)
    if isinstance(given, dict) and len(given) != 1:
        raise OptionError(f"{text} holds {len(given):,} cases. Give it with -g, and name one by its id.")
    return measure.case(given)


def names_phenopackets(text: str) -> bool:
    if text.lower().endswith(".zip"):  # which may hold a table instead
        from ontolike.readers.documents import documents
        from ontolike.readers.phenopackets import holds_phenopackets

        return any(map(holds_phenopackets, documents(text)))
    return bool(_PHENOPACKETS.search(text)) or os.path.isdir(text)  # noqa: PTH112 (Path refuses a very long label)


def things(measure: Measure, column: pl.Series) -> list[Any]:
    listed = column.to_list()
    return [thing(measure, text) for text in listed] if column.str.contains("[|;,]").any() else listed


def read_pairs(measure: Measure, path: str) -> pl.DataFrame:
    """The columns a and b, `file` and `line`."""
    return _rows(measure, _table(path), _PAIR)


def read_names(measure: Measure, path: str) -> list[Any] | dict[str, Findings]:
    """The first column, or the one headed id, concept, gene or the like; or the cases in phenopackets."""
    if names_phenopackets(path):
        return read_phenopackets(path, measure.ontology)
    return things(measure, _rows(measure, _table(path), {"id": _NAME})["id"].drop_nulls())


def read_queries(measure: Measure, path: str) -> dict[str, Any] | list[Any]:
    """Rows of a query's name and its concepts, which may continue on later rows; or one column of queries.

    A column headed "excluded" holds the concepts that are, or a flag for its row. Phenopackets will do too.
    """
    if names_phenopackets(path):
        return read_phenopackets(path, measure.ontology)
    table = _table(path)
    if table.cells.width == 1:
        return things(measure, _rows(measure, table, {"id": _NAME})["id"])
    required = {"query": _QUERY, "concept": [*_CONCEPT, "observed", "present", "gene", "genes", "member", "members"]}
    optional = {"excluded": ["negated", "absent", "qualifier", "excluded_terms", "excluded_phenotypes"]}
    if (found := table.header(required, optional)) and "excluded" in found[1]:
        return _cases(measure, table.pick(required, optional))
    rows = _rows(measure, table, required).select("file", "line", "query", "concept")
    if not table.header(required):  # then every further cell is a concept too
        further = table.cells.drop(table.cells.columns[:2]).with_columns(line=table.line)
        rows = rows.join(further, on="line", maintain_order="left") if table.cells.width > 2 else rows
    queries: dict[str, Any] = {}
    for file, line, name, *cells in rows.iter_rows():
        queries.setdefault(_query(file, line, name), []).extend(thing(measure, cell) for cell in cells if cell)
    return queries


def _cases(measure: Measure, rows: pl.DataFrame) -> dict[str, Any]:
    cases: dict[str, tuple[list[Any], list[Any]]] = {}
    for name, concept, excluded, file, line in rows.iter_rows():
        present, absent = cases.setdefault(_query(file, line, name), ([], []))
        flag = _FLAGS.get((excluded or "").lower())
        if concept:
            (absent if flag else present).append(thing(measure, concept))
        if flag is None:
            absent.append(thing(measure, excluded))
    return {name: Findings(*lists) for name, lists in cases.items()}


def _query(file: str, line: int, name: str | None) -> str:
    if name is None:
        raise FileError(f"{file}:{line}: this row names no query. Fill in its first column.")
    return name


def candidates(measure: Measure, path: str | None, under: str | None) -> Any:
    """Those in a file, or those under a concept, or the annotated items, or all concepts."""
    if path and under:
        raise OptionError("Give either a file of names or --under, not both.")
    if path:
        return read_names(measure, path)
    if under:
        return measure.ontology.under(under)
    return measure.setting.population


def _table(path: str) -> Table:
    from ontolike.readers.tables import read_table

    return read_table(path)


def _rows(measure: Measure, table: Table, required: Mapping[str, Sequence[str]]) -> pl.DataFrame:
    """No row may vanish as a header: not a mistyped id, nor concepts that happen to be called A and B."""

    def is_data(row: Sequence[str | None]) -> bool:
        return any(
            cell and (re.search(r":\w*\d", cell) or measure.operands.knows(thing(measure, cell))) for cell in row
        )

    if not table.headed and (found := table.header(required)):
        *above, header = table.cells.select(found[1].values()).head(found[0] + 1).rows()
        ids = measure.ontology.names.ids
        if all(ids.find(cell) for cell in header) or any(all(row) and is_data(row) for row in above):
            by_position = table.pick({f"{name}?": () for name in required}, is_data=is_data)  # no heading has a `?`
            return by_position.rename(lambda name: name.removesuffix("?"))
    rows = table.pick(required, is_data=is_data)
    skipped = table.cells.filter(table.line < (rows["line"].min() or 0))
    if len(skipped) and not (table.headed or table.header(required)):
        shown = listing(cell for cell in skipped.row(-1) if cell)
        _notes.warning("%s: the row %r names nothing known, and is taken for a header.", table.name, shown)
    return rows
