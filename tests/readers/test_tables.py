import csv
import io

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import ontolike as ol
from ontolike.readers.tables import numbers, read_table

PAIR = {"a": [], "b": []}


def picked(source, required=PAIR, **options):
    return read_table(source).pick(required, **options).drop("file").rows()


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_titles_comments_and_blank_rows_leave_true_line_numbers(write, separator, end):
    rows = ["Pairs, as of May", "", "# by hand; unchecked", " A ~B", "007~NA", "~", "# more", "1E3~x", " A ~B"]
    path = write("t.csv", end.join(rows).replace("~", separator))
    assert picked(path) == [("007", "NA", 5), ("1E3", "x", 8)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("Crème brûlée,Süßspeise", encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
        ("café,drink", "cp1252"),
        ("Größe,Maß", "cp1252"),
        ("Sjögren\N{RIGHT SINGLE QUOTATION MARK}s,disease", "cp1252"),
        ("5 °C,µm", "cp1252"),
        ("niño,pequeño", "cp1252"),
        ("собака,животное", "cp1251"),
        ("żółw błotny,zwierzę", "cp1250"),
        ("いぬ,動物です", "cp932"),
    ],
)
def test_encodings(write, text, encoding):
    assert picked(write("t.csv", f"a,b\n{text}\n".encode(encoding))) == [(*text.split(","), 2)]


def test_an_accent_far_down_a_file_decides_its_encoding(write):
    path = write("t.csv", ("a,b\n" + "x,y\n" * 100_000 + "Crème brûlée,z\n").encode("cp1252"))
    assert picked(path)[-1] == ("Crème brûlée", "z", 100_002)


@given(st.lists(st.tuples(*[st.text('xy ,;"\n', max_size=6).map("p{}q".format)] * 2), min_size=1, max_size=6))
def test_quoted_cells_read_back(tmp_path_factory, rows):
    text = io.StringIO()
    csv.writer(text).writerows([("a", "b"), *rows])
    path = tmp_path_factory.mktemp("t") / "t.csv"
    path.write_bytes(text.getvalue().encode())
    assert [row[:2] for row in picked(path)] == rows


def test_a_line_break_in_a_cell_counts_as_a_line(write):
    assert picked(write("t.csv", 'a,b\n"x\ny",z\nu, "v, w"\n')) == [("x\ny", "z", 2), ("u", "v, w", 4)]


def test_an_unclosed_quote_is_named_with_its_line(write):
    with pytest.raises(ol.FileError, match=r"t\.csv:3 opens a quote"):
        read_table(write("t.csv", 'a,b\nx,y\n"u,v\nw,z\n"p",q\n'))


def test_stray_quotes_in_tsv_are_text(write):
    path = write("t.tsv", 'a\tb\n"big" top\t5" nail\n"open\tx\ny\tz\n')
    assert picked(path) == [('"big" top', '5" nail', 2), ('"open', "x", 3), ("y", "z", 4)]


def test_a_list_keeps_its_commas(write):
    path = write("t.txt", "Ataxia\nSeizure, focal\nTremor\n")
    assert [row[0] for row in picked(path, {"q": []}, is_data=bool)] == ["Ataxia", "Seizure, focal", "Tremor"]


@pytest.mark.parametrize("text", ["X:1\tX:2\n", "X:1 X:2", "X:1, X:2\n", "left,right\nX:1,X:2\n", "# c\nX:1;X:2\n"])
def test_pairs_need_no_known_header(write, text):
    assert [row[:2] for row in picked(write("t", text), is_data=lambda row: ":" in row[0])] == [("X:1", "X:2")]


def test_decimal_commas(write):
    rows = read_table(write("t.csv", "X:1;0,5\nX:2;1,25\n")).pick(PAIR, is_data=bool)
    assert numbers(rows, "b").to_list() == [0.5, 1.25]
    with pytest.raises(ol.FileError, match=r"t\.csv:1: a should be a number"):
        numbers(rows, "a")


def test_the_guard_against_formulas_is_taken_off(write):
    assert picked(write("t.csv", "a,b\n'=1+1,''-x\n'tis,'@y\n")) == [("=1+1", "'-x", 2), ("'tis", "@y", 3)]


def test_a_workbook_is_read_from_the_sheet_that_has_the_headings(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet().write(0, 0, "About these pairs")
        book.add_worksheet()
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["A", "B"])
        sheet.write_row(3, 1, ["007", 12])
        sheet.write_row(5, 1, ["NA", 0.5])
    assert picked(tmp_path / "t.xlsx") == [("007", "12", 4), ("NA", "0.5", 6)]


def test_frames():
    frame = pl.DataFrame({"line": [1, 2], "A": ["#x", None], "B": [1, 2]})
    assert picked(frame) == picked(frame.to_pandas()) == [("#x", "1", 2), (None, "2", 3)]


def test_missing_columns_are_named(write):
    with pytest.raises(ol.FileError, match="needs the columns a, b, but its first row has x, y"):
        picked(write("t.csv", "x,y\n1,2\n"))


def test_an_absurd_width_is_refused(write):
    with pytest.raises(ol.FileError, match="a row of 30,001 cells"):
        read_table(write("t.csv", "a,b\n" + "," * 30_000))
