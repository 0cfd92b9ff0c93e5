"""Classify an ontology as far as OWL 2 EL reaches, and find the types of its individuals.

Every step is sound for all of OWL 2. An expression outside EL becomes a class about which only what certainly follows
is assumed: `min 2` implies `some`, and each member of a union implies the union.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from ontolike.model.iris import OWL, RDFS, XSD
from ontolike.model.report import Report
from ontolike.readers.owl.roles import Roles, inverse
from ontolike.readers.owl.saturation import Role, Saturation
from ontolike.readers.owl.statements import Axiom, Expression
from ontolike.readers.owl.vocabulary import DOMAIN, EQUIVALENT, INVERSE, RANGE, SAME, SUBCLASS, THING, TYPE

_OUTSIDE_EL = {"or", "not", "only", "min", "max", "exactly", "inverse", "range"}
_TRAITS_OUTSIDE_EL = {
    f"{OWL}{trait}Property" for trait in ("Functional", "InverseFunctional", "Symmetric", "Asymmetric", "Irreflexive")
}
_ANYTHING = (THING, RDFS + "Literal", RDFS + "Resource")


def classify(
    axioms: Sequence[Axiom],
    assertions: Sequence[Axiom],
    classes: Sequence[str],
    individuals: Sequence[str],
    report: Report,
) -> Iterator[tuple[str, str]]:
    """Links that hold between these classes and from these individuals. With the stated ones they imply all others."""
    outside = [axiom for axiom in axioms if _is_outside_el(axiom)]
    examples = (next((f"on {side}" for side in axiom[::2] if isinstance(side, str)), "unnamed") for axiom in outside)
    report.add("axioms outside OWL 2 EL passed over, wholly or in part", len(outside), examples, fault=False)
    if not any(map(_can_add_links, axioms)):
        return
    reasoner = _Reasoner(axioms, assertions, [*classes, *(("oneOf", name) for name in individuals)])
    named = {reasoner.numbers[name]: name for name in classes}
    starts = {reasoner.numbers["oneOf", name]: name for name in individuals}
    for number, name in (named | starts).items():
        for upper in reasoner.graph.nearest(number, named):
            yield name, named[upper]


def _can_add_links(axiom: Axiom) -> bool:
    left, predicate, right = axiom
    if predicate in (SUBCLASS, EQUIVALENT) and (left == THING or not isinstance(left, str)):
        return True
    return predicate in (DOMAIN, RANGE) or (predicate == EQUIVALENT and (right == THING or not isinstance(right, str)))


def _is_outside_el(axiom: Axiom) -> bool:
    def outside(part: Any) -> bool:
        if not isinstance(part, tuple) or part[0] == "literal":
            return False
        return part[0] in _OUTSIDE_EL or (part[0] == "oneOf" and len(part) > 2) or any(map(outside, part[1:]))

    left, predicate, right = axiom
    return (
        predicate == INVERSE or (predicate == TYPE and right in _TRAITS_OUTSIDE_EL) or outside(left) or outside(right)
    )


class _Reasoner:
    """An expression is `recognised` where it implies something, and `unfolded` where it is implied."""

    def __init__(self, axioms: Sequence[Axiom], assertions: Sequence[Axiom], asked: Sequence[Expression]) -> None:
        self.graph = Saturation()
        self.numbers: dict[Any, int] = {}
        self._roles = Roles(axioms)
        self._recognised: set[int] = set()
        self._unfolded: set[int] = set()
        self._sought: list[tuple[Role, int, int]] = []
        self._anything = self._number(THING)
        self.numbers |= dict.fromkeys(_ANYTHING, self._anything)
        for each in asked:
            self._number(each)

        # All that is to be recognised comes first, since it decides which roles are worth following.
        inclusions = [(self._recognise(lower), upper) for lower, upper in _inclusions(axioms)]
        self._roles.focus(role for role, _, _ in self._sought)
        for sought in self._sought:
            self._seek(*sought)
        self._domains = {domain: self._number(domain) for domain in self._roles.all_domains}
        for domain in self._domains:
            self._unfold(domain)
        for lower, upper in inclusions:
            self.graph.link(lower, self._unfold(upper))
        for subject, role, value in assertions:
            source, target = self._unfold(("oneOf", subject)), self._unfold(("oneOf", value))
            self.graph.link(source, self._existential(role, target))
            self.graph.link(target, self._existential(inverse(role), source))
        if self.graph.above[self._anything] or self.graph.watches(self._anything):
            for number in set(self.numbers.values()) - {self._anything}:
                self.graph.link(number, self._anything)
        self.graph.run(self._roles.wider, self._composed)

    def _number(self, key: Any) -> int:
        if (number := self.numbers.get(key)) is None:
            number = self.numbers[key] = self.graph.new()
        return number

    def _recognise(self, expression: Expression) -> int:
        number = self._number(expression)
        if isinstance(expression, str) or number in self._recognised:
            return number
        self._recognised.add(number)
        kind, *parts = expression
        if kind == "and" and parts:
            whole, *others = sorted({self._recognise(part) for part in parts})
            for operand in others:
                both = self._number(("both", whole, operand))
                self.graph.intersection(whole, operand, both)
                whole = both
            self.graph.link(whole, number)
        elif kind == "or" or (kind == "oneOf" and len(parts) > 1):
            for part in parts:
                self.graph.link(self._recognise(part if kind == "or" else ("oneOf", part)), number)
        elif kind == "some" or (kind == "min" and parts[2] == 1):
            self._sought.append((parts[0], self._recognise(parts[1]), number))
        return number

    def _seek(self, role: Role, filler: int, existential: int) -> None:
        self.graph.seek(role, filler, existential)
        for transitive in self._roles.transitive_within(role):
            # Passing "leads to the filler" back along each link is far cheaper than listing where every link leads.
            leads = existential if transitive == role else self.graph.new()
            self.graph.seek(transitive, leads, leads)
            if leads != existential:
                self.graph.seek(transitive, filler, leads)
                self.graph.link(leads, existential)

    def _unfold(self, expression: Expression) -> int:
        number = self._number(expression)
        if isinstance(expression, str) or number in self._unfolded:
            return number
        self._unfolded.add(number)
        kind, *parts = expression
        if kind == "and":
            for part in parts:
                self.graph.link(number, self._unfold(part))
        elif kind in ("some", "self") or (kind in ("min", "exactly") and parts[2] >= 1):
            filler = self._anything if kind == "self" else self._unfold(parts[1])
            self.graph.link(number, self._existential(parts[0], self._within_range(parts[0], filler)))
        elif kind == "range":
            self.graph.link(number, self._number(parts[0]))
        elif kind == "oneOf" and len(parts) == 1 and parts[0][:1] == ("literal",) and not parts[0][2].startswith("@"):
            self.graph.link(number, self._number(parts[0][2] or XSD + "string"))
        return number

    def _within_range(self, role: Role, filler: int) -> int:
        ranges = [self._domains[each] for each in self._roles.domains(inverse(role))]
        if not ranges or not self._roles.matters(role):
            return filler
        key = ("within", filler, *ranges)
        if key not in self.numbers:
            for upper in (filler, *ranges):
                self.graph.link(self._number(key), upper)
        return self.numbers[key]

    def _existential(self, role: Role, filler: int) -> int:
        """Under a role that no rule looks at, all fillers are alike."""
        matters = self._roles.matters(role)
        key = ("link", role, filler if matters else None)
        if key not in self.numbers:
            number = self._number(key)
            for domain in self._roles.domains(role):
                self.graph.link(number, self._domains[domain])
            if matters:
                self.graph.assume(role, filler, number, composable=self._roles.ends_a_chain(role))
        return self.numbers[key]

    def _composed(self, first: Role, second: Role, end: int) -> list[int]:
        return [self._existential(role, end) for role in self._roles.composed(first, second)]


def _inclusions(axioms: Sequence[Axiom]) -> Iterator[tuple[Expression, Expression]]:
    for left, predicate, right in axioms:
        if predicate == SAME:
            left, right = ("oneOf", left), ("oneOf", right)
        if predicate in (SUBCLASS, EQUIVALENT, SAME):
            yield left, right
        if predicate in (EQUIVALENT, SAME):
            yield right, left
        if predicate == TYPE:
            yield ("oneOf", left), right
