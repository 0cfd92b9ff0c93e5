import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ontolike.cli.flags import Items, Samples, Scoring, Seed, Source, grouped
from ontolike.cli.output import Output
from ontolike.cli.things import argument, candidates, read_names, read_queries
from ontolike.errors import OptionError
from ontolike.measures.measure import Measure
from ontolike.readers.annotations import read_phenopackets

_notes = logging.getLogger("ontolike")


@grouped
def command(
    source: Source,
    items: Items,
    scoring: Scoring,
    output: Output,
    names: Annotated[
        list[str] | None,
        Argument(metavar="[FILE | NAME...]", help="A list, enriched terms with p-values, or phenopackets."),
    ] = None,
    under: Annotated[str | None, Option(metavar="CONCEPT", help="Take it and its descendants.")] = None,
    k: Annotated[int | None, Option("-k", help="The number of groups. [default: chosen by silhouette]")] = None,
    min_score: Annotated[float | None, Option(help="Instead, the score that joins a group.")] = None,
    summary: Annotated[bool, Option("--summary", help="Write a row a group: the reduced list.")] = False,
    heat_map: Annotated[
        str | None, Option("--heat-map", "--plot", metavar="FILE", help="Draw it, as .png, .svg, .pdf or .html.")
    ] = None,
    map: Annotated[str | None, Option(metavar="FILE", help="Draw a 2-D map.")] = None,
    cohesion: Annotated[
        bool, Option("--cohesion", help="Test whether the list is more alike than chance, and do not group it.")
    ] = False,
    groups: Annotated[str | None, Option(metavar="FILE", help="The same for rows of a group and its members.")] = None,
    among: Annotated[str | None, Option(metavar="FILE", help="What random groups are drawn from.")] = None,
    samples: Samples = 10_000,
    seed: Seed = 0,
) -> None:
    """Group concepts or items, and name a representative of each group."""
    from ontolike.analysis import clusters, significance
    from ontolike.analysis.pictures import format_of
    from ontolike.analysis.term_lists import read_list

    if sum(bool(each) for each in (names, under, groups)) > 1:
        raise OptionError("Give the list in one way: as arguments, by --under or by --groups.")
    if (cohesion or groups) and (k or min_score is not None or summary or heat_map or map):
        raise OptionError("--cohesion and --groups test groups as they are given. Drop the options that make groups.")
    for path in filter(None, (heat_map, map)):
        format_of(path)
    measure = scoring.open(source, items)
    if cohesion or groups:
        given = (
            read_queries(measure, groups)
            if groups
            else {"group": read_list(measure, _listed(measure, names, under), None)[0]}
        )
        pool = read_names(measure, among) if among else None
        output.frames([significance.cohesion(measure, given, pool, samples=samples, seed=seed)])
        return
    found = clusters.cluster(measure, _listed(measure, names, under), k, min_score=min_score)
    _notes.info("Clusters: %d.", found.provenance["clusters"])
    output.frames([found.groups() if summary else found])
    if heat_map:
        found.heat_map(heat_map)
    if map:
        found.map(map, seed=seed)


def _listed(measure: Measure, names: list[str] | None, under: str | None) -> Any:
    if not names:
        return candidates(measure, None, under)
    given = [argument(measure, name) for name in names]
    if any(isinstance(each, dict) for each in given):
        return given[0] if len(given) == 1 else read_phenopackets(names, measure.ontology)
    if len(given) > 1:
        return given
    only = given[0]
    if names[0] == "-" or not measure.operands.knows(only):
        return names[0] if names[0] == "-" else Path(names[0])
    return only if isinstance(only, list) else [only]
