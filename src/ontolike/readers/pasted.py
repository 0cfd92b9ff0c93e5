"""A set of concepts as people paste it: ids or names, on lines or with signs between them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ontolike.errors import Error, OptionError
from ontolike.model.annotations import Annotations
from ontolike.model.findings import Findings
from ontolike.model.ontology import Ontology

MOST_NAMES = 2_000

_MOST_SUGGESTIONS = 10
_MOST_PIECES = 6  # into which a name's own commas may cut it
_NO = r"(?:not?|excluded|absent|negative)"
_NEGATION = re.compile(rf"^(?:!\s*|{_NO}\s+)", re.IGNORECASE)
_HEADING = re.compile(rf"^\s*(?:({_NO})|present|observed)(?: \w+)?:(?:\s|$)", re.IGNORECASE)
_STATUS = re.compile(rf"\(?(?:({_NO})|present|observed|yes)\)?", re.IGNORECASE)
_ID = re.compile(r"(\b[A-Za-z]\w{0,30}[:_]\w{0,30}\d\b)")
_BULLET = re.compile(r"^(?:[-*\N{BULLET}]|\d+[.)])\s+")
_WRAPPING = " \ufeff\N{NO-BREAK SPACE}\"'[]{}."

Entry = tuple[str, bool]  # a name, and whether it is absent


class Pasted(NamedTuple):
    findings: Findings
    problems: list[str]  # one for each entry that was left out


def read_pasted(text: str, ontology: Ontology, items: Annotations | None = None) -> Pasted:
    """`no`, `not` or `!` excludes an entry, and `excluded:` its line or the lines below. An item stands for its set."""

    def known(name: str) -> bool:
        return name in ontology or (items is not None and name in items)

    too_many = OptionError(f"A set may have {MOST_NAMES:,} entries. Paste fewer.")
    if sum(map(text.count, ",;|\t\n")) > 10 * MOST_NAMES:
        raise too_many
    found: dict[bool, list[str]] = {False: [], True: []}
    problems: list[str] = []
    for count, (name, absent) in enumerate(_entries(text, known)):
        if count == MOST_NAMES:
            raise too_many
        try:
            if name not in ontology and items is not None and name in items:
                found[absent] += sorted(items[name])
            elif name in ontology or len(problems) < _MOST_SUGGESTIONS:
                found[absent].append(ontology[name].id)
            else:
                problems.append(f"Unknown concept {name!r}.")
        except Error as error:
            problems.append(str(error))
    return Pasted(Findings(*(list(dict.fromkeys(ids)) for ids in found.values())), problems)


def _entries(text: str, known: Callable[[str], bool]) -> Iterator[Entry]:
    section = False
    for line in text.splitlines():
        heading = _HEADING.match(line)
        absent, rest = (bool(heading[1]), line[heading.end() :]) if heading else (section, line)
        section = section if rest.strip() else absent
        yield from _line(rest, absent, known)


def _line(line: str, absent: bool, known: Callable[[str], bool]) -> Iterator[Entry]:
    """Many labels have a comma, so the longest run of pieces that is a name wins."""
    pieces = re.split(r"([,;|\t])", line)
    absent |= any((mark := _STATUS.fullmatch(piece.strip())) and mark[1] for piece in pieces[::2])
    start = 0
    while start < len(pieces):
        ends = range(min(len(pieces), start + 2 * _MOST_PIECES - 1), start, -2)
        runs = ((end, _named("".join(pieces[start:end]), known)) for end in ends)
        end, entries = next((run for run in runs if run[1]), None) or (start + 1, _loose(pieces[start]))
        yield from ((name, absent or negated) for name, negated in entries)
        start = end + 1


def _named(text: str, known: Callable[[str], bool]) -> list[Entry]:
    """The entry that a text is, if it is one name, or one id beside a name."""
    bare = _bare(text)
    ids = _ID.findall(bare)
    words = _bare(re.sub(r"\(\s*\)|\[\s*\]?$", "", _ID.sub("", bare))) if len(ids) == 1 else ""
    beside = ids[0] if words and not re.search("[,;|]", "".join(_ID.split(bare)[::2]).replace(words, "")) else None
    for name, id in [(text.strip(), None), (bare, None), *[(words, beside)] * bool(beside)]:
        for spelling in dict.fromkeys([name, _NEGATION.sub("", name)]):
            if spelling and known(spelling):
                return [(id or spelling, spelling != name)]
    return []


def _loose(text: str) -> list[Entry]:
    """The ids in a text that is no name, or else the text, to be reported as unknown."""
    bare = _bare(text)
    *pieces, last = _ID.split(bare)
    if not pieces:
        return [(_NEGATION.sub("", bare), False)] if bare and not _STATUS.fullmatch(bare) else []
    before, ids = pieces[::2], pieces[1::2]
    negated = [bool(_NEGATION.match(words.lstrip(" )"))) for words in before]
    negated[-1] |= bool(re.search(rf"\b{_NO}\)?$", last, re.IGNORECASE))
    return list(zip(ids, negated, strict=True))


def _bare(text: str) -> str:
    return _BULLET.sub("", text.strip().strip(_WRAPPING)).strip(_WRAPPING)
