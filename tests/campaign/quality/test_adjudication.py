import pytest

from assessor.errors import AssessorError
from tests.building import write_qrels, write_run
from tests.teamwork import flat

PAIR = ("1", "d0")


@pytest.fixture
def disputed(small):
    small.team.assign_topics("ana", ["1"], second="ben", overlap=1)
    small.desk("ana").grade(3, pair=PAIR, note="On topic", evidence="Text of")
    small.desk("ben").grade(0, pair=PAIR)
    return small


def decide(campaign, grade):
    campaign.adjudication.decide(campaign.adjudication.disputes()[0], grade)


def test_a_decision_overrides_the_primary_and_can_be_undone(disputed):
    (dispute,) = disputed.adjudication.disputes()
    said = [(each.assessor, each.role, each.entry.grade, each.entry.note) for each in dispute.opinions]
    assert said == [("ana", "primary", 3, "On topic"), ("ben", "second", 0, "")]
    assert "1 disagreement still open for adjudication." in disputed.qrels.caveats()
    with pytest.raises(AssessorError, match="not on this campaign's scale"):
        decide(disputed, 7)
    decide(disputed, 1)
    assert (flat(disputed.qrels.grades()), disputed.adjudication.disputes()) == ({PAIR: 1}, [])
    assert disputed.adjudication.table(decided=True).iloc[0][["answers", "status"]].tolist() == [
        "ana 3, ben 0",
        "decided",
    ]
    assert disputed.adjudication.undo() == PAIR
    assert (flat(disputed.qrels.grades()), disputed.adjudication.open_count()) == ({PAIR: 3}, 1)
    assert disputed.adjudication.undo() is None


@pytest.mark.parametrize(
    "change",
    [
        lambda campaign: campaign.desk("ben").grade(3, pair=PAIR),
        lambda campaign: campaign.desk("ben").send_back([PAIR]),
        lambda campaign: campaign.desk("cy").grade(2, pair=PAIR),
    ],
    ids=["regraded", "withdrawn", "third"],
)
def test_a_decision_stands_but_is_open_again_when_what_it_saw_changes(disputed, change):
    decide(disputed, 1)
    change(disputed)
    assert flat(disputed.qrels.grades()) == {PAIR: 1}
    assert [each.status for each in disputed.adjudication.disputes()] == ["open again"]
    decide(disputed, 1)
    assert disputed.adjudication.open_count() == 0


def test_an_answer_that_arrives_while_one_is_reading_is_not_taken_as_seen(disputed):
    (on_screen,) = disputed.adjudication.disputes()
    disputed.desk("ben").grade(2, pair=PAIR)
    disputed.adjudication.decide(on_screen, 1)
    assert disputed.adjudication.open_count() == 1


def test_a_withdrawn_decision_lets_the_primary_count_again(disputed):
    decide(disputed, 1)
    disputed.adjudication.withdraw(disputed.adjudication.disputes(decided=True)[0])
    assert flat(disputed.qrels.grades()) == {PAIR: 3}
    assert [each.status for each in disputed.adjudication.disputes()] == ["open"]


def test_only_grades_that_count_make_a_disagreement(disputed, tmp_path):
    disputed.team.set_aside("ben")
    disputed.desk("cy").cannot_judge("Blank", pair=PAIR)
    disputed.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1}}), assessor="llm", model=True)
    assert disputed.adjudication.open_count() == 0
    disputed.qrels.add(tmp_path / "q", assessor="nist", base=True)
    assert disputed.adjudication.disputes()[0].answers == "ana 3, cy cannot judge, nist 1"
    decide(disputed, 2)
    disputed.team.set_aside("nist")
    assert disputed.adjudication.open_count() == 0


def test_a_dispute_about_a_base_grade_is_no_caveat_of_the_additions(disputed, tmp_path):
    assert "disagreement" in str(disputed.qrels.caveats(additions_only=True))
    disputed.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1}}), assessor="nist", base=True)
    assert "disagreement" in str(disputed.qrels.caveats())
    assert "disagreement" not in str(disputed.qrels.caveats(additions_only=True))


def test_what_moves_the_scores_most_comes_first(small, tmp_path):
    small.runs.remove("down", "up")
    small.qrels.add(write_qrels(tmp_path / "a", {"1": {"d0": 3, "d1": 0, "d5": 0, "d9": 0, "x": 2}}), assessor="ana")
    small.qrels.add(write_qrels(tmp_path / "b", {"1": {"d0": 3, "d1": 3, "d5": 3, "d9": 3, "x": 3}}), assessor="ben")
    assert small.adjudication.disputes()[-1].document == "x"
    small.runs.add(write_run(tmp_path / "r.run", {"1": ["d9", "d0", "d5", *(f"n{n}" for n in range(20)), "d1"]}))
    disputes = small.adjudication.disputes()
    assert [each.document for each in disputes[:2]] == ["d9", "d5"]
    assert disputes[0].impact > disputes[1].impact > disputes[2].impact
