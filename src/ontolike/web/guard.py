"""What every request must pass: its host name, origin, credentials, rate and size."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontolike.web import limits

LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::[0-9]+)?")
_SURVEY = re.compile(r"/s/([\w-]+)(?:/|$)", re.ASCII)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_REFUSAL = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    '<title>ontolike</title><body style="font:17px/1.5 system-ui,sans-serif;max-width:30em;margin:20vh auto;'
    'padding:0 1em;color-scheme:light dark"><h1 style="font-size:1.3em">This page cannot be opened</h1><p>{}</p>'
)


@dataclass(frozen=True)
class Access:
    token: str
    address: str  # at which others reach the server, without a closing slash
    hosts: frozenset[str] = LOOPBACK  # the names that it answers to, besides that of `address`
    tickets: set[str] = field(default_factory=set)

    def ticket(self) -> str:
        """A stand-in for the token that works once, for a browser's command line, which other users can read."""
        self.tickets.add(ticket := secrets.token_hex(24))
        return ticket

    @property
    def is_local(self) -> bool:
        return urlsplit(self.address).hostname in LOOPBACK


class Guard:
    def __init__(self, app: ASGIApp, access: Access, is_survey: Callable[[str], bool]) -> None:
        self.app, self.access, self.is_survey = app, access, is_survey
        self.hosts = access.hosts | {urlsplit(access.address).hostname}
        self.rate = limits.Rate(limits.REQUESTS_OF_ADDRESS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return None
        request, cookie = Request(scope, receive), None

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if cookie:
                    headers.append("Set-Cookie", cookie)
            await send(message)

        try:
            self._check_source(request)
            owner = self._is_owner(request)
            self.rate.count((owner, request.client and request.client.host))
            body = await _body(request, limits.OWNER_BYTES if owner else limits.RESPONDENT_BYTES)
        except HTTPException as error:
            return await refusal(request, error)(scope, receive, sending)
        except ClientDisconnect:
            return None
        if owner and "token" in request.query_params:
            secure = "; Secure" * request.url.is_secure
            cookie = f"{_cookie_name(request)}={self.access.token}; Path=/; HttpOnly; SameSite=Strict{secure}"
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receiving() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, receiving, sending)

    def _check_source(self, request: Request) -> None:
        """A foreign host name is how DNS rebinding shows, and a foreign origin how another site's script does."""
        headers = request.headers
        host = headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        arrived_at = (request.scope.get("server") or [None])[0]
        if not match or (match[1] or match[2]) not in {*self.hosts, arrived_at}:
            raise HTTPException(403, "This server does not answer to that host name. Start it with --public-url.")
        own = headers.get("origin", self.access.address).lower() in (
            f"{request.scope['scheme']}://{host}",
            self.access.address,
        )
        # A link from elsewhere may open a page. Browsers send no Origin with an image or a script.
        opens_page = headers.get("sec-fetch-dest") == "document" and request.method == "GET"
        if not own or (headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not opens_page):
            raise HTTPException(403, "Requests from other sites are refused.")

    def _is_owner(self, request: Request) -> bool:
        """False for the holder of a survey's link, within that survey. Anyone else is refused."""
        if match := _SURVEY.match(request.scope["path"]):
            if not self.is_survey(match[1]):
                raise HTTPException(403, "There is no survey at this link. Ask whoever sent it for the whole link.")
            return False
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        offered = (
            request.query_params.get("token")
            or (bearer if scheme.lower() == "bearer" else "")
            or request.cookies.get(_cookie_name(request), "")
        )
        if offered in self.access.tickets:
            self.access.tickets.remove(offered)
        elif not secrets.compare_digest(offered.encode(errors="replace"), self.access.token.encode()):
            fault = "Open the link that ontolike serve printed when it last started. It ends in ?token=."
            raise HTTPException(401, fault, {"WWW-Authenticate": "Bearer"})
        return True


def refusal(request: Request, error: HTTPException) -> Response:
    """A page for a person, and JSON for a program."""
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    headers = {**(error.headers or {}), "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return HTMLResponse(_REFUSAL.format(escape(error.detail)), error.status_code, headers)


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of a host."""
    return f"ontolike-{(request.scope.get('server') or [0, 0])[1]}"


async def _body(request: Request, most: int) -> bytes:
    too_large = HTTPException(413, f"A request may hold {most >> 10:,} kB. Send less at a time.")
    stated = request.headers.get("content-length", "")
    if stated.isdecimal() and float(stated) > most:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)
