import unicodedata

import polars as pl

import ontolike as ol
from tests.naive import F


def test_an_item_is_one_however_its_accents_were_typed():
    rows = pl.DataFrame({"item": ["café", unicodedata.normalize("NFD", "café")], "concept": ["C", "D"]})
    assert dict(ol.read_annotations(rows, F.ontology())) == {"café": {"C", "D"}}


def test_items_that_may_be_one_are_reported():
    items = ol.read_annotations({"shop": ["C"], "SHOP": ["D"], "\uff53hop": ["D"], "bank": ["E"]}, F.ontology())
    assert len(items) == 4
    assert "only in case, width or a full stop: 3 (SHOP, shop, " in str(items.report)
