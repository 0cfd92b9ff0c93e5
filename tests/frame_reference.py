"""Frames and their measures as the papers put them, one concept and one pair at a time."""

from collections import Counter, defaultdict, deque
from functools import cache, cached_property
from heapq import heappop, heappush
from math import hypot, inf, log
from operator import mul
from statistics import fmean

from ontolike.model.facts import FACETS
from ontolike.model.terms import stem, words_of
from ontolike.model.units import unit


def distances(parents, start):
    """The fewest edges from a concept to each of its ancestors."""
    found, waiting = {start: 0}, deque([start])
    while waiting:
        node = waiting.popleft()
        for parent in parents(node):
            if parent not in found:
                found[parent] = found[node] + 1
                waiting.append(parent)
    return found


def inherited(rows, concept):
    """The (property, facet, value) that hold for a concept, from the (concept, property, facet, value) of a table."""
    above = distances(
        lambda node: [value for owner, name, _, value in rows if (owner, name) == (node, "is_a")], concept
    )
    offered = [
        (above[owner], name, facet, value)
        for owner, name, facet, value in rows
        if owner in above and name != "is_a" and (facet != "inv" or owner == concept)
    ]
    nearest = [row for row in offered if row[0] == min(other[0] for other in offered if other[1:3] == row[1:3])]

    def overruled(distance, name, facet, value):
        rivals = [row for row in nearest if (row[1], row[3]) == (name, value) and (row[2] == "not") != (facet == "not")]
        return any(row[0] < distance or (row[0] == distance and facet != "not") for row in rivals)

    return {row[1:] for row in nearest if row[3] != "*NOTHING*" and not overruled(*row)}


UNITS = {"kg": ("mass", 1), "g": ("mass", 0.001), "m": ("length", 1)}


class Reference:
    """Scores pairs from `Concept.frame`, `.parents` and the texts. What belongs to one concept is worked out once."""

    def __init__(self, onto, unit=UNITS.get):
        self.onto, self.unit = onto, unit
        for name in ("above", "parts", "slots", "tfidf_vector", "triples"):
            setattr(self, name, cache(getattr(self, name)))

    def above(self, id):
        return distances(lambda node: self.onto[node].parents, id)

    def key(self, value):
        if value.kind in ("concept", "text"):
            return value.kind, value.value if value.kind == "concept" else value.value.lower()
        dimension, scale = self.unit(value.unit) if value.unit else ("", 1)
        return dimension, *(round(end * scale, 9) for end in ends(value))

    def parts(self, id):
        """Each (property, value) with the nearest Value that gives it; of equally near ones, the most numerous."""
        parts = {}
        for name, values in self.onto[id].frame.items():
            for value in sorted(values, key=lambda v: (self.above(id)[v.inherited_from or id], -(v.count or 1))):
                if value.facet != "not":
                    parts.setdefault((name, self.key(value)), value)
        return parts

    def slots(self, id):
        slots = defaultdict(list)
        for (name, _), value in self.parts(id).items():
            slots[name].append(value)
        return dict(slots)

    def counts(self, id):
        return Counter({part: value.count or 1 for part, value in self.parts(id).items()})

    def vector(self, a, b):
        return 1 if a == b else cosine(self.counts(a), self.counts(b))

    def edit(self, a, b, insert=1, delete=1, replace=1):
        def cost(old, new):
            replaced = min(old, new)
            return replaced * replace + (old - replaced) * delete + (new - replaced) * insert

        first, second = self.counts(a), self.counts(b)
        if a == b or not (first and second):
            return float(a == b)
        return 1 - cost((first - second).total(), (second - first).total()) / cost(first.total(), second.total())

    def converted(self, x, y):
        """The ends of x in the unit of y, or None."""
        if not (x.unit and y.unit):
            return ends(x)
        (dimension, scale), (other, other_scale) = self.unit(x.unit), self.unit(y.unit)
        return [round(end * scale / other_scale, 9) for end in ends(x)] if dimension == other else None

    def value_score(self, x, y, tolerance):
        kinds = {x.kind, y.kind}
        if kinds == {"concept"}:
            first, second = self.above(x.value), self.above(y.value)
            return 1 / (1 + min((first[each] + second[each] for each in first if each in second), default=inf))
        if kinds & {"concept", "text"}:
            return self.key(x) == self.key(y)
        if "relative" in kinds and len(kinds) == 2:
            return 1
        if x.kind == "range" and y.kind != "range":
            x, y = y, x
        if self.converted(x, y) is None:
            return 0
        (low, high), (least, most) = self.converted(x, y), ends(y)
        if x.kind != "range":
            return least - tolerance * abs(least) - 1e-9 <= low <= most + tolerance * abs(most) + 1e-9
        if least <= low <= high <= most or low <= least <= most <= high:
            return 1
        return (min(high, most) - max(low, least)) / (max(high, most) - min(low, least)) >= tolerance

    def frame(self, a, b, tolerance=0.1):
        first, second = self.slots(a), self.slots(b)
        if a == b or not (first and second):
            return float(a == b)
        scores = []
        for name in first.keys() & second.keys():
            grid = [[self.value_score(x, y, tolerance) for y in second[name]] for x in first[name]]
            scores.append((fmean(map(max, grid)) + fmean(map(max, zip(*grid, strict=True)))) / 2)
        matched = [score for score in scores if score > 0]
        return (len(scores) / len(first.keys() | second.keys()) + (fmean(matched) if matched else 0)) / 2

    @cached_property
    def ic(self):
        below = Counter(each for id in self.onto for each in self.above(id))
        return {id: 1 - log(count) / log(len(self.onto)) for id, count in below.items()}

    @cached_property
    def holders(self):
        return Counter(part for id in self.onto for part in self.parts(id))

    @cached_property
    def kinship(self):
        names, kin = set(self.onto.facts.properties), defaultdict(dict)
        for parent in self.onto:
            family = [child for child in self.onto[parent].children if child in names]
            pairs = [(child, parent, 1 / 2) for child in family]
            pairs += [(one, other, 1 / (len(family) + 1)) for one in family for other in family if len(family) < 10]
            for one, other, weight in pairs:
                kin[one][other] = kin[other][one] = max(weight, kin[one].get(other, 0))
        return {name: kin[name] | {name: 1} for name in names}

    def credit(self, x, y):
        kinds = {x.kind, y.kind}
        if self.key(x) == self.key(y):
            return 1
        if kinds == {"concept"}:
            shared = max((self.ic[each] for each in self.above(x.value) if each in self.above(y.value)), default=0)
            return shared / self.ic[x.value] if self.ic[x.value] else float(x.value in self.above(y.value))
        if kinds == {"text"}:
            first, second = set(stems(x.value)), set(stems(y.value))
            return len(first & second) / max(1, len(first) + len(second))
        if kinds & {"concept", "text"} or self.converted(x, y) is None:
            return 0
        (low, high), (least, most) = self.converted(x, y), ends(y)
        if least <= low <= high <= most:
            return 1
        lower, upper = min(high, most), max(low, least)
        if upper <= lower:
            return (1 + (lower - upper) / (high - low)) / 2
        if kinds == {"relative"}:
            return 1 - abs(low - least)
        ratio = min(abs(lower), abs(upper)) / max(abs(lower), abs(upper)) if lower * upper > 0 else 0
        return ratio / 2 if x.kind == "range" else ratio

    def covered(self, a, b):
        total = weight = 0
        for name, values in self.slots(a).items():
            rarity = [log((len(self.onto) + 1) / self.holders[name, self.key(x)]) for x in values]
            offers = [0]
            for other, share in self.kinship[name].items():
                if theirs := self.slots(b).get(other):
                    best = [max(self.credit(x, y) * min(x.count or 1, y.count or 1) for y in theirs) for x in values]
                    offers.append(share * sum(map(mul, rarity, best)))
            total += max(offers)
            weight += sum(each * (x.count or 1) for each, x in zip(rarity, values, strict=True))
        return total / weight if weight else 0

    def soft_frame(self, a, b):
        return 1 if a == b else (self.covered(a, b) + self.covered(b, a)) / 2

    @cached_property
    def links(self):
        facts, ids, links = self.onto.facts, list(self.onto), defaultdict(list)
        edges = [(id, parent, True) for id in ids for parent in self.onto[id].parents]
        rows = zip(facts.concept, facts.target, facts.facet, strict=True)
        edges += [(ids[a], ids[b], False) for a, b, facet in rows if b >= 0 and FACETS[facet] != "not"]
        for a, b, is_a in edges:
            links[a].append((b, is_a))
            links[b].append((a, is_a))
        return links

    def ontosearch(self, a, b, subsumption=0.9, other=0.7):
        waiting, done = [(-1, a)], set()
        while waiting:
            score, node = heappop(waiting)
            if node == b:
                return -score
            if node not in done:
                done.add(node)
                for neighbour, is_a in self.links[node]:
                    heappush(waiting, (score * (subsumption if is_a else other), neighbour))
        return 0

    def document(self, id):
        concept = self.onto[id]
        texts = [
            concept.label,
            concept.definition,
            *concept.synonyms,
            *(self.onto[each].label for each in concept.parents),
        ]
        for (name, _), value in self.parts(id).items():
            texts += [name, value.label if value.kind == "concept" else str(value.value)]
        return Counter(stems(" ".join(filter(None, texts))))

    @cached_property
    def documents_with(self):
        return Counter(word for id in self.onto for word in self.document(id))

    def tfidf_vector(self, id):
        total = len(self.onto) + 1
        return {word: (1 + log(n)) * log(total / self.documents_with[word]) for word, n in self.document(id).items()}

    def tfidf(self, a, b):
        return 1 if a == b else cosine(self.tfidf_vector(a), self.tfidf_vector(b))

    def triples(self, id):
        padded = f" {' '.join(words_of(self.onto[id].label))} "
        return Counter(padded[i : i + 3] for i in range(len(padded) - 2))

    def name(self, a, b):
        first, second = self.triples(a), self.triples(b)
        return 2 * (first & second).total() / (first.total() + second.total())


def ends(value):
    return value.value if value.kind == "range" else (value.value, value.value)


def stems(text):
    return [key for key in map(stem, words_of(text)) if key]


def cosine(first, second):
    shared = sum(weight * second[key] for key, weight in first.items() if key in second)
    return shared and shared / (hypot(*first.values()) * hypot(*second.values()))


def pint_unit(name):
    """For real data, which has more units than UNITS."""
    return unit(name)[:2]
