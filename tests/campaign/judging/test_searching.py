import pytest

from assessor import AssessorError, Campaign
from assessor.store.queries import log
from tests.teamwork import exported, flat, judge, packet_for, queue_of

FOUND = ("1", "d5")


@pytest.fixture
def ana(small):
    small.configure(allow_search=True)
    return small.desk("ana")


def rounds(campaign):
    return [tuple(row) for row in campaign.pool.rounds()[["round", "strategy", "pairs"]].to_numpy()]


def test_only_an_organizer_grades_in_a_search_unless_it_is_allowed(small, tmp_path):
    with pytest.raises(AssessorError, match="not allowed"):
        small.desk("ana").grade_found(FOUND, 2)
    small.desk("pat", as_organizer=True).grade_found(FOUND, 2)
    assert flat(small.qrels.grades()) == {FOUND: 2}
    with Campaign.open(packet_for(small, "ana", tmp_path / "ana")) as packet, pytest.raises(AssessorError):
        packet.desk("ana", as_organizer=True)


@pytest.mark.parametrize(("pair", "cause"), [(("1", "d99"), "Document"), (("9", "d5"), "Topic")])
@pytest.mark.engines("file")
def test_a_pair_that_no_search_could_find_is_refused(ana, pair, cause):
    with pytest.raises(AssessorError, match=cause):
        ana.grade_found(pair, 1)


def test_found_pairs_make_one_round_and_leave_it_when_undone(small, ana):
    up = ana.document.id
    for document in ("d4", "d5", "d6"):
        ana.grade_found(("1", document), 2)
    assert rounds(small) == [(1, "depth", 12), (2, "search", 3)]
    assert (ana.document.id, ana.progress().answered, ana.progress().total) == (up, 3, 9)
    assert [entry.made_in for entry in ana.review.history(FOUND)] == [log.IN_SEARCH]
    ana.undo()
    assert (rounds(small)[-1], ana.progress().total) == ((2, "search", 2), 8)
    assert ("1", "d6") not in small.pool.pairs()
    ana.redo()
    assert (small.status().pooled, small.status().pooled_graded) == (15, 3)


def test_nobody_is_asked_for_a_found_pair_even_when_a_later_round_reaches_it(small, ana):
    small.desk("ben")
    ana.grade_found(FOUND, 2)
    ana.grade_found(("1", "d0"), 3)
    assert FOUND not in queue_of(small, "ben")
    assert small.pool.add_depth(5).new_pairs == 7
    assert rounds(small) == [(1, "depth", 12), (2, "search", 1), (3, "depth", 7)]
    assert FOUND not in queue_of(small, "ben")
    assert not {FOUND, ("1", "d0")} & judge(small, "ana").keys()
    assert small.status().pooled == small.status().pooled_graded == 20


def test_a_found_pair_that_a_round_relies_on_is_asked_for_once_its_grade_is_undone(small, ana):
    small.team.assign_topics("ben", ["1"])
    ana.grade_found(FOUND, 2)
    small.pool.add_depth(5)
    ana.undo()
    assert FOUND in small.pool.pairs()
    assert FOUND in queue_of(small, "ana")


def test_withdrawing_passes_over_the_found_pairs(small, ana):
    ana.grade_found(FOUND, 2)
    small.pool.add_depth(4)
    ana.grade_found(("2", "d5"), 2)
    small.pool.withdraw_last_round()
    assert rounds(small) == [(1, "depth", 12), (2, "search", 2)]
    small.pool.withdraw_last_round()
    assert small.pool.pairs() == [FOUND, ("2", "d5")]
    with pytest.raises(AssessorError, match="found by searching stay"):
        small.pool.withdraw_last_round()
    small.pool.add_depth(1)
    assert rounds(small) == [(2, "search", 2), (3, "depth", 4)]


def test_a_second_look_is_not_blind_and_a_confirmed_blind_grade_stays_blind(small, ana):
    small.team.assign("ana")
    ana.grade_found(FOUND, 2)
    ana.grade(1, pair=FOUND)
    ana.send_back([FOUND])
    assert FOUND in judge(small, "ana")
    assert {entry.made_in for entry in ana.review.history(FOUND)} == {log.IN_SEARCH}
    ana.grade_found(("1", "d0"), 1)
    assert [entry.made_in for entry in ana.review.history(("1", "d0"))] == [""]


def test_the_pairs_of_somebody_set_aside_leave_no_topic_unfinished(small, ana):
    ana.grade_found(FOUND, 2)
    small.team.set_aside("ana")
    assert FOUND not in small.pool.pairs()


@pytest.mark.engines("file")
def test_scores_soundness_exports_and_the_report_say_what_was_found(small, ana, tmp_path, no_charts):
    small.team.assign("ben")
    judge(small, "ben", lambda topic, document: int(document == "d0"))
    for document, grade in (("d4", 2), ("d5", 0), ("d0", 3)):
        ana.grade_found(("1", document), grade)
    assert "pool depth 3, plus pairs found by searching" in str(small.results.coverage())
    assert exported(small).count(",search,") == 3
    small.pool.add_depth(5)
    # Only `up` has d0 and d4 in its top 5, but d4 would have been judged without it.
    unique = small.soundness().leave_group_out().table.set_index("run")["unique_relevant"]
    assert dict(unique) == {"up": 2, "down": 0}
    small.release.write_report(tmp_path / "report.html")
    assert "Not judged blind: 2 pairs in the qrels, 1 of them relevant" in (tmp_path / "report.html").read_text()
