"""Kills, full disks, threads and processes lose nothing."""

import multiprocessing
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import pytest

import ontolike as ol
from ontolike.kernels import memory
from ontolike.kernels.compiling import ledger

ONTOLIKE = [sys.executable, "-m", "ontolike"]
CONCEPTS = ["Buy", "Sell", "Hire", "Deliver", "Salesperson", "Communicate", "Sell online"]
MATRIX = ["matrix", "-i", "example"]
# Dies at the last moment of its first write, when all the content is in the partial file.
KILLED = "import os, pathlib, ontolike.cli as c; pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 9); c.main()"
RATINGS = "a,b,rating\n" + "".join(f"{a},{b},{len(a + b) % 5}\n" for a, b in combinations(CONCEPTS, 2))
WRITES = {
    "table.tsv": "matrix -o",
    "model.json": "fit ratings.csv --embeddings none -o",
    "report.html": "study ratings.csv --embeddings none -o",
    "graph.svg": "compare Buy Sell --plot",
    "extension.obo": "place --accept terms.csv --ids MY:1-9 --apply",
}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOLIKE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_a_kill_while_caching_leaves_nothing_that_is_used(cache):
    assert run(sys.executable, "-c", KILLED, *MATRIX).returncode == -signal.SIGKILL
    assert not list(cache.glob("*.entry"))
    assert len(run(*ONTOLIKE, *MATRIX).stdout.splitlines()) == 1 + len(ol.load("example")) ** 2


@pytest.mark.parametrize("name", WRITES)
def test_a_kill_while_writing_leaves_the_old_file(write, monkeypatch, name):
    monkeypatch.setenv("ONTOLIKE_CACHE_MB", "0")
    monkeypatch.chdir(write("ratings.csv", RATINGS).parent)
    arguments = [*WRITES[name].split(), name, "-i", "example"]
    write("terms.csv", "term,id,recommended\nhaggle,Buy,true\n")
    assert run(*ONTOLIKE, *arguments).returncode == 0
    old = write(name, Path(name).read_bytes() + b"\n").read_bytes()
    write("terms.csv", "term,id,recommended\nauction,Sell,true\n")
    assert run(sys.executable, "-c", KILLED, *arguments).returncode == -signal.SIGKILL
    assert Path(name).read_bytes() == old


@pytest.mark.parametrize("name", ["m.tsv", "m.json.gz", "m.parquet"])
def test_a_disk_that_fills_up_is_named_and_leaves_the_old_file(cache, write, name):
    file = write(f"out/{name}", "old")
    done = run(*ONTOLIKE, *MATRIX, "-o", file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert f"Cannot write {file}" in done.stderr
    assert "too large" in done.stderr
    assert (file.read_text(), list(file.parent.iterdir()), list(cache.iterdir())) == ("old", [file], [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_standard_output_is_named():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [*ONTOLIKE, "compare", "-i", "example", "Buy", "Sell"], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (1, b"error: Cannot write the output: No space left on device.\n")


@pytest.mark.parametrize(
    ("group", "limit"),
    [("0::/batch/job", "batch/memory.max"), ("4:memory:/batch", "memory/batch/memory.limit_in_bytes")],
)
def test_a_matrix_past_a_containers_memory_is_refused(lin, write, tmp_path, monkeypatch, group, limit):
    write("proc/self/cgroup", f"7:cpu:/other\n{group}\n")
    write("sys/fs/cgroup/batch/job/memory.max", "max\n")
    write(f"sys/fs/cgroup/{limit}", f"{80 << 20}\n")
    monkeypatch.setattr(memory, "_SYSTEM", tmp_path)
    with pytest.raises(ol.OptionError, match=r"5,000 x 5,000 .* stream\(\)"):
        lin.matrix(["Buy"] * 5000)


def test_processes_that_share_a_cache_agree(cache):
    command = [*ONTOLIKE, "matrix", "-i", "example", "-g", "example"]
    with ThreadPoolExecutor(3) as pool:
        outputs = {(done.returncode, done.stdout) for done in pool.map(lambda _: run(*command), range(3))}
    assert outputs == {(0, run(*command).stdout)}
    assert len(list(cache.iterdir())) == 2


def answers(measure, query):
    among = measure.setting.annotations
    return measure(query, "Buy"), measure.search(query, among, k=None).rows(), measure.matrix(among).values.tolist()


@pytest.fixture
def lin():
    onto = ol.load("example")
    return ol.measure(onto, "lin", ic=ol.read_annotations("example", onto))


def test_threads_may_share_a_measure_while_it_starts_to_compile(lin, monkeypatch):
    monkeypatch.setattr(ledger, "spent", 0)
    queries = list(lin.ontology)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answers, [lin] * len(queries), queries)) == [answers(lin, query) for query in queries]


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_a_measure_goes_to_other_processes(lin, method, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    expected = [answers(lin, query) for query in ("Sell", "bank")]
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.starmap_async(answers, [(lin, "Sell"), (lin, "bank")]).get(timeout=60) == expected


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_reading_after_a_fork_is_an_error_rather_than_a_hang(lin):
    ol.read_annotations({"item": ["Buy"]}, lin.ontology)
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(ol.Error, match="spawn"):
        pool.apply_async(ol.read_annotations, ({"item": ["Buy"]}, lin.ontology)).get(timeout=60)
