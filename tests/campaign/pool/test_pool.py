import pytest

from assessor import AssessorError, Topic
from assessor.errors import Cancelled
from tests.building import write, write_documents, write_qrels, write_run
from tests.releasing import TRACKS, expected_pool


def documents_of(campaign, topic="1"):
    return " ".join(document for of, document in campaign.pool.pairs() if of == topic)


def left_for(campaign, name):
    return {each.topic.id: each.left for each in campaign.desk(name).topics() if each.total}


def add_late_run(campaign, folder):
    campaign.runs.add(write_run(folder / "late.run", {"1": ["d5", "d0", "d4", "d3"], "2": ["d1", "d6"]}))


@pytest.mark.engines("file")
@pytest.mark.parametrize(("name", "size"), [("dl19", 2495), ("robust03", 49_528)])
def test_real_runs_give_exactly_the_expected_pool(campaign, data, name, size):
    topics, depth, _ = TRACKS[name]
    campaign.topics.add(data / name / topics)
    campaign.runs.add(data / name / "runs")
    assert campaign.pool.plan().new.pairs_at(depth) == campaign.pool.add_depth(depth).new_pairs == size
    assert sorted(campaign.pool.pairs()) == expected_pool(data / name, depth)


def test_deepening_adds_only_the_new_pairs_and_keeps_the_judgments(small):
    small.desk("ana").grade(2, pair=("1", "d0"))
    added = small.pool.add_depth(4)
    assert (added.number, added.new_by_topic, added.pool_size) == (2, {"1": 2, "2": 2}, 16)
    assert small.qrels.grades() == {"1": {"d0": 2}}
    assert small.pool.table()[["pooled", "graded"]].values.tolist() == [[8, 1], [8, 0]]
    assert small.pool.rounds()[["description", "pairs"]].values.tolist() == [["Depth 3", 12], ["Depth 4", 4]]


def test_missing_text_is_a_warning_only_once_there_are_documents(campaign, tmp_path):
    campaign.topics.write(Topic("1", "ponds"))
    campaign.runs.add(write_run(tmp_path / "one.run", {"1": "ab"}))
    first = campaign.pool.add_depth(1)
    assert (first.has_warnings, str(first).endswith(". Next, import the documents.")) == (False, True)
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", {"a": "A pond"}))
    second = campaign.pool.add_depth(2)
    assert (second.has_warnings, "No text yet for 1" in str(second)) == (True, True)


def test_a_dry_run_a_repeat_and_a_cancelled_round_add_nothing(small):
    def cancel(step, share):
        if step == "Saving the pool":
            raise Cancelled

    assert small.pool.add_depth(5, dry_run=True).new_pairs == 8
    assert str(small.pool.add_depth(3)) == "There is nothing new to add. The pool has 12 pairs."
    with pytest.raises(Cancelled):
        small.pool.add_depth(5, progress=cancel)
    assert (len(small.pool.pairs()), len(small.pool.rounds())) == (12, 1)


def test_a_round_takes_only_the_chosen_runs_and_topics(small):
    plan = small.pool.plan(runs=["up"], topics=["2"])
    assert plan.topics(5).values.tolist() == [["1", 0], ["2", 2]]
    small.pool.add_depth(5, runs=["up"], topics=["2"])
    assert (documents_of(small), documents_of(small, "2")) == ("d0 d1 d2 d7 d8 d9", "d0 d1 d2 d3 d4 d7 d8 d9")
    assert small.pool.depth == 3


def test_the_runs_per_group_are_capped_by_priority(small):
    small.runs.regroup("up", "down", group="team")
    small.runs.prioritize("up", 5)
    assert small.pool.plan(runs_per_group=1).runs == ("down",)
    small.pool.add_depth(4, runs_per_group=1)
    assert documents_of(small) == "d0 d1 d2 d6 d7 d8 d9"


def test_the_plan_counts_each_groups_unique_pairs(small, tmp_path):
    add_late_run(small, tmp_path)
    # In topic 1 late shares d0 with up, and in topic 2 d1.
    assert small.pool.plan().groups(2).values.tolist() == [["down", 1, 4], ["late", 1, 2], ["up", 1, 2]]


def test_a_budget_gives_the_deepest_pool_that_fits_beside_what_is_still_to_judge(small):
    plan = small.pool.plan()
    assert [plan.deepest(pairs=pairs) for pairs in (12, 15, 16, 19, 20)] == [3, 3, 4, 4, 10]
    assert (plan.deepest(hours=160 / 3600), plan.deepest(hours=1e308)) == (4, 10)
    with pytest.raises(AssessorError, match="even at depth 1 the pool has 12 pairs to judge"):
        plan.deepest(pairs=11)


def test_hours_assume_ten_seconds_until_the_teams_pace_is_known_and_count_the_overlap(small):
    desk = small.desk("ana")
    for number in range(50):
        assert number not in (0, 49) or small.pool.plan().rate.hours(360) == 1
        desk.grade(number % 2, pair=("1", "d0"), seconds=20)
    small.configure(overlap=0.5)
    assert small.pool.plan().rate.hours(360) == 3


def test_graded_pairs_and_duplicates_cost_nothing(small, tmp_path):
    small.documents.add(write_documents(tmp_path / "twin.jsonl", {"d3": "Text of d6."}), replace=True)
    small.qrels.add(write_qrels(tmp_path / "qrels", {"1": {"d4": 1}}), assessor="old", base=True)
    plan = small.pool.plan()
    assert [(plan.new.pairs_at(depth), plan.to_judge.pairs_at(depth)) for depth in (4, 5)] == [(4, 2), (8, 5)]
    assert small.pool.add_depth(5).to_judge == 5
    assert sum(left_for(small, "ana").values()) == 12 + 5


def test_a_late_run_is_costed_and_its_new_pairs_go_to_each_topics_assessor(small, tmp_path):
    small.team.assign_topics("ana", ["1"])
    small.team.assign_topics("ben", ["2"])
    add_late_run(small, tmp_path)
    assert small.pool.late_runs().values.tolist() == [["late", "late", 3, 3, pytest.approx(30 / 3600)]]
    small.pool.add_depth(3, runs=["late"])
    assert (left_for(small, "ana"), left_for(small, "ben")) == ({"1": 8}, {"2": 7})
    assert small.pool.late_runs().empty


def test_withdrawing_the_last_round_keeps_its_judgments(small):
    small.pool.add_depth(4)
    small.desk("ana").grade(3, pair=("1", "d3"))
    small.pool.withdraw_last_round()
    assert (documents_of(small), small.qrels.grades()) == ("d0 d1 d2 d7 d8 d9", {"1": {"d3": 3}})
    assert small.pool.add_depth(4).to_judge == 3


def test_a_round_keeps_its_pairs_when_its_run_goes(small):
    small.runs.remove("up")
    assert documents_of(small) == "d0 d1 d2 d7 d8 d9"


@pytest.mark.parametrize("strategy", ["mtf", "maxmean"])
def test_an_adaptive_round_follows_the_run_that_found_relevant_documents(small, tmp_path, strategy):
    for name, documents in (("up", "abcde"), ("down", "vwxyz")):
        small.runs.add(write_run(tmp_path / f"{name}.run", {"1": documents, "2": documents}), replace=True)
    small.pool.withdraw_last_round()
    small.pool.add_depth(3)
    grades = {topic: {each: int(each in good) for each in "abcvwx"} for topic, good in (("1", "abc"), ("2", "vwx"))}
    small.qrels.add(write_qrels(tmp_path / "qrels", grades), assessor="ana")
    assert not small.pool.add_by_strategy(strategy, 2).notes
    assert (documents_of(small), documents_of(small, "2")) == ("a b c d e v w x", "a b c v w x y z")
    assert "4 pooled pairs not graded yet" in small.pool.add_by_strategy(strategy, 1, dry_run=True).notes[0]


def test_a_strategy_stays_within_its_depth_and_does_not_count_as_one(small):
    assert small.pool.add_by_strategy("rbp", 9, depth=4).new_pairs == 4
    assert small.pool.rounds()["description"].iloc[-1] == "RBP-weighted, 9 per topic, from the top 4"
    assert small.pool.depth == 3


def test_a_budget_spent_in_depth_order_is_named_beside_the_pools_depth(small):
    small.pool.add_by_strategy("depth", 1, depth=4)
    assert str(small.results.coverage().depth) == "pool depth 3, plus depth-order rounds"


def test_a_pool_needs_no_runs(campaign, tmp_path):
    campaign.topics.write(Topic("1", "ponds"))
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", {"a": "A", "b": "B"}))
    summary = campaign.pool.add_pairs(write(tmp_path / "pairs.txt", "1 b\n1 z\n9 a\n"))
    assert (documents_of(campaign), summary.notes) == ("b z", ["Left out: 1 topic not in use here (9)."])
    assert campaign.pool.add_all().new_pairs == 1
    assert campaign.pool.rounds()["description"].tolist() == ["Listed pairs", "Every document"]
    assert (campaign.pool.depth, left_for(campaign, "ana")) == (None, {"1": 2})


def test_mistakes_are_explained_and_change_nothing(small):
    pool = small.pool
    for mistake, message in [
        (lambda: pool.add_depth(0), "must be 1 or more"),
        (lambda: pool.add_depth(5, runs=["Up"]), 'no run named "Up"'),
        (lambda: pool.add_depth(5, runs=[]), "at least one run"),
        (lambda: pool.add_depth(5, topics=["9"]), 'Topic "9" is not in the campaign'),
        (lambda: pool.add_depth(5, runs_per_group=0), "per group must be 1 or more"),
        (lambda: pool.add_by_strategy("best", 5), "Use one of depth, rbp, mtf, maxmean"),
        (lambda: pool.add_by_strategy("mtf", 0), "budget per topic"),
        (lambda: pool.plan().deepest(hours=float("nan")), "Give one budget"),
    ]:
        with pytest.raises(AssessorError, match=message):
            mistake()
    pool.withdraw_last_round()
    with pytest.raises(AssessorError, match="no round to withdraw"):
        pool.withdraw_last_round()
