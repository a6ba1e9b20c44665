import pytest

from assessor import Campaign
from assessor.campaign.judging.session import Session
from assessor.errors import AssessorError
from tests.building import write_documents, write_qrels, write_run
from tests.teamwork import judge, queue_of


def keys(found):
    return {each[:3] for each in found}


def test_filters_histories_and_notes(small):
    ana, ben, find = small.desk("ana"), small.desk("ben"), small.judgments.find
    ana.grade(0, pair=("1", "d0"), seconds=9)
    ana.grade(2, pair=("1", "d0"), note="Is a lake a pond?", evidence="Text", seconds=1.9)
    ana.grade(0, pair=("2", "d1"), seconds=2)
    ana.later(pair=("2", "d2"), note="Unsure", seconds=1)
    ben.grade(0, pair=("1", "d0"))
    ben.cannot_judge("In Dutch", pair=("1", "d1"))
    ben.grade(3, pair=("1", "d2"))
    ben.undo()
    ben.notes.save("2", terms=["oven"], notes="Do kilns count?")
    ana.notes.save("2", terms=["only terms"], notes="")

    assert len(find()) == 5
    assert keys(find(topic="Bread Ovens")) == {("2", "d1", "ana"), ("2", "d2", "ana")}
    assert keys(find(assessor="BEN", grade=0)) == {("1", "d0", "ben")}
    assert keys(find(grade="cannot-judge")) == keys(find(document="d1", with_note=True)) == {("1", "d1", "ben")}
    (quick,) = find(doubt="quick")
    assert quick[:8] == ("1", "d0", "ana", 2, "grade", "Is a lake a pond?", "Text", 1.9)
    assert [
        (each.assessor, each.answer.grade, [e.grade for e in each.earlier])
        for each in small.judgments.of_pair("1", "d0").histories
    ] == [("ana", 2, [0]), ("ben", 0, [])]
    assert set(small.judgments.notes().fillna("").iloc[:, :4].itertuples(index=False, name=None)) == {
        ("2", "", "ben", "Do kilns count?"),
        ("1", "d0", "ana", "Is a lake a pond?"),
        ("2", "d2", "ana", "Unsure"),
    }
    for wrong in ({"topic": "3"}, {"assessor": "cy"}, {"grade": 7}, {"doubt": "odd"}):
        with pytest.raises(AssessorError, match=str(*wrong.values())):
            find(**wrong)


@pytest.mark.engines("file")
def test_doubts_from_runs_and_from_near_duplicates(small, tmp_path):
    text = " ".join(f"word{number}" for number in range(60))
    small.documents.add(write_documents(tmp_path / "more.jsonl", {"a": text, "b": f"{text} more", "c": text[:150]}))
    rest = [f"x{number}" for number in range(10)]
    small.runs.add(*(write_run(tmp_path / name, {"1": [*rest[1:], "a", "d0"]}) for name in ("r1", "r2", "r3")))
    grades = {"1": {"a": 0, "b": 2, "c": 3, "d0": 0, "x1": 1}, "2": {"d0": 0, "a": 1, "b": 1}}
    small.qrels.add(write_qrels(tmp_path / "qrels", grades), assessor="ana")

    def doubts(doubt):
        return {each[:3]: each.doubt for each in small.judgments.find(doubt=doubt)}

    assert doubts("quick") == {}
    assert doubts("ranked-high") == {
        ("1", "a", "ana"): "Top 10 in 3 of 5 runs",
        ("2", "d0", "ana"): "Top 10 in 2 of 2 runs",
    }
    assert doubts("near-duplicate") == {
        ("1", "a", "ana"): "92% like b, graded 2",
        ("1", "b", "ana"): "92% like a, graded 0",
    }
    small.adjudication.decide(small.adjudication.dispute("1", "a"), 2)
    assert [(each.document, each.decided) for each in small.judgments.find(doubt="near-duplicate")] == [("a", 2)]
    small.documents.add(write_documents(tmp_path / "more.jsonl", {"b": "Something else"}), replace=True)
    assert doubts("near-duplicate") == {}


def test_any_pair_can_be_decided_and_nobodys_answer_changes(small, tmp_path, no_charts):
    small.runs.add(write_run(tmp_path / "late", {"1": ["no-text"]}))
    small.desk("ana").grade(0, pair=("1", "d0"))
    for document in ("d0", "d5", "no-text"):
        small.adjudication.decide(small.adjudication.dispute("garden ponds", document), 3)
    assert small.qrels.grades() == {"1": {"d0": 3, "d5": 3, "no-text": 3}}
    assert small.qrels.grades("ana") == {"1": {"d0": 0}}
    assert [each.made_in for each in small.judgments.find(assessor="adjudication")] == ["organizer's page"] * 3
    assert small.adjudication.open_count() == 0
    small.release.write_report(tmp_path / "report.html")
    assert "The organizer alone graded 2 pairs, 2 of them relevant" in (tmp_path / "report.html").read_text()
    with pytest.raises(AssessorError, match='"D0" is not in this campaign'):
        small.adjudication.dispute("1", "D0")


def test_an_answer_goes_back_through_a_packet_with_its_reason(small, tmp_path):
    small.team.assign("ana")
    judge(small, "ana")
    chosen = small.judgments.find(document="d1")
    assert small.judgments.send_back(chosen, dry_run=True).sent == {"ana": 2}
    assert "d1" in small.qrels.grades()["1"]
    small.judgments.send_back(chosen[:1], "Read it to the end")
    assert "d1" not in small.qrels.grades()["1"]
    assert [(*each[:2], each.note) for each in small.judgments.find(grade="sent back")] == [
        ("1", "d1", "Read it to the end")
    ]
    assert small.judgments.notes().empty

    assert small.packets.write("ana", tmp_path / "ana.assessor").left == 1
    with Campaign.open(tmp_path / "ana.assessor") as packet:
        session = Session(packet.desk("ana"))
        assert (session.state().pair, session.state().sent_back.note) == (("1", "d1"), "Read it to the end")
        assert session.write(lambda desk: desk.later()).sent_back
        assert not session.write(lambda desk: desk.grade(3)).sent_back
        with pytest.raises(AssessorError, match="is a packet"):
            packet.judgments.send_back([("1", "d1", "ana")])
    assert small.packets.merge(tmp_path / "ana.assessor").conflicts == 0
    assert small.qrels.grades()["1"]["d1"] == 3


@pytest.mark.engines("file")
def test_only_answers_that_will_come_up_again_go_back(small, tmp_path):
    small.configure(allow_search=True)
    small.qrels.add(write_qrels(tmp_path / "ana", {"1": {"d0": 1, "d5": 1}}), assessor="ana")
    small.qrels.add(write_qrels(tmp_path / "model", {"1": {"d0": 1}}), assessor="gpt", model=True)
    desk = small.desk("ana")
    desk.grade_found(("1", "d4"), 2)
    with pytest.raises(AssessorError, match="ana has no answer to d9"):
        small.judgments.send_back([("1", "d0", "ana"), ("1", "d9", "ana")])

    summary = small.judgments.send_back(small.judgments.find())
    assert (summary.sent, list(summary.kept.values())) == ({"ana": 2}, [1, 1])
    assert small.qrels.grades() == {"1": {"d5": 1}}
    assert not small.judgments.send_back(small.judgments.find()).sent
    judge(small, "ana", lambda *_: 3)
    assert [(each.grade, each.made_in) for each in small.judgments.find(document="d4")] == [(3, "search")]


@pytest.mark.engines("file")
def test_what_goes_back_to_a_dropout_is_handed_on(small):
    small.team.assign("ana")
    small.desk("ana").grade(1, pair=("1", "d0"))
    small.team.assign("ben")
    assert "No topic is assigned to ana" in str(small.judgments.send_back(small.judgments.find()))
    small.team.assign("ben")
    assert ("1", "d0") in queue_of(small, "ben")


@pytest.mark.engines("file")
def test_an_older_packet_does_not_undo_a_sending_back_and_its_regrade_is_kept(small, tmp_path):
    for document in ("d0", "d1"):
        small.desk("ana").grade(1, pair=("1", document))
    small.packets.write("ana", tmp_path / "old.assessor")
    small.judgments.send_back(small.judgments.find())
    with Campaign.open(tmp_path / "old.assessor") as packet:
        packet.desk("ana").grade(2, pair=("1", "d1"))
    small.packets.merge(tmp_path / "old.assessor")
    assert {each.document: each.answer for each in small.judgments.find()} == {"d0": "sent back", "d1": "conflict"}
    assert [each.document for each in small.adjudication.disputes()] == ["d1"]
    assert small.judgments.send_back(small.judgments.find(grade="conflict")).sent == {"ana": 1}
    assert small.adjudication.open_count() == 0
