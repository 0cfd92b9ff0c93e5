"""The command line: take arguments, call the library, show the result."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import ontolike
from ontolike.errors import Error

# Each module of `verbs` is a verb. These come first in the help.
_ORDER = ["info", "compare", "matrix", "search"]


def main() -> None:
    """Set the process up for one command, and run it."""
    # Starting OpenBLAS's threads slows NumPy's import, and the kernels bring their own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    from ontolike.kernels.compiling import ledger

    ledger.patience = 0.6  # about what Numba takes to start
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    ended: list[int] = []
    atexit.register(_leave, ended)  # before any library registers its own, so that it runs last
    ended.append(run(sys.argv[1:]))
    sys.exit(ended[0])


def _leave(ended: list[int]) -> None:
    """Without taking every module and object apart, which is a twentieth of a first open."""
    if ended:
        with suppress(OSError):  # `run` has reported it
            sys.stdout.flush()
        os._exit(ended[0])


def run(arguments: Sequence[str]) -> int:
    """Carry out one command, and return its status."""
    if list(arguments) == ["--version"]:
        print(f"ontolike {ontolike.__version__}")
        return 0
    notes = logging.StreamHandler()
    notes.setFormatter(logging.Formatter("note: %(message)s"))
    log = logging.getLogger("ontolike")
    log.addHandler(notes)
    log.setLevel(logging.INFO)
    try:
        _dispatch(list(arguments))
    except SystemExit as stop:
        return int(stop.code or 0)
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("error: There is not enough memory. Ask for less at a time, or allow more.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        log.removeHandler(notes)
    return 0


def _dispatch(arguments: list[str]) -> None:
    import typer

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, no_args_is_help=True)
    app.callback(help="How alike are the concepts of an ontology? Try: ontolike search -i example Hire")(lambda: None)
    verbs = dict.fromkeys([*_ORDER, *sorted(file.stem for file in (Path(__file__).parent / "verbs").glob("[!_]*.py"))])
    # Only the verb in use is imported.
    for verb in [verb for verb in verbs if [verb] == arguments[:1]] or verbs:
        command = import_module(f"ontolike.cli.verbs.{verb}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=verb)
        else:
            app.command(verb)(command)
    app(arguments, prog_name="ontolike", help_option_names=["-h", "--help"])
