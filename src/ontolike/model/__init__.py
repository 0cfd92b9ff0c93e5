"""The immutable ontology and its annotations, as integer-indexed arrays."""
