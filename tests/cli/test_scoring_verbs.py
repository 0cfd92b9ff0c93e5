import gzip
import json
import os

import polars as pl
import pytest
from pytest import approx

import ontolike as ol
from ontolike.kernels.threads import cores
from tests.naive import F


@pytest.fixture(autouse=True)
def _files(write):
    terms = (f"[Term]\nid: {c}\nname: the {c}\n" + "".join(f"is_a: {p}\n" for p in F.is_a[c]) for c in F.is_a)
    write("f.obo", "".join(terms))
    write("k.tsv", "".join(f"{item}\t{concept}\n" for item in F.items for concept in F.items[item]))


def test_info_describes_an_ontology_a_concept_an_item_and_the_catalogue(cli):
    facts = json.loads(cli("info -i f.obo -g k.tsv -O json").out)
    assert (facts["concepts"], facts["links"], facts["roots"], facts["items"]) == (6, 6, ["R"], 4)
    assert "parents: A (the A), B (the B)" in cli("info -i f.obo 'THE e'").out
    assert "concept D" in cli("info -i f.obo -g k.tsv g2").out
    assert {"lin", "wang"} <= {row[0] for row in cli("info --measures").rows}


def test_compare_takes_concepts_items_and_sets(cli):
    assert cli("compare -i f.obo -m path C 'the a'").rows == [
        ["subject_id", "subject_label", "object_id", "object_label", "score"],
        ["C", "the C", "A", "the A", "0.5"],
    ]
    for left in ("g1", "C,D", "'the c; D'"):
        assert float(cli(f"compare -i f.obo -g k.tsv {left} g3").rows[1][-1]) == F.measure("lin")("g1", "g3")


def test_ic_comes_from_the_annotations_unless_told_otherwise(cli):
    for flags, ic in (("", {}), ("--ic sanchez", {"ic": "sanchez"})):
        why = json.loads(cli(f"compare -i f.obo -g k.tsv {flags} C D --explain -O json").out)
        assert why["score"] == F.measure("lin", **ic)("C", "D")


def test_a_measure_gets_its_options(cli):
    assert float(cli("compare -i f.obo -m wang --option weights.is_a=0.5 A R").rows[1][-1]) == approx(1.5 / 2.5)


@pytest.mark.parametrize("above", ["", "a,b\n", "Pairs\n\nTerm 1,Term 2\n", "this,that\n"])
def test_no_pair_is_taken_for_a_header(cli, write, above):
    write("pairs.csv", above + "A,B\nC,D\nC,C\n")
    assert [row[-1] for row in cli("compare -i f.obo -m distance --pairs pairs.csv").rows[1:]] == ["2.0", "2.0", "0.0"]


def test_an_unknown_pair_names_its_line_or_keeps_its_row(cli, write):
    write("pairs.tsv", "C\tD\n\nC\tX:9\n")
    assert "pairs.tsv:3: Unknown concept 'X:9'" in cli("compare -i f.obo --pairs pairs.tsv").err
    assert cli("compare -i f.obo --pairs pairs.tsv --unknown nan").rows[2] == ["C", "the C", "X:9", "", "NaN"]


def test_search_ranks_items_or_concepts(cli):
    assert [row[0] for row in cli("search -i f.obo -g k.tsv -m lin D C -k 2").rows] == ["id", "g1", "g2"]
    assert cli("search -i f.obo -m distance C --under B").rows[1:] == [["E", "the E", "2.0"], ["B", "the B", "3.0"]]


@pytest.mark.parametrize("text", ["patient,term\np,C\np,D\nq,B\n", "p\tC\tD\nq\tB\n", "p,C|D\nq,B\n"])
def test_many_queries_come_from_a_file(cli, write, text):
    write("q.txt", text)
    rows = cli("search -i f.obo -g k.tsv -m lin --queries q.txt -k 1").rows
    assert rows == [["query", "id", "label", "score"], ["p", "g1", "", "1.0"], ["q", "g4", "", "1.0"]]


def test_every_format_holds_the_same_matrix(cli, tmp_path):
    expected = pl.concat(F.measure("lin").stream(list(F.items), k=2))
    readers = {
        "m.tsv": lambda file: pl.read_csv(file, separator="\t"),
        "m.CSV.gz": lambda file: pl.read_csv(gzip.decompress(file.read_bytes())),
        "m.json": pl.read_json,
        "m.parquet": pl.read_parquet,
    }
    for name, read in readers.items():
        assert cli(f"matrix -i f.obo -g k.tsv -k 2 -o {name}") == (0, "", "")
        assert read(tmp_path / name).cast(expected.schema).equals(expected)


def test_a_matrix_can_be_a_grid_a_rectangle_or_empty(cli, write):
    write("columns.txt", "A\nE\n")
    grid = cli("matrix -i f.obo -m distance --wide C D --columns columns.txt").rows
    assert grid == [["subject_id", "A", "E"], ["C", "1.0", "2.0"], ["D", "1.0", "2.0"]]
    assert len(cli("matrix -i f.obo").rows) == 1 + 6 * 6
    assert json.loads(cli("matrix -i f.obo --min-score 2 -O json").out) == []
    assert "─" in cli("matrix -i f.obo -O table").out


@pytest.mark.parametrize("command", ["matrix", "matrix --wide", "search =1+1", "compare =1+1 =1+1"])
def test_names_cannot_run_as_spreadsheet_formulas(cli, write, command):
    write("odd.obo", "[Term]\nid: =1+1\nname: @SUM(A1)\n")
    cells = [cell for row in cli(f"{command} -i odd.obo").rows for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(("=", "@")) for cell in cells)


@pytest.mark.parametrize("name", ["m.tsv", "m.parquet"])
@pytest.mark.parametrize(
    ("failure", "status", "said"),
    [(KeyboardInterrupt, 130, ""), (ol.OptionError("stop"), 1, "stop"), (MemoryError, 1, "not enough memory")],
)
def test_a_failure_midway_leaves_the_old_file(cli, write, tmp_path, monkeypatch, name, failure, status, said):
    def long(*_):
        yield pl.DataFrame({"score": [1.0]})
        raise failure

    monkeypatch.setattr("ontolike.measures.streams.Job.long", long)
    file = write(f"out/{name}", "old")
    done = cli(f"matrix -i f.obo -o out/{name}")
    assert done.status == status and said in done.err
    assert (file.read_text(), list(file.parent.iterdir())) == ("old", [file])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compare C D", "-i"),
        ("compare -i none.obo C D", "no file none.obo"),
        ("compare -i f.obo C", "two things"),
        ("compare -i f.obo C 'the cc'", "Did you mean C"),
        ("compare -i f.obo C D -o x.xls", "output format"),
        ("compare -i f.obo C D -o none/x.tsv", "Cannot write"),
        ("compare -i f.obo C D --aspect P", "-g"),
        ("compare -i f.obo C D --option ancestor", "NAME=VALUE"),
        ("compare -i f.obo -g f.obo C D", "f.obo"),
        ("info -i f.obo -o x.parquet", "no table"),
        ("search -i f.obo", "query"),
        ("matrix -i f.obo --wide -k 2", "--wide"),
        ("matrix -i f.obo -k 0", "at least 1"),
        ("matrix -i f.obo -o m.json --provenance m.json", "overwrite"),
    ],
)
def test_a_mistake_gets_one_message(cli, command, message):
    status, out, err = cli(command)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert message in err


def test_repairs_get_one_note_or_a_refusal(cli, write):
    write("loose.obo", "[Term]\nid: A\nis_a: B\nis_a: A\n")
    assert cli("compare -i loose.obo A B").err.count("note:") == 1
    assert cli("compare -i loose.obo A B --strict").status == 1


def test_a_first_row_that_may_be_a_mistyped_name_is_not_dropped_in_silence(cli, write):
    write("rows.txt", "the cc\nthe d\n")
    assert "'the cc' names nothing known" in cli("matrix -i f.obo --rows rows.txt").err


@pytest.mark.parametrize(
    "command", ["matrix -g k.tsv -o k.tsv", "compare --pairs k.tsv -o link.tsv", "match k.tsv -o ./k.tsv"]
)
def test_no_verb_overwrites_what_it_reads(cli, tmp_path, command):
    (tmp_path / "link.tsv").symlink_to("k.tsv")
    before = (tmp_path / "k.tsv").read_bytes()
    done = cli(f"{command} -i f.obo")
    assert (done.status, (tmp_path / "k.tsv").read_bytes()) == (1, before) and "overwrite" in done.err


@pytest.mark.parametrize(
    ("command", "name"), [("matrix -o", "m.tsv"), ("compare C D --plot", "p.svg"), ("match f.obo -o", "m.sssom.tsv")]
)
def test_an_output_is_written_through_a_link(cli, write, tmp_path, command, name):
    (tmp_path / name).symlink_to(target := write(f"elsewhere/{name}", ""))
    assert cli(f"{command} {name} -i f.obo").status == 0
    assert (tmp_path / name).is_symlink() and target.read_text()


def test_threads_come_from_the_flag_or_else_the_environment(cli):
    os.environ["ONTOLIKE_THREADS"] = "many"
    assert "ONTOLIKE_THREADS must be" in cli("matrix -i f.obo").err
    assert (cli("matrix -i f.obo -j 3").status, cores()) == (0, 3)
