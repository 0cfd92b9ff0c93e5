"""First opens of RDF files against rdflib's parse alone, of the NCBI taxonomy, and of a large table.

FORMATS_MB sets the size of the generated RDF/XML file, by default 200; rdflib takes minutes over it.
"""

import gzip
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import ONTOLOGIES, Usage, duration, process, table

_OURS = "import sys, ontolike; ontolike.load(sys.argv[1], reason={reason})"
_RDFLIB = "import sys, rdflib; rdflib.Graph().parse(sys.argv[1], format=sys.argv[2])"
_TERM = "http://purl.obolibrary.org/obo/GEN_{:07}".format
_HEADER = """<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:obo="http://purl.obolibrary.org/obo/"
  xmlns:oboInOwl="http://www.geneontology.org/formats/oboInOwl#">
  <owl:TransitiveProperty rdf:about="http://purl.obolibrary.org/obo/BFO_0000050"/>
"""


def generate(path: Path, size: int) -> Path:
    """An ontology in the manner of OBO's: every class described, one in 4 a part, one in 20 logically defined."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdeilmnoprstu", k=rng.randint(4, 10))) for _ in range(5000)]

    def text(length: int) -> str:
        return " ".join(rng.choices(words, k=length))

    def part_of(number: int) -> str:
        return (
            '<owl:Restriction><owl:onProperty rdf:resource="http://purl.obolibrary.org/obo/BFO_0000050"/>'
            f'<owl:someValuesFrom rdf:resource="{_TERM(rng.randrange(number))}"/></owl:Restriction>'
        )

    def lines(number: int) -> Iterator[str]:
        yield f"<rdfs:label>{text(3)}</rdfs:label>"
        yield f"<obo:IAO_0000115>{text(20)}</obo:IAO_0000115>"
        yield f"<oboInOwl:hasExactSynonym>{text(3)}</oboInOwl:hasExactSynonym>"
        yield f"<oboInOwl:hasDbXref>PMID:{rng.randrange(10**8)}</oboInOwl:hasDbXref>"
        if number:
            parent = _TERM(rng.randrange(number))
            yield f'<rdfs:subClassOf rdf:resource="{parent}"/>'
            if number % 20 == 0:
                yield '<owl:equivalentClass><owl:Class><owl:intersectionOf rdf:parseType="Collection">'
                yield f'<rdf:Description rdf:about="{parent}"/>{part_of(number)}'
                yield "</owl:intersectionOf></owl:Class></owl:equivalentClass>"
            elif number % 4 == 0:
                yield f"<rdfs:subClassOf>{part_of(number)}</rdfs:subClassOf>"

    with path.open("w") as file:
        written, number = file.write(_HEADER), 0
        while written < size:
            body = "".join(f"    {line}\n" for line in lines(number))
            written += file.write(f'  <owl:Class rdf:about="{_TERM(number)}">\n{body}  </owl:Class>\n')
            number += 1
        file.write("</rdf:RDF>\n")
    return path


def ours(path: Path, repeats: int = 3, reason: bool | None = None) -> Usage:
    return process([sys.executable, "-c", _OURS.format(reason=reason), path], repeats=repeats)


def shown(usage: Usage) -> str:
    return f"{duration(usage.seconds)}, {usage.megabytes:,.0f} MB"


def against_rdflib(folder: Path) -> Iterator[list[str]]:
    def row(name: str, path: Path, theirs: Path, syntax: str, repeats: int) -> list[str]:
        mine = ours(path, repeats)
        peer = process([sys.executable, "-c", _RDFLIB, theirs, syntax], repeats=repeats)
        return [name, shown(mine), shown(peer), f"{peer.seconds / mine.seconds:.1f}"]

    stw, galen = folder / "stw.ttl", folder / "galen.owl"
    stw.write_bytes(gzip.decompress((ONTOLOGIES / "skos/stw-9.06.ttl.gz").read_bytes()))
    galen.write_bytes(gzip.decompress((ONTOLOGIES / "galen/galen.owl.gz").read_bytes()))
    yield row("STW, Turtle", stw, stw, "turtle", 5)
    # rdflib refuses GALEN itself.
    same_size = generate(folder / "small.owl", galen.stat().st_size)
    yield row("GALEN, classified (rdflib: a generated file of its size)", galen, same_size, "xml", 5)
    megabytes = int(os.environ.get("FORMATS_MB", 200))
    large = generate(folder / "large.owl", megabytes * 10**6)
    yield row(f"Generated RDF/XML, {megabytes} MB, classified", large, large, "xml", 1)


def alone(folder: Path) -> Iterator[list[str]]:
    yield ["GO, OBO, gzip, with reason=True", shown(ours(ONTOLOGIES / "go/go-2019-01.obo.gz", 1, reason=True))]
    rows = "".join(f"C{i},concept {i},C{i // 5}\n" for i in range(1, 1_000_000))
    (folder / "taxonomy.csv").write_text(f"id,label,parent\nC0,root,\n{rows}")
    yield ["Taxonomy of 1,000,000 rows, CSV", shown(ours(folder / "taxonomy.csv", 1))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        table("First open, whole process", ["File", "ontolike"], alone(Path(name)))
        table("Against rdflib", ["File", "ontolike", "rdflib, parse alone", "Times faster"], against_rdflib(Path(name)))
