"""A small model-written ontology and corpus for the tests of reading and placing."""

import random

import pytest

import ontolike as ol
from ontolike.language import parsing

needs_spacy = pytest.mark.skipif(not parsing.installed(), reason="needs spaCy's model, which `make test` installs")

# Each concept with its parent, its definition and its other rows.
CONCEPTS = {
    "object": ("thing", "a thing that can be touched"),
    "event": ("thing", "a thing that happens"),
    "place": ("object", "an area where things are"),
    "kitchen": ("place", "a room where meals are cooked"),
    "field": ("place", "open land where grass grows"),
    "riverbank": ("place", "sloping land beside a river", "synonym=bank"),
    "animal": ("object", "a living thing that moves and eats"),
    "person": ("animal", "an animal that talks"),
    "farmer": ("person", "a person who keeps cattle and grows crops"),
    "chef": ("person", "a person who cooks meals"),
    "dog": ("animal", "an animal that barks", "weight=5 to 40 kg", "has_part=tail"),
    "cat": ("animal", "an animal that purrs", "weight=3 to 6 kg", "has_part=tail"),
    "horse": ("animal", "a large animal that gallops", "weight=400 to 900 kg"),
    "guinea pig": ("animal", "a small animal kept as a pet"),
    "flying fox": ("animal", "an animal with wings of skin", "synonym=bat"),
    "body part": ("object", "a piece of an animal"),
    "tail": ("body part", "the body part at the rear"),
    "leg": ("body part", "a body part to stand on"),
    "food": ("object", "an object that is eaten"),
    "bread": ("food", "food baked from flour", "color=brown"),
    "apple": ("food", "food that grows on a tree", "color=red", "color=green"),
    "cheese": ("food", "food made from milk", "color=yellow"),
    "tool": ("object", "an object used for work"),
    "knife": ("tool", "a tool with a blade for cutting"),
    "hammer": ("tool", "a tool with a heavy head for driving nails", "weight=1 kg"),
    "saw": ("tool", "a tool with teeth for cutting wood", "weight=0.5 kg"),
    "club": ("tool", "a tool for striking a ball", "synonym=bat"),
    "lender": ("object", "a firm that keeps money", "synonym=bank"),
    "eat": ("event", "to swallow food", "agent=animal", "theme=food"),
    "cut": ("event", "to divide with a blade", "agent=person", "instrument=tool"),
    "hit": ("event", "to strike", "agent=person", "instrument=tool"),
    "chase": ("event", "to run after", "agent=animal", "theme=animal"),
    "wash": ("event", "to clean with water", "agent=person"),
}


def table():
    rows = ["concept\tproperty\tvalue"]
    for concept, (parent, definition, *others) in CONCEPTS.items():
        for row in (f"is_a={parent}", f"definition={definition}", *others):
            rows.append("\t".join([concept, *row.split("=")]))
    return "\n".join(rows) + "\n"


_USES = {
    "animal": ["The {} ate the apple {}.", "A hungry {} chased the cat {}.", "The farmer fed his {} {}."],
    "tool": ["The chef cut the bread with a {} {}.", "He sharpened the steel {} {}.", "The {} lay in the toolbox {}."],
    "food": ["The dog ate a slice of {} {}.", "She served fresh {} for supper {}.", "The {} tasted sweet {}."],
}
_TIMES = ["yesterday", "today", "again", "at noon", "at dusk", "on Monday", "last week", "in the morning"]


def uses(word, kind):
    """24 sentences that use a word as one of the three kinds."""
    sentences = [use.format(word, time) for use in _USES[kind] for time in _TIMES]
    return random.Random(0).sample(sentences, len(sentences))


def corpus():
    return [each for word, (parent, *_) in CONCEPTS.items() if parent in _USES for each in uses(word, parent)]


@pytest.fixture(scope="session")
def farm(tmp_path_factory):
    path = tmp_path_factory.mktemp("farm") / "farm.tsv"
    path.write_text(table())
    return ol.load(path)
