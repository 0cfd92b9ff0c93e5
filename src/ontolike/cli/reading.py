"""The flags of the verbs that read text."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from ontolike.readers.corpus import Corpus

Names = Annotated[str | None, Option(metavar="FILE", help="A table of proper names and their concepts.")]
Embeddings = Annotated[
    str | None, Option(metavar="MODEL", help="A model's name or folder, or none. [default: one, if installed]")
]


@dataclass
class Reading:
    corpus: Annotated[
        list[str] | None, Option(metavar="PATH", help="Text, Markdown, HTML or JSON Lines; a folder or an archive.")
    ] = None
    corrections: Annotated[str | None, Option(metavar="FILE", help="Edited JSON that overrides the analysis.")] = None
    store: Annotated[str | None, Option(metavar="FILE", help="Keeps parsed sentences. [default: in the cache]")] = None

    def open(self) -> "Corpus | None":
        from ontolike.readers.corpus import read_corpus

        return read_corpus(list(map(Path, self.corpus))) if self.corpus else None

    @property
    def options(self) -> dict[str, Any]:
        return {"corrections": self.corrections, "store": self.store}


def model(flag: str | None) -> bool | str | None:
    return False if flag and flag.lower() == "none" else flag
