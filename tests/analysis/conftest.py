import pytest

import ontolike as ol


@pytest.fixture
def families(write):
    """Three families, x, y and z, of four leaves each, and an item for each leaf and the next in its family."""
    terms = ["[Term]\nid: R\nname: root\n"]
    for family in "xyz":
        terms.append(f"[Term]\nid: {family}\nis_a: R\n")
        terms += [f"[Term]\nid: T:{family}{n}\nname: <b>${family}^{n}$\nis_a: {family}\n" for n in range(4)]
    items = "".join(f"{f}g{n}\tT:{f}{(n + step) % 4}\n" for f in "xyz" for n in range(4) for step in (0, 1))
    write("items.tsv", "item\tconcept\n" + items)
    return ol.load(write("families.obo", "\n".join(terms)))


@pytest.fixture
def lin(families, tmp_path):
    return ol.measure(families, "lin", ic=ol.read_annotations(tmp_path / "items.tsv", families))
