"""The frequent terms of a corpus that an ontology lacks: counted without a parser, then confirmed by one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np
import polars as pl

from ontolike.errors import require_whole
from ontolike.kernels.arrays import Array, firsts
from ontolike.language import parsing
from ontolike.language.analyser import Analyser
from ontolike.language.concordance import Concordance, mixed, pattern, singular, spread
from ontolike.language.lexicon import Lexicon
from ontolike.language.parsing import Parse
from ontolike.readers.corpus import Corpus

_LONGEST = 3  # words
_SAMPLE = 5  # sentences that are parsed for each term
_TRIES = 60  # phrases that are tried for each term asked for
_COHESION = 0.1  # the least share of its rarest word's uses that a phrase must account for


def discover(analyser: Analyser, corpus: Corpus, text: Concordance, k: int, min_count: int) -> pl.DataFrame:
    require_whole("k", k)
    parsing.require()
    found: list[tuple[str, int, str]] = []
    waiting = islice(_frequent(analyser.knowledge.lexicon, text, min_count), _TRIES * k)
    while len(found) < k and (batch := list(islice(waiting, 40))):
        samples = [corpus.sentences.take(spread(text.sentences_at(places), _SAMPLE)) for _, places in batch]
        parsed = iter(list(parsing.parses([each for some in samples for each in some], analyser.store)))
        for (label, places), sample in zip(batch, samples, strict=True):
            uses = [(written, each) for each in sample if (written := _as_term(label, each, next(parsed)))]
            if 2 * len(uses) > len(sample):
                spelling = uses[0][0].removesuffix("s") if all(use[0][:2].isupper() for use in uses) else label
                found.append((spelling, len(places), uses[0][1]))
    return pl.DataFrame(found[:k], {"label": pl.String, "count": pl.Int64, "example": pl.String}, orient="row")


def _frequent(lexicon: Lexicon, text: Concordance, min_count: int) -> Iterator[tuple[str, Array]]:
    """Runs of content words that are no phrase of the lexicon, each with its positions, the commonest first."""
    _, lemma = np.unique(text.codes, return_inverse=True)
    uses = np.bincount(lemma, np.bincount(text.tokens, minlength=len(lemma)))[lemma]
    usable = text.is_content & (uses >= min_count)
    start = np.flatnonzero(usable[text.tokens]).astype(np.int32)
    codes, rarest = text.codes[text.tokens[start]], uses[text.tokens[start]]
    found: list[tuple[Array, Array, Array]] = []
    for length in range(1, _LONGEST + 1):
        order = np.argsort(codes, kind="stable")
        first = np.flatnonzero(firsts(codes[order]))
        counts = np.diff(first, append=len(order))
        capitals = np.add.reduceat(text.capital[start[order]], first, dtype=np.int32) if len(first) else counts
        good = (counts >= min_count) & (counts >= _COHESION * rarest[order[first]]) & (capitals <= 0.8 * counts)
        found.append((start[order], first[good], counts[good]))
        repeated = np.sort(order[np.repeat(counts >= min_count, counts)])
        going = repeated[usable[text.tokens[start[repeated] + length]]]
        start, following = start[going], text.tokens[start[going] + length]
        codes, rarest = mixed(codes[going], text.codes[following]), np.minimum(rarest[going], uses[following])
    lengths = np.repeat(np.arange(_LONGEST), [len(each[1]) for each in found])
    first, counts = np.concatenate([each[1] for each in found]), np.concatenate([each[2] for each in found])
    for row in np.lexsort((-lengths, -counts)).tolist():
        places = found[lengths[row]][0][first[row] : first[row] + counts[row]]
        *before, last = text.vocabulary.take(text.tokens[places[0] : places[0] + lengths[row] + 1])
        forms = text.vocabulary.take(np.unique(text.tokens[places + lengths[row]]))
        label = " ".join([*before, singular(last) if singular(last) in forms else last])
        if len(label) > 2 and not any(
            lexicon.rows(" ".join([*before, form]), "n") for form in (*forms, singular(last))
        ):
            yield label, places


def _as_term(label: str, sentence: str, parse: Parse) -> str | None:
    """How a sentence writes a phrase, if there it is a whole noun phrase apart from determiners and adjectives."""
    if not (match := pattern(label).search(sentence)):
        return None
    tokens = [token for token, start in enumerate(parse.starts) if match.start() <= start < match.end()]
    if not tokens or parse.starts[tokens[0]] != match.start() or parse.pos[tokens[-1]] not in ("NOUN", "PROPN"):
        return None
    inside = all(parse.heads[token] in tokens and parse.pos[token] != "VERB" for token in tokens[:-1])
    whole = parse.deps[tokens[-1]] != "compound" and parse.entities[tokens[-1]] not in ("DATE", "QUANTITY", "PERSON")
    return match[0] if inside and whole else None
