import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import ontolike as ol
from ontolike.cli import run
from ontolike.web.store import Store
from tests.workbenches import join, new_survey, serving


def test_an_acknowledged_answer_survives_kill_9_in_the_one_file(tmp_path):
    with serving(tmp_path / "first.sqlite", "-i", "example") as served:
        _, api = new_survey(served.owner)
        ann = join(served.owner, api)
        served.owner.put(f"{api}/answers/0", json={"rating": 4}, headers=ann).raise_for_status()
        served.process.kill()
    moved = (tmp_path / "first.sqlite").rename(tmp_path / "second.sqlite")
    assert moved.stat().st_mode & 0o077 == 0
    with serving(moved, "-i", "example") as served:
        assert served.owner.get(f"{api}/answers", headers=ann).json()["answers"]["0"]["rating"] == 4


@pytest.mark.parametrize(
    ("ours", "change", "said"),
    [(True, "PRAGMA user_version = 99", "later release"), (False, "CREATE TABLE t (x)", "another program")],
)
def test_a_database_that_is_not_for_this_release_stays_as_it_is(tmp_path, ours, change, said):
    path = tmp_path / "db"
    if ours:
        Store(path).close()
    with closing(sqlite3.connect(path)) as other:
        other.execute(change)
    before = path.read_bytes()
    with pytest.raises(ol.FileError, match=said):
        Store(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_stays_as_it_is(write):
    path = write("notes.txt", "Some notes.")
    with pytest.raises(ol.FileError, match="not a database"):
        Store(path)
    assert path.read_text() == "Some notes."


def test_a_missing_extra_names_its_install_command(monkeypatch, capsys):
    monkeypatch.setattr("ontolike.cli.verbs.serve.find_spec", lambda _: None)
    assert run(["serve", "-i", "example"]) == 1
    assert "pip install 'ontolike[web]'" in capsys.readouterr().err


def test_a_database_of_the_first_release_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as old:
        old.executescript(Path(__file__).with_name("version-1.sql").read_text())
    with serving(tmp_path / "db", "-i", "example") as served:
        assert ",4,name,Close.," in served.owner.get("/api/surveys/1/ratings").text
        assert served.owner.get("/api/mine/ratings").json()[0]["rating"] == 2
        assert served.owner.get("/api/review/proposals/1").json()["target"]["label"] == "Buy"
