"""One limit on nesting for every syntax, checked before a parser can recurse into it."""

import json
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ontolike.errors import FileError

MOST_NESTING = 100  # low enough for a parser that takes seven Python frames a level


def too_deep(where: str) -> FileError:
    return FileError(f"{where} nests past the limit of {MOST_NESTING} levels. Give the inner parts names of their own.")


def parse_json(data: bytes, name: str, each_object: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    unquoted = re.sub(rb'"(?:[^"\\\n]++|\\.)*+"?', b"", data)
    steps = unquoted.translate(bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"), bytes(set(range(256)) - set(b"[{]}")))
    if np.cumsum(np.frombuffer(steps, np.int8), dtype=np.int32).max(initial=0) > MOST_NESTING:
        raise too_deep(name)
    try:
        return json.loads(data, object_hook=each_object, parse_int=float)
    except json.JSONDecodeError as error:
        advice = (
            "Correct that line" if error.doc[error.pos :].count("\n") > 1 else "If it is cut off, download it again"
        )
        raise FileError(f"{name}:{error.lineno} is not valid JSON ({error.msg}). {advice}.") from None
