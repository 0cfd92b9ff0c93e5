"""Gather the sentences that mention a term through the MediaWiki API, as API:Etiquette asks a client to."""

from __future__ import annotations

import json
import os
import re
import time
import zlib
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from importlib.metadata import version
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from ontolike.errors import FileError, OptionError
from ontolike.kernels.threads import Progress
from ontolike.readers.corpus import Corpus

API = "https://en.wikipedia.org/w/api.php"

_MOST_REQUESTS = 60  # for one term; a whole article takes a request of its own
_ENOUGH, _MOST_FROM_A_PAGE = 300, 25  # sentences
_TRIES, _LONGEST_WAIT = 5, 120  # seconds
_MOST_BYTES = 32 << 20  # of one answer
_BUSY = {429, 500, 502, 503, 504}


def gather(term: str, mention: re.Pattern[str], api: str = API, progress: Progress | None = None) -> list[str]:
    """One request at a time, following the API's continuation. Only the term is sent."""
    if not re.match(r"https?://", api):
        raise OptionError(f"{api!r} is no address of a MediaWiki API. Give one such as {API}.")
    phrase = " ".join(re.sub(r'["\\]', " ", term).split())
    query = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5", "generator": "search"}
    query |= {"gsrsearch": f'"{phrase}"', "gsrnamespace": "0", "gsrlimit": "20"}
    query |= {"prop": "extracts", "explaintext": "1", "exsectionformat": "plain"}
    sentences: dict[str, None] = {}
    resume: dict[str, str] = {}
    for done in range(1, _MOST_REQUESTS + 1):
        answer = _ask(f"{api}{'&' if '?' in api else '?'}{urlencode(query | resume)}", api)
        pages = answer.get("query", {}).get("pages", [])
        for page in pages.values() if isinstance(pages, dict) else pages:
            found = list(filter(mention.search, Corpus.of([("", page.get("extract") or "")])))
            sentences |= dict.fromkeys(found[:_MOST_FROM_A_PAGE])
        if progress:
            progress(done, _MOST_REQUESTS)
        resume = answer.get("continue") or {}
        if not resume or len(sentences) >= _ENOUGH:
            break
    return list(sentences)


def _ask(url: str, api: str) -> dict[str, Any]:
    contact = " ".join(os.environ.get("ONTOLIKE_CONTACT", "").split()) or "ontology placement tool"
    agent = f"ontolike/{version('ontolike')} ({contact.encode('ascii', 'replace').decode()}) Python-urllib"
    request = Request(url, headers={"User-Agent": agent, "Accept-Encoding": "gzip"})
    for attempt in range(_TRIES):
        try:
            with urlopen(request, timeout=60) as response:
                headers, body = response.headers, response.read(_MOST_BYTES)
            if headers.get("Content-Encoding") == "gzip":
                body = zlib.decompressobj(wbits=31).decompress(body, _MOST_BYTES)
            answer = json.loads(body)
            error = answer.get("error")
        except HTTPError as refusal:
            with refusal:
                if refusal.code not in _BUSY:
                    advice = "Check the address, and set ONTOLIKE_CONTACT to your e-mail address."
                    raise FileError(f"{api} answered {refusal.code} {refusal.reason}. {advice}") from None
                headers = refusal.headers
        except (OSError, HTTPException) as failure:
            raise FileError(f"Cannot reach {api}: {getattr(failure, 'reason', failure)}. Check the network.") from None
        except (ValueError, AttributeError, zlib.error):
            raise FileError(f"{api} did not answer as a MediaWiki API does. Check the address.") from None
        else:
            if not error:
                return answer
            if error.get("code") not in ("maxlag", "ratelimited"):
                raise FileError(f"{api} refused the search: {error.get('info') or error.get('code')}")
        wait = _asked_wait(headers.get("Retry-After"), 5 * 2**attempt)
        if wait > _LONGEST_WAIT or attempt == _TRIES - 1:
            break
        time.sleep(wait)
    raise FileError(f"{api} is busy, and asks to be left alone for now. Try again later.")


def _asked_wait(header: str | None, otherwise: float) -> float:
    """Retry-After holds seconds or a date."""
    if header and header.strip().isdecimal():
        return float(header)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(header or "").timestamp() - time.time())
    return otherwise
