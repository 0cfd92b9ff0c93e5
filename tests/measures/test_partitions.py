"""Runs in parts, here and on a real Dask cluster of a scheduler and two worker processes on loopback."""

import json
import random
import subprocess
import sys
import time
from contextlib import ExitStack

import polars as pl
import pytest
from distributed import Client
from polars.testing import assert_frame_equal

import ontolike as ol
from ontolike.cli import run
from ontolike.measures import partitions


@pytest.fixture(scope="module")
def lin():
    onto, chance = ol.load("example"), random.Random(0)
    patients = {f"p{i}": chance.sample(list(onto), 4) for i in range(60)}
    return ol.measure(onto, "lin", ic=patients)


@pytest.fixture(autouse=True)
def _two_rows_a_part(monkeypatch):
    monkeypatch.setattr(partitions, "_SCORED_A_PART", 2 * 60)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    where = ["--scheduler-file", folder / "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    with ExitStack() as stack:

        def start(*arguments):
            process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *where], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        private = ["--dashboard-address", "127.0.0.1:0"]
        start("scheduler", "--port", "0", *private)
        workers = [
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder, *private) for _ in "ab"
        ]
        deadline = time.monotonic() + 120
        while not (folder / "scheduler.json").exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        client = stack.enter_context(Client(scheduler_file=folder / "scheduler.json", set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield client, workers


def read(folder):
    return pl.read_parquet(folder / "*.parquet")


def stop_after(rows):
    def progress(done, _):
        if done >= rows:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("cut", [{}, {"k": 3, "labels": True}, {"min_score": 0.9}])
def test_the_parts_hold_the_stream(lin, tmp_path, cut):
    rows = ["nobody", *lin.setting.annotations, "no one"]
    lin.write_matrix(tmp_path, rows, unknown="nan", **cut)
    assert_frame_equal(read(tmp_path), pl.concat(lin.stream(rows, unknown="nan", **cut)))
    assert json.loads((tmp_path / "_run.json").read_text())["format"] == 1


def test_an_interrupted_run_does_only_what_is_missing(lin, tmp_path):
    patients = lin.setting.annotations
    with pytest.raises(KeyboardInterrupt):
        lin.write_matrix(tmp_path, patients, k=3, progress=stop_after(20))
    assert not (tmp_path / "_SUCCESS").exists()
    (tmp_path / "part-000003.parquet").write_bytes(b"PAR1 and then the disk was full")
    steps = []
    again = ol.measure(ol.load("example"), "lin", ic=dict(patients), threads=1)
    again.write_matrix(tmp_path, again.setting.annotations, k=3, progress=lambda done, _: steps.append(done))
    assert steps == list(range(20, 61, 2))
    assert_frame_equal(read(tmp_path), pl.concat(lin.stream(patients, k=3)))


def test_a_run_refuses_to_resume_with_other_inputs_or_among_other_files(lin, tmp_path, write):
    patients, onto = lin.setting.annotations, lin.ontology
    sets = dict(patients)
    lin.write_matrix(tmp_path / "run", sets, k=3)
    before = read(tmp_path / "run")
    for measure, rows, k in (
        (lin, sets, 4),
        (lin, sets | {"p9": ["Buy"]}, 3),
        (ol.measure(onto, "lin", ic=patients, combine="max"), sets, 3),
        (ol.measure(onto, "lin"), sets, 3),
    ):
        with pytest.raises(ol.OptionError, match="different inputs"):
            measure.write_matrix(tmp_path / "run", rows, k=k)
    assert_frame_equal(read(tmp_path / "run"), before)
    with pytest.raises(ol.OptionError, match="other files"):
        lin.write_matrix(write("mine/part-000000.parquet", "precious").parent, sets)


@pytest.mark.parametrize("verb", ["matrix", "search --queries q.csv"])
def test_the_verbs_give_the_same_on_a_cluster(cluster, tmp_path, write, monkeypatch, verb):
    monkeypatch.chdir(tmp_path)
    write("q.csv", "query,concept\np,Buy\np,Sell\nq,Hire\n")
    command = f"{verb} -i example -g example -k 2 -o".split()
    assert run([*command, "here.parquet"]) == 0
    assert run([*command, "there", "--scheduler", cluster[0].scheduler.address]) == 0
    assert_frame_equal(read(tmp_path / "there"), pl.read_parquet("here.parquet"))


def test_a_run_survives_the_death_of_a_worker(lin, cluster, tmp_path):
    client, workers = cluster
    patients = lin.setting.annotations
    lin.write_matrix(tmp_path, patients, k=5, client=client, progress=lambda done, _: done == 10 and workers[0].kill())
    assert workers[0].wait(30) == -9
    assert_frame_equal(read(tmp_path), pl.concat(lin.stream(patients, k=5)))
