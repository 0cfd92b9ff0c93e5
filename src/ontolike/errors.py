"""The errors that a user's input can cause. Each message names the cause and what to do."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral


class Error(Exception):
    """The base of every error that ontolike raises on purpose."""

    def __str__(self) -> str:
        # KeyError, a base of UnknownName, would put the message in quotes.
        return str(self.args[0]) if self.args else ""


class FileError(Error):
    """A file is missing, damaged, past a limit or not in the format expected."""


class UnknownName(Error, KeyError):
    """No concept or item answers to a name."""

    position = 0  # of the name, where it came in a list


class AmbiguousName(Error, LookupError):
    """Several concepts or items answer to a name."""

    position = 0


class OptionError(Error, ValueError):
    """An argument has a value that cannot be used."""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Join names for a message, and count those past the first few."""
    shown = [str(name) for name in names]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def not_one_of(kind: str, name: object, choices: Iterable[str]) -> OptionError:
    """The error for a name that is not among the choices."""
    from difflib import get_close_matches

    known = list(choices)
    close = get_close_matches(str(name), known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return OptionError(f"Unknown {kind} {name!r}.{hint} Choose from: {listing(known, 60) or 'none'}.")


def require_whole(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= (int(value) if most is None else most)):
        span = f"of at least {least}" if most is None else f"from {least} to {most:,}"
        raise OptionError(f"{name} must be a whole number {span}, not {value!r}.")


@contextmanager
def blaming(row: Mapping[str, object]) -> Iterator[None]:
    """Put the `file` and `line` of a table's row before any error."""
    try:
        yield
    except Error as error:
        raise FileError(f"{row['file']}:{row['line']}: {error}") from None
