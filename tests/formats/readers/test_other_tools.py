"""Files in the shapes that other collections and tools give them."""

import json

import pytest

from assessor.errors import Option
from assessor.model import Document, Topic
from tests.formats.reading import following_the_advice, read, refusal


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def titles(topics):
    return [(topic.id, topic.title) for topic in topics]


def test_an_empty_field_of_a_clinical_trials_topic_is_empty_and_is_not_the_title(write):
    topic = '<topic number="{}" template="{}"><field name="diagnosis">{}</field><field name="age"/></topic>'
    path = write(f"<topics>{topic.format(1, 'glaucoma', 'pigmentary')}{topic.format(2, 'anxiety', '')}</topics>")
    assert read("topics", path) == [Topic("1", "glaucoma", fields={"diagnosis": "pigmentary"}), Topic("2", "anxiety")]


@pytest.mark.parametrize("start", ["", '\ufeff<?xml version="1.0"?>\n'])
def test_ntcir_topics_need_no_root(write, start):
    text = start + "".join(f"<TOPIC>\n<NUM>00{n}</NUM>\n<TITLE>tea {n}</TITLE>\n</TOPIC>\n" for n in (1, 2))
    assert titles(read("topics", write(text))) == [("001", "tea 1"), ("002", "tea 2")]
    assert "not well-formed" in refusal("topics", write(text + "<TOPIC><NUM>3"))


def test_the_topics_of_search_sessions_are_read_and_the_rest_is_named(write):
    session = (
        '<session><topic num="{0}"><desc>tea {0}</desc></topic><interaction num="1"><query>x</query></interaction>'
    )
    notes, text = [], "".join(session.format(number) + "</session>" for number in (7, 8))
    assert titles(read("topics", write(f"<track>{text}</track>"), notes)) == [("7", "tea 7"), ("8", "tea 8")]
    assert "left out <interaction>" in notes[0]


def test_branching_conversations_give_the_turns_of_the_user(write):
    turns = [
        {"number": "1-1", "participant": "User", "utterance": "Why?"},
        {"number": "1-2", "participant": "System", "response": "Because."},
    ]
    path = write(json.dumps([{"number": number, "turn": turns} for number in (132, 133)]))
    assert titles(read("topics", path)) == [("132_1-1", "Why?"), ("133_1-1", "Why?")]


def test_a_topic_in_several_languages_is_worded_in_the_first(write):
    versions = [
        {"lang": "eng", "topic_title": "tea", "topic_description": "Green"},
        {"lang": "zho", "topic_title": "茶"},
    ]
    notes = []
    topics = read("topics", write(lines(*({"topic_id": n, "topics": versions} for n in "12"))), notes)
    assert [(each.id, each.title, each.description) for each in topics] == [(n, "tea", "Green") for n in "12"]
    assert "茶" in topics[0].fields["topics"]
    assert notes == ['Each topic is worded as in the first item of its "topics".']


@pytest.mark.parametrize(
    "text",
    [
        lines({"id": "q1", "title": "Kettles", "context": "Kettles boil.", "question": "What boils?", "answers": []}),
        lines({"query": {"qid": "q1", "text": "What boils?"}, "candidates": []}),
        lines({"id": "q1", "question": {"stem": "What boils?"}}),
        lines({"id": "q1", "inputs": {"question": "What boils?"}, "outputs": {"answer": "Kettles"}}),
        json.dumps({"rows": [{"row_idx": 0, "row": {"_id": "q1", "text": "What boils?"}}]}),
    ],
)
def test_the_question_is_the_title(write, text):
    assert titles(read("topics", write(text))) == [("q1", "What boils?")]


QUESTIONS = [{"question": "Tea?"}, {"question": "Jam?"}]
NUMBERED = [{"id": number, **each} for number, each in enumerate(QUESTIONS)]


@pytest.mark.parametrize(
    "value",
    [
        {"id": "set", "description": "Questions about food, from our shop's logs", "items": QUESTIONS},
        [{"id": "set", "title": "Food", "items": NUMBERED}],
        [{"category": "Food", "questions": QUESTIONS}],
        {"data": [{"title": "Food", "paragraphs": [{"context": "Tea and jam.", "qas": QUESTIONS}]}]},
        {"data": [{"id": 7, "title": "Food", "paragraphs": [{"context": "Tea and jam.", "qas": NUMBERED}]}]},
    ],
)
def test_a_set_of_questions_is_not_one_topic(write, value):
    assert [topic.title for topic in read("topics", write(json.dumps(value)))] == ["Tea?", "Jam?"]


def test_a_set_whose_questions_have_an_unusual_name_is_refused_until_that_is_given(write):
    path = write(json.dumps({"id": "set", "title": "Food", "test_cases": [{"input": "Tea?"}, {"input": "Jam?"}]}))
    assert "--title-column" in refusal("topics", path)
    assert [topic.title for topic in read("topics", path, title_column="input")] == ["Tea?", "Jam?"]


@pytest.mark.parametrize("more", [{"questions": QUESTIONS}, {"question": "Which?", "context": "Breakfast"}])
def test_a_topic_with_questions_of_its_own_keeps_its_title(write, more):
    assert titles(read("topics", write(json.dumps([{"id": "1", "title": "Food", **more}])))) == [("1", "Food")]


@pytest.mark.parametrize("text", ["1\ten\ttea\n2\ten\tjam\n3\ten\tpie\n", "tea\t5\njam\t2\npie\t1\n"])
def test_titles_that_are_no_queries_get_a_note(write, text):
    notes = []
    read("topics", write(text), notes)
    assert "--title-column" in notes[-1]


def test_a_query_that_is_an_object_gives_its_id(write):
    path = write(lines({"query": {"id": "1", "text": "tea"}, "docid": "a", "label": 2}), "a.jsonl")
    assert read("qrels", path) == {"1": {"a": 2}}


@pytest.mark.parametrize("wanted", [None, {"d1"}])
@pytest.mark.parametrize(
    "record",
    [
        {"page_content": "tea", "metadata": {"id": "d1"}},
        {"id": None, "page_content": "tea", "metadata": {"id": "d1"}},
        {"id": ["langchain", "Document"], "kwargs": {"page_content": "tea", "metadata": {"id": "d1"}}},
        {"row": {"id": "d1", "text": "tea"}},
    ],
)
def test_documents_are_taken_out_of_their_wrappers(write, record, wanted):
    assert read("documents", write(lines(record), "a.jsonl"), wanted=wanted) == [Document("d1", "", "tea")]


def test_the_id_of_something_else_is_not_taken(write):
    assert "as the id" in refusal("documents", write(lines({"text": "tea", "author": {"id": "5"}})))


@pytest.mark.parametrize("form", [lambda each: lines(*each), json.dumps, lambda each: json.dumps({"data": each})])
@pytest.mark.parametrize(
    ("kind", "members", "expected"),
    [
        ("qrels", {"id": "x", "relevant_docs": ["a", 7]}, {"a": 1, "7": 1}),
        ("qrels", {"positive_passages": [{"docid": "a", "text": "tea"}]}, {"a": 1}),
        ("qrels", {"docid": ["a", "b"], "labels": [2, 0]}, {"a": 2, "b": 0}),
        ("runs", {"doc_ids": ["a", "b"], "scores": [2.5, 1]}, [("a", 2.5), ("b", 1)]),
        ("runs", {"retrieved": ["a", "b"], "relevant": ["c"], "score": 0.5}, [("a", -1), ("b", -2)]),
        ("runs", {"candidates": [{"docid": "a", "score": 3}]}, [("a", 3)]),
    ],
)
def test_a_record_may_list_the_documents_of_its_topic(write, form, kind, members, expected):
    assert read(kind, write(form([{"qid": n, **members} for n in "12"]))) == {"1": expected, "2": expected}


@pytest.mark.parametrize("topic", [{"id": "q1", "question": "Why?"}, {"query": {"qid": "q1", "text": "Why?"}}])
def test_the_id_beside_a_list_is_the_topic(write, topic):
    assert read("runs", write(lines({**topic, "results": ["a"]}), "a.jsonl")) == {"q1": [("a", -1)]}


def test_lists_that_are_not_read_are_named(write):
    notes, path = [], write(lines({"qid": "1", "positives": ["a"], "negatives": ["b"]}))
    assert read("qrels", path, notes) == {"1": {"a": 1}}
    assert 'left out "negatives"' in notes[0]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("qrels", {"1": {"positive": ["a"], "negative": ["b"]}, "2": {"positive": ["c"], "negative": ["d"]}}),
        ("qrels", {"queries": ["tea", "jam"], "relevant_docs": [["a", "b"], ["c", "d"]]}),
        ("runs", {"1": {"docs": ["a", "b"], "scores": [2, 1]}}),
        ("qrels", [{"qid": "1", "doc_ids": ["a"]}]),
        ("qrels", [{"qid": "1", "relevant_docs": ["a", "b"], "grades": [2]}]),
        ("runs", [{"qid": "1", "doc_ids": ["a", "b"], "scores": [2]}]),
    ],
)
def test_lists_of_an_unknown_meaning_are_refused(write, kind, value):
    assert refusal(kind, write(json.dumps(value)))


@pytest.mark.parametrize("column", ["product_uid", "chunk_id", "passage"])
def test_the_numbers_of_rows_are_not_taken_for_documents(write, column):
    path = write(f"id,qid,{column},label\n2,7,p12,1\n3,7,p5,0\n")
    assert following_the_advice("qrels", path) == {"7": {"p12": 1, "p5": 0}}


def test_a_bare_id_that_counts_nothing_is_the_document_with_a_note(write):
    notes = []
    assert read("qrels", write("id,qid,page,label\nb,7,4,1\na,7,2,0\n"), notes) == {"7": {"b": 1, "a": 0}}
    assert "--document-column page" in notes[0]


def test_advice_can_be_typed_as_it_stands():
    assert str(Option("id_column", "column 1")) == '--id-column "column 1"'
