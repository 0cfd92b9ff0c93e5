"""Proposals and the decisions on them, in the store."""

import json
import sqlite3
from dataclasses import astuple, replace

from fastapi import HTTPException

from ontolike.placement.proposals import Proposal
from ontolike.placement.review import Decision
from ontolike.web.store import Store, now

_SENTENCES = 30  # of a proposal's sources, those that are kept for the reviewer
_DECISIONS = "SELECT proposal, action, target, relation, rank, seconds FROM decisions"


class Reviews:
    def __init__(self, store: Store) -> None:
        self.store = store

    def add(self, proposal: Proposal) -> bool:
        """Whether it is new. A term that is waiting already gets these places instead; a decided one is left."""
        key = (proposal.label, proposal.definition or "", proposal.sense)
        content = json.dumps(replace(proposal, sentences=proposal.sentences[:_SENTENCES]).to_dict())
        with self.store.transaction():
            known = self.store.rows("SELECT id FROM proposals WHERE (label, definition, sense) = (?, ?, ?)", *key)
            if not known:
                self.store.rows("INSERT INTO proposals VALUES (NULL, ?, ?, ?, ?)", *key, content)
            elif not self.decision(known[0][0]):
                self.store.rows("UPDATE proposals SET proposal = ? WHERE id = ?", content, known[0][0])
        return not known

    def proposal(self, id: int) -> Proposal:
        for row in self.store.rows("SELECT proposal FROM proposals WHERE id = ?", id):
            return Proposal.from_dict(json.loads(row[0]))
        raise HTTPException(404, "There is no such proposal.")

    def entries(self) -> list[sqlite3.Row]:
        """The id, label and sense of each."""
        return self.store.rows("SELECT id, label, sense FROM proposals ORDER BY id")

    def decisions(self) -> dict[int, Decision]:
        """By proposal, in the order in which they were made."""
        return {row[0]: Decision(*row[1:]) for row in self.store.rows(f"{_DECISIONS} ORDER BY turn")}

    def decision(self, id: int) -> Decision | None:
        return next((Decision(*row[1:]) for row in self.store.rows(f"{_DECISIONS} WHERE proposal = ?", id)), None)

    def decide(self, id: int, decision: Decision) -> None:
        """The same decision again changes nothing, so that it keeps its time and its turn."""
        with self.store.transaction():
            earlier = self.decision(id)
            if not earlier or (earlier.target, earlier.relation) != (decision.target, decision.relation):
                query = "INSERT OR REPLACE INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
                self.store.rows(query, id, *astuple(decision), now())

    def remove(self, id: int) -> None:
        self.store.rows("DELETE FROM proposals WHERE id = ?", id)

    def undo(self, id: int) -> None:
        self.store.rows("DELETE FROM decisions WHERE proposal = ?", id)
