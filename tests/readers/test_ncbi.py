import pytest

import ontolike as ol

DUMP = {
    "nodes.dmp": ["1,1,no rank,", "9605,1,genus,", "9606,9605,species,HS"],
    "names.dmp": [
        "1,root,,scientific name",
        "9605,Homo,,scientific name",
        '9606,"man",,common name',
        "9606,Homo sapiens,,scientific name",
        "9606,Linnaeus 1758,,authority",
    ],
    "merged.dmp": ["63221,9606"],
}


@pytest.fixture
def dump(write):
    for name, rows in DUMP.items():
        path = write(f"dump/{name}", "".join(row.replace(",", "\t|\t") + "\t|\n" for row in rows))
    return path.parent


@pytest.mark.parametrize("name", ["", "nodes.dmp"])
def test_a_dump_opens_by_its_folder_or_its_nodes(dump, name):
    taxonomy = ol.load(dump / name, strict=True)
    human = taxonomy["Homo sapiens"]
    assert (human.id, human.parents, human.synonyms) == ("NCBITaxon:9606", ("NCBITaxon:9605",), ('"man"',))
    assert taxonomy["9606"].id == taxonomy["63221"].id == human.id
    assert [rank.value for rank in human.frame["rank"]] == ["species"]
    assert list(taxonomy.roots) == ["NCBITaxon:1"]


def test_a_cut_off_row_is_named(dump):
    (dump / "nodes.dmp").write_text("1\t|\t1\t|\tno rank\t|\n9605\t|\t1")
    with pytest.raises(ol.FileError, match=r"nodes\.dmp:2"):
        ol.load(dump)
