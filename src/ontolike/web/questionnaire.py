"""From the owner's choices to what respondents are shown."""

from typing import Any

from pydantic import BaseModel, Field

from ontolike.errors import Error, FileError, OptionError
from ontolike.model.ontology import Ontology
from ontolike.readers.documents import Document
from ontolike.readers.tables import read_table
from ontolike.web import limits
from ontolike.web.surveys import Card, Pair, Question, Questionnaire

_KNOWLEDGE = ["none", "basic", "good", "expert"]
# Those of Bernstein and others, and one about the ontology's own field.
_QUESTIONS = [
    ("age", "Your age", ["under 20", "20 to 29", "30 to 39", "40 to 49", "50 to 59", "60 or over"]),
    ("education", "Your highest education", ["school", "vocational", "bachelor", "master", "doctorate"]),
    ("english", "Your knowledge of English", ["none", "basic", "good", "fluent"]),
    ("subject_knowledge", "Your knowledge of this survey's subject", _KNOWLEDGE),
    ("computer_science", "Do you have any knowledge of computer science?", ["yes", "no"]),
    ("linguistics", "Do you have any knowledge of linguistics?", ["yes", "no"]),
]


class Design(BaseModel):
    title: str = Field(max_length=200, pattern=r"\S")
    introduction: str = Field(default="", max_length=limits.COMMENT, description="Shown above the instructions.")
    pairs: int = Field(default=20, ge=4, le=limits.PAIRS, description="How many everyone is asked about.")
    extra: int = Field(default=10, ge=0, le=limits.PAIRS, description="How many are in an optional second block.")
    under: str | None = Field(default=None, max_length=limits.NAME, description="Choose among its descendants.")
    own_pairs: str = Field(default="", max_length=200_000, description="Two columns, in place of the first block.")
    demographics: bool = True
    seed: int = Field(default=0, ge=0, lt=1 << 32)


def designed(ontology: Ontology, design: Design) -> Questionnaire:
    from ontolike.personal.survey import design_survey

    own = _own_pairs(ontology, design.own_pairs) if design.own_pairs.strip() else []
    among = ontology.under(design.under) if design.under else None
    # One pair more is drawn for the example, so that no question has been seen before.
    drawn = design_survey(ontology, design.pairs, extra=design.extra + 1, among=among, seed=design.seed)
    pairs = [Pair(a=_card(row, "a"), b=_card(row, "b"), block=row["block"]) for row in drawn.iter_rows(named=True)]
    example = pairs.pop() if pairs[-1].block == 2 else pairs[0]
    if own:
        taken = {frozenset((pair.a.id, pair.b.id)) for pair in own}
        pairs = own + [pair for pair in pairs if pair.block == 2 and frozenset((pair.a.id, pair.b.id)) not in taken]
    questions = [Question(key=key, text=text, choices=choices) for key, text, choices in _QUESTIONS]
    return Questionnaire(
        title=design.title.strip(),
        introduction=design.introduction.strip(),
        example=example,
        pairs=pairs,
        questions=questions if design.demographics else [],
    )


def _card(row: dict[str, Any], side: str) -> Card:
    return Card(id=row[side], **{part: row[f"{side}_{part}"] for part in ("label", "definition", "parts")})


def _own_pairs(ontology: Ontology, text: str) -> list[Pair]:
    from ontolike.personal.survey import card

    table = read_table(Document.holding("Your pairs", text.encode()))
    rows = table.pick({"a": ["subject_id", "first"], "b": ["object_id", "second"]}, is_data=lambda _: True)
    if len(rows) > limits.PAIRS:
        raise OptionError(f"A block may have {limits.PAIRS} pairs, not {len(rows):,}.")
    pairs = []
    for row in rows.iter_rows(named=True):
        try:
            a, b = (Card(**card(ontology, ontology.number(row[side] or ""))) for side in "ab")
        except Error as error:
            raise FileError(f"Line {row['line']} of your pairs: {error}") from None
        pairs.append(Pair(a=a, b=b))
    return pairs
