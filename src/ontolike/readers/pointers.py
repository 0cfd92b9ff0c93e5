"""The relations of wordnets, under the names that they have in frames."""

import polars as pl

from ontolike.model.draft import Draft

# Our name, WN-LMF's, the symbol in the database files, and whether hyponyms inherit it.
# A dog's kinds have its parts, but not its antonyms or derived words.
_RELATIONS = [
    ("is_a", "hypernym", "@", False),
    ("instance_of", "instance_hypernym", "@i", False),
    ("has_kind", "hyponym", "~", False),
    ("has_instance", "instance_hyponym", "~i", False),
    ("has_part", "mero_part", "%p", True),
    # Not `part_of`, which `wang` follows: together with is_a these pointers run in circles.
    ("is_part_of", "holo_part", "#p", True),
    ("has_member", "mero_member", "%m", True),
    ("member_of", "holo_member", "#m", True),
    ("has_substance", "mero_substance", "%s", True),
    ("substance_of", "holo_substance", "#s", True),
    ("entails", "entails", "*", True),
    ("causes", "causes", ">", True),
    ("topic", "domain_topic", ";c", True),
    ("topic_of", "has_domain_topic", "-c", False),
    ("region", "domain_region", ";r", False),
    ("region_of", "has_domain_region", "-r", False),
    ("usage", "exemplifies", ";u", False),
    ("usage_of", "is_exemplified_by", "-u", False),
    ("antonym", "antonym", "!", False),
    ("attribute", "attribute", "=", False),
    ("derivation", "derivation", "+", False),
    ("similar", "similar", "&", False),
    ("verb_group", "verb_group", "$", False),
    ("also", "also", "^", False),
    ("participle", "participle", "<", False),
    ("pertainym", "pertainym", "\\", False),
]
_NAMES = {other: name for name, *others, _ in _RELATIONS for other in others}
_INHERITED = [name for name, *_, inherited in _RELATIONS if inherited]
_FAMILIES = {
    "meronym": ["has_part", "has_member", "has_substance"],
    "holonym": ["is_part_of", "member_of", "substance_of"],
}


def add_pointers(pointers: pl.DataFrame, draft: Draft) -> None:
    """From the columns id, property (a symbol or a name of WN-LMF) and value."""
    property = pl.col("property")
    pointers = pointers.with_columns(property.replace(_NAMES)).filter(pl.col("id") != pl.col("value"))
    upward, downward = property.is_in(["is_a", "instance_of"]), property.is_in(["has_kind", "has_instance"])
    stated = pointers.filter(upward).select("id", "property", parent="value")
    reversed_ = pointers.filter(downward).select("property", id="value", parent="id")
    # A downward pointer counts only where none points up: WordNet 3.0 has a stale one that would make a cycle.
    links = pl.concat([stated, reversed_.join(stated, on="id", how="anti")], how="diagonal")
    draft.add("links", links)
    draft.add("concepts", links.filter(property.is_in(["instance_of", "has_instance"])).select("id", instance=True))
    inheritance = pl.when(~property.is_in(_INHERITED)).then(pl.lit("never"))
    draft.add("facts", pointers.filter(~upward & ~downward).with_columns(link=True, inheritance=inheritance))
    draft.add_rows("properties", ["id", "name"], [(name, other) for name, other, *_ in _RELATIONS[4:]])
    draft.add_rows(
        "properties", ["id", "parent"], [(each, kind) for kind, names in _FAMILIES.items() for each in names]
    )
