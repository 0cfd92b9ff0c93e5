"""Files to drafts of an ontology, annotations and tables."""

MOST_BYTES = 4 << 30  # of one file, unpacked
