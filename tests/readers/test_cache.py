import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ontolike as ol
from ontolike.readers import cache

OBO = "[Term]\nid: X:1\nname: one\n\n[Term]\nid: X:2\nis_a: X:1\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOLIKE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_second_open_builds_nothing(home, write, monkeypatch):
    file = write("x.obo", OBO)
    ol.load(file)
    monkeypatch.setattr("ontolike.readers.formats.read_ontology", None)
    assert ol.load(file)["X:2"].parents == ("X:1",)


def test_an_edit_is_seen_even_if_size_and_time_stay(home, write):
    file = write("x.obo", OBO)
    before = file.stat()
    assert ol.load(file)["X:1"].label == "one"
    write("x.obo", OBO.replace("one", "two"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ol.load(file)["X:1"].label == "two"


def test_an_import_that_appears_or_changes_reaches_ontology_and_annotations(home, write):
    file, items = write("x.obo", "import: y.obo\n" + OBO), write("k.tsv", "g\tX:1\ng\tX:2\ng\tY:1\n")
    for imported, expected in ((None, 2), ("[Term]\nid: Y:1\n", 3), ("[Term]\nid: A:1\n", 2)):
        if imported:
            write("y.obo", imported)
        assert len(ol.read_annotations(items, ol.load(file))["g"]) == expected


def test_a_file_rewritten_during_the_build_is_not_stored(home, write):
    file = write("x", "old")
    cache.cached([file], None, lambda *_: write("x", "new").read_text())
    write("x", "old")
    assert cache.cached([file], None, lambda *_: file.read_text()) == "old"


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-99], lambda b: b.replace(b"one", b"two")])
def test_a_damaged_entry_is_rebuilt(home, write, damage):
    file = write("x.obo", OBO)
    ol.load(file)
    (entry,) = home.glob("*.entry")
    sound = entry.read_bytes()
    entry.write_bytes(damage(sound))
    assert ol.load(file)["X:1"].label == "one"
    assert len(entry.read_bytes()) == len(sound)


def test_an_entry_cannot_name_a_function(home):
    cache.write_entry(home / "x.entry", os.getcwd, {})
    with pytest.raises(pickle.UnpicklingError):
        cache.read_entry(home / "x.entry")


def test_writers_at_once_leave_one_sound_entry(home, write):
    file = write("x", "text")
    with ThreadPoolExecutor(8) as pool:
        sums = pool.map(lambda _: cache.cached([file], None, lambda *_: np.arange(10**5)).sum(), range(16))
    assert set(sums) == {sum(range(10**5))}
    assert [len(cache.read_entry(entry)) for entry in home.iterdir()] == [10**5]


def test_the_least_recently_used_entries_and_abandoned_parts_make_room(home, write, monkeypatch):
    monkeypatch.setenv("ONTOLIKE_CACHE_MB", "2.5")
    file, built = write("x", "text"), []
    os.utime(write("cache/.0-0.entry.0.partial", "left by a kill"), (0, 0))
    for second, option in enumerate("abacab"):
        cache.cached([file], option, lambda *_, option=option: built.append(option) or np.zeros(2**17))
        os.utime(max(home.iterdir(), key=lambda entry: entry.stat().st_mtime), (second, second))
    assert built == list("abcb")
    assert len(list(home.iterdir())) == 2


def test_without_a_usable_folder_everything_still_works(write, monkeypatch):
    monkeypatch.setenv("ONTOLIKE_CACHE", str(write("a-file", "") / "cache"))
    assert len(ol.load(write("x.obo", OBO))) == 2
