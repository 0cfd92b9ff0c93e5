"""WN-LMF 1.0 to 1.4, the XML of the Global WordNet Association. Its DTD is never fetched."""

from collections import defaultdict
from typing import Any
from xml.parsers import expat

import polars as pl

from ontolike.errors import FileError
from ontolike.model.words import PARTS_OF_SPEECH, SPELLINGS_OF_POS
from ontolike.readers.documents import Document
from ontolike.readers.formats import Reading
from ontolike.readers.pointers import add_pointers

_COLUMNS = {
    "lexicons": ["lexicon", "language", "version"],
    "lemmas": ["entry", "lexicon", "word", "pos"],
    "forms": ["entry", "form"],
    "senses": ["sense", "entry", "id", "rank"],
    "synsets": ["id", "lexicon", "ili", "pos", "members"],
    "definitions": ["id", "lexicon", "language", "definition"],
    "relations": ["source", "property", "target"],
}
_id = pl.col("id")


class _Collector:
    """Gathers the rows of `_COLUMNS` as the parser meets their elements."""

    def __init__(self) -> None:
        self.rows: dict[str, list[Any]] = defaultdict(list)
        self.lexicon = self.entry = self.source = ""

    def parse(self, document: Document) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        try:
            for chunk in document.chunks():
                self.parser.Parse(chunk)
            self.parser.Parse(b"", True)
        except expat.ExpatError as error:
            raise FileError(f"{document.name} is damaged or cut off: {error}. Download it again.") from None
        except KeyError as error:
            where = f"{document.name}:{self.parser.CurrentLineNumber}"
            raise FileError(f"{where} lacks the attribute {error}, which WN-LMF requires. Add it.") from None

    def table(self, name: str) -> pl.DataFrame:
        cells, columns = self.rows.pop(name, []), _COLUMNS[name]
        return pl.DataFrame([pl.Series(each, cells[i :: len(columns)], pl.String) for i, each in enumerate(columns)])

    def _start(self, tag: str, given: dict[str, str]) -> None:
        rows = self.rows
        if tag in ("SynsetRelation", "SenseRelation"):
            kind = given["relType"]
            rows["relations"] += self.source, given.get("dc:type", kind) if kind == "other" else kind, given["target"]
        elif tag == "Sense":
            self.source = given["id"]
            rows["senses"] += self.source, self.entry, given["synset"], given.get("n")
        elif tag in ("LexicalEntry", "ExternalLexicalEntry"):
            self.entry = given["id"]
        elif tag == "Lemma":
            rows["lemmas"] += self.entry, self.lexicon, given["writtenForm"], given.get("partOfSpeech")
        elif tag == "Synset":
            self.source = given["id"]
            rows["synsets"] += self.source, self.lexicon, *map(given.get, ("ili", "partOfSpeech", "members"))
        elif tag == "Definition":
            rows["definitions"] += self.source, self.lexicon, given.get("language")
            self._pieces: list[str] = []
            self.parser.CharacterDataHandler = self._pieces.append
            self.parser.EndElementHandler = self._end_definition
        elif tag == "Form":
            rows["forms"] += self.entry, given["writtenForm"]
        elif tag in ("ExternalSense", "ExternalSynset"):
            self.source = given["id"]
        elif tag in ("Lexicon", "LexiconExtension"):
            self.lexicon = given["id"]
            rows["lexicons"] += self.lexicon, given.get("language", ""), given.get("version", "")

    def _end_definition(self, _: str) -> None:
        self.rows["definitions"].append("".join(self._pieces).strip())
        self.parser.CharacterDataHandler = self.parser.EndElementHandler = None


def read(documents: list[Document], reading: Reading) -> None:
    collector, draft = _Collector(), reading.draft
    for document in documents:
        collector.parse(document)
    lexicons = collector.table("lexicons").unique("lexicon", keep="first", maintain_order=True)
    if lexicons.is_empty():
        raise FileError(f"{documents[0].name} holds no Lexicon element.")
    language = _chosen_language(lexicons, reading.language)
    draft.bare_words, draft.english = True, language == "en"
    draft.release = draft.release or " ".join(lexicons.row(0)[::2]).strip()
    foreign = lexicons.select("lexicon", foreign=_primary(pl.col("language")) != language)

    synsets = _with_concepts(collector.table("synsets"))
    concepts = synsets.select("id", "concept")
    lemmas = collector.table("lemmas").join(foreign, on="lexicon", maintain_order="left").with_columns(_pos())
    senses = collector.table("senses").join(concepts, on="id", maintain_order="left")
    words = senses.join(lemmas, on="entry", maintain_order="left")
    _add_names(words, synsets, reading)
    # A sense without `n` has its position in the entry as its number.
    rank = pl.col("rank").str.to_integer(strict=False).fill_null(pl.int_range(1, pl.len() + 1).over("entry"))
    # Files list CAT before cat, but the plain word is the commoner one.
    ranked = words.filter(~pl.col("foreign")).sort(pl.col("word").str.contains(r"\p{Lu}"), maintain_order=True)
    ranked = ranked.sort(rank, maintain_order=True) if ranked["rank"].count() else ranked
    draft.add("words", ranked.with_columns(id="concept"))
    draft.add(
        "forms", collector.table("forms").join(lemmas.filter(~pl.col("foreign")), on="entry", maintain_order="left")
    )

    definitions = collector.table("definitions").join(foreign, on="lexicon", maintain_order="left")
    definitions = definitions.sort(
        (_primary(pl.col("language")) != language).fill_null(pl.col("foreign")), maintain_order=True
    )
    draft.add("concepts", definitions.join(concepts, on="id", maintain_order="left").select("definition", id="concept"))

    ends = pl.concat([concepts, senses.select(id="sense", concept="concept")]).unique("id", keep="first")
    relations = collector.table("relations")
    for end, name in (("source", "id"), ("target", "value")):
        relations = relations.join(
            ends.select(_id.alias(end), pl.col("concept").alias(name)), on=end, how="left", maintain_order="left"
        )
    dangling = relations.filter(_id.is_null() | pl.col("value").is_null())
    draft.report.add("relations to synsets or senses that are not here skipped", len(dangling), dangling["target"])
    add_pointers(relations.drop_nulls().select("id", "property", "value"), draft)


def _primary(language: pl.Expr) -> pl.Expr:
    return language.str.to_lowercase().str.replace(r"[-_].*", "")


def _pos() -> pl.Expr:
    return pl.col("pos").replace_strict(SPELLINGS_OF_POS, default=None, return_dtype=pl.String)


def _chosen_language(lexicons: pl.DataFrame, wanted: str) -> str:
    """The one asked for if a lexicon has it, else that of the first."""
    present = lexicons.select(_primary(pl.col("language"))).to_series().to_list()
    wanted = pl.select(_primary(pl.lit(wanted))).item()
    return wanted if wanted in present else present[0]


def _with_concepts(synsets: pl.DataFrame) -> pl.DataFrame:
    """Add each synset's concept. Synsets of several lexicons that share an interlingual index are one."""
    short = _id.str.extract(r"-([0-9]{8}-[nvars])$").str.replace("-s$", "-a").fill_null(_id)
    synsets = synsets.unique("id", keep="first", maintain_order=True).with_columns(_pos())
    # "in" proposes a new index, so it identifies nothing.
    synsets = synsets.with_columns(ili=pl.when(~pl.col("ili").is_in(["", "in"])).then("ili"), first=_id, short=short)
    if synsets["lexicon"].n_unique() > 1:
        shared = pl.col("ili").is_not_null() & (pl.col("lexicon") != pl.col("lexicon").first().over("ili"))
        synsets = synsets.with_columns(
            pl.when(shared).then(pl.col("first", "short").first().over("ili")).otherwise(pl.col("first", "short"))
        )
    distinct = synsets["short"].n_unique() == synsets["first"].n_unique()
    return synsets.with_columns(concept="short" if distinct else "first")


def _add_names(words: pl.DataFrame, synsets: pl.DataFrame, reading: Reading) -> None:
    """A synset's label is its first member in the chosen language. `members` lists senses or entries."""
    draft = reading.draft
    members = synsets.select("id", member=pl.col("members").str.split(" ")).explode("member").with_row_index("place")
    for key in ("sense", "entry"):
        places = members.select("id", pl.col("member").alias(key), pl.col("place").alias(f"by_{key}"))
        words = words.join(places, on=["id", key], how="left", maintain_order="left")
    words = words.sort("foreign", pl.coalesce("by_sense", "by_entry"), nulls_last=True, maintain_order=True)
    first = pl.col("concept").is_first_distinct()
    draft.add("concepts", words.filter(first).select(id="concept", label="word"))
    draft.add("concepts", synsets.select(id="concept", division=pl.col("pos").replace(PARTS_OF_SPEECH)))
    draft.add(
        "names", words.filter(~first & ~pl.col("foreign")).select(id="concept", name="word", kind=pl.lit("exact"))
    )
    for column in ("id", "ili"):
        others = synsets.filter(pl.col(column) != pl.col("concept"))
        draft.add("names", others.select(id="concept", name=column, kind=pl.lit("alias")))
