import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ontolike.cli.flags import Source, grouped
from ontolike.cli.output import Output, printable
from ontolike.cli.progress import progress
from ontolike.cli.text_flags import Reading
from ontolike.errors import OptionError, not_one_of

_FORMATS = {
    "text": "text",
    "txt": "text",
    "table": "text",
    "": "text",
    "json": "json",
    "turtle": "turtle",
    "ttl": "turtle",
}
_FILE_ENDINGS = (".txt", ".md", ".html", ".htm", ".jsonl", ".json", ".gz", ".bz2", ".xz", ".zip")


@grouped
def command(
    source: Source,
    reading: Reading,
    text: Annotated[
        list[str] | None, Argument(metavar="[TEXT]...", help="Text, a file, or - for standard input.")
    ] = None,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="FILE", help="Its ending chooses the format.")
    ] = None,
    output_format: Annotated[str | None, Option("-O", "--format", help="text, json or turtle. [default: text]")] = None,
) -> None:
    """Turn text into meaning representations: instances of concepts, joined by roles."""
    from ontolike.language import meanings
    from ontolike.language.analyser import Analyser
    from ontolike.readers.corpus import read_corpus

    chosen = (output_format or Path((output or "").removesuffix(".gz")).suffix[1:]).lower()
    if chosen not in _FORMATS:
        raise not_one_of("output format", chosen, dict.fromkeys(_FORMATS.values()))
    if not text and not reading.corpus:
        raise OptionError("Give a text, a file, or - for standard input.")
    files = [each for each in text or [] if _is_file(each)]
    said = " ".join(each for each in text or [] if each not in files)
    corpus = read_corpus([*[said] * bool(said), *map(Path, [*files, *(reading.corpus or [])])])
    ontology = source.open()
    analyser = Analyser(ontology, corpus, **reading.options)
    with progress("Sentences") as report, Output(output, "json").opened() as file:
        found = analyser.meanings(corpus.sentences.all, progress=report)
        if _FORMATS[chosen] == "text":
            pieces = (printable(meanings.view(ontology, each)) + "\n\n" for each in found)
            file.writelines(piece.encode() for piece in pieces)
        else:
            write = meanings.json_pieces if _FORMATS[chosen] == "json" else meanings.turtle_pieces
            file.writelines(piece.encode(errors="replace") for piece in write(ontology, found))


def _is_file(argument: str) -> bool:
    """A name that only looks like a file's is taken for one too, so that a mistyped path is not analysed as text."""
    return argument == "-" or os.path.exists(argument) or (" " not in argument and argument.endswith(_FILE_ENDINGS))  # noqa: PTH110
