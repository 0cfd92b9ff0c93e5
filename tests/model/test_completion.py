import pytest

import ontolike as ol
from ontolike.model.completion import complete


@pytest.mark.parametrize(
    ("text", "first", "synonym"),
    [
        ("buy", "Buy", None),
        ("  BUY_on", "Buy online", None),
        ("purch", "Buy", "Purchase"),
        ("auct buy", "Buy at auction", None),
        ("uction", "Buy at auction", None),
        ("buy at aucton", "Buy at auction", None),
        ("ex_0006", "Buy at auction", None),
    ],
)
def test_the_likeliest_concept_comes_first(text, first, synonym):
    found = complete(ol.load("example"), text, 3)
    assert (found[0].concept.label, found[0].synonym) == (first, synonym)
    assert len({each.concept.id for each in found}) == len(found) <= 3


@pytest.mark.parametrize("text", ["", " ", "(", ".*", "\0", "qqqq"])
def test_signs_are_no_patterns(text):
    assert complete(ol.load("example"), text) == []
