import pytest

from assessor import Campaign
from assessor.model import Topic
from tests.building import write_documents
from tests.teamwork import add_pairs, judge, judge_packet, packet_for


def needing(campaign):
    return {each.assessor: each.changes for each in campaign.packets.states() if each.is_needed}


def test_exactly_those_whose_work_has_changed_need_a_packet(small, tmp_path):
    def send(*names):
        paths = [packet_for(small, name, tmp_path / f"{name}{len(list(tmp_path.iterdir()))}") for name in names]
        assert needing(small) == {}
        return paths

    small.team.assign_topics("ana", ["1"])
    small.team.assign_topics("ben", ["2"])
    assert needing(small) == {"ana": (), "ben": ()}
    ana, _ = send("ana", "ben")
    with Campaign.open(ana) as packet:
        packet.desk("ana").cannot_judge("Blank.", pair=("1", "d0"))
    small.packets.merge(ana)
    small.configure(name="Renamed", pace=30)
    small.team.rename("ben", "Ben")
    table = small.packets.table()
    assert table["packet"].tolist() == ["up to date"] * 2
    assert table["came_back"].notna().tolist() == [True, False]
    small.team.requeue([("1", "d0")])
    small.topics.edit(Topic("2", "stone ovens"))
    add_pairs(small, tmp_path, [("1", "late"), ("2", "d4")])
    assert needing(small) == {"ana": ("answers sent back",), "Ben": ("1 new pair", "topics' wording")}
    assert "lacks the text of 1 more: import that, then write" in str(small.packets.write("ana", tmp_path / "a"))
    send("Ben")
    small.documents.add(write_documents(tmp_path / "late.jsonl", {"late": "It has come."}))
    assert needing(small) == {"ana": ("text or pictures",)}
    judge_packet(*(done := send("ana")))
    small.packets.merge(*done)
    small.configure(guidelines="Be strict.")
    assert needing(small) == {"Ben": ("guidelines",)}
    send("Ben")
    small.training.add("1", "d1", "It names a pond.", grade=2)
    assert needing(small) == {"Ben": ("training",)}
    small.team.assign("ana")
    assert needing(small) == {"ana": ("7 new pairs", "guidelines")}


@pytest.mark.engines("file")
def test_a_dropout_is_neither_done_nor_sent_a_packet(small, tmp_path):
    small.team.assign_topics("ana", ["1"], second="cy", overlap=1)
    small.team.assign_topics("cy", ["2"], second="ana", overlap=1)
    add_pairs(small, tmp_path, [("1", "no-text")])
    out = packet_for(small, "cy", tmp_path / "cy")
    with Campaign.open(out) as packet:
        packet.desk("cy").cannot_judge("Blank.", pair=("2", "d0"))
        judge(packet, "cy", most=2)
    small.packets.merge(out)
    judge(small, "ana", most=6)

    def row(name):
        return small.team.table().set_index("assessor").loc[name, ["status", "done", "left", "handed_on"]].tolist()

    assert row("ana")[1:] == [6 / 12, 6, 0]
    summary = small.team.hand_on("cy", to="di")
    assert (summary.lost, row("cy")) == ({"cy": 10}, ["dropped out", 3 / 12, 0, 9])
    assert needing(small) == {"di": ()}
    judge_packet(out, most=3)
    small.packets.merge(out)
    small.team.requeue([("2", "d0")])
    assert row("cy") == ["dropped out", 5 / 12, 1, 6]
    assert "dropped out still have 1 pair" in small.team.progress().summary
    assert needing(small) == {"di": ()}


@pytest.mark.engines("file")
def test_an_answer_that_arrives_while_assigning_holds_its_pair(small):
    small.team.assign("ana")
    desk, steps = small.desk("ana"), []

    def meanwhile(step, share):
        steps.append(step)
        if len(steps) == 3:
            small.configure(guidelines="Changed meanwhile.")
        if steps.count("Sharing out the topics") == 2 and share == 0.5 and not desk.answers:
            desk.grade(1, pair=("1", "d0"))

    assert small.team.assign("ben", progress=meanwhile).gained == {"ben": 11}
    assert small.settings.guidelines == "Changed meanwhile."
