"""The usual namespaces, and the IRI that stands for an id in RDF."""

import re
from urllib.parse import quote

from ontolike.model.names import ALIAS
from ontolike.model.ontology import Ontology

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
DCT = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
LOCAL = "urn:ontolike:"  # for ids that have no IRI, as in a table

_ABSOLUTE = re.compile(r"(?:[a-z][a-z0-9+.-]*://|urn:|tag:)", re.IGNORECASE)


def iri(ontology: Ontology, id: str) -> str:
    """Of a concept, or of an id that is to become one."""
    names = ontology.names
    aliases = [alias for row in names.ids.find(id) for alias in names.others_for(row, ALIAS)]
    prefix, colon, local = id.partition(":")
    if _ABSOLUTE.match(id):
        whole = id
    elif colon and prefix in names.prefixes:
        whole = names.prefixes[prefix] + local
    elif absolute := [alias for alias in aliases if _ABSOLUTE.match(alias)]:
        whole = absolute[0]
    elif re.fullmatch(r"[A-Za-z]\w*:\w+", id):
        whole = f"{OBO}{prefix}_{local}"
    else:
        return LOCAL + quote(id, safe=":")
    return re.sub(r'[\x00-\x20<>"{}|^`\\]', lambda match: quote(match[0]), whole)
