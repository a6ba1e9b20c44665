import hashlib

import pytest

from assessor.model import Topic
from tests.formats.reading import read, refusal


def test_classic_topics_lose_zeros_and_labels_and_keep_wrapped_titles(write):
    path = write(
        "<top>\n<num> Number: 051\n<dom> Domain: Trade\n<title> Topic: Airbus\nSubsidies &amp; R&D\n"
        "<desc> Description:\nPrices < 5\nand up\n<narr> Narrative\nOne.\n\nTwo.\n</narr>\n</top>"
    )
    expected = Topic("51", "Airbus Subsidies & R&D", "Prices < 5 and up", "One.\n\nTwo.", {"domain": "Trade"})
    assert read("topics", path) == [expected]


def test_clef_tags_carry_a_language(write):
    path = write("<top>\n<num> C041 </num>\n<EN-title> Pesticides </EN-title>\n<EN-desc> Find. </EN-desc>\n</top>")
    assert read("topics", path) == [Topic("C041", "Pesticides", "Find.")]


@pytest.mark.parametrize(
    "text", ["051\ttea", '{"id": "051", "query": "tea"}', "<a><q><qid>051</qid><content>tea</content></q></a>"]
)
def test_other_formats_keep_zeros(write, text):
    assert read("topics", write(text)) == [Topic("051", "tea")]


def test_topics_without_ids_get_one_from_their_words_alone(write, workbook):
    expected = "q" + hashlib.sha256(b"red shoes").hexdigest()[:12]
    notes = []
    assert read("topics", write("hats, caps\nred shoes\nRed  Shoes\n"), notes)[1:] == [Topic(expected, "red shoes")]
    assert "1 repeated topic" in notes[1]
    assert read("topics", write("query\nRED SHOES\n")) == [Topic(expected, "RED SHOES")]
    book = workbook([["Query", "Owner"], ["red shoes", "Ann"]])
    assert read("topics", book) == [Topic(expected, "red shoes", fields={"Owner": "Ann"})]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\ttea\n#2\tcoffee\n", 'line 2: The topic id "#2" starts with #'),
        ("1\ttea\n2 b\tcoffee\n", 'line 2: The topic id "2 b" has white space'),
        ("1\ttea\n2 coffee\n", "line 2: The row has 1 column"),
        ("1\ttea\n2\t\n", "line 2: The topic has no text"),
        ("1\ttea\n1\tcoffee\n", 'line 2: Topic 1 ("coffee") is also on line 1'),
        ("1 tea\n2 coffee\n", "--input-format lines"),
        ("<top><num>1<title>a</top>\n<top><num>2<title>b", "line 2: The topic has no </top>"),
        ("<top><num>1<title>a</top>\n<top><title>b</top>", "line 2: The topic id is missing"),
        ("<a>\n<q><id>1</id><title>a</title></q>\n<q><id>2</id></q></a>", "line 3: The topic has no text"),
        ("<a>\n<q><id>1</id><title>a</q></a>", "line 2: This is not well-formed XML"),
    ],
)
def test_a_bad_topic_is_refused_with_its_line(write, text, expected):
    assert expected in refusal("topics", write(text))


def test_a_lone_quote_in_tsv_is_literal(write):
    found = read("topics", write('1\t"big tv\n2\t55" tv\n3\t"exact phrase"\n4\t"36"" desk"\n'))
    assert [topic.title for topic in found] == ['"big tv', '55" tv', '"exact phrase"', '36" desk']


def test_options_name_unusual_columns(write):
    path = write("Nr;Anfrage;Zweck\n1;Tee;Kaufen\n", "t.csv")
    assert '"Nr", "Anfrage", "Zweck"' in refusal("topics", path)
    found = read("topics", path, id_column="Nr", title_column="Anfrage", text_columns=("Zweck",))
    assert found == [Topic("1", "Tee", "Kaufen")]


def test_an_unknown_header_in_tsv_is_not_silently_a_topic(write):
    notes = []
    read("topics", write("Nr\tAnfrage\n1\tTee\n2\tKaffee\n"), notes)
    assert "If it is a header" in notes[0]


def test_smart_topics_with_gaps_get_a_note_and_can_be_numbered_by_position(write):
    path, notes = write(".I 001\n.W\na\n.I 002\n.W\nb\n.I 004\n.W\nc\n"), []
    assert [topic.id for topic in read("topics", path, notes)] == ["001", "002", "004"]
    assert "--number-by-position" in notes[0]
    found = read("topics", path, number_by_position=True, replace_prefix=("", "s"))
    assert [topic.id for topic in found] == ["s1", "s2", "s3"]


def test_xml_takes_bare_ampersands_cdata_and_its_own_entities(write):
    path = write('<!DOCTYPE a [<!ENTITY t "tea">]><a><q id="1"><title>&t; & <![CDATA[R&D]]> &amp;</title></q></a>')
    assert read("topics", path) == [Topic("1", "tea & R&D &")]


def test_xml_entities_are_not_read_from_other_files(write):
    other = write("private words", "other.txt")
    path = write(f'<!DOCTYPE a [<!ENTITY t SYSTEM "{other.as_uri()}">]><a><q id="1"><title>x &t;</title></q></a>')
    message = refusal("topics", path)
    assert "Entities from other files are not read" in message
    assert "private" not in message


@pytest.mark.parametrize("text", ["1\tquery\n2\ttea\n", "qa\ttea\nqb\ttext\nqc\tjam\n"])
def test_a_query_that_is_also_the_name_of_a_column_is_no_header(write, text):
    assert read("topics", write(text)) == [Topic(*line.split("\t")) for line in text.splitlines()]


@pytest.mark.parametrize(
    "text",
    ["id query\n1 red shoes\n2 hats\n", "Nr;Anfrage\n1;rot\n2;blau\n", "For May\nquery\ntea\n", '["tea", "jam"]'],
)
def test_a_table_or_a_list_is_not_taken_for_one_query_a_line(write, text):
    assert ", line " in refusal("topics", write(text))
    assert len(read("topics", write(text), format="lines")) == len(text.splitlines())
