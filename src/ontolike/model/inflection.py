"""The regular endings of English, as in WordNet's morphy(7WN). A stem counts only if the lexicon has it."""

_RULES = {
    "n": {
        "s": [""],
        "ses": ["s"],
        "xes": ["x"],
        "zes": ["z"],
        "ches": ["ch"],
        "shes": ["sh"],
        "men": ["man"],
        "ies": ["y"],
    },
    "v": {"s": [""], "ies": ["y"], "es": [""], "ed": ["e", ""], "ing": ["e", ""]},
    "a": {"er": ["", "e"], "est": ["", "e"]},
}
ENDINGS = ("s", "men", "ed", "ing", "er", "est")
_BY_LAST_LETTER = {
    last[-1]: [
        (ending, replacement, pos)
        for pos, rules in _RULES.items()
        for ending, replacements in rules.items()
        for replacement in replacements
        if ending.endswith(last)
    ]
    for last in ENDINGS
}


def stems(word: str) -> list[tuple[str, str]]:
    """What a word would be an inflection of, each with the part of speech that inflects so."""
    if not word.endswith(ENDINGS) or word.endswith("ss") or len(word) < 3:
        return []
    return [(word[: -len(old)] + new, pos) for old, new, pos in _BY_LAST_LETTER[word[-1]] if word.endswith(old)]
