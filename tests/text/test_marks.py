import gzip
import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessor.text.analysis import MATCHINGS, Analyzer
from assessor.text.marks import Mark, Marker, utf16_marks


def marked(title, text, language="en", matching="stems"):
    return [text[mark.start : mark.end] for mark in Marker(Analyzer(language, matching), title).find(text)]


def grouped(title, own_terms, text):
    return [(text[mark.start : mark.end], mark.group) for mark in Marker(Analyzer(), title, own_terms).find(text)]


@pytest.mark.parametrize("matching", MATCHINGS)
@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("IBM", "I.B.M. or IBM's or ibm, not IBMX", ["I.B.M.", "IBM's", "ibm"]),
        ("I.B.M.", "Sold to IBM.", ["IBM"]),
        ("Bill", "Bill's hat, Bill’s coat, a billion", ["Bill's", "Bill’s"]),
        ("Bill’s", "Bill, BILL'S", ["Bill", "BILL'S"]),
        ("10,000,000", "10000000 or 10,000 or 10\u202f000\u202f000", ["10000000", "10\u202f000\u202f000"]),
        ("10000000", "$10,000,000.", ["10,000,000"]),
        ("1500 12", "1.500, 1-2, 3.12, 1,500", ["1,500"]),
        (
            "anti-discriminatory",
            "antidiscriminatory, anti discriminatory",
            ["antidiscriminatory", "anti discriminatory"],
        ),
        ("antidiscriminatory", "an anti-discriminatory law", ["anti-discriminatory"]),
        ("web2.0 5,000km", "0 km, Web2.0, 5000km", ["Web2.0", "5000km"]),
        ("smoke", "a smoke-free room", ["smoke"]),
        ("e-mail", "e is for email", ["email"]),
        ("COVID-19", "19 had covid19 or COVID-19-like signs", ["covid19", "COVID-19"]),
        ("C++", "C, C#, c++ and C++11", ["c++", "C++"]),
        ("C#", "C, C# and C++", ["C#"]),
        ("C", "C/C++ and C#", ["C"]),
        ("AT&T", "at T, AT&T's", ["AT&T's"]),
        ("US", "Tell us, Us, the US and the U.S.-led use", ["US", "U.S."]),
        ("u.s. trade", "us, US", ["US"]),
        ("WHO report", "who is the WHO", ["WHO"]),
        ("AIDS", "aid for AIDS", ["AIDS"]),
        ("UFO", "two UFOs", ["UFOs"]),
        ("HISTORY OF THE US", "THE history OF us in the US", ["history", "US"]),
        ("to be or not to be", "To be, or not\nto be: that is to be seen", ["To be, or not\nto be"]),
        ("The Who", "the man who saw The Who. The. Who", ["The Who"]),
        ("the fire in a system", "the system is in a fire", ["system", "fire"]),
        ("laws that must, might or cannot hold", "It must, might, cannot be laws", ["laws"]),
        ("why shouldn’t dogs wash themselves", "We shouldn't; dogs do it themselves", ["dogs"]),
        ("vitamin A", "A dose of vitamin A", ["vitamin A"]),
        ("café", "CAFÉ, cafe\u0301, cafe", ["CAFÉ", "cafe\u0301", "cafe"]),
        ("office", "oﬃce, of\u00adfice, _office_", ["oﬃce", "of\u00adfice", "office"]),
        ("cat", "😀👩‍👩‍👧\r\ncat\r\n😀cat❤️", ["cat", "cat"]),
        ("", "anything", []),
        ("(.*)", "(.*) anything", []),
    ],
)
def test_spellings_match_under_every_matching(title, text, expected, matching):
    assert marked(title, text, matching=matching) == expected


@pytest.mark.parametrize(
    ("language", "matching", "title", "text", "expected"),
    [
        ("en", "stems", "orienteering", "Orienteers like orienteering", ["Orienteers", "orienteering"]),
        ("en", "exact", "orienteering", "Orienteers like orienteering", ["orienteering"]),
        ("en", "lemmas", "run", "She ran, he runs, RAN a rune", ["ran", "runs", "RAN"]),
        ("en", "stems", "run", "She ran, he runs", ["runs"]),
        ("en", "lemmas", "saws", "see the saw", ["saw"]),
        ("en", "stems", "human beings", "to be human", ["human"]),
        ("en", "stems", "OIL SPILLS", "oils spilled", ["oils", "spilled"]),
        ("de", "stems", "die Straße", "die STRASSEN", ["STRASSEN"]),
        ("de", "lemmas", "Haus 10.000", "10000 Häuser", ["10000", "Häuser"]),
        ("fr", "stems", "l'eau", "l'air, les eaux, l’eau", ["eaux", "l’eau"]),
        ("fr", "exact", "eau", "un verre d’eau", ["eau"]),
        ("tr", "exact", "ırmak izmir", "IRMAK İzmir'de", ["IRMAK", "İzmir"]),
        ("ru", "stems", "ёлка в лесу", "в лесах елки", ["лесах", "елки"]),
        ("hi", "exact", "भारत", "भारती और भारत", ["भारत"]),
        ("ar", "stems", "في الكتاب 25", "في كِتَاب والكتاب ٢٥", ["كِتَاب", "والكتاب", "٢٥"]),
        ("zh", "stems", "什么是SARS病毒？", "这是什么？非典SARS由冠状病毒引起", ["SARS", "病毒"]),
        ("zh", "stems", "老龄化社会的定义是什么？", "大会的社会正在老龄化", ["社会", "老龄化"]),
        ("zh", "stems", "世界和平", "和平的世，界", ["和平"]),
        ("zh", "stems", "猫", "我的猫很小", ["猫"]),
        ("ja", "stems", "東京のラーメン", "私の東京でﾗｰﾒﾝとカレーを食べた", ["東京", "ﾗｰﾒﾝ"]),
        ("ja", "stems", "りんごの栽培", "青森のりんごを栽培する", ["りんご", "栽培"]),
        ("ja", "stems", "すし", "おすしがすき", ["すし"]),
        ("ko", "stems", "서울 날씨", "서울에서 날씨가", ["서울", "날씨"]),
        ("th", "stems", "ดาราศาสตร์คืออะไร", "นี่คือนักดาราศาสตร์ไทย", ["ดาราศาสตร์"]),
        ("en", "stems", "北京 hotels", "住在北京hotel里", ["北京hotel"]),
    ],
)
def test_forms_match_by_language_and_matching(language, matching, title, text, expected):
    assert marked(title, text, language, matching) == expected


@pytest.mark.parametrize(("language", "title"), [("th", "ดาราศาสตร์"), ("ar", "الماء")])
def test_a_word_is_marked_wherever_it_stands_in_real_text(data, language, title):
    with gzip.open(data / f"formats/documents/mrtydi-{language}.jsonl.gz", "rt", encoding="utf-8") as lines:
        text = "\n".join(json.loads(line)["text"] for line in lines)
    assert sum(title in found for found in marked(title, text, language)) == text.count(title) > 5


def test_real_chinese_text_is_marked_without_spaces(data):
    text = json.loads((data / "formats/documents/anserini-zh.json").read_text("utf-8"))[0]["contents"]
    assert marked("滑铁卢大学在哪里？", text, "zh") == ["滑铁卢大学", "滑铁卢", "大学"]


def test_own_terms_have_their_own_groups_and_may_be_stop_words():
    found = grouped("bones", ["not", "", "hip fracture"], "Not bone but hip fractures. A hip. Fracture")
    assert found == [("Not", 1), ("bone", 0), ("hip fractures", 3)]


def test_own_terms_win_over_the_topic_and_earlier_over_later():
    assert grouped("bone", ["mass", "bone mass"], "bone mass, bone") == [("bone ", 2), ("mass", 1), ("bone", 0)]


def test_a_phrase_may_repeat_a_word_and_bring_its_own_punctuation():
    found = grouped("", ["bora bora inn", "St. Louis"], "Bora Bora Bora Inn, St. Louis, St Louis")
    assert found == [("Bora Bora Inn", 1), ("St. Louis", 2), ("St Louis", 2)]


def test_an_own_chinese_term_matches_only_as_a_whole():
    assert grouped("", ["北京大学"], "北京的大学，北京大学") == [("北京大学", 1)]


@pytest.mark.parametrize("unit", ["x", "x-", "x.", "1,000", "7", "中", "e\u0301"])
def test_a_term_is_found_after_a_huge_unbroken_word(unit):
    assert marked("cat", unit * (100_000 // len(unit)) + " cats") == ["cats"]


PIECES = ["cat", "cats", "the", "U.S.", "北", "京", "😀", "𠮷", " ", "-", "’s", "\r\n", "\u0301", "\ud83d", "\u00ad"]
TEXTS = st.lists(st.sampled_from(PIECES)).map("".join)


@given(TEXTS, st.lists(TEXTS, max_size=3), TEXTS)
def test_marks_are_ordered_and_cover_the_same_text_in_utf16(title, own_terms, text):
    text = f"{text} {title} {' '.join(own_terms)}"
    marks = Marker(Analyzer(), title, own_terms).find(text)
    assert all(0 <= mark.start < mark.end <= len(text) for mark in marks)
    assert all(left.end <= right.start for left, right in pairwise(marks))

    def position(offset):
        return offset + sum(character > "\uffff" for character in text[:offset])

    assert utf16_marks(text, marks) == [Mark(position(m.start), position(m.end), m.group) for m in marks]
