import pytest
from scipy.stats import spearmanr

from assessor import AssessorError, Campaign
from tests.building import fill_small, write, write_documents, write_run


def judge_topic(desk, grade=0):
    order = []
    while desk.document:
        order.append(desk.document.id)
        desk.grade(grade)
    return order


def test_a_grade_is_saved_and_the_next_document_comes_up(small):
    desk = small.desk("ana")
    first = desk.document.id
    desk.grade(2)
    assert desk.document.id != first
    with Campaign.open(small.location) as again:
        assert again.qrels.grades() == {"1": {first: 2}}


def test_a_topic_holds_each_pooled_document_once_and_then_pauses(small):
    desk = small.desk("ana")
    assert sorted(judge_topic(desk)) == ["d0", "d1", "d2", "d7", "d8", "d9"]
    assert (desk.topic.id, desk.document, desk.next_topic().id) == ("1", None, "2")
    assert (desk.progress().answered, desk.progress().grade_counts) == (6, {0: 6})


def test_reopening_resumes_at_the_same_document(small):
    desk = small.desk("ana")
    desk.open_topic("2")
    desk.grade(1)
    desk.later()
    resumed = small.desk("Ana ")
    assert (resumed.topic, resumed.document) == (desk.topic, desk.document)


def test_later_returns_at_the_end_and_can_be_said_again(small):
    desk = small.desk("ana")
    put_off = []
    for _ in range(2):
        put_off.append(desk.document.id)
        desk.later()
    for _ in range(4):
        desk.grade(0)
    assert desk.document.id == put_off[0]
    desk.later()
    assert desk.document.id == small.desk("ana").document.id == put_off[1]
    assert judge_topic(desk) == put_off[::-1]


def test_later_and_cannot_judge_never_become_a_grade(small):
    desk = small.desk("ana")
    desk.later()
    desk.cannot_judge("It is in Dutch")
    assert small.qrels.grades() == {}


def test_undo_and_redo_cross_topics_and_restarts(small):
    desk = small.desk("ana")
    last = judge_topic(desk, 1)[-1]
    desk.open_topic("2")
    desk.grade(3)
    graded = small.qrels.grades()
    desk = small.desk("ana")
    desk.undo()
    desk.undo()
    assert (desk.topic.id, desk.document.id) == ("1", last)
    assert {topic: len(grades) for topic, grades in small.qrels.grades().items()} == {"1": 5}
    desk = small.desk("ana")
    assert desk.document.id == last
    desk.redo()
    desk.redo()
    assert (desk.topic.id, small.qrels.grades(), desk.redo()) == ("2", graded, [])


def test_undoing_a_regrade_restores_the_grade_and_keeps_the_document_up(small):
    desk = small.desk("ana")
    first = desk.document.id
    desk.grade(1)
    up = desk.document
    desk.grade(3, pair=("1", first))
    desk.undo()
    assert (small.qrels.grades(), desk.document) == ({"1": {first: 1}}, up)


def test_sending_many_back_is_one_step(small):
    desk = small.desk("ana")
    order = judge_topic(desk, 2)
    desk.send_back(("1", document) for document in order)
    assert (small.qrels.grades(), desk.document.id) == ({}, order[0])
    desk.undo()
    assert small.qrels.grades() == {"1": dict.fromkeys(order, 2)}


def test_a_grade_off_the_scale_is_refused_and_the_document_stays(small):
    desk = small.desk("ana")
    up = desk.document
    with pytest.raises(AssessorError, match="not on this campaign's scale"):
        desk.grade(4)
    assert desk.document == up


def test_two_desks_of_one_person_skip_what_the_other_answered(small):
    one, other = small.desk("ana"), small.desk("ana")
    one.grade(1)
    one.grade(1)
    other.grade(1)
    assert other.document == one.document
    assert other.progress().answered == 2


def test_a_pair_without_text_waits_outside_the_queue(small, tmp_path):
    small.pool.add_pairs(write(tmp_path / "pairs.txt", "1 unknown\n"))
    desk = small.desk("ana")
    assert "unknown" not in judge_topic(desk)
    assert desk.progress().waiting == 1
    small.documents.add(write_documents(tmp_path / "late.jsonl", {"unknown": "Here now."}))
    desk.refresh()
    assert desk.document.id == "unknown"


def test_the_seed_alone_decides_an_assessors_order(tmp_path):
    def order(file, seed, name):
        with Campaign.create(tmp_path / file, seed=seed) as campaign:
            return judge_topic(fill_small(campaign, tmp_path).desk(name))

    assert order("first", 3, "Ana") == order("rebuilt", 3, "ana") != order("other", 4, "ana")


def test_the_order_is_stable_personal_and_unrelated_to_rank(campaign, tmp_path):
    ranked = [f"d{rank:03}" for rank in range(120)]
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", {each: each for each in ranked}))
    campaign.runs.add(write_run(tmp_path / "only.run", {"1": ranked}))
    campaign.pool.add_depth(120)
    desk = campaign.desk("ana")
    ana = judge_topic(desk)
    desk.send_back(("1", document) for document in ana)
    with Campaign.open(campaign.location) as reopened:
        assert judge_topic(reopened.desk("ana")) == ana
    ben = judge_topic(campaign.desk("ben"))
    assert sorted(ana) == sorted(ben) == ranked
    # Under independence, rho over 120 documents has a standard deviation of 0.092.
    for one, other in ((ana, ranked), (ben, ranked), (ana, ben)):
        assert abs(spearmanr([one.index(each) for each in ranked], [other.index(each) for each in ranked])[0]) < 0.4
