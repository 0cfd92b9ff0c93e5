"""The parameters and answers that several routes share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, Path, Query, Request, Response
from pydantic import Field

from ontolike.export.sheets import delimited
from ontolike.model.ontology import Concept, Ontology
from ontolike.readers.documents import Document
from ontolike.web import limits

Name = Annotated[str, Field(max_length=limits.NAME)]
Named = Annotated[str, Query(max_length=limits.NAME, description="A concept's id, label or exact synonym.")]
MeasureName = Annotated[str | None, Query(max_length=limits.NAME, description="One of those in /api/workbench.")]
K = Annotated[int, Query(ge=1, le=limits.K)]
Id = Annotated[int, Path(ge=0, lt=1 << 62)]
Rating = Annotated[int, Field(ge=1, le=5, strict=True, description="From 1, no similarity, to 5, identical.")]
Sheet = Literal["csv", "tsv"]

# For openapi_extra, on a route that takes an Upload.
FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string"}}}}}


@dataclass(frozen=True)
class Link:
    id: str
    label: str

    @classmethod
    def to(cls, concept: Concept) -> "Link":
        return cls(concept.id, concept.label or concept.id)

    @classmethod
    def stored(cls, ontology: Ontology, id: str) -> "Link":
        """An id from the store may be of another release."""
        return cls(id, ontology[id].label or id) if ontology.names.ids.find(id) else cls(id, id)


async def _upload(
    request: Request,
    title: Annotated[str, Query(max_length=255, description="For messages. Its ending tells the format.")] = "The file",
) -> Document:
    return Document.holding(title, await request.body())


Upload = Annotated[Document, Depends(_upload)]


def attachment(name: str, text: str, media_type: str = "text/plain") -> Response:
    """`name` is ours, and never a user's."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text.encode(errors="backslashreplace"), headers=headers, media_type=media_type)


def table(name: str, format: Sheet, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> Response:
    media_type = "text/csv" if format == "csv" else "text/tab-separated-values"
    return attachment(f"{name}.{format}", delimited([header, *rows], format), media_type)
