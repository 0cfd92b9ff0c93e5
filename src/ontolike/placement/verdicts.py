"""Turn a ranking into places, with the reasons for each and a judgement on whether to recommend one."""

from __future__ import annotations

import numpy as np

from ontolike.kernels.arrays import Array
from ontolike.model.ontology import Ontology
from ontolike.placement.proposals import Place
from ontolike.placement.ranker import CHILD, SAME
from ontolike.placement.shortlist import Candidates
from ontolike.placement.terms import Term
from ontolike.placement.wording import Wording

FEWEST_SENTENCES = 10
LEAST_SCORE = 0.3  # of a recommended place

_REASONS = {
    "named": "already has this name",
    "genus": "the definition's genus",
    "name ending": "ends the name",
    "name head": "heads the name",
    "kind": "the sentences call it one",
}
_NEAR = 10  # voters that are worth showing


def thinness(term: Term, wording: Wording) -> str | None:
    """Why the evidence is too thin to recommend anything, whatever the scores."""
    if (
        term.frame
        or len(set(term.sentences)) >= FEWEST_SENTENCES
        or wording.knows(f"{term.label} {term.definition or ''}")
    ):
        return None
    if term.sentences:
        return f"thin evidence: {len(set(term.sentences))} of the {FEWEST_SENTENCES} sentences that it takes"
    return f"thin evidence: the ontology has no word of this name{' or definition' * bool(term.definition)}"


def places(
    ontology: Ontology, found: Candidates, outcomes: Array, k: int, used: tuple[str, ...], caution: str | None
) -> tuple[tuple[Place, ...], str | None]:
    """The k likeliest, and the caution that goes with them."""
    scores = outcomes.sum(axis=1)
    order = np.argsort(-scores, kind="stable")[:k]
    if not caution and scores[order[0]] < LEAST_SCORE:
        caution = f"thin evidence: no place scores {LEAST_SCORE}"
    names, parents, near = ontology.names, ontology.hierarchy.parents, found.voters[:_NEAR].tolist()
    made = []
    for slot in order.tolist():
        concept, same = int(found.concepts[slot]), outcomes[slot, SAME] > outcomes[slot, CHILD]
        reasons = [reason for mark, reason in _REASONS.items() if found.column(mark)[slot] > 0]
        sibling = None if same else next((each for each in near if concept in parents[each]), None)
        if sibling is not None:
            reasons.append(f"sibling of {names.show(sibling)}")
        elif not reasons:
            reasons.append("a near match" if concept in near else "above near matches")
        evidence = explained(reasons, used, caution)
        chosen = slot == order[0] and not caution
        ids = names.ids[concept], None if sibling is None else names.ids[sibling]
        made.append(
            Place(
                ids[0],
                names.labels[concept] or None,
                "same" if same else "child",
                round(float(scores[slot]), 6),
                bool(chosen),
                evidence,
                ids[1],
            )
        )
    return tuple(made), caution


def explained(reasons: list[str], used: tuple[str, ...], caution: str | None) -> str:
    return "; ".join(filter(None, [caution, *reasons, f"from {', '.join(used)}"]))
