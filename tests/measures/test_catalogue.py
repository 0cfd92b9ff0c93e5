"""Each formula on values worked out by hand.

R has the children A and B; C, D and E lie under A, and E under B too; F lies under C.
"""

import sys
from math import exp, log, log2, sqrt, tanh

import numpy as np
import pytest

import ontolike as ol
from ontolike.measures import catalogue
from ontolike.measures.combiners import COMBINERS
from ontolike.measures.information import MODELS

PARENTS = {"R": "", "A": "R", "B": "R", "C": "A", "D": "A", "E": "AB", "F": "C"}
ITEMS = {"g1": ["F", "D"], "g2": ["D"], "g3": ["E"], "g4": ["B"], "g5": ["C"]}
A, B, C, D, E, F = (log(5 / count) for count in (4, 2, 2, 2, 1, 1))  # the IC of each


def weight(ic):
    return 1 / (1 + exp(-1 / ic))


# C and E meet at A, 2 edges apart. Their ancestors are CAR and EABR; the greatest depth is 3 edges.
C_WITH_E = {
    "distance": 2,
    "path": 1 / 3,
    "wu_palmer": 4 / 6,
    "leacock_chodorow": log(8 / 3),
    "pekar_staab": 2 / (2 + 2),
    "li": exp(-0.4) * tanh(0.6),
    "wpath": 1 / (1 + 2 * 0.8**A),
    "stojanovic": 1 / (2 + 2 - 1),
    "zhong": 1 - (2**-1 - 2**-3 - 2**-3),
    "resnik_edge": 1 - 2 / 6,
    "al_mubaid": 1 - log(1 + 2 * (3 - 1)) / log(1 + 2 * 3 * 3),
    "rss": 3 / (3 + 2) * 1 / (1 + 0),
    "resnik": A,
    "lin": 2 * A / (C + E),
    "jiang_conrath": 1 / (1 + C + E - 2 * A),
    "jiang_conrath_distance": C + E - 2 * A,
    "garla": 1 - log(C + E - 2 * A + 1) / log(2 * log(5) + 1),
    "phenodigm": sqrt(A * 2 / 5),
    "resnik_normalised": A / log(5),
    "nunivers": A / E,
    "relevance": 2 * A / (C + E) * (1 - 4 / 5),
    "information_coefficient": 2 * A / (C + E) * (1 - 1 / (1 + A)),
    "faith": A / (C + E - A),
    "pirro_seco": (2 + (3 * A - C - E) / log(5)) / 3,
    "hrss": 1 / (1 + C + E - 2 * A) * A / (A + (F - C + 0) / 2),
    "xgrasm": 2 * A / (C + E),
    "jaccard": 2 / 5,
    "dice": 4 / 7,
    "tversky": 2 / (2 + 0.75 * 1 + 0.25 * 2),
    "ancestor_cosine": 2 / sqrt(12),
    "ancestor_overlap": 2 / 3,
    "sanchez_distance": log2(1 + 3 / 5),
    "graph_ic": A / (A + B + C + E),
    "aic": 2 * (1 + weight(A)) / (2 + 2 * weight(A) + weight(B) + weight(C) + weight(E)),
    "wang": 2 * (0.8 + 0.64) / ((1 + 0.8 + 0.64) + (1 + 0.8 + 0.8 + 0.64)),
    "item_jaccard": 0,
    "kappa": 0,
}
OTHER_PAIRS = [
    ("xgrasm", "C", "F", (A + C) / (C + F)),
    ("rss", "A", "C", 3 / (3 + 1) * 1 / (1 + 1)),
    ("tversky", "E", "C", 2 / (2 + 0.75 * 2 + 0.25 * 1)),
    ("item_jaccard", "C", "D", 1 / 3),
    ("kappa", "C", "D", (3 / 5 - 13 / 25) / (1 - 13 / 25)),
    ("kappa", "A", "C", (3 / 5 - 11 / 25) / (1 - 11 / 25)),
]
# {F, D} has the ancestors FDCAR, and {C, B} has CBAR.
SETS = {
    "simgic": (A + C) / (A + B + C + D + F),
    "simdic": 2 * (A + C) / (2 * A + 2 * C + B + D + F),
    "simuic": (A + C) / (A + C + D + F),
    "simcou": (A**2 + C**2) / sqrt((A**2 + C**2 + D**2 + F**2) * (A**2 + B**2 + C**2)),
    "simcot": (A**2 + C**2) / (A**2 + B**2 + C**2 + D**2 + F**2),
    "simui": 3 / 6,
    "simdb": 6 / 9,
    "simub": 3 / 5,
    "simnto": 3 / 4,
    "simlp": 2,
}
# By path, F lies 1/2 from C, 1/5 from B and 1/4 from E; D lies 1/3, 1/4 and 1/3 from them.
COMBINED = {
    "bma": ((1 / 2 + 1 / 3) / 2 + (1 / 2 + 1 / 4 + 1 / 3) / 3) / 2,
    "bma_pooled": (1 / 2 + 1 / 3 + 1 / 2 + 1 / 4 + 1 / 3) / 5,
    "bma_max": (1 / 2 + 1 / 3) / 2,
    "bma_min": (1 / 2 + 1 / 4 + 1 / 3) / 3,
    "query": (1 / 2 + 1 / 3) / 2,
    "max": 1 / 2,
    "min": 1 / 5,
    "mean": (1 / 2 + 1 / 5 + 1 / 4 + 1 / 3 + 1 / 4 + 1 / 3) / 6,
    "hausdorff": 1 / 4,
}
SECO_OF_A, SIGMA = 1 - log(5) / log(7), log(8) / log(7 * 7)
IC_MODELS = [
    ("seco", "A", SECO_OF_A),
    ("descendants", "A", -log(5 / 7)),
    ("sanchez", "A", -log((3 / 2 + 1) / (3 + 1))),
    ("zhou", "A", (SECO_OF_A + log(2) / log(4)) / 2),
    ("meng", "A", log(2) / log(4) * (1 - log(1 + 3 / 3 + 1 / 4) / log(7))),
    ("seddiqui", "A", (1 - SIGMA) * SECO_OF_A + SIGMA * log(5) / log(8)),
    ("universal", "E", -log((1 / 2) / 3 * (1 / 2) / 1)),
    ("zhang", "A", -log(3 / 4)),
    ("height", "A", -log(3 / (1 + 2 + 1))),
    ("depth", "C", 2 / 3),
]


@pytest.fixture(scope="module")
def onto(tmp_path_factory):
    path = tmp_path_factory.mktemp("catalogue") / "small.obo"
    stanzas = (f"[Term]\nid: {id}\n" + "".join(f"is_a: {each}\n" for each in above) for id, above in PARENTS.items())
    path.write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    return ol.load(path)


@pytest.mark.parametrize(("name", "a", "b", "value"), [*((k, "C", "E", v) for k, v in C_WITH_E.items()), *OTHER_PAIRS])
def test_a_concept_measure_gives_the_value_worked_out_by_hand(onto, name, a, b, value):
    measure = ol.measure(onto, name, ic=ITEMS)
    assert measure(a, b) == pytest.approx(value)
    assert measure.matrix([a], [b])[0, 0] == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(("name", "value"), SETS.items())
def test_a_set_measure_gives_the_value_worked_out_by_hand(onto, name, value):
    assert ol.measure(onto, name, ic=ITEMS)("g1", ["C", "B"]) == pytest.approx(value)


@pytest.mark.parametrize("combine", COMBINERS)
def test_a_combiner_gives_the_value_worked_out_by_hand(onto, combine):
    assert ol.measure(onto, "path", combine=combine)(["F", "D"], ["C", "B", "E"]) == pytest.approx(COMBINED[combine])


@pytest.mark.parametrize(("model", "concept", "value"), IC_MODELS)
def test_an_ic_model_gives_the_value_worked_out_by_hand(onto, model, concept, value):
    assert ol.measure(onto, "resnik", ic=model)(concept, concept) == pytest.approx(value)


def test_instances_are_counted(write):
    text = "[Term]\nid: R\n\n[Term]\nid: A\nis_a: R\n\n" + "".join(
        f"[Instance]\nid: i{number}\ninstance_of: {kind}\n\n" for number, kind in enumerate("AAR")
    )
    resnik = ol.measure(ol.load(write("instances.obo", text)), "resnik", ic="instances")
    assert resnik("A", "A") == pytest.approx(-log(2 / 3))


def test_every_formula_of_the_hierarchy_has_a_worked_value():
    modules = {f"{catalogue.__name__}.{name}" for name in ("paths", "content", "ancestry", "closures", "usage")}
    catalogue.records()
    defined = {name for module in modules for name, value in vars(sys.modules[module]).items() if callable(value)}
    assert defined & {record.name for record in catalogue.records()} == {*C_WITH_E, *SETS}
    assert {model for model, _, _ in IC_MODELS} | {"instances"} == set(MODELS)


def test_relevance_does_not_depend_on_the_base_of_the_logarithm(onto):
    assert ol.measure(onto, "relevance", ic=ITEMS, log_base=2)("C", "E") == pytest.approx(C_WITH_E["relevance"])


def test_without_annotations_each_concept_is_an_item(onto):
    assert ol.measure(onto, "item_jaccard")("A", "B") == pytest.approx(1 / 6)


@pytest.mark.parametrize("model", [model for model, _, _ in IC_MODELS])
@pytest.mark.parametrize("real", ["hpo", "go"])
def test_ic_never_falls_going_down(request, real, model):
    onto = request.getfixturevalue(real)
    ic, parents = ol.measure(onto, "resnik", ic=model).setting.ic, onto.hierarchy.parents
    assert np.isfinite(ic).all() and ic.min() >= 0
    assert (ic[parents.owners()] >= ic[parents.items] - 1e-12).all()


@pytest.mark.parametrize("model", [model for model, _, _ in IC_MODELS])
@pytest.mark.parametrize("text", ["[Term]\nid: A\n", "[Term]\nid: A\n\n[Term]\nid: B\nis_a: A\n"])
def test_ic_is_finite_in_the_smallest_ontologies(write, text, model):
    assert np.isfinite(ol.measure(ol.load(write("tiny.obo", text)), "resnik", ic=model).setting.ic).all()
