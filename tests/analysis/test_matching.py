import pytest

import ontolike as ol


@pytest.fixture
def matched(write):
    """Each ontology is given as its ids, each with the lines of its stanza."""

    def matched(first, second, **options):
        texts = ("\n".join(f"[Term]\nid: {id}\n{lines}\n" for id, lines in each.items()) for each in (first, second))
        return ol.match(*(ol.load(write(f"{n}.obo", text)) for n, text in enumerate(texts)), **options)

    return matched


def pairs(found):
    return dict(found.select("subject_id", "object_id").iter_rows())


def test_ids_are_never_compared_and_no_concept_loses_its_row(matched):
    found = matched({"A:1": "name: heart", "A:2": "name: lung"}, {"A:1": "name: liver", "A:2": "name: Heart"})
    assert found.select("subject_id", "predicate_id", "object_id").rows() == [
        ("A:1", "skos:exactMatch", "A:2"),
        ("A:2", None, None),
    ]


def test_a_renamed_concept_is_found_by_a_synonym_or_its_definition(matched):
    first = {"A:1": "name: fit", "A:2": 'name: gout\ndef: "Urate crystals in joints." []'}
    second = {
        "B:1": 'name: seizure\nsynonym: "Fit" EXACT []',
        "B:2": 'name: podagra\ndef: "Urate crystals in joints" []',
    }
    found = matched(first, second)
    assert pairs(found) == {"A:1": "B:1", "A:2": "B:2"}
    assert found["predicate_id"].to_list() == ["skos:exactMatch", "skos:closeMatch"]


@pytest.mark.parametrize("link", ["is_a:", "relationship: part_of"], ids=["neighbours", "frames"])
def test_namesakes_are_told_apart(matched, link):
    def ontology(prefix, *wholes):
        named = {f"{prefix}:{whole}": f"name: {whole}" for whole in wholes}
        return named | {f"{prefix}:{n}": f"name: neck\n{link} {prefix}:{whole}" for n, whole in enumerate(wholes)}

    found = pairs(matched(ontology("A", "femur", "tooth"), ontology("B", "tooth", "femur")))
    assert (found["A:0"], found["A:1"]) == ("B:1", "B:0")


@pytest.mark.parametrize(("a", "b"), [("left to right shunt", "right to left shunt"), ("CD4+ cell", "CD4- cell")])
def test_order_and_signs_matter(matched, a, b):
    found = matched({"A:1": f"name: {a}", "A:2": f"name: {b}"}, {"B:1": f"name: {b}", "B:2": f"name: {a}"})
    assert pairs(found) == {"A:1": "B:2", "A:2": "B:1"}
    assert matched({"A:1": f"name: {a}"}, {"B:1": f"name: {b}"})["predicate_id"].item() != "skos:exactMatch"


def test_a_sibling_is_no_counterpart(matched):
    first = {"A:0": "name: finger", "A:1": "name: short thumb\nis_a: A:0"}
    assert pairs(matched(first, {"B:0": "name: finger", "B:1": "name: broad thumb\nis_a: B:0"}))["A:1"] is None


def test_a_merged_concept_follows_its_name(matched):
    found = matched({"A:1": "name: fit", "A:2": "name: seizure"}, {"B:1": 'name: seizure\nsynonym: "fit" EXACT []'})
    assert found.select("predicate_id", "object_id").rows() == [("skos:closeMatch", "B:1"), ("skos:exactMatch", "B:1")]


def test_further_candidates_come_best_first(matched):
    second = {"B:1": "name: short thumbs", "B:2": "name: short thumb", "B:3": "name: short toe"}
    assert matched({"A:1": "name: short thumb"}, second, k=2, min_score=0)["object_id"].to_list() == ["B:2", "B:1"]


def test_two_releases_of_hpo(shared, hpo):
    old = ol.load(shared / "data/placement/hpo/hp-2023-04-05.obo.gz")
    found = pairs(ol.match(old, hpo))
    kept = [id for id in old if id in hpo and hpo[id].id == id]
    renamed = [id for id in kept if old[id].label.lower() != hpo[id].label.lower()]
    assert sum(found[id] == id for id in kept) / len(kept) > 0.995
    assert sum(found[id] == id for id in renamed) / len(renamed) > 0.9
