import logging
from typing import Annotated

from typer import Option, Typer

from ontolike.cli.flags import Source, grouped
from ontolike.cli.output import Output
from ontolike.errors import OptionError

command = Typer(help="Collect people's ratings.", no_args_is_help=True)
_notes = logging.getLogger("ontolike")


@command.command()
@grouped
def design(
    source: Source,
    output: Output,
    count: Annotated[int, Option("-n", "--count", help="How many pairs everyone is asked about.")] = 30,
    extra: Annotated[int, Option(help="How many more are in a second, optional block.")] = 0,
    under: Annotated[str | None, Option(metavar="CONCEPT", help="Choose from this concept's descendants.")] = None,
    seed: Annotated[int, Option(help="Another number gives other pairs.")] = 0,
    key: Annotated[bool, Option("--key", help="Show why each pair was chosen, in place of the sheet.")] = False,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Choose pairs of concepts, and write a sheet to fill in."""
    from ontolike.personal.survey import design_survey, sheet
    from ontolike.readers.ratings import BASES

    if output.path and output.path.is_file() and output.path.stat().st_size and not force:
        raise OptionError(f"{output.output} exists and may hold answers. Name another file, or add --force.")
    ontology = source.open()
    chosen = design_survey(ontology, count, extra=extra, among=ontology.under(under) if under else None, seed=seed)
    if key:
        output.frames([chosen.select("pair", "block", "kind", "similarity", "a", "a_label", "b", "b_label")])
        return
    output.frames([sheet(chosen)])
    _notes.info(
        "Give each person a copy. The rating runs from 1 (no similarity) to 5 (identical); the basis is one of %s.",
        ", ".join(BASES),
    )
