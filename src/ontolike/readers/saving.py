"""Write files so that a kill or a full disk leaves what was there before."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ontolike.errors import FileError


@contextmanager
def saving(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Write to a path that a user has named. A link is followed, and a device or a pipe is written as it is."""
    target = Path(path).expanduser()
    with writing(path):
        special = target.exists() and not target.is_file()
        with target.open("wb") if special else whole_file(target.resolve()) as file:
            yield file


@contextmanager
def writing(name: object) -> Iterator[None]:
    """Turn a failure to write into a FileError. A reader that has had enough, such as `head`, is no failure."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"Cannot write {name}: {error.strerror or error}.") from None


@contextmanager
def whole_file(path: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all; if `durable`, even after a power cut."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(OSError):  # a private file stays private when it is replaced
                partial.chmod(path.stat().st_mode & 0o777)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
