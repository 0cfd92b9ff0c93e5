"""What every reader must do, on one ontology in every format and on published files."""

import gzip
import re
import tarfile
import zipfile
from collections import defaultdict

import pytest

import ontolike as ol
from ontolike.model.facts import FACETS
from tests.readers.zoo import DEFINITION, LABELS, OBO, PARENTS, ZOO

every_format = pytest.mark.parametrize("format", ZOO)


def content(ontology):
    """With the values that each concept declares itself; whole frames would take long to list."""
    facts, ids, declared = ontology.facts, list(ontology), defaultdict(set)
    for row, (concept, target) in enumerate(zip(facts.concept, facts.target, strict=True)):
        value = ids[target] if target >= 0 else facts.text[row]
        declared[ids[concept]].add((facts.properties[facts.property[row]], value, FACETS[facts.facet[row]]))
    return {
        id: (
            concept.label,
            set(concept.parents),
            set(concept.synonyms),
            declared[id],
        )
        for id in ontology
        for concept in [ontology[id]]
    }


ZOO_CONTENT = {
    f"Z:{number}": (
        label,
        {f"Z:{parent}" for child, parent in PARENTS if child == number},
        {"hound"} if number == 3 else set(),
        {("part_of", "Z:3", "value")} if number == 5 else set(),
    )
    for number, label in LABELS.items()
}


@every_format
def test_the_content_decides_the_format(write, format):
    zoo = ol.load(write("zoo.owl", ZOO[format]), strict=True)
    assert content(zoo) == ZOO_CONTENT
    assert zoo["HOUND"].definition == DEFINITION
    assert zoo[OBO + "Z_4"].id == "Z:4"


@every_format
def test_another_relation_can_join_the_hierarchy(write, format):
    assert ol.load(write("zoo", ZOO[format]), relations="is_a,part_of")["tail"].parents == ("Z:3",)


@every_format
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: ("\n\n" + text).encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["Windows", "UTF-16", "gzip"],
)
def test_how_a_file_was_saved_does_not_matter(write, format, save):
    assert content(ol.load(write("zoo", save(ZOO[format])))) == ZOO_CONTENT


@every_format
def test_other_files_in_a_folder_or_archive_are_passed_over(write, tmp_path, format):
    files = {
        "zoo.dat": ZOO[format],
        "README.md": "Write a term so:\n[Term]\nid: X:1\n",
        "genes.tsv": "id\tname\thpo_id\n1\tA1BG\tZ:1\n",
        "logo.png": b"\x89PNG\r\n\x1a\n\0\0\xff\xfe",
    }
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as zip, tarfile.open(tmp_path / "all.tgz", "w:gz") as tar:
        for name, text in files.items():
            zip.write(path := write(f"all/{name}", text), name)
            tar.add(path, name)
    for source in ("all", "all.zip", "all.tgz"):
        zoo = ol.load(tmp_path / source, strict=True)
        assert list(zoo) == list(ZOO_CONTENT)
        assert [finding.count for finding in zoo.report] == [3]


@pytest.mark.parametrize("format", sorted(ZOO.keys() - {"OBO", "CSV", "Manchester"}))
def test_a_cut_off_file_is_an_error_with_its_line(write, format):
    with pytest.raises(ol.FileError, match=r"zoo:\d+"):
        ol.load(write("zoo", ZOO[format][:-12]))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<!DOCTYPE html>\n<html><body>404</body></html>", "HTML page"),
        (gzip.compress(ZOO["OBO"].encode())[:-30], "cut off"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"Dear reader,\nthis is a letter.\n", "not an ontology in a known format"),
        (bytes(range(256)) * 9, r"x\.owl"),
    ],
    ids=range(6),
)
def test_what_is_no_ontology_gets_its_cause_named(write, data, cause):
    with pytest.raises(ol.FileError, match=cause):
        ol.load(write("x.owl", data))


@pytest.mark.parametrize(
    ("file", "classes", "individuals", "links"),
    [
        ("skos/stw-9.06.ttl.gz", 6244, 0, 13252),
        ("sumo/SUMO.owl", 630, 56, None),
        ("people-pets/people-pets.owl", 59, 21, None),  # and owl:Thing
        ("pizza/pizza.owl", 99, 5, None),
        ("galen/galen.owl.gz", 2748, 0, None),
        ("cl/cl-general-slim.owl.gz", 713, 0, None),
    ],
)
def test_published_counts(shared, file, classes, individuals, links):
    ontology = ol.load(shared / "data/ontologies" / file, strict=True)
    merged = sum(finding.count for finding in ontology.report if "merged" in finding.what)
    assert (len(ontology) + merged, ontology.is_instance.sum()) == (classes + individuals, individuals)
    assert links in (None, len(ontology.hierarchy.parents.items))


@pytest.mark.parametrize("pattern", ["cl/cl-general-slim.*", "schemaorg/*"])
def test_published_copies_agree(shared, pattern):
    first, *others = (content(ol.load(path)) for path in (shared / "data/ontologies").glob(pattern))
    assert len(others) >= 2
    assert all(other == first for other in others)


@pytest.mark.parametrize("name", ["lin", "distance", "wang"])
def test_the_copies_of_the_cell_ontology_score_alike(shared, name):
    copies = [ol.load(path) for path in (shared / "data/ontologies/cl").glob("cl-general-slim.*")]
    first, second, third = (ol.measure(copy, name).matrix(copy).values for copy in copies)
    assert (first == second).all()
    assert (first == third).all()


def test_obo_graphs_agree_with_their_sources(shared):
    for path in (shared / "data/format-tests/obographs").glob("*.json"):
        source = ol.load(next(path.parent.glob(f"{path.stem}.o*")), reason=False)
        assert content(ol.load(path)) == content(source), path.name


def test_other_tools_test_files_open(shared):
    files = [path for path in (shared / "data/format-tests").rglob("*.o[bwfm]*") if path.is_file()]
    assert len(files) > 25
    for path in files:
        declares_concepts = path.suffix != ".obo" or b"[Term]" in path.read_bytes()
        assert bool(len(ol.load(path))) == declares_concepts, path.name
    with pytest.raises(ol.FileError, match=r"primer\.ttl:84"):
        ol.load(shared / "data/format-tests/owl2-primer/primer.ttl")


def test_owl_constructs_agree_in_five_syntaxes(shared, tmp_path):
    with tarfile.open(shared / "data/format-tests/horned-owl.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")

    def by_local_name(path):
        """Each syntax declares other prefixes."""
        ontology = ol.load(path)
        text = repr({id: (ontology[id].parents, str(ontology[id].frame)) for id in ontology})
        return sorted(re.findall(r"([\w-]+)(?![\w:/#.-])", text))

    # The constructs that bear on hierarchy or frames; the others would take a minute.
    constructs = [
        path.stem
        for path in tmp_path.glob("*/owl-xml/*.owx")
        if re.search(r"<(SubClassOf|EquivalentC|ClassA)", path.read_text())
    ]
    assert len(constructs) > 40
    for name in constructs:
        first, *others = map(by_local_name, tmp_path.glob(f"*/*/{name}.*"))
        assert all(other == first for other in others), name
