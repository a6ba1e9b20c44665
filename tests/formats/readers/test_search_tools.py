"""The files of Quepid, OpenSearch and Solr. The samples have the shapes in those projects' docs and source."""

import json

import pytest

from assessor.formats.options import ReadOptions
from assessor.formats.preview import guess_kinds
from assessor.formats.readers.topic_ids import stable_id
from assessor.model import Document, Topic
from tests.formats.reading import following_the_advice, read, refusal

TEA, POT = stable_id("tea"), stable_id("red pot")
GRADES = {TEA: {"a": 3, "b": 0}, POT: {"c": 1}}
RANKED = {TEA: [("b", -1), ("a", -2)], POT: [("c", -1)]}
ANN = "ann@example.com"


def judgement(rating, **marks):
    return {"rating": rating, "unrateable": False, "judge_later": False, "user_email": ANN, **marks}


def pair(query, document, *judgements):
    fields = json.dumps({"title": document.upper(), "brand": "Acme"})
    return {"query_text": query, "doc_id": document, "document_fields": fields, "judgements": judgements}


def hits(*ids):
    found = [{"_index": "shop", "_id": each, "_score": None, "_source": {"title": each.upper()}} for each in ids]
    return {"took": 2, "timed_out": False, "hits": {"total": {"value": 9, "relation": "eq"}, "hits": found}}


def solr(query, *ids):
    return {
        "responseHeader": {"status": 0, "params": {"q": query}},
        "response": {"numFound": 9, "start": 0, "docs": [{"id": each, "title": [each.upper()]} for each in ids]},
    }


def rated(id_name, grades, **more):
    return [{id_name: document, "rating": rating, **more} for document, rating in grades.items()]


CASE = {
    "case_name": "Shop",
    "owner_email": ANN,
    "queries": [
        {"query_text": "tea", "ratings": rated("doc_id", {"a": 3, "b": 0}, user_email=ANN)},
        {"query_text": "red pot", "ratings": rated("doc_id", {"c": 1, "d": None})},
    ],
}
BOOK = {
    "name": "Shop",
    "query_doc_pairs": [
        pair("tea", "a", judgement(3.0)),
        pair("tea", "b", judgement(0.0)),
        pair("tea", "c", judgement(0.0, unrateable=True)),
        pair("red pot", "a", judgement(None, judge_later=True)),
        pair("red pot", "b"),
        pair("red pot", "c", judgement(1.0)),
    ],
}
SNAPSHOT = {
    "name": "before",
    "docs": {
        "7": [{"id": "b", "rated_only": False}, {"id": "x", "rated_only": True}, {"id": "a", "rated_only": False}],
        "8": [{"id": "c", "rated_only": False}],
    },
    "queries": [
        {"query_id": 7, "query_text": "tea", "ratings": {"a": 3.0, "b": 0.0}},
        {"query_id": 8, "query_text": "red pot", "ratings": {"c": 1.0}},
    ],
}
WORKBENCH = {
    "name": "Shop",
    "type": "IMPORT_JUDGMENT",
    "judgmentRatings": [
        {"query": "tea", "ratings": rated("docId", {"a": "3.000", "b": "0.000"})},
        {"query": "red pot", "ratings": rated("docId", {"c": "1.000"})},
    ],
}
RANK_EVAL = {
    "requests": [
        {
            "id": "tea_query",
            "request": {"query": {"bool": {"must": {"match": {"title": "tea"}}, "filter": {"match": {"in": "EU"}}}}},
            "ratings": rated("_id", {"a": 3, "b": 0}, _index="shop"),
        },
        {
            "id": "pot_query",
            "template_id": "one_field",
            "params": {"field": "title", "query_string": "red pot"},
            "ratings": rated("_id", {"c": 1}, _index="shop"),
        },
    ]
}
FETCHED = {"took": 1, "hits": {"hits": [{"_id": "1", "_source": WORKBENCH | {"status": "COMPLETED"}}]}}
RATED = {"case": CASE, "book": BOOK, "snapshot": SNAPSHOT, "put": WORKBENCH, "got": FETCHED, "eval": RANK_EVAL}


@pytest.mark.parametrize("layout", [{}, {"indent": 2, "sort_keys": True}])
@pytest.mark.parametrize("name", RATED)
def test_each_holds_topics_with_no_ratings_and_qrels_for_them(write, name, layout):
    path = write(json.dumps(RATED[name], **layout), "x.json")
    topics = read("topics", path)
    assert topics == [Topic(TEA, "tea"), Topic(POT, "red pot")]
    assert read("qrels", path, known=topics) == GRADES
    assert read("qrels", path, known=[Topic("1", "Red Pot"), Topic("2", "tea")]) == {"1": GRADES[POT], "2": GRADES[TEA]}
    assert (TEA, "a") in read("pool", path, known=topics)
    assert guess_kinds(path, ReadOptions())[-1] == ("runs" if name == "snapshot" else "qrels")


def test_a_book_counts_what_is_no_grade_and_holds_documents(write):
    path, notes = write(json.dumps(BOOK), "book.json"), []
    read("qrels", path, notes)
    assert [note.split("skipped ")[1].split(",")[0] for note in notes] == [
        '1 row marked "unrateable"',
        '1 row marked "judge later"',
        "1 row with no grade.",
    ]
    assert len(read("pool", path)) == 6
    assert read("documents", path) == [Document(each, each.upper(), "", {"brand": "Acme"}) for each in "abc"]
    assert "holds no runs" in refusal("runs", path)


def test_a_snapshot_is_a_run_of_what_the_search_found(write):
    assert read("runs", write(json.dumps(SNAPSHOT), "x.json")) == RANKED


def test_a_query_set_is_topics_and_an_unfinished_list_is_refused(write):
    queries = {"name": "Q", "querySetQueries": [{"queryText": "tea", "referenceAnswer": "Leaves"}]}
    assert read("topics", write(json.dumps(queries), "q.json")) == [
        Topic(TEA, "tea", fields={"referenceAnswer": "Leaves"})
    ]
    assert "status PROCESSING" in refusal("qrels", write(json.dumps(WORKBENCH | {"status": "PROCESSING"}), "j.json"))


def test_requests_keep_their_ids_where_no_title_matches(write):
    assert read("qrels", write(json.dumps(RANK_EVAL), "x.json")) == {"tea_query": GRADES[TEA], "pot_query": GRADES[POT]}


@pytest.mark.parametrize(
    "lines",
    [
        [{"tea": hits("b", "a"), "red pot": hits("c"), "nothing": hits()}],
        [{"query": "tea", "response": hits("b", "a")}, {"query": "red pot", "response": hits("c")}],
        [solr("tea", "b", "a"), solr("red pot", "c")],
    ],
)
def test_saved_responses_are_a_run_and_documents(write, lines):
    path = write("".join(json.dumps(line) + "\n" for line in lines), "x.json")
    assert read("runs", path) == RANKED
    assert read("documents", path) == [Document(each, each.upper()) for each in "bac"]
    assert guess_kinds(path, ReadOptions()) == ("documents", "runs")


def test_a_folder_of_responses_is_one_run_and_must_be_whole(write):
    write(json.dumps(hits("b", "a")), "saved/tea.json")
    write(json.dumps(hits()), "saved/nothing.json")
    folder = write(json.dumps(hits("c")), "saved/red pot.json").parent
    assert read("runs", folder) == RANKED
    write(json.dumps(hits("c") | {"timed_out": True}), "saved/red pot.json")
    assert "red pot.json, line 1: The response cannot be used. The search timed out" in refusal("runs", folder)
    several = write(json.dumps({"responses": [hits("a"), hits("b")]}), "multi.json")
    assert "which query" in refusal("runs", several)


SOURCE = {"pid": "p7", "title": "Tea", "description": "Green."}
HIT = {"_index": "shop", "_type": "_doc", "_id": "a", "_score": 1, "_source": SOURCE}


@pytest.mark.parametrize(
    "text",
    [
        f'{{"index": {{"_index": "shop", "_id": "a"}}}}\n{json.dumps(SOURCE)}\n',
        json.dumps(HIT) + "\n",
        json.dumps(HIT, indent=1),
        json.dumps([HIT], indent=1),
    ],
)
def test_bulk_and_dumped_documents_have_the_engines_id(write, text):
    assert read("documents", write(text, "x.json")) == [Document("a", "Tea", "Green.", {"pid": "p7"})]


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ('{"delete": {"_id": "b"}}', '"delete" changes a document'),
        ('{"update": {"_id": "b"}}\n{"doc": {"title": "Pot"}}', '"update" changes a document'),
        ('{"index": {"_id": "b"}}', "no document after it"),
        ('{"title": "Pot"}', "no action before it"),
    ],
)
def test_a_bulk_line_that_is_no_whole_document_is_refused_or_skipped(write, fault, said):
    path = write(f'{{"create": {{"_id": "a"}}}}\n{{"title": "Tea"}}\n{fault}\n', "x.ndjson")
    assert "line 3" in refusal("documents", path)
    assert said in refusal("documents", path)
    assert following_the_advice("documents", path) == [Document("a", "Tea")]


def test_averages_are_rounded_only_when_asked(write):
    path = write("qid,docid,rating\n1,a,2.5\n1,b,0.33\n1,c,0.5\n")
    assert "--round-grades nearest" in refusal("qrels", path)
    rounded = {how: list(read("qrels", path, round_grades=how)["1"].values()) for how in ("nearest", "down", "up")}
    assert rounded == {"nearest": [3, 0, 1], "down": [2, 0, 0], "up": [3, 1, 1]}
    assert "one of nearest, down, up" in refusal("qrels", path, round_grades="off")
