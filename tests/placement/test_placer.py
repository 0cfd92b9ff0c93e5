import json
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl
import pytest

import ontolike as ol
from ontolike.language import parsing
from ontolike.language.lexicon import lexicon_of
from ontolike.measures import embeddings
from ontolike.placement import genus, hiding
from ontolike.placement.ranker import Lesson, Ranker
from ontolike.placement.terms import Term
from tests.farm import corpus, needs_spacy, table, uses


@pytest.fixture(scope="module")
def placer(farm):
    return ol.placer(farm, corpus(), embeddings=False)


def first(rows):
    return rows.select("id", "relation", "recommended").row(0)


def test_a_definition_finds_the_parent_and_shows_a_sibling(placer):
    rows = placer.place("chisel", "A tool with a blade for cutting stone.", k=3)
    assert rows.columns == ["id", "label", "relation", "score", "recommended", "evidence"]
    assert first(rows) == ("tool", "child", True)
    assert rows["evidence"][0] == "the definition's genus; sibling of knife; from name, definition"
    assert len(rows) == 3 and rows["score"].is_sorted(descending=True) and rows["score"].sum() <= 1
    assert rows["recommended"].sum() == 1


def test_terms_in_bulk_get_the_places_that_each_gets_alone(placer):
    terms = [
        Term("chisel", "A tool for cutting stone."),
        Term("bread knife"),
        Term("xqzv"),
        Term("foal", "A young horse."),
    ]
    for term, together in zip(terms, placer.propose_all(terms, 3, frames=False), strict=True):
        (alone,) = placer.propose(term.label, term.definition, k=3, frames=False)
        assert [replace(place, score=pytest.approx(place.score)) for place in alone.places] == list(together.places)


def test_a_name_alone_will_do(placer):
    assert first(placer.place("bread knife"))[:2] == ("knife", "child")
    assert first(placer.place("Guinea-Pigs")) == ("guinea pig", "same", True)


@pytest.mark.parametrize("kind", ["animal", "tool", "food"])
def test_sentences_alone_will_do(placer, kind):
    assert first(placer.place("blicket", texts=uses("blicket", kind))) == (kind, "child", True)


def test_a_defining_sentence_counts_as_a_definition(placer):
    texts = ["She lost the awl.", "The awl is a danger to any horse.", "An awl is a tool for piercing leather."]
    (proposal,) = placer.propose("awl", texts=texts, frames=False)
    assert (proposal.recommended.id, proposal.used) == ("tool", ("name", "a defining sentence"))
    assert proposal.accept().definition is None
    assert not placer.place("awl", texts=texts[:2])["recommended"].any()


def test_a_named_genus_wins_where_the_ontologys_own_definitions_name_none():
    placer = ol.placer(ol.load("example"), embeddings=False)
    rows = placer.place("cashier", "A salesperson who takes payment in a shop.")
    assert rows.select("label", "recommended").row(0) == ("Salesperson", True)


def test_a_frame_alone_will_do(placer):
    rows = placer.place("blicket", frame={"has_part": "tail", "weight": "4 to 8 kg"})
    assert (rows["id"][0], rows["evidence"][0].endswith("from name, frame")) == ("animal", True)


@pytest.mark.parametrize(
    "given", [{}, {"definition": "Qwerty uiop."}, {"texts": uses("blicket", "tool")[:3]}, {"texts": ["No mention."]}]
)
def test_thin_evidence_recommends_nothing(placer, given):
    rows = placer.place("blicket", **given)
    assert len(rows) and not rows["recommended"].any()
    assert rows["evidence"].str.starts_with("thin evidence").all()


def test_the_base_install_places_and_says_what_it_used(farm, monkeypatch):
    monkeypatch.setattr(embeddings, "installed", lambda: False)
    monkeypatch.setattr(parsing, "installed", lambda: False)
    (proposal,) = ol.placer(farm).propose("mule", "An animal that carries loads.", uses("mule", "animal"))
    assert (proposal.recommended.id, proposal.used) == ("animal", ("name", "definition", "sentences"))


def test_embeddings_see_past_the_choice_of_words(farm):
    (proposal,) = ol.placer(farm, embeddings=True).propose("spanner", "An implement that grips and turns bolts.")
    assert (proposal.places[0].id, proposal.used[-1]) == ("tool", "embeddings")


def test_senses_are_placed_separately(farm):
    texts = uses("blicket", "food") + uses("blicket", "tool")
    texts = [each for each in texts if "sharpened" in each or "toolbox" in each or "served" in each or "tasted" in each]
    placer = ol.placer(farm, corpus(), embeddings=True)
    found = placer.propose("blicket", texts=texts, frames=False)
    assert {each.places[0].id for each in found} == {"food", "tool"}
    assert sum(each.share for each in found) == pytest.approx(1)
    assert set(placer.place("blicket", texts=texts)["id"][: len(found)]) >= {"food", "tool"}


def test_a_title_is_another_sense(placer):
    titles = [f"She read The Blicket in {year}." for year in range(1990, 2020)]
    common, title = placer.propose("blicket", texts=titles + uses("blicket", "animal"), frames=False)
    assert (common.places[0].id, len(common.sentences), sorted(title.sentences)) == ("animal", 24, titles)


def test_examples_teach_a_convention(farm):
    """Here a curator files every new term as a synonym of its genus."""
    parents = ["tool", "food", "animal", "place", "person"] * 6
    rows = {
        "label": [f"term{i}" for i in range(30)],
        "definition": [f"A {each}." for each in parents],
        "parent": parents,
    }
    taught = ol.placer(farm, examples=pl.DataFrame(rows | {"relation": "same"}), embeddings=False)
    assert first(taught.place("widget", "A hammer."))[:2] == ("hammer", "same")
    assert first(ol.placer(farm, embeddings=False).place("widget", "A hammer."))[:2] == ("hammer", "child")


def test_many_terms_agree_with_one_at_a_time(placer, write):
    path = write("terms.csv", "My terms\n\nTerm;Description\nmule;An animal that carries.\nbread knife;\n")
    alone = [*placer.propose("mule", "An animal that carries."), *placer.propose("bread knife")]
    assert list(placer.propose_all(path)) == alone
    assert [each.label for each in placer.propose_all(write("list.txt", "mule\nbread knife\n"))] == [
        "mule",
        "bread knife",
    ]


@needs_spacy
def test_a_candidate_frame_counts_values_and_keeps_their_sources(placer):
    texts = [
        "The wombat ate an apple.",
        "Wombats eat bread.",
        "A wombat weighs 25 kg.",
        "The wombat did not chase the cat.",
    ]
    (proposal,) = placer.propose("wombat", texts=texts)
    assert {(each.property, each.value): each.sentences for each in proposal.frame if each.property != "must be"} == {
        ("agent-of", "eat"): tuple(texts[:2]),
        ("weight", "25 kg"): (texts[2],),
    }
    assert ("must be", "animal", 3) in [(each.property, each.value, each.count) for each in proposal.frame]
    assert ol.Proposal.from_dict(json.loads(json.dumps(proposal.to_dict()))) == proposal


@pytest.mark.parametrize("method", ["frame", "ontosearch"])
def test_the_papers_methods_are_their_measures(farm, method):
    frame = {"weight": "20 kg", "has_part": "tail"}
    rows = ol.placer(farm, method=method).place("wolf", frame=frame, k=4)
    expected = ol.measure(farm, method).search(ol.Frame(frame), k=4)
    assert rows["id"].to_list() == expected["id"].to_list()
    assert rows["score"].to_list() == pytest.approx(expected["score"].to_list(), abs=1e-6)


@needs_spacy
def test_the_papers_method_reads_sentences(farm):
    rows = ol.placer(farm, method="frame").place("wolf", texts=["A wolf weighs 30 kg.", "The wolf has a tail."])
    assert set(rows["id"][:2]) == {"dog", "cat"} and not rows["recommended"].any()


@needs_spacy
def test_what_is_accepted_feeds_the_next_round(write, tmp_path):
    paths, texts = [write("farm.tsv", table())], uses("wombat", "animal") + uses("steak knife", "tool")[:12] + corpus()
    placer = ol.placer(ol.load(paths), texts, embeddings=False)
    found = dict(placer.discover(50).select("label", "count").rows())
    assert (found["wombat"], found["steak knife"]) == (24, 12)
    assert not {"dog", "hungry", "steak", "sharpened", "apple"} & set(found)
    ol.extend(placer.ontology, tmp_path / "new.obo", [placer.propose("wombat")[0].accept()], ids="MY:1-MY:9")
    grown = ol.load([*paths, tmp_path / "new.obo"])
    assert grown["wombat"].parents == ("animal",)
    assert ol.analyze(grown, "The wombats ate.")[0].instances[0].concept == "MY:1"
    assert "wombat" not in ol.placer(grown, texts, embeddings=False).discover(50)["label"]


@pytest.mark.parametrize(
    "content",
    [
        "[Term]\nid: A:1\n",
        "[Term]\nid: A:1\nname: !\n[Term]\nid: A:2\nis_a: A:1\n",
        "[Term]\nid: A:1\nname: tool\n[Term]\nid: A:2\nname: saw\nis_a: A:1\n",
    ],
)
@pytest.mark.parametrize("embedded", [False, True])
def test_any_ontology_that_opens_will_do(write, content, embedded):
    onto = ol.load(write("tiny.obo", content))
    placer = ol.placer(onto, embeddings=embedded)
    for given in ({}, {"definition": "A tool."}, {"texts": uses("awl", "tool")}):
        assert set(placer.place("awl", **given)["id"]) <= set(onto)
    assert len(placer.place("???", "!"))
    assert ol.audit(onto, embeddings=embedded).is_empty()


@pytest.mark.parametrize(
    "call",
    [
        lambda onto: ol.placer(onto, method="magic"),
        lambda onto: ol.placer(onto).place(" "),
        lambda onto: ol.placer(onto).place("x", k=0),
        lambda onto: ol.placer(onto).place("x", pos="gerund"),
        lambda onto: ol.placer(onto).place("x", frame={"flavour": "sweet"}),
        lambda onto: ol.placer(onto).discover(),
        lambda onto: ol.placer(onto, method="frame").place("x", "A tool."),
        lambda onto: ol.placer(onto, examples=pl.DataFrame({"label": ["x"], "parent": ["unicorn"]})),
    ],
)
def test_mistakes_are_errors(farm, call):
    with pytest.raises(ol.Error):
        call(farm)


@pytest.mark.parametrize(
    "definition",
    [
        "A tool used on a horse.",
        "A kind of tool.",
        "(carpentry) Any small, sharp tool for bread.",
        "An awl is a tool that a farmer keeps.",
        "In farming, a tool.",
    ],
)
def test_the_genus_is_found(farm, definition):
    found = genus.in_definition(lexicon_of(farm), "awl", definition, None)
    assert [each.senses for each in found if each.mark == "genus"] == [[farm.number("tool")]]


def test_hiding_a_concept_hides_its_trace_in_the_hierarchy(farm):
    concept = farm.number("knife")
    term, without = hiding.term_of(farm, concept), farm.without(["knife"])
    hidden = next(ol.placer(farm, embeddings=False).learner.candidates([hiding.hidden_case(farm, concept, term)]))
    removed = next(ol.placer(without, embeddings=False).learner.candidates([hiding.Case(term)]))
    assert farm.names.ids.take(hidden.concepts) == without.names.ids.take(removed.concepts)
    for name in ("children", "descendants", "leaf", "named", "genus"):
        assert hidden.column(name).tolist() == removed.column(name).tolist()


def test_the_ranker_learns_true_probabilities():
    random = np.random.default_rng(1)
    features = np.eye(2, dtype=np.float32)
    lessons = [Lesson(features, np.array([[draw < 0.6, False], [draw > 0.9, False]])) for draw in random.random(4000)]
    learnt = Ranker.untrained(["a", "b: children's vote"]).trained(lessons, steps=1500, pull=1).probabilities(features)
    assert learnt.sum(axis=1) == pytest.approx([0.6, 0.1], abs=0.04)


def test_scores_are_calibrated_on_concepts_that_training_did_not_see(hpo):
    held = list(islice((case for case in hiding.cases(hpo, defined=True) if len(case.hidden) == 1), 300))
    smaller = hpo.without([hpo.names.ids[case.subject] for case in held])
    best = [each.places[0] for each in ol.placer(smaller, embeddings=False).propose_all([case.term for case in held])]
    right = [hpo.number(place.id) in case.answers for place, case in zip(best, held, strict=True)]
    assert np.mean(right) > 0.5
    assert np.mean([place.score for place in best]) == pytest.approx(np.mean(right), abs=0.08)
