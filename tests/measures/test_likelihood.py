import json
import math
import random

import numpy as np
import polars as pl
import pytest

import ontolike as ol
from ontolike.cli import run
from ontolike.measures.catalogue import find

TREE = {"all": [], "eye": ["all"], "heart": ["all"], "bone": ["all"], "lens": ["eye"], "retina": ["eye"]}
TREE |= {"cataract": ["lens"], "valve": ["heart"], "aorta": ["heart"], "tall": ["bone"], "orbit": ["bone", "eye"]}
ROWS = [
    ("d1", "lens", "8/10"),
    ("d1", "lens", "1/10"),
    ("d1", "aorta", "100%"),
    ("d2", "lens", "9/20"),
    ("d2", "valve", "100%"),
    ("d3", "tall", None),
    ("d3", "cataract", "0/5"),
    ("d3", "orbit", "1/12"),
    ("d3", "valve", "2/12"),
    ("d4", "tall", None),
    ("d4", "retina", None),
    ("d5", "all", None),
]


@pytest.fixture
def files(write):
    terms = (f"[Term]\nid: {id}\n" + "".join(f"is_a: {up}\n" for up in above) for id, above in TREE.items())
    table = "".join(f"{item}\t{concept}\t{frequency or ''}\n" for item, concept, frequency in ROWS)
    return write("body.obo", "\n".join(terms)), write("diseases.tsv", "item\tconcept\tfrequency\n" + table)


@pytest.fixture
def onto(files):
    return ol.load(files[0])


@pytest.fixture
def diseases(files, onto):
    return ol.read_annotations(files[1], onto)


@pytest.fixture
def likelihood(onto, diseases):
    return ol.measure(onto, "likelihood", ic=diseases)


def above(concept):
    return {concept}.union(*map(above, TREE[concept]))


def naive(present, excluded, disease):
    """The manual's formula, a finding and an annotation at a time."""
    c = find("likelihood").options
    counts = {"8/10": (8, 10), "1/10": (1, 10), "100%": (10, 10), "9/20": (9, 20), "0/5": (0, 5), None: (0, 0)}
    counts |= {"1/12": (1, 12), "2/12": (2, 12)}
    has = {(item, up) for item, concept, share in ROWS if share != "0/5" for up in above(concept)}
    ic = {concept: math.log(5 / max(1, sum(up == concept for _, up in has))) for concept in TREE}
    stated = {}
    for item, concept, share in ROWS:
        if item == disease:
            stated[concept] = np.add(stated.get(concept, (0, 0)), counts[share])
    denied = {concept for concept, (seen, cases) in stated.items() if cases and not seen}
    exact = {k: (seen + 1) / (n + 5) if n else c["unstated"] for k, (seen, n) in stated.items() if k not in denied}
    below = {a: 1 - math.prod(1 - f for k, f in exact.items() if a in above(k)) for a in TREE}
    closure = set().union(*map(above, present))
    score = c["coverage"] * sum(ic[a] * below[a] for a in closure) / (25 + sum(ic[a] * below[a] for a in TREE))
    for q in present:
        support = math.exp(c["rarity"] * ic[q]) * (0.6 * exact.get(q, 0) + 0.4 * below[q])
        support += sum(math.exp(c["rarity"] * ic[a]) * c["finer"] * exact.get(a, 0) for a in above(q) - {q})
        nearby = sum(math.exp(c["rarity"] * ic[a]) * c["near"] * below[a] for a in above(q) - {q} if ic[a] > 0)
        size = (sum(exact.values()) + 3) / 10
        ratio = c["noise"] + support / size ** c["breadth"] + nearby / size ** c["near_breadth"]
        own = sum(ic[a] / sum(a in above(other) for other in present) for a in above(q)) / sum(map(ic.get, above(q)))
        weight = c["weight"] * own ** c["overlap"] / len(present) ** c["length"]
        score += weight * math.log(c["noise"] / 2 if denied & above(q) else ratio)
    if excluded := set(excluded) - closure:
        rare = sum(e in exact and stated[e][0] < 0.5 * stated[e][1] for e in excluded)
        each = sum(c["denied"] * (e in denied) - c["absent"] * below[e] ** 3 for e in excluded)
        score += (each + c["checklist"] * rare * max(1 - 2 / len(excluded), 0)) / math.sqrt(len(excluded))
    cohort = max(counts[share][1] for item, _, share in ROWS if item == disease)
    unstated = sum(not cases for _, cases in stated.values())
    return score + c["described"] * math.log(max(unstated / 5, 1)) + c["cohort"] * math.log(max(cohort / 5, 1))


def test_every_route_agrees_with_the_formula(likelihood, diseases):
    chance, findings = random.Random(1), list(TREE)[1:]
    cases = [ol.Findings(chance.sample(findings, 1 + n % 4), chance.sample(findings, n % 7)) for n in range(40)]
    expected = np.array([[naive(case.present, case.excluded, item) for item in diseases] for case in cases])
    assert np.asarray(likelihood.matrix(cases, diseases)) == pytest.approx(expected, abs=1e-5)
    assert likelihood.pairs(cases, ["d3"] * len(cases)) == pytest.approx(expected[:, 2], abs=1e-5)
    for case, row in zip(cases, expected, strict=True):
        found = likelihood.search(case.present, excluded=case.excluded).sort("id")
        assert found["score"].to_list() == pytest.approx(row, abs=1e-5)
        why = likelihood.explain(case, "d3")
        parts = [each["adds"] for each in (*why.findings, *why.get("excluded", []))]
        assert sum(parts) + why.get("checklist", 0) + why.coverage + why.prior == pytest.approx(row[2], abs=1e-5)


@pytest.mark.parametrize(("absent", "first"), [("aorta", "d2"), ("valve", "d1")])
def test_an_excluded_finding_decides_between_two_diseases(likelihood, diseases, absent, first):
    assert likelihood.search("lens", diseases, excluded=[absent])["id"][0] == first


def test_one_excluded_finding_lowers_only_the_items_that_have_it(likelihood, diseases):
    change = np.subtract(*likelihood.matrix([ol.Findings("tall", "valve"), ["tall"]], diseases))
    assert change[1] < change[2] < change[0] == change[3] == change[4] == 0


def test_a_frequent_finding_counts_for_more_than_a_rare_one(onto):
    rows = pl.DataFrame({"item": ["often", "seldom"], "concept": "lens", "frequency": ["HP:0040281", "HP:0040284"]})
    likelihood = ol.measure(onto, "likelihood", annotations=rows)
    assert likelihood("lens", "often") > likelihood("lens", "seldom")


def test_explain_names_the_annotation_behind_each_finding(likelihood):
    why = likelihood.explain(["cataract", "heart", "tall"], "d1", excluded="aorta")
    matches = {each["finding"]: (each["match"], each.get("annotation")) for each in why.findings}
    assert matches == {"cataract": ("broader", "lens"), "heart": ("narrower", "aorta"), "tall": ("none", None)}
    assert why.excluded[0]["frequency"] == "100%"
    assert json.loads(why.to_json())["score"] == why.score


def test_other_measures_say_that_they_ignore_excluded_findings(onto, diseases, caplog):
    lin = ol.measure(onto, "lin", ic=diseases)
    assert lin.search("lens", diseases, excluded=["aorta"]).equals(lin.search("lens", diseases))
    assert "lin ignores excluded findings" in caplog.text


@pytest.mark.parametrize("options", [{"noise": 0}, {"unstated": 1}, {"near": -1}, {"weight": "heavy"}])
def test_a_constant_out_of_range_is_refused(onto, diseases, options):
    with pytest.raises(ol.OptionError, match=next(iter(options))):
        ol.measure(onto, "likelihood", ic=diseases, **options)


def test_cached_profiles_belong_to_their_items_and_options(onto, diseases, monkeypatch):
    def scores(unstated, among):
        return ol.measure(onto, "likelihood", ic=diseases, unstated=unstated).search("lens", among).rows()

    asked = [(0.2, diseases), (0.7, diseases), (0.2, {name: ["eye"] for name in diseases})]
    expected = [scores(*each) for each in asked]
    monkeypatch.setattr("ontolike.measures.diagnosis._WORTH_A_FILE", 1)
    assert [scores(*each) for each in asked] == expected
    monkeypatch.delattr("ontolike.measures.profiles.Profiles.of")
    assert [scores(*each) for each in asked] == expected


def test_an_unknown_excluded_finding_is_an_error(likelihood):
    with pytest.raises(ol.UnknownName, match="aortaa"):
        likelihood.search("lens", excluded=["aortaa"])


def searched(capsys, files, *arguments):
    assert run(["search", "-i", str(files[0]), "-g", str(files[1]), "-O", "json", *map(str, arguments)]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_ranks_findings_by_likelihood_and_items_by_lin(capsys, files):
    best = searched(capsys, files, "lens", "--excluded", "aorta,tall")[0]
    assert (best["id"], best["score"]) == ("d2", pytest.approx(naive(["lens"], ["aorta", "tall"], "d2")))
    assert searched(capsys, files, "lens")[0]["score"] == pytest.approx(
        max(naive(["lens"], [], d) for d in ("d1", "d2"))
    )
    assert searched(capsys, files, "d1")[0]["score"] == 1


@pytest.mark.parametrize(
    "table",
    [
        "case\tobserved\texcluded\np\tlens|tall\taorta\n",
        "patient,term,excluded\np,lens,no\np,aorta,yes\np,tall,\n",
        "patient,term,qualifier\np,lens,\np,aorta,NOT\np,tall,\n",
    ],
)
def test_a_table_gives_excluded_findings_as_a_list_or_a_flag(capsys, files, onto, write, table):
    path = write("cases.txt", table)
    best = searched(capsys, files, "--queries", path, "-k", 1)[0]
    assert best["score"] == pytest.approx(naive(["lens", "tall"], ["aorta"], best["id"]))
    assert ol.Findings.of(ol.read_annotations(path, onto), "p") == ol.Findings(["lens", "tall"], ["aorta"])


def test_a_healthy_relative_keeps_a_row(capsys, files, write):
    proband = {"id": "p", "phenotypicFeatures": [{"type": {"id": "aorta"}}]}
    family = write("family.json", json.dumps({"proband": proband, "relatives": [{"id": "q", "subject": {"id": "m"}}]}))
    found = searched(capsys, files, family, "-k", 1)
    assert [(row["query"], row["id"]) for row in found] == [("p", "d1"), ("q", None)]


def test_real_cases_rank_better_than_by_a_classic_measure(shared, hpo):
    diseases = ol.read_annotations(shared / "data/ontologies/hpo/phenotype.hpoa.gz", hpo, prefix="OMIM")
    path = shared / "data/patients/cases.tsv"
    truth = pl.read_csv(path, separator="\t").select(subject_id="case", object_id="disease")
    best = pl.concat(ol.measure(hpo, "likelihood", ic=diseases).stream(ol.read_annotations(path, hpo), diseases, k=1))
    assert len(best.join(truth, on=truth.columns)) / len(truth) > 0.28
