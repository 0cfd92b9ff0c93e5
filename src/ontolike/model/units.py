"""Units of measurement. Pint is imported only when a unit is met, and what it says is kept with the ontology."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ontolike.model.texts import fold

_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY"}
# In capitals Pint would read these as megamolar, kilogauss and the like.
_SHOUTED = {"MM", "CM", "KM", "MG", "KG", "ML", "CL", "DL", "FT", "MIN", "HR", "KM/H", "M/S"}
_SAFE = re.compile(r"(?:[^\W\d]|[%°/*·²³ ]|(?<=[^\W\d])\^-?[1-4](?![0-9^]))+")


class Unit(NamedTuple):
    """x of this unit is x * scale + zero of its dimension's base unit."""

    dimension: str
    scale: float = 1.0
    zero: float = 0.0


NO_UNIT = Unit("")


@lru_cache(maxsize=4096)
def known_unit(name: str) -> Unit | None:
    if not name:
        return NO_UNIT
    if name in _CURRENCIES or name.upper() in _CURRENCIES.values():
        return Unit(_CURRENCIES.get(name, name.upper()))
    written = re.sub(r"(?<=[^\W\d])(-?[1-4])\b", r"^\1", name)
    joined = re.sub(r"[- ]+(?![0-9])", "_", written.lower()).replace("_per_", "/").replace("degrees_", "degree_")
    joined = joined.replace("degree_celsius", "degC").replace("degree_fahrenheit", "degF")
    spellings = [joined, written] if name in _SHOUTED or (name.isupper() and len(name) > 3) else [written, joined]
    for spelling in filter(_SAFE.fullmatch, spellings):
        try:
            one, nought = (_registry().Quantity(amount, spelling).to_base_units() for amount in (1.0, 0.0))
        except Exception:  # Pint evaluates the name as an expression, and lets any error of that through.
            continue
        return Unit(str(one.dimensionality), float(one.magnitude - nought.magnitude), float(nought.magnitude))
    return None


def unit(name: str) -> Unit:
    """A unit that Pint does not know converts only to itself."""
    return known_unit(name) or Unit(fold(name))


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
