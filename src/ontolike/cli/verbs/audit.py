from typing import Annotated, Any

from typer import Option

from ontolike.cli.flags import Source, grouped
from ontolike.cli.output import Output
from ontolike.cli.progress import progress
from ontolike.cli.reading import Embeddings, Reading, model


@grouped
def command(
    source: Source,
    reading: Reading,
    output: Output,
    under: Annotated[str | None, Option(metavar="CONCEPT", help="Check it and its descendants.")] = None,
    k: Annotated[int | None, Option("-k", help="The most rows of each kind. [default: all]")] = None,
    embeddings: Embeddings = None,
) -> None:
    """List concepts that seem misplaced, likely duplicates, and values that a corpus supports or contradicts."""
    from ontolike.placement.audit import audit

    with progress("Auditing") as report:
        options: dict[str, Any] = {
            "under": under,
            "k": k,
            "embeddings": model(embeddings),
            "progress": report,
        } | reading.options
        found = audit(source.open(), reading.open(), **options)
    output.frames([found])
