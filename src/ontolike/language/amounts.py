"""Numbers, ranges and units in a sentence."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from ontolike.model import quantities

Amount = float | tuple[float | None, float | None]

# Each with the property that it measures unless the sentence names another. Pint would take `cup` and `hand` too.
_UNITS = {
    "weight": "kg=kilogram,kilo g=gram mg=milligram lb=pound,lbs oz=ounce t=tonne ton",
    "length": "m=metre,meter cm=centimetre,centimeter mm=millimetre,millimeter km=kilometre,kilometer "
    "µm=micrometre,micrometer,micron nm=nanometre,nanometer ft=foot,feet inch=inches mile=mi yard=yd",
    "volume": "l=litre,liter ml=millilitre,milliliter gallon",
    "area": "hectare=ha acre",
    "duration": "s=second,sec minute=min hour=h,hr day week month year=yr",
    "speed": "mph km/h=kph knot",
    "temperature": "°C=°c,celsius °F=°f,fahrenheit kelvin",
    "price": "USD=$,dollar,usd EUR=€,euro,eur GBP=£,gbp",
    "power": "W=watt kW=kw,kilowatt hp=horsepower",
    "voltage": "V=volt",
    "frequency": "Hz=hz,hertz kHz=khz MHz=mhz",
    "share": "%=percent",
}
UNITS = {
    spelling: (entry.partition("=")[0], property)
    for property, entries in _UNITS.items()
    for entry in entries.split()
    for spelling in re.split("[=,]", entry)
}
# The property that a verb or an adjective gives a measurement.
MEASURED = {"weigh": "weight", "cost": "price", "stand": "height", "live": "lifespan", "measure": "", "reach": ""}
MEASURED |= {"tall": "height", "high": "height", "long": "length", "wide": "width", "deep": "depth", "old": "age"}
MEASURED |= {"thick": "thickness", "heavy": "weight", "be": "", "grow": ""}
PROPERTY_NOUNS = {*_UNITS, *MEASURED.values(), "mass", "diameter", "cost", "wingspan", "size", "capacity"} - {""}

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = {word: number for number, word in enumerate([*_SMALL.split(), "seventeen", "eighteen", "nineteen"])}
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS |= {word: 10 * number for number, word in enumerate(_TENS, 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SPELT = re.compile(
    r"(?:[0-9.]+ (?={1})|\b(?={0}|{1}))(?:(?:{0}|{1})\b[- ]*)+".format("|".join(_WORDS), "|".join(_SCALES))
)
_HEDGES = re.compile(r"\b(?:about|around|approximately|roughly|nearly|almost|only|just|some|exactly|an?)\b|[$€£]")


@lru_cache(maxsize=1 << 14)
def amount(text: str) -> Amount | None:
    """Of `ten`, `2.5 million`, `about 5 to 10` or `more than 3`."""
    parsed = quantities.parse(_SPELT.sub(_figure, _HEDGES.sub("", text.lower())))
    if parsed is None or parsed.low_unit or parsed.high_unit:
        return None
    if parsed.low == parsed.high:
        return parsed.low
    low, high = (end if math.isfinite(end) else None for end in parsed[:2])
    return low, high


def _figure(spelt: re.Match[str]) -> str:
    total, group = 0.0, 0.0
    for word in re.split("[- ]+", spelt[0].strip("- ")):
        if word not in _SCALES:
            group += _WORDS[word] if word in _WORDS else getattr(quantities.parse(word), "low", math.nan)
        elif _SCALES[word] < 1e3:
            group = (group or 1) * _SCALES[word]
        else:
            total, group = total + (group or 1) * _SCALES[word], 0
    return f"{total + group:.15g} "
