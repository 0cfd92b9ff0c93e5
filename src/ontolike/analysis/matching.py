"""For each concept of one ontology, its counterparts in another."""

from __future__ import annotations

import numpy as np
import polars as pl

import ontolike
from ontolike.analysis.evidence import Evidence, cosines, nearest, overlap
from ontolike.errors import OptionError
from ontolike.kernels.arrays import Array, distinct, places_in_runs
from ontolike.measures.results import described
from ontolike.measures.streams import Cut
from ontolike.model.ontology import Ontology

# Each kind of evidence removes part of the doubt: at most the first number, times its likeness to the second's power.
# The powers are high because siblings are alike in every way, and only near identity tells a concept from them.
TRUST = {"name": (0.9, 5), "text": (0.8, 6), "frame": (0.3, 4), "neighbours": (0.35, 2)}
_ROUNDS = 3
_SAME_TEXT = 0.99
_SAME_NAME = 0.94  # which two exact synonyms reach, and a related one does not


def match(ontology: Ontology, other: Ontology, k: int = 1, *, min_score: float = 0.6) -> pl.DataFrame:
    """A row for each concept and counterpart, with the evidence; a concept without one keeps an empty row.

    Ids are never compared. A counterpart goes to one concept only, unless another has one of its names too.

    k: add the next best candidates, up to this many rows a concept.
    """
    if not (isinstance(ontology, Ontology) and isinstance(other, Ontology) and len(ontology) and len(other)):
        raise OptionError("match takes two results of load(), each with some concepts.")
    Cut(k, min_score)
    evidence = Evidence(ontology, other)
    keys, partner = _candidates(evidence, k), np.full(evidence.count, -1)
    known = _likeness(evidence, keys) | {"neighbours": np.zeros(len(keys))}
    for _ in range(_ROUNDS):
        a, b = _ends(keys)
        partner = _paired(a, b, _score(known), min_score, evidence.count)
        surroundings = evidence.surroundings(partner)
        new = np.setdiff1d(_keys(evidence.unmatched_siblings(surroundings, partner)), keys, assume_unique=True)
        known = {kind: np.append(known[kind], values) for kind, values in _likeness(evidence, new).items()}
        keys = np.append(keys, new)
        known["neighbours"] = overlap(surroundings, *_ends(keys))
    (a, b), score = _ends(keys), _score(known)
    partner = _paired(a, b, score, min_score, evidence.count)
    paired, same_name = partner[a] == b, np.isin(keys, _keys(evidence.namesakes())) & (known["name"] >= _SAME_NAME)
    # A concept that was merged into another usually leaves its name there as a synonym.
    chosen = paired | ((partner[a] < 0) & same_name)
    order = np.lexsort((b, -score, ~chosen, a))
    order = order[(score[order] >= min_score) & (chosen[order] | (k > 1))]
    order = order[places_in_runs(a[order]) < k]
    found = _named(other, "object")[b[order] - evidence.split].with_columns(
        number=a[order].astype(np.uint32),
        predicate_id=pl.Series(
            np.where(paired & same_name, "skos:exactMatch", "skos:closeMatch")[order], dtype=pl.String
        ),
        score=score[order].round(4),
        **{kind: known[kind][order].round(4) for kind in TRUST},
    )
    rows = (
        _named(ontology, "subject")
        .with_row_index("number")
        .join(found, "number", how="left", maintain_order="left_right")
    )
    provenance = {"measure": "match", "min_score": min_score, "version": ontolike.__version__}
    for name, each in (("", ontology), ("other_", other)):
        provenance |= {f"{name}ontology": ", ".join(each.origin.files), f"{name}release": each.release}
    columns = ["subject_id", "subject_label", "predicate_id", "object_id", "object_label", "score", *TRUST]
    return described(rows.select(columns), provenance)


def _candidates(evidence: Evidence, k: int) -> Array:
    """Namesakes; and for a concept that they leave in doubt, the nearest documents, spellings and frames."""
    first, second = np.split(np.arange(evidence.count, dtype=np.int32), [evidence.split])
    a, b = evidence.namesakes()
    rest = np.setdiff1d(first, a)
    doubtful = first if k > 1 else np.setdiff1d(first, a[cosines(evidence.text, a, b) > _SAME_TEXT])
    searches = [(evidence.documents, doubtful), (evidence.letters, rest), (evidence.frames, rest)]
    return _keys((a, b), *(nearest(bags, rows, second, k + 3) for bags, rows in searches))


def _keys(*pairs: tuple[Array, Array]) -> Array:
    return distinct(np.concatenate([a.astype(np.int64) << 32 | b for a, b in pairs]))


def _ends(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def _likeness(evidence: Evidence, keys: Array) -> dict[str, Array]:
    a, b = _ends(keys)
    return {"name": evidence.name(a, b), "text": cosines(evidence.text, a, b), "frame": cosines(evidence.frames, a, b)}


def _score(known: dict[str, Array]) -> Array:
    return 1 - np.prod([1 - most * known[kind] ** power for kind, (most, power) in TRUST.items()], axis=0)


def _paired(a: Array, b: Array, score: Array, least: float, count: int) -> Array:
    """Each concept's partner or -1, taking the best pairs first."""
    partner, order = [-1] * count, np.lexsort((b, a, -score))[: int((score >= least).sum())]
    for x, y in zip(a[order].tolist(), b[order].tolist(), strict=True):
        if partner[x] < 0 and partner[y] < 0:
            partner[x], partner[y] = y, x
    return np.array(partner)


def _named(ontology: Ontology, end: str) -> pl.DataFrame:
    return pl.DataFrame({f"{end}_id": ontology.names.ids.series(), f"{end}_label": ontology.names.labels.series()})
