import logging
import re
import threading
import webbrowser
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from ontolike.cli.flags import Items, Scoring, Source, grouped
from ontolike.cli.text_flags import Embeddings, Examples, Ids, sentence_model
from ontolike.errors import FileError, OptionError

_notes = logging.getLogger("ontolike")


@grouped
def command(
    source: Source,
    items: Items,
    scoring: Scoring,
    corpus: Annotated[list[str] | None, Option(metavar="PATH", help="Texts in which Review finds sentences.")] = None,
    examples: Examples = None,
    ids: Ids = None,
    embeddings: Embeddings = None,
    database: Annotated[
        str | None, Option(metavar="FILE", help="Keeps surveys and decisions. [default: ontolike-NAME.sqlite]")
    ] = None,
    host: Annotated[str, Option(help="0.0.0.0 lets respondents on other machines in.")] = "127.0.0.1",
    port: Annotated[int | None, Option(help="0 takes any. [default: 8765, if it is free]")] = None,
    public_url: Annotated[str | None, Option(metavar="URL", help="Where others reach it, as through a proxy.")] = None,
    browser: Annotated[bool, Option(help="Open the link.")] = True,
) -> None:
    """Start the workbench: explore, run surveys, teach a measure, and review new concepts in a browser."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise OptionError("The workbench needs the web extra. Install it with: pip install 'ontolike[web]'")
    from ontolike.web import server
    from ontolike.web.store import Store
    from ontolike.web.workbench import Learning, Workbench

    for path in [*(corpus or []), *filter(None, [examples])]:
        if not Path(path).expanduser().exists():
            raise FileError(f"{path} does not exist. Check the path.")
    measure = scoring.open(source, items)
    learning = Learning([Path(path) for path in corpus or []], examples, sentence_model(embeddings), ids)
    file = Path(database or _database_for(source)).expanduser().resolve()
    with server.listen(host, port) as listener:
        local, access = server.addresses(listener, host, public_url)
        link = f"{local}/?token={access.token}"

        def ready() -> None:
            print(f"Workbench: {link}\nDatabase:  {file}\nPress Ctrl+C to stop.", flush=True)
            if port is None and not local.endswith(f":{server.USUAL_PORT}"):
                _notes.info(
                    "Port %s is taken, so survey links that were shared with it lead elsewhere.", server.USUAL_PORT
                )
            if browser:
                threading.Thread(
                    target=webbrowser.open, args=(f"{local}/?token={access.ticket()}",), daemon=True
                ).start()

        with closing(Store(file)) as store:
            server.run(Workbench(measure, store, access, learning, chosen=bool(scoring.measure)), listener, ready)


def _database_for(source: Source) -> str:
    """Named after the first input, without endings or dates, so that the next release finds it again."""
    name = Path((source.inputs or [""])[0]).resolve().name.partition(".")[0]
    return f"ontolike-{re.sub(r'[-_ ]*[0-9]{4}(-?[0-9]{2})+', '', name)}.sqlite"
