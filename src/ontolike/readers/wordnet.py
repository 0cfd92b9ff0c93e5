"""WordNet's database files, as wndb(5WN) describes them, read a column at a time."""

import re
from pathlib import Path

import polars as pl

from ontolike.errors import FileError
from ontolike.model.draft import Draft, note_rows
from ontolike.model.words import PARTS_OF_SPEECH
from ontolike.readers.documents import Document, utf8
from ontolike.readers.formats import Reading
from ontolike.readers.pointers import add_pointers

_ENDINGS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_text = pl.col("text")


def read(documents: list[Document], reading: Reading) -> None:
    draft = reading.draft
    draft.bare_words = True
    files = _by_name(documents, reading)
    if not any(name.startswith("data.") for name in files):
        raise FileError(f"{documents[0].name} is only a part of WordNet. Name the folder that holds data.noun.")
    present = [pos for pos, ending in _ENDINGS.items() if f"data.{ending}" in files]
    pointers = []
    for pos in present:
        data, index = files[f"data.{_ENDINGS[pos]}"], files.get(f"index.{_ENDINGS[pos]}")
        if version := re.search(rb"WordNet ([0-9.]+) Copyright", data.head):
            draft.release = draft.release or f"WordNet {version[1].decode()}"
        synsets = _synsets(data, pos, draft)
        lemmas = _add_synsets(synsets, pos, draft)
        pointers.append(_pointers(synsets))
        if index:
            draft.add("words", _senses(index, pos, synsets))
        else:
            draft.add("words", lemmas.select("id", word="name", pos=pl.lit(pos)))
            draft.report.add("data files without an index, so that senses are in no order", 1, [data.name])
        if exceptions := files.get(f"{_ENDINGS[pos]}.exc"):
            words = _text.str.strip_chars().str.split(" ")
            forms = _lines(exceptions).select(form=words.list.first(), word=words.list.slice(1), pos=pl.lit(pos))
            draft.add("forms", forms.explode("word"))
    add_pointers(pl.concat(pointers).filter(pl.col("value").str.tail(1).is_in(present)), draft)


def _by_name(documents: list[Document], reading: Reading) -> dict[str, Document]:
    """With the index and the exceptions that lie beside a data file that was named alone."""
    files: dict[str, Document] = {}
    for document in documents:
        if first := files.get(document.file_name):
            raise FileError(f"{first.name} and {document.name} belong to two copies of WordNet. Name one of them.")
        files[document.file_name] = document
    for name, data in list(files.items()):
        if name.startswith("data.") and data.chosen and data.path:
            ending = Path(name).suffix[1:]
            for wanted in {f"index.{ending}", f"{ending}.exc"} - set(files):
                if found := reading.consult(data.path.with_name(wanted)):
                    files[wanted] = found
    return files


def _lines(document: Document) -> pl.DataFrame:
    """Without the licence, whose lines start with spaces."""
    lines = pl.scan_lines(utf8(document) or b"\n", name="text", row_index_name="line", row_index_offset=1)
    return lines.filter((_text != "") & ~_text.str.starts_with(" ")).with_columns(file=pl.lit(document.name)).collect()


def _synsets(data: Document, pos: str, draft: Draft) -> pl.DataFrame:
    """id, gloss, and as lists the words with their lex_ids and the fields of the pointers."""
    field, gloss = (_text.str.splitn("|", 2).struct.field(f"field_{i}") for i in (0, 1))
    fields, words = pl.col("fields"), pl.col("words")
    lines = (
        _lines(data)
        .with_columns(fields=field.str.strip_chars_end().str.split(" "), gloss=gloss)
        .with_columns(words=2 * _field(3).str.to_integer(base=16, strict=False).clip(0, 1 << 16))
        .with_columns(pointers=4 * _field(4 + words).str.to_integer(strict=False).clip(0, 1 << 16))
    )
    whole = _text.str.contains(r"^[0-9]{8} ") & (fields.list.len() >= 5 + words + pl.col("pointers"))
    sound = (whole & pl.col("gloss").is_not_null()).fill_null(False)
    note_rows(draft.report, "lines that are no synset skipped", lines.filter(~sound), "text")
    return lines.filter(sound).select(
        "gloss",
        id=_text.str.head(8) + f"-{pos}",
        words=fields.list.slice(4, words),
        pointers=fields.list.slice(5 + words, pl.col("pointers")),
    )


def _field(position: int | pl.Expr) -> pl.Expr:
    return pl.col("fields").list.get(position, null_on_oob=True)


def _add_synsets(synsets: pl.DataFrame, pos: str, draft: Draft) -> pl.DataFrame:
    """Returns the lemmas of each."""
    # An adjective may carry a mark of where it stands: (a), (p) or (ip).
    name = pl.col("words").str.replace(r"\((?:a|p|ip)\)$", "").str.replace_all("_", " ", literal=True)
    lemmas = synsets.select("id", "words").explode("words").drop_nulls().gather_every(2).select("id", name=name)
    first = pl.col("id").ne_missing(pl.col("id").shift())
    # Examples follow the definition in quotes.
    definition = pl.col("gloss").str.replace(r'(?:^|[;:,]|\s\s)\s*".*', "").str.strip_chars(" ;")
    concepts = synsets.join(lemmas.filter(first), on="id", how="left", maintain_order="left")
    draft.add(
        "concepts", concepts.select("id", label="name", definition=definition, division=pl.lit(PARTS_OF_SPEECH[pos]))
    )
    draft.add("names", lemmas.filter(~first).with_columns(kind=pl.lit("exact")))
    return lemmas


def _pointers(synsets: pl.DataFrame) -> pl.DataFrame:
    fields = synsets.select("id", "pointers").explode("pointers").drop_nulls()
    id, property = fields.gather_every(4).get_columns()
    offset, pos = (fields["pointers"].gather_every(4, i) for i in (1, 2))
    return pl.DataFrame({"id": id, "property": property, "value": offset + "-" + pos.replace("s", "a")})


def _senses(index: Document, pos: str, synsets: pl.DataFrame) -> pl.DataFrame:
    """The offsets that end a line of the index are the word's senses, the commonest first."""
    entries = _lines(index).with_columns(fields=_text.str.strip_chars_end().str.split(" "))
    count = _field(2).str.to_integer(strict=False).clip(0, 1 << 16).fill_null(0)
    senses = entries.select("file", "line", word=_field(0), id=pl.col("fields").list.tail(count)).explode("id")
    senses = senses.drop_nulls().with_columns(pl.col("id") + f"-{pos}", pos=pl.lit(pos))
    for stray in senses.join(synsets, on="id", how="anti", maintain_order="left").head(1).iter_rows(named=True):
        raise FileError(
            f"{stray['file']}:{stray['line']} names the synset {stray['id']}, which data.{_ENDINGS[pos]} lacks. "
            "That file is cut off or from another release. Download WordNet again."
        )
    return senses
