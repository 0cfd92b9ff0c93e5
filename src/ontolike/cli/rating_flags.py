"""The flags that `study` and `fit` share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ontolike.cli.flags import assignments
from ontolike.errors import OptionError
from ontolike.model.ontology import Ontology

if TYPE_CHECKING:
    from ontolike.readers.ratings import Ratings


@dataclass
class RatingFiles:
    files: Annotated[list[str], Argument(metavar="RATINGS...", help="Tables of ratings, or filled-in sheets.")]
    scale: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", help="The lowest and highest answers on offer.")
    ] = None
    pairs: Annotated[str | None, Option(metavar="FILE", help="The pairs that numbered questions ask about.")] = None
    rating: Annotated[str | None, Option(metavar="HEADING", help="The column to read, if that is unclear.")] = None
    answer: Annotated[list[str] | None, Option(metavar="TEXT=NUMBER", help="What an answer in words counts as.")] = None

    def open(self, ontology: Ontology) -> "Ratings":
        from ontolike.readers.ratings import read_ratings

        answers: dict[str, Any] = dict(assignments("--answer", self.answer))
        return read_ratings(
            self.files, ontology, scale=self.scale, pairs=self.pairs, rating=self.rating, answers=answers
        )

    def protect(self, *outputs: str | None) -> None:
        """Ratings cannot be made again, so no result may take their place."""
        from pathlib import Path

        given = {Path(file).expanduser().resolve() for file in (*self.files, self.pairs) if file}
        for output in outputs:
            if output and output != "-" and Path(output).expanduser().resolve() in given:
                raise OptionError(f"{output} is one of the tables to read. Name another file to write.")


@dataclass
class Learning:
    embedding: Annotated[
        bool | None, Option(help="Use sentence embeddings. [default: if the text extra is there]", show_default=False)
    ] = None
    embedding_model: Annotated[str | None, Option(metavar="MODEL", help="A model on the Hub, or a folder.")] = None
    measures: Annotated[str | None, Option(metavar="LIST", help="Those to use, in place of the usual ones.")] = None
    task: Annotated[str | None, Option(help="Use only the ratings for this task.")] = None
    clusters: Annotated[int | None, Option(help="How many the paper's method makes. [default: by the ratings]")] = None

    @property
    def options(self) -> dict[str, Any]:
        return {
            "embedding": self.embedding is not False and (self.embedding_model or self.embedding),
            "measures": self.measures and self.measures.replace(",", " ").split(),
            "task": self.task,
            "clusters": self.clusters,
        }
