import os
from pathlib import Path

import pytest
from hypothesis import settings

import ontolike as ol

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED = Path(os.environ.get("ONTOLIKE_DATA") or Path(__file__).parent.parent.parent / "shared")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOLIKE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real data. A test that needs it is skipped where it is absent."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs ../shared or ONTOLIKE_DATA")
    return SHARED


@pytest.fixture(scope="session")
def hpo(shared):
    return ol.load(shared / "data/ontologies/hpo/hp.obo.gz")


@pytest.fixture(scope="session")
def go(shared):
    return ol.load(shared / "data/ontologies/go/go-2019-01.obo.gz")


@pytest.fixture
def write(tmp_path):
    """write(name, text or bytes) makes a file and returns its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
