import logging
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ontolike.cli.flags import Excluded, Items, Limit, Samples, Scoring, Seed, Source, frame_of, grouped
from ontolike.cli.output import Output
from ontolike.cli.pairs import Workers
from ontolike.cli.progress import progress
from ontolike.cli.things import argument, candidates, read_queries, thing
from ontolike.errors import OptionError, listing
from ontolike.kernels.threads import Progress
from ontolike.measures.measure import Measure
from ontolike.measures.operands import Side
from ontolike.measures.partitions import Run
from ontolike.measures.streams import Cut
from ontolike.model.annotations import Annotations
from ontolike.model.findings import Findings
from ontolike.model.queries import Text
from ontolike.readers.annotations import read_phenopackets

if TYPE_CHECKING:
    import polars as pl

_notes = logging.getLogger("ontolike")


@grouped
def command(
    source: Source,
    items: Items,
    scoring: Scoring,
    output: Output,
    workers: Workers,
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
    p_values: Annotated[bool, Option("--p-values", help="Add how often a random query scores as well.")] = False,
    correction: Annotated[str, Option(help="For the number of candidates: max, bh or bonferroni.")] = "max",
    samples: Samples = 10_000,
    seed: Seed = 0,
) -> None:
    """Find the nearest annotated items, or else the nearest concepts."""
    if sum(map(bool, (names, queries, text, where))) != 1:
        raise OptionError("Give one query: concepts, --text or --where. Or give many with --queries FILE.")
    scoring.measure = scoring.measure or ("tfidf" if text else "soft_frame" if where else None)

    def default(annotations: Annotations) -> str | None:
        """Likelihood is the best that we know for findings against items that state their frequencies."""
        of_item = any(annotations.find(name, exact=name in annotations.ontology) for name in names or [])
        tuned = scoring.ic or scoring.combine != "bma" or under or of_item
        if not excluded and (tuned or not annotations.has_frequencies):
            return None
        _notes.info("Items are ranked by likelihood, which is for research and not for diagnosis. -m chooses another.")
        return "likelihood"

    measure = scoring.open(source, items, default)
    pool = candidates(measure, among, under)
    given = [argument(measure, name) for name in names or []]
    asked = read_queries(measure, queries) if queries else _cases(measure, names or [], given)
    absent = [thing(measure, name) for name in excluded or []]
    many = asked is not None and bool(queries or len(asked) > 1)
    if many and absent:
        raise OptionError('--excluded goes with one query. For many, give their file a column "excluded".')

    def tested(query: Any) -> "pl.DataFrame":
        from ontolike.analysis import significance

        return significance.p_values(
            measure, query, pool, k, min_score=min_score, samples=samples, seed=seed, correction=correction
        )

    if workers.folder(output) and (p_values or not many):
        raise OptionError("A cluster or folder takes many queries, from --queries FILE, and no --p-values.")
    if many and p_values:
        with progress("Queries") as report:
            output.frames(_each(_rows(measure, asked), asked, tested, report))
        return
    if many:
        columns = {"subject_id": "query", "object_id": "id", "object_label": "label", "score": "score"}
        job = measure.job(_rows(measure, asked), pool)
        workers.write(Run(measure, job, Cut(k, min_score), True, columns), output, "Queries")
        return
    query: Any = Text(text) if text else frame_of(where) or (given[0] if len(given) == 1 else given)
    query = measure.case(query, absent)
    if p_values:
        output.frames([tested(query)])
    else:
        output.records(measure.nearest(query, pool, k, min_score=min_score), ["id", "label", "score"])


def _each(
    rows: Side, asked: Any, tested: Callable[[Any], "pl.DataFrame"], report: Progress | None
) -> Iterator["pl.DataFrame"]:
    import polars as pl

    schema = {"id": pl.String(), "label": pl.String(), "score": pl.Float32()}
    blank = pl.DataFrame(schema=schema | {"p_value": pl.Float64(), "p_adjusted": pl.Float64()})
    yield blank.insert_column(0, pl.Series("query", [], pl.String))
    for at, query in enumerate(asked.values() if isinstance(asked, dict) else asked):
        found = blank.drop("query").clear(1) if rows.missing is not None and at in rows.missing else tested(query)
        yield found.select(pl.repeat(rows.names[0][at], len(found)).alias("query"), pl.all())
        if report:
            report(at + 1, len(rows))


def _cases(measure: Measure, names: list[str], given: list[Any]) -> dict[str, Any] | None:
    """The cases in the arguments, if those are phenopackets."""
    files = [isinstance(each, dict) for each in given]
    if any(files) and not all(files):
        raise OptionError("Give either phenopackets or concepts, not both.")
    return None if not any(files) else given[0] if len(given) == 1 else read_phenopackets(names, measure.ontology)


def _rows(measure: Measure, asked: Any) -> Side:
    """A case with nothing present, such as a healthy relative, keeps an empty row."""
    cases = asked.items() if isinstance(asked, dict) else []
    if empty := [name for name, case in cases if isinstance(case, Findings) and not case.present]:
        measure.side({name: case for name, case in cases if name not in empty})  # any other fault is still an error
        _notes.warning("Cases with no finding present, which get no score: %s.", listing(empty))
    return measure.side(asked, "nan" if empty else None)
