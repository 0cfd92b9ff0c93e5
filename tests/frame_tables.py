"""Small frame tables for tests: written in a line, or drawn at random."""

import csv
import io

from hypothesis import strategies as st

from ontolike.model.builder import build
from ontolike.readers import frame_table
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading

CONCEPTS = [f"c{i}" for i in range(7)]
VALUES = [
    *CONCEPTS,
    "red",
    "RED",
    "dark red",
    "0.5",
    "0.54",
    "10",
    "11",
    "12",
    "5-11",
    "10-40",
    ">9",
    "1 kg",
    "950 g",
    "1 m",
]


def ontology_of(rows):
    """From rows of concept, property, facet, value and count, or from "concept property value [facet [count]]; ..."."""
    if isinstance(rows, str):
        rows = [[*(cell.replace("~", " ") for cell in row.split()), "", ""] for row in rows.split(";")]
        rows = [(concept, name, facet, value, count) for concept, name, value, facet, count, *_ in rows]
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows([("concept", "property", "facet", "value", "count"), *rows])
    reading = Reading()
    frame_table.read([Document.holding("frames.tsv", text.getvalue().encode())], reading)
    return build(reading.draft)


@st.composite
def tables(draw, values=None):
    concept = st.sampled_from(CONCEPTS)
    links = draw(st.lists(st.tuples(concept, concept), max_size=9))
    fact = st.tuples(
        concept,
        st.sampled_from(["p", "q", "r"]),
        st.sampled_from(["value", "value", "value", "sem", "not", "inv"]),
        st.sampled_from(VALUES) if values is None else values,
        st.sampled_from(["", "", "2", "3"]),
    )
    return [
        *((id, "is_a", "value", "top", "") for id in CONCEPTS[:2]),
        *((id, "is_a", "value", "other top", "") for id in CONCEPTS[-1:]),
        *((id, "is_a", "value", draw(st.sampled_from(CONCEPTS[:i])), "") for i, id in enumerate(CONCEPTS[2:-1], 2)),
        *((max(link), "is_a", "value", min(link), "") for link in links if link[0] != link[1]),
        *draw(st.lists(fact, min_size=6, max_size=24)),
    ]
