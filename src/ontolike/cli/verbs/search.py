import logging
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

from ontolike.cli.flags import Excluded, Items, Limit, Scoring, Source, assignments, grouped
from ontolike.cli.output import Output
from ontolike.cli.progress import progress
from ontolike.cli.things import argument, candidates, read_queries, thing
from ontolike.errors import OptionError, listing
from ontolike.measures.measure import Measure
from ontolike.model.annotations import Annotations
from ontolike.model.findings import Findings
from ontolike.model.queries import Frame, Text
from ontolike.readers.annotations import read_phenopackets

_notes = logging.getLogger("ontolike")


@grouped
def command(
    source: Source,
    items: Items,
    scoring: Scoring,
    output: Output,
    names: Annotated[
        list[str] | None, Argument(metavar="[QUERY]...", help="Concepts, which make one set; or phenopackets.")
    ] = None,
    queries: Annotated[
        str | None, Option(metavar="FILE", help="Phenopackets, or rows of a query's name and its concepts.")
    ] = None,
    excluded: Excluded = None,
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

    def default(annotations: Annotations) -> str | None:
        """Likelihood is the best that we know for findings against items that state their frequencies."""
        of_item = any(annotations.find(name, exact=name in annotations.ontology) for name in names or [])
        tuned = scoring.ic or scoring.combine != "bma" or under or of_item
        if not excluded and (tuned or np.isnan(annotations.rows.frequency).all()):
            return None
        _notes.info("Items are ranked by likelihood, which is for research and not for diagnosis. -m chooses another.")
        return "likelihood"

    measure = scoring.open(source, items, default)
    pool = candidates(measure, among, under)
    given = [argument(measure, name) for name in names or []]
    asked = read_queries(measure, queries) if queries else _cases(measure, names or [], given)
    absent = [thing(measure, name) for name in excluded or []]
    if asked is not None and (queries or len(asked) > 1):
        if absent:
            raise OptionError('--excluded goes with one query. For many, give their file a column "excluded".')
        with progress("Queries") as report:
            frames = measure.stream(_rows(measure, asked), pool, k=k, min_score=min_score, labels=True, progress=report)
            renamed = {"subject_id": "query", "object_id": "id", "object_label": "label"}
            output.frames(frame.drop("subject_label").rename(renamed) for frame in frames)
        return
    query: Any = given[0] if len(given) == 1 else given
    if text:
        query = Text(text)
    elif where:
        values = assignments("--where", where)
        query = Frame({name: [value for other, value in values if other == name] for name, _ in values})
    output.records(measure.nearest(measure.case(query, absent), pool, k, min_score=min_score), ["id", "label", "score"])


def _cases(measure: Measure, names: list[str], given: list[Any]) -> dict[str, Any] | None:
    """The cases in the arguments, if those are phenopackets."""
    files = [isinstance(each, dict) for each in given]
    if any(files) and not all(files):
        raise OptionError("Give either phenopackets or concepts, not both.")
    return None if not any(files) else given[0] if len(given) == 1 else read_phenopackets(names, measure.ontology)


def _rows(measure: Measure, asked: Any) -> Any:
    """A case with nothing present, such as a healthy relative, keeps an empty row."""
    cases = asked.items() if isinstance(asked, dict) else []
    if empty := [name for name, case in cases if isinstance(case, Findings) and not case.present]:
        measure.side({name: case for name, case in cases if name not in empty})  # any other fault is still an error
        _notes.warning("Cases with no finding present, which get no score: %s.", listing(empty))
    return measure.side(asked, "nan" if empty else None)
