import pytest

import ontolike as ol

ENGLISH = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.4.dtd">
<LexicalResource>
<Lexicon id="en" language="en-GB" version="2">
  <LexicalEntry id="rodent"><Lemma writtenForm="rodent" partOfSpeech="n"/>
    <Sense id="r" synset="en-00000001-n"/></LexicalEntry>
  <LexicalEntry id="clicker"><Lemma writtenForm="clicker" partOfSpeech="n"/>
    <Sense id="c" synset="en-00000003-n"/></LexicalEntry>
  <LexicalEntry id="mouse"><Lemma writtenForm="mouse" partOfSpeech="n"/><Form writtenForm="mice"/>
    <Sense id="m2" synset="en-00000003-n" n="2"><SenseRelation relType="metaphor" target="m1"/></Sense>
    <Sense id="m1" synset="en-00000002-n" n="1"/>
  </LexicalEntry>
  <Synset id="en-00000001-n" ili="i1" partOfSpeech="n">
    <SynsetRelation relType="hyponym" target="en-00000002-n"/></Synset>
  <Synset id="en-00000002-n" ili="i2" partOfSpeech="n"><Definition> small &amp; grey </Definition></Synset>
  <Synset id="en-00000003-n" ili="in" partOfSpeech="n" members="m2 c">
    <SynsetRelation relType="also" target="gone"/></Synset>
</Lexicon>
</LexicalResource>"""
GERMAN = """<LexicalResource><Lexicon id="de" language="de" version="1">
  <LexicalEntry id="maus"><Lemma writtenForm="Maus" partOfSpeech="n"/><Sense id="d" synset="de-7"/></LexicalEntry>
  <Synset id="de-7" ili="i2" partOfSpeech="n"><Definition>klein und grau</Definition></Synset>
</Lexicon></LexicalResource>"""


def test_a_wordnet_in_xml_reads_as_the_database_files_do(write):
    onto = ol.load(write("en.xml", ENGLISH))
    mouse = onto["mouse.n.01"]
    assert (mouse.id, mouse.definition, mouse.parents) == ("00000002-n", "small & grey", ("00000001-n",))
    assert onto["en-00000002-n"] == onto["i2"] == mouse
    assert onto.word("mice").senses == ("00000002-n", "00000003-n")
    device = onto["clickers"]
    assert (device.label, device.synonyms, device.frame["metaphor"][0].value) == ("mouse", ("clicker",), mouse.id)
    assert "gone" in str(onto.report)


def test_another_language_borrows_the_hierarchy_through_the_interlingual_index(write):
    files = [write("en.xml", ENGLISH), write("de.xml", GERMAN)]
    maus = ol.load(files, language="de")["maus"]
    assert (maus.label, maus.definition, maus.parents) == ("Maus", "klein und grau", ("00000001-n",))
    english = ol.load(files)
    assert (len(english), english["de-7"].label, "Maus" in english) == (3, "mouse", False)


def test_english_endings_are_not_taken_off_other_languages(write):
    onto = ol.load(write("de.xml", GERMAN.replace("Maus", "Rei")))
    assert ("Rei" in onto, "Reis" in onto) == (True, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENGLISH[:700], "cut off"),
        (ENGLISH.replace(' synset="en-00000001-n"', ""), r"en\.xml:6 lacks the attribute 'synset'"),
    ],
)
def test_a_damaged_file_is_an_error(write, text, message):
    with pytest.raises(ol.FileError, match=message):
        ol.load(write("en.xml", text))


def test_every_version_opens(shared):
    files = sorted((shared / "data/format-tests/wn-lmf").glob("*.xml"))
    assert [len(ol.load(file)) for file in files] == [8, 5, 3, 3]
    assert ol.load(files[:2])["test-en-ext-0008-v"].label == "illustrate"


def test_open_english_wordnet_opens_whole(shared):
    onto = ol.load(shared / "data/ontologies/wordnet/oewn-2025.xml.gz")
    assert (len(onto), onto["dog.n.01"].id, onto.report.summary()) == (107_519, "02086723-n", "")
    assert ol.measure(onto, "path")("dog.n.01", "cat.n.01") == pytest.approx(1 / 5)
