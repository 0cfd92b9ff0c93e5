import sys
from typing import Annotated

from typer import Option

from ontolike.cli.flags import Seed, Source, grouped
from ontolike.cli.output import Output, printable
from ontolike.cli.progress import progress
from ontolike.cli.rating_flags import Learning, RatingFiles
from ontolike.errors import not_one_of

_FORMATS = ("html", "json", "text")


@grouped
def command(
    ratings: RatingFiles,
    source: Source,
    learning: Learning,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="FILE", help="The report: .html, or .json for its figures.")
    ] = None,
    output_format: Annotated[
        str | None, Option("-O", "--format", metavar="FORMAT", help="html, json or text. [default: by -o, or text]")
    ] = None,
    figures: Annotated[str | None, Option("--json", metavar="FILE", help="Write the figures here as well.")] = None,
    seed: Seed = 0,
) -> None:
    """Find which measure agrees with people's ratings, and whether personalising helps."""
    from ontolike.measures.embeddings import watched
    from ontolike.personal.study import study

    target = Output(output, output_format)
    form = target.format if output_format else {"tsv": "text", "table": "text", "htm": "html"}.get(target.format)
    if (form := form or target.format) not in _FORMATS:
        raise not_one_of("format of a study", form, _FORMATS)
    ontology = source.open()
    with progress("Embedding") as embedded, watched(embedded), progress("Folds") as folded:
        result = study(ontology, ratings.open(ontology), seed=seed, progress=folded, **learning.options)
    summary = printable(str(result))
    target.text(result.to_html() if form == "html" else result.to_json() if form == "json" else summary)
    if figures:
        Output(figures).text(result.to_json())
    if target.path and form != "text":
        print(summary, file=sys.stderr)
