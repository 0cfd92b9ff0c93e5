from typing import Annotated

from typer import Argument, Option

from ontolike.cli.exports import OF_PAIRS, write_pairs
from ontolike.cli.flags import Items, Limit, Scoring, Source, grouped
from ontolike.cli.output import Output
from ontolike.cli.pairs import Workers
from ontolike.cli.progress import progress
from ontolike.cli.things import candidates, read_names, thing
from ontolike.errors import OptionError
from ontolike.measures.partitions import Run
from ontolike.measures.streams import Cut


@grouped
def command(
    source: Source,
    items: Items,
    scoring: Scoring,
    output: Output,
    workers: Workers,
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="The rows.")] = None,
    rows: Annotated[str | None, Option(metavar="FILE", help="The rows, from a file.")] = None,
    columns: Annotated[str | None, Option(metavar="FILE", help="The columns. [default: the rows]")] = None,
    under: Annotated[str | None, Option(metavar="CONCEPT", help="Take it and its descendants as the rows.")] = None,
    k: Annotated[int | None, Option("-k", help="Keep the closest of each row, itself among them.")] = None,
    min_score: Limit = None,
    wide: Annotated[bool, Option("--wide", help="Write a grid, not a row a pair.")] = False,
    labels: Annotated[bool, Option("--labels", help="Add the labels to each pair.")] = False,
) -> None:
    """Score all against all: the annotated items, or else all concepts."""
    cut = Cut(k, min_score)
    if (workers.folder(output) or cut != Cut() or labels) and wide:
        raise OptionError(
            "A grid is one file of every score. Drop --wide, or -k, --min-score, --labels and the folder."
        )
    if wide and output.format in OF_PAIRS:
        raise OptionError(f"The format {output.format} has a row a pair. Drop --wide.")
    if names and (rows or under):
        raise OptionError("Give the rows in one way: as arguments, by --rows or by --under.")
    measure = scoring.open(source, items)
    chosen = [thing(measure, name) for name in names] if names else candidates(measure, rows, under)
    job = measure.job(chosen, read_names(measure, columns) if columns else None)
    run = Run(measure, job, cut, labels)
    if wide:
        with progress("Rows") as report:
            output.frames(job.wide(report), [*job.rows.table, *job.side.table])
    elif output.format in OF_PAIRS:
        with progress("Rows") as report:
            write_pairs(output, measure, run.frames(report))
    else:
        workers.write(run, output, "Rows")
