"""A curator's decisions on proposals, and the two figures by which English and Nirenburg would judge the tool."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from ontolike.errors import OptionError
from ontolike.model.additions import Addition
from ontolike.placement.proposals import Proposal

Action = Literal["accept", "move", "merge", "reject"]

_RELATIONS = {"move": "child", "merge": "same"}


@dataclass(frozen=True)
class Decision:
    action: Action
    target: str | None  # None once rejected, like `relation`
    relation: str | None
    rank: int | None  # of this target and relation among the proposal's places, from 1
    seconds: float | None  # that the curator took

    def addition(self, proposal: Proposal) -> Addition | None:
        return proposal.accept(self.target, self.relation) if self.target else None


@dataclass(frozen=True)
class Tally:
    decided: int
    first_accepted: int
    rejected: int
    median_seconds: float | None


def decide(proposal: Proposal, action: Action, target: str | None = None, seconds: float | None = None) -> Decision:
    """Accept a proposed place, by default the first; move under a concept; merge into one; or reject."""
    if action == "reject":
        return Decision(action, None, None, None, seconds)
    if action != "accept" and target is None:
        raise OptionError(f"Name the concept to {action} {proposal.label!r} to.")
    made = proposal.accept(target, _RELATIONS.get(action))
    places = [(place.id, place.relation) for place in proposal.places]
    rank = places.index((made.target, made.relation)) + 1 if (made.target, made.relation) in places else None
    return Decision(action, made.target, made.relation, rank, seconds)


def tally(decisions: Sequence[Decision]) -> Tally:
    times = [each.seconds for each in decisions if each.seconds is not None]
    first, rejected = sum(each.rank == 1 for each in decisions), sum(each.target is None for each in decisions)
    return Tally(len(decisions), first, rejected, median(times) if times else None)
