"""What only a real process shows: its imports, its signals, and running from an installed package."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ONTOLIKE = [sys.executable, "-m", "ontolike"]


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *ONTOLIKE[1:], *arguments], capture_output=True, check=True
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}


@pytest.mark.parametrize("question", [["compare", "bank", "Buy"], ["search", "-m", "lin", "Buy", "Sell"]])
def test_a_small_question_imports_nothing_heavy(question):
    arguments = [*question, "-i", "example", "-g", "example"]
    assert not {"numba", "scipy"} & imported_by(*arguments)
    again = imported_by(*arguments)
    assert "numpy" in again
    assert not {"numba", "scipy", "polars"} & again


def test_labels_are_utf8_under_any_locale(write):
    file = write("x.obo", "[Term]\nid: X:1\nname: Sjögren\n")
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run([*ONTOLIKE, "search", "-i", file, "X:1"], env=environment, capture_output=True, check=True)
    assert "Sjögren".encode() in done.stdout


@pytest.fixture
def endless(write):
    """A command that would run for minutes."""
    file = write("wide.obo", "".join(f"[Term]\nid: X:{i}\nis_a: X:{i // 9}\n" for i in range(1, 90_000)))
    return [*ONTOLIKE, "matrix", "-i", file]


@pytest.mark.parametrize(("name", "stop"), [("m.tsv", signal.SIGTERM), ("m.parquet", signal.SIGINT)])
def test_an_interrupt_stops_it_and_leaves_no_file(endless, tmp_path, name, stop):
    with subprocess.Popen([*endless, "-o", tmp_path / name], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(part.stat().st_size for part in tmp_path.glob(".*.partial")):
            time.sleep(0.05)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == 130
    assert [file.name for file in tmp_path.iterdir()] == ["wide.obo"]


def test_a_closed_pipe_ends_it_quietly(endless):
    with subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"subject_id\tobject_id\tscore\n"
        process.stdout.close()
        assert all(line.startswith(b"note:") for line in process.stderr)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_when_installed_outside_the_checkout(tmp_path, source):
    uv = shutil.which("uv", path=Path(sys.executable).parent)
    if not uv or not (ROOT / ".git").exists():
        pytest.skip("needs the checkout that `make test` sets up")

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(uv, "build", "--wheel", "--out-dir", "dist", ROOT)
        (package,) = tmp_path.glob("dist/*.whl")
    run(uv, "venv", "--python", sys.executable, "new")
    run(uv, "pip", "install", "--python", "new", "--constraint", ROOT / "constraints.txt", package)
    assert "web-shop" in run("new/bin/ontolike", "search", "-i", "example", "-g", "example", "Sell online")
