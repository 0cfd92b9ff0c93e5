"""Write a matrix as a folder of Parquet files, here or on a Dask cluster, in a way that can be resumed."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontolike.errors import FileError, OptionError
from ontolike.kernels.threads import Progress, slices
from ontolike.measures.streams import Cut, Job
from ontolike.readers.kept import fingerprint
from ontolike.readers.saving import whole_file

if TYPE_CHECKING:
    import polars as pl

    from ontolike.measures.measure import Measure

FORMAT = 1
MANIFEST = "_run.json"  # readers of partitioned Parquet pass over names that start with an underscore

_SCORED_A_PART = 1 << 27  # pairs: a few seconds of one core, for sets
_KEPT_A_PART = 1 << 22


@dataclass(frozen=True)
class Run:
    measure: Measure
    job: Job
    cut: Cut
    labels: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)  # those to keep and their new names; by default all

    def parts(self) -> list[slice]:
        """They depend on the inputs alone, so a run can resume on another number of cores or workers."""
        width = max(1, len(self.job.side))
        kept = min(width, self.cut.k or width)
        return slices(len(self.job.rows), min(_SCORED_A_PART // width, _KEPT_A_PART // kept)) or [slice(0, 0)]

    def frames(self, progress: Progress | None = None) -> Iterator[pl.DataFrame]:
        for frame in self.job.long(self.cut, self.labels, progress):
            yield frame.select(list(self.columns)).rename(self.columns) if self.columns else frame

    def parquet(self, part: slice) -> bytes:
        import polars as pl

        file = io.BytesIO()
        pl.concat(replace(self, job=self.job.only(part)).frames()).write_parquet(file)
        return file.getvalue()

    def fingerprint(self) -> str:
        """Of everything that the result depends on. A row of scores stands in for the code of a custom measure."""
        measure, job = self.measure, self.job
        setting = measure.setting
        sides = [(side.batch, side.names, side.missing) for side in (job.rows, job.side)]
        ic = setting.ic if setting.uses_ic else None
        counts = None if setting.annotations is None else setting.annotations.rows.counts
        probe = job.fill(slice(0, min(1, len(job.rows)))).round(4)
        how = (measure.name, measure.options, measure.combine, self.cut, self.labels, self.columns)
        return fingerprint((setting.ontology, counts, ic, sides, how, probe))

    def write(self, folder: str | os.PathLike[str], client: Any = None, progress: Progress | None = None) -> list[Path]:
        """Write the parts that the folder lacks. `client` is a Dask client, or the address of a scheduler."""
        home, parts = Path(folder).expanduser(), self.parts()
        files = [home / f"part-{number:06}.parquet" for number in range(len(parts))]
        try:
            self._claim(home, len(parts))
            (home / "_SUCCESS").unlink(missing_ok=True)
            wanted = {number: part for number, part in enumerate(parts) if not _is_whole(files[number])}
            done = len(self.job.rows) - sum(part.stop - part.start for part in wanted.values())
            for number, content in self._scored(wanted, client):
                with whole_file(files[number]) as file:
                    file.write(content)
                done += parts[number].stop - parts[number].start
                if progress:
                    progress(done, len(self.job.rows))
            (home / "_SUCCESS").touch()
        except OSError as error:
            reason = error.strerror or error
            raise FileError(f"Cannot write to {folder}: {reason}. The same command resumes the run.") from None
        return files

    def _scored(self, wanted: dict[int, slice], client: Any) -> Iterator[tuple[int, bytes]]:
        if client is None or not wanted:
            return ((number, self.parquet(part)) for number, part in wanted.items())
        try:
            from ontolike.measures.workers import on_workers
        except ModuleNotFoundError:
            raise OptionError("A cluster needs Dask. Install it with: pip install 'ontolike[cluster]'") from None
        return on_workers(self, wanted, client)

    def _claim(self, home: Path, parts: int) -> None:
        """Start in an empty folder, or resume in one that this very run began."""
        run = {"format": FORMAT, "inputs": self.fingerprint(), "parts": parts}
        home.mkdir(parents=True, exist_ok=True)
        if not (home / MANIFEST).exists():
            if any(not file.name.startswith(".") for file in home.iterdir()):
                raise OptionError(f"{home} holds other files. Name a new or empty folder.")
            with whole_file(home / MANIFEST) as file:
                file.write(json.dumps(run | {"provenance": self.measure.provenance}, indent=2, default=str).encode())
        try:
            begun = json.loads((home / MANIFEST).read_bytes())
            same = all(begun[key] == value for key, value in run.items())
        except (ValueError, KeyError, TypeError):
            raise FileError(f"{home / MANIFEST} is damaged. Start again in a new folder.") from None
        if not same:
            raise OptionError(f"{home} holds a run with different inputs or options. Name a new folder, or delete it.")
        for abandoned in home.glob(".part-*.partial"):
            abandoned.unlink(missing_ok=True)


def _is_whole(file: Path) -> bool:
    if not file.is_file() or file.stat().st_size < 12:
        return False
    with file.open("rb") as stream:
        stream.seek(-4, os.SEEK_END)
        return stream.read() == b"PAR1"
