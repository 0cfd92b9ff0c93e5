import csv
import gzip
import tarfile

import numpy as np
import pytest

import ontolike as ol

LICENCE = "  1 WordNet 9.9 Copyright 2000 by nobody.  \n"
# A model-written wordnet in the layout of the database files.
FILES = {
    "data.noun": LICENCE
    + """\
00000010 03 n 01 thing 0 001 ~ 00000020 n 0000 | whatever there is
00000020 05 n 02 bird 0 feathered_friend 0 003 @ 00000010 n 0000 %p 00000050 n 0000 + 00000010 v 0101 | flies; "sing"
00000030 05 n 01 goose 0 001 @ 00000020 n 0000 | a bird that honks
00000040 18 n 02 fool 0 goose 1 002 @ 00000010 n 0000 ~ 00000020 n 0000 | a silly person | or a pudding
00000050 05 n 01 wing 0 002 @ 00000010 n 0000 #p 00000020 n 0000 | a limb
00000060 18 n 01 Wings 0 001 @i 00000010 n 0000 | a band
""",
    "index.noun": LICENCE
    + """\
bird n 1 2 @ %p 1 0 00000020
feathered_friend n 1 1 @ 1 0 00000020
fool n 1 1 @ 1 0 00000040
goose n 2 1 @ 2 1 00000040 00000030
thing n 1 1 ~ 1 0 00000010
wing n 1 1 @ 1 0 00000050
wings n 1 1 @ 1 0 00000060
""",
    "noun.exc": "geese goose\n",
    "data.verb": "00000010 38 v 02 wing 0 take_off 0 001 + 00000020 n 0101 01 + 02 00 | go by air\n",
    "index.verb": "take_off v 1 0 1 0 00000010\nwing v 1 0 1 0 00000010\n",
    "verb.exc": "took take\n",
    "data.adj": "00000010 00 a 01 fast 0 001 & 00000020 s 0000 | quick\n00000020 00 s 01 fleet(p) 0 000 | very quick\n",
    "index.adj": "fast a 1 0 1 0 00000010\nfleet a 1 0 1 0 00000020\n",
}


def written(write, folder, files):
    paths = [write(f"{folder}/{name}", text) for name, text in files.items()]
    return paths[0].parent


@pytest.fixture
def folder(write):
    return written(write, "dict", FILES)


@pytest.fixture
def small(folder):
    return ol.load(folder)


@pytest.fixture(scope="module")
def wordnet(shared):
    return ol.load(shared / "data/ontologies/wordnet/wordnet-3.0.tar.xz")


def test_synsets_have_names_glosses_and_parents(small):
    bird = small["00000020-n"]
    assert (bird.label, bird.synonyms, bird.definition) == ("bird", ("feathered friend",), "flies")
    assert (bird.parents, small["fool"].definition) == (("00000010-n",), "a silly person | or a pudding")
    assert (small["00000060-n"].is_instance, bird.is_instance) == (True, False)
    assert (small.release, small.divisions, len(small)) == ("WordNet 9.9", ("adjective", "noun", "verb"), 9)


@pytest.mark.parametrize("name", ["goose.n.02", "Goose.n.2", "goose#n#2", "n00000030", "30-n", "00000030n"])
def test_a_sense_has_several_names(small, name):
    assert small[name].id == "00000030-n"


def test_a_satellite_is_an_adjective(small):
    assert {small[name].id for name in ("fleet", "fleet.s.01", "00000020-s")} == {"00000020-a"}
    assert small["fast"].frame["similar"][0].label == "fleet"


@pytest.mark.parametrize(
    ("word", "pos", "senses"),
    [
        ("goose", None, "40-n 30-n"),
        ("Geese", "noun", "40-n 30-n"),
        ("wings", None, "60-n 50-n 10-v"),
        ("wings", "N", "60-n 50-n"),
        ("winged", None, "10-v"),
        ("fastest", "adj", "10-a"),
        ("took off", "v", "10-v"),
        ("feathered-friends", None, "20-n"),
    ],
)
def test_a_word_has_its_senses_in_order_whatever_its_form(small, word, pos, senses):
    assert small.word(word, pos).senses == tuple(f"000000{each}" for each in senses.split())


def test_a_bare_word_scores_as_its_best_sense_but_is_no_one_concept(small):
    assert ol.measure(small, "path")("geese", "bird") == 1 / 2
    with pytest.raises(ol.AmbiguousName, match=r"fool\.n\.01.*goose\.n\.02"):
        small["goose"]


def test_a_long_list_of_words_is_looked_up_as_each_word_is(small):
    words = ["goose", "Geese", "wings", "winged", "took_off", " bird ", "feathered-friends", "fleet"] * 2
    expected = [list(small.resolve(small.word(word).senses).numbers) for word in words]
    for listed in (words, list(map(small.word, words))):
        rows = small.senses_of_words(listed)
        assert [rows[i].tolist() for i in range(len(words))] == expected
    assert small.senses_of_words([*words, "gooose"]) is None
    path = ol.measure(small, "path")
    assert path.pairs(words, words[::-1]).tolist() == list(map(path, words, words[::-1]))


def test_a_wrong_word_sense_or_part_of_speech_is_named(small):
    with pytest.raises(ol.UnknownName, match="not known as a verb"):
        small.word("bird", "v")
    with pytest.raises(ol.OptionError, match="part of speech"):
        small.word("bird", "x")
    assert "goose.n.03" not in small


def test_parts_are_inherited_and_derived_words_are_not(small):
    assert set(small["bird"].frame) == {"has_part", "derivation"}
    assert set(small["goose.n.02"].frame) == {"has_part"}
    assert small["goose.n.02"].frame["mero_part"][0].inherited_from == "00000020-n"


def test_a_word_in_a_query_means_the_sense_that_the_property_takes(small):
    assert ol.measure(small, "vector")(ol.Frame({"has-part": "wings"}), "goose.n.02") == 1


def test_removing_a_sense_does_not_renumber_the_others(small):
    rest = small.without(["goose.n.01"])
    assert (rest["goose.n.02"].id, "goose.n.01" in rest, rest.word("geese").senses) == (
        "00000030-n",
        False,
        ("00000030-n",),
    )


def test_the_names_of_an_extension_are_words_too(folder, write):
    onto = ol.load([folder, write("more.obo", "[Term]\nid: X:1\nname: goose\nis_a: 00000050-n\n")])
    assert onto.word("geese").senses == ("00000040-n", "00000030-n", "X:1")


def test_an_archive_windows_line_ends_and_one_data_file_will_do(folder, small, write, tmp_path):
    with tarfile.open(tmp_path / "wn.tar.gz", "w:gz") as archive:
        archive.add(folder, "WordNet/dict")
    windows = written(write, "crlf", {name: text.replace("\n", "\r\n") for name, text in FILES.items()})
    for source in (tmp_path / "wn.tar.gz", windows, folder / "data.noun"):
        assert ol.load(source).word("geese") == small.word("geese")


def test_a_data_file_that_is_cut_off_is_an_error(folder, write):
    write("dict/data.noun", FILES["data.noun"][:-40])
    with pytest.raises(ol.FileError, match=r"index\.noun:8 .*cut off"):
        ol.load(folder)


def test_an_index_alone_is_an_error(folder):
    with pytest.raises(ol.FileError, match=r"holds data\.noun"):
        ol.load(folder / "index.noun")


COUNTS = "wnver::x\n10n 8 ROOT\n20n 4\n30n 2\n40n 0\n50n 1\n60n 0\n10v 5 ROOT\n"


def test_counts_have_a_total_for_each_part_of_speech(small, write):
    resnik = ol.measure(small, "resnik", ic=write("ic.dat.gz", gzip.compress(COUNTS.encode())))
    pairs = [("bird", "goose.n.02"), ("fool", "fool"), ("take off", "take off")]
    assert [resnik(*pair) for pair in pairs] == pytest.approx(np.log([8 / 4, 8 / 1, 5 / 5]))


def test_counts_for_another_release_are_refused(small, write):
    with pytest.raises(ol.FileError, match=r"verbs.*another release"):
        ol.measure(small, "lin", ic=write("ic.dat", COUNTS.replace("10v", "11v")))


def test_princeton_wordnet_opens_whole(wordnet):
    assert (len(wordnet), wordnet["dog.n.01"].id, wordnet.report.summary()) == (117_659, "02084071-n", "")
    assert [wordnet.lexicon.lemmas(word, "n") for word in ("banks", "boss", "gas")] == [
        ["banks", "bank"],
        ["boss"],
        ["gas"],
    ]
    assert ol.measure(wordnet, "wang")("dog.n.01", "cat.n.01") > 0


@pytest.mark.parametrize("name", ["path", "resnik", "lin"])
def test_scores_agree_with_nltk(shared, wordnet, name):
    with (shared / "reference/wordnet.pairs.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row[name]]
    measure = ol.measure(wordnet, name, ic=shared / "data/ontologies/wordnet/ic-brown.dat.gz")
    scores = measure.pairs([row["a"] for row in rows], [row["b"] for row in rows])
    assert len(rows) > 100
    assert scores == pytest.approx([float(row[name]) for row in rows], rel=1e-5, abs=1e-5)
