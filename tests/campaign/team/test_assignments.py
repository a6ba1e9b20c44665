import pytest

from assessor import Campaign
from assessor.errors import AssessorError
from tests.building import write_documents, write_qrels
from tests.teamwork import add_pairs, fill_topics, flat, judge, queue_of

SIZES = [60, 50, 40, 40, 30, 30, 30, 30, 20, 20, 20, 10, 10, 10]
NAMES = ("ana", "ben", "cy")


@pytest.fixture
def pooled(campaign, tmp_path):
    return fill_topics(campaign, tmp_path, SIZES)


def queues(campaign, names=NAMES):
    return {name: queue_of(campaign, name) for name in names}


def topics_of(pairs):
    return {topic for topic, _ in pairs}


def test_whole_topics_are_shared_by_size_and_hours(pooled):
    summary = pooled.team.assign(*NAMES, shares={"ana": 2})
    shares = queues(pooled)
    assert {name: len(pairs) for name, pairs in shares.items()} == {"ana": 200, "ben": 100, "cy": 100}
    assert sum(len(topics_of(pairs)) for pairs in shares.values()) == len(SIZES)
    assert str(summary) == "ana gets 200 pairs. ben gets 100 pairs. cy gets 100 pairs."


def test_the_overlap_counts_towards_each_ones_hours(pooled):
    pooled.team.assign("ana", "ben", shares={"ana": 3}, overlap=0.2)
    ana, ben = queues(pooled, NAMES[:2]).values()
    assert len(ana & ben) == pytest.approx(80, abs=20)
    assert len(ben) / (len(ana) + len(ben)) == pytest.approx(1 / 4, abs=0.04)


@pytest.mark.engines("file")
def test_the_overlap_follows_the_seed_and_pairs_everybody_with_everybody(tmp_path):
    def twice(name, seed):
        with Campaign.create(tmp_path / name, seed=seed) as campaign:
            fill_topics(campaign, tmp_path, SIZES).team.assign(*NAMES, overlap=0.25)
            ana, ben, cy = queues(campaign).values()
        assert all([ana & ben, ana & cy, ben & cy])
        assert not ana & ben & cy
        return ana, ben, cy

    assert twice("a", 1) == twice("b", 1) != twice("c", 2)


def test_assigning_again_moves_nothing(pooled):
    pooled.team.assign(*NAMES, shares={"cy": 3}, overlap=0.2)
    pooled.team.assign_topics("ben", ["1", "2", "3"])
    judge(pooled, "ana", most=5)
    before = queues(pooled)
    assert str(pooled.team.assign(*NAMES)) == "Nothing had to move."
    assert queues(pooled) == before


def test_a_drop_out_keeps_their_answers_and_the_others_keep_their_topics(pooled):
    pooled.team.assign(*NAMES)
    given = judge(pooled, "cy", lambda *_: 3, most=7)
    before = queues(pooled)
    summary = pooled.team.assign("ana", "ben")
    after = queues(pooled)
    assert after["cy"] == set()
    assert after["ana"] > before["ana"]
    assert after["ben"] > before["ben"]
    assert after["ana"] | after["ben"] == set(pooled.pool.pairs()) - given.keys()
    assert summary.lost == {"cy": len(before["cy"])}
    pair = next(iter(given))
    pooled.desk("ana").grade(0, pair=pair)
    assert flat(pooled.qrels.grades())[pair] == 3


def test_a_newcomer_gets_a_fair_share_of_topics_that_nobody_has_begun(pooled):
    pooled.team.assign("ana", "ben")
    begun = topics_of(judge(pooled, "ana", most=1))
    pooled.team.assign(*NAMES)
    assert len(queue_of(pooled, "cy")) == pytest.approx(400 / 3, abs=15)
    assert not topics_of(queue_of(pooled, "cy")) & begun


def test_changing_the_hours_rebalances(pooled):
    pooled.team.assign("ana", "ben")
    pooled.team.assign("ana", "ben", shares={"ben": 3})
    assert len(queue_of(pooled, "ben")) == pytest.approx(300, abs=10)


def test_topics_can_be_given_by_hand(pooled):
    summary = pooled.team.assign_topics("ana", ["1", "12"], second="ben", overlap=1)
    assert queue_of(pooled, "ana") == queue_of(pooled, "ben") == {p for p in pooled.pool.pairs() if p[0] in ("1", "12")}
    assert summary.unassigned == pooled.team.progress().unassigned == 330
    pooled.desk("ben").grade(0, pair=("1", "t1d000"))
    pooled.desk("ana").grade(2, pair=("1", "t1d000"))
    assert pooled.qrels.grades() == {"1": {"t1d000": 2}}


def test_a_second_who_takes_over_a_topic_leaves_the_overlap_to_somebody_else(pooled):
    pooled.team.assign_topics("ana", ["12"], second="ben", overlap=1)
    answered = judge(pooled, "ben", most=3)
    pooled.team.assign_topics("ben", ["12"], second="cy")
    assert [len(each) for each in queues(pooled).values()] == [0, 7, 10]
    assert not queue_of(pooled, "ben") & answered.keys()


def test_pairs_added_later_go_to_the_same_assessors(campaign, tmp_path):
    fill_topics(campaign, tmp_path, [2, 2])
    campaign.team.assign_topics("ana", ["1"], second="cy", overlap=1)
    campaign.team.assign_topics("ben", ["2"], second="cy")
    add_pairs(campaign, tmp_path, [("1", "t2d000"), ("2", "t1d000")])
    assert queue_of(campaign, "ana") == {("1", "t1d000"), ("1", "t1d001"), ("1", "t2d000")}
    assert queue_of(campaign, "ben") == {("2", "t2d000"), ("2", "t2d001"), ("2", "t1d000")}
    assert queue_of(campaign, "cy") == set(campaign.pool.pairs())


def test_pairs_answered_before_are_handed_out_only_when_asked(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "pilot", {"1": {"d0": 3, "d1": 3}}), assessor="pilot")
    small.qrels.add(write_qrels(tmp_path / "other", {"1": {"d0": 1}}), assessor="other")
    small.qrels.add(write_qrels(tmp_path / "model", {"1": {"d2": 1}}), assessor="model", model=True)
    assert small.team.assign("ana").answered_by_others == 2
    assert queue_of(small, "ana") == set(small.pool.pairs()) - {("1", "d0"), ("1", "d1")}
    assert small.qrels.grades() == {"1": {"d0": 1, "d1": 3}}
    assert small.team.assign("ana", again=True).gained == {"ana": 2}


def test_an_assessor_set_aside_stops_counting_until_restored(small):
    small.team.assign("ana", "ben")
    given = judge(small, "ana", most=2)
    small.team.set_aside("ana")
    assert small.qrels.grades() == {}
    assert small.team.progress().unassigned == 6
    with pytest.raises(AssessorError, match="ana is set aside"):
        small.team.assign("ana", "ben")
    small.team.restore("ana")
    assert flat(small.qrels.grades()) == given
    small.team.set_aside("ana")
    small.team.assign("ben")
    assert queue_of(small, "ben") == set(small.pool.pairs())


def test_clearing_opens_the_whole_pool_and_changes_no_grade(small):
    small.team.assign_topics("ana", ["1", "2"], second="ben", overlap=1)
    small.desk("ana").grade(3, pair=("1", "d0"))
    small.desk("ben").grade(0, pair=("1", "d0"))
    small.team.clear_assignments()
    small.desk("cy")
    assert queue_of(small, "cy") == set(small.pool.pairs())
    assert small.qrels.grades() == {"1": {"d0": 3}}


def test_cannot_judge_reaches_the_organizer_who_requeues_it(small):
    small.team.assign("ana")
    small.desk("ana").cannot_judge("In Welsh", pair=("1", "d0"))
    assert small.team.progress().cannot_judge.to_numpy().tolist() == [["1", "d0", "ana", "In Welsh"]]
    assert ("1", "d0") not in queue_of(small, "ana")
    small.team.requeue([("1", "d0")])
    assert ("1", "d0") in queue_of(small, "ana")
    assert small.team.progress().cannot_judge.empty


def test_a_reassigned_pair_stays_with_its_new_assessor(small):
    small.team.assign_topics("ana", ["1"])
    small.team.assign_topics("ben", ["2"])
    small.desk("ana").cannot_judge("In Welsh", pair=("1", "d0"))
    with pytest.raises(AssessorError, match="ana cannot judge d0"):
        small.team.reassign([("1", "d0")], "ana")
    with pytest.raises(AssessorError, match="Nobody has answered"):
        small.team.reassign([("1", "d0"), ("1", "d1")], "ben")
    assert ("1", "d0") not in queue_of(small, "ben")
    small.team.reassign([("1", "d0")], "ben")
    small.team.assign("ana", "ben")
    assert ("1", "d0") in queue_of(small, "ben")
    assert small.team.progress().cannot_judge.empty


def test_reassigning_a_seconds_pair_leaves_the_primary_in_charge(small):
    small.team.assign_topics("ana", ["1"], second="ben", overlap=1)
    small.desk("ben").cannot_judge("My own paper", pair=("1", "d0"))
    small.team.reassign([("1", "d0")], "cy")
    assert judge(small, "cy", lambda *_: 0) == {("1", "d0"): 0}
    small.desk("ana").grade(2, pair=("1", "d0"))
    assert small.qrels.grades() == {"1": {"d0": 2}}


def test_reassigning_works_while_nothing_is_assigned(small):
    small.desk("ana").cannot_judge("In Welsh", pair=("1", "d0"))
    small.team.reassign([("1", "d0")], "ben")
    assert small.team.progress().cannot_judge.empty
    assert len(queue_of(small, "ben")) == 12


def test_progress_has_pace_active_hours_and_grades(campaign, tmp_path):
    fill_topics(campaign, tmp_path, [5, 3])
    add_pairs(campaign, tmp_path, [("1", "no-text")])
    campaign.team.assign("ana")
    desk = campaign.desk("ana")
    desk.grade(2, seconds=20)
    desk.grade(0, seconds=7200)
    desk.later(seconds=10)
    desk.cannot_judge("Blank", seconds=30)
    progress = campaign.team.progress()
    expected = {"left": 5, "no_text": 1, "later": 1, "cannot_judge": 1, "per_hour": 20, "hours": 0.1, "grade_2": 1}
    assert progress.assessors.iloc[0][["pairs", "done", *expected]].tolist() == pytest.approx(
        [9, 3 / 8, *expected.values()]
    )
    assert progress.topics[["topic", "role", "pairs", "left", "grade_0"]].to_numpy().tolist() == [
        ["1", "primary", 6, 2, 1],
        ["2", "primary", 3, 3, 0],
    ]
    assert progress.grades.to_numpy().tolist() == [["ana", 2, 0.5, 0, 0.5, 0]]


def test_duplicates_take_no_share_of_the_hours(campaign, tmp_path):
    fill_topics(campaign, tmp_path, [4, 4, 1])
    campaign.documents.add(write_documents(tmp_path / "twins.jsonl", {f"twin{n}": "Same." for n in range(20)}))
    add_pairs(campaign, tmp_path, [("3", f"twin{n}") for n in range(20)])
    assert sorted(campaign.team.assign("ana", "ben").gained.values()) == [4, 6]


@pytest.mark.engines("file")
@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ([], {}, "at least one"),
        (["ana"], {"overlap": 0.1}, "second assessor"),
        (["ana", "ben"], {"overlap": 10}, "between 0 and 1"),
        (["ana", "ben"], {"overlap": float("nan")}, "between 0 and 1"),
        (["ana"], {"shares": {"ana": 0}}, "above 0"),
        (["ana"], {"shares": {"anna": 1}}, 'no assessor named "anna"'),
        (["ana", " "], {}, "cannot be an assessor's name"),
    ],
)
def test_a_mistake_changes_nothing(small, names, options, message):
    with pytest.raises(AssessorError, match=message):
        small.team.assign(*names, **options)
    assert small.assessors() == []


def test_an_empty_pool_cannot_be_assigned(campaign):
    with pytest.raises(AssessorError, match="pool is empty"):
        campaign.team.assign("ana")
