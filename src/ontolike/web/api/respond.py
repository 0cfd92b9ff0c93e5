"""What a survey's link reaches: that survey, and the answers of whoever holds a respondent's secret."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, HTTPException, Request
from pydantic import BaseModel, Field

from ontolike.errors import not_one_of
from ontolike.web import limits
from ontolike.web.api.shapes import Id, Name, Rating
from ontolike.web.surveys import Questionnaire, Survey
from ontolike.web.workbench import Bench

router = APIRouter(prefix="/s/{key}/api", tags=["Respondents"])


class Answer(BaseModel):
    rating: Rating
    basis: Literal["name", "description", "parts", "combination", "other"] | None = None
    comment: str = Field("", max_length=limits.COMMENT)


@dataclass
class Offered:
    open: bool
    questionnaire: Questionnaire


@dataclass
class Joined:
    secret: str


@dataclass
class Progress:
    answers: dict[int, Answer]  # by the pair's position, from 0
    about: dict[str, str] | None  # None until the respondent has finished


async def _survey(bench: Bench, key: str) -> Survey:
    if survey := bench.surveys.by_key.get(key):
        return survey
    raise HTTPException(403, "There is no survey at this link.")


Linked = Annotated[Survey, Depends(_survey)]
Secret = Annotated[str, Header(alias="X-Respondent", description="The secret from /respondents.")]


def _respondent(bench: Bench, survey: Survey, secret: str) -> int:
    number = bench.surveys.respondent(survey, secret)
    bench.answering.count(secret)
    return number


@router.get("/survey", openapi_extra={"security": []})
def questionnaire(bench: Bench, survey: Linked) -> Offered:
    """The introduction, an example, the pairs and the questions about the respondent."""
    return Offered(bench.surveys.is_open(survey), survey.questionnaire)


@router.post("/respondents", status_code=201, openapi_extra={"security": []})
def join(bench: Bench, survey: Linked, request: Request) -> Joined:
    """Become a respondent. One without answers is not counted."""
    bench.joins.count(request.client and request.client.host)
    return Joined(bench.surveys.join(survey))


@router.get("/answers", openapi_extra={"security": []})
def own_answers(bench: Bench, survey: Linked, secret: Secret = "") -> Progress:
    """What this respondent has answered so far."""
    rows, about = bench.surveys.answers_of(survey, _respondent(bench, survey, secret))
    return Progress({row["position"]: Answer(**row) for row in rows}, about)


@router.put("/answers/{position}", status_code=204, openapi_extra={"security": []})
def answer(bench: Bench, survey: Linked, position: Id, given: Answer, secret: Secret = "") -> None:
    """Answer a pair. It is on the disk before the reply; sent again, it replaces itself."""
    who = _respondent(bench, survey, secret)
    if position >= len(survey.questionnaire.pairs):
        raise HTTPException(404, "This survey has no such pair.")
    bench.surveys.answer(survey, who, position, given.rating, given.basis, given.comment.strip())


@router.put("/about", status_code=204, openapi_extra={"security": []})
def finish(bench: Bench, survey: Linked, about: dict[Name, Name], secret: Secret = "") -> None:
    """Finish, with answers to any of the questions about the respondent."""
    who = _respondent(bench, survey, secret)
    choices = {question.key: question.choices for question in survey.questionnaire.questions}
    for key, choice in about.items():
        if key not in choices:
            raise not_one_of("question", key, choices)
        if choice not in choices[key]:
            raise not_one_of(key, choice, choices[key])
    bench.surveys.finish(survey, who, about)
