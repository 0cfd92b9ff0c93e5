from typing import Annotated, Any

from typer import Argument, Option

from ontolike.cli.flags import Items, Limit, Scoring, Source, assignments, grouped
from ontolike.cli.output import Output
from ontolike.cli.progress import progress
from ontolike.cli.things import candidates, read_queries, thing
from ontolike.errors import OptionError
from ontolike.model.queries import Frame, Text


@grouped
def command(
    source: Source,
    items: Items,
    scoring: Scoring,
    output: Output,
    names: Annotated[list[str] | None, Argument(metavar="[QUERY]...", help="Several make one set.")] = None,
    queries: Annotated[str | None, Option(metavar="FILE", help="Rows of a query's name and its concepts.")] = None,
    text: Annotated[str | None, Option(help="Free text as the query, for a measure such as tfidf.")] = None,
    where: Annotated[
        list[str] | None, Option(metavar="PROPERTY=VALUE", help="A frame as the query, for a measure such as frame.")
    ] = None,
    among: Annotated[str | None, Option(metavar="FILE", help="The candidates.")] = None,
    under: Annotated[str | None, Option(metavar="CONCEPT", help="Search it and its descendants.")] = None,
    k: Annotated[int, Option("-k", help="How many to show.")] = 10,
    min_score: Limit = None,
) -> None:
    """Find the nearest annotated items, or else the nearest concepts."""
    if sum(map(bool, (names, queries, text, where))) != 1:
        raise OptionError("Give one query: concepts, --text or --where. Or give many with --queries FILE.")
    scoring.measure = scoring.measure or ("tfidf" if text else "soft_frame" if where else None)
    measure = scoring.open(source, items)
    pool = candidates(measure, among, under)
    if queries:
        with progress("Queries") as report:
            asked = read_queries(measure, queries)
            frames = measure.stream(asked, pool, k=k, min_score=min_score, labels=True, progress=report)
            renamed = {"subject_id": "query", "object_id": "id", "object_label": "label"}
            output.frames(frame.drop("subject_label").rename(renamed) for frame in frames)
        return
    query: Any = [thing(measure, name) for name in names or []]
    if text:
        query = Text(text)
    elif where:
        values = assignments("--where", where)
        query = Frame({name: [value for other, value in values if other == name] for name, _ in values})
    elif len(query) == 1:
        query = query[0]
    output.records(measure.nearest(query, pool, k, min_score=min_score), ["id", "label", "score"])
