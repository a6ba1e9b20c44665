import pytest

from assessor import Campaign
from assessor.campaign.backups import back_up, restore
from assessor.errors import AssessorError
from assessor.model import Topic
from tests.building import write_documents
from tests.teamwork import exported, judge, packet_for, queue_of

on_file = pytest.mark.engines("file")


@pytest.fixture
def taught(small):
    small.training.add("bread ovens", "d0", "All about ovens.", grade=3)
    small.training.add("1", "d1", "A lake is no pond.", grade=0)
    return small


def exercises(campaign, name):
    return [each.pair for each in campaign.desk(name).training.state().exercises]


def rows(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def test_a_newcomer_sees_each_explanation_after_answering_and_the_answers_count_for_nothing_else(taught):
    def all_else():
        return exported(taught), exported(taught, "qrels"), rows(taught.team.table()), desk.pace(), taught.status()

    desk = taught.desk("ana")
    before, state = all_else(), desk.training.state()
    assert state.is_due
    assert [(each.pair, each.expected, each.explanation) for each in state.exercises] == [
        (("2", "d0"), None, ""),
        (("1", "d1"), None, ""),
    ]
    told = desk.training.answer(("2", "d0"), 1)
    assert (told.given, told.expected, told.explanation) == (1, 3, "All about ovens.")
    restarted = taught.desk("ana").training
    assert restarted.answer(("2", "d0"), 3) == told
    assert rows(taught.training.results().assessors) == [["ana", 1, 1, 0, 0, 1, "under way"]]
    for pair, grade, cause in ((("1", "d1"), 7, "not on this campaign's scale"), (("1", "d0"), 0, "not in your")):
        with pytest.raises(AssessorError, match=cause):
            restarted.answer(pair, grade)
    restarted.answer(("1", "d1"), 0)
    assert not restarted.state().is_due
    assert rows(taught.training.results().assessors) == [["ana", 2, 0, 1, 0, 1, "done"]]
    assert all_else() == before


@on_file
def test_nobody_both_trains_on_a_pair_and_judges_it_blind(small, tmp_path):
    small.documents.add(write_documents(tmp_path / "twin", {"d2": "Text of d1."}), replace=True)
    small.desk("ben").later(pair=("1", "d2"))
    small.desk("cy").grade(2, pair=("2", "d0"))
    small.training.add("2", "d0", "As cy says.")
    small.training.add("1", "d1", "No.", grade=0)
    desk = small.desk("ana")
    assert not queue_of(small, "ana") & {("2", "d0"), ("1", "d1"), ("1", "d2")}
    assert len(queue_of(small, "ana")) == 8
    assert ("1", "d2") in queue_of(small, "ben")
    assert (exercises(small, "ben"), exercises(small, "cy")) == ([("2", "d0")], [("1", "d1")])
    assert not small.desk("cy").training.state().is_due
    assert small.training.results().assessors.status.tolist()[2] == "was already judging, so it is optional"
    desk.training.answer(("2", "d0"), 1)
    small.training.remove([("2", "d0")])
    judge(small, "ana")
    assert [(each.topic, each.document) for each in small.judgments.find(assessor="ana") if each.made_in] == [
        ("2", "d0")
    ]


@on_file
def test_a_pair_is_withheld_while_its_explanation_may_not_fit(taught):
    def withheld():
        return taught.training.results().pairs.withheld.tolist()

    taught.topics.edit(Topic("1", "lakes"), meaning_changed=True)
    taught.adjudication.decide(taught.adjudication.dispute("2", "d0"), 2)
    assert withheld() == ["it is now decided as 2", "the meaning of the topic has changed"]
    assert exercises(taught, "ana") == []
    taught.training.add("1", "d1", "A lake.", grade=3)
    taught.adjudication.withdraw(taught.adjudication.dispute("2", "d0"))
    assert withheld() == ["its decision was withdrawn", ""]
    assert exercises(taught, "ana") == [("1", "d1")]
    assert ("2", "d0") in queue_of(taught, "ana")
    for document, explanation, cause in (("d7", "Why.", "no grade"), ("d1", " ", "Explain"), ("x", "Why.", "Import")):
        with pytest.raises(AssessorError, match=cause):
            taught.training.add("1", document, explanation)


@on_file
def test_training_travels_in_packets_and_merges_in_any_order_once(taught, tmp_path):
    taught.team.assign("ana", "ben")
    first, second = (packet_for(taught, "ana", tmp_path / name) for name in "ab")
    for path, grade in ((first, 1), (second, 3)):
        with Campaign.open(path) as packet:
            desk = packet.desk("ana")
            assert desk.training.state().is_due
            assert len(desk.topics()) == 1
            assert desk.training.answer(("2", "d0"), grade).explanation == "All about ovens."
            packet.packets.write("ana", f"{path}-back")
    with pytest.raises(AssessorError, match="not been merged"):
        taught.packets.write("ana", first)
    assert "ana: 0 new answers, 2 in training." in str(taught.packets.merge(f"{second}-back", f"{first}-back"))
    assert "Nothing was new" in str(taught.packets.merge(first, second))
    assert taught.training.results().grades == {"ana": {("2", "d0"): 1}, "ben": {}}
    with Campaign.open(packet_for(taught, "ana", tmp_path / "c")) as packet:
        assert [each.given for each in packet.desk("ana").training.state().exercises] == [1, None]


@on_file
def test_restoring_a_backup_keeps_newer_training_answers(taught, location):
    backup = back_up(taught)
    taught.desk("ana").training.answer(("2", "d0"), 1)
    taught.close()
    restore(location, backup.path)
    with Campaign.open(location) as restored:
        assert restored.training.results().grades == {"ana": {("2", "d0"): 1}}
