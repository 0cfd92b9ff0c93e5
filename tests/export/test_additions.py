import csv
import io

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontolike as ol

IDS = "MY:008-MY:011"
AWKWARD = '=Crohn\'s "buy" ! {a=b} \\n [x], é'


@pytest.fixture(scope="module")
def onto():
    return ol.load("example")


def both(text):
    return [ol.Addition(text, "Buy", definition=f"{text}\n[Term]\nid: X:1"), ol.Addition(text, "Sell", "same")]


@given(st.text(" ab\"\\!{}=:[]\n\t',nW", min_size=1).filter(str.strip))
def test_an_extension_reads_back_unchanged(onto, tmp_path_factory, text):
    path = tmp_path_factory.mktemp("extension") / "new.obo"
    child, same = ol.extend(onto, path, both(text), ids=IDS)
    extended = ol.load(["example", path], strict=True)
    new = extended["MY:008"]
    assert (new.label, new.definition, new.parents) == (child.label, child.definition, ("EX:0003",))
    assert same.label in extended["EX:0018"].synonyms
    assert len(extended) == len(onto) + 1


def test_rounds_take_fresh_ids_and_repeat_nothing(onto, tmp_path):
    path = tmp_path / "new.obo"
    ol.extend(onto, path, both("Barter"), ids=IDS)
    assert ol.extend(onto, path, both("Barter"), ids=IDS) == []
    assert [each.id for each in ol.extend(onto, path, [ol.Addition("Haggle", "Buy")] * 2, ids=IDS)] == ["MY:009"]
    extended = ol.load(["example", path])
    assert ol.extend(extended, path, [ol.Addition("haggle", "Buy"), ol.Addition("Purchase", "Buy", "same")]) == []
    ol.extend(extended, path, [ol.Addition("Haggle hard", "Haggle")], ids="EX:0001-9999")
    assert ol.load(["example", path])["Haggle hard"].id == f"EX:{len(onto) + 1:04}"


@pytest.mark.parametrize(
    ("ids", "message"),
    [(None, "need ids"), ("MY:9", "no range"), ("MY:9-MY:1", "no range"), ("MY:1-MY:1", "no free id")],
)
def test_without_enough_ids_nothing_is_written(onto, tmp_path, ids, message):
    with pytest.raises(ol.OptionError, match=message):
        ol.extend(onto, tmp_path / "new.obo", [ol.Addition("One", "Buy"), ol.Addition("Two", "Buy")], ids=ids)
    assert not list(tmp_path.iterdir())


def test_the_users_own_file_is_never_changed(write):
    path = write("mine.obo", content := "format-version: 1.4\n\n[Term]\nid: A:1\nname: a\n")
    with pytest.raises(ol.FileError, match="stays as it is"):
        ol.extend(ol.load(path), path, [ol.Addition("b", "a")], ids=IDS)
    assert path.read_text() == content


def test_ids_with_spaces_can_be_parents(write, tmp_path):
    table = write("kinds.csv", "label,parent\nhand tool,\nsaw,hand tool\n")
    ol.extend(ol.load(table), tmp_path / "new.obo", [ol.Addition("awl", "hand tool")], ids=IDS)
    assert ol.load([table, tmp_path / "new.obo"])["awl"].parents == ("hand tool",)


def test_an_extension_leaves_the_namespaces_of_go_apart(write, tmp_path):
    spaces = ["biological_process", "molecular_function"]
    go = write("go.obo", "".join(f"[Term]\nid: GO:{i}\nnamespace: {name}\n" for i, name in enumerate(spaces)))
    ol.extend(ol.load(go), tmp_path / "new.obo", [ol.Addition("x", "GO:1")], ids=IDS)
    extended = ol.load([go, tmp_path / "new.obo"])
    assert [extended.divisions[each] for each in extended.division] == [*spaces, spaces[1]]


def test_turtle_reads_back_unchanged(onto):
    text = ol.export_additions(onto, both(AWKWARD), "turtle", ids=IDS)
    triples = {
        (each.subject.value[-7:], each.object.value) for each in pyoxigraph.parse(text, pyoxigraph.RdfFormat.TURTLE)
    }
    assert {
        ("/MY_008", AWKWARD),
        ("EX_0018", AWKWARD),
        ("/MY_008", "http://purl.obolibrary.org/obo/EX_0003"),
    } <= triples


def test_a_robot_template_has_no_formula_and_no_bare_backslash(onto):
    text = ol.export_additions(onto, both(AWKWARD), "robot", ids=IDS)
    _, template, new, synonym = csv.reader(io.StringIO(text), delimiter="\t", escapechar="\\")
    assert template[:3] == ["ID", "LABEL", "SC %"]
    assert new[:3] == ["MY:008", f" {AWKWARD}", "EX:0003"]
    assert synonym == ["EX:0018", "", "", "", f" {AWKWARD}"]


def test_kgcl_has_one_change_a_line(onto, caplog):
    assert ol.export_additions(onto, both("Tom's"), "kgcl", ids=IDS).replace("\u2019", "^").splitlines() == [
        "create node MY:008 'Tom^s'",
        "create edge MY:008 rdfs:subClassOf EX:0003",
        "add definition 'Tom^s [Term] id: X:1' to MY:008",
        "create exact synonym 'Tom^s' for EX:0018",
    ]
    assert "apostrophe" in caplog.text
