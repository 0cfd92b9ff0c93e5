"""The concepts that a name or a definition mentions, and which of them it says that the term is a kind of.

No parser is needed: a definition names its genus at the end of its first run of content words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ontolike.language.lexicon import FUNCTION_WORDS, Lexicon, words

NAME_MARKS = ("named", "name ending", "name head", "name part", "name compound")
DEFINITION_MARKS = ("genus", "later genus", "inner genus", "modifier", "mentioned", "whole clause", "long mention")

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CLAUSE = re.compile(r"[;:]|\.\s+(?=[A-Z])")
_COPULA = re.compile(r"\b(?:is defined as|(?:is|are) used to describe|is|are|was|were|refers? to|means|denotes)\b")
_COMPOUND_MODIFIER = re.compile(r"\b\w{1,30}-(?:\w{2,30}(?:ed|ing)|down|like|free) (?=\w{3})")
_AFTER_NOUNS = {"made", "found", "worn", "held", "given", "known", "built", "cast", "worth", "outside", "inside"}
_FIELD = re.compile(r"^\s*(?:[Ii]n|[Oo]f) [^,]{1,40},")
_RELATIVE = {"that", "which", "who", "whose", "where", "when", "if"}
# `A kind of fish` is a fish.
_TRANSPARENT = set(words("kind type form sort variety species genus breed member piece class act term"))
_MOST_WORDS = 60  # of a clause
_MOST_CLAUSES = 4


class Mention(NamedTuple):
    mark: str
    strength: float
    senses: list[int]  # the commonest first


def head_of(name: list[str]) -> int:
    """How many words of a name run up to its head: one of `protection of plants`, two of `plant protection`."""
    return next((i for i, word in enumerate(name) if i and word in FUNCTION_WORDS), len(name))


def in_name(lexicon: Lexicon, label: str, pos: str | None) -> Iterator[Mention]:
    name = words(label)
    head = head_of(name)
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
    for number, clause in enumerate(islice(_clauses(label, definition), _MOST_CLAUSES)):
        parts = _COMPOUND_MODIFIER.sub(" ", clause).split(",")
        text = [word for part in parts for word in (*words(part), ",")][:-1][:_MOST_WORDS]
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


def _clauses(label: str, definition: str) -> Iterator[str]:
    """Of `In botany, a bract is a leaf`, only `a leaf` remains."""
    for clause in _CLAUSE.split(_BRACKETS.sub(" ", definition)):
        if copula := _COPULA.search(clause):
            subject, own = words(clause[: copula.start()]), {word[:5] for word in set(words(label)) - FUNCTION_WORDS}
            if _RELATIVE.isdisjoint(subject) and (len(subject) < 2 or any(word[:5] in own for word in subject)):
                clause = clause[copula.end() :]
        if re.search(r"\w", clause):
            yield _FIELD.sub("", clause)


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
        if following == "of" and not _TRANSPARENT.isdisjoint((text[end - 1], text[end - 1][:-1])):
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
    closing = at + 1 < len(text) and text[at + 1] in FUNCTION_WORDS and text[at + 1] not in ("or", "and")
    if _is_modifier(lexicon, previous) and not (closing and word.endswith("ed") and lexicon.rows(previous, "n")):
        return False
    if closing and lexicon.links.bare and _is_modifier(lexicon, word) and lexicon.rows(previous, "n"):
        return True  # `a person full of`
    participle = word.endswith(("ed", "ing")) or word in _AFTER_NOUNS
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
