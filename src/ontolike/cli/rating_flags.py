"""The flags that `study` and `fit` share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ontolike.cli.flags import assignments
from ontolike.cli.text_flags import Embeddings, sentence_model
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


@dataclass
class Learning:
    embeddings: Embeddings = None
    measures: Annotated[str | None, Option(metavar="LIST", help="Those to use, in place of the usual ones.")] = None
    task: Annotated[str | None, Option(help="Use only the ratings for this task.")] = None
    clusters: Annotated[int | None, Option(help="How many the paper's method makes. [default: by the ratings]")] = None

    @property
    def options(self) -> dict[str, Any]:
        return {
            "embeddings": sentence_model(self.embeddings),
            "measures": self.measures and self.measures.replace(",", " ").split(),
            "task": self.task,
            "clusters": self.clusters,
        }
