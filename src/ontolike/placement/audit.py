"""Check an ontology against its own text and a corpus: misplaced concepts, duplicates and doubtful values."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np
import polars as pl

from ontolike.errors import require_whole
from ontolike.kernels.arrays import Array
from ontolike.kernels.threads import Progress
from ontolike.language import parsing
from ontolike.language.lexicon import lexicon_of, words
from ontolike.measures.embeddings import watched
from ontolike.model.ontology import Ontology
from ontolike.model.texts import fold
from ontolike.placement import hiding
from ontolike.placement.learner import Learner
from ontolike.placement.placer import placer
from ontolike.placement.ranker import CHILD, SAME
from ontolike.placement.support import Remark, checked_values
from ontolike.readers.corpus import CorpusSource

KINDS = ("misplaced", "duplicate", "contradicted", "supported")

_LEAST_SCORE = 0.5
_MUCH_BETTER = 5  # times as likely as the parents that it has
_CASES_AT_ONCE = 1024


def audit(
    ontology: Ontology,
    corpus: CorpusSource | None = None,
    *,
    under: str | None = None,
    k: int | None = None,
    embeddings: bool | str | None = None,
    names: Any = None,
    corrections: Any = None,
    store: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """What a curator should look at: kind, id, label, other_id, other_label, score and evidence.

    kind is misplaced (`other` is the better parent), duplicate, or with a corpus contradicted or supported.
    under: check only this concept and those below it. k: the most rows of each kind, the strongest first.
    The other options are those of `placer`.
    """
    if k is not None:
        require_whole("k", k)
    made = placer(
        ontology, corpus, embeddings=embeddings, names=names, corrections=corrections, store=store, progress=progress
    )
    if made.corpus is not None:
        parsing.require()
    chosen = (
        np.ones(len(ontology), bool)
        if under is None
        else np.isin(np.arange(len(ontology)), ontology.under(under).numbers)
    )
    with watched(progress):
        findings = [*_twins(ontology, chosen), *_replaced(made.learner, chosen, progress)]
    if made.corpus is not None:
        findings += checked_values(made.analyser, made.corpus, chosen, progress)
    findings.sort(key=lambda each: (KINDS.index(each.kind), -each.score, each.concept))
    distinct: dict[object, Remark] = {}
    for each in findings:
        distinct.setdefault(frozenset((each.concept, each.other)) if each.kind == "duplicate" else each, each)

    def named(concept: int) -> tuple[str | None, str | None]:
        return (ontology.names.ids[concept], ontology.names.labels[concept] or None) if concept >= 0 else (None, None)

    rows = [
        (kind, *named(each.concept), *named(each.other), round(each.score, 6), each.evidence)
        for kind, group in groupby(distinct.values(), lambda each: each.kind)
        for each in list(group)[:k]
    ]
    texts: dict[str, Any] = dict.fromkeys(["kind", "id", "label", "other_id", "other_label"], pl.String)
    return pl.DataFrame(rows, texts | {"score": pl.Float64, "evidence": pl.String}, orient="row")


def _twins(ontology: Ontology, chosen: Array) -> Iterator[Remark]:
    """Concepts with one definition, or with one name. In a wordnet a word rightly has many senses."""
    sharing: dict[tuple[str, str], list[int]] = defaultdict(list)
    for concept, definition in enumerate(ontology.definitions.all):
        if len(words(definition)) > 3:
            sharing["definition", " ".join(definition.lower().rstrip(".").split())].append(concept)
    lexicon = lexicon_of(ontology)
    if not len(ontology.lexicon.words):
        for phrase, concept, exact in zip(lexicon.phrases.all, lexicon.concept.tolist(), lexicon.exact, strict=True):
            sharing["name", phrase] += [concept] * bool(exact)
    for (what, text), concepts in sharing.items():
        # `CD4+ cell` and `CD4- cell` have the same words. A definition that many share is a placeholder.
        for first, second in pairwise(concepts if len(concepts) <= 4 else ()):
            if (chosen[first] or chosen[second]) and (
                what != "name" or _spellings(ontology, first, text) & _spellings(ontology, second, text)
            ):
                yield Remark("duplicate", first, second, 1.0, f"the same {what}: {text[:200]}")


def _spellings(ontology: Ontology, concept: int, phrase: str) -> set[str]:
    names = [ontology.names.labels[concept], *ontology[ontology.names.ids[concept]].synonyms]
    return {fold(name) for name in names if " ".join(words(name)) == phrase}


def _replaced(learner: Learner, chosen: Array, progress: Progress | None) -> Iterator[Remark]:
    """Hide each concept, and place it again."""
    ontology = learner.ontology
    concepts = np.sort(hiding.hideable(ontology))
    concepts, done = concepts[chosen[concepts]], 0
    defined = np.array([bool(text.strip()) for text in ontology.definitions.take(concepts)], bool)
    for some in (concepts[defined], concepts[~defined]):
        for start in range(0, len(some), _CASES_AT_ONCE):
            terms = {each: hiding.term_of(ontology, each) for each in some[start : start + _CASES_AT_ONCE].tolist()}
            cases = [hiding.hidden_case(ontology, concept, term) for concept, term in terms.items()]
            for case, (found, outcomes) in zip(cases, learner.rank(cases), strict=True):
                used = f"from {', '.join([*case.term.kinds, *['embeddings'] * bool(learner.model)])}"
                twin, parent = outcomes[:, SAME].argmax(), outcomes[:, CHILD].argmax()
                present = outcomes[np.isin(found.concepts, case.answers)].sum()
                better, score = int(found.concepts[parent]), float(outcomes[parent, CHILD])
                if outcomes[twin, SAME] >= _LEAST_SCORE:
                    yield Remark(
                        "duplicate",
                        case.subject,
                        int(found.concepts[twin]),
                        float(outcomes[twin, SAME]),
                        f"reads as the same concept; {used}",
                    )
                elif (
                    score >= max(_LEAST_SCORE, _MUCH_BETTER * present)
                    and better not in ontology.hierarchy.ancestors[case.subject]
                ):
                    now = ", ".join(map(ontology.names.show, case.answers))
                    yield Remark(
                        "misplaced", case.subject, better, score, f"now under {now}, which scores {present:.2f}; {used}"
                    )
            done += len(cases)
            if progress:
                progress(done, len(concepts))
