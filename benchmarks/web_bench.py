"""The workbench on loopback: many respondents at once, and the latency of Explore on GO."""

import csv
import http.client
import json
import random
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import ontolike as ol
from benchmarks.timing import ONTOLOGIES, duration, seconds, table
from tests.workbenches import new_survey, serving

GO, GAF = ONTOLOGIES / "go/go-2019-01.obo.gz", ONTOLOGIES / "go/goa_human-2019-01.gaf.gz"
RESPONDENTS, PAIRS = 200, 20
HEADER = ["Request", "Count", "First", "Median", "95th percentile"]


def row(name, times):
    return name, f"{len(times):,}", *map(duration, [times[0], *np.quantile(times, [0.5, 0.95])])


def respondents(database):
    """Everyone starts at one moment and never pauses. The server is then killed, and a new one counts the answers."""
    with serving(database, "-i", "example") as served:
        survey, api = new_survey(served.owner, pairs=PAIRS, extra=0)
        start, times = threading.Barrier(RESPONDENTS), []

        def respond(person):
            # httpx would take more of the processor than the server does.
            connection = http.client.HTTPConnection(served.address.removeprefix("http://"), timeout=100)
            headers = {"Content-Type": "application/json"}

            def send(method, path, body=None):
                connection.request(method, f"{api}/{path}", json.dumps(body).encode(), headers)
                response = connection.getresponse()
                assert response.status < 300, response.read()
                return response.read()

            start.wait()
            headers["X-Respondent"] = json.loads(send("POST", "respondents"))["secret"]
            for position in [*range(PAIRS), 0]:  # the first is submitted twice
                answer = {"rating": 1 + (person + position) % 5, "comment": f"{person} {position}"}
                times.append(seconds(send, "PUT", f"answers/{position}", answer))

        with ThreadPoolExecutor(RESPONDENTS) as pool:
            whole = seconds(lambda: list(pool.map(respond, range(RESPONDENTS))))
    with serving(database, "-i", "example") as served:
        kept = [each["comment"] for each in csv.DictReader(served.owner.get(f"{survey}/ratings").text.splitlines())]
    given = [f"{person} {position}" for person in range(RESPONDENTS) for position in range(PAIRS)]
    assert sorted(kept) == sorted(given), f"{len(kept)} answers were kept, of {len(given)}"
    figures = [f"{len(given):,}", f"{len(kept):,}", f"{len(times) / whole:,.0f}", *row("", times)[3:]]
    header = ["Answers", "Kept after kill -9", "Writes a second", *HEADER[3:]]
    table(f"{RESPONDENTS} respondents at once", header, [figures])


def explore(database):
    go, draw = ol.load(GO), random.Random(0)
    genes = ol.read_annotations(GAF, go)
    ids = draw.sample(list(go), 200)
    labels = [go[id].label for id in ids]
    typed = [label[:length] for label in labels[:40] for length in range(1, 16)]
    mistyped = [label[:4] + "q" + label[5:24] for label in labels[:100]]
    with serving(database, "-i", GO, "-g", GAF) as served:
        owner = served.owner

        def timed(name, path, asked, method="GET"):
            def ask(given):
                owner.request(
                    method, f"/api/{path}", **{"params" if method == "GET" else "json": given}
                ).raise_for_status()

            return row(name, [seconds(ask, given) for given in asked])

        def rows():
            yield timed("Type-ahead, at each keystroke", "suggestions", [{"q": text} for text in typed])
            yield timed("Type-ahead, mistyped", "suggestions", [{"q": text} for text in mistyped])
            yield timed("A concept's place and frame", "concept", [{"id": id} for id in ids])
            for name in ("lin", "wang", "tfidf"):
                yield timed(f"Nearest concepts by `{name}`", "neighbours", [{"id": id, "measure": name} for id in ids])
            sets = [{"present": sorted(genes[gene])} for gene in draw.sample(list(genes), 100)]
            yield timed(f"Rank {len(genes):,} genes, with the heat map", "ranking", sets, "POST")
            yield timed("A pair under every measure", "scores", [{"a": id, "b": ids[0]} for id in ids[:30]])

        table(f"Explore on GO, {len(go):,} concepts", HEADER, rows())


def main():
    with tempfile.TemporaryDirectory() as folder:
        respondents(Path(folder) / "survey.sqlite")
        explore(Path(folder) / "go.sqlite")


if __name__ == "__main__":
    main()
