"""What was repaired or skipped while reading, and where."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ontolike.errors import FileError, listing
from ontolike.kernels.arrays import Stored

MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Finding(Stored):
    what: str  # a plural noun phrase, such as "undeclared parents added without a label"
    count: int
    examples: tuple[str, ...]
    fault: bool  # False where the input is sound, and a rule or an option left something out

    def __str__(self) -> str:
        return f"{self.what}: {self.count:,}" + (f" ({listing(self.examples, 5)})" if self.examples else "")


@dataclass(frozen=True, repr=False)
class Report(Stored):
    findings: dict[str, Finding] = field(default_factory=dict)

    def add(self, what: str, count: int, examples: Iterable[str] = (), *, fault: bool = True) -> None:
        if count:
            before = self.findings.get(what, Finding(what, 0, (), fault))
            shown = (*before.examples, *islice(examples, MOST_EXAMPLES - len(before.examples)))
            self.findings[what] = Finding(what, before.count + count, shown, fault)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings.values())

    def __len__(self) -> int:
        return len(self.findings)

    def __repr__(self) -> str:
        return "\n".join(map(str, self)) or "Nothing was repaired or skipped."

    def summary(self) -> str:
        """The faults in one line, or the empty string."""
        return "; ".join(f"{finding.what}: {finding.count:,}" for finding in self if finding.fault)

    def refuse_faults(self, source: str) -> None:
        if faults := "".join(f"\n  {finding}" for finding in self if finding.fault):
            raise FileError(f"{source} needs repairs, which strict reading refuses:{faults}")

    def to_list(self) -> list[dict[str, Any]]:
        return [{**vars(finding), "examples": list(finding.examples)} for finding in self]
