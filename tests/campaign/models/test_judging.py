import csv
import json
from threading import Barrier, Event

import pytest

from assessor import AssessorError, Campaign, Topic
from assessor.campaign.backups import back_up, restore
from assessor.errors import Cancelled, ServiceError
from assessor.model import Document, Scale
from tests.building import write
from tests.chatting import by_number, completion, document_of, prompt_of
from tests.mock_service import Answer
from tests.store.inspecting import root_page, wipe_page

pytestmark = pytest.mark.engines("file")

GRADES = {topic: {"d0": 0, "d1": 1, "d2": 2, "d7": 3, "d8": 0, "d9": 1} for topic in "12"}
KEY = "sk-s3cret"


@pytest.fixture
def judge(small, service):
    service.answer = by_number

    def run(name="gpt", **options):
        return small.models.judge(name, **{"endpoint": f"{service.url}/v1", "model": "tiny", **options})

    return run


def answers(campaign):
    return list(csv.DictReader(campaign.export_lines("judgments")))


def refusal(message, status=400):
    return Answer({"error": {"message": message}}, status)


@pytest.mark.engines("file", "server")
def test_a_model_grades_the_whole_pool_and_keeps_its_name_prompt_and_reasons(small, service, judge, tmp_path):
    small.pool.add_depth(4, topics=["1"], models_only=True)
    assert str(judge()) == "gpt graded 14 pairs, using 1,400 tokens."
    assert {each.path for each in service.received} == {"/v1/chat/completions"}
    with Campaign.open(small.copy_to(tmp_path / "copy.assessor")) as copy:
        assert copy.qrels.grades("gpt") == {"1": GRADES["1"] | {"d3": 3, "d6": 2}, "2": GRADES["2"]}
        assert copy.qrels.grades() == {}
        assert answers(copy)[0]["note"] == "It is d0."
        assert copy.models.promptings()["gpt"][:3] == ("tiny", f"{service.url}/v1", small.models.default_prompt())


def test_the_model_sees_what_an_assessor_sees_and_no_more(campaign, service, tmp_path):
    campaign.topics.write(Topic("t77", "ponds", "Small ones."))
    campaign.documents.save("test", [Document("doc88", "", "Text of d1.", {"brand": "Acme", "clicks": "hidden"})])
    campaign.configure(shown_fields=["text", "brand"], guidelines="Mind the frogs.")
    campaign.pool.add_all()
    campaign.qrels.append({("t77", "doc88"): 3}, assessor="ana", notes={("t77", "doc88"): "hidden"})
    service.answer = by_number
    campaign.models.judge("gpt", endpoint=service.url, model="tiny")
    (request,) = service.received
    for shown in ("Title: ponds\nDescription: Small ones.", "Brand: Acme", "Mind the frogs.", "3 = Highly relevant"):
        assert shown in prompt_of(request)
    (pair,) = map(json.loads, campaign.export_lines("pairs"))
    assert pair == {
        "topic": "t77",
        "document": "doc88",
        "topic_text": "Title: ponds\nDescription: Small ones.",
        "document_text": "Text: Text of d1.\nBrand: Acme",
    }
    assert not any(hidden in prompt_of(request) for hidden in ("hidden", "ana", "t77", "doc88"))
    campaign.models.judge("mine", function=lambda asked: len(asked.document.fields))
    assert campaign.qrels.grades("mine") == {"t77": {"doc88": 1}}


def test_planning_and_trying_keep_nothing(small, service, judge):
    job = small.models.plan("gpt", endpoint=service.url, model="tiny", limit=4)
    assert str(job) == f"4 pairs and about {job.tokens} tokens will go to tiny at {service.url[7:]}."
    assert service.received == []
    tried = job.trial()
    assert tried.grade.tolist() == [int(each[1]) % 4 for each in tried.document]
    assert job.tokens == pytest.approx(sum(len(prompt_of(each)) for each in service.received) / 4, rel=0.05)
    assert small.assessors() == []


def test_a_reply_without_a_grade_is_retried_and_then_cannot_judge(small, service, judge):
    service.first = [completion("Hmm."), completion(None)]
    assert judge(limit=1).graded == 1
    assert len(service.received) == 3
    service.answer = lambda _: completion('{"grade": 7}')
    assert (judge(limit=1).cannot_judge, len(service.received)) == (1, 6)
    (unable,) = (each for each in answers(small) if each["answer"] == "cannot judge")
    assert (unable["grade"], unable["note"]) == ("", 'No valid grade in 3 replies. The last was: {"grade": 7}')
    service.answer = by_number
    assert (judge().graded, judge(retry=True).graded) == (10, 1)
    assert small.qrels.grades("gpt") == GRADES


def test_a_failing_endpoint_stops_the_job_which_resumes_without_paying_twice(small, service, judge):
    service.first = [Answer(status=429), Answer(status=500), {"error": {"message": "The provider is down."}}]
    service.answer = lambda received: by_number(received) if len(service.received) <= 8 else Answer(status=503)
    with pytest.raises(ServiceError, match=r"503.*gpt graded 5 pairs.* 7 pairs left"):
        judge(parallel=1)
    assert [each["answer"] for each in answers(small)] == ["grade"] * 5
    service.answer, service.received = by_number, []
    assert small.models.judge("gpt").graded == len(service.received) == 7
    assert small.qrels.grades("gpt") == GRADES


def test_cancelling_keeps_the_answers_that_were_under_way(small, service, judge):
    together, cancelled = Barrier(5), Event()

    def answer(received):
        together.wait(10)
        cancelled.wait(10)
        return by_number(received)

    def cancel(*_):
        if together.n_waiting == 4:
            together.wait()
            cancelled.set()
            raise Cancelled

    service.answer = answer
    assert str(judge(progress=cancel)).startswith("Stopped. gpt graded 4 pairs")
    assert len(answers(small)) == len(service.received) == 4


def test_a_pair_that_the_endpoint_refuses_stays_open_and_holds_up_no_other(small, service, judge):
    service.answer = lambda received: refusal("Too long.") if document_of(received) == "d7" else by_number(received)
    summary = judge()
    assert (summary.graded, summary.cannot_judge, summary.left) == (10, 0, 2)
    assert "refused 2 pairs" in str(summary)
    with pytest.raises(ServiceError, match="Too long"):
        judge()


@pytest.mark.parametrize(
    "answer", [refusal("No such model.", 404), refusal("Bad."), Answer(b"<html>"), {"data": []}, refusal("No.", 401)]
)
def test_a_wrong_endpoint_leaves_no_trace(small, service, judge, answer):
    service.answer = lambda _: answer
    with pytest.raises(ServiceError, match=service.url[7:]):
        judge()
    assert small.assessors() == []


@pytest.mark.parametrize(
    ("refused", "message", "kept"),
    [
        (["json_schema"], "Unknown type.", ["json_object", "max_tokens", "temperature"]),
        (["response_format"], "Not supported.", ["max_tokens", "temperature"]),
        (["temperature", "max_tokens"], "Unsupported parameter: {}", ["json_schema"]),
        (["temperature"], "Bad request.", []),
    ],
)
def test_what_a_server_does_not_take_is_left_out(small, service, judge, refused, message, kept):
    def answer(received):
        found = [name for name in refused if f'"{name}"' in json.dumps(received.json)]
        return refusal(message.format(found[0])) if found else by_number(received)

    service.answer = answer
    assert judge(parallel=1).graded == 12
    names = ("json_object", "json_schema", "max_tokens", "temperature")
    for request in service.received[-12:]:
        assert [name for name in names if f'"{name}"' in json.dumps(request.json)] == kept


@pytest.mark.parametrize("change", [{"prompt": "{{topic}} {{document}}"}, {"model": "huge"}, {"max_characters": 5}])
def test_a_change_makes_another_assessor(small, judge, change):
    judge(limit=1)
    with pytest.raises(AssessorError, match="another assessor"):
        judge(**change)
    small.models.judge("other", function=lambda _: 0, **change)
    assert [len(grades) for grades in small.qrels.grades("gpt").values()] == [1]


def test_new_guidelines_do_not_reach_a_model_that_has_begun(small, service, judge):
    judge(limit=1)
    small.configure(guidelines="Mind the frogs.")
    assert "keeps the prompt" in str(small.models.plan("gpt"))
    judge()
    assert not any("frogs" in prompt_of(each) for each in service.received)


def test_duplicates_are_judged_once_and_pairs_without_text_wait(small, tmp_path):
    small.documents.save("test", [Document("twin", "", "Text of d1.")])
    small.pool.add_pairs(write(tmp_path / "pairs", "1 twin\n1 absent\n"))
    assert "until their text is imported: 1 pair" in str(small.models.plan("f", function=str))
    assert small.models.judge("f", function=lambda asked: {"grade": 2, "reason": asked.topic.title}).graded == 12
    assert small.qrels.grades("f")["1"]["twin"] == 2
    assert small.models.plan("f", function=str).pairs == []


def test_names_of_people_and_of_imported_models_are_refused(small, judge):
    small.qrels.append({("1", "d0"): 1}, assessor="ana")
    small.qrels.append({("1", "d0"): 1}, assessor="old", model=True)
    for name, cause in (("ana", "stands for a person"), ("old", "were imported")):
        with pytest.raises(AssessorError, match=cause):
            judge(name)


def test_a_key_is_sent_and_never_kept(small, service, judge, monkeypatch):
    service.answer = lambda received: completion(json.dumps({"reason": str(received), "grade": 1}))
    monkeypatch.setenv("ASSESSOR_MODEL_KEY", KEY)
    judge(limit=1)
    judge(limit=1, endpoint=f"{service.url}/v1?api-key={KEY}2")
    assert service.received[0].headers["Authorization"] == f"Bearer {KEY}"
    assert service.received[1].parameters == {"api-key": [f"{KEY}2"]}
    assert KEY.encode() not in small.path.read_bytes()


@pytest.mark.engines("file", "server")
def test_a_merge_brings_a_models_prompt_and_never_mixes_two(small, judge, tmp_path):
    with Campaign.open(small.copy_to(tmp_path / "copy.assessor")) as copy:
        copy.models.judge("gpt", function=lambda _: 1, model="tiny", limit=2)
        small.packets.merge(copy.path)
        assert judge().graded == 10
        for campaign, model in ((copy, "one"), (small, "another")):
            campaign.models.judge("twin", function=lambda _: 1, model=model, limit=1)
        with pytest.raises(AssessorError, match='"twin" is another model there'):
            small.packets.merge(copy.path)


@pytest.mark.parametrize("damaged", [False, True])
def test_a_model_that_began_after_the_backup_resumes_after_a_restore(small, service, judge, damaged):
    backup = back_up(small)
    judge(limit=5)
    small.close()
    if damaged:
        wipe_page(small.path, root_page(small.path, "topic"))
    restore(small.path, backup.path)
    with Campaign.open(small.path) as restored:
        assert restored.models.judge("gpt").graded == 7


def test_a_job_stops_rather_than_save_a_grade_that_has_since_left_the_scale(small):
    job = small.models.plan("m", function=lambda _: 3)
    small.configure(scale=Scale.parse("binary", 1))
    with pytest.raises(AssessorError, match="Grade 3 is not on"):
        job.run()
    assert answers(small) == []
