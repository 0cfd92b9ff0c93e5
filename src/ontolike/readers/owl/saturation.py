"""The completion rules of the description logic EL, over numbered classes.

After Baader, Brandt and Lutz (2005), with two changes that suit Python. What follows is kept as edges of a graph, and a
class holds as a set only those subsumers that some rule watches for. And an existential is a class like any other, so
the rules run once for it, and all its subclasses inherit the outcome by a union of sets.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Iterator
from heapq import heappop, heappush

Role = Hashable


class Saturation:
    """Fill it through its methods, call `run`, then ask `nearest`."""

    def __init__(self) -> None:
        self.above: list[list[int]] = []
        self._below: list[list[int]] = []
        self._watched: set[int] = set()
        self._known: dict[int, set[int]] = {}  # each class's watched subsumers
        self._pending: dict[int, set[int]] = {}
        self._partners: dict[int, dict[int, int]] = {}  # an operand, the other operand, and their intersection
        self._sought: dict[int, list[tuple[Role, int]]] = {}  # by filler: existentials that imply something
        self._users: dict[int, list[tuple[Role, int]]] = defaultdict(list)  # by filler: those that are implied
        self._composable: dict[int, tuple[Role, int]] = {}  # existentials that may end a chain
        self._fresh: list[tuple[Role, int, int]] = []
        self._source: dict[int, int] = {}  # for a class that only echoes another
        self._rank: list[int] = []
        self._sweep: list[tuple[int, int, int]] = []  # a heap of round, rank and class
        self._now = (0, -1)

    def new(self) -> int:
        self.above.append([])
        self._below.append([])
        self._rank.append(len(self._rank))
        return len(self.above) - 1

    def link(self, lower: int, upper: int) -> None:
        self.above[lower].append(upper)
        upper = self._source.get(upper, upper)
        self._below[upper].append(lower)
        if upper in self._known:
            self._tell(lower, self._known[upper])

    def watches(self, each: int) -> bool:
        return each in self._watched

    def intersection(self, left: int, right: int, both: int) -> None:
        """Whatever lies under `left` and `right` lies under `both`."""
        self._partners.setdefault(left, {})[right] = both
        self._partners.setdefault(right, {})[left] = both
        self._watched.update((left, right, both))

    def seek(self, role: Role, filler: int, existential: int) -> None:
        """Whatever has a `role` link to something under `filler` lies under `existential`."""
        self._sought.setdefault(filler, []).append((role, existential))
        self._watched.update((filler, existential))

    def assume(self, role: Role, filler: int, existential: int, *, composable: bool) -> None:
        """Whatever lies under `existential` has a `role` link to something under `filler`."""
        filler = self._source.get(filler, filler)
        self._users[filler].append((role, existential))
        self._fresh.append((role, filler, existential))
        if composable:
            self._composable[existential] = (role, filler)
            self._watched.add(existential)

    def run(
        self, wider: Callable[[Role], Container[Role]], composed: Callable[[Role, Role, int], Collection[int]]
    ) -> None:
        """`wider` gives a role's super-roles, `composed` the existentials for two roles in a row and their end."""
        self._rank_from_above()
        self._bypass_echoes()
        operands = set(self._partners)
        for each in self._watched:
            self._tell(each, {each})
        while self._sweep:
            round, rank, each = heappop(self._sweep)
            self._now = (round, rank)
            new = self._pending.pop(each)
            known = self._known.setdefault(each, new)
            if known is not new:
                if not (new := new - known):
                    continue
                known |= new
            for lower in self._below[each]:
                self._tell(lower, new)
            unchecked = new
            if known is new:  # what meets in one superclass has been dealt with there
                sources = (self._source.get(upper, upper) for upper in self.above[each])
                inherited = [self._known[upper] for upper in sources if upper in self._known and upper != each]
                unchecked = new - max(inherited, key=len) if inherited else new
            for operand in unchecked & operands:
                partners = self._partners[operand]
                for other in known.intersection(partners) if len(partners) < len(known) else partners.keys() & known:
                    if partners[other] not in known:
                        self._infer(each, partners[other])
            if each in self._users:
                self._look_through(self._users[each][:], new, wider, composed)
            while self._fresh:  # made by a chain just now, so they have yet to see what their filler knows
                role, filler, existential = self._fresh.pop()
                if existential in self._watched:
                    self._tell(existential, {existential})
                self._look_through([(role, existential)], self._known.get(filler, set()), wider, composed)

    def nearest(self, start: int, named: Container[int]) -> Iterator[int]:
        """The named classes above one, reached without passing another."""
        seen, waiting = {start}, [start]
        while waiting:
            for upper in self.above[waiting.pop()]:
                if upper not in seen:
                    seen.add(upper)
                    if upper in named:
                        yield upper
                    else:
                        waiting.append(upper)

    def _look_through(
        self,
        users: list[tuple[Role, int]],
        subsumers: set[int],
        wider: Callable[[Role], Container[Role]],
        composed: Callable[[Role, Role, int], Collection[int]],
    ) -> None:
        """Apply the rules to existentials whose filler has these subsumers."""
        sought = [pair for filler in self._sought.keys() & subsumers for pair in self._sought[filler]]
        onward = [self._composable[each] for each in self._composable.keys() & subsumers]
        for role, existential in users:
            roles = wider(role)
            for wanted, implied in sought:
                if wanted in roles:
                    self._infer(existential, implied)
            for second, end in onward:
                for implied in composed(role, second, end):
                    self._infer(existential, implied)

    def _infer(self, lower: int, upper: int) -> None:
        if upper not in self._known.get(lower, ()) and upper not in self._pending.get(lower, ()) and upper != lower:
            self.link(lower, upper)
            self._tell(lower, {upper})

    def _tell(self, each: int, subsumers: set[int]) -> None:
        if each in self._pending:
            self._pending[each] |= subsumers
        else:
            self._pending[each] = set(subsumers)
            # Going back at once for every late finding would send many small waves through the same classes.
            rank = self._rank[each]
            heappush(self._sweep, (self._now[0] + (rank < self._now[1]), rank, each))

    def _bypass_echoes(self) -> None:
        """Most classes have one superclass and are not watched, so they know just what it knows and need no set."""
        busy = self._watched | {existential for _, _, existential in self._fresh}
        self._fresh.clear()
        single = [each for each, above in enumerate(self.above) if len(above) == 1 and each not in busy]
        for each in sorted(single, key=self._rank.__getitem__):
            (upper,) = self.above[each]
            if self._rank[upper] < self._rank[each]:
                source = self._source[each] = self._source.get(upper, upper)
                self._below[source] += self._below[each]
                if each in self._users:
                    self._users[source] += self._users.pop(each)
        self._below = [[lower for lower in below if lower not in self._source] for below in self._below]

    def _rank_from_above(self) -> None:
        """Rank a class after its superclasses and an existential after its filler, as far as cycles allow."""
        fillers = {existential: [filler] for filler, users in self._users.items() for _, existential in users}
        seen = bytearray(len(self.above))
        waiting = list(range(len(self.above)))
        rank = 0
        while waiting:
            each = waiting.pop()
            if each < 0:
                self._rank[~each], rank = rank, rank + 1
            elif not seen[each]:
                seen[each] = True
                waiting += [~each, *self.above[each], *fillers.get(each, ())]
