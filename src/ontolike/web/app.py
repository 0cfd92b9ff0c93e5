"""The application: the API, the pages and their assets, behind the guard."""

import sqlite3
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

import ontolike
from ontolike.errors import Error, UnknownName
from ontolike.web.api import explore, general, mine, ranking, respond, review, surveys
from ontolike.web.guard import Guard, refusal
from ontolike.web.workbench import Workbench

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FOR_RESPONDENTS = ("common/", "respond/")
_BEYOND = "A survey's link reaches that survey alone."
_DESCRIPTION = (
    "Send the token as `Authorization: Bearer TOKEN` or `?token=`. Routes under `/s/{key}` need a survey's key instead."
    ' Every error is `{"detail": "what went wrong, and what to do"}`.'
)


def create_app(bench: Workbench) -> FastAPI:
    # FastAPI's own pages of documentation load scripts from other hosts.
    app = FastAPI(
        title="ontolike", version=ontolike.__version__, description=_DESCRIPTION, docs_url=None, redoc_url=None
    )
    app.state.workbench = bench
    app.add_middleware(Guard, access=bench.access, is_survey=bench.surveys.by_key.__contains__)
    for module in (general, explore, ranking, surveys, respond, mine, review):
        app.include_router(module.router)
    for kind in (Error, RequestValidationError, HTTPException, sqlite3.OperationalError):
        app.add_exception_handler(kind, _failure)
    _add_pages(app)
    _document_access(app)
    return app


def _add_pages(app: FastAPI) -> None:
    """Assets are read once, here, so that no request leads to the file system."""
    folder = Path(__file__).with_name("static")
    files = (file for file in folder.rglob("*") if file.suffix in _TYPES)
    assets = {file.relative_to(folder).as_posix(): (file.read_bytes(), _TYPES[file.suffix]) for file in files}

    @app.get("/static/{name:path}", include_in_schema=False)
    async def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404, "There is no such page.")
        return Response(assets[name][0], media_type=assets[name][1])

    @app.get("/", include_in_schema=False)
    async def workbench() -> Response:
        return await asset("index.html")

    @app.get("/s/{key}", include_in_schema=False)
    async def unclosed_link(key: str) -> Response:
        return RedirectResponse(f"{key}/")

    @app.get("/s/{key}/", include_in_schema=False)
    async def questionnaire() -> Response:
        return await asset("respond/index.html")

    @app.get("/s/{key}/static/{name:path}", include_in_schema=False)
    async def respondent_asset(name: str) -> Response:
        if name not in assets or not name.startswith(_FOR_RESPONDENTS):
            raise HTTPException(403, _BEYOND)
        return await asset(name)


def _document_access(app: FastAPI) -> None:
    describe = app.openapi

    def openapi() -> dict[str, Any]:
        schema = describe()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        detail = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
        schema["components"]["schemas"]["HTTPValidationError"] = detail
        schema["components"]["schemas"].pop("ValidationError", None)
        return schema | {"security": [{"token": []}]}

    app.openapi = openapi  # type: ignore[method-assign]


async def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        beyond_survey = error.status_code in (404, 405) and "route" not in request.scope and "/s/" in request.url.path
        fault = HTTPException(403, _BEYOND) if beyond_survey else error
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:])) or "The request"
        fault = HTTPException(422, f"{where}: {first['msg']}.")
    elif isinstance(error, sqlite3.OperationalError):
        fault = HTTPException(503, f"Nothing was saved, because the database says: {error}. Try again shortly.")
    else:
        fault = HTTPException(404 if isinstance(error, UnknownName) else 422, str(error))
    return refusal(request, fault)
