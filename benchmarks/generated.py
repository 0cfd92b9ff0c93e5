"""A random ontology of any size, with text, parts, items and ratings, written in each format."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

BRANCH = 5_000  # concepts; a larger ontology has more branches, so that a concept costs the same in it
OBO = "http://purl.obolibrary.org/obo/"
OWL, RDFS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
RDF, SKOS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2004/02/skos/core#"


class Term(NamedTuple):
    number: int
    label: str
    definition: str
    parents: list[int]
    part: int


def terms(count: int) -> list[Term]:
    """In branches about as deep as HPO. A fifth have two parents, and each shares words with its parent."""
    chance = random.Random()
    words = [
        "".join(chance.choices("bdgklmnprstv", k=3)).translate({ord("b"): "ba", ord("m"): "mo"}) + "ine"
        for _ in range(999)
    ]
    made = [Term(0, "thing", "Anything at all", [], 0)]
    for number in range(1, count):
        rank = number % BRANCH
        drawn = {chance.randrange(rank // 4, rank // 2 + 1) for _ in range(1 + (chance.random() < 0.2))}
        parents = sorted(number - rank + each for each in drawn) if rank else [0]
        head = made[parents[0]].label
        label = f"{chance.choice(words)}{number} {head.split()[-1] if rank > 30 else chance.choice(words)}"
        definition = f"A {head} with {' and '.join(chance.choices(words, k=3))}"
        made.append(Term(number, label, definition, parents, chance.randrange(count)))
    return made


def _obo(term: Term) -> str:
    links = "".join(f"is_a: X:{parent}\n" for parent in term.parents)
    text = f'name: {term.label}\ndef: "{term.definition}" []\n'
    frame = f'relationship: has_part X:{term.part}\nproperty_value: size "{term.part % 50}" xsd:integer\n'
    return f"[Term]\nid: X:{term.number}\n{text}{links}{frame}\n"


def _triples(kind: str, label: str, above: str) -> Callable[[Term], str]:
    def write(term: Term) -> str:
        said = [(RDF + "type", f"<{kind}>"), (label, f'"{term.label}"')]
        said += [(above, f"<{OBO}X_{parent}>") for parent in term.parents]
        return "".join(f"<{OBO}X_{term.number}> <{verb}> {what} .\n" for verb, what in said)

    return write


def _rdf_xml(term: Term) -> str:
    links = "".join(f'<s:subClassOf r:resource="{OBO}X_{parent}"/>' for parent in term.parents)
    return f'<o:Class r:about="{OBO}X_{term.number}"><s:label>{term.label}</s:label>{links}</o:Class>\n'


def _owl_xml(term: Term) -> str:
    own = f'<Class IRI="{OBO}X_{term.number}"/>'
    links = "".join(f'<SubClassOf>{own}<Class IRI="{OBO}X_{parent}"/></SubClassOf>' for parent in term.parents)
    return f"<Declaration>{own}</Declaration>{links}\n"


def _functional(term: Term) -> str:
    own = f"<{OBO}X_{term.number}>"
    return f"Declaration(Class({own}))\n" + "".join(f"SubClassOf({own} <{OBO}X_{each}>)\n" for each in term.parents)


def _manchester(term: Term) -> str:
    return f"Class: <{OBO}X_{term.number}>\n" + "".join(f"  SubClassOf: <{OBO}X_{each}>\n" for each in term.parents)


def _synset(term: Term) -> str:
    links = "".join(f'<SynsetRelation relType="hypernym" target="x-{each:08}-n"/>' for each in term.parents)
    sense = f'<Sense id="s{term.number}" synset="x-{term.number:08}-n"/>'
    entry = (
        f'<LexicalEntry id="e{term.number}"><Lemma writtenForm="{term.label}" partOfSpeech="n"/>{sense}</LexicalEntry>'
    )
    return f'{entry}<Synset id="x-{term.number:08}-n" partOfSpeech="n">{links}</Synset>\n'


def _database_line(term: Term) -> str:
    links = "".join(f"@ {parent:08} n 0000 " for parent in term.parents)
    return (
        f"{term.number:08} 03 n 01 {term.label.replace(' ', '_')} 0 {len(term.parents):03} {links}| {term.definition}\n"
    )


def obo(made: list[Term]) -> str:
    return "".join(map(_obo, made))


def files(made: list[Term], folder: Path) -> Iterator[tuple[str, Path]]:
    """Each format and its file."""
    nodes = [{"id": f"{OBO}X_{term.number}", "lbl": term.label, "type": "CLASS"} for term in made]
    edges = [{"sub": f"{OBO}X_{t.number}", "pred": "is_a", "obj": f"{OBO}X_{p}"} for t in made for p in t.parents]
    linked = [
        {
            "@id": f"{OBO}X_{t.number}",
            "@type": OWL + "Class",
            RDFS + "subClassOf": [{"@id": f"{OBO}X_{p}"} for p in t.parents],
        }
        for t in made
    ]
    classes = _triples(OWL + "Class", RDFS + "label", RDFS + "subClassOf")
    layouts: dict[str, tuple[str, Callable[[Term], str], str]] = {
        "OBO": ("", _obo, ""),
        "N-Triples": ("", classes, ""),
        "SKOS in Turtle": (
            f"@prefix s: <{SKOS}> .\n",
            _triples(SKOS + "Concept", SKOS + "prefLabel", SKOS + "broader"),
            "",
        ),
        "RDF/XML": (f'<r:RDF xmlns:r="{RDF}" xmlns:s="{RDFS}" xmlns:o="{OWL}">\n', _rdf_xml, "</r:RDF>"),
        "JSON-LD": (json.dumps({"@graph": linked}), lambda _: "", ""),
        "OWL/XML": (f'<Ontology xmlns="{OWL}">\n', _owl_xml, "</Ontology>"),
        "Functional syntax": (f"Ontology(<{OBO}x.owl>\n", _functional, ")"),
        "Manchester syntax": (f"Ontology: <{OBO}x.owl>\n", _manchester, ""),
        "OBO Graphs": (json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]}), lambda _: "", ""),
        "WN-LMF": ('<LexicalResource>\n<Lexicon id="x" language="en">\n', _synset, "</Lexicon></LexicalResource>"),
        "Taxonomy table": (
            "id,label,parent\n",
            lambda t: "".join(f"{t.number},{t.label},{p}\n" for p in t.parents or [""]),
            "",
        ),
        "Frame table": (
            "concept,property,value\n",
            lambda t: "".join(f"c{t.number},is_a,c{p}\n" for p in t.parents) + f"c{t.number},part,c{t.part}\n",
            "",
        ),
    }
    for number, (format, (start, write, end)) in enumerate(layouts.items()):
        (folder / f"{number}.txt").write_text(start + "".join(map(write, made)) + end)
        yield format, folder / f"{number}.txt"
    pl.read_csv(folder / f"{list(layouts).index('Taxonomy table')}.txt").write_excel(folder / "taxonomy.xlsx")
    yield "Excel workbook", folder / "taxonomy.xlsx"
    databases: dict[str, dict[str, Callable[[Term], str]]] = {
        "WordNet database": {
            "data.noun": _database_line,
            "index.noun": lambda t: f"{t.label.replace(' ', '_')} n 1 0 1 0 {t.number:08}\n",
        },
        "NCBI taxonomy dump": {
            "nodes.dmp": lambda t: f"{t.number}\t|\t{min(t.parents, default=0)}\t|\tno rank\t|\n",
            "names.dmp": lambda t: f"{t.number}\t|\t{t.label}\t|\t\t|\tscientific name\t|\n",
        },
    }
    for format, members in databases.items():
        (folder / format).mkdir()
        for name, write in members.items():
            (folder / format / name).write_text("".join(map(write, made)))
        yield format, folder / format


def items(made: list[Term], row: str = "g{item}\tX:{concept}\n") -> str:
    """Half as many as there are concepts, with eight annotations each."""
    size = len(made)
    return "".join(row.format(item=item // 8, concept=random.randrange(size)) for item in range(4 * size))


def cohort(made: list[Term]) -> str:
    """Phenopackets, a tenth as many as there are concepts."""

    def case(number: int) -> dict[str, object]:
        features = [{"type": {"id": f"X:{term.number}"}} for term in random.sample(made, 8)]
        return {"id": f"case{number}", "subject": {"id": f"p{number}"}, "phenotypicFeatures": features}

    return json.dumps({"id": "cohort", "members": [case(number) for number in range(len(made) // 10)]})


def sentences(made: list[Term]) -> str:
    return " ".join(f"The {term.label} is heavy." for term in made)


def ratings(made: list[Term], count: int) -> str:
    """Ten raters, who find a concept and its parent more alike than two at random."""
    rows = ["rater,a,b,rating\n"]
    for term in random.choices(made[1:], k=count // 10):
        other, usual = random.choice([(term.parents[0], 4), (term.part, 2)])
        rows += [f"r{rater},X:{term.number},X:{other},{usual + random.randint(-1, 1)}\n" for rater in range(10)]
    return "".join(rows)
