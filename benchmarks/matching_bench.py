"""`match` between two releases whose ids are hidden, checked against those ids."""

import logging
import random
import re
import tempfile
import time
from pathlib import Path

import ontolike as ol
from benchmarks.timing import ONTOLOGIES, SHARED, duration, table
from ontolike.readers.documents import only_document

RELEASES = {
    "HPO 2023-04 to 2025-01": (SHARED / "data/placement/hpo/hp-2023-04-05.obo.gz", ONTOLOGIES / "hpo/hp.obo.gz"),
    "GO 2019-01 to 2019-10": (ONTOLOGIES / "go/go-2019-01.obo.gz", SHARED / "data/proteins/go-basic.zip"),
}


def hidden(path, folder, *dropped):
    """The ontology under shuffled ids, without the tags that would give them away; and each new id's old one."""
    text = only_document(path).read().decode()
    text = re.sub(rf"(?m)^(?:{'|'.join(['alt_id', 'xref', 'property_value', *dropped])}): .*\n", "", text)
    ids = sorted(set(re.findall(r"\b(?:HP|GO):\d{7}", text)))
    random.Random(0).shuffle(ids)
    new = {id: f"X:{number}" for number, id in enumerate(ids)}
    (folder / "hidden.obo").write_text(re.sub(r"\b(?:HP|GO):\d{7}", lambda id: new[id[0]], text))
    return ol.load(folder / "hidden.obo"), {value: key for key, value in new.items()}


def results(name, folder, *dropped):
    old, new = map(ol.load, RELEASES[name])
    other, revealed = hidden(RELEASES[name][1], folder, *dropped)
    start = time.perf_counter()
    found = ol.match(old, other)
    took = duration(time.perf_counter() - start)
    said = {a: revealed.get(b) for a, b in found.select("subject_id", "object_id").iter_rows()}
    truth = {id: new[id].id for id in old if id in new}
    kept = [id for id in truth if truth[id] == id]
    renamed = [id for id in kept if old[id].label.lower() != new[id].label.lower()]
    groups = {
        f"{name}{', no synonyms' * bool(dropped)}: all, in {took}": list(old),
        "renamed": renamed,
        "merged into another": [id for id in truth if truth[id] != id],
    }
    for label, ids in groups.items():
        right = sum(id in truth and said[id] == truth[id] for id in ids)
        answered, possible = sum(said[id] is not None for id in ids), sum(id in truth for id in ids)
        yield label, f"{len(ids):,}", f"{right / max(answered, 1):.3f}", f"{right / max(possible, 1):.3f}"


if __name__ == "__main__":
    logging.getLogger("ontolike").setLevel(logging.ERROR)
    hpo, go = RELEASES
    with tempfile.TemporaryDirectory() as scratch:
        runs = [results(hpo, Path(scratch)), results(hpo, Path(scratch), "synonym"), results(go, Path(scratch))]
        table("Matching", ["Concepts", "Number", "Precision", "Recall"], (row for run in runs for row in run))
