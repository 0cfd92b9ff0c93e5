"""The table of the Ontology Access Kit's `similarity` commands, whose rows are TermPairwiseSimilarity records."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from ontolike.errors import OptionError
from ontolike.export.sssom import concept_numbers
from ontolike.kernels.overlap import GREATEST_SUM
from ontolike.measures.measure import Measure
from ontolike.measures.quantities import OVERLAPS, over_ancestors, per_ancestor
from ontolike.measures.results import described


def oak_table(measure: Measure, pairs: Any) -> pl.DataFrame:
    """For a frame of subject_id and object_id, such as `stream` gives. The measure supplies the IC."""
    if not {"subject_id", "object_id"} <= set(getattr(pairs, "columns", ())):
        raise OptionError("oak_table takes a frame with the columns subject_id and object_id.")
    ids = pl.DataFrame({end: list(pairs[end]) for end in ("subject_id", "object_id")})
    return described(converter(measure)(ids.cast(pl.String)), measure.provenance)


def converter(measure: Measure) -> Callable[[pl.DataFrame], pl.DataFrame]:
    """For any number of frames. A pair with an unknown name and no score keeps its ids and nothing else."""
    setting, ontology = measure.setting, measure.ontology
    ic, sizes, shared = setting.ic, ontology.hierarchy.ancestors.sizes, OVERLAPS["ancestors"](setting)
    ranked = np.lexsort((ontology.hierarchy.depth, ic))
    best = over_ancestors(setting, GREATEST_SUM, per_ancestor(setting, np.argsort(ranked) / 2))
    concepts = pl.DataFrame({"id": ontology.names.ids.series(), "label": ontology.names.labels.series()})
    concepts = concepts.with_columns(source=pl.lit(None, pl.String))

    def convert(pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = pairs.with_row_index("row")
        scored = pairs["score"].is_not_nan() if "score" in pairs.columns else pl.repeat(True, len(pairs), eager=True)
        known = pairs.filter(scored)
        a, b = (concept_numbers(ontology, known[end]).to_numpy() for end in ("subject_id", "object_id"))
        setting.require_ic(np.append(a, b))
        rank, common = best.pairs(a, b), shared.pairs(a, b)
        ancestor, related = ranked[np.maximum(rank, 0).astype(int)], pl.Series(common > 0)
        jaccard = common / (sizes[a] + sizes[b] - common)
        information = np.where(common > 0, ic[ancestor], 0)
        named = {
            f"{end}_{column.name}": column if end != "ancestor" else pl.when(related).then(column)
            for end, numbers in (("subject", a), ("object", b), ("ancestor", ancestor))
            for column in concepts[numbers]
        }
        table = known.select(
            "row",
            **named,
            object_information_content=ic[b],
            subject_information_content=ic[a],
            ancestor_information_content=information,
            jaccard_similarity=jaccard,
            cosine_similarity=pl.lit(None, pl.Float64),
            dice_similarity=2 * common / (sizes[a] + sizes[b]),
            phenodigm_score=np.sqrt(jaccard * information),
        )
        if len(known) < len(pairs):
            rest = pairs.filter(~scored).select("row", "subject_id", "object_id")
            table = pl.concat([table, rest], how="diagonal").sort("row")
        return table.drop("row")

    return convert
