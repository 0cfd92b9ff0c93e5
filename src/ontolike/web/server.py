"""Listen on a port, and run the application on Uvicorn."""

import errno
import ipaddress
import re
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from ontolike.errors import OptionError
from ontolike.model.completion import complete
from ontolike.web.app import create_app
from ontolike.web.guard import LOOPBACK, Access
from ontolike.web.workbench import Workbench

USUAL_PORT = 8765  # the same on each start, so that the links of surveys last


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port, the usual one or else any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family, backlog=2048)
    except (OSError, OverflowError, UnicodeError, TypeError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return listen(host, 0)
        raise OptionError(f"Cannot listen on {host}: {error}. Choose another --host or --port.") from None


def addresses(listener: socket.socket, host: str, public: str | None) -> tuple[str, Access]:
    """The address for the owner's browser, and the access of everyone."""
    bound, port = listener.getsockname()[:2]
    everywhere = ipaddress.ip_address(bound).is_unspecified
    own = ("::1" if ":" in bound else "127.0.0.1") if everywhere else host.lower()
    shared = socket.gethostname().lower() if everywhere else own
    local, address = (f"http://{f'[{name}]' if ':' in name else name}:{port}" for name in (own, shared))
    if public and not re.fullmatch(r"https?://(\[[0-9a-f:.]+\]|[\w.-]+)(:\d+)?/?", public.lower()):
        raise OptionError(f"--public-url is an address without a path, such as https://example.org, not {public!r}.")
    return local, Access(secrets.token_hex(24), (public or address).lower().rstrip("/"), LOOPBACK | {own, shared})


def run(bench: Workbench, listener: socket.socket, ready: Callable[[], object]) -> None:
    """Until interrupted. Requests are not logged, since they hold tokens and findings."""
    app = create_app(bench)
    config = uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off", ws="none", server_header=False)
    config.timeout_graceful_shutdown, config.timeout_keep_alive = 3, 30
    # Asyncio sets this only where a socket names its protocol. Without it, a reply's body waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=_warm, args=(bench,), daemon=True).start()
    ready()
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _warm(bench: Workbench) -> None:
    """While the browser opens, so that the first keystroke finds its index."""
    complete(bench.ontology, "a")
