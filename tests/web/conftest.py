import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

import ontolike as ol
from ontolike.web.app import create_app
from ontolike.web.guard import Access
from ontolike.web.store import Store
from ontolike.web.workbench import Learning, Workbench
from tests.workbenches import serving

ADDRESS = "http://127.0.0.1:8765"
# Loads beside the example.
MARKUP = """
[Term]
id: EX:0900
name: <img src=x onerror=alert(1)> barter
def: "<script>alert(2)</script>" []
is_a: EX:0003

[Term]
id: EX:0901
name: =1+1
is_a: EX:0003

[Term]
id: EX:0902
name: Buy now, pay later
is_a: EX:0003

[Term]
id: EX:0903
name: Island
"""


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "markup.obo"
    path.write_text("format-version: 1.4\n" + MARKUP)
    return ["example", str(path)]


@pytest.fixture(scope="session")
def onto(inputs):
    return ol.load(inputs)


@pytest.fixture(scope="session")
def items(onto):
    return ol.read_annotations("example", onto)


@pytest.fixture
def bench(onto, items, tmp_path):
    store, lin = Store(tmp_path / "workbench.sqlite"), ol.measure(onto, ic=items)
    yield Workbench(lin, store, Access("secret", ADDRESS), Learning(embeddings=False), chosen=False)
    store.close()


@pytest.fixture
def stranger(bench):
    return TestClient(create_app(bench), base_url=ADDRESS)


@pytest.fixture
def owner(stranger):
    return TestClient(stranger.app, base_url=ADDRESS, headers={"Authorization": "Bearer secret"})


@pytest.fixture(scope="module")
def served(inputs, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("web") / "db.sqlite", "-i", inputs[0], "-i", inputs[1], "-g", "example") as it:
        yield it


@pytest.fixture(scope="module")
def browser():
    script = Path(__file__).parents[2] / "scripts" / "install_chromium.py"
    path = subprocess.run([sys.executable, script], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, served):
    """visit(address) opens a page in a fresh profile. Any script error, alert or foreign request fails the test."""
    faults, contexts = [], []

    def visit(address, width=1280):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("dialog", lambda dialog: (dialog.type == "confirm" or faults.append(dialog.message), dialog.accept()))
        page.on("request", lambda request: served.address in request.url or faults.append(request.url))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
