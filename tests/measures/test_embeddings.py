import numpy as np
import pytest

import ontolike as ol
from ontolike.measures import embeddings
from ontolike.measures.embeddings import concept_vectors, describe, embed

TEXTS = ["a small dog", "a puppy", "income tax law"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOLIKE_CACHE", str(tmp_path / "cache"))
    try:
        embed(["available"], keep=False)
    except ol.Error as error:
        pytest.skip(str(error))
    return tmp_path / "cache"


def computed(texts):
    """How many of the texts had to be embedded."""
    totals = [0]
    embed(texts, progress=lambda done, total: totals.append(total))
    return totals[-1]


def test_texts_of_like_meaning_have_close_unit_vectors():
    dog, puppy, tax = vectors = embed(TEXTS)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-6)
    assert dog @ puppy > 0.6 > 0.2 > dog @ tax


def test_a_vector_depends_neither_on_its_batch_nor_on_the_cache():
    alone = embed(TEXTS[:1], keep=False)
    assert np.array_equal(embed(TEXTS)[:1], alone)
    assert np.array_equal(embed([TEXTS[0], "new", TEXTS[0]])[::2], [alone[0], alone[0]])


def test_only_new_texts_are_embedded_and_damage_costs_only_time(cache):
    assert computed(TEXTS) == 3
    assert computed([*TEXTS, "one more"]) == 1
    for entry in cache.glob("vectors-*"):
        entry.rename(entry.with_name(entry.name.replace(".entry", "0.entry"))).write_bytes(b"torn")
    assert computed(TEXTS) == 3


def test_an_interrupted_job_resumes(monkeypatch):
    monkeypatch.setattr(embeddings, "_SECONDS_A_SHARD", 0)
    texts = [f"text {i}" for i in range(70)]

    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), embeddings.watched(stop):
        embed(texts)
    assert computed(texts) == 70 - 32


def test_small_shards_are_merged_without_loss(cache):
    texts = [f"text {i}" for i in range(40)]
    for text in texts:
        embed([text])
    assert len(list(cache.glob("vectors-*"))) <= 17
    assert computed(texts) == 0


def test_a_concept_is_its_names_and_definition(write):
    onto = ol.load(write("a.obo", '[Term]\nid: A:1\nname: dog\ndef: "A pet." []\nsynonym: "hound" EXACT []\n'))
    assert describe(onto, 0) == "dog, hound: A pet."
    assert np.array_equal(concept_vectors(onto), embed(["dog, hound: A pet."]))


def test_a_missing_extra_or_model_says_what_to_do(tmp_path, monkeypatch):
    with pytest.raises(ol.Error, match="ONNX export"):
        embed(TEXTS, str(tmp_path))
    monkeypatch.setattr(embeddings, "installed", lambda: False)
    with pytest.raises(ol.Error, match=r"pip install 'ontolike\[text\]'"):
        embed(TEXTS, "another/model")
