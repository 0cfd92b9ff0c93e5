import os
import random
from itertools import product

import pytest
from pyoxigraph import RdfFormat, parse

import ontolike as ol
from ontolike.model.report import Report
from ontolike.readers.owl.reasoner import classify
from ontolike.readers.owl.vocabulary import DOMAIN, EQUIVALENT, SUBCLASS, SUBPROPERTY, THING

CLASSES, ROLES = "ABCDEFG", "rst"


def random_axioms(rng):
    def expression(depth):
        match rng.randrange(4) if depth else 0:
            case 0 | 1:
                return THING if rng.random() < 0.03 else rng.choice(CLASSES)
            case 2:
                return ("some", rng.choice(ROLES), expression(depth - 1))
        return ("and", *(expression(depth - 1) for _ in range(rng.randint(2, 3))))

    makers = [
        *[lambda: (rng.choice(CLASSES), SUBCLASS, ("some", rng.choice(ROLES), expression(1)))] * 4,
        *[lambda: (("some", rng.choice(ROLES), expression(1)), SUBCLASS, rng.choice(CLASSES))] * 2,
        lambda: (expression(2), SUBCLASS, expression(2)),
        lambda: (rng.choice(CLASSES), EQUIVALENT, expression(2)),
        lambda: (rng.choice(ROLES), SUBPROPERTY, rng.choice(ROLES)),
        lambda: (("chain", *rng.choices(ROLES, k=rng.randint(2, 3))), SUBPROPERTY, rng.choice(ROLES)),
        lambda: (("chain", role := rng.choice(ROLES), role), SUBPROPERTY, role),
        lambda: (rng.choice(ROLES), DOMAIN, expression(1)),
    ]
    return [rng.choice(makers)() for _ in range(rng.randint(4, 12))]


def canonical_subsumptions(axioms):
    """Build the least model, with an element for each class and filler, and read the answers off it."""
    members = {name: {name} for name in CLASSES}
    pairs = {role: set() for role in ROLES}

    def holds(element, expression):
        if isinstance(expression, str):
            return expression == THING or expression in members[element]
        if expression[0] == "and":
            return all(holds(element, part) for part in expression[1:])
        return any(a == element and holds(b, expression[2]) for a, b in pairs[expression[1]])

    def make(element, expression):
        if isinstance(expression, str):
            members[element].add(expression)
        elif expression[0] == "and":
            for part in expression[1:]:
                make(element, part)
        else:
            members.setdefault(expression[2], set())
            pairs[expression[1]].add((element, expression[2]))
            make(expression[2], expression[2])

    size = None
    while size != (size := sum(map(len, [members, *members.values(), *pairs.values()]))):
        for left, verb, right in axioms:
            if verb == SUBPROPERTY:
                first, *others = left[1:] if isinstance(left, tuple) else [left]
                joined = set(pairs[first])
                for role in others:
                    joined = {(a, d) for (a, b), (c, d) in product(joined, pairs[role]) if b == c}
                pairs[right] |= joined
                continue
            left = ("some", left, THING) if verb == DOMAIN else left
            for element, (lower, upper) in product(
                list(members), [(left, right), (right, left)][: 1 + (verb == EQUIVALENT)]
            ):
                if holds(element, lower):
                    make(element, upper)
    return {(name, upper) for name in CLASSES for upper in members[name] - {THING, name}}


def closed(links):
    for middle, lower, upper in product(CLASSES, repeat=3):
        if {(lower, middle), (middle, upper)} <= links and lower != upper:
            links.add((lower, upper))
    return links


def test_exactly_the_subsumptions_of_the_canonical_model_are_found():
    for seed in range(int(os.environ.get("FUZZ_ROUNDS", 1000))):
        axioms = [*random_axioms(random.Random(seed)), (("some", "r", "unused"), SUBCLASS, "A")]
        assert closed(set(classify(axioms, [], CLASSES, [], Report()))) == canonical_subsumptions(axioms), seed


@pytest.fixture
def owl(write):
    return lambda text, **options: ol.load(
        write("o.omn", f"Prefix: : <urn:x#>\nPrefix: x: <urn:x#>\n{text}"), **options
    )


def test_types_of_individuals(owl):
    text = """Class: Person Class: Dog Class: Pet Class: Owner EquivalentTo: Person and owns some Dog
        Class: AnnsPet EquivalentTo: ownedBy value ann
        ObjectProperty: owns Domain: Person Range: Pet InverseOf: ownedBy
        Individual: ann Facts: owns rex  Individual: rex Types: Dog"""
    ontology = owl(text)
    assert (ontology["ann"].parents, ontology["rex"].parents) == (("x:Owner",), ("x:AnnsPet", "x:Dog"))
    assert "x:Pet" in ontology["rex"].ancestors
    assert owl(text, reason=False)["ann"].parents == ()


def test_a_range_holds_for_the_filler_but_not_for_its_class(owl):
    ontology = owl(
        """Class: Food Class: Leaf ObjectProperty: eats Range: Food
        Class: Cow SubClassOf: eats some Leaf  Class: Eater EquivalentTo: eats some Food"""
    )
    assert (ontology["Cow"].parents, ontology["Leaf"].parents) == (("x:Eater",), ())


@pytest.mark.parametrize(
    ("definition", "stated", "follows"),
    [
        ("A and r only B", "A and r some B", False),
        ("A and r only B", "A and r only B", True),
        ("r some B", "r only B", False),
        ("r some B", "r max 1 B", False),
        ("r some B", "r min 0 B", False),
        ("r some B", "r exactly 2 B", True),
        ("r min 2 B", "r some B", False),
        ("r some B", "inverse r some B", False),
        ("A or B", "A", True),
        ("A and not B", "A", False),
        ("r some B", "A or r some B", False),
        ("r value 1", 'r value "1"', False),
    ],
)
def test_outside_el_nothing_is_guessed(owl, definition, stated, follows):
    ontology = owl(f"Class: A Class: B Class: D EquivalentTo: {definition} Class: X SubClassOf: {stated}")
    assert ("x:D" in ontology["X"].ancestors) == follows
    assert ("outside OWL 2 EL" in str(ontology.report)) == ("value" not in definition)


def test_a_class_that_is_also_an_individual_is_no_subclass_of_its_type(owl):
    assert owl("Class: Role Class: Father Individual: Father Types: Role")["Father"].parents == ()


@pytest.mark.parametrize(
    ("file", "conclusions", "found", "stated"),
    [
        ("galen/galen.owl.gz", "galen/galen-conclusions.owl", 3221, 3229),
        ("wine-food/wine-food-merged.owl", "wine-food/wine-conclusions.owl", 143, 160),
    ],
)
def test_against_a_complete_reasoner(shared, file, conclusions, found, stated):
    folder = shared / "data/ontologies"
    ours, theirs = ol.load(folder / file), ol.load(folder / conclusions)
    triples = [
        [term.value for term in quad.triple] for quad in parse(path=folder / conclusions, format=RdfFormat.RDF_XML)
    ]
    links = [(lower, upper) for lower, verb, upper in triples if verb == SUBCLASS and upper != THING]
    assert (sum(ours[upper].id in ours[lower].ancestors for lower, upper in links), len(links)) == (found, stated)
    iris = {ours[iri].id: iri for iri, *_ in triples if iri != THING}
    for id, iri in iris.items():
        assert all(theirs[iris[parent]].id in theirs[iri].ancestors for parent in ours[id].parents), id
