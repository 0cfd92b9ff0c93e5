import gzip
import json
import zipfile

import pytest

import ontolike as ol


def packet(id, present=("X:1",), absent=("X:2",), flag="excluded", features="phenotypicFeatures"):
    listed = [{"type": {"id": each}} for each in present] + [{"type": {"id": each}, flag: True} for each in absent]
    return {"id": id, "subject": {"id": f"subject of {id}"}, features: listed}


CASE = ol.Findings(["X:1"], ["X:2"])
YAML = """id: p
phenotypicFeatures:
- type: {id: "X:1"}
  excluded: false
- type:
    id: X:2
  excluded: true
"""


@pytest.fixture
def onto(write):
    return ol.load(
        write("x.obo", "[Term]\nid: X:0\n" + "".join(f"\n[Term]\nid: X:{n}\nis_a: X:0\n" for n in (1, 2, 3)))
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.json", json.dumps(packet("p"))),
        ("version1.json", json.dumps(packet("p", flag="negated"))),
        ("snake.json", json.dumps(packet("p", features="phenotypic_features"))),
        ("bom.JSON", b"\xef\xbb\xbf" + json.dumps(packet("p"), indent=2).replace("\n", "\r\n").encode()),
        ("wide.json", json.dumps(packet("p")).encode("utf-16")),
        ("p.json.gz", gzip.compress(json.dumps(packet("p")).encode())),
        ("no-ending", json.dumps([packet("p")])),
        ("lines.jsonl", json.dumps(packet("p")) + "\n\n"),
        ("p.yaml", YAML),
    ],
)
def test_one_case_reads_the_same_however_it_is_saved(onto, write, name, content):
    assert ol.read_phenopackets(write(name, content), onto) == {"p": CASE}


def test_families_cohorts_folders_and_archives(onto, write, tmp_path):
    family = {"id": "f", "proband": packet("a"), "relatives": [packet("b", (), ("X:1",))], "metaData": {}}
    write("all/family.json", json.dumps(family))
    write("all/deeper/cohort.json", json.dumps({"id": "c", "members": [packet("c"), packet("d")]}))
    write("all/README.md", "Notes")
    write("all/settings.json", '{"colour": "red"}')
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for file in (tmp_path / "all").rglob("*.*"):
            archive.write(file, file.name)
    expected = {"a": CASE, "b": ol.Findings([], ["X:1"]), "c": CASE, "d": CASE}
    assert ol.read_phenopackets(tmp_path / "all", onto) == ol.read_phenopackets(tmp_path / "all.zip", onto) == expected
    assert list(ol.read_phenopackets(family, onto)) == ["a", "b"]


def test_as_annotations_excluded_findings_are_never_present(onto, write):
    cases = ol.read_annotations(write("p.json", json.dumps(packet("p"))), onto)
    assert dict(cases) == {"p": {"X:1"}}
    assert cases.label("p") == "subject of p"
    assert ol.Findings.of(ol.read_annotations({"p": CASE}, onto), "p") == CASE


def test_two_people_with_one_id_stay_apart_and_a_copy_counts_once(onto, write):
    packets = {"a": packet("p"), "b": packet("p", ["X:3"]), "c": packet("p")}
    cases = ol.read_phenopackets([write(f"{name}.json", json.dumps(each)) for name, each in packets.items()], onto)
    assert cases == {"p": CASE, "p (b.json)": ol.Findings(["X:3"], ["X:2"])}


def test_a_term_newer_than_the_ontology_is_skipped_with_a_note(onto, write, caplog):
    assert ol.read_phenopackets(write("p.json", json.dumps(packet("p", ["X:1", "X:9"]))), onto) == {"p": CASE}
    assert "unknown" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.json", '{"id": "p",\n"phenotypicFeatures": [', "cut.json:2 is not valid JSON"),
        ("other.json", '{"graphs": []}', "holds no phenopacket"),
        ("empty.json", "", "is empty"),
        ("deep.json", "[" * 100_000, "nested too deeply"),
        ("bad.yaml", "id: [", "not valid YAML"),
        ("p.json", '{"id": "p", "phenotypicFeatures": ["X:1"]}', 'feature 1 needs a "type"'),
        ("p.json", '{"phenotypicFeatures": [{"type": {"id": "X:1"}, "excluded": "maybe"}]}', "true or false"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(onto, write, name, content, message):
    with pytest.raises(ol.FileError, match=message):
        ol.read_phenopackets(write(name, content), onto)


def test_search_takes_one_case_and_refuses_several(onto):
    path = ol.measure(onto, "path")
    assert path.search(ol.read_phenopackets(packet("p"), onto))["id"][0] == "X:1"
    with pytest.raises(ol.OptionError, match="2 queries"):
        path.search({"a": CASE, "b": CASE})


def test_published_phenopackets(shared, hpo):
    folder = shared / "data/patients/phenopackets"
    cases = ol.read_phenopackets(folder, hpo)
    for file in folder.iterdir():
        raw = json.loads(file.read_text())
        known = [each for each in raw["phenotypicFeatures"] if each["type"]["id"] in hpo]
        assert set(cases[raw["id"]].excluded) == {hpo[each["type"]["id"]].id for each in known if each.get("excluded")}
        assert len(cases[raw["id"]].present) == sum(not each.get("excluded") for each in known)
