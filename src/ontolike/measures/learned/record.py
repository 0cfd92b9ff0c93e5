from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ontolike.measures.record import Record

if TYPE_CHECKING:
    from ontolike.measures.learned.saved import Saved

FORMULA = "base + weighted features + ratings of like pairs"


@dataclass(frozen=True)
class Learned(Record):
    """The record of a Model. Listing the catalogue reads no file."""

    saved: Callable[[], Saved] = field(kw_only=True)
