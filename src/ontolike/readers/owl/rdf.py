"""RDF/XML, Turtle, TriG, N-Triples, N-Quads and JSON-LD. Oxigraph parses, and no Python code runs per triple."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain, islice
from operator import attrgetter
from typing import Any
from urllib.parse import quote

import polars as pl
import pyoxigraph
from pyoxigraph import RdfFormat

from ontolike.errors import FileError
from ontolike.model.iris import OBO_IN_OWL, OWL, SKOS_XL
from ontolike.readers.documents import Document, Pieces, utf8
from ontolike.readers.formats import Reading
from ontolike.readers.markup import plain_xml
from ontolike.readers.nesting import MOST_NESTING, parse_json, too_deep
from ontolike.readers.owl.blank_nodes import STRUCTURE, resolve
from ontolike.readers.owl.statements import PLAIN_TEXT, TRIPLE, Statements
from ontolike.readers.owl.vocabulary import CLASS, TYPE

MOST_ELEMENTS = 5000  # inside one another; some tools write a list as two for each item

_NO_TAGS = re.compile(rb"<[!?](?:--.*?(?:-->|\Z)|\[CDATA\[.*?(?:\]\]>|\Z))?", re.DOTALL)
_TRIPLE_BRACKETS = re.compile(
    rb"""(?s)(<<|>>)|<[^<>]*+>|#[^\n]*+|\\.|"{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}"""
    rb"""|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|["'].*"""
)
_BATCH = 20_000  # triples
_ESCAPES = {
    **{f"\\{sign}": meant for sign, meant in zip('btnfr"\\', '\b\t\n\f\r"\\', strict=True)},
    **{f"\\u{code:04X}": chr(code) for code in [*range(32), 0x7F, 0xFFFE, 0xFFFF]},
}
_OWL_TYPES = [CLASS, OWL + "ObjectProperty", OWL + "Restriction", OWL + "NamedIndividual"]
_UNUSED = [OBO_IN_OWL + name for name in ("hasDbXref", "id", "inSubset", "created_by", "creation_date")]
_QUAD = re.compile(r"""(?:(?:<[^<>\s]*>|_:\S+|"(?:[^"\\]|\\.)*"\S*)[ \t]+){3}(?:<[^<>\s]*>|_:\S+)\s*\.""")
# GALEN has rdf:ID="1.0". Such an id is no XML name, but the IRI that it stands for is sound.
_ODD_ID = re.compile(rb"""rdf:ID=(["'])(?![A-Za-z_][\w.-]*["'])""")


def read(documents: list[Document], reading: Reading) -> None:
    statements = reading.gathering(Statements)
    for document in documents:
        prefixes: dict[str, str] = {}
        triples = pl.concat([pl.DataFrame(schema=TRIPLE), *map(_table, _batches(document, prefixes))])
        typed = (pl.col("predicate") == TYPE) & pl.col("object").is_in(_OWL_TYPES)
        statements.is_owl |= triples.select((typed | (pl.col("predicate") == OWL + "equivalentClass")).any()).item()
        statements.close(document, reading, prefixes, resolve(triples, statements, document, reading.draft.report))


def _batches(document: Document, prefixes: dict[str, str]) -> Iterator[bytes]:
    """The triples as N-Triples. The file's prefixes are added to `prefixes`."""
    syntax = _syntax(document)
    source = Pieces(_rdf_xml(document)) if syntax == RdfFormat.RDF_XML else _text(document, syntax)
    try:
        parser = _parser(source, syntax, document)
        first = list(islice(parser, 1))
        prefixes |= parser.prefixes  # RDF/XML forgets them at its end
        triples = map(attrgetter("triple"), chain(first, parser))
        while lines := pyoxigraph.serialize(islice(triples, _BATCH), format=RdfFormat.N_TRIPLES):
            yield lines
        prefixes |= parser.prefixes
    except SyntaxError as error:
        line = error.lineno or (_failing_line(document) if syntax == RdfFormat.RDF_XML else None)
        reason = re.sub(r"^Parser error [^:]*: ", "", error.msg)[:200]
        where = f"{document.name}:{line}" if line else document.name
        name = "Turtle" if syntax == RdfFormat.TRIG else syntax.name
        raise FileError(f"{where} is not valid {name}: {reason}. Correct it, or download the file again.") from None


def _parser(source: Any, syntax: RdfFormat, document: Document) -> pyoxigraph.QuadParser:
    # Without the folder, so that ids do not depend on where a file lies.
    return pyoxigraph.parse(
        source, syntax, base_iri=f"file:///{quote(document.file_name, errors='replace')}", lenient=True
    )


def _syntax(document: Document) -> RdfFormat:
    if document.xml_root:
        return RdfFormat.RDF_XML
    if re.match(r"\{|\[\s*\{", document.opening):
        return RdfFormat.JSON_LD
    return RdfFormat.N_QUADS if _QUAD.match(document.opening) else RdfFormat.TRIG  # TriG holds Turtle and N-Triples


def _text(document: Document, syntax: RdfFormat) -> bytes:
    data = utf8(document)
    if syntax == RdfFormat.JSON_LD:
        parse_json(data, document.name, lambda members: _refuse_remote_context(members, document.name))
    elif data.count(b"<<") > MOST_NESTING:  # Oxigraph recurses into nested triple terms
        depths = accumulate({b"<<": 1, b">>": -1}.get(token, 0) for token in _TRIPLE_BRACKETS.findall(data))
        if max(depths, default=0) > MOST_NESTING:
            raise too_deep(document.name)
    return data


def _refuse_remote_context(members: dict[str, Any], name: str) -> str:
    context = members.get("@context", members.get("@import"))
    for each in context if isinstance(context, list) else [context]:
        if each and isinstance(each, str):
            raise FileError(f"{name} needs the remote context {each}, which is not fetched. Put it into the file.")
    return ""  # the tree itself is not needed


def _rdf_xml(document: Document) -> Iterator[bytes]:
    depth = 0
    for piece in plain_xml(document):
        # Oxigraph's time for an element grows with its depth.
        tags = _NO_TAGS.sub(b"", piece)
        depth += tags.count(b"<") - 2 * tags.count(b"</") - tags.count(b"/>")
        if depth > MOST_ELEMENTS:
            raise FileError(f"{document.name} nests past the limit of {MOST_ELEMENTS:,} XML elements. Flatten it.")
        yield _ODD_ID.sub(rb"rdf:about=\1#", piece)


def _failing_line(document: Document) -> int:
    """Oxigraph gives no position in RDF/XML, so feed it again a line at a time."""
    line = 0

    def lines() -> Iterator[bytes]:
        nonlocal line
        ended = 0
        for piece in _rdf_xml(document):
            for text in piece.splitlines(keepends=True):
                line, ended = ended + 1, ended + text.endswith(b"\n")
                yield text

    try:
        for _ in _parser(Pieces(lines()), RdfFormat.RDF_XML, document):
            pass
    except SyntaxError:
        return line
    return 0


def _table(lines: bytes) -> pl.DataFrame:
    """From canonical N-Triples. IRIs are not validated, so they may hold spaces."""
    subject, predicate, object, tag = map(pl.col, TRIPLE)
    is_literal = object.str.starts_with('"')
    # Of what blank nodes say, only the structure of expressions is used; the rest mostly annotates axioms.
    kept = ~subject.str.starts_with("_:") | predicate.is_in([*STRUCTURE, SKOS_XL + "literalForm"])
    inside = object.str.slice(1, (object.str.len_chars().cast(pl.Int64) - tag.str.len_chars() - 2).clip(0))
    return (
        pl.scan_lines(lines, name="text")
        .select(pl.col("text").str.splitn(" <", 2).struct.rename_fields(["subject", "rest"]).struct.unnest())
        .select(
            "subject", pl.col("rest").str.splitn("> ", 2).struct.rename_fields(["predicate", "object"]).struct.unnest()
        )
        .filter(kept & ~predicate.is_in(_UNUSED) & ~object.str.starts_with("<<"))
        .with_columns(_bare(subject), object.str.strip_suffix(" ."))
        .with_columns(tag=pl.when(is_literal).then(object.str.split('"').list.last()))
        .with_columns(
            object=pl.when(is_literal).then(inside.str.replace_many(_ESCAPES)).otherwise(_bare(object)),
            tag=pl.when(tag.str.starts_with("@"))
            .then(tag.str.to_lowercase())
            .otherwise(_bare(tag.str.strip_prefix("^^"))),
        )
        .with_columns(tag.replace(PLAIN_TEXT, ""), predicate.cast(pl.Categorical))
        .collect()
    )


def _bare(term: pl.Expr) -> pl.Expr:
    return term.str.strip_prefix("<").str.strip_suffix(">")
