"""The API gives what the library gives."""

import csv
import io
import json
import threading

import pytest

import ontolike as ol
from ontolike.export.additions import export_additions
from ontolike.measures import catalogue
from ontolike.model.additions import Addition
from tests.workbenches import ended, join, new_survey


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.text, newline="")))


def test_every_measure_scores_as_in_the_library(owner, onto, items):
    rows = owner.get("/api/scores?a=Hire&b=Buy online").json()
    assert [row["measure"] for row in rows] == [record.name for record in catalogue.records()]
    assert {row["measure"] for row in rows if row["note"]} == {"blend", "embedding"}
    for row in (row for row in rows if not row["note"]):
        assert row["score"] == pytest.approx(ol.measure(onto, row["measure"], ic=items)("Hire", "Buy online"))


def test_an_infinite_distance_is_null(owner):
    assert owner.get("/api/neighbours?id=Island&measure=distance").json()[0]["score"] is None
    assert owner.get("/api/explanation?a=Island&b=Buy&measure=distance").json()["score"] is None


def test_the_graph_leads_from_both_concepts_to_their_ancestor(owner):
    compared = owner.get("/api/comparison?a=Buy online&b=Hire").json()
    assert [each["label"] for each in compared["ancestors"]] == ["Acquire"]
    links = {(child["label"], parent["label"]) for child, parent in compared["links"]}
    assert links == {("Buy online", "Buy"), ("Buy", "Acquire"), ("Hire", "Acquire")}
    assert {part["value"] for part in compared["a"]["parts"] if part["shared"]} == {"Identify need", "Select supplier"}


def test_the_heat_map_holds_each_findings_best_match(owner, onto, items):
    query, lin = ["Sell online", "Hire"], ol.measure(onto, ic=items)
    ranked = owner.post("/api/ranking", json={"present": query, "measure": "likelihood", "k": 3}).json()
    expected = ol.measure(onto, "likelihood", ic=items).search(query, k=3)
    assert [item["id"] for item in ranked["items"]] == expected["id"].to_list()
    for item in ranked["items"]:
        best = [max(lin(finding, member) for member in items[item["id"]]) for finding in query]
        assert [match["score"] for match in item["matches"]] == pytest.approx(best, abs=1e-6)


def test_a_phenopacket_says_which_terms_were_left_out(owner):
    features = [{"type": {"id": id}} for id in ("EX:0005", "EX:0006", "EX:7777")]
    read = owner.post("/api/cases/phenopacket", content=json.dumps({"id": "p", "phenotypicFeatures": features})).json()
    assert [each["id"] for each in read["cases"][0]["present"]] == ["EX:0005", "EX:0006"]
    assert "EX:7777" in " ".join(read["notes"])


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_exported_cells_are_no_formulas_and_read_back_unchanged(owner, stranger, onto, write, format):
    from ontolike.readers.tables import read_table

    comments = ["=1+1", "+A1", "-2", "@SUM(1)", "'=kept", 'a "b",\tc\n=d', "é ✓"]
    survey, api = new_survey(owner, own_pairs="EX:0901, Buy\n" * len(comments))
    ann = join(stranger, api)
    for position, comment in enumerate(comments):
        stranger.put(f"{api}/answers/{position}", json={"rating": 3, "comment": comment}, headers=ann)
    stranger.put(f"{api}/about", json={"age": "20 to 29"}, headers=ann)
    text = owner.get(f"{survey}/ratings?format={format}").text
    cells = csv.reader(io.StringIO(text, newline=""), delimiter="," if format == "csv" else "\t")
    assert not [cell for row in cells for cell in row if cell.startswith(tuple("=+-@\t\r"))]
    path = write(f"ratings.{format}", text)
    back = read_table(path).pick({"comment": [], "a_label": []})
    assert (back["comment"].to_list(), back["a_label"][0]) == (comments, "=1+1")
    assert ol.read_ratings(path, onto).people["age"].to_list() == ["20 to 29"]


def test_a_double_submit_counts_once_and_bad_answers_not_at_all(owner, stranger):
    survey, api = new_survey(owner)
    ann = join(stranger, api)

    def put(path, body):
        return stranger.put(f"{api}/{path}", content=body, headers=ann | {"Content-Type": "application/json"})

    assert [put("answers/0", '{"rating": 2}').status_code for _ in range(2)] == [204, 204]
    bad = ["{", "[]", '{"rating": 6}', '{"rating": true}', '{"rating": NaN}', '{"rating": 1, "comment": "\\ud800"}']
    assert {put("answers/1", body).status_code for body in bad} == {422}
    assert put("answers/6", '{"rating": 2}').status_code == 404
    assert put("about", '{"age": "=1"}').status_code == 422
    owner.patch(survey, json={"open": False})
    assert put("answers/1", '{"rating": 2}').status_code == 409
    assert [row["rating"] for row in rows_of(owner.get(f"{survey}/ratings"))] == ["2"]
    owner.delete(f"{survey}/respondents/r1")
    assert owner.get(survey).json()["summary"]["answers"] == 0
    owner.delete(survey)
    assert stranger.get(f"{api}/survey").status_code == 403


def test_a_fault_in_ones_own_pairs_names_its_line(owner):
    job = ended(owner, owner.post("/api/surveys", json={"title": "T", "own_pairs": "Buy\tHire\nBuy\tHier"}))
    assert job["error"].startswith("Line 2 of your pairs: Unknown concept 'Hier'")
    assert owner.get("/api/surveys").json() == []


def test_my_measure_is_the_one_that_its_file_holds(owner, onto, write):
    for a, b, rating in [("Buy online", "Hire", 1), ("Hire", "Buy online", 5)]:
        owner.put("/api/mine/ratings", json={"a": a, "b": b, "rating": rating})
    assert [each["rating"] for each in owner.get("/api/mine/ratings").json()] == [5]
    shown = owner.get("/api/explanation?a=Hire&b=Buy online&measure=mine").json()["score"]
    mine = ol.measure(onto, write("mine.json", owner.get("/api/mine/model").text))
    assert shown == pytest.approx(mine("Hire", "Buy online"), abs=1e-5)
    assert shown > ol.measure(onto, "blend_lite")("Hire", "Buy online")


def test_review_counts_first_proposals_and_exports_as_place_does(owner, onto):
    terms = "label;definition\nSell by post;Sell goods from a catalogue.\nSwap;\nProcure;\n"
    assert [ended(owner, owner.post("/api/review/terms", content=terms))["result"] for _ in range(2)] == [3, 0]
    first = owner.get("/api/review/proposals/1").json()["proposal"]["places"][0]
    choices = [(1, "accept", None, 2), (1, "accept", None, 50), (2, "move", "Island", 4), (3, "reject", None, 9)]
    for id, action, target, seconds in choices:
        owner.put(f"/api/review/proposals/{id}/decision", json={"action": action, "target": target, "seconds": seconds})
    tally = owner.get("/api/review").json()["tally"]
    assert tally == {"decided": 3, "first_accepted": 1, "rejected": 1, "median_seconds": 4}
    additions = [
        Addition("Sell by post", first["id"], first["relation"], "Sell goods from a catalogue."),
        Addition("Swap", "EX:0903"),
    ]
    for format in ("robot", "kgcl", "obo", "turtle"):
        text = owner.get("/api/review/export", params={"format": format, "ids": "MY:1-MY:9"}).text
        assert text == export_additions(onto, additions, format, ids="MY:1-MY:9")
    assert [row["action"] for row in rows_of(owner.get("/api/review/decisions"))] == ["accept", "move", "reject"]
    owner.delete("/api/review/proposals/3")
    assert owner.get("/api/review").json()["tally"]["rejected"] == 0


def test_a_cancelled_job_stores_nothing(bench, owner):
    from ontolike.web.jobs import Job

    threads = set(threading.enumerate())
    with bench.placing(Job(0, "", "")):  # which keeps the job waiting
        job = owner.post("/api/review/term", json={"label": "Swap"}).json()
        assert owner.post("/api/review/term", json={"label": "Swap"}).json()["id"] == job["id"]
        assert owner.get("/api/jobs").json() == [job]
        assert owner.delete(f"/api/jobs/{job['id']}").json()["state"] == "cancelled"
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
    assert owner.get("/api/review").json()["entries"] == []
