import pytest

import ontolike as ol
from tests import panels


@pytest.fixture(scope="session")
def onto(tmp_path_factory):
    return panels.world(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="session")
def two_camps(onto):
    """Eight botanists who go by the hierarchy, and eight builders who go by parts."""
    styles = ["lin", "vector"] * 8
    about = {"job": ["botanist", "builder"] * 8, "age": [20 + 7 * i % 30 for i in range(16)]}
    return ol.read_ratings(panels.panel(onto, styles, panels.some_pairs(90), **about), onto, scale=(1, 5))


@pytest.fixture(scope="session")
def group(onto, two_camps):
    return ol.fit(onto, two_camps, embeddings=False)


@pytest.fixture(scope="session")
def needs_model():
    from ontolike.measures.embeddings import embed

    try:
        embed(["available"], keep=False)
    except ol.Error as error:
        pytest.skip(str(error))
