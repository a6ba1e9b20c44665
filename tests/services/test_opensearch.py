"""Against a real OpenSearch, which takes half a minute to start."""

import csv
import json
from dataclasses import replace

import pandas as pd
import pytest

from assessor import Campaign, Engine, Topic
from assessor.errors import ServiceError
from tests.opensearch import index_shop, running_opensearch

pytestmark = pytest.mark.slow


def test_against_a_real_opensearch(campaign, data, tmp_path, monkeypatch):
    """One test, because each worker that got a part of it would start a server of its own."""
    monkeypatch.setattr("assessor.services.client.FIRST_PAUSE", 0)
    with running_opensearch() as opensearch, Campaign.create(tmp_path / "small.assessor") as small:
        check_syntax_order_depth_fetching_and_failed_shards(opensearch, small)
        check_scores_equal_those_of_rank_eval(opensearch, campaign, data)


def check_scores_equal_those_of_rank_eval(opensearch, campaign, data):
    address = index_shop(opensearch, data, every=3)
    grades = {}
    with (data / "shop" / "ratings.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            grades.setdefault(row["query"], {})[row["docid"]] = int(row["rating"])
    queries = {str(number): query for number, query in enumerate(grades, 1)}
    campaign.topics.add(pd.DataFrame(queries.items(), columns=["id", "title"]))
    campaign.qrels.add({topic: grades[query] for topic, query in queries.items()}, assessor="Raters")

    def search(query):
        return {"query": {"multi_match": {"query": query, "fields": ["title^2", "short_description"]}}}

    campaign.engines.run(Engine(address, json.dumps(search("{{query}}")), depth=20), "live")
    requests = [
        {
            "id": topic,
            "request": search(query),
            "ratings": [{"_index": "products", "_id": key, "rating": grade} for key, grade in grades[query].items()],
        }
        for topic, query in queries.items()
    ]

    def theirs(**metric):
        return opensearch.call("POST", "/products/_rank_eval", {"requests": requests, "metric": metric})["details"]

    precision, dcg = theirs(precision={"k": 10, "relevant_rating_threshold": 1}), theirs(dcg={"k": 10})
    ours = campaign.results.table(["P@10", "DCG_exp@10"], per_topic=True).set_index(["measure", "topic"])["value"]
    # Its precision divides by the number of hits where there are fewer than ten.
    expected = {topic: each["metric_score"] * len(each["hits"]) / 10 for topic, each in precision.items()}
    assert {topic: ours["P@10"][topic] for topic in queries} == pytest.approx(expected)
    assert {topic: ours["DCG_exp@10"][topic] for topic in queries} == pytest.approx(
        {topic: each["metric_score"] for topic, each in dcg.items()}
    )
    assert sum(value > 0 for value in expected.values()) > 50


def check_syntax_order_depth_fetching_and_failed_shards(opensearch, campaign):
    titles = ["a b c", "salt and pepper", "salt", "pepper", "not 5 tv", "17 tv x"] + [f"lamp {n}" for n in range(30)]
    documents = [{"id": f"d{n}", "sku": f"S-{n}", "title": title, "price": n % 7} for n, title in enumerate(titles)]
    address = opensearch.index("small", documents, shards=2)
    awkward = ["a/b (c", "salt AND pepper", "NOT tv", ">5", '17" tv -x', "AND", "title:* \\", "lam*", "a || b && [c TO"]
    for number, query in enumerate([*awkward, "lamp"]):
        campaign.topics.write(Topic(str(number), query))

    def found(body, **options):
        name = f"run{len(campaign.runs.records())}"
        campaign.engines.run(Engine(address, body if isinstance(body, str) else json.dumps(body), **options), name)
        return [campaign.runs.lines(name, str(topic))["document"].tolist() for topic in range(len(awkward) + 1)]

    # `match` has no syntax, so it shows what each query finds as text.
    match = {"query": {"match": {"title": "{{query}}"}}, "_source": False, "size": 3}
    as_text = [set(each) for each in found(match, depth=50)]
    assert (as_text[1], as_text[2], len(as_text[-1])) == ({"d1", "d2", "d3"}, {"d4", "d5"}, 30)
    for clause in ("query_string", "simple_query_string"):
        body = {"query": {clause: {"query": "{{query}}", "fields": ["title"]}}, "_source": False}
        assert [set(each) for each in found(body)] == as_text, clause
    assert [set(each) for each in found("q={{query}}&df=title&_source=false")] == as_text

    campaign.pool.add_depth(50)
    assert campaign.documents.fetch_missing().added == len(documents)
    assert campaign.documents.get("d1").title == "salt and pepper"

    by_price = match | {"sort": [{"price": "asc"}, {"sku.keyword": "asc"}], "_source": ["sku"]}
    cheapest = sorted(documents[6:], key=lambda each: (each["price"], each["sku"]))[:12]
    assert found(by_price, depth=12, id_path="sku")[-1] == [each["sku"] for each in cheapest]

    # Sorting fails in the index that lacks the field, and the engine answers 200 with the other's hits.
    opensearch.index("other", [{"id": "o1", "title": "lamp"}])
    both = Engine(address.replace("small", "small,other"), json.dumps(by_price))
    with pytest.raises(ServiceError, match=r"1 shard of 3 failed.*No mapping found"):
        campaign.engines.try_out(both, "lamp")
    with pytest.raises(ServiceError, match="Result window is too large"):
        campaign.engines.run(replace(both, address=address, depth=10_001), "deep")
