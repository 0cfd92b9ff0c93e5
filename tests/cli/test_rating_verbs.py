import json
from pathlib import Path

import polars as pl
import pytest

import ontolike as ol

LITE = "-i example --embeddings none"


@pytest.fixture
def sheets(cli):
    """A designed survey, filled in by one who goes by the hierarchy and one who goes by parts."""
    assert cli("survey design -i example -n 40 -o sheet.csv").status == 0
    sheet, onto = pl.read_csv("sheet.csv"), ol.load("example")
    for name, style in (("ann", "lin"), ("bob", "vector")):
        rating = (1 + 4 * ol.measure(onto, style).pairs(sheet["a"], sheet["b"])).round()
        sheet.with_columns(rating=rating).write_csv(f"{name}.csv")
    return "ann.csv bob.csv"


def test_a_survey_leads_to_a_study_and_a_model(cli, sheets):
    done = cli(f"study {sheets} {LITE} -o report.html --json report.json")
    figures = json.loads(Path("report.json").read_text())
    assert figures["counts"] == {"ratings": 80, "pairs": 40, "raters": 2} and figures["advice"][0] in done.err
    assert Path("report.html").read_text().startswith("<!doctype html>")
    assert cli(f"study {sheets} {LITE}").out.startswith(figures["advice"][0])

    assert cli(f"fit {sheets} {LITE} -o group.json").status == 0
    bob = ol.measure(ol.load("example"), "group.json").for_rater("bob")
    scoring = "-i example -m group.json --rater bob"
    assert float(cli(f"compare {scoring} Hire Deliver").rows[1][-1]) == pytest.approx(bob("Hire", "Deliver"))
    assert [row[0] for row in cli(f"search {scoring} Hire").rows[1:]] == bob.search("Hire")["id"].to_list()
    assert len(cli(f"matrix {scoring} -k 1").rows) == 1 + len(bob.ontology)
    assert "ratings_of_like_pairs" in cli(f"compare {scoring} Hire Deliver --explain").out
    assert "Choose from: ann, bob" in cli("compare -i example -m group.json --rater cy Hire Deliver").err


def test_a_model_is_adapted_to_one_person(cli, sheets):
    assert cli("fit bob.csv -i example --from blend_lite --scale 1 5 -o bob.json").status == 0
    onto = ol.load("example")
    expected = ol.measure(onto, "blend_lite").adapt("bob.csv", scale=(1, 5))
    assert ol.measure(onto, "bob.json")("Hire", "Deliver") == pytest.approx(expected("Hire", "Deliver"))
    assert cli("fit ann.csv -i example --from bob.json --scale 1 5 -o bob.json").status == 0
    expected = expected.adapt("ann.csv", scale=(1, 5))
    assert ol.measure(onto, "bob.json")("Hire", "Deliver") == pytest.approx(expected("Hire", "Deliver"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("survey design -i example -o ann.csv", "may hold answers"),
        (f"fit ann.csv {LITE} -o ann.csv", "overwrite"),
        (f"fit sheet.csv {LITE}", "holds no ratings"),
        ("fit ann.csv -i example --from lin", "--from takes"),
        (f"study ann.csv {LITE} -o report.pdf", "html, json, text"),
        ("compare -i example --rater ann Hire Deliver", "lin is none"),
    ],
)
def test_a_mistake_gets_a_message_and_loses_nothing(cli, sheets, line, message):
    before = Path("ann.csv").read_bytes()
    done = cli(line)
    assert done.status == 1 and message in done.err and Path("ann.csv").read_bytes() == before
