"""Write scored pairs in the formats of other tools."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ontolike.cli.output import Output
from ontolike.errors import OptionError
from ontolike.measures.measure import Measure
from ontolike.model.ontology import Ontology

if TYPE_CHECKING:
    import polars as pl

OF_PAIRS = ("oak", "sssom")


def write_pairs(output: Output, measure: Measure, frames: Iterable[pl.DataFrame]) -> None:
    """`frames` have subject_id, object_id and score."""
    if output.format == "oak":
        from ontolike.export.oak import converter

        Output(output.output, "csv" if output.ending == "csv" else "tsv").frames(map(converter(measure), frames))
    elif output.format == "sssom":
        if measure.record.distance:
            raise OptionError("SSSOM takes a similarity, not a distance. Choose a measure such as lin.")
        write_mappings(output, frames, measure.ontology, measure.ontology, measure.provenance)
    else:
        output.frames(frames)


def write_mappings(
    output: Output, frames: Iterable[pl.DataFrame], ontology: Ontology, other: Ontology, provenance: Mapping[str, Any]
) -> None:
    from ontolike.export.sssom import sssom

    with output.opened() as file:
        for piece in sssom(frames, ontology, other, provenance):
            file.write(piece)
