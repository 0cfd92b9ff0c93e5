"""Each page's whole flow, in Chromium."""

import csv
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import ontolike as ol
from tests.workbenches import new_survey

MARKUP = "<img src=x onerror=alert(1)> barter"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pick(page, field, text):
    page.get_by_role("combobox", name=field).fill(text)
    page.keyboard.press("Enter")


def saved(page, name):
    with page.expect_download() as download:
        press(page, name)
    return Path(download.value.path())


def test_exploring_by_keyboard_keeps_its_state_in_the_address(served, visit, onto):
    page = visit(served.link)
    expect(page.get_by_role("combobox")).to_be_focused()
    assert "token" not in page.url
    page.keyboard.type("purch")
    expect(page.get_by_role("option").first).to_contain_text("also “Purchase”")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Buy")
    expect(page.locator(".chip.inherited").first).to_have_attribute("title", "Inherited from Acquire")
    page.get_by_label("Measure").select_option("wu_palmer")
    page.reload()
    expected = ol.measure(onto, "wu_palmer").search("Buy", k=11)[1:]
    expect(page.locator(".neighbours td:first-child a")).to_have_text(expected["label"].to_list())
    rows = list(csv.DictReader(saved(page, "Download CSV").read_text().splitlines()))
    assert [row["id"] for row in rows] == expected["id"].to_list()
    page.keyboard.press("/")
    page.keyboard.type("barter\n")
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.get_by_text("<script>alert(2)</script>")).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_have_text("Buy")


def test_two_concepts_show_every_score_their_parts_and_where_they_meet(served, visit, onto):
    page = visit(served.link + "#/compare")
    pick(page, "First concept", "buy online")
    expect(page.get_by_role("combobox", name="Second concept")).to_be_focused()
    page.keyboard.type("buy in a shop\n")
    expect(page.locator(".graph .meeting text")).to_have_text("Buy")
    expect(page.locator(".sides .shared").first).to_be_visible()
    expect(page.locator(".sides .differing", has_text="Track delivery")).to_have_count(1)
    press(page, "frame")
    expect(page.locator("output")).to_have_text(f"{ol.measure(onto, 'frame')('Buy online', 'Buy in a shop'):.3f}")
    assert "m=frame" in page.url
    pick(page, "Second concept", "island")
    expect(page.get_by_text("They have no common ancestor.")).to_be_visible()


def test_a_pasted_set_and_a_dropped_phenopacket_rank_items(served, visit, onto, items):
    page = visit(served.link + "#/rank")
    page.get_by_label("Paste a set").fill("Sell online, Ship by road\nHier an employee")
    press(page, "Add these")
    expect(page.locator(".note")).to_contain_text("Did you mean")
    best = ol.measure(onto, ic=items).search(["Sell online", "Ship by road"], items, k=20)
    page.reload()
    expect(page.locator(".heat tbody th")).to_have_text(best["id"].to_list())
    expect(page.locator(".heat tbody tr:first-child .cell")).to_have_count(2)
    features = [{"type": {"id": "EX:0005"}}, {"type": {"id": "EX:0006"}, "excluded": True}]
    carry = "text => { const it = new DataTransfer(); it.items.add(new File([text], 'case.json')); return it }"
    dragged = page.evaluate_handle(carry, json.dumps({"id": "p1", "phenotypicFeatures": features}))
    page.get_by_label("Paste a set").dispatch_event("drop", {"dataTransfer": dragged})
    expect(page.locator(".chip.excluded")).to_contain_text("Buy at auction")
    expect(page.locator(".heat tbody tr:first-child .cell")).to_have_count(1)
    assert saved(page, "Download CSV").read_text().startswith("id,label,score\n")


def test_a_survey_from_its_design_to_a_fitted_model(served, visit, onto):
    page = visit(served.link + "#/survey")
    page.get_by_label("Title").fill("<b>Processes</b>")
    page.get_by_label("Pairs for everyone").first.fill("8")
    page.get_by_label("Optional further pairs").fill("2")
    press(page, "Create survey")
    phone = visit(page.get_by_label("Link for respondents").input_value(), width=375)
    expect(phone.locator("h1")).to_have_text("<b>Processes</b>")

    def answer(on, heading, rating):
        expect(on.locator("h1")).to_have_text(heading)
        on.keyboard.press(str(rating))
        on.keyboard.press("Enter")

    press(phone, "Try an example")
    answer(phone, "An example", 3)
    expect(phone.locator("h1")).to_have_text("Pair 1 of 8")
    phone.get_by_label("The descriptions").check()
    phone.get_by_label("Comment").fill(MARKUP)
    phone.get_by_role("radio", name="4").check()
    phone.context.set_offline(True)
    press(phone, "Next")
    expect(phone.get_by_role("alert")).to_contain_text("cannot be reached")
    phone.context.set_offline(False)
    phone.get_by_role("button", name="Next").dblclick()
    expect(phone.locator("h1")).to_have_text("Pair 2 of 8")
    phone.reload()
    answer(phone, "Pair 2 of 8", 1)
    expect(phone.locator("h1")).to_have_text("Pair 3 of 8")
    laptop = visit(phone.get_by_label("Your own link").input_value())
    for position in range(3, 9):
        answer(laptop, f"Pair {position} of 8", position % 5 + 1)
    assert "#" not in laptop.url
    press(laptop, "Rate 2 more pairs")
    answer(laptop, "Pair 9 of 10", 2)
    expect(laptop.locator("h1")).to_have_text("Pair 10 of 10")
    press(laptop, "Stop here")
    laptop.get_by_label("doctorate").check()
    press(laptop, "Finish")
    expect(laptop.get_by_text("You rated 9 pairs")).to_be_visible()

    expect(page.locator(".figures dd")).to_have_text(["1", "1", "9"])
    expect(page.locator(".quotes p")).to_have_text(MARKUP)
    ratings = ol.read_ratings(saved(page, "Export ratings"), onto)
    assert ratings.table.select("rating", "basis").row(0) == (4, "description")
    press(page, "Run the study")
    with page.expect_popup() as report:
        page.get_by_role("link", name="Read the report").click(timeout=90_000)
    expect(report.value.locator("table").first).to_be_visible()
    press(page, "Fit a model")
    page.get_by_role("link", name="Explore with the model").click()
    pick(page, "Find a concept", "hire")
    expect(page.get_by_label("Measure")).to_have_value(re.compile("survey-"))
    expect(page.locator(".neighbours tbody tr")).to_have_count(10)


def test_ratings_reorder_the_neighbours_and_can_be_taken_back(served, visit):
    page = visit(served.link + "#/mine?c=EX:0005")
    names = page.locator(".neighbours td a")
    expect(names).to_have_count(12)
    before = names.all_inner_texts()
    page.locator(".neighbours tbody tr").first.get_by_role("button", name="1").click()
    expect(names.first).not_to_have_text(before[0])
    expect(page.locator(".up").first).to_be_visible()
    page.locator(".rated [aria-pressed=true]").click()
    expect(names).to_have_text(before)
    expect(page.locator(".pair")).to_be_visible()
    page.keyboard.press("5")
    expect(page.locator(".rated h2")).to_have_text("1 rating")
    assert json.loads(saved(page, "Download model").read_text())["format"] == "ontolike-model"


def test_reviewing_accepts_moves_merges_rejects_undoes_and_exports(served, visit):
    page = visit(served.link + "#/review")
    page.get_by_label("A name a line").fill("Sell by post\nSwap goods\nProcure\nNonsense")
    press(page, "Place them")
    title = page.locator(".proposal h1")
    expect(title).to_have_text("Sell by post")
    page.get_by_role("button", name="Accept", exact=True).dblclick(delay=150)
    for label, key, target in [("Swap goods", "m", "acquire"), ("Procure", "s", "buy")]:
        expect(title).to_have_text(label)
        page.keyboard.press(key)
        page.keyboard.type(f"{target}\n")
    expect(title).to_have_text("Nonsense")
    page.keyboard.press("a")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    page.keyboard.press("u")
    expect(title).to_have_text("Nonsense")
    page.keyboard.press("r")
    expect(page.locator(".queue .small")).to_have_text(["Accepted", "Moved", "Merged", "Rejected"])
    expect(page.locator(".figures dd")).to_have_text(["0", re.compile("[123] of 4"), re.compile(r"\d s")])
    press(page, "Export")
    page.get_by_label("Format").select_option("obo")
    press(page, "Download")
    expect(page.get_by_role("alert")).to_contain_text("need ids")
    page.get_by_label("Your range of ids").fill("MY:001-MY:009")
    text = saved(page, "Download").read_text()
    assert re.search(r"name: Swap goods\nis_a: EX:0002", text)
    assert 'synonym: "Procure"' in text
    assert "Nonsense" not in text


def test_no_page_is_wider_than_a_phone(served, visit):
    survey, _ = new_survey(served.owner, title="W" * 200)
    page = visit(served.link, width=360)
    views = ["explore?c=EX:0005", "compare?a=EX:0005&b=EX:0021&m=frame", "rank?q=EX:0005&q=EX:0021", "mine", "review"]
    for view in [*views, "survey", f"survey?id={survey.rpartition('/')[2]}"]:
        page.goto(f"{served.address}/#/{view}")
        page.wait_for_timeout(100)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360, view


@pytest.mark.parametrize(("view", "said"), [("explore?c=Hier", "Did you mean"), ("survey?id=99", "no such survey")])
def test_a_wrong_address_says_what_is_wrong(served, visit, view, said):
    expect(visit(f"{served.link}#/{view}").get_by_role("alert")).to_contain_text(said)
