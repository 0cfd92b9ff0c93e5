"""A change that a curator has accepted: a new concept, or a new name for an old one."""

from dataclasses import dataclass

from ontolike.errors import OptionError, not_one_of

RELATIONS = ("child", "same")


@dataclass(frozen=True)
class Addition:
    label: str
    target: str  # the new concept's parent, or the concept that gains the label as a synonym
    relation: str = "child"
    definition: str | None = None
    id: str | None = None  # of a new concept, once it has one

    def __post_init__(self) -> None:
        if self.relation not in RELATIONS:
            raise not_one_of("relation", self.relation, RELATIONS)
        for name in ("label", "definition"):
            printable = "".join(sign if sign.isprintable() else " " for sign in getattr(self, name) or "")
            object.__setattr__(self, name, " ".join(printable.split()) or None)
        if not self.label:
            raise OptionError(f"An addition to {self.target} needs a label.")

    @property
    def is_new(self) -> bool:
        return self.relation == "child"
