import pytest

from assessor.search.query import Query
from assessor.search.snippets import LENGTH, Snippets
from tests.search.indexing import indexed


def snippet(query, *texts, language="en"):
    terms = indexed({}, language)
    marked = Snippets(terms, Query.parse(terms.analyzer, query)).of(texts)
    return marked.text, [marked.text[mark.start : mark.end] for mark in marked.marks]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("the panel", "The thin-Panels,\n<b>panel</b>", ["Panels", "panel"]),
        ('"speed of sound" water', "speed, speeds of\nsound in water", ["speeds of sound", "water"]),
        ("北京大学", "我在北京大学读书，不在南京", ["北京大学"]),
        ("москва", "😀 Москва", ["Москва"]),
    ],
)
def test_what_matches_is_marked(query, text, marked):
    assert snippet(query, text) == (" ".join(text.split()), marked)


def test_the_stretch_with_most_of_the_query_is_cut_out_between_words():
    text, marked = snippet("pond frog", "no match", "pond pond " + "filler " * 99 + "frogs in a pond " + "filler " * 99)
    assert marked == ["frogs", "pond"]
    assert set(text.split()) == {"…", "filler", "frogs", "in", "a", "pond"}
    assert LENGTH - 20 < len(text) <= LENGTH + 4


def test_without_a_match_it_is_the_start_of_the_first_text():
    assert snippet("pond", "", "bread oven", "cake") == ("bread oven", [])
