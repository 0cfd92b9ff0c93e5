"""The flags of the verbs that read text."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from ontolike.readers.corpus import Corpus

Examples = Annotated[str | None, Option(metavar="FILE", help="A table of label, definition and parent.")]
Ids = Annotated[str | None, Option(metavar="RANGE", help="For new concepts, as in MY:0001000-MY:0001999.")]
Embeddings = Annotated[
    str | None, Option(metavar="MODEL", help="A model's name or folder, or none. [default: one, if installed]")
]


@dataclass
class Reading:
    corpus: Annotated[
        list[str] | None, Option(metavar="PATH", help="Text, Markdown, HTML or JSON Lines; a folder or an archive.")
    ] = None
    names: Annotated[str | None, Option(metavar="FILE", help="A table of proper names and their concepts.")] = None
    corrections: Annotated[str | None, Option(metavar="FILE", help="Edited JSON that overrides the analysis.")] = None
    store: Annotated[str | None, Option(metavar="FILE", help="Keeps parsed sentences. [default: in the cache]")] = None

    def open(self) -> "Corpus | None":
        from ontolike.readers.corpus import read_corpus

        return read_corpus(list(map(Path, self.corpus))) if self.corpus else None

    @property
    def options(self) -> dict[str, Any]:
        return {"names": self.names, "corrections": self.corrections, "store": self.store}


def sentence_model(flag: str | None) -> bool | str | None:
    return False if flag and flag.lower() == "none" else flag
