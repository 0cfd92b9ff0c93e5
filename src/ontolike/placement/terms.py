"""A term to place, with whatever is known of it, and tables of terms."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from ontolike.errors import FileError, OptionError, blaming
from ontolike.kernels.arrays import Array
from ontolike.model.additions import Addition
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.model.words import part_of_speech

if TYPE_CHECKING:
    from ontolike.readers.tables import TableSource

LONGEST_LABEL = 1_000
LONGEST_DEFINITION = 100_000

_LABEL = {"label": ["term", "name", "word", "lemma", "preferred_label"]}
_ABOUT = {"definition": ["def", "description", "gloss"], "pos": ["part_of_speech"]}
_YES, _NO = ("true", "yes", "y", "x", "1"), ("false", "no", "n", "0")
_RELATIONS = {"child": False, "attach": False, "is_a": False, "same": True, "merge": True, "synonym": True}


@dataclass(frozen=True)
class Term:
    label: str
    definition: str | None = None
    pos: str | None = None
    frame: Frame | None = None
    sentences: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.label, str) or not self.label.strip():
            raise OptionError(f"A term needs a name, not {self.label!r}.")
        if not isinstance(self.definition, str | None):
            raise OptionError(f"A definition is a string, not {self.definition!r}.")
        if len(self.label) > LONGEST_LABEL or len(self.definition or "") > LONGEST_DEFINITION:
            raise OptionError(
                f"A name may have {LONGEST_LABEL:,} characters and a definition {LONGEST_DEFINITION:,}. "
                "Give longer text as sentences."
            )
        object.__setattr__(self, "label", " ".join(normalize("NFC", self.label).split()))
        object.__setattr__(self, "definition", normalize("NFC", self.definition or "").strip() or None)
        object.__setattr__(self, "pos", part_of_speech(self.pos) if self.pos else None)

    @property
    def kinds(self) -> tuple[str, ...]:
        """Of the evidence that it brings."""
        given = {"name": True, "definition": self.definition, "frame": self.frame, "sentences": self.sentences}
        return tuple(kind for kind, there in given.items() if there)


@dataclass(frozen=True)
class Case:
    """A term as the ranker meets it. For training it has an answer, and what would give that away is hidden."""

    term: Term
    answers: tuple[int, ...] = ()
    same: bool = False  # whether the answer is the term's own concept, rather than its parents
    hidden: Array = field(default_factory=lambda: np.zeros(0, np.int32))  # concepts
    unlisted: str = ""  # a phrase to treat as if the lexicon lacked it
    subject: int = -1  # the concept that the term was made from


def read_terms(source: TableSource, most: int | None = None) -> list[Term]:
    """From a table of label and optionally definition and pos, or from a plain list of names."""
    from ontolike.readers.tables import read_table

    table = read_table(source)
    if table.cells.width > 1 and not any(each.header(_LABEL) for each in (table, *table.other_sheets)):
        raise FileError(f"{table.name} has several columns, so it needs a header: label, definition and maybe pos.")
    rows = table.pick(_LABEL, _ABOUT, is_data=lambda _: True)
    if most and not 0 < len(rows) <= most:
        raise OptionError(f"Give 1 to {most:,} terms at a time, not {len(rows):,}.")
    return [_term(row) for row in rows.iter_rows(named=True)]


def read_examples(source: TableSource, ontology: Ontology) -> list[Case]:
    """From a table of label, parent and optionally definition, pos and relation. `|` separates several parents."""
    from ontolike.readers.tables import read_table

    required = _LABEL | {"parent": ["parents", "parent_id", "is_a"]}
    cases = []
    for row in read_table(source).pick(required, _ABOUT | {"relation": ["operation"]}).iter_rows(named=True):
        term, parent, same = _term(row), row["parent"] or "", _is_same(row)
        with blaming(row):
            answers = tuple(ontology.number(name) for name in ([parent] if parent in ontology else parent.split("|")))
        # An example that has since been added would otherwise teach the ranker to overlook its own concept.
        added = [
            own for own in ontology.names.find(term.label) if ontology.hierarchy.parents[own].tolist() == [*answers]
        ]
        hidden = ontology.hierarchy.under(added[0]) if added and not same else np.zeros(0, np.int32)
        cases.append(Case(term, answers, same, hidden))
    return cases


def read_decisions(source: TableSource) -> list[Addition]:
    """From the table that `place` writes, as a curator has edited it: the rows that are marked as recommended."""
    from ontolike.readers.tables import read_table

    required = {"term": [], "id": ["parent", "target"], "recommended": ["accepted", "accept"]}
    accepted = []
    for row in read_table(source).pick(required, {"relation": [], "definition": []}).iter_rows(named=True):
        mark, where = (row["recommended"] or "no").lower(), f"{row['file']}:{row['line']}"
        if mark not in (*_YES, *_NO):
            raise FileError(f"{where}: recommended is {row['recommended']!r}. Use true or false.")
        if mark in _YES:
            if not row["term"] or not row["id"]:
                raise FileError(f"{where}: an accepted row needs a term and an id.")
            accepted.append(Addition(row["term"], row["id"], "same" if _is_same(row) else "child", row["definition"]))
    return accepted


def _is_same(row: dict[str, str | None]) -> bool:
    relation = (row["relation"] or "child").lower()
    if relation not in _RELATIONS:
        raise FileError(f"{row['file']}:{row['line']}: the relation is {relation!r}. Use child or same.")
    return _RELATIONS[relation]


def _term(row: dict[str, str | None]) -> Term:
    with blaming(row):
        return Term(row["label"] or "", row["definition"], row["pos"])
