"""The IRIs that have a meaning here, and the short ids that stand for IRIs."""

import re
from collections.abc import Mapping

import polars as pl

from ontolike.model.iris import DCT, OBO, OBO_IN_OWL, OWL, RDF, RDFS, SKOS, SKOS_XL, XSD

TYPE, SUBCLASS, EQUIVALENT, SAME = RDF + "type", RDFS + "subClassOf", OWL + "equivalentClass", OWL + "sameAs"
DOMAIN, RANGE, LABEL = RDFS + "domain", RDFS + "range", RDFS + "label"
SUBPROPERTY, SAME_PROPERTY, INVERSE = RDFS + "subPropertyOf", OWL + "equivalentProperty", OWL + "inverseOf"
THING, NOTHING, CLASS, INDIVIDUAL = OWL + "Thing", OWL + "Nothing", OWL + "Class", OWL + "NamedIndividual"
ANNOTATION, DATATYPE, IMPORTS = OWL + "AnnotationProperty", RDFS + "Datatype", OWL + "imports"
DEFINITION = OBO + "IAO_0000115"

# What a declaration in the structural syntaxes says in RDF.
DECLARED = {
    "Class": CLASS,
    "NamedIndividual": INDIVIDUAL,
    "ObjectProperty": OWL + "ObjectProperty",
    "DataProperty": OWL + "DatatypeProperty",
    "AnnotationProperty": ANNOTATION,
    "Datatype": DATATYPE,
}
CHARACTERISTICS = [
    "Functional",
    "InverseFunctional",
    "Reflexive",
    "Irreflexive",
    "Symmetric",
    "Asymmetric",
    "Transitive",
]

# The languages' own terms, which are never concepts.
BUILT_IN = "^(?:" + "|".join(map(re.escape, [RDF, RDFS, OWL, XSD, SKOS, SKOS_XL, OBO_IN_OWL])) + ")"

STANDARD_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}

# N-Triples declares no prefixes and RDF/XML few, yet a class should have one id in every copy of a vocabulary.
_FIBO, _COMMONS = "https://spec.edmcouncil.org/fibo/ontology/", "https://www.omg.org/spec/Commons/"
USUAL_PREFIXES = {
    **STANDARD_PREFIXES,
    "skos": SKOS,
    "schema": "https://schema.org/",
    "EFO": "http://www.ebi.ac.uk/efo/EFO_",
    "Orphanet": "http://www.orpha.net/ORDO/Orphanet_",
    "bibo": "http://purl.org/ontology/bibo/",
    "dbo": "http://dbpedia.org/ontology/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": DCT,
    "dctype": "http://purl.org/dc/dcmitype/",
    "eli": "http://data.europa.eu/eli/ontology#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "gs1": "https://ref.gs1.org/voc/",
    "hydra": "http://www.w3.org/ns/hydra/core#",
    "lcc-cr": "https://www.omg.org/spec/LCC/Countries/CountryRepresentation/",
    "lrmoo": "http://iflastandards.info/ns/lrm/lrmoo/",
    "mo": "http://purl.org/ontology/mo/",
    "prov": "http://www.w3.org/ns/prov#",
    "sarif": "http://sarif.info/",
    "snomed": "http://purl.bioontology.org/ontology/SNOMEDCT/",
    "unece": "http://unece.org/vocab#",
    "vcard": "http://www.w3.org/2006/vcard/ns#",
    "void": "http://rdfs.org/ns/void#",
    "wd": "http://www.wikidata.org/entity/",
    "cmns-cls": _COMMONS + "Classifiers/",
    "cmns-col": _COMMONS + "Collections/",
    "cmns-dt": _COMMONS + "DatesAndTimes/",
    "cmns-ge": _COMMONS + "GeopoliticalEntities/",
    "cmns-loc": _COMMONS + "Locations/",
    "fibo-be-corp-corp": _FIBO + "BE/Corporations/Corporations/",
    "fibo-be-le-cb": _FIBO + "BE/LegalEntities/CorporateBodies/",
    "fibo-be-nfp-nfp": _FIBO + "BE/NotForProfitOrganizations/NotForProfitOrganizations/",
    "fibo-fbc-pas-fpas": _FIBO + "FBC/ProductsAndServices/FinancialProductsAndServices/",
    "fibo-fnd-agr-ctr": _FIBO + "FND/Agreements/Contracts/",
    "fibo-fnd-arr-doc": _FIBO + "FND/Arrangements/Documents/",
    "fibo-fnd-dt-oc": _FIBO + "FND/DatesAndTimes/Occurrences/",
    "fibo-fnd-org-org": _FIBO + "FND/Organizations/Organizations/",
    "fibo-fnd-pas-pas": _FIBO + "FND/ProductsAndServices/ProductsAndServices/",
    "fibo-fnd-plc-adr": _FIBO + "FND/Places/Addresses/",
    "fibo-fnd-plc-loc": _FIBO + "FND/Places/Locations/",
    "fibo-pay-ps-ps": _FIBO + "PAY/PaymentServices/PaymentServices/",
}

OBO_TERM = r"^https?://purl\.obolibrary\.org/obo/([^/#]+)_([^/#_]+)$"


def schema(*names: str) -> list[str]:
    """schema.org's terms, under both of its namespaces."""
    return [f"{scheme}://schema.org/{name}" for name in names for scheme in ("https", "http")]


def short_ids(iris: pl.Series, prefixes: Mapping[str, str]) -> pl.Series:
    """The OBO id of each IRI, or else its CURIE under the longest namespace that has a name, or else the IRI."""
    names = {start: name for name, start in reversed(list(prefixes.items())) if name and start}
    distinct = iris.unique().drop_nulls()
    iri = pl.col("iri")
    frame = distinct.to_frame("iri").with_columns(id=pl.when(iri.str.contains(OBO_TERM)).then(iri))
    frame = frame.with_columns(pl.col("id").str.replace(OBO_TERM, "$1:$2"))
    starts = iri.str.extract_many(list(names), overlapping=True)
    used = frame.filter(pl.col("id").is_null()).select(starts.explode().unique().drop_nulls()).to_series()
    for start in sorted(used, key=len, reverse=True):
        curie = pl.when(iri.str.starts_with(start) & (iri != start)).then(
            f"{names[start]}:" + iri.str.slice(len(start))
        )
        frame = frame.with_columns(pl.col("id").fill_null(curie))
    return iris.replace(frame["iri"], frame["id"].fill_null(frame["iri"]))


def local_name(iri: pl.Expr) -> pl.Expr:
    return iri.str.extract(r"([^/#:]+)/?$")
