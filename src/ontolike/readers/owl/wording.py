"""Labels, synonyms and definitions in the chosen language."""

import polars as pl

from ontolike.model.iris import DCT, OBO, OBO_IN_OWL, RDFS, SKOS, SKOS_XL
from ontolike.readers.owl.entities import Entities, among
from ontolike.readers.owl.vocabulary import DEFINITION, LABEL, schema

_PREFERRED = [SKOS + "prefLabel", SKOS_XL + "prefLabel"]
_LABELS = [LABEL, *_PREFERRED, *schema("name"), DCT + "title", "http://xmlns.com/foaf/0.1/name"]
_EXACT = [OBO_IN_OWL + "hasExactSynonym", SKOS + "altLabel", SKOS_XL + "altLabel", *schema("alternateName")]
_RELATED = [
    *(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("Related", "Narrow", "Broad", "")),
    *(SKOS + "hiddenLabel", SKOS_XL + "hiddenLabel", OBO + "IAO_0000118"),
]
_DEFINITIONS = [DEFINITION, SKOS + "definition"]
_REMARKS = [DCT + "description", *schema("description"), RDFS + "comment", SKOS + "scopeNote"]
PREDICATES = [*_LABELS, *_EXACT, *_RELATED, *_DEFINITIONS, *_REMARKS]

_subject, _text, _predicate = pl.col("subject"), pl.col("text"), pl.col("predicate")
_UNTAGGED = 2  # the worst fit that still counts as the chosen language


class Wording:
    def __init__(self, entities: Entities, language: str) -> None:
        self._entities = entities
        self._language = language.lower().replace("_", "-")
        self._all_labels = self._texts(_LABELS)
        # A thesaurus says which label it prefers. OBO ontologies carry a prefLabel beside the label that they use.
        preferred = _predicate.is_in(_PREFERRED) & among(_subject, entities.thesaurus)
        self.labels = _best(self._all_labels.with_columns(order=pl.when(preferred).then(-1).otherwise("order")))

    def definitions(self) -> pl.DataFrame:
        # In OBO ontologies a comment is an editor's note. Elsewhere it is where the definition goes.
        return _best(
            self._texts([*_DEFINITIONS, *_REMARKS]).filter(
                _predicate.is_in(_DEFINITIONS) | ~_subject.str.starts_with(OBO)
            )
        )

    def synonyms(self) -> pl.DataFrame:
        """The columns subject, name and kind."""
        others = self._all_labels.filter(~_predicate.is_in(_PREFERRED) | ~_subject.str.starts_with(OBO))
        rows = pl.concat(
            [others.join(self.labels, on=["subject", "text"], how="anti"), self._texts([*_EXACT, *_RELATED])]
        )
        kind = pl.when(_predicate.is_in(_RELATED)).then(pl.lit("related")).otherwise(pl.lit("exact"))
        return rows.filter(pl.col("fit") <= _UNTAGGED).select("subject", name="text", kind=kind).sort("kind", "name")

    def _texts(self, predicates: list[str]) -> pl.DataFrame:
        """With the place of each row's predicate as `order`, and how well its language fits, 0 being best."""
        rows = pl.concat(self._entities.rows(each).with_columns(order=i) for i, each in enumerate(predicates))
        forms = self._entities.rows(SKOS_XL + "literalForm").select(object="subject", text="object", tag="tag")
        named = rows.filter(pl.col("tag").is_null()).drop("tag").join(forms, on="object")
        rows = pl.concat([rows.drop_nulls("tag").with_columns(text="object"), named], how="diagonal")
        tag = pl.col("tag")
        fit = (
            pl.when(tag == f"@{self._language}")
            .then(0)
            .when((tag + "-").str.starts_with(f"@{self._language.partition('-')[0]}-"))
            .then(1)
            .when(~tag.str.starts_with("@"))
            .then(_UNTAGGED)
            .when((tag + "-").str.starts_with("@en-"))
            .then(3)
            .otherwise(4)
        )
        return rows.select("subject", "predicate", "order", "tag", _text.str.strip_chars(), fit=fit).filter(_text != "")


def _best(rows: pl.DataFrame) -> pl.DataFrame:
    """One text a subject, whatever the order of the file."""
    single = _subject.is_unique()
    rivals = rows.filter(~single).sort("fit", "order", "tag", "text").unique("subject", keep="first")
    return pl.concat([rows.filter(single), rivals]).select("subject", "text")
