"""What the axioms about properties say: which imply which, which compose, and their domains and ranges."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from ontolike.model.iris import OWL
from ontolike.readers.owl.saturation import Role
from ontolike.readers.owl.statements import Axiom, Expression
from ontolike.readers.owl.vocabulary import DOMAIN, INVERSE, RANGE, SAME_PROPERTY, SUBPROPERTY, TYPE


def inverse(role: Role) -> Role:
    return role[1] if isinstance(role, tuple) and role[0] == "inverse" else ("inverse", role)


class Roles:
    """A range is kept as the domain of the inverse."""

    def __init__(self, axioms: Iterable[Axiom]) -> None:
        self._above: dict[Role, list[Role]] = defaultdict(list)
        self._domains: dict[Role, list[Expression]] = defaultdict(list)
        self._chains: list[tuple[Role, Role, Role]] = []
        self._needed: set[Role] = set()
        self._ends: set[Role] = set()
        self._transitive: list[Role] = []
        self.wider, self.domains = cache(self._wider), cache(self._all_domains)
        self.composed = cache(self._composed)
        for left, predicate, right in axioms:
            if predicate == SUBPROPERTY and left[:1] == ("chain",):
                self._chain(left[1:], right)
            elif predicate == SUBPROPERTY:
                self._imply(left, right)
            elif predicate in (SAME_PROPERTY, INVERSE):
                other = right if predicate == SAME_PROPERTY else inverse(right)
                self._imply(left, other)
                self._imply(other, left)
            elif predicate in (DOMAIN, RANGE):
                self._domains[left if predicate == DOMAIN else inverse(left)].append(right)
            elif predicate == TYPE and right == OWL + "TransitiveProperty":
                self._chain((left, left), left)
                self._chain((inverse(left), inverse(left)), inverse(left))
            elif predicate == TYPE and right == OWL + "SymmetricProperty":
                self._imply(left, inverse(left))

    @property
    def all_domains(self) -> list[Expression]:
        return [domain for domains in self._domains.values() for domain in domains]

    def focus(self, sought: Iterable[Role]) -> None:
        """Keep only the chains that lead to one of these roles, or to a domain that their first link lacks."""
        self._needed = set(sought)
        waiting, self._chains = self._chains, []
        while useful := [chain for chain in waiting if self.matters(chain[2]) or self._adds_a_domain(chain)]:
            self._chains += useful
            self._needed.update(role for chain in useful for role in chain[:2])
            waiting = list(dict.fromkeys(waiting).keys() - useful)
        transitive = [first for first, second, result in self._chains if first == second == result]
        links = {role for chain in self._chains if len(set(chain)) > 1 for role in chain[:2]}
        self._transitive = [role for role in transitive if links.isdisjoint(self.wider(role))]
        self._chains = [chain for chain in self._chains if len(set(chain)) > 1 or chain[0] not in self._transitive]
        self._ends = {second for _, second, _ in self._chains}

    def transitive_within(self, role: Role) -> list[Role]:
        """The transitive sub-roles that no other chain builds on, and that `composed` therefore leaves out."""
        return [each for each in self._transitive if role in self.wider(each)]

    def matters(self, role: Role) -> bool:
        return not self._needed.isdisjoint(self.wider(role))

    def ends_a_chain(self, role: Role) -> bool:
        return not self._ends.isdisjoint(self.wider(role))

    def _adds_a_domain(self, chain: tuple[Role, Role, Role]) -> bool:
        return not set(self.domains(chain[2])) <= set(self.domains(chain[0]))

    def _imply(self, narrow: Role, wide: Role) -> None:
        self._above[narrow].append(wide)
        self._above[inverse(narrow)].append(inverse(wide))

    def _chain(self, links: Iterable[Role], implied: Role) -> None:
        """As chains of two, with a role of its own for each longer start."""
        listed = list(links)
        if len(listed) == 1:
            self._imply(listed[0], implied)
        start = listed[0] if listed else None
        for number, link in enumerate(listed[1:], 2):
            result = implied if number == len(listed) else ("start", len(self._chains))
            self._chains.append((start, link, result))
            start = result

    def _wider(self, role: Role) -> dict[Role, None]:
        """Itself among them; a dict, for an order that is the same on every run."""
        found, waiting = {role: None}, [role]
        while waiting:
            new = dict.fromkeys(each for each in self._above.get(waiting.pop(), ()) if each not in found)
            found |= new
            waiting += new
        return found

    def _all_domains(self, role: Role) -> list[Expression]:
        return list(dict.fromkeys(domain for each in self.wider(role) for domain in self._domains.get(each, ())))

    def _composed(self, first: Role, second: Role) -> list[Role]:
        """The narrowest roles that two in a row imply."""
        firsts, seconds = self.wider(first), self.wider(second)
        found = {result for left, right, result in self._chains if left in firsts and right in seconds}
        return [
            role
            for role in found
            if not any(role in self.wider(other) and other not in self.wider(role) for other in found)
        ]
