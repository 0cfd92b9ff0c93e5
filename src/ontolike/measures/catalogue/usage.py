"""Measures of the items that two concepts share, which find concepts that occur together wherever they lie."""

from ontolike.kernels.arrays import Array
from ontolike.measures.catalogue.ancestry import jaccard
from ontolike.measures.record import define


@define("items / (items_a + items_b - items)", "Jaccard 1912", single_precision=True)
def item_jaccard(items: Array, items_a: Array, items_b: Array) -> Array:
    """The part of their genes, diseases or other items that the two have in common."""
    return jaccard(items, items_a, items_b)


@define("(agreement - chance agreement) / (1 - chance agreement)", "As in simona")
def kappa(items: Array, items_a: Array, items_b: Array, all_items_a: Array) -> Array:
    """How far the two agree beyond chance on which items they apply to. Less agreement than by chance scores 0."""
    share_a = items_a / all_items_a
    return (items - share_a * items_b) / (items_a / 2 + (0.5 - share_a) * items_b)
