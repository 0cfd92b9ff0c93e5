"""Write the many pairs of a job: to a file or a pipe, or in parts to a folder, from here or from a cluster."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ontolike.cli.output import Output
from ontolike.cli.progress import progress
from ontolike.errors import OptionError
from ontolike.measures.partitions import Run


@dataclass
class Workers:
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, into the folder that -o names.")
    ] = None

    def folder(self, output: Output) -> Path | None:
        """Where to write parts, if the command asks for them: by a scheduler, or by a folder as its output."""
        named = output.path and (output.path.is_dir() or str(output.output).endswith(("/", os.sep)))
        if not (named or self.scheduler):
            return None
        if (
            not output.path
            or output.output_format not in (None, "parquet")
            or output.path.suffix in (".tsv", ".csv", ".json")
        ):
            raise OptionError("A run in parts writes a folder of Parquet files. Name one, as in -o pairs/.")
        return output.path

    def write(self, run: Run, output: Output, what: str) -> None:
        with progress(what) as report:
            if folder := self.folder(output):
                run.write(folder, self.scheduler, report)
            else:
                output.frames(run.frames(report), [*run.job.rows.table, *run.job.side.table])
