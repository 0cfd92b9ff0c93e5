"""OWL, RDFS and SKOS in every syntax. Each parser adds to the same statements, which are then read as one."""
