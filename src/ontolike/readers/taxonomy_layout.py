"""What the columns of a taxonomy or catalogue mean, going by their headings."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ontolike.readers.tables import HEADER_WITHIN, Table, heading_key

_THING = "(?:concept|term|class|category|node|item|product|child|taxon)"
_ROLES = {  # for each, patterns from the best heading to the least
    "id": ["id", f"{_THING}_?(?:id|code)", "identifier|curie|code|notation|sku|key", "iri|uri"],
    "label": ["label", "pref(?:erred)?_?(?:label|name|term)", "name", f"{_THING}_?(?:name|label)", "title", _THING],
    "definition": ["definitions?|def|gloss", "description"],
    "obsolete": ["(?:is_)?(?:obsolete|deprecated)"],
}
_SYNONYMS = re.compile(r"(?:(?:exact_)?synonyms?|alias(?:es)?|alt(?:ernat(?:iv)?e)?_?(?:labels?|names?))_?\d*")
_PARENT = re.compile(
    rf"(?:parents?|broader|super_?class(?:es)?|hypernyms?)(?:_?{_THING})?(?:_?(?:ids?|code|key|iri|uri|(name|label)))?_?\d*"
    r"|is_?a|sub_?class_?of|kind_of"
)
_NUMBERED = re.compile(r"(?:(?:category_?)?level|lvl|l|tier|category|cat)_?(\d{1,3})(?:_?(?:name|label))?")
_NAMED_LEVELS = [
    ["domain", "kingdom", "phylum", "class", "order", "family", "genus", "species"],
    ["department", "category", "subcategory", "subsubcategory"],
    ["section", "division", "group", "subgroup", "class", "subclass"],
    ["segment", "family", "class", "commodity"],
]
_NOTES = re.compile(r"notes?|comments?|remarks?|(?:created|modified|updated)(?:_(?:at|on|by))?")


@dataclass(frozen=True)
class Layout:
    """Columns are named as in the table's `cells`."""

    header: int
    single: dict[str, str]  # by role
    parents: list[str]
    levels: list[str]  # from the top
    synonyms: list[str]
    properties: dict[str, str]  # a column and its heading

    @classmethod
    def of(cls, table: Table, language: str = "en", *, flat: bool) -> Layout | None:
        """From the first row of headings that give a hierarchy, or if `flat` will do, that give concepts."""
        rows = table.cells.head(HEADER_WITHIN).iter_rows(named=True)
        layouts = [cls._under(number, row, language) for number, row in enumerate(rows)]
        named = [each for each in layouts if each.single.keys() & {"id", "label"} or each.levels[1:]]
        linked = [each for each in named if each.parents or each.levels]
        return next(iter(linked or (named if flat else [])), None)

    @classmethod
    def _under(cls, header: int, row: dict[str, str | None], language: str) -> Layout:
        keys = _in_language({column: heading_key(cell) for column, cell in row.items() if cell}, language)

        def take(columns: list[str]) -> list[str]:
            for column in columns:
                del keys[column]
            return columns

        matches = {column: match for column, key in keys.items() if (match := _PARENT.fullmatch(key))}
        take(list(matches))
        # Beside a parent's id, its name is only there for people to read.
        parents = [column for column, match in matches.items() if not match[1]] or list(matches)
        levels = [] if parents else take(_levels(keys))
        single = {}
        for role, patterns in _ROLES.items():
            found = (column for pattern in patterns for column, key in keys.items() if re.fullmatch(pattern, key))
            if column := next(found, None):
                single[role] = take([column])[0]
        if not parents and not levels:
            levels = take([column for column, key in keys.items() if key == "category"][:1])
        synonyms = take([column for column, key in keys.items() if _SYNONYMS.fullmatch(key)])
        properties = {column: str(row[column]) for column, key in keys.items() if not _NOTES.fullmatch(key)}
        return cls(header, single, parents, levels, synonyms, properties)


def _levels(keys: dict[str, str]) -> list[str]:
    numbered = {column: int(match[1]) for column, key in keys.items() if (match := _NUMBERED.fullmatch(key))}
    if len(numbered) > 1:
        return sorted(numbered, key=numbered.__getitem__)
    columns = {key.replace("_", ""): column for column, key in keys.items()}
    best = max(([columns[name] for name in names if name in columns] for names in _NAMED_LEVELS), key=len)
    return best if len(best) > 1 else []


def _in_language(keys: dict[str, str], language: str) -> dict[str, str]:
    """Of label_en, label_de and label keep one, as `label`; likewise for definitions and synonyms."""
    order = [language.lower()[:2], None, "en"]
    variants: dict[str, dict[str | None, str]] = {}
    for column, key in keys.items():
        if match := re.fullmatch(r"(label|name|definition|description|synonyms?)(?:_(?!id)([a-z]{2}))?", key):
            variants.setdefault(match[1], {}).setdefault(match[2], column)
    for name, columns in variants.items():
        chosen = columns[next((each for each in order if each in columns), next(iter(columns)))]
        keys = {column: key for column, key in keys.items() if column == chosen or column not in columns.values()}
        keys[chosen] = name
    return keys
