"""Numbers and ranges as people type them: `10`, `1,5 kg`, `5-50`, `>3`, `(<> 5 50)`."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

# A text that does not start like this is no quantity. Polars reads this pattern too, to spare most texts the parser.
OPENING = r"(?i)^[(\[\s]*(?:[<>≤≥=~≈$€£¥]|[-+\u2212]?[.,]?[0-9]|(?:from|between|at|up|over|under|more|less|about|ca)\b)"

_NUMBER = r"[-+]?(?:[0-9]+(?:[.,' ][0-9]+)*\.?|[.,][0-9]+)(?:e[-+]?[0-9]+)?+"
_PLAIN = _NUMBER.replace("' ]", "']")  # where a space separates two numbers
_UNIT = r"(?:[^\W\d]|[%°$€£¥])(?:[^\W\d]|[°/*·² ³-]|\^?-?[1-4]\b){0,40}?"
_BELOW = r"<=?|≤|=<|at most|up to|under|less than"
_ABOVE = r">=?|≥|=>|at least|over|more than"


def _amount(name: str, number: str = _NUMBER) -> str:
    return rf"(?P<{name}>{number}) ?(?P<{name}_unit>{_UNIT})??"


_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"\( ?(?:<>|><) ?(?P<low>{_PLAIN}) (?P<high>{_PLAIN}) ?\) ?(?P<high_unit>{_UNIT})?",
        rf"[\[(] ?(?P<low>{_PLAIN}) ?(?:;|, ) ?(?P<high>{_PLAIN}) ?[\])] ?(?P<high_unit>{_UNIT})?",
        rf"\[(?P<low>[-+]?[0-9.]+),(?P<high>[-+]?[0-9.]+)\] ?(?P<high_unit>{_UNIT})?",
        rf"(?:from |between )?{_amount('low')} ?(?:\.\.\.?|[-…]|\bto\b|\band\b) ?{_amount('high')}",
        rf"\(? ?(?:{_BELOW}) ?(?P<high>{_NUMBER}) ?\)? ?(?P<high_unit>{_UNIT})?\)?",
        rf"\(? ?(?:{_ABOVE}) ?(?P<low>{_NUMBER}) ?\)? ?(?P<low_unit>{_UNIT})?\)?",
        rf"(?P<low>{_NUMBER})\+ ?(?P<low_unit>{_UNIT})?",
        rf"(?:[~≈=]|about|ca\.?)? ?\(?(?P<exact>{_NUMBER})\)? ?(?P<exact_unit>{_UNIT})?",
    )
]
_SIGNS = str.maketrans("\u2212\u2013\u2014\u2019", "---'")
# Pint would read these as stones, nanodays, seconds, debyes and picometres.
_NO_QUANTITY = re.compile(r"[0-9]+(?:st|nd|rd|th)|[12][0-9]{2}0s|[1-4]D|[0-9.]+ ?[aApP][mM]")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_DOUBTFUL = r"(?<![0-9.,])[1-9][0-9]{0,2}%s[0-9]{3}(?![0-9.,])"
_LONGEST = 120


class Quantity(NamedTuple):
    low: float
    high: float  # the same as `low` for a number; either may be infinite for a range
    low_unit: str
    high_unit: str


def parse(text: str, decimal: str = ".") -> Quantity | None:
    """`decimal` settles whether `1,250` and `1.250` are a little over one or over a thousand."""
    text = " ".join(text.translate(_SIGNS).split())
    if len(text) > _LONGEST or _NO_QUANTITY.fullmatch(text):
        return None
    if currency := re.search(r"[$€£¥](?= ?[0-9.])", text):
        text = f"{text.replace(currency[0], '')} {currency[0]}"
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None:
        return None
    parts = {name: part.strip() for name, part in match.groupdict().items() if part}
    ends: dict[str, float] = {name: _number(parts[name], decimal) for name in ("low", "high", "exact") if name in parts}
    if not all(map(math.isfinite, ends.values())):
        return None
    low, high = (ends.get(end, ends.get("exact", beyond)) for end, beyond in (("low", -math.inf), ("high", math.inf)))
    unit = parts.get("exact_unit") or parts.get("high_unit") or parts.get("low_unit", "")
    low_unit = parts.get("low_unit", unit)
    if low > high and low_unit == unit:
        # Years before Christ run downwards; without brackets this is rather a date or a code, as in 2020-01.
        return Quantity(high, low, unit, unit) if text[0] in "([" else None
    return Quantity(low, high, low_unit, unit)


def decimal_sign(texts: Iterable[str]) -> str | None:
    """The sign that these quantities show to be decimal; None if they show neither, or both."""
    joined = "\n".join(texts)
    shown = [
        sign
        for sign in ".,"
        if re.search(rf"(?<![.\[])[0-9 (<>\n]\{sign}[0-9]+(?![0-9.,\]])", re.sub(_grouping(sign), "", f"\n{joined}"))
    ]
    return shown[0] if len(shown) == 1 else None


def is_doubtful(text: str) -> bool:
    """Whether a comma in it could be a decimal sign or could group thousands."""
    return bool(re.search(_DOUBTFUL % ",", text))


def _grouping(sign: str) -> str:
    return rf"(?<![0-9.,])[1-9][0-9]{{0,2}}(?:\{sign}[0-9]{{3}})+(?![0-9])"


def _number(text: str, decimal: str) -> float:
    grouped = _GROUPED.fullmatch(text)
    if grouped and not (grouped[1] == decimal and re.search(_DOUBTFUL % re.escape(decimal), text)):
        text = text.replace(grouped[1], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
