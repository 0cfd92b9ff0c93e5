"""What a study's figures mean, in plain words. A gain counts only if its 95% interval lies above 0."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ontolike.errors import listing

Figures = Mapping[str, Any]


def advice(figures: Figures) -> list[str]:
    scored = {row["method"]: row for row in figures["held_out"] if row["spearman"] is not None}
    if "group" not in scored:
        return [
            "No rater gave enough varied ratings to judge a measure on held-out pairs. Ask each for at least 12.",
            *_cautions(figures),
        ]
    return [*_choice(figures, scored), *_personalising(figures, scored), *_raters(figures), *_cautions(figures)]


def _helped(row: Figures) -> bool:
    return bool(row["gain"]["low"] > 0)


def _gain(row: Figures) -> str:
    return "{spearman:+.3f}, 95% interval {low:+.3f} to {high:+.3f}".format(**row["gain"])


def _choice(figures: Figures, scored: Figures) -> Iterator[str]:
    best, single, group = figures["measures"][0]["measure"], scored["single"], scored["group"]
    shipped = scored["shipped"]
    if not any(row["low"] > 0 for row in scored.values()):
        yield "No measure or model agrees with these ratings beyond chance. Check the ratings, or collect more."
    elif _helped(shipped) and shipped["spearman"] >= group["spearman"]:
        name = "blend" if figures["embedding"] else "blend_lite"
        yield f"Use {name}. It beats the best single measure ({_gain(shipped)}), and fitting adds nothing to it."
    elif _helped(group):
        yield (
            f"Use a fitted model (ontolike fit). On held-out ratings it reaches {group['spearman']:.3f}, against "
            f"{single['spearman']:.3f} for the best single measure ({_gain(group)})."
        )
        yield f"If you need a single measure, use {best}."
    else:
        yield (
            f"Use {best}. The best single measure reaches {single['spearman']:.3f} on held-out ratings, and a fitted "
            f"model does not beat it ({_gain(group)})."
        )


def _personalising(figures: Figures, scored: Figures) -> Iterator[str]:
    if "personal" not in scored:
        yield "The ratings are one person's, or means, so they cannot show whether personalising helps."
        return
    own = scored["personal"]
    verdict = "Personalising helped" if _helped(own) else "Personalising did not clearly help"
    yield f"{verdict}: a rater's own ratings changed agreement over the group's model by {_gain(own)}."
    clusters, paper = figures["clusters"], scored["clusters"]
    if _helped(paper):
        parts = listing(f"{len(each['raters'])} follow {each['measure']}" for each in clusters)
        yield f"The raters fall into clusters: {parts}. A measure for each beats one for all ({_gain(paper)})."
    else:
        yield f"The raters do not fall into clear clusters: a measure for each is no better than one ({_gain(paper)})."
    if tree := figures["tree"]:
        yield (
            f"What is known of the raters predicts their cluster for {tree['leave_one_out_accuracy']:.0%} of them, "
            f"each left out in turn. Naming the largest cluster is right for {tree['largest_cluster_share']:.0%}."
        )


def _raters(figures: Figures) -> Iterator[str]:
    between, best = figures["agreement"]["between_raters"], figures["measures"][0]
    if between and best["spearman"] is not None:
        yield (
            f"Two raters agree with each other at {between['spearman']:.3f} on average, "
            f"and {best['measure']} agrees with a rater at {best['spearman']:.3f}."
        )


def _cautions(figures: Figures) -> Iterator[str]:
    if counts := Counter(row["flag"] for row in figures["flags"]):
        kinds = listing(f"{count} {flag}" for flag, count in sorted(counts.items()))
        yield f"Some raters are flagged ({kinds}). They are in all figures; a fitted model heeds outliers less."
    if lost := figures["unresolved"]:
        yield f"Pairs that name no concept of the ontology are left out: {len(lost):,}."
