"""Which properties belong in frames, and under what name, so that copies of an ontology in any format agree."""

import re
from collections import Counter
from collections.abc import Mapping

from ontolike.model.facts import relation_key

# Properties that describe the entry, not the thing: who wrote it, when, and where to read more.
BOOKKEEPING = (
    r"^(?:dc|dce|dct|dcterms|terms|rdfs|owl|skos|foaf|oboInOwl|oio|IAO|OMO|pav|prov|schema|sssom):"
    r"|^(?:seeAlso|comment|created_by|creation_date|editor_note|term_tracker_item|RO:0002161|RO:0002175)$"
    r"|^https?://(?:purl\.org/(?:dc|pav|vocab)/|www\.geneontology\.org/formats/"
    r"|www\.w3\.org/(?:1999/02|2000/01|2002/07|2003/06|2004/02|2008/05)/"
    r"|xmlns\.com/foaf/0\.1/(?:depiction|page|homepage|name)$|creativecommons\.org/|protege\.stanford\.edu/"
    r"|schema\.org/(?:name|description|source|contributor|isPartOf|supersededBy|sameAs|url|image)$"
    r"|www\.w3\.org/ns/prov#(?:was|generated)|purl\.obolibrary\.org/obo/(?:IAO|OMO)_)"
)
OPAQUE = r"(?:^|[:_/#])[A-Z]{0,2}\d+$"  # an id such as RO:0002202, which tells a reader nothing


def frame_names(labels: Mapping[str, str | None]) -> dict[str, str]:
    """For each id of a property: its local name, or its label if the id is opaque. Namesakes keep their ids."""

    def name(id: str) -> str:
        if not re.search(OPAQUE, id):
            return re.split("[/#:]", id)[-1] or id
        return "part_of" if relation_key(id) == "part_of" else "_".join((labels[id] or id).split())

    names = {id: name(id) for id in labels}
    uses = Counter(names.values())
    return {id: name if uses[name] == 1 else id for id, name in names.items()}
