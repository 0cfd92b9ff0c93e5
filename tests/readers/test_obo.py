import pytest

import ontolike as ol


@pytest.fixture
def obo(write):
    """Terms are divided by a bar and clauses by a semicolon; each term starts with its id."""

    def obo(terms, rest="", **options):
        stanzas = "".join("\n[Term]\nid: " + term.strip().replace("; ", "\n") + "\n" for term in terms.split("|"))
        return ol.load(write("o.obo", f"format-version: 1.2\n{stanzas}\n{rest}"), **options)

    return obo


def test_a_cycle_merges_and_is_reported(obo):
    ontology = obo("P; is_a: Q | Q; is_a: P | X; is_a: P")
    assert ontology["P"].id == ontology["Q"].id == ontology["X"].parents[0]
    assert "cycle" in ontology.report.summary()


def test_a_long_cycle_a_deep_chain_and_a_root_under_itself(obo):
    assert len(obo("|".join(f"C{i}; is_a: C{(i + 1) % 5000}" for i in range(5000)))) == 1
    chain = obo("|".join(f"C{i}; is_a: C{max(i - 1, 0)}" for i in range(10_000)))
    assert len(chain["C9999"].ancestors) == 10_000


def test_an_undeclared_parent_is_added_and_reported_with_its_line(obo):
    ontology = obo("X; is_a: EXT:1")
    assert ontology["EXT:1"].label is None
    assert "o.obo:5" in str(ontology.report)
    with pytest.raises(ol.FileError, match="EXT:1"):
        obo("X; is_a: EXT:1", strict=True)


def test_irregular_lines_load_whole(write):
    text = (
        "format-version: 1.2\n! a remark\ndate: 01:20:2020 12:00\n\n[Term]\nid: A:1\nname: a {b} c ! remark\n"
        'xref: Wikipedia:two words\nxref: url:http\\://x\ndef: "one \\"two\\"\\nthree" [x:y]\n\n'
        '[Term]\nid: A:2\nis_a: A:1 {source="x", y="!"} ! a\n'
    )
    ontology = ol.load(write("o.obo", text), strict=True)
    assert ontology["A:2"].parents == ("A:1",)
    assert (ontology["A:1"].label, ontology["A:1"].definition) == ("a {b} c", 'one "two"\nthree')


def test_former_ids(obo, caplog):
    gone = "is_obsolete: true"
    ontology = obo(
        f"C; alt_id: C0 | O1; {gone}; replaced_by: O2 | O2; {gone}; replaced_by: C | O3; {gone}; consider: C"
    )
    assert list(ontology) == [ontology["C0"].id] == [ontology["O1"].id] == ["C"]
    assert "O1 is obsolete" in caplog.text
    with pytest.raises(ol.UnknownName, match="Consider C"):
        ontology["O3"]


def test_a_logical_definition_gives_a_parent_only_where_none_leads_there(obo):
    defined = "intersection_of: A; intersection_of: part_of W"
    ontology = obo(f"A | W | B; is_a: A | X; {defined} | Y; is_a: B; {defined}")
    assert (ontology["X"].parents, ontology["Y"].parents) == (("A",), ("B",))
    assert [each.value for each in ontology["X"].frame["part_of"]] == ["W"]


def test_only_and_conditional_links_are_no_edges(obo):
    terms = 'W | X; relationship: part_of W {all_only="true"} | Y; relationship: part_of W {gci_relation="in"}'
    assert len(obo(terms, relations="is_a,part_of").roots) == 3


def test_classification_is_on_request(obo):
    terms = (
        "A | W | V; relationship: part_of W | Y; is_a: A; relationship: part_of V"
        "| X; intersection_of: A; intersection_of: part_of W"
    )
    typedef = "[Typedef]\nid: part_of\nis_transitive: true\n"
    assert obo(terms, typedef)["Y"].parents == ("A",)
    assert obo(terms, typedef, reason=True)["Y"].parents == ("A", "X")
    assert obo(terms, reason=True)["Y"].parents == ("A",)


def test_a_relation_with_an_opaque_id_goes_by_its_label(obo):
    ontology = obo("Y | X; relationship: RO:0002202 Y", "[Typedef]\nid: RO:0002202\nname: develops from\n")
    assert list(ontology["X"].frame) == ["develops_from"]
    assert ontology["X"].parents == ()
    assert ontology["X"].frame["RO:0002202"][0].value == "Y"


def test_published_counts(hpo, go):
    assert [(len(each), len(each.hierarchy.parents.items)) for each in (hpo, go)] == [(19034, 23392), (45013, 77189)]
