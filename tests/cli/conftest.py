import os
import shlex
from typing import NamedTuple

import pytest

from ontolike.cli import run
from ontolike.kernels.compiling import ledger


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.status == 0, self.err
        return [line.split("\t") for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """cli("verb ...") runs a command in this process, in the folder that `write` uses."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ledger, "forced", False)
    monkeypatch.setattr(os, "environ", os.environ.copy())  # which -j changes
    return lambda line: Result(run(shlex.split(line)), *capsys.readouterr())
