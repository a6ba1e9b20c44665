"""The responses of Solr and Elasticsearch are written from their manuals: neither is run."""

import pytest

from assessor.formats.hits import BadResponse, PartialResponse, matches, read_hits

ELASTICSEARCH = {
    "took": 5,
    "timed_out": False,
    "_shards": {"total": 3, "successful": 3, "skipped": 2, "failed": 0},
    "hits": {
        "total": {"value": 20, "relation": "eq"},
        "max_score": None,
        "hits": [
            {
                "_index": "shop",
                "_id": "007",
                "_score": None,
                "_source": {"id": "007", "sku": 12, "title": "Kettle", "rank": "gold"},
                "highlight": {"title": ["<em>Kettle</em>"]},
                "sort": [4],
            },
            {"_index": "shop", "_id": "b", "_score": 1.5, "fields": {"sku": [13], "title": ["Pot"]}},
        ],
    },
}
SOLR = {
    "responseHeader": {"status": 0, "QTime": 1, "params": {"q": "kettle"}},
    "response": {
        "numFound": 7,
        "start": 0,
        "numFoundExact": True,
        "docs": [{"id": "k1", "name": ["Kettle"], "_version_": 1, "score": 2.5, "[explain]": "2.5 = weight"}],
    },
}


def summary(response, *paths):
    return [(hit.id, hit.score, hit.fields()) for hit in read_hits(response, *paths)]


def test_elasticsearchs_hits():
    assert summary(ELASTICSEARCH) == [
        ("007", None, {"sku": 12, "title": "Kettle", "rank": "gold"}),
        ("b", 1.5, {"sku": [13], "title": ["Pot"]}),
    ]
    assert [hit.id for hit in read_hits(ELASTICSEARCH, id_path="sku")] == ["12", "13"]
    assert matches(ELASTICSEARCH) == 20


def test_solrs_hits_lose_what_tells_how_they_were_ranked():
    assert summary(SOLR) == [("k1", 2.5, {"name": ["Kettle"]})]
    assert matches(SOLR) == 7


@pytest.mark.parametrize(
    ("response", "paths", "expected"),
    [
        (["a", 2], (), [("a", None, {}), ("2", None, {})]),
        ([{"docId": 1, "rank": 1, "title": "T"}], (), [("1", None, {"title": "T"})]),
        (
            {"data": [{"found": [{"score": 3, "product": {"code": "x", "name": "N"}}]}]},
            ("$.data[0].found[*]", "product.code"),
            [("x", 3, {"name": "N"})],
        ),
        ({"a.b": [{"id": "x", "payload": {"text": "T"}}], "error": None}, ("a.b",), [("x", None, {"text": "T"})]),
        ({"results": []}, ("results",), []),
    ],
)
def test_any_services_hits(response, paths, expected):
    assert summary(response, *paths) == expected


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (ELASTICSEARCH | {"timed_out": True}, "timed out"),
        (
            ELASTICSEARCH | {"_shards": {"total": 3, "failed": 1, "failures": [{"reason": {"reason": "too busy"}}]}},
            "1 shard of 3 failed.* too busy",
        ),
        (ELASTICSEARCH | {"_shards": {"total": 3, "successful": 1, "skipped": 0, "failed": 0}}, "2 shards of 3"),
        (ELASTICSEARCH | {"_clusters": {"total": 2, "successful": 1, "skipped": 1}}, "A cluster"),
        (SOLR | {"responseHeader": {"status": 0, "partialResults": True}}, "partial"),
        (SOLR | {"responseHeader": {"status": 0, "partialResults": "omitted"}}, "partial"),
    ],
)
def test_a_part_of_the_hits_is_no_ranking(response, message):
    with pytest.raises(PartialResponse, match=message):
        read_hits(response)


@pytest.mark.parametrize(
    ("response", "paths", "message"),
    [
        ({"error": {"msg": "undefined field x", "code": 400}}, (), "reports an error: undefined field x"),
        ({"errors": [{"message": "down"}], "data": []}, ("data",), "reports an error: down"),
        ({"data": {"items": [], "n": 0}}, (), r"lists at: data\.items\. .*--hits-path"),
        ({"results": None}, ("results",), 'no list at "results"'),
        ([{"id": 1}, {"code": 2}], (), r'Hit 2 has no id at "id"\. It has: code\. .*--id-path'),
        ([{"id": "a b"}], (), "white space"),
    ],
)
def test_what_is_no_ranking_is_refused_with_a_remedy(response, paths, message):
    with pytest.raises(BadResponse, match=message):
        read_hits(response, *paths)


@pytest.mark.parametrize(
    ("response", "path", "error"),
    [
        ({"data": ELASTICSEARCH | {"timed_out": True}}, "data.hits.hits", PartialResponse),
        ({"responses": [ELASTICSEARCH | {"_shards": {"failed": 1}}]}, "responses[0].hits.hits", PartialResponse),
        ({"root": {"coverage": {"full": False}, "children": []}}, "root.children", PartialResponse),
        ({"search_cutoff": True, "hits": []}, "hits", PartialResponse),
        ({"partial": True, "items": []}, "items", PartialResponse),
        ({"data": {"error": "No index", "items": []}}, "data.items", BadResponse),
        ({"success": False, "items": []}, "items", BadResponse),
        ({"status": "ERROR", "items": []}, "items", BadResponse),
        ({"status": 500, "items": []}, "items", BadResponse),
    ],
)
def test_a_failure_is_found_anywhere_on_the_way_to_the_hits(response, path, error):
    with pytest.raises(error, match=r"reports|lacking|partial"):
        read_hits(response, path)


def test_a_report_of_success_is_no_failure():
    response = {"status": 200, "success": True, "data": {"status": "ok", "partial": False, "items": [{"id": "a"}]}}
    assert [hit.id for hit in read_hits(response, "data.items")] == ["a"]
