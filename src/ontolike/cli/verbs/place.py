import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ontolike.cli.flags import Source, frame_of, grouped
from ontolike.cli.output import Output, printable
from ontolike.cli.progress import progress
from ontolike.cli.text_flags import Embeddings, Examples, Ids, Reading, sentence_model
from ontolike.errors import OptionError, listing
from ontolike.model.additions import Addition
from ontolike.model.ontology import Ontology

if TYPE_CHECKING:
    from ontolike.placement.proposals import Proposal

_EXPORTS = {"robot": "robot", "kgcl": "kgcl", "obo": "obo", "turtle": "turtle", "ttl": "turtle"}
_HEADER = ["term", "sense", "id", "label", "relation", "score", "recommended", "evidence", "definition"]
_notes = logging.getLogger("ontolike")


@dataclass
class Accepting:
    apply: Annotated[
        str | None, Option(metavar="FILE", help="Add what is recommended to this extension file, to load with -i.")
    ] = None
    ids: Ids = None
    parent: Annotated[str | None, Option(metavar="CONCEPT", help="Accept LABEL as a child of this concept.")] = None
    same_as: Annotated[str | None, Option(metavar="CONCEPT", help="Accept LABEL as a synonym of this concept.")] = None
    accept: Annotated[
        str | None, Option(metavar="FILE", help="An edited table of results: accept the rows marked recommended.")
    ] = None

    def decided(self, label: str | None, definition: str | None) -> list[Addition] | None:
        """What the user has settled already, so that nothing needs to be ranked."""
        if self.accept:
            from ontolike.placement.terms import read_decisions

            return read_decisions(self.accept)
        if not (target := self.parent or self.same_as):
            return None
        if not label or (self.parent and self.same_as):
            raise OptionError("Give one label, and either --parent or --same-as.")
        return [Addition(label, target, "child" if self.parent else "same", definition)]

    def deliver(self, ontology: Ontology, additions: list[Addition], output: Output) -> None:
        from ontolike.export.additions import export_additions
        from ontolike.export.extension import extend

        if self.apply:
            additions = extend(ontology, self.apply, additions, ids=self.ids)
            added = listing(f"{each.id or each.target} ({each.label})" for each in additions) or "nothing new"
            _notes.info("Added to %s: %s.", self.apply, printable(added))
        if output.format in _EXPORTS:
            output.text(export_additions(ontology, additions, _EXPORTS[output.format], ids=self.ids), end="")


@grouped
def command(
    source: Source,
    reading: Reading,
    accepting: Accepting,
    output: Output,
    label: Annotated[str | None, Argument(metavar="[LABEL]", help="The new term's name.")] = None,
    definition: Annotated[str | None, Option("-d", "--definition", help="Its definition.")] = None,
    where: Annotated[list[str] | None, Option(metavar="PROPERTY=VALUE", help="Its frame.")] = None,
    pos: Annotated[str | None, Option(help="Its part of speech: n, v, a or r.")] = None,
    terms: Annotated[str | None, Option(metavar="FILE", help="A table of label, definition and pos.")] = None,
    discover: Annotated[bool, Option("--discover", help="List the corpus's frequent terms that are missing.")] = False,
    wikipedia: Annotated[bool, Option("--wikipedia", help="Send each term to Wikipedia to gather sentences.")] = False,
    wikipedia_api: Annotated[str | None, Option(metavar="URL", help="Another MediaWiki's api.php.")] = None,
    examples: Examples = None,
    method: Annotated[str, Option(help="learned, or the paper's frame or ontosearch.")] = "learned",
    show_frame: Annotated[bool, Option("--show-frame", help="List the candidate frame instead of places.")] = False,
    embeddings: Embeddings = None,
    k: Annotated[int, Option("-k", help="How many places for each sense, or terms to discover.")] = 10,
) -> None:
    """Find where a new concept belongs. -O robot, kgcl, obo or turtle exports what is recommended."""
    from ontolike.export.extension import read_extension
    from ontolike.language import parsing
    from ontolike.placement.placer import placer
    from ontolike.placement.terms import Term

    if sum(map(bool, (label, terms, discover, accepting.accept))) != 1:
        raise OptionError("Give one of: a label, --terms FILE, --discover and --accept FILE.")
    if not label and (definition or where or pos):
        raise OptionError("--definition, --where and --pos describe one label. In a file of terms, use columns.")
    ontology, delivering = source.open(), accepting.apply or output.format in _EXPORTS
    if accepting.apply:
        read_extension(accepting.apply)
    if (decided := accepting.decided(label, definition)) is not None:
        if not delivering:
            raise OptionError("Say where accepted terms go: --apply FILE, or -O robot, kgcl, obo or turtle.")
        return accepting.deliver(ontology, decided, output)
    if show_frame:
        parsing.require()
    with progress("Placing") as report:
        options: dict[str, Any] = {"method": method, "embeddings": sentence_model(embeddings)} | reading.options
        wiki = wikipedia_api or wikipedia
        made = placer(ontology, reading.open(), examples, wikipedia=wiki, progress=report, **options)
        if discover and not delivering:
            return output.frames([made.discover(k)])
        asked: Any = [Term(label, definition, pos, frame_of(where))] if label else terms or made.discover(k)
        proposals = list(made.propose_all(asked, k, frames=show_frame))
    for each in proposals:
        if each.caution and (delivering or label):
            _notes.info(
                "Nothing is recommended for %s%s: %s.",
                printable(each.label),
                f", sense {each.sense}" * (each.share < 1),
                each.caution,
            )
    if delivering:
        accepting.deliver(ontology, [each.accept() for each in proposals if each.recommended], output)
    if output.format not in _EXPORTS:
        _show(proposals, output, show_frame)
    return None


def _show(proposals: "list[Proposal]", output: Output, frames: bool) -> None:
    if frames:
        header = ["term", "sense", "property", "value", "label", "count", "sentence"]
        rows = [
            (each.label, each.sense, it.property, it.value, it.label, it.count, it.sentences[0])
            for each in proposals
            for it in each.frame
        ]
        return output.records([dict(zip(header, row, strict=True)) for row in rows], header)
    # A saved table keeps the definition, so that it can be edited and handed to --accept.
    header = _HEADER[:-1] if output.format == "table" else _HEADER
    records = [
        {"term": each.label, "sense": each.sense, "definition": each.definition} | place
        for each in proposals
        for place in list(map(vars, each.places)) or [{"recommended": False, "evidence": each.caution}]
    ]
    return output.records([{name: record.get(name) for name in header} for record in records], header)
