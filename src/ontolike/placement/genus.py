"""The concepts that a name or a definition mentions, and which of them it says that the term is a kind of.

No parser is needed: a definition names its genus at the end of its first run of content words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontolike.language.lexicon import FUNCTION_WORDS, Lexicon, words

NAME_MARKS = ("named", "name ending", "name head", "name part", "name compound")
DEFINITION_MARKS = ("genus", "later genus", "inner genus", "modifier", "mentioned", "whole clause", "long mention")

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CLAUSE = re.compile(r"[;:]|\.\s+(?=[A-Z])")
_COPULA = re.compile(r"\b(?:is defined as|(?:is|are) used to describe|is|are|was|were|refers? to|means|denotes)\b")
_RELATIVE = {"that", "which", "who", "whose", "where", "when", "if"}
# `A kind of fish` is a fish.
_TRANSPARENT = {
    "kind",
    "type",
    "form",
    "sort",
    "variety",
    "species",
    "genus",
    "member",
    "piece",
    "class",
    "act",
    "term",
}
_MOST_WORDS = 60  # of a clause
_MOST_CLAUSES = 4


class Mention(NamedTuple):
    mark: str
    strength: float
    senses: list[int]  # the commonest first


def in_name(lexicon: Lexicon, label: str, pos: str | None) -> Iterator[Mention]:
    name = words(label)
    head = next((i for i, word in enumerate(name) if i and word in FUNCTION_WORDS), len(name))
    for start, end, senses in lexicon.matches(name, pos):
        share = (end - start) / len(name)
        if share == 1:
            yield Mention("named", 1, senses)
        else:
            mark = "name ending" if end == len(name) else "name head" if end == head else "name part"
            yield Mention(mark, 0.5 + share / 2, senses)
    last = name[-1] if name else ""
    for cut in range(2, len(last) - 3):
        if senses := lexicon.senses(last[cut:], pos):
            yield Mention("name compound", 1 - cut / len(last), senses)
            break


def in_definition(lexicon: Lexicon, label: str, definition: str, pos: str | None) -> Iterator[Mention]:
    clauses = [clause for clause in _CLAUSE.split(_BRACKETS.sub(" ", definition)) if words(clause)]
    own = set(words(label)) - FUNCTION_WORDS
    for number, clause in enumerate(clauses[:_MOST_CLAUSES]):
        text = _predicate(clause, own)[:_MOST_WORDS]
        runs = _verbs(lexicon, text) if pos == "v" else noun_phrases(lexicon, text)
        weight = 1 / (1 + number)
        for start, end, senses in lexicon.matches(text, pos):
            before = sum(word not in FUNCTION_WORDS for word in text[:start])
            yield Mention("mentioned", weight / (1 + before / 3), senses)
            if end - start > 1:
                yield Mention("long mention", weight / (1 + before / 3), senses)
            if not before and FUNCTION_WORDS.issuperset(text[end:]):
                yield Mention("whole clause", weight, senses)
            for order, (first, last, role) in enumerate(runs):
                if start == first if pos == "v" else start < last <= end:
                    yield Mention(
                        "later genus" if number and role == "genus" else role, weight / (1 + order / 2), senses
                    )
                elif role == "genus" and first <= start < last:
                    yield Mention("modifier", weight, senses)


def _predicate(clause: str, own: set[str]) -> list[str]:
    """The words that remain of `In botany, a bract is a leaf` from `a leaf` on, with commas as words."""
    if copula := _COPULA.search(clause):
        subject = words(clause[: copula.start()])
        if _RELATIVE.isdisjoint(subject) and (
            len(subject) < 2 or {word[:5] for word in own} & {w[:5] for w in subject}
        ):
            clause = clause[copula.end() :]
    clause = re.sub(r"^\s*(?:[Ii]n|[Oo]f) [^,]{1,40},", "", clause)
    return [word for part in clause.split(",") for word in (*words(part), ",")][:-1]


def noun_phrases(lexicon: Lexicon, text: list[str]) -> list[tuple[int, int, str]]:
    """The start and end of the first run of content words, and of those joined to it by `or` and `of`."""
    runs: list[tuple[int, int, str]] = []
    role, start = "genus", 0
    while start < len(text) and len(runs) < 4:
        if text[start] in FUNCTION_WORDS or text[start] == ",":
            start += 1
            continue
        end = start + 1
        while end < len(text) and not _ends_phrase(lexicon, text, end):
            end += 1
        following = text[end] if end < len(text) else ""
        if following == "of" and text[end - 1].removesuffix("s") in _TRANSPARENT:
            runs.append((start, end, "inner genus"))
        elif following in ("of", "or", "and", ","):
            if following == "of" or (lexicon.rows(text[end - 1]) and not _is_modifier(lexicon, text[end - 1])):
                runs.append((start, end, role))
            role = "inner genus" if following == "of" else role
        else:
            return [*runs, (start, end, role)]
        if (
            following == ","
            and runs
            and text[end + 1 : end + 2] not in (["or"], ["and"])
            and "or" not in text[end:][:4]
        ):
            break
        start = end
    return runs


def _ends_phrase(lexicon: Lexicon, text: list[str], at: int) -> bool:
    word, previous = text[at], text[at - 1]
    if word in FUNCTION_WORDS or word == ",":
        return word != "s"
    if _is_modifier(lexicon, previous):
        return False
    participle = word.endswith(("ed", "ing")) or word in ("made", "found", "worn", "held", "given", "known", "built")
    # `A device used for` ends at device, but `an oil painting` does not end at oil.
    return (participle and len(word) > 3 and at + 1 < len(text)) or (
        word.endswith("ly") and _is_modifier(lexicon, word)
    )


def _is_modifier(lexicon: Lexicon, word: str) -> bool:
    if not lexicon.links.bare:
        return word.endswith(("ed", "ly", "al", "ous", "ive", "ic")) and not lexicon.rows(word)
    nouns, others = len(lexicon.rows(word, "n")), len(lexicon.rows(word, "a")) + len(lexicon.rows(word, "r"))
    return others > nouns or (not nouns and word.endswith("ed"))


def _verbs(lexicon: Lexicon, text: list[str]) -> list[tuple[int, int, str]]:
    """The first verb, and those after `or`, a comma and `to`."""
    verbs = [i for i, word in enumerate(text) if word != "to" and lexicon.rows(word, "v")]
    roles = {"or": "genus", "and": "genus", ",": "genus", "to": "inner genus"}
    later = [(i, i + 1, roles[text[i - 1]]) for i in verbs[1:] if text[i - 1] in roles]
    return [(i, i + 1, "genus") for i in verbs[:1]] + later[:3]
