"""No command writes over a file that it reads, or writes one file twice."""

import os
from collections.abc import Mapping
from typing import Any

from ontolike.errors import OptionError

# Parameters of the verbs.
_REPLACED = ("output", "provenance", "figures", "plot", "heat_map", "map")
_ADDED_TO = ("apply", "database")
_UPDATED = ("start",)  # `fit -m mine.json -o mine.json` adapts a model in place


def protect(given: Mapping[str, Any]) -> None:
    """From the values of a verb's parameters."""
    named = [
        (flag, os.path.expanduser(text))  # noqa: PTH111 (Path refuses a label that starts with a tilde)
        for flag, value in given.items()
        for text in (value if isinstance(value, list | tuple) else [value])
        if isinstance(text, str) and text != "-" and flag not in _UPDATED
    ]
    for flag, target in (each for each in named if each[0] in _REPLACED):
        for other, path in named:
            if other != flag and _same_file(target, path, written=other in _REPLACED + _ADDED_TO):
                raise OptionError(f"Writing {target} would overwrite a file that this command uses. Name another.")


def _same_file(target: str, path: str, *, written: bool) -> bool:
    try:
        return os.path.samefile(target, path) and os.path.isfile(target)  # noqa: PTH113, PTH121
    except OSError:
        return written and os.path.realpath(target) == os.path.realpath(path)
