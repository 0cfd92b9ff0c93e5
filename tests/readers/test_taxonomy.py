import pytest
import xlsxwriter

import ontolike as ol

TREE = {"animal": set(), "dog": {"animal"}, "cat": {"animal"}, "poodle": {"dog"}}


@pytest.fixture
def table(write):
    return lambda text, **options: ol.load(write("t.csv", text.replace("/", "\n")), **options)


def tree(ontology):
    return {ontology[id].label: {ontology[parent].label for parent in ontology[id].parents} for id in ontology}


@pytest.mark.parametrize(
    "text",
    [
        "label,parent/animal,/dog,animal/cat,Animal/poodle,dog",
        "child,parent/dog,animal/cat,animal/poodle,dog",
        "Our animals//Name;Parent ID;ID;Parent name/animal;0;1;/dog;1;2;animal/cat;1;3;animal/poodle;2;4;dog",
        "code\tterm\tis_a/a\tanimal\t-/d\tdog\tanimal/c\tcat\tA/p\tpoodle\td",
        "Level 1,Level 2,Level 3/animal,dog,poodle/animal,cat,",
        "level1,level2,level3/animal,,/,dog,/,,poodle/,cat,",
        "L1,L2,L3/animal,dog,poodle/Animal,cat,cat",
        "name,category,sub-category/poodle,animal,dog/cat,animal,",
        "id,kingdom,genus,species/1,animal,,/2,animal,dog,/3,animal,dog,poodle/4,animal,cat,",
    ],
)
def test_layouts(table, text):
    assert tree(table(text, strict=True)) == TREE


@pytest.mark.parametrize("rows", ["x,a,/x,b,", "x,a,/,b,", "x,a|b,", "x,a; b,", 'x,"a, b",', "x,a,b"])
def test_several_parents(table, rows):
    assert table(f"label,parent 1,parent 2/a,,/b,,/{rows}", strict=True)["x"].parents == ("a", "b")


def test_ids_stay_text(table):
    ontology = table("id,label,parent/007,a,/7,b,007/NA,c,7/1E3,d,NA/1000,e,1E3")
    assert ontology["e"].ancestors == ("007", "1000", "1E3", "7", "NA")


def test_namesakes_on_different_paths_stay_apart(table):
    ontology = table("level 1,level 2/fruit,other/tools,other")
    assert ontology["fruit > other"].parents == ("fruit",)
    with pytest.raises(ol.AmbiguousName):
        ontology["other"]


def test_ids_that_share_a_path_are_its_items(table):
    ontology = table("sku,level 1,level 2/s1,tools,saws/s2,tools,saws")
    assert ontology["s1"].parents == ontology["s2"].parents == ("saws",)


def test_a_parent_that_fits_two_rows_is_an_error(table):
    with pytest.raises(ol.FileError, match=r"t\.csv:4: the parent 'bank' fits 1, 2"):
        table("id,label,parent/1,bank,/2,bank,/3,x,bank")


def test_further_columns_are_properties(table):
    ontology = table(
        "id;name;parent;Synonyms;legs;weight (kg);colour;notes/4;dog;;hound|cur;4;9,5;red|tan;ask/5;pup;4;;;2;;"
    )
    frame = {name: [(each.value, each.unit) for each in values] for name, values in ontology["pup"].frame.items()}
    assert frame == {"legs": [(4, None)], "weight": [(2, "kg")], "colour": [("red", None), ("tan", None)]}
    assert ontology["cur"].frame["weight"][0].value == 9.5


def test_columns_follow_the_language(table):
    text = "id,label_en,label_de,parent/1,dog,Hund,"
    assert (table(text)["1"].label, table(text, language="de")["1"].label) == ("dog", "Hund")
    assert not table(text)["1"].frame


def test_a_list_without_a_hierarchy_says_so(table):
    assert "flat lists" in table("name,Oberbegriff/dog,animal").report.summary()


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet().write(0, 0, "Read me first")
        sheet = book.add_worksheet()
        rows = [
            ["Animals"],
            [],
            ["ID", "Label", "Parent"],
            ["007", "animal"],
            [2, "dog", "007"],
            [3, "cat", "007"],
            [4, "poodle", 2],
        ]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    assert tree(ol.load(tmp_path / "t.xlsx", strict=True)) == TREE


def test_a_frame_table_is_recognised_in_any_encoding(write):
    ontology = ol.load(write("t.csv", "Concept;Slot;Filler\ndog;is-a;animal\ndog;legs;4\n".encode("utf-16")))
    assert ontology["dog"].frame["legs"][0].value == 4


def test_a_table_beside_an_ontology_is_not_part_of_it(write):
    write("f/new-terms.csv", "label,parent\nx,A:1\n")
    assert list(ol.load(write("f/a.obo", "[Term]\nid: A:1\n").parent)) == ["A:1"]


def test_totals_fences_and_missing_values_are_no_content(table):
    ontology = table("```csv/label,parent,legs,home/bear,,4,NA/cub,bear,NA,-/Total,,4,/```")
    assert list(ontology) == ["bear", "cub"]
    assert [each.value for values in ontology["cub"].frame.values() for each in values] == [4, "NA"]
