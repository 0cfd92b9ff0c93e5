import ontolike as ol


def owl(name, *imports, parent="owl:Thing"):
    asked = "".join(f"Import(<http://x.test/{each}>)" for each in imports)
    return f"Prefix(x:=<http://x.test/#>) Ontology(<http://x.test/{name}> {asked} SubClassOf(x:{name} {parent}))"


def test_imports_are_read_once_and_missing_ones_reported(write):
    write("b.ofn", owl("b", "a"))
    ontology = ol.load(write("a.owl", owl("a", "b", "c", parent="x:b")))
    assert list(ontology) == ["x:a", "x:b"]
    assert [(each.count, each.examples[0].split()[0]) for each in ontology.report] == [(1, "http://x.test/c")]


def test_the_cache_notices_an_import_that_appears_or_changes(write):
    path = write("a.owl", owl("a", "b"))
    assert len(ol.load(path)) == 1
    write("b.owl", owl("b"))
    assert len(ol.load(path)) == 2
    write("b.owl", owl("b", parent="x:top"))
    assert len(ol.load(path)) == 3


def test_the_catalog_holds_for_imports_of_imports(write):
    entries = (
        '<uri name="http://x.test/b" uri="my%20parts/one.owl"/><group><uri name="http://x.test/c" uri="two"/></group>'
    )
    write("catalog-v001.xml", f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entries}</catalog>')
    write("my parts/one.owl", owl("b", "c"))
    write("two", owl("c"))
    assert list(ol.load(write("a.owl", owl("a", "b")), strict=True)) == ["x:a", "x:b", "x:c"]


def test_an_import_that_the_user_lists_is_not_missing(write):
    files = [write("a.owl", owl("a", "b")), write("far/away.owl", owl("b"))]
    assert len(ol.load(files, strict=True)) == 2


def test_obo_imports(write):
    write("b.obo", "import: a\n[Term]\nid: B:1\n[Typedef]\nid: RO:1\nname: eats\n")
    ontology = ol.load(
        write("a.obo", "import: http://x.test/b.owl\n[Term]\nid: A:1\nrelationship: RO:1 B:1\n"), strict=True
    )
    assert ontology["A:1"].frame["eats"][0].value == "B:1"
