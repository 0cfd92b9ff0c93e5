"""How alike are the concepts of an ontology? Start with `load` and `measure`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from ontolike.analysis.ancestor_graph import ancestor_graph as ancestor_graph
    from ontolike.analysis.clusters import cluster as cluster
    from ontolike.analysis.matching import match as match
    from ontolike.analysis.significance import cohesion as cohesion
    from ontolike.analysis.significance import p_values as p_values
    from ontolike.errors import AmbiguousName as AmbiguousName
    from ontolike.errors import Error as Error
    from ontolike.errors import FileError as FileError
    from ontolike.errors import OptionError as OptionError
    from ontolike.errors import UnknownName as UnknownName
    from ontolike.export.additions import export_additions as export_additions
    from ontolike.export.extension import extend as extend
    from ontolike.export.oak import oak_table as oak_table
    from ontolike.export.sssom import write_sssom as write_sssom
    from ontolike.language.analyser import analyze as analyze
    from ontolike.measures.learned.model import Model as Model
    from ontolike.measures.making import measure as measure
    from ontolike.measures.measure import Measure as Measure
    from ontolike.measures.metric import distances as distances
    from ontolike.measures.metric import neighbours as neighbours
    from ontolike.measures.record import define as define
    from ontolike.model.additions import Addition as Addition
    from ontolike.model.annotations import Annotations as Annotations
    from ontolike.model.findings import Findings as Findings
    from ontolike.model.ontology import Concept as Concept
    from ontolike.model.ontology import Ontology as Ontology
    from ontolike.model.queries import Frame as Frame
    from ontolike.model.queries import Text as Text
    from ontolike.model.words import Word as Word
    from ontolike.personal.fitting import fit as fit
    from ontolike.personal.study import Study as Study
    from ontolike.personal.study import study as study
    from ontolike.personal.survey import design_survey as design_survey
    from ontolike.placement.audit import audit as audit
    from ontolike.placement.placer import Placer as Placer
    from ontolike.placement.placer import placer as placer
    from ontolike.placement.proposals import Proposal as Proposal
    from ontolike.readers.annotations import read_annotations as read_annotations
    from ontolike.readers.annotations import read_phenopackets as read_phenopackets
    from ontolike.readers.corpus import read_corpus as read_corpus
    from ontolike.readers.load import load as load
    from ontolike.readers.ratings import Ratings as Ratings
    from ontolike.readers.ratings import read_ratings as read_ratings

# A module is imported when one of its names is first used, so that a small question pays only for what it needs.
_MODULES = {
    "analysis.ancestor_graph": ["ancestor_graph"],
    "analysis.clusters": ["cluster"],
    "analysis.matching": ["match"],
    "analysis.significance": ["cohesion", "p_values"],
    "errors": ["AmbiguousName", "Error", "FileError", "OptionError", "UnknownName"],
    "export.additions": ["export_additions"],
    "export.extension": ["extend"],
    "export.oak": ["oak_table"],
    "export.sssom": ["write_sssom"],
    "language.analyser": ["analyze"],
    "measures.learned.model": ["Model"],
    "measures.making": ["measure"],
    "measures.measure": ["Measure"],
    "measures.metric": ["distances", "neighbours"],
    "measures.record": ["define"],
    "model.additions": ["Addition"],
    "model.annotations": ["Annotations"],
    "model.findings": ["Findings"],
    "model.ontology": ["Concept", "Ontology"],
    "model.queries": ["Frame", "Text"],
    "model.words": ["Word"],
    "personal.fitting": ["fit"],
    "personal.study": ["Study", "study"],
    "personal.survey": ["design_survey"],
    "placement.audit": ["audit"],
    "placement.placer": ["Placer", "placer"],
    "placement.proposals": ["Proposal"],
    "readers.annotations": ["read_annotations", "read_phenopackets"],
    "readers.corpus": ["read_corpus"],
    "readers.load": ["load"],
    "readers.ratings": ["Ratings", "read_ratings"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontolike' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"ontolike.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
