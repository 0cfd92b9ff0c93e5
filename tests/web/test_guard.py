"""Who reaches what, and how much they may ask."""

import re
import socket
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from ontolike.web import limits
from ontolike.web.app import create_app
from ontolike.web.server import addresses
from tests.workbenches import join, new_survey


def routes(owner):
    paths = owner.get("/openapi.json").json()["paths"]
    return [
        (method, re.sub(r"{(id|position|number)}", "1", path)) for path, methods in paths.items() for method in methods
    ]


def test_without_the_token_every_route_is_refused(owner, stranger):
    _, api = new_survey(owner)
    key, respondent = api.split("/")[2], join(stranger, api)
    pages = [("get", path) for path in ("/", "/openapi.json", "/static/app.js", "/docs", "/s/", "/s/nothing/")]
    offered = [{}, respondent, {"Authorization": f"Bearer {key}"}, {"Cookie": "ontolike-8765=é".encode()}]
    assert len(routes(owner)) > 35
    for method, path in routes(owner) + pages:
        for headers in offered:
            assert stranger.request(method, path, headers=headers).status_code in (401, 403), path


def test_the_link_sets_a_cookie_that_scripts_and_other_sites_cannot_use(stranger):
    assert "set-cookie" not in stranger.get("/?token=wrong").headers
    opened = stranger.get("/?token=secret")
    assert {"HttpOnly", "SameSite=Strict"} <= set(opened.headers["set-cookie"].split("; "))
    assert "default-src 'self'" in opened.headers["content-security-policy"]
    assert stranger.get("/api/workbench").status_code == 200


def test_the_link_that_the_browser_is_started_with_works_once(bench, stranger):
    ticket = bench.access.ticket()
    assert [stranger.get(f"/?token={ticket}").status_code for _ in range(2)] == [200, 401]
    assert stranger.get("/api/workbench").status_code == 200


@pytest.mark.parametrize("public", [None, "https://Survey.test/"])
def test_on_every_interface_the_token_and_the_host_name_are_still_checked(bench, public):
    local, bench.access = addresses(SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8765)), "0.0.0.0", public)
    assert (local, bench.access.address) == (
        "http://127.0.0.1:8765",
        "https://survey.test" if public else f"http://{socket.gethostname().lower()}:8765",
    )
    client = TestClient(create_app(bench), base_url=bench.access.address)
    assert client.get("/").status_code == 401
    assert client.get(f"/?token={bench.access.token}").status_code == 200
    assert client.get(f"/?token={bench.access.token}", headers={"Host": "other.test"}).status_code == 403


def test_a_surveys_link_reaches_its_own_survey_and_answers_alone(owner, stranger):
    (_, first), (_, second) = new_survey(owner), new_survey(owner, title="Other")
    ann, bob = join(stranger, first), join(stranger, first)
    stranger.put(f"{first}/answers/0", json={"rating": 2}, headers=ann)
    assert list(stranger.get(f"{first}/answers", headers=ann).json()["answers"]) == ["0"]
    assert stranger.get(f"{first}/answers", headers=bob).json()["answers"] == {}
    assert stranger.get(f"{first}/answers").status_code == 401
    assert stranger.put(f"{second}/answers/0", json={"rating": 2}, headers=ann).status_code == 401
    link = first.removesuffix("/api")
    assert stranger.get(link).status_code == stranger.get(f"{link}/static/common/dom.js").status_code == 200
    for beyond in ("api/surveys", "static/app.js", "static/common/%2e%2e/app.js", "%2e%2e/%2e%2e/api/workbench"):
        assert stranger.get(f"{link}/{beyond}").status_code == 403, beyond


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "127.0.0.1.other.test:8765"},
        {"Host": "localhost:8765@other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_other_host_names_and_origins_are_refused_even_with_the_token(owner, headers):
    assert owner.get("/api/workbench", headers=headers).status_code == 403


def test_its_own_names_and_links_from_other_sites_are_let_in(owner):
    assert owner.get("/", headers={"Host": "localhost:8765", "Origin": "http://localhost:8765"}).status_code == 200
    assert owner.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code == 200


def test_no_request_names_a_file(owner, write):
    path = str(write("model.json", "PRIVATE"))
    answers = [
        owner.get("/api/neighbours", params={"id": "Buy", "measure": path}),
        owner.post("/api/ranking", json={"present": [path]}),
        owner.post("/api/cases/phenopacket", params={"title": path}, content=path),
        owner.get(f"/static/{path}"),
        owner.get("/static/%2e%2e/app.py"),
    ]
    assert [each.status_code for each in answers] == [422, 404, 422, 404, 404]
    assert "Unknown measure" in answers[0].text
    assert not any("PRIVATE" in each.text for each in answers)


def test_size_and_k_are_limited(owner, stranger):
    _, api = new_survey(owner)
    assert stranger.post(f"{api}/respondents", content=b" " * (limits.RESPONDENT_BYTES + 1)).status_code == 413
    assert owner.post("/api/review/terms", content=iter([b"a\n" * limits.OWNER_BYTES])).status_code == 413
    assert owner.get(f"/api/neighbours?id=Buy&k={limits.K}").status_code == 200
    assert "1000" in owner.get(f"/api/neighbours?id=Buy&k={limits.K + 1}").json()["detail"]


def test_one_respondents_rate_does_not_hold_up_another(bench, owner, stranger):
    _, api = new_survey(owner)
    bench.answering.most = 3
    ann, bob = join(stranger, api), join(stranger, api)
    answers = [stranger.get(f"{api}/answers", headers=who) for who in (ann, ann, ann, ann, bob)]
    assert [each.status_code for each in answers] == [200, 200, 200, 429, 200]
    assert 0 < int(answers[3].headers["retry-after"]) <= 61


def test_respondents_cannot_use_up_the_owners_rate(bench, owner, monkeypatch):
    _, api = new_survey(owner)
    monkeypatch.setattr(limits, "REQUESTS_OF_ADDRESS", 2)
    client = TestClient(create_app(bench), base_url=owner.base_url)
    assert [client.get(f"{api}/survey").status_code for _ in range(3)] == [200, 200, 429]
    assert client.get("/?token=secret").status_code == 200
