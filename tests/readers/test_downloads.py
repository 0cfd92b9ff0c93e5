import pytest

import ontolike as ol
from tests.readers.zoo import ZOO


def test_a_named_ontology_is_downloaded_once(server):
    server.files["/hp.obo"] = "data-version: 2031-02-03\n" + ZOO["OBO"]
    assert [ol.load(name).release for name in ("obo:hp", "obo:HP")] == ["2031-02-03"] * 2
    assert server.asked == ["/hp.obo"]


def test_owl_stands_in_where_there_is_no_obo(server):
    server.files["/obi.owl"] = ZOO["RDF/XML"]
    assert len(ol.load("obo:obi")) == len(ol.load("obo:obi")) == 5
    assert server.asked == ["/obi.obo", "/obi.owl"]


def test_a_file_without_a_release_records_its_address_and_date(server):
    server.files["/z.csv?token=secret"] = ZOO["CSV"]
    assert ol.load(f"{server.url}/z.csv?token=secret").release.startswith(f"{server.url}/z.csv of 20")


@pytest.mark.parametrize(
    ("body", "withheld", "cause"),
    [
        (None, 0, "404"),
        ("<html>Sign in</html>", 0, "HTML page"),
        (ZOO["OBO"], 9, "ended after"),
        ("x", 5 << 30, "limit"),
    ],
    ids=range(4),
)
def test_a_failed_download_is_not_kept(server, body, withheld, cause):
    server.files, server.withheld = {"/oewn.xml": body} if body else {}, withheld
    with pytest.raises(ol.FileError, match=cause):
        ol.load("oewn")
    server.files, server.withheld = {"/oewn.xml": ZOO["OBO"]}, 0
    assert len(ol.load("oewn")) == 5


def test_an_obo_name_is_only_a_name(server):
    with pytest.raises(ol.OptionError):
        ol.load("obo:../x")
    assert not server.asked
