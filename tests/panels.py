"""A random ontology whose hierarchy, frames and names are unrelated, and simulated raters who follow one or another."""

import numpy as np
import polars as pl

import ontolike as ol

LEAVES = [f"c{i}" for i in range(48)]


def world(folder, seed=0):
    random = np.random.default_rng(seed)
    rows = [(f"k{i}", "is_a", f"g{i % 3}") for i in range(9)] + [(f"g{i}", "is_a", "top") for i in range(3)]
    for i, leaf in enumerate(LEAVES):
        rows += [(leaf, "is_a", f"k{i % 9}")]
        rows += [(leaf, "label", " ".join(random.choice(["red", "old", "box", "cart", "tall"], 2)) + f" {i}")]
        rows += [(leaf, "has", f"part {part}") for part in random.choice(9, 4, replace=False)]
    pl.DataFrame(rows, ["concept", "property", "value"], orient="row").write_csv(folder / "world.csv")
    return ol.load(folder / "world.csv")


def some_pairs(count, seed=0):
    """Distinct pairs of leaves, half of them within one branch."""
    random = np.random.default_rng(seed)
    every = [(i, j) for i in range(len(LEAVES)) for j in range(i)]
    odds = np.array([6.0 if i % 9 == j % 9 else 2.0 if i % 3 == j % 3 else 1.0 for i, j in every])
    chosen = random.choice(len(every), count, replace=False, p=odds / odds.sum())
    return [LEAVES[every[each][0]] for each in chosen], [LEAVES[every[each][1]] for each in chosen]


def answers(truth, noise=0.5, seed=0):
    """From 1 to 5."""
    blurred = (truth - truth.mean()) / truth.std() + np.random.default_rng(seed).normal(0, noise, len(truth))
    return (3 + blurred).round().clip(1, 5)


def panel(onto, styles, pairs, noise=0.5, **about):
    """A rater r0, r1, ... for each measure in `styles`. `about` has a value for each rater."""
    tables = []
    for i, style in enumerate(styles):
        rating = answers(ol.measure(onto, style).pairs(*pairs), noise, seed=i)
        own = {name: values[i] for name, values in about.items()}
        tables.append(pl.DataFrame({"rater": f"r{i}", "a": pairs[0], "b": pairs[1], "rating": rating, **own}))
    return pl.concat(tables)
