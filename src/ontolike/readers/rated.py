"""What people rate: a concept, or a word that stands for several."""

from __future__ import annotations

import re
from typing import TypeAlias

from ontolike.errors import Error
from ontolike.model.ontology import Ontology
from ontolike.model.texts import fold
from ontolike.model.words import Word

Rated: TypeAlias = "int | Word"


def find_rated(ontology: Ontology, name: str, pos: str | None = None) -> Rated | None:
    """By id, label or word. Several concepts in one cell make a word that has them as its senses."""
    names, lexicon = ontology.names, ontology.lexicon
    if rows := names.ids.find(name):
        return rows[0]
    if not (lexicon.bare and lexicon.senses(name)) and (concepts := names.find(name)):
        return concepts[0] if len(concepts) == 1 else None
    spellings = [name, *(base for base, _ in lexicon.bases(fold(name)))]
    if lexicon.senses(name) or any(names.index.find(each, every_kind=True)[0] for each in spellings):
        try:
            word = ontology.word(fold(name), pos)
        except Error:
            return None
        return word if lexicon.senses(name) or len(word.senses) > 1 else ontology.number(word.senses[0])
    parts = [names.find(part.strip()) for part in re.split("[|;,]", name) if part.strip()]
    if len(parts) < 2 or any(len(part) != 1 for part in parts):
        return None
    ids = tuple(dict.fromkeys(names.ids[part[0]] for part in parts))
    return Word("|".join(ids), None, ids) if len(ids) > 1 else parts[0][0]


def why_unknown(ontology: Ontology, name: str, pos: str | None) -> str:
    try:
        ontology.word(name, pos) if ontology.lexicon.senses(name) else ontology.number(name)
    except Error as error:
        return str(error)
    return f"Unknown concept {name!r}."


def name_of(ontology: Ontology, thing: Rated) -> tuple[str, str | None]:
    """The name and part of speech under which `find_rated` finds it again."""
    return (thing.text, thing.pos) if isinstance(thing, Word) else (ontology.names.ids[thing], None)


def label_of(ontology: Ontology, thing: Rated) -> str:
    if not isinstance(thing, Word):
        return ontology.names.labels[thing] or ontology.names.ids[thing]
    if thing.text != "|".join(thing.senses):
        return thing.text
    return ", ".join(label_of(ontology, ontology.number(sense)) for sense in thing.senses)
