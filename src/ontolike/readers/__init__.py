"""Files to drafts of an ontology, annotations and tables."""
