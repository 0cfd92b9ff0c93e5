import pandas as pd
import polars as pl
import pytest

import ontolike as ol

HIRE, INTERN, DELIVER, MANAGER = "EX:0012", "EX:0015", "EX:0042", "EX:0109"
EXPECTED = [
    ("ann", HIRE, DELIVER, 2),
    ("ann", HIRE, INTERN, 5),
    ("ann", MANAGER, DELIVER, 1),
    ("bob", HIRE, INTERN, 4),
    ("bob", MANAGER, DELIVER, 2),
]
LONG = """rater,a,b,rating
ann,Hire,Hire an intern,5
ann,EX:0012,deliver,2
ann,Manager,Deliver,1
bob,Hire,Hire an intern,4
bob,Hire,Deliver,NA
bob,Manager,Deliver,2
"""
PEOPLE = "ann,31,5. very similar,2,1. not similar\nbob,45,4,no answer,2\n"
LAYOUTS = {
    "long": LONG,
    "other headings": LONG.replace("rater,a,b,rating", "Participant ID,Concept 1,Concept 2,Similarity"),
    "unusual headings": LONG.replace("rater,a,b,rating", "who,this,that,points"),
    "no headings": LONG.partition("\n")[2],
    "title and semicolons": "My survey\n\n" + LONG.replace(",", ";").replace(";5", ";5,0"),
    "rater written once": LONG.replace("\nann,E", "\n,E").replace("\nann,M", "\n,M"),
    "rater in capitals": LONG.replace("ann,Manager", "ANN,Manager"),
    "wide": "a,b,ann,bob\nHire,Hire an intern,5,4\nHire,Deliver,2,\nManager,Deliver,1,2\n",
    "wide with figures": "no,a,b,Mean,SD,ann,bob\n1,Hire,Hire an intern,4.5,0.7,5,4\n2,Hire,Deliver,2,0,2,\n"
    "3,Manager,Deliver,1.5,0.7,1,2\n",
    "export": "id,age,Hire vs Hire an intern,Hire vs Deliver,Manager vs Deliver\n" + PEOPLE + "Mean,38,4.5,2,1.5\n",
    "export of a grid": "Name,Age,How alike? [Hire - Hire an intern],How alike? [Hire - Deliver],"
    "How alike? [Manager - Deliver]\n" + PEOPLE,
    "export of questions": "id,age,How similar are Hire and Hire an intern?,How similar are Hire and Deliver?,"
    "How similar are Manager and Deliver?\n" + PEOPLE,
    "export with three headers": "ResponseId,Q0,Q1,Q2,Q3\nResponse ID,Age,Rate: Hire / Hire an intern,"
    "Rate: Hire / Deliver,Rate: Manager / Deliver\n" + ",".join(['"{""ImportId"":""QID""}"'] * 5) + "\n" + PEOPLE,
}


@pytest.fixture(scope="module")
def onto():
    return ol.load("example")


def rows(ratings):
    return sorted(ratings.table.select("rater", "a", "b", "rating").rows())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_ratings(onto, write, layout):
    ratings = ol.read_ratings(write("ratings.csv", LAYOUTS[layout]), onto)
    assert rows(ratings) == sorted(EXPECTED)
    if layout.startswith("export"):
        assert ratings.people.rows() == [("ann", "31"), ("bob", "45")]


def test_frames_will_do(onto, write):
    path = write("ratings.csv", LONG)
    assert rows(ol.read_ratings(pl.read_csv(path), onto)) == rows(ol.read_ratings(pd.read_csv(path), onto))


def test_numbered_questions_take_their_pairs_from_a_list(onto, write):
    export = write("export.csv", "id,age,Q [1],Q [2],Q [3],Basis [1]\n" + PEOPLE.replace("\n", ",by name\n"))
    pairs = write("pairs.csv", "pair,a,b\n3,Manager,Deliver\n1,Hire,Hire an intern\n2,Hire,Deliver\n")
    ratings = ol.read_ratings(export, onto, pairs=pairs)
    assert rows(ratings) == sorted(EXPECTED) and ratings.table["basis"].drop_nulls().to_list() == ["name", "name"]
    with pytest.raises(ol.Error, match="pairs="):
        ol.read_ratings(export, onto)


def test_each_copy_of_a_sheet_is_a_rater(onto, write):
    table = pl.read_csv(write("all.csv", LONG))
    copies = [write(f"{name}.csv", table.filter(rater=name).drop("rater").write_csv()) for name in ("ann", "bob")]
    assert rows(ol.read_ratings(copies, onto)) == sorted(EXPECTED)


def test_means_are_not_confused_with_other_numbers_about_a_pair(onto, write):
    text = "a,b,{},frequency,length\nHire,Deliver,2.5,900,11\nManager,Deliver,1.5,40,14\n"
    assert ol.read_ratings(write("means.csv", text.format("mean")), onto).values.tolist() == [2.5, 1.5]
    unclear = write("means.csv", text.format("closeness"))
    with pytest.raises(ol.Error, match="could be closeness, frequency, length"):
        ol.read_ratings(unclear, onto)
    assert ol.read_ratings(unclear, onto, rating="Closeness").values.tolist() == [2.5, 1.5]


@pytest.mark.parametrize(
    ("answer", "number"),
    [("5. very similar", 5), ("4 - alike", 4), ("Identical (5)", 5), ("(2) unlike", 2), ("3,5", 3.5), ("-2", -2),
     ("4/5", 4), ("80%", 80), ("1=not at all", 1), ("Very alike", 7)],
)  # fmt: skip
def test_the_number_in_an_answer_is_found(onto, answer, number):
    table = pl.DataFrame({"a": "Hire", "b": "Deliver", "rating": [answer, "n/a", "don't know", "-"]})
    assert ol.read_ratings(table, onto, answers={"very alike": 7}).values.tolist() == [number]


@pytest.mark.parametrize("answer", ["3-4", "3 or 4", "quite alike", "1e999"])
def test_an_unclear_answer_names_its_line(onto, write, answer):
    with pytest.raises(ol.Error, match=rf"ratings.csv:3: the rating '{answer}'"):
        ol.read_ratings(write("ratings.csv", LONG.replace("deliver,2", f"deliver,{answer}")), onto)


def test_a_rating_off_the_stated_scale_names_its_line(onto, write):
    with pytest.raises(ol.Error, match=r"ratings.csv:2: the rating 5 is off the scale"):
        ol.read_ratings(write("ratings.csv", LONG), onto, scale=(0, 4))


@pytest.mark.parametrize("layout", ["long", "wide", "export"])
def test_pairs_that_do_not_resolve_are_listed(onto, write, caplog, layout):
    ratings = ol.read_ratings(write("ratings.csv", LAYOUTS[layout].replace("Manager", "Managr")), onto)
    assert ratings.unresolved.select("a", "b", "ratings").rows() == [("Managr", "Deliver", 2)]
    assert "Did you mean EX:0109" in ratings.unresolved["reason"][0] and "Managr" in caplog.text
    assert len(ratings) == 3


def test_the_wrong_ontology_is_an_error(onto, write):
    with pytest.raises(ol.Error, match="None of the rated pairs"):
        ol.read_ratings(write("ratings.csv", "a,b,rating\nHP:1,HP:2,3\n"), onto)


def test_a_pair_is_one_in_either_order_and_times_order_the_ratings(onto):
    given = {"a": ["Hire", "Deliver"], "b": ["Deliver", "Hire"], "rating": [1, 2], "time": ["2026-03-01", "2026-01-09"]}
    ratings = ol.read_ratings(pl.DataFrame(given), onto)
    assert (ratings.values.tolist(), ratings.pair.tolist()) == ([2, 1], [0, 0])


@pytest.fixture(scope="module")
def wordnet(shared):
    return ol.load(shared / "data/ontologies/wordnet/wordnet-3.0.tar.xz")


@pytest.mark.parametrize(
    ("file", "count", "raters", "first"),
    [
        ("simlex-raters/passed-checks.csv", 23965, 251, 4),
        ("simlex999/SimLex-999.txt", 999, 1, 1.58),
        ("simverb3500/SimVerb-3500.txt", 3500, 1, 6.81),
        ("mc30/EN-MC-30.txt", 30, 1, 3.92),
        ("wordsim353/set2.csv", 3200, 16, 1),
        ("geresid/GeReSiD-dataset-score_means.txt", 50, 1, 0.6209),
    ],
)
def test_published_ratings_are_read_as_they_are(wordnet, shared, file, count, raters, first):
    ratings = ol.read_ratings(shared / "data/ratings" / file, wordnet)
    assert (len(ratings), len(ratings.raters), ratings.values[0]) == (count, raters, first)


@pytest.mark.parametrize(
    "text",
    [
        "bob,left,right,2\nbob,cat,dog,4\nmark,left,right,1\nmark,cat,dog,5\n",
        "id,sex,home,left vs right,cat vs dog\nbob,male,Europe,2,4\nmark,male,Asia,1,5\n",
    ],
)
def test_words_among_raters_and_demographics_are_not_taken_for_pairs(wordnet, write, text):
    expected = [("bob", "cat", "dog", 4), ("bob", "left", "right", 2), ("mark", "cat", "dog", 5)]
    assert rows(ol.read_ratings(write("ratings.csv", text), wordnet)) == [*expected, ("mark", "left", "right", 1)]


def test_a_published_export_is_read_with_its_demographics(wordnet, shared):
    home = shared / "data/ratings/geresid"
    export = home / "raw_data/GeReSiD-raw_responses-survey-similarity-2012.txt"
    ratings = ol.read_ratings(export, wordnet, pairs=home / "GeReSiD-dataset-score_means.txt")
    assert ratings.people.row(0) == ("15", "Expert", "Male", "Europe", "Yes", "26-35")
    assert ratings.where(rater="15").values[:5].tolist() == [5, 5, 1, 5, 4]
    with pytest.raises(ol.Error, match="pairs="):
        ol.read_ratings(export, wordnet)


def test_the_spellings_of_a_name_are_one_rater(write, caplog):
    rows = "".join(f"{name},Hire,{other},3\n" for name, other in (("Ann", "Buy"), ("ann", "Sell"), ("ANN.", "Deliver")))
    ratings = ol.read_ratings(write("r.csv", "rater,a,b,rating\n" + rows), ol.load("example"))
    assert ratings.table["rater"].to_list() == ["Ann"] * 3
    assert "Taken as one rater each: Ann and ann, Ann and ANN." in caplog.text
