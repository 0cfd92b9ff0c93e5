import json

import pytest

import ontolike as ol
from tests.farm import corpus, needs_spacy, table, uses

PLACE = "place -i farm.tsv --embeddings none"


@pytest.fixture(autouse=True)
def _files(write):
    write("farm.tsv", table())
    write("corpus.txt", "\n".join(corpus() + uses("wombat", "animal")))


def test_recommended_places_are_applied(cli, write):
    write("terms.tsv", "label\tdefinition\nchisel\tA tool for cutting stone.\nxqzv\t\n")
    result = cli(f"{PLACE} --terms terms.tsv -k 1 --apply new.obo --ids MY:01-MY:99")
    assert [row[:3] for row in result.rows[:2]] == [["term", "sense", "id"], ["chisel", "1", "tool"]]
    assert "Nothing is recommended for xqzv" in result.err
    grown = ol.load(["farm.tsv", "new.obo"])
    assert (grown["MY:01"].definition, "xqzv" in grown) == ("A tool for cutting stone.", False)


def test_an_edited_table_is_accepted(cli, write, tmp_path):
    assert cli(f"{PLACE} chisel -d 'A tool for stone.' -k 2 -o found.csv").status == 0
    write("found.csv", (tmp_path / "found.csv").read_text().replace(",tool,tool,", ",Knife,,"))
    assert (
        "create edge MY:1 rdfs:subClassOf <urn:ontolike:knife>"
        in cli(f"{PLACE} --accept found.csv -O kgcl --ids MY:1-9").out
    )


def test_a_synonym_needs_no_ids(cli):
    assert cli(f"{PLACE} hound --same-as dog --apply new.obo").status == 0
    assert ol.load(["farm.tsv", "new.obo"])["hound"].id == "dog"


@needs_spacy
def test_terms_are_discovered_with_their_frames(cli):
    assert ["wombat", "24"] in [row[:2] for row in cli(f"{PLACE} --discover --corpus corpus.txt -k 30").rows]
    assert ["agent-of", "eat", "eat", "8"] in [
        row[2:6] for row in cli(f"{PLACE} wombat --corpus corpus.txt --show-frame").rows
    ]


@needs_spacy
def test_analyze_writes_each_format(cli, tmp_path):
    assert "agent        dog-1" in cli("analyze -i farm.tsv 'The dog ate.'").out
    assert "m:agent" in cli("analyze -i farm.tsv The dog ate. -O turtle").out
    assert cli("analyze -i farm.tsv corpus.txt -o all.json").status == 0
    assert len(json.loads((tmp_path / "all.json").read_text())["sentences"]) == len(corpus()) + 24
    assert "(corrected)" in cli(f"analyze -i farm.tsv '{corpus()[0]}' --corrections all.json").out


def test_audit_writes_a_table(cli):
    assert cli("audit -i farm.tsv --embeddings none").rows[0][:3] == ["kind", "id", "label"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (PLACE, "Give one of"),
        (f"{PLACE} awl --parent tool", "Say where"),
        (f"{PLACE} awl --parent tool --apply new.obo", "--ids"),
        (f"{PLACE} awl --parent tool --apply farm.tsv --ids A:1-9", "stays as it is"),
        (f"{PLACE} awl --parent tool -O obo -o farm.tsv --ids A:1-9", "overwrite"),
        (f"{PLACE} awl --corpus missing.txt", "no file missing.txt"),
        ("analyze -i farm.tsv missing.txt", "no file missing.txt"),
        ("analyze -i farm.tsv text -O xml", "Unknown output format"),
    ],
)
def test_mistakes_get_one_message(cli, line, message, tmp_path):
    result = cli(line)
    assert (result.status, message in result.err) == (1, True), result.err
    assert (tmp_path / "farm.tsv").read_text() == table()
