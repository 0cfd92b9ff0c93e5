from typing import Annotated

from typer import Argument, Option

from ontolike.cli.exports import OF_PAIRS, write_pairs
from ontolike.cli.flags import Excluded, Items, Scoring, Source, grouped
from ontolike.cli.output import Output, printable
from ontolike.cli.things import one_thing, read_pairs, thing, things
from ontolike.errors import AmbiguousName, OptionError, UnknownName
from ontolike.measures.explanation import Explanation
from ontolike.measures.measure import Measure


@grouped
def command(
    source: Source,
    items: Items,
    scoring: Scoring,
    output: Output,
    names: Annotated[
        list[str] | None, Argument(metavar="A B", help="Concepts, items, phenopackets, or sets such as X,Y,Z.")
    ] = None,
    pairs: Annotated[str | None, Option(metavar="FILE", help="A table with a pair in each row.")] = None,
    explain: Annotated[bool, Option("--explain", help="Say why.")] = False,
    excluded: Excluded = None,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Draw their ancestors, as .png, .svg, .pdf or .html.")
    ] = None,
) -> None:
    """Score two concepts, items or sets, or a file of pairs."""
    if len(names or []) != (0 if pairs else 2):
        raise OptionError("Give two things to compare, or --pairs FILE. Put a label with spaces in quotes.")
    if pairs and (excluded or plot):
        raise OptionError("--excluded and --plot go with one pair. Give A and B in place of --pairs.")
    measure = scoring.open(source, items, lambda _: "likelihood" if excluded else None)
    if pairs:
        _compare_file(measure, pairs, explain, output)
        return
    a, b = (one_thing(measure, name) for name in names or [])
    a = measure.case(a, [thing(measure, name) for name in excluded or []])
    if plot:
        from ontolike.analysis.ancestor_graph import ancestor_graph

        ancestor_graph(measure, a, b, plot)
    if explain:
        why = measure.explain(a, b)
        output.text(why.to_json() if output.is_json else printable(str(why)))
        return
    row: dict[str, object] = {}
    sides = measure.side([a]), measure.side([b])
    for end, side in zip(("subject", "object"), sides, strict=True):
        (id,), (label,) = side.names
        row |= {f"{end}_id": id, f"{end}_label": label or None}
    row["score"] = float(measure.pairs(*sides)[0])
    if output.format in OF_PAIRS:
        import polars as pl

        write_pairs(output, measure, [pl.DataFrame([row])])
    else:
        output.records([row])


def _compare_file(measure: Measure, path: str, explain: bool, output: Output) -> None:
    import polars as pl

    rows = read_pairs(measure, path)
    left, right = things(measure, rows["a"]), things(measure, rows["b"])
    try:
        sides = measure.side(left), measure.side(right)
    except (UnknownName, AmbiguousName) as error:
        raise type(error)(f"{rows['file'][0]}:{rows['line'][error.position]}: {error}") from None
    if explain:
        known = [measure.operands.knows(a) and measure.operands.knows(b) for a, b in zip(left, right, strict=True)]
        whys = [
            measure.explain(a, b) if scored else Explanation(a=a, b=b, score=None)
            for a, b, scored in zip(left, right, known, strict=True)
        ]
        if output.is_json:
            output.document([why.to_dict() for why in whys])
        else:
            output.text(printable("\n\n".join(map(str, whys))))
        return
    named = [
        side.table.select(pl.all().name.prefix(end)) for end, side in zip(("subject_", "object_"), sides, strict=True)
    ]
    write_pairs(output, measure, [named[0].hstack(named[1]).with_columns(score=measure.pairs(*sides))])
