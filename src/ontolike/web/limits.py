"""How much a request may ask for, and how often. docs/workbench.md states these."""

import threading
import time
from collections import Counter
from collections.abc import Hashable

from fastapi import HTTPException

OWNER_BYTES = 8 << 20
RESPONDENT_BYTES = 64 << 10
K = 1_000
RANKED = 200  # items, each with a row of the heat map
FINDINGS = 2_000
NAME = 1_000  # characters
COMMENT = 4_000
PAIRS = 500  # in a survey
RESPONDENTS = 100_000  # of a survey
TERMS = 5_000  # in one job
JOBS = 4  # at once

# In a minute. A lecture hall may share one address.
REQUESTS_OF_ADDRESS = 30_000
JOINS_OF_ADDRESS = 1_000
REQUESTS_OF_RESPONDENT = 600


class Rate:
    """Counts that start afresh each minute, so that they need no more memory than a minute's callers."""

    def __init__(self, most: int) -> None:
        self.most, self._since, self._lock = most, time.monotonic(), threading.Lock()
        self._counts: Counter[Hashable] = Counter()

    def count(self, caller: Hashable) -> None:
        with self._lock:
            if time.monotonic() - self._since >= 60:
                self._since, self._counts = time.monotonic(), Counter()
            self._counts[caller] += 1
            if self._counts[caller] > self.most:
                wait = int(self._since + 61 - time.monotonic())
                fault = f"The limit is {self.most:,} such requests a minute. Try again in {wait} seconds."
                raise HTTPException(429, fault, {"Retry-After": str(wait)})
