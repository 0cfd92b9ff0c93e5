"""Measures of how concepts are named and described."""

from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array
from ontolike.kernels.overlap import SUM_OF_LESSER, SUM_OF_PRODUCTS
from ontolike.measures.derived import documents_of
from ontolike.measures.formula import Formula
from ontolike.measures.overlaps import Amount, Overlap
from ontolike.measures.record import scored_by
from ontolike.measures.scorer import Scorer, Setting
from ontolike.model.queries import Frame, Text
from ontolike.model.terms import Triples
from ontolike.readers.kept import kept


@scored_by("the cosine of tf-idf vectors", "Bernstein, Kaufmann, Bürki and Klein 2005")
def tfidf(setting: Setting, *, related: bool = True) -> Scorer:
    """The words that two concepts share, rare ones weighing more.

    A concept's document is its names and definition and, if `related`, the names of its parents and the properties
    and values of its frame.
    """
    if related not in (True, False):
        raise OptionError(f"related must be true or false, not {related!r}.")
    ontology = setting.ontology
    documents = documents_of(ontology, related=bool(related))
    bags = documents.bags
    words = Overlap(
        SUM_OF_PRODUCTS, bags.rows, bags.width, documents.shown.__getitem__, lambda query: documents.vector(str(query))
    )
    return Formula(ontology, lambda cosine: cosine, {"cosine": words}, takes=(Text, Frame))


@scored_by("2 shared / (triples_a + triples_b)", "Dice 1945, over runs of three letters")
def name(setting: Setting) -> Scorer:
    """How alike the two labels are spelt, whatever their letter case and punctuation."""
    ontology = setting.ontology
    triples = kept(ontology, "triples", lambda: Triples.of(ontology.names.labels.all))

    def dice(shared: Array, triples_a: Array, triples_b: Array) -> Array:
        return 2 * shared / (triples_a + triples_b)

    shared = Overlap(
        SUM_OF_LESSER, triples.rows, len(triples.keys), triples.show, lambda text: triples.of_name(str(text))
    )
    return Formula(
        ontology, dice, {"shared": shared}, {"triples": Amount.total(shared)}, single_precision=True, takes=(Text,)
    )
