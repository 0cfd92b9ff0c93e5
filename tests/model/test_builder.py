import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontolike as ol
from ontolike.model.builder import build
from ontolike.model.draft import Draft


def draft_of(links, implied=(), parts=(), concepts=None):
    """Each link is a child and its parent, so "CA" says that C is_a A."""
    draft = Draft()
    ids = concepts or sorted({id for link in [*links, *implied, *parts] for id in link})
    draft.add_rows("concepts", ["id"], [(id,) for id in ids])
    draft.add_rows("links", ["id", "parent"], map(tuple, links))
    draft.add_rows("links", ["id", "parent", "implied"], [(*link, True) for link in implied])
    draft.add_rows("facts", ["id", "value", "property", "link"], [(*link, "part_of", True) for link in parts])
    return draft


def reach(links, start):
    found, waiting = {start}, [start]
    while waiting:
        node = waiting.pop()
        waiting += [parent for child, parent in links if child == node and parent not in found]
        found.update(waiting)
    return found


LETTERS = "ABCDEFGH"
any_links = st.lists(st.tuples(st.sampled_from(LETTERS), st.sampled_from(LETTERS)), max_size=14)
upward_links = any_links.map(lambda links: [(max(link), min(link)) for link in links if link[0] != link[1]])


@given(any_links)
def test_ancestors_are_what_can_be_reached_and_cycles_merge(links):
    onto = build(draft_of(links, concepts=LETTERS))
    for id in LETTERS:
        assert set(onto[id].ancestors) == {onto[each].id for each in reach(links, id)}
        assert onto[id].id == min(each for each in reach(links, id) if id in reach(links, each))


@given(upward_links, st.randoms())
def test_the_order_of_rows_does_not_matter(links, random):
    one = build(draft_of(links, concepts=LETTERS))
    other = build(draft_of(random.sample(links, len(links)), concepts=random.sample(LETTERS, len(LETTERS))))
    assert [(id, one[id].parents) for id in one] == [(id, other[id].parents) for id in other]


@given(upward_links, upward_links)
def test_an_implied_link_is_an_edge_only_where_nothing_else_leads_there(links, implied):
    onto = build(draft_of(links, implied, concepts=LETTERS))
    edges = {(id, parent) for id in onto for parent in onto[id].parents}
    everything = {*links, *implied}
    needed = {link for link in implied if link[1] not in reach(everything - {link}, link[0])}
    assert edges == set(links) | needed


def test_a_cycle_is_reported_and_both_ids_resolve():
    onto = build(draft_of(["PQ", "QP", "XP"]))
    assert list(onto) == ["P", "X"]
    assert onto["Q"].id == "P"
    assert "Q into P" in str(onto.report)
    assert onto.report.summary()


def test_equivalent_concepts_merge_under_the_labelled_one_without_a_fault():
    draft = draft_of(["XA"], implied=["AB", "BA"])
    draft.add_rows("concepts", ["id", "label"], [("B", "person")])
    onto = build(draft)
    assert (onto["A"].id, onto["X"].parents) == ("B", ("B",))
    assert "equivalent" in str(onto.report)
    assert not onto.report.summary()


def test_a_cycle_of_thousands_is_one_concept():
    ids = [f"c{i:04}" for i in range(5000)]
    onto = build(draft_of([*zip(ids, ids[1:] + ids[:1], strict=True), ("leaf", "c4000")]))
    assert list(onto) == ["c0000", "leaf"]
    assert onto["c2500"].children == ("leaf",)


def test_a_chain_ten_thousand_deep_loads_and_passes_values_down():
    ids = [f"c{i:05}" for i in range(10_000)]
    draft = draft_of(list(zip(ids[1:], ids, strict=False)))
    draft.add_rows("facts", ["id", "property", "value"], [(ids[0], "colour", "red")])
    deepest = build(draft)[ids[-1]]
    assert len(deepest.ancestors) == 10_000
    assert deepest.frame["colour"][0].inherited_from == ids[0]


def test_a_root_may_be_its_own_parent():
    onto = build(draft_of(["RR", "AR"]))
    assert list(onto.roots) == ["R"]


def test_an_undeclared_parent_is_added_and_reported():
    onto = build(draft_of([("X", "EXT:1")], concepts=["X"]))
    assert onto["EXT:1"].label is None
    assert "EXT:1" in onto.report.summary() + str(onto.report)


def test_another_relation_joins_the_hierarchy_only_when_chosen():
    assert build(draft_of(["XP"], parts=["PW"]))["X"].ancestors == ("P", "X")
    assert build(draft_of(["XP"], parts=["PW"]), ["is_a", "part_of"])["X"].ancestors == ("P", "W", "X")


def test_a_cycle_through_another_relation_is_an_error_that_shows_it():
    with pytest.raises(ol.OptionError, match="A -> B -> A"):
        build(draft_of(["AB"], parts=["BA"]), ["is_a", "part_of"])


def test_a_universal_restriction_is_no_link():
    draft = draft_of([], concepts="AB")
    draft.add_rows("facts", ["id", "property", "value", "facet"], [("A", "part_of", "B", "sem")])
    assert build(draft, ["is_a", "part_of"])["A"].parents == ()


def test_a_chain_of_replacements_ends_at_the_live_concept():
    draft = draft_of(["CR"])
    draft.add_rows("concepts", ["id", "obsolete"], [("O1", True), ("O2", True), ("O3", True)])
    draft.add_rows(
        "successors", ["id", "successor", "certain"], [("O1", "O2", True), ("O2", "C", True), ("O3", "C", False)]
    )
    onto = build(draft)
    assert onto["O1"].id == "C"
    with pytest.raises(ol.UnknownName, match="Consider C"):
        onto["O3"]


def test_a_curie_resolves_through_its_prefix():
    draft = draft_of([], concepts=["http://example.org/Dog", "CL:0000001"])
    draft.prefixes.update({"": "http://example.org/", "obo": "http://purl.obolibrary.org/obo/"})
    onto = build(draft)
    assert [onto[name].id for name in (":Dog", "obo:CL_0000001")] == ["http://example.org/Dog", "CL:0000001"]


@given(upward_links, upward_links, st.sets(st.sampled_from(LETTERS), max_size=6), st.booleans())
def test_without_keeps_ancestry_among_the_rest(links, parts, removed, with_parts):
    onto = build(draft_of(links, parts=[*parts, "HA"], concepts=LETTERS), ["is_a", "part_of"][: 1 + with_parts])
    rest = onto.without(removed)
    assert set(rest) == set(LETTERS) - removed
    for id in rest:
        assert set(rest[id].ancestors) == set(onto[id].ancestors) - removed
    assert len(onto) == len(LETTERS)


def test_without_moves_children_up_and_adds_no_shortcut():
    rest = build(draft_of(["AR", "BR", "EA", "EB", "CA"])).without(["A"])
    assert (rest["C"].parents, rest["E"].parents) == (("R",), ("B",))
    assert "A" not in rest
