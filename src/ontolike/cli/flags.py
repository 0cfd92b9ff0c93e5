"""The flags that verbs share, in groups. A verb takes a group as one parameter."""

import json
import logging
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from ontolike.cli.output import Output
from ontolike.cli.overwriting import protect
from ontolike.errors import OptionError, require_whole
from ontolike.kernels.threads import THREADS
from ontolike.measures.combiners import COMBINERS
from ontolike.measures.making import measure
from ontolike.measures.measure import Measure
from ontolike.model.annotations import Annotations
from ontolike.model.ontology import Ontology
from ontolike.model.queries import Frame
from ontolike.readers.ahead import ahead
from ontolike.readers.annotations import read_annotations
from ontolike.readers.load import load

_notes = logging.getLogger("ontolike")

Limit = Annotated[float | None, Option("--min-score", help="Keep scores this high; for a distance, this low.")]
Excluded = Annotated[
    list[str] | None, Option(metavar="CONCEPTS", help="Findings that were looked for and are absent, for likelihood.")
]
Samples = Annotated[int, Option(help="How many random samples a p-value rests on.")]
Seed = Annotated[int, Option(help="Of the random numbers.")]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Offer each field of the command's dataclass parameters as a flag."""
    parameters = signature(command).parameters.values()
    groups: dict[str, Any] = {each.name: each.annotation for each in parameters if is_dataclass(each.annotation)}
    flags = [
        flag.replace(kind=Parameter.KEYWORD_ONLY)
        for each in parameters
        for flag in (signature(each.annotation).parameters.values() if each.name in groups else [each])
    ]

    @wraps(command)
    def with_flags(**given: Any) -> None:
        protect(given)
        made = {name: group(*(given.pop(field.name) for field in fields(group))) for name, group in groups.items()}
        command(**made, **given)

    vars(with_flags)["__signature__"] = signature(command).replace(parameters=flags)
    with_flags.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return with_flags


@dataclass
class Source:
    inputs: Annotated[
        list[str] | None, Option("-i", "--input", metavar="ONTOLOGY", help="A file, folder or archive; or example.")
    ] = None
    relations: Annotated[
        list[str] | None, Option("-p", "--relations", metavar="LIST", help="Those of the hierarchy. [default: is_a]")
    ] = None
    language: Annotated[str, Option(help="Of labels and definitions.")] = "en"
    reason: Annotated[bool | None, Option(help="Infer the hierarchy. [default: for OWL]", show_default=False)] = None
    strict: Annotated[bool, Option("--strict", help="Refuse files that need repairs.")] = False
    threads: Annotated[int | None, Option("-j", "--threads", help="[default: all cores]")] = None

    def __post_init__(self) -> None:
        if self.threads is not None:
            require_whole("threads", self.threads)
            os.environ.update(dict.fromkeys([THREADS, "POLARS_MAX_THREADS"], str(self.threads)))

    def open(self) -> Ontology:
        if not self.inputs:
            raise OptionError("Name an ontology with -i, or try -i example.")
        return load(
            self.inputs, relations=self.relations, language=self.language, reason=self.reason, strict=self.strict
        )


@dataclass
class Items:
    annotations: Annotated[
        list[str] | None,
        Option("-g", "--annotations", metavar="FILE", help="GAF, HPOA, phenopackets, or a table of item and concept."),
    ] = None
    aspect: Annotated[str | None, Option(help="For GO: P, F, C or all. For HPOA: the rows to read. [default: P]")] = (
        None
    )
    prefix: Annotated[list[str] | None, Option(help="Keep items with this id prefix, such as OMIM.")] = None
    exclude_evidence: Annotated[list[str] | None, Option(help="Leave out these evidence codes, such as IEA.")] = None

    def __post_init__(self) -> None:
        self._files = [ahead(path) for path in self.annotations or []]

    def open(self, ontology: Ontology, source: Source) -> Annotations | None:
        if not self.annotations:
            if self.aspect or self.prefix or self.exclude_evidence:
                raise OptionError("--aspect, --prefix and --exclude-evidence filter annotations. Name those with -g.")
            return None
        annotations = read_annotations(
            list(self._files),
            ontology,
            prefix=self.prefix,
            aspect=self.aspect,
            exclude_evidence=self.exclude_evidence,
            strict=source.strict,
        )
        if annotations.aspect:
            _notes.info("Items are compared within the aspect %s.", annotations.aspect)
        return annotations


@dataclass
class Scoring:
    measure: Annotated[
        str | None, Option("-m", "--measure", help="One of `ontolike info --measures`, or a model. [default: lin]")
    ] = None
    ic: Annotated[str | None, Option(help="An intrinsic model, or a file. [default: the annotations, or seco]")] = None
    combine: Annotated[str, Option(help=f"For sets: {', '.join(COMBINERS)}.")] = "bma"
    log_base: Annotated[float, Option(help="Of IC. [default: e]", show_default=False)] = math.e
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="An option of the measure, such as weights.part_of=0.5.")
    ] = None
    unknown: Annotated[str, Option(help="error, or nan to keep the row of an unknown name.")] = "error"
    provenance: Annotated[
        str | None, Option(metavar="FILE", help="Save the releases and settings behind the scores, as JSON.")
    ] = None
    rater: Annotated[str | None, Option(help="Use this person's measure from a group's model.")] = None
    task: Annotated[str | None, Option(help="Use their measure for this task.")] = None

    def open(self, source: Source, items: Items, default: Callable[[Annotations], str | None] | None = None) -> Measure:
        """`default` may choose a measure for the annotations, where the user has named none."""
        ontology = source.open()
        annotations = items.open(ontology, source)
        made = measure(
            ontology,
            self.measure or (default and annotations is not None and default(annotations)) or "lin",
            ic=self.ic,
            annotations=annotations,
            combine=self.combine,
            log_base=self.log_base,
            unknown=self.unknown,
            rater=self.rater,
            task=self.task,
            **self._options(),
        )
        if self.provenance:
            Output(self.provenance, "json").document(made.provenance)
        return made

    def _options(self) -> dict[str, Any]:
        options: dict[str, Any] = {}
        for name, text in assignments("--option", self.option):
            outer, dot, inner = name.partition(".")
            outer = outer.replace("-", "_")
            if outer in signature(measure).parameters:
                raise OptionError(f"{outer} is not an option of the measure. See --help for its own flag.")
            try:
                value = json.loads(text)
            except ValueError:
                value = text
            earlier = options.get(outer)
            options[outer] = (earlier if isinstance(earlier, dict) else {}) | {inner: value} if dot else value
        return options


def assignments(flag: str, given: list[str] | None) -> list[tuple[str, str]]:
    """The name and value of each NAME=VALUE."""
    for text in given or []:
        if "=" not in text.strip(" ="):
            raise OptionError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return [(name.strip(), value.strip()) for name, _, value in (text.partition("=") for text in given or [])]


def frame_of(where: list[str] | None) -> Frame | None:
    values = assignments("--where", where)
    return Frame({name: [value for other, value in values if other == name] for name, _ in values}) if values else None
