import polars as pl

import ontolike as ol
from tests.farm import needs_spacy, table


def test_a_misplaced_concept_and_a_duplicate_are_found(write):
    rows = table().replace("hammer\tis_a\ttool", "hammer\tis_a\tfood")
    onto = ol.load(write("farm.tsv", rows + "hound\tis_a\tanimal\nhound\tdefinition\tAn animal that barks.\n"))
    found = ol.audit(onto, embeddings=False)
    assert found.filter(kind="misplaced").select("id", "other_id").row(0) == ("hammer", "tool")
    assert ("dog", "hound") in found.filter(kind="duplicate").select("id", "other_id").rows()
    assert "hammer" not in ol.audit(onto, under="animal", embeddings=False)["id"]


@needs_spacy
def test_a_corpus_supports_and_contradicts_values(farm):
    texts = ["The dog weighs 30 pounds.", "A cat weighs 20 kg.", "Cats weigh 25 kg.", "The cat weighs 4 kg."]
    texts += [
        "The dog has a tail.",
        "The cat has no tail.",
        "The cheese is red.",
        "The apple is not yellow.",
        "The dog is 1 m long.",
    ]
    found = ol.audit(farm, texts, embeddings=False).filter(pl.col("kind").is_in(["supported", "contradicted"]))
    assert {
        (kind, id, evidence.partition(", as in")[0])
        for kind, id, evidence in found.select("kind", "id", "evidence").rows()
    } == {
        ("supported", "dog", "weight 5 to 40 kg: 1 for, 0 against"),
        ("supported", "dog", "has_part tail: 1 for, 0 against"),
        ("contradicted", "cat", "weight 3 to 6 kg: 1 for, 2 against"),
        ("contradicted", "cat", "has_part tail: 0 for, 1 against"),
        ("contradicted", "cheese", "color yellow: 0 for, 1 against"),
    }
