from typing import Annotated

from typer import Option

from ontolike.cli.flags import Source, grouped
from ontolike.cli.output import Output
from ontolike.cli.progress import progress
from ontolike.cli.text_flags import Embeddings, Reading, sentence_model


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
        ontology, corpus, model = source.open(), reading.open(), sentence_model(embeddings)
        found = audit(ontology, corpus, under=under, k=k, embeddings=model, progress=report, **reading.options)
    output.frames([found])
