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


def refuse_deep_brackets(data: bytes, opening: bytes, closing: bytes, name: str, *, width: int = 1) -> None:
    """Brackets within double quotes do not count. A bracket is `width` signs long."""
    unquoted = re.sub(rb'"(?:[^"\\\n]++|\\.)*+"?', b"", data)
    others = bytes(set(range(256)) - set(opening + closing))
    steps = unquoted.translate(
        bytes.maketrans(opening + closing, b"\x01" * len(opening) + b"\xff" * len(closing)), others
    )
    depth = np.cumsum(np.frombuffer(steps, np.int8), dtype=np.int32)
    if (depth - np.minimum.accumulate(depth).clip(max=0)).max(initial=0) > MOST_NESTING * width:
        raise too_deep(name)


def parse_json(data: bytes, name: str, each_object: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    refuse_deep_brackets(data, b"[{", b"]}", name)
    try:
        return json.loads(data, object_hook=each_object, parse_int=float)
    except json.JSONDecodeError as error:
        advice = (
            "Correct that line" if error.doc[error.pos :].count("\n") > 1 else "If it is cut off, download it again"
        )
        raise FileError(f"{name}:{error.lineno} is not valid JSON ({error.msg}). {advice}.") from None
