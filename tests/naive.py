"""The measures of the hierarchy, written from their definitions with dicts and loops, and graphs to try them on."""

import math
from dataclasses import dataclass
from statistics import mean

from hypothesis import strategies as st

import ontolike as ol
from ontolike.model.builder import build
from ontolike.model.draft import Draft


@dataclass
class Graph:
    is_a: dict  # a concept's parents
    part_of: dict
    items: dict

    @classmethod
    def parse(cls, links, part_of="", **items):
        """From `X<Y` for X is_a Y; a name alone is a concept without links."""
        edges = [[link.split("<") for link in text.split()] for text in (links, part_of)]
        names = sorted({name for kind in edges for edge in kind for name in edge})
        above = [{name: [e[1] for e in kind if e[0] == name and e[1:]] for name in names} for kind in edges]
        return cls(*above, {item: concepts.split() for item, concepts in items.items()})

    def ontology(self, relations=("is_a",)):
        draft = Draft()
        draft.add_rows("concepts", ["id"], ([name] for name in self.is_a))
        draft.add_rows("links", ["id", "parent"], ((c, p) for c in self.is_a for p in self.is_a[c]))
        wholes = ((c, "part_of", p, True) for c in self.part_of for p in self.part_of[c])
        draft.add_rows("facts", ["id", "property", "value", "link"], wholes)
        return build(draft, relations)

    def measure(self, name, **options):
        ontology = self.ontology()
        options.setdefault("ic", ol.read_annotations(self.items, ontology) if self.items else None)
        return ol.measure(ontology, name, **options)

    def up(self, concept):
        steps = {concept: 0}
        for parent in self.is_a[concept]:
            for ancestor, further in self.up(parent).items():
                steps[ancestor] = min(steps.get(ancestor, math.inf), further + 1)
        return steps

    def depth(self, concept):
        return 1 + max(map(self.depth, self.is_a[concept]), default=0)

    def ic(self, concept, source):
        below = {each for each in self.is_a if concept in self.up(each)}
        leaves = set(self.is_a) - {parent for parents in self.is_a.values() for parent in parents}
        if source == "seco":
            return 1 - math.log(len(below)) / math.log(max(2, len(self.is_a)))
        if source == "descendants":
            return -math.log(len(below) / len(self.is_a))
        if source == "sanchez":
            return -math.log((len(below & leaves) / len(self.up(concept)) + 1) / (len(leaves) + 1))
        return -math.log(max(1, sum(bool(below & set(each)) for each in self.items.values())) / len(self.items))

    def s_values(self, concept):
        values = {concept: 1.0}
        for weight, above in ((0.8, self.is_a), (0.6, self.part_of)):
            for parent in above[concept]:
                for ancestor, value in self.s_values(parent).items():
                    values[ancestor] = max(values.get(ancestor, 0), weight * value)
        return values

    def score(self, name, a, b, source=None):
        if name == "wang":
            x, y = self.s_values(a), self.s_values(b)
            return sum(x[c] + y[c] for c in x if c in y) / (sum(x.values()) + sum(y.values()))
        if name == "simgic":
            return self.simgic([a], [b], source)
        x, y = self.up(a), self.up(b)
        common = x.keys() & y.keys()
        if not common:
            return math.inf if name == "distance" else 0.0
        edges, jaccard = min(x[c] + y[c] for c in common), len(common) / len(x | y)
        shared, both = max(self.ic(c, source) for c in common), self.ic(a, source) + self.ic(b, source)
        return {
            "distance": edges,
            "path": 1 / (1 + edges),
            "wu_palmer": max(2 * self.depth(c) / (2 * self.depth(c) + x[c] + y[c]) for c in common),
            "leacock_chodorow": -math.log((edges + 1) / (2 * max(map(self.depth, self.is_a)))),
            "resnik": shared,
            "lin": 1.0 if a == b else 2 * shared / both if both else 0.0,
            "jiang_conrath": 1 / (1 + both - 2 * shared),
            "jaccard": jaccard,
            "phenodigm": math.sqrt(jaccard * abs(shared)),
        }[name]

    def simgic(self, first, second, source):
        x, y = ({ancestor for concept in side for ancestor in self.up(concept)} for side in (first, second))
        union = sum(self.ic(c, source) for c in x | y)
        return 1.0 if set(first) == set(second) else sum(self.ic(c, source) for c in x & y) / union if union else 0.0

    def combined(self, name, combine, first, second, source=None):
        if name == "simgic":
            return self.simgic(first, second, source)
        closest, furthest = (min, max) if name == "distance" else (max, min)
        scores = [[self.score(name, a, b, source) for b in second] for a in first]
        forward, backward = list(map(closest, scores)), list(map(closest, zip(*scores, strict=True)))
        cells = [score for row in scores for score in row]
        return {
            "bma": (mean(forward) + mean(backward)) / 2,
            "bma_pooled": mean(forward + backward),
            "bma_max": closest(mean(forward), mean(backward)),
            "bma_min": furthest(mean(forward), mean(backward)),
            "query": mean(forward),
            "max": closest(cells),
            "min": furthest(cells),
            "mean": mean(cells),
            "hausdorff": furthest(forward + backward),
        }[combine]


MEASURES = [
    *("distance", "path", "wu_palmer", "leacock_chodorow", "resnik", "lin"),
    *("jiang_conrath", "jaccard", "phenodigm", "wang", "simgic"),
]
COMBINERS = ["bma", "bma_pooled", "bma_max", "bma_min", "query", "max", "min", "mean", "hausdorff"]
F = Graph.parse("A<R B<R C<A D<A E<A E<B", g1="C D", g2="D", g3="E", g4="B")


@st.composite
def graphs(draw, most=11):
    """With several roots and parents, and names in no relation to the hierarchy."""
    names = draw(st.permutations([f"c{i}" for i in range(draw(st.integers(1, most)))]))

    def above(width):
        earlier = (st.lists(st.sampled_from(names[:i]), max_size=width, unique=True) for i in range(1, len(names)))
        return dict(zip(names, [[], *map(draw, earlier)], strict=True))

    sets = draw(st.lists(st.lists(st.sampled_from(names), min_size=1, max_size=4, unique=True), min_size=1, max_size=9))
    return Graph(above(3), above(1), {f"g{i}": concepts for i, concepts in enumerate(sets)})
