import json
from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from assessor import Campaign, Engine
from assessor.errors import AssessorError, Cancelled, LoginNeeded, ReplaceNeeded, ServiceError
from tests.building import write, write_qrels
from tests.engines import MATCH, act_as_opensearch, response
from tests.mock_service import HANG, Answer

on_a_file = pytest.mark.engines("file")


@pytest.fixture
def rankings():
    return {"tv": ["b", "c", "a"], "kettle": ["d", "b"], "unicorn": []}


@pytest.fixture
def products():
    return {key: {"id": key, "name": f"Name {key}", "description": f"About {key}", "margin": 0.25} for key in "abcde"}


@pytest.fixture
def engine(campaign, service, rankings, products, tmp_path):
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\ttv\n2\tkettle\n3\tunicorn\n"))
    return Engine(act_as_opensearch(service, rankings, products), MATCH)


def ranked(campaign, run):
    return {topic: campaign.runs.lines(run, topic)["document"].tolist() for topic in "123"}


def test_a_run_keeps_the_engines_order_and_can_be_made_again(campaign, engine, rankings, tmp_path):
    summary = campaign.engines.run(replace(engine, depth=2), "live")
    assert ranked(campaign, "live") == {"1": ["b", "c"], "2": ["d", "b"], "3": []}
    assert "No hits for 1 topic (unicorn)." in summary.notes
    assert campaign.pool.add_depth(2).new_pairs == 4

    rankings["tv"] = ["e", "b", "c"]
    with Campaign.open(campaign.copy_to(tmp_path / "copy.assessor")) as copy:
        copy.engines.run_again("live")
        again = f"live-{date.today()}"
        assert (ranked(copy, "live")["1"], ranked(copy, again)["1"]) == (["b", "c"], ["e", "b"])
        assert copy.pool.add_depth(2).new_pairs == 1
        assert copy.engines.next_name(again) == f"{again}-2"
    campaign.runs.remove("live")
    assert campaign.engines.saved() == {}


@on_a_file
def test_hits_become_the_documents_that_a_file_would_give(campaign, engine, products, tmp_path):
    campaign.engines.run(engine, "live")
    summary = campaign.documents.add(write(tmp_path / "products.json", json.dumps(list(products.values()))))
    assert (summary.added, summary.unchanged) == (1, 4)
    assert campaign.documents.get("a").title == "Name a"
    assert campaign.settings.shown_fields == ("title", "text")


@on_a_file
def test_a_misspelt_field_is_refused(campaign, engine):
    with pytest.raises(AssessorError, match=r'No hit has a field "blurb".*name, description.*--text-column'):
        campaign.engines.run(replace(engine, text_columns=["blurb"]), "live")


@on_a_file
def test_the_same_name_with_another_ranking_needs_replace(campaign, engine, rankings):
    campaign.engines.run(engine, "live")
    assert campaign.engines.run(engine, "live").unchanged == 1
    rankings["tv"] = ["e"]
    with pytest.raises(ReplaceNeeded):
        campaign.engines.run(replace(engine, depth=5), "live")
    assert (campaign.documents.get("e"), campaign.engines.of("live").depth) == (None, 100)


@on_a_file
def test_a_judged_document_that_changed_is_reported_and_never_replaced(campaign, engine, products, tmp_path):
    campaign.engines.run(engine, "live")
    campaign.qrels.add(write_qrels(tmp_path / "qrels", {"1": {"a": 1, "c": 0}}), assessor="Ann")
    products["a"]["name"] = products["b"]["name"] = "Renamed"
    products["c"] = {"name": "Name c", "margin": 0.5}
    notes = "\n".join(campaign.engines.run(engine, "live").notes)
    assert "1 judged document changed in the engine: a." in notes
    assert "1 unjudged document changed in the engine: b." in notes
    assert campaign.documents.get("b").title == "Name b"
    campaign.engines.run(engine, "live", replace=True)
    assert [campaign.documents.get(key).title for key in "ab"] == ["Name a", "Renamed"]
    assert campaign.documents.get("c").text == "About c"


@on_a_file
def test_missing_text_is_fetched_from_the_engine(campaign, engine, products):
    summary = campaign.engines.run(replace(engine, template=MATCH[:-1] + ', "_source": false}'), "live")
    assert "4 documents came with no fields" in summary.notes[-1]
    campaign.pool.add_depth(2)
    del products["d"]
    assert campaign.documents.fetch_missing().added == 2
    assert (campaign.documents.get("b").text, campaign.documents.missing()) == ("About b", ["d"])


@on_a_file
@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (response({"a": {}}, timed_out=True), "timed out.*tried 6 times"),
        (response({"a": {}}, _shards={"total": 2, "successful": 1, "failed": 1}), "1 shard of 2 failed"),
        (Answer({"error": {"reason": "all shards failed"}}, 500), "500.*all shards failed"),
        (Answer(status=503), "503"),
        (Answer(b'{"hits": {"hits": [', length=99), "broke off"),
        ({"took": 1}, "hits were not found"),
    ],
)
def test_one_failed_search_stores_nothing(campaign, engine, service, failure, message):
    sound, before = service.answer, campaign.version()
    service.answer = lambda received: failure if "kettle" in str(received.json) else sound(received)
    with pytest.raises(ServiceError, match=f'Searching for "kettle" at 127.0.0.1.*{message}'):
        campaign.engines.run(engine, "live")
    assert campaign.version() == before


@on_a_file
def test_failures_that_pass_leave_the_run_whole(campaign, engine, service):
    service.first = [Answer(status=429), response({"e": {}}, timed_out=True), Answer(status=503)]
    campaign.engines.run(engine, "live")
    assert ranked(campaign, "live") == {"1": ["b", "c", "a"], "2": ["d", "b"], "3": []}


@on_a_file
def test_cancelling_stores_nothing(campaign, engine, service):
    def progress(step, share):
        if share:
            raise Cancelled

    service.first = [response({"a": {"name": "A"}}), HANG, HANG]
    with pytest.raises(Cancelled):
        campaign.engines.run(engine, "live", progress=progress)
    assert (campaign.runs.records(), campaign.documents.count()) == ({}, 0)


@on_a_file
def test_a_secret_is_tried_once_and_stored_nowhere(campaign, engine, service, location, monkeypatch):
    with_password = Engine(engine.address.replace("//", "//me:s3cret@"), MATCH)
    service.first = [Answer(status=401)]
    with pytest.raises(LoginNeeded, match="refused the login"):
        campaign.engines.run(with_password, "live")
    assert len(service.received) == 1
    campaign.engines.run(with_password, "live")
    with pytest.raises(LoginNeeded, match="password of me"):
        campaign.engines.run_again("live")
    monkeypatch.setenv("ASSESSOR_ENGINE_PASSWORD", "s3cret")
    campaign.engines.run_again("live")
    assert {each.headers["Authorization"] for each in service.received} == {"Basic bWU6czNjcmV0"}
    stored = b"".join(file.read_bytes() for file in location.parent.rglob("*") if file.is_file())
    assert engine.address.encode() in stored
    assert b"s3cret" not in stored
    assert b"bWU6czNjcmV0" not in stored


@on_a_file
def test_another_service_is_cut_to_the_depth_and_its_repeats_are_named(campaign, engine, service):
    service.answer = lambda _: {"data": [{"code": code, "score": 1} for code in (7, 9, 7, 8, 6)]}
    other = Engine(service.url + "/find?q={{query}}", hits_path="data", id_path="code", depth=3)
    notes = "\n".join(campaign.engines.run(other, "three").notes)
    assert ranked(campaign, "three")["1"] == ["7", "9", "8"]
    assert "more than once for 3 topics" in notes
    assert "write {{depth}}" in "\n".join(campaign.engines.run(replace(other, depth=9), "nine").notes)


@on_a_file
def test_solr_ranks_and_gives_text(campaign, engine, service):
    def answer(received):
        documents = [{"id": "x", "name": ["Ex"]}] if received.json else [{"id": "x"}, {"id": 'y"'}]
        return {"responseHeader": {"status": 0}, "response": {"numFound": 50, "start": 0, "docs": documents}}

    service.answer = answer
    summary = campaign.engines.run(Engine(service.url + "/solr/shop/select", "q={{query}}&fl=id"), "solr")
    assert "fewer than 100 hits, though more documents match" in "\n".join(summary.notes)
    campaign.pool.add_depth(2)
    campaign.documents.fetch_missing()
    assert service.received[-1].json["query"] == 'id:("x" OR "y\\"")'
    assert campaign.documents.get("x").title == "Ex"


@on_a_file
def test_trying_stores_nothing(campaign, engine):
    before = campaign.version()
    trial = campaign.engines.try_out(engine, "2")
    assert trial.hits[["document", "title"]].to_numpy().tolist() == [["d", "Name d"], ["b", "Name b"]]
    assert trial.request.endswith('{"query": {"match": {"title": "kettle"}}, "size": 100}')
    assert campaign.version() == before


@on_a_file
def test_a_service_that_gives_less_than_the_depth_is_named(campaign, engine, service):
    service.answer = lambda _: [{"id": "a"}, {"id": "b"}]
    notes = campaign.engines.run(Engine(f"{service.url}/api", "q={{query}}&n={{depth}}", depth=50), "live").notes
    assert any("more than 2 hits. 50 were asked for" in note for note in notes)


@pytest.mark.parametrize("template", [MATCH, json.dumps(json.loads(MATCH) | {"_source": False})])
def test_a_ranker_over_an_engines_hits_is_no_fair_baseline_until_the_corpus_comes(campaign, engine, products, template):
    products["a"]["name"] = "A tv"
    campaign.engines.run(replace(engine, template=template), "live")
    campaign.pool.add_depth(3)
    campaign.documents.fetch_missing()
    campaign.runs.remove("live")
    assert "4 of its documents only because an engine found them" in campaign.runs.make("bm25").notes[0]
    campaign.documents.add(pd.DataFrame(products.values()))
    assert campaign.runs.corpus_caution() == ""
