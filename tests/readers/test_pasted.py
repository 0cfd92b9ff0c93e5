import pytest

import ontolike as ol
from ontolike.readers.pasted import MOST_NAMES, read_pasted

NAMES = {"X:1": "Seizure", "X:2": "Cleft lip, upper", "X:3": "No social interaction", "X:4": "Tall stature"}


@pytest.fixture
def onto(write):
    return ol.load(write("x.obo", "".join(f"[Term]\nid: {id}\nname: {name}\n\n" for id, name in NAMES.items())))


@pytest.mark.parametrize(
    "text",
    [
        "X:1 X:2 X:3\n!X:4",
        "X:1,X:2,X:3,not X:4",
        "seizure, Cleft lip, upper, no social interaction, no tall stature",
        "Seizure; Cleft lip, upper; No social interaction; NOT Tall stature.",
        "\ufeff- Seizure\r\n\r\n- Cleft lip, upper\r\n- No social interaction\r\n- no tall stature\r\n",
        "X:1\tSeizure\nX:2\tCleft lip, upper\nX:3\tNo social interaction\nX:4\tTall stature\texcluded",
        "Seizure (X:1), Cleft lip, upper (X:2), No social interaction (X:3), No tall stature (X:4)",
        "['X:1', 'X_2', 'X:3', 'X:1']\nExcluded: X:4",
        "X:1 X:2 X:3 no X:4",
        "X:1; X:2; X:3; Tall stature (X:4) excluded",
        "X:1\nX:2\nX:3\nX:4 Tall stature (absent)",
        "Excluded terms:\n\nX:4\nPresent:\nX:1\nX:2\nX:3",
    ],
)
def test_a_set_reads_the_same_however_it_is_written(onto, text):
    findings, problems = read_pasted(text, onto)
    assert (findings.present, findings.excluded, problems) == (("X:1", "X:2", "X:3"), ("X:4",), [])


def test_a_heading_excludes_its_whole_line(onto):
    findings, _ = read_pasted("Excluded: X:1, X:2\nX:4", onto)
    assert (findings.present, findings.excluded) == (("X:4",), ("X:1", "X:2"))


def test_an_item_stands_for_its_concepts_and_unknown_names_are_reported(onto):
    findings, problems = read_pasted("g1\nSiezure\nX:9", onto, ol.read_annotations({"g1": ["X:2", "X:4"]}, onto))
    assert findings.present == ("X:2", "X:4")
    assert "Did you mean X:1" in problems[0]
    assert "X:9" in problems[1]


@pytest.mark.parametrize("text", ["X:1\n" * (MOST_NAMES + 1), "," * 100_000], ids=["entries", "signs"])
def test_too_many_entries_are_refused(onto, text):
    with pytest.raises(ol.Error, match="Paste fewer"):
        read_pasted(text, onto)
