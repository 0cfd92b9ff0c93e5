import logging
from typing import Annotated

from typer import Option

from ontolike.cli.flags import Source, grouped
from ontolike.cli.output import Output
from ontolike.cli.progress import progress
from ontolike.cli.rating_flags import Learning, RatingFiles
from ontolike.errors import OptionError
from ontolike.measures.making import measure

_notes = logging.getLogger("ontolike")


@grouped
def command(
    ratings: RatingFiles,
    source: Source,
    learning: Learning,
    output: Annotated[str | None, Option("-o", "--output", metavar="FILE", help="The model, as JSON.")] = None,
    method: Annotated[str, Option(help="blend, or clusters for the paper's method.")] = "blend",
    start: Annotated[
        str | None, Option("-m", "--from", metavar="MODEL", help="Adapt this model, blend or blend_lite to one person.")
    ] = None,
    rater: Annotated[str | None, Option(help="Write only this person's model.")] = None,
    half_life: Annotated[float | None, Option(help="A rating counts half after this many more.")] = None,
) -> None:
    """Learn a measure from ratings. Use it with -m FILE, and --rater for one person's."""
    from ontolike.measures.embeddings import watched
    from ontolike.measures.learned.model import Model
    from ontolike.personal.fitting import fit

    ontology = source.open()
    given = ratings.open(ontology)
    with progress("Embedding") as update, watched(update):
        if start is None:
            model = fit(ontology, given, method=method, half_life=half_life, **learning.options)
            model = model if rater is None else model.for_rater(rater)
        elif learning != Learning(task=learning.task) or method != "blend":
            raise OptionError("With --from, the features and the method are those of that model. Leave them out.")
        elif isinstance(base := measure(ontology, start), Model):
            model = base.adapt(given, rater=rater, task=learning.task, half_life=half_life)
        else:
            raise OptionError(f"--from takes a model's file, blend or blend_lite, not {start}.")
    Output(output).text(model.saved.to_json(), end="")
    _notes.info("Read %s. `ontolike study` shows how well a model fits them.", repr(given).strip("<>").lower())
