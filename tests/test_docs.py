"""The examples in the manual run, and its links lead somewhere."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ontolike.measures.record import RECORDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GUIDES = [ROOT / "docs/quick-start.md", *sorted((ROOT / "docs/guides").glob("*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if ">>> " in text(page)], ids=lambda page: page.name)
def test_python_sessions_print_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = set(RECORDS)
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    for name in RECORDS.keys() - before:
        if f"def {name}(" in text(page):
            del RECORDS[name]
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
def test_the_commands_of_a_guide_succeed(page, tmp_path, request):
    script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", text(page)))
    assert "ontolike" in script
    # A guide that names a published file finds it in its folder, as if the user had downloaded it.
    for name, source in {
        "hp.obo": "hpo/hp.obo.gz",
        "phenotype.hpoa": "hpo/phenotype.hpoa.gz",
        "go-basic.obo": "go/go-2019-01.obo.gz",
        "goa_human.gaf.gz": "go/goa_human-2019-01.gaf.gz",
    }.items():
        if name in script:
            (tmp_path / name).symlink_to(request.getfixturevalue("shared").resolve() / "data/ontologies" / source)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-euc", script], cwd=tmp_path, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text(page)):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", text(file))
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], heading
