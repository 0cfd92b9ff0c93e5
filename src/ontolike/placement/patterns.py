"""What sentences say outright about a term's kind and its peers, as in `X and other Y` (Hearst 1992)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ontolike.language.lexicon import FUNCTION_WORDS, Lexicon, words
from ontolike.placement.genus import Mention, noun_phrases

MARKS = ("kind", "peer", "followed by", "preceded by", "nearby")

_KIND_AFTER = re.compile(
    r"(?:\( [^()]* \) )?(?:(?:is|was|,|\() (?:an?|the|one of the)|are|(?:, \w+ )*(?:, )?(?:and|or) other) "
)
_KIND_BEFORE = re.compile(
    r"(\w+ )?(\w+) (?:[,(] )?(?:such as|including|like|especially|called|known as|termed|e g(?: ,)?)"
    r"(?:(?: \w+){1,2} (?:,|and|or|, and|, or)){0,3}(?: an?| the)?$"
)
_PEER_AFTER = re.compile(r"(?:, )?(?:and|or|,) (?:an? |the )?(\w+(?: \w+)?)")
_PEER_BEFORE = re.compile(r"((?:\w+ )?\w+) (?:, )?(?:and|or|,)(?: an?| the)?$")
_BEFORE_VERBS = {"who", "have", "has", "had", "is", "are", "was", "were", "been", "also", "often", "can", "may", "will"}
_BEFORE_NOUNS = {"a", "an", "the", "his", "her", "their", "this", "these", "some", "many"}
_GENERIC = re.compile(r"""(?i)(?:in [^,]{1,40}, )?(?:an? |the (?:term|word) )?["'“]?""")
_DEFINES = re.compile(r"""["'”]?(?: \([^()]*\))? (?:is defined as |refers to |means |is (?=an? |the |any ))""")
_REACH = 14  # words on each side


def halves(sentence: str, term: re.Pattern[str]) -> tuple[list[str], list[str]] | None:
    """The words before and after the first mention of a term, with commas and brackets among them."""
    if not (match := term.search(sentence)):
        return None
    left, right = (
        [word for part in re.split(r"([,;:()])", side) for word in ([part] if part in (*",;:()",) else words(part))]
        for side in (sentence[: match.start()][-200:], sentence[match.end() :][:200])
    )
    return left[-_REACH:], right[:_REACH]


def defining(sentences: Iterable[str], term: re.Pattern[str]) -> str | None:
    """What the first sentence like `A cashier is a person who...` says that the term is. `The cashier` is only one."""
    for sentence in sentences:
        match = term.search(sentence)
        if match and _GENERIC.fullmatch(sentence, 0, match.start()) and (said := _DEFINES.match(sentence, match.end())):
            return sentence[said.end() :]
    return None


def tally(lexicon: Lexicon, uses: Iterable[tuple[list[str], list[str]]], pos: str | None) -> Counter[tuple[str, str]]:
    """How often each phrase of the lexicon stands in each relation to the term."""
    found: Counter[tuple[str, str]] = Counter()

    def note(mark: str, *choices: list[str]) -> None:
        for choice in choices:
            if not FUNCTION_WORDS.issuperset(choice) and (rows := lexicon.rows(" ".join(choice), pos)):
                found[mark, lexicon.phrases.all[rows[0]]] += 1
                return

    for left, right in uses:
        before, after = " ".join(left), " ".join(right)
        if match := _KIND_AFTER.match(after):
            rest = [word if word.isalnum() else "," for word in after[match.end() :].split()]
            for start, end, role in noun_phrases(lexicon, rest)[:2]:
                if role == "genus" and rest[0] not in FUNCTION_WORDS:
                    note("kind", rest[max(start, end - 2) : end], rest[end - 1 : end])
        elif match := _PEER_AFTER.match(after):
            note("peer", match[1].split(), match[1].split()[:1])
        if match := _KIND_BEFORE.search(before):
            note("kind", f"{match[1] or ''}{match[2]}".split(), [match[2]])
        if match := _PEER_BEFORE.search(before):
            note("peer", match[1].split(), match[1].split()[-1:])
        note("followed by", right[:1])
        note("preceded by", left[-1:])
        for side in (left, right):
            for start, end, _ in lexicon.matches(side, pos):
                note("nearby", side[start:end])
    return found


def verbs(lexicon: Lexicon, left: list[str], right: list[str]) -> Iterator[tuple[str, int]]:
    """The role that a term seems to fill, and the event, by the inflected verb beside it."""
    gap = next((i for i, word in enumerate(right) if word not in _BEFORE_VERBS), len(right))
    before = next((word for word in reversed(left) if word not in _BEFORE_NOUNS), "")
    passive = not {"is", "are", "was", "were", "been"}.isdisjoint(right[:gap])
    beside = [("theme" if passive else "agent", right[gap] if gap < len(right) else ""), ("theme", before)]
    for role, word in beside:
        events = [row for row in lexicon.rows(word, "v") if lexicon.pos[row]]
        if events and word not in FUNCTION_WORDS and (word.endswith("ed") or not lexicon.rows(word, "n")):
            yield role, int(lexicon.concept[events[0]])


def strongest(lexicon: Lexicon, weights: dict[tuple[str, str], float], pos: str | None) -> list[Mention]:
    ranked = sorted(weights.items(), key=lambda each: -each[1])
    return [
        Mention(mark, weight, lexicon.senses(phrase, pos)[:5])
        for wanted in MARKS
        for (mark, phrase), weight in [each for each in ranked if each[0][0] == wanted][:8]
    ]
