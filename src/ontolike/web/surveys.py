"""Surveys, their respondents and their answers, in the store."""

import json
import secrets
import sqlite3
from dataclasses import dataclass
from typing import Any, Literal

from fastapi import HTTPException
from pydantic import BaseModel

from ontolike.web import limits
from ontolike.web.store import Store, now

ResultKind = Literal["report", "figures", "model"]


class Card(BaseModel):
    """What a respondent is shown of a concept."""

    id: str
    label: str
    definition: str | None
    parts: str | None


class Pair(BaseModel):
    a: Card
    b: Card
    block: int = 1  # 2 is optional


class Question(BaseModel):
    key: str
    text: str
    choices: list[str]


class Questionnaire(BaseModel):
    """It holds its own texts, so that everyone sees the same even if the ontology changes meanwhile."""

    title: str
    introduction: str
    example: Pair
    pairs: list[Pair]
    questions: list[Question]


@dataclass(frozen=True)
class Survey:
    id: int
    key: str
    created: str
    questionnaire: Questionnaire


class Surveys:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.by_key = {row["key"]: _survey(row) for row in store.rows("SELECT * FROM surveys ORDER BY id")}

    def __getitem__(self, id: int) -> Survey:
        for survey in list(self.by_key.values()):
            if survey.id == id:
                return survey
        raise HTTPException(404, "There is no such survey.")

    def add(self, questionnaire: Questionnaire) -> Survey:
        query = "INSERT INTO surveys (key, created, questionnaire) VALUES (?, ?, ?) RETURNING *"
        survey = _survey(self.store.rows(query, secrets.token_hex(12), now(), questionnaire.model_dump_json())[0])
        self.by_key[survey.key] = survey
        return survey

    def delete(self, survey: Survey) -> None:
        self.store.rows("DELETE FROM surveys WHERE id = ?", survey.id)
        self.by_key.pop(survey.key, None)

    def is_open(self, survey: Survey) -> bool:
        return bool(self.store.rows("SELECT 1 FROM surveys WHERE id = ? AND open", survey.id))

    def set_open(self, survey: Survey, open: bool) -> None:
        self.store.rows("UPDATE surveys SET open = ? WHERE id = ?", open, survey.id)

    def join(self, survey: Survey) -> str:
        """The secret of a new respondent."""
        secret = secrets.token_hex(16)
        with self.store.transaction():
            self._require_open(survey)
            last = self.store.rows("SELECT max(number) FROM respondents WHERE survey = ?", survey.id)[0][0] or 0
            if last >= limits.RESPONDENTS:
                raise HTTPException(409, f"This survey has reached its limit of {limits.RESPONDENTS:,} respondents.")
            self.store.rows("INSERT INTO respondents VALUES (?, ?, ?, NULL)", survey.id, last + 1, secret)
        return secret

    def respondent(self, survey: Survey, secret: str) -> int:
        rows = self.store.rows("SELECT number FROM respondents WHERE secret = ? AND survey = ?", secret, survey.id)
        if not rows:
            raise HTTPException(401, "This survey does not know you. Open its link, and start again.")
        return rows[0][0]

    def answer(self, survey: Survey, who: int, position: int, rating: int, basis: str | None, comment: str) -> None:
        """A later answer to the same pair replaces the earlier."""
        with self.store.transaction():
            self._require_open(survey)
            values = (survey.id, who, position, rating, basis, comment, now())
            self.store.rows("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)", *values)

    def finish(self, survey: Survey, who: int, about: dict[str, str]) -> None:
        with self.store.transaction():
            self._require_open(survey)
            query = "UPDATE respondents SET about = ? WHERE survey = ? AND number = ?"
            self.store.rows(query, json.dumps(about), survey.id, who)

    def forget(self, survey: Survey, who: int) -> None:
        """The number stays taken, so that it never stands for two people."""
        with self.store.transaction():
            self.store.rows("DELETE FROM answers WHERE survey = ? AND respondent = ?", survey.id, who)
            self.store.rows("UPDATE respondents SET about = NULL WHERE survey = ? AND number = ?", survey.id, who)

    def answers_of(self, survey: Survey, who: int) -> tuple[list[sqlite3.Row], dict[str, str] | None]:
        """And what they said of themselves, which is None until they have finished."""
        about = self.store.rows("SELECT about FROM respondents WHERE survey = ? AND number = ?", survey.id, who)[0][0]
        answers = self.store.rows("SELECT * FROM answers WHERE survey = ? AND respondent = ?", survey.id, who)
        return answers, json.loads(about or "null")

    def by_respondent(self, survey: Survey) -> list[sqlite3.Row]:
        """Of those with any answer: number, answers, last and finished."""
        return self.store.rows(
            """SELECT number, count(*) AS answers, max(time) AS last, about IS NOT NULL AS finished
            FROM answers JOIN respondents ON respondents.survey = answers.survey AND number = respondent
            WHERE answers.survey = ? GROUP BY respondent""",
            survey.id,
        )

    def by_pair(self, survey: Survey) -> list[list[int]]:
        """How often each pair got each rating."""
        counts = [[0] * 5 for _ in survey.questionnaire.pairs]
        query = "SELECT position, rating, count(*) FROM answers WHERE survey = ? GROUP BY position, rating"
        for position, rating, count in self.store.rows(query, survey.id):
            counts[position][rating - 1] = count
        return counts

    def comments(self, survey: Survey, most: int) -> list[sqlite3.Row]:
        query = "SELECT respondent, position, rating, comment FROM answers WHERE survey = ? AND comment != ''"
        return self.store.rows(f"{query} ORDER BY time DESC LIMIT ?", survey.id, most)

    def ratings(self, survey: Survey) -> tuple[list[str], list[list[Any]]]:
        """The header and rows of a table that `read_ratings` reads."""
        pairs, keys = survey.questionnaire.pairs, [question.key for question in survey.questionnaire.questions]
        with self.store.transaction():
            people = self.store.rows("SELECT number, about FROM respondents WHERE survey = ?", survey.id)
            answers = self.store.rows("SELECT * FROM answers WHERE survey = ? ORDER BY respondent, position", survey.id)
        about = {number: list(map(json.loads(said or "{}").get, keys)) for number, said in people}
        rows = []
        for _, who, position, rating, basis, comment, time in answers:
            a, b = pairs[position].a, pairs[position].b
            rows.append([f"r{who}", a.id, b.id, rating, basis, comment or None, time, a.label, b.label, *about[who]])
        return ["rater", "a", "b", "rating", "basis", "comment", "time", "a_label", "b_label", *keys], rows

    def keep(self, survey: Survey, ratings: int, results: dict[ResultKind, str]) -> None:
        with self.store.transaction():
            for kind, content in results.items() if survey.key in self.by_key else ():
                values = (survey.id, kind, now(), ratings, content)
                self.store.rows("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)", *values)

    def results(self, survey: Survey) -> dict[str, sqlite3.Row]:
        """For each kind that exists, its time and how many ratings went into it."""
        rows = self.store.rows("SELECT kind, time, ratings FROM results WHERE survey = ?", survey.id)
        return {row["kind"]: row for row in rows}

    def result(self, survey: Survey, kind: ResultKind) -> str:
        for row in self.store.rows("SELECT content FROM results WHERE survey = ? AND kind = ?", survey.id, kind):
            return row[0]
        raise HTTPException(404, f"This survey has no {kind} yet. Make one on its page.")

    def _require_open(self, survey: Survey) -> None:
        if not self.is_open(survey):
            raise HTTPException(409, "This survey is closed, and takes no more answers.")


def _survey(row: sqlite3.Row) -> Survey:
    return Survey(row["id"], row["key"], row["created"], Questionnaire.model_validate_json(row["questionnaire"]))
