"""Measures that come from training: sentence embeddings, and the blends that ship with ontolike."""

from functools import cache
from typing import Any

from ontolike.measures.learned.record import FORMULA, Learned
from ontolike.measures.record import register, scored_by
from ontolike.measures.scorer import Scorer, Setting


@scored_by("max(0, the cosine of embeddings)", "Reimers and Gurevych 2019")
def embedding(setting: Setting, *, model: str | None = None, vectors: Any = None) -> Scorer:
    """How close the names and definitions are in meaning, by a sentence model. It needs the `text` extra.

    `model` is another model on the Hugging Face Hub, or a folder. `vectors` are your own, and need no extra.
    """
    from ontolike.measures.cosine import Cosine

    return Cosine(setting.ontology, model, vectors)


def _ship(name: str, summary: str) -> None:
    @cache
    def saved() -> Any:
        from ontolike.measures.learned.saved import Saved

        return Saved.shipped(name)

    def build(setting: Setting) -> Scorer:
        from ontolike.measures.learned.blended import Blended

        return Blended(setting.ontology, saved())

    register(Learned(name, FORMULA, summary, "Ours", build, {}, saved=saved))


_ship("blend", "Several measures and embeddings, weighted to agree with ratings. It needs the `text` extra.")
_ship("blend_lite", "The same kind of blend without embeddings, which needs no extra.")
