import json
import sqlite3

import pyoxigraph
import pytest

import ontolike as ol
from ontolike.language import parsing
from ontolike.language.amounts import amount
from ontolike.language.meanings import read_meanings
from tests.farm import needs_spacy

pytestmark = needs_spacy


def facts(onto, sentence, **options):
    """Every role and attribute as three words, with `not` before what is negated."""
    (meaning,) = ol.analyze(onto, sentence, **options)
    names = {each.id: "not " * each.negated + (each.concept or f"?{each.word}") for each in meaning.instances}
    found = set()
    for each in meaning.instances:
        found |= {f"{names[each.id]} {role} {names[id]}" for role, ids in each.roles.items() for id in ids}
        found |= {
            f"{names[each.id]} {'not ' * it.negated}{it.property} {it.value} {it.unit or ''}".strip()
            for it in each.attributes
        }
    return found


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "The chef cut the bread with a knife in the kitchen.",
            "cut agent chef; cut theme bread; cut instrument knife; cut location kitchen",
        ),
        ("The apples were eaten by guinea pigs.", "eat agent guinea pig; eat theme apple"),
        (
            "The dog that chased the cat ate the cheese.",
            "chase agent dog; chase theme cat; eat agent dog; eat theme cheese",
        ),
        (
            "The cat that the dog chased ate the cheese.",
            "chase agent dog; chase theme cat; eat agent cat; eat theme cheese",
        ),
        (
            "The chef washed the apple eaten by the horse.",
            "wash agent chef; wash theme apple; eat theme apple; eat agent horse",
        ),
        (
            "The farmer and the chef ate bread and cheese.",
            "eat agent farmer; eat agent chef; eat theme bread; eat theme cheese",
        ),
        ("The chef washed and cut the apples.", "wash agent chef; wash theme apple; cut agent chef; cut theme apple"),
        ("The cat did not eat the apple.", "not eat agent cat; not eat theme apple"),
        ("No horse eats cheese.", "not eat agent horse; not eat theme cheese"),
        ("The farmer's dog has four legs.", "dog possessor farmer; dog part leg; leg count 4.0"),
        ("The guinea pig has no tail.", "guinea pig part not tail"),
        ("The farmer has a hammer.", "hammer possessor farmer"),
        ("The horse weighs 1,200 pounds.", "horse weight 1200.0 lb"),
        ("Dogs weigh between 5 and 40 kg.", "dog weight (5.0, 40.0) kg"),
        ("The knife is 20 cm long.", "knife length 20.0 cm"),
        ("The apple is not red.", "apple not color red"),
        ("The farmer hit the apple with a bat.", "hit agent farmer; hit theme apple; hit instrument club"),
        ("The bat ate the apple.", "eat agent flying fox; eat theme apple"),
        ("The dog ate with the farmer.", "eat agent dog; eat accompanier farmer"),
    ],
)
def test_roles_and_attributes(farm, sentence, expected):
    assert facts(farm, sentence) == set(expected.split("; "))


def test_context_chooses_a_sense(farm):
    river, money = ol.analyze(farm, "They sat on the bank by the river. They took the money to the bank.")
    assert [each.concept for meaning in (river, money) for each in meaning.instances if each.word == "bank"] == [
        "riverbank",
        "lender",
    ]


def test_an_unknown_word_takes_the_constraints_of_its_roles(farm):
    (meaning,) = ol.analyze(farm, "The wombat ate a quiche.")
    assert {each.word: each.constraints for each in meaning.instances if not each.concept} == {
        "wombat": {"agent of eat-1": ["animal"]},
        "quiche": {"theme of eat-1": ["food"]},
    }


def test_names_come_from_the_user_and_from_entity_types(farm, write):
    sentence = "Mary Smith washed Black Beauty."
    for names in ({"Black Beauty": "horse"}, write("names.csv", "Name;Concept\nBlack Beauty;Horse\n")):
        assert facts(farm, sentence, names=names) == {"wash agent person", "wash theme horse"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("twenty - five", 25),
        ("twenty-five", 25),
        ("2.5 million", 2.5e6),
        ("two hundred", 200),
        ("about 5 to 10", (5, 10)),
        ("more than three", (3, None)),
        ("many", None),
    ],
)
def test_amounts(text, value):
    assert amount(text) == value


def test_corrected_json_overrides_the_analysis(farm, write):
    text = "The bat ate the apple. Dogs weigh between 5 and 40 kg."
    analysis = ol.analyze(farm, text)
    record = json.loads(analysis.to_json())
    assert [each.instances for each in read_meanings(record, farm)] == [each.instances for each in analysis]
    record["sentences"][0]["instances"][0]["concept"] = "Cat"
    del record["sentences"][1]
    first, second = ol.analyze(farm, text, corrections=write("fixed.json", json.dumps(record)))
    assert (first.instances[0].concept, first.corrected, second.corrected) == ("cat", True, False)
    assert list(ol.analyze(farm, write("sorted.json", json.dumps(record, indent=1, sort_keys=True)))) == [first]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"concept": "unicorn"}, "sentence 1: Unknown concept"),
        ({"roles": {"agent": ["x"]}}, "no instance"),
        ({"negated": "no"}, "true or false"),
        ({"attributes": [{}]}, "missing"),
    ],
)
def test_a_faulty_correction_is_named(farm, change, message):
    record = json.loads(ol.analyze(farm, "The dog ate.").to_json())
    record["sentences"][0]["instances"][0] |= change
    with pytest.raises(ol.FileError, match=message):
        ol.analyze(farm, "The dog ate.", corrections=record)


def test_turtle_keeps_text_as_text(farm):
    sentence = 'The guinea pig did not eat "2 kg" of <cheese> \\ bread.'
    triples = list(pyoxigraph.parse(ol.analyze(farm, sentence).to_turtle(), pyoxigraph.RdfFormat.TURTLE))
    assert {sentence, "urn:ontolike:guinea%20pig", "true"} <= {each.object.value for each in triples}


def test_an_interrupted_run_resumes_and_nothing_is_parsed_twice(farm, tmp_path, monkeypatch):
    sentences, parsed, parse = [f"Dog {i} ate." for i in range(450)], [], parsing._parse
    monkeypatch.setattr(parsing, "_parse", lambda some: parsed.extend(some) or parse(some))

    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ol.analyze(farm, sentences, store=tmp_path / "facts.db", progress=stop)
    assert len(parsed) == 200
    assert len(ol.analyze(farm, sentences * 2, store=tmp_path / "facts.db")) == 900
    assert parsed == sentences


def test_processes_agree_with_one_core(farm, tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr(parsing, "_SENTENCES_A_JOB", 2)
    text = "The dog ate. The cat ate cheese. The chef cut bread. No horse eats cheese. The farmer has a saw."
    one, two = (ol.analyze(farm, text, store=tmp_path / f"{j}.db", threads=j).to_json() for j in (1, 2))
    assert one == two


def test_another_file_is_no_store(farm, write, tmp_path):
    with sqlite3.connect(tmp_path / "other.db") as other:
        other.execute("CREATE TABLE mine (x)")
    for path in (write("notes.txt", "Some notes of mine.\n" * 20), tmp_path / "other.db"):
        before = path.read_bytes()
        with pytest.raises(ol.FileError, match="another file"):
            ol.analyze(farm, "The dog ate.", store=path)
        assert path.read_bytes() == before


def test_without_the_model_the_message_gives_the_command(farm, monkeypatch):
    monkeypatch.setattr(parsing, "installed", lambda: False)
    with pytest.raises(ol.Error, match="python -m spacy download en_core_web_sm"):
        ol.analyze(farm, "This sentence is in no store.")


@pytest.mark.parametrize(
    "text",
    ["", "...", "a", "(((", "x " * 3000, "and or " * 200, "5 to 10 $ kg € 1e999 m", "é \0 字", "who which that " * 40],
)
def test_odd_text_gives_a_result(farm, text):
    analysis = ol.analyze(farm, text)
    assert len(read_meanings(json.loads(analysis.to_json()), farm)) == len(analysis)
