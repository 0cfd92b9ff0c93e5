"""An accent counts the same whether it is one character with its letter or, as macOS may save it, two."""

from functools import partial
from itertools import product
from unicodedata import normalize

import pytest

import ontolike as ol

TAXONOMY = """
[Term]
id: X:1
name: disease

[Term]
id: X:2
name: Sjögren syndrome
is_a: X:1

[Term]
id: X:3
name: Ménière disease
def: "Vertigo, after Prosper Ménière." []
is_a: X:1
"""


def answers(write, stored, typed):
    onto, spelt = ol.load(write(f"{stored}.obo", normalize(stored, TAXONOMY))), partial(normalize, typed)
    placer = ol.placer(onto, [spelt("Ménière vertigo is rare.")], embeddings=False)
    (proposal,) = placer.propose(spelt("Ménière vertigo"), spelt("An early Ménière disease."), frames=False)
    return {
        "name": onto[spelt("sjögren syndrome")].id,
        "annotation": list(ol.read_annotations({"case": [spelt("Ménière disease")]}, onto)["case"]),
        "texts": [ol.measure(onto, name)(ol.Text(spelt("Ménière")), "X:3") for name in ("tfidf", "name")],
        "sentences": proposal.sentences,
        "places": [(place.id, place.score) for place in proposal.places],
    }


@pytest.mark.parametrize(("stored", "typed"), [*product(["NFC", "NFD"], repeat=2)][1:])
def test_either_spelling_gives_the_same_answers(write, stored, typed):
    expected = answers(write, "NFC", "NFC")
    assert (expected["name"], expected["annotation"], len(expected["sentences"])) == ("X:2", ["X:3"], 1)
    assert min(expected["texts"]) > 0
    assert answers(write, stored, typed) == expected
