from typing import Annotated, Any

from typer import Argument, Option

from ontolike.cli.flags import Items, Source, grouped
from ontolike.cli.frame_view import frame_rows
from ontolike.cli.output import Output, printable
from ontolike.measures import catalogue
from ontolike.measures.explanation import Explanation
from ontolike.model.annotations import Annotations
from ontolike.model.ontology import Concept, Ontology

_MOST_LISTED = 20


@grouped
def command(
    source: Source,
    items: Items,
    output: Output,
    concept: Annotated[str | None, Argument(metavar="[CONCEPT]", help="Or an annotated item, or a word.")] = None,
    measures: Annotated[bool, Option("--measures", help="List the catalogue.")] = False,
) -> None:
    """Describe an ontology and what was repaired in it, one concept, or the measures."""
    if measures:
        output.records(
            [
                {"measure": each.name, "range": each.range, "closer": each.closer, "formula": each.formula}
                | ({} if output.format == "table" else {"summary": each.summary, "citation": each.citation})
                for each in catalogue.records()
            ]
        )
        return
    ontology = source.open()
    annotations = items.open(ontology, source)
    if concept is None:
        facts = _summary(ontology, annotations, whole=output.is_json)
    elif annotations is not None and concept not in ontology and annotations.find(concept):
        facts = _item(annotations, concept)
    elif senses := ontology.bare_senses(concept):
        shown = [Concept(ontology, sense) for sense in senses]
        facts = {"word": concept, "senses": [{"id": each.id, "definition": each.definition} for each in shown]}
    else:
        facts = _concept(ontology[concept], whole=output.is_json)
    described = Explanation({key: value for key, value in facts.items() if output.is_json or value})
    output.text(described.to_json() if output.is_json else printable(str(described)))


def _summary(ontology: Ontology, annotations: Annotations | None, *, whole: bool) -> dict[str, Any]:
    hierarchy = ontology.hierarchy
    facts: dict[str, Any] = {
        "files": list(ontology.origin.files),
        "release": ontology.release,
        "concepts": len(ontology),
        "instances": int(ontology.is_instance.sum()),
        "relations": list(ontology.relations),
        "links": len(hierarchy.parents.items),
        "depth": int(hierarchy.depth.max()),
        "roots": _listed(ontology, hierarchy.roots.tolist(), whole=whole),
        "properties": _few(list(ontology.facts.properties), whole=whole),
    }
    reports = [ontology.report]
    if annotations is not None:
        facts |= {
            "items": len(annotations),
            "annotations": len(annotations.members.items),
            "aspect": annotations.aspect,
        }
        reports.append(annotations.report)
    findings = [finding for report in reports for finding in report.to_list()]
    if whole:
        return facts | {"report": findings}
    lines = {each["what"]: [f"{each['count']:,}", *each["examples"][:5]] for each in findings}
    return facts | {"report": lines or "nothing was repaired or skipped"}


def _concept(concept: Concept, *, whole: bool) -> dict[str, Any]:
    ontology, hierarchy = concept.ontology, concept.ontology.hierarchy
    return {
        "id": concept.id,
        "label": concept.label,
        "definition": concept.definition,
        "synonyms": list(concept.synonyms),
        "other_ids": list(concept.other_ids),
        "depth": int(hierarchy.depth[concept.number]),
        "parents": _listed(ontology, hierarchy.parents[concept.number].tolist(), whole=whole),
        "children": _listed(ontology, hierarchy.children[concept.number].tolist(), whole=whole),
        "frame": frame_rows(concept),
    }


def _item(annotations: Annotations, name: str) -> dict[str, Any]:
    rows = [
        {"concept": each.concept, "label": annotations.ontology[each.concept].label}
        | {key: value for key, value in each._asdict().items() if value}
        for each in annotations.details(name)
    ]
    id = annotations.rows.ids[annotations.number(name)]
    return {"id": id, "label": annotations.label(name), "aliases": annotations.aliases(name), "annotations": rows}


def _listed(ontology: Ontology, concepts: list[int], *, whole: bool) -> list[str]:
    """Ids for a program; for a person, a few with their labels."""
    return _few([ontology.names.ids[each] if whole else ontology.names.show(each) for each in concepts], whole=whole)


def _few(names: list[str], *, whole: bool) -> list[str]:
    rest = len(names) - _MOST_LISTED
    return names if whole or rest <= 0 else [*names[:_MOST_LISTED], f"and {rest:,} more"]
