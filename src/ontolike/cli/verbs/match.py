import logging
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from ontolike.cli.exports import write_mappings
from ontolike.cli.flags import Source, grouped
from ontolike.cli.output import Output

_notes = logging.getLogger("ontolike")


@grouped
def command(
    source: Source,
    output: Output,
    other: Annotated[list[str], Argument(metavar="OTHER", help="The other ontology, read with the same options.")],
    k: Annotated[int, Option("-k", help="How many candidates to list for each concept.")] = 1,
    min_score: Annotated[float, Option(help="Keep the matches that score this high.")] = 0.6,
    evidence: Annotated[
        bool, Option("--evidence", help="Write a plain table, with each kind of evidence and the unmatched concepts.")
    ] = False,
) -> None:
    """Find each concept's counterparts in another ontology, and write them as SSSOM."""
    from ontolike.analysis.matching import match

    first, second = source.open(), replace(source, inputs=other).open()
    found = match(first, second, k, min_score=min_score)
    _notes.info(
        "Matched %s of %s concepts.", f"{found.drop_nulls('object_id')['subject_id'].n_unique():,}", f"{len(first):,}"
    )
    if output.format == "sssom" or (output.format == "tsv" and not output.output_format and not evidence):
        write_mappings(output, [found], first, second, vars(found)["provenance"])
    else:
        output.frames([found])
