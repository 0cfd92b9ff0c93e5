import gzip
import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

import ontolike as ol
from ontolike.readers import corpus_wikipedia
from ontolike.readers.corpus import LONGEST_SENTENCE, read_corpus

SENTENCES = ["Hobbits", "Dr. Took met J. R. Brandybuck at a café, e.g. The Dragon.", "It weighs 2.5 kg!", "Does it?"]
_BODY = " ".join(SENTENCES[1:])
_MARKED_UP = _BODY.replace("é", "&eacute;").replace("met", "<b>met</b>\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"Hobbits\n{_BODY}"),
        ("a.txt", f"Hobbits\r\n\r\n{_BODY.replace(' at', chr(10) + 'at')}".encode("utf-16")),
        ("a.txt.gz", gzip.compress(f"\ufeffHobbits\n{_BODY}".encode())),
        (
            "a.md",
            "---\nby: me\n---\n# Hobbits\nDr. Took met **J. R. Brandybuck** at a [café](x.html), e.g. _The Dragon_."
            "\n```\ncode\n```\n- It weighs `2.5` kg!\n- Does it?",
        ),
        (
            "a.html",
            f"<html><script>x()</script><h1>Hobbits</h1><p>{_MARKED_UP}</p><!-- no -->",
        ),
        ("a.jsonl", json.dumps({"Text": "Hobbits"}) + "\n\n" + json.dumps({"title": "t", "text": _BODY})),
        ("a.json", json.dumps(["Hobbits", _BODY], indent=1)),
    ],
)
def test_every_format_gives_the_same_sentences(write, name, content):
    assert list(read_corpus(write(name, content))) == SENTENCES


def test_folders_and_archives_pass_over_other_files(write, tmp_path, caplog):
    write("docs/a.txt", "One cat.")
    write("docs/picture.png", b"\x89PNG\0\0\0\0")
    with zipfile.ZipFile(tmp_path / "docs/b.zip", "w") as archive:
        archive.writestr("b.md", "*Two* cats.")
    assert list(read_corpus(tmp_path / "docs")) == ["One cat.", "Two cats."]
    assert "picture.png" in caplog.text


def test_every_kind_of_space_becomes_one():
    assert list(read_corpus(["a\u2009b\tc \xa0 d\0e"])) == ["a b c d e"]


def test_a_long_line_is_cut_without_loss():
    sentences = list(read_corpus(["word " * 1000]))
    assert max(map(len, sentences)) <= LONGEST_SENTENCE
    assert " ".join(sentences).split() == ["word"] * 1000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": ', "a.jsonl:2 is not JSON"),
        ("a.jsonl", '{"words": "a"}', "needs a string"),
        ("a.pdf", "%PDF-1.4", "not text"),
        ("a.txt", "", "no sentences"),
    ],
)
def test_faults_are_named(write, name, content, message):
    with pytest.raises(ol.FileError, match=message):
        read_corpus(write(name, content))


def test_text_in_place_of_a_path_is_explained():
    with pytest.raises(ol.FileError, match="put it in a list"):
        read_corpus("A hobbit ate. " * 100)


@pytest.fixture
def wiki(monkeypatch):
    """A MediaWiki on loopback that gives its `answers` in turn, and notes the `requests` and the client's `waits`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((dict(parse_qsl(urlsplit(self.path).query)), self.headers))
            status, headers, body = server.answers.pop(0)
            self.send_response(status)
            for name, value in {**headers, "Content-Encoding": "gzip"}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(gzip.compress(json.dumps(body).encode()))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answers, server.waits = [], [], []
        server.api = f"http://127.0.0.1:{server.server_port}/w/api.php"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(corpus_wikipedia.time, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def page(text, **resume):
    return (
        200,
        {},
        {"query": {"pages": [{"extract": text}, {"title": "later"}]}} | ({"continue": resume} if resume else {}),
    )


def test_wikipedia_is_paged_politely(wiki, monkeypatch):
    monkeypatch.setenv("ONTOLIKE_CONTACT", "me@example.org")
    wiki.answers += [
        page("A hobbit ate. It slept.", excontinue=1),
        (429, {"Retry-After": "7"}, {}),
        (200, {}, {"error": {"code": "maxlag"}}),
    ]
    wiki.answers += [page("Hobbits dig.", gsroffset=20), page("A hobbit ate.")]
    found = corpus_wikipedia.gather('hob"bit&x=1', re.compile("(?i)hobbit"), wiki.api)
    assert found == ["A hobbit ate.", "Hobbits dig."]
    assert wiki.waits == [7, 10]
    (first, headers), *_, (last, _) = wiki.requests
    assert (first["gsrsearch"], first["maxlag"]) == ('"hob bit&x=1"', "5")
    assert last == first | {"gsroffset": "20"}
    assert re.fullmatch(r"ontolike/\S+ \(me@example.org\) \S+", headers["User-Agent"])


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(503, {}, {})] * 5, "busy"),
        ([(429, {"Retry-After": "9999"}, {})], "busy"),
        ([(403, {}, {})], "403"),
        ([(200, {}, [])], "did not answer"),
        ([(200, {}, {"error": {"info": "Off."}})], "Off."),
    ],
)
def test_wikipedia_failures_are_named(wiki, answers, message):
    wiki.answers += answers
    with pytest.raises(ol.FileError, match=message):
        corpus_wikipedia.gather("hobbit", re.compile("hobbit"), wiki.api)
    assert not wiki.answers


def test_a_placer_gathers_its_sentences(wiki):
    wiki.answers.append(page("We barter goods. Others barter too."))
    (proposal,) = ol.placer(ol.load("example"), wikipedia=wiki.api, embeddings=False).propose("barter", frames=False)
    assert proposal.sentences == ("We barter goods.", "Others barter too.")
