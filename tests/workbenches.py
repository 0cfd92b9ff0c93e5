"""`ontolike serve` as a process, for the tests and the benchmark."""

import re
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import httpx


class Served(NamedTuple):
    process: subprocess.Popen
    link: str
    address: str
    owner: httpx.Client


@contextmanager
def serving(database, *flags):
    command = [sys.executable, "-m", "ontolike", "serve", "--no-browser", "--port", "0", "--embeddings", "none"]
    command += ["--database", str(database), *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            link, address, token = re.search(r"((http\S+)/\?token=(\S+))", process.stdout.readline()).groups()
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=address, headers=headers, timeout=120, trust_env=False) as owner:
                yield Served(process, link, address, owner)
        finally:
            process.kill()


def ended(owner, response):
    """The job that a response has started, once it has ended."""
    assert response.status_code == 202, response.text
    job = response.json()
    while job["state"] == "running":
        job = owner.get(f"/api/jobs/{job['id']}", params={"wait": 5}).json()
    return job


def new_survey(owner, **design):
    """The owner's path to it, and the respondents' path to its API."""
    job = ended(owner, owner.post("/api/surveys", json={"title": "Processes", "pairs": 4, "extra": 2} | design))
    assert job["state"] == "done", job
    path = f"/api/surveys/{job['result']}"
    return path, httpx.URL(owner.get(path).json()["summary"]["link"]).path + "api"


def join(client, api):
    """The headers of a new respondent."""
    return {"X-Respondent": client.post(f"{api}/respondents").json()["secret"]}
