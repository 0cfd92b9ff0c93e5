"""How often the true disease of a published case ranks first, and how fast. It takes about six minutes."""

import csv
import logging
import zlib

import numpy as np
from scipy.special import softmax

import ontolike as ol
from benchmarks.timing import ONTOLOGIES, SHARED, table

FOLDS, STEPS, NUDGE = 5, 5, 0.02
# Every fit starts here, not at the defaults, which have seen all cases. `absent` is not fitted: see the manual.
START = dict.fromkeys(["noise", "finer", "near"], 0.1)
START |= dict.fromkeys(["unstated", "length", "described", "cohort"], 0.3)
START |= dict.fromkeys(["rarity", "breadth", "near_breadth", "weight", "overlap", "checklist"], 1.0) | {
    "coverage": 3.0,
    "denied": 3.0,
}

logging.getLogger("ontolike").setLevel(logging.ERROR)
hpo = ol.load(ONTOLOGIES / "hpo/hp.obo.gz")
diseases = ol.read_annotations(ONTOLOGIES / "hpo/phenotype.hpoa.gz", hpo, prefix="OMIM")
with (SHARED / "data/patients/cases.tsv").open() as file:
    rows = list(csv.DictReader(file, delimiter="\t"))
cases = [
    ol.Findings(*([term for term in row[column].split("|") if term in hpo] for column in ("observed", "excluded")))
    for row in rows
]
truth = np.array([list(diseases).index(row["disease"]) for row in rows])
fold = np.array([zlib.crc32(row["disease"].encode()) % FOLDS for row in rows])


def scores(name, queries=cases, **options):
    return np.asarray(ol.measure(hpo, name, ic=diseases, threads=1, **options).matrix(queries, diseases))


def accuracy(scored):
    """Tied diseases take their mean rank."""
    own = scored[np.arange(len(scored)), truth][:, None]
    rank = (scored > own).sum(axis=1) + ((scored == own).sum(axis=1) + 1) / 2
    return [f"{(rank <= most).mean():.3f}" for most in (1, 10)]


def slopes(constants):
    """For each case, the gradient and the Fisher information of ln P(true disease), by each constant's logarithm."""
    base, case = scores("likelihood", **constants), np.arange(len(cases))[:, None]
    chance = softmax(base.astype(float), axis=1)
    likely = np.argpartition(-base, 400, axis=1)[:, :400]  # the rest add little to the information
    kept, centred = np.hstack([truth[:, None], likely]), []
    for name, value in constants.items():
        slope = (scores("likelihood", **constants | {name: value * np.exp(NUDGE)}) - base) / NUDGE
        centred.append(slope[case, kept] - (chance * slope).sum(axis=1, keepdims=True))
    slope = np.stack(centred, axis=2)
    return slope[:, 0], np.einsum("cd,cdk,cdl->ckl", chance[case, likely], slope[:, 1:], slope[:, 1:])


def fitted(train, at_start):
    """By damped Fisher scoring, on the training cases alone."""
    constants = START
    for step in range(STEPS):
        gradient, information = (part[train].sum(axis=0) for part in (slopes(constants) if step else at_start))
        # Full steps oscillate.
        move = 0.6 * np.clip(np.linalg.solve(information + 5 * np.eye(len(START)), gradient), -1, 1)
        constants = dict(zip(START, (list(constants.values()) * np.exp(move)).tolist(), strict=True))
    return constants


def results():
    for name, combine in [("resnik", "bma"), ("lin", "bma"), ("phenodigm", "bma"), ("resnik", "query")]:
        yield f"`{name}`, `{combine}`", *accuracy(scores(name, combine=combine))
    at_start, present = slopes(START), [case.present for case in cases]
    variants = {"": (cases, {}), ", `checklist=0`": (cases, {"checklist": 0}), ", no excluded findings": (present, {})}
    held_out = {label: np.empty((len(cases), len(diseases)), np.float32) for label in variants}
    for number in range(FOLDS):
        constants = fitted(fold != number, at_start)
        for label, (queries, options) in variants.items():
            held_out[label][fold == number] = scores("likelihood", queries, **constants | options)[fold == number]
    for label, scored in held_out.items():
        yield f"`likelihood`{label}, cross-validated", *accuracy(scored)
    final = fitted(fold >= 0, at_start)
    print("\nFitted to all cases:", ", ".join(f"{name}={value:.2g}" for name, value in final.items()))


if __name__ == "__main__":
    table(f"{len(cases)} cases against {len(diseases):,} diseases", ["Measure", "First", "In the first 10"], results())
