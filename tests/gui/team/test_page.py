import pandas as pd
import pytest
from PySide6.QtCore import Qt

from assessor import Campaign
from assessor.campaign.backups import back_up
from assessor.gui.table import Table
from tests.building import write
from tests.gui.organizing import drop
from tests.teamwork import flat, judge, judge_packet, packet_for, queue_of


def table(user, name):
    return user.find(name, Table)


def tabs(page):
    return [page.tabs.tabText(place) for place in range(page.tabs.count())]


def fill(user, action, fields):
    def answer(_):
        for name, text in fields.items():
            user.type(name, text)
        user.click(action)

    user.on_dialog(answer)


def test_an_empty_page_leads_to_the_pool(campaign, user):
    user.open(campaign, "Team")
    user.click("Go to Pool")
    assert user.window.view.sidebar.currentItem().text() == "Pool"


def test_naming_people_shares_the_topics_out(small, user):
    def name_them(_):
        user.type("New people", "ana, <b>Ben</b> & co")
        user.click("Add")
        user.qtbot.wait(1)
        user.type("Share of ana", "2")
        user.find("Overlap").setValue(100)
        user.click("Assign")

    user.open(small, "Team")
    user.on_dialog(name_them)
    user.click("Name the assessors…")
    assert "<b>Ben</b> & co gets 12 pairs." in user.text()
    rows = table(user, "Assessors").records()
    assert [(row["assessor"], row["share"], row["left"]) for row in rows] == [
        ("<b>Ben</b> & co", 1, 12),
        ("ana", 2, 12),
    ]


def test_a_mistake_keeps_the_form_open(small, user):
    def overlap_alone(form):
        user.type("New people", "ana")
        user.find("Overlap").setValue(10)
        user.click("Assign")
        assert "needs a second assessor" in user.text()
        form.reject()

    user.open(small, "Team")
    user.on_dialog(overlap_alone)
    user.click("Assign topics…")
    assert small.assessors() == []


def test_unticking_a_drop_out_hands_their_pairs_on(small, user):
    small.team.assign("ana", "ben")
    user.open(small, "Team")
    user.on_dialog(lambda _: (user.click("ben"), user.click("Assign")))
    user.click("Assign topics…")
    assert queue_of(small, "ana") == set(small.pool.pairs())


def test_topics_are_assigned_by_hand_and_cleared(small, user):
    user.open(small, "Team").tabs.setCurrentIndex(1)
    table(user, "Topics").selectRow(1)
    fill(user, "Assign", {"Assessor": "ana"})
    user.click("Assign by hand…")
    assert [(row["topic"], row["assessor"]) for row in table(user, "Topics").records()] == [("1", None), ("2", "ana")]
    assert "Assigned to nobody: 6 pairs" in user.text()
    user.on_dialog("Clear assignments")
    user.click("Clear assignments")
    assert "anyone may judge the whole pool" in user.text()


@pytest.mark.engines("file", "server")
def test_the_page_follows_somebody_who_is_judging_elsewhere(small, user):
    small.team.assign("ana")
    user.open(small, "Team")
    with Campaign.open(small.location) as elsewhere:
        judge(elsewhere, "ana", lambda *_: 2, most=3)
    user.wait_until(lambda: table(user, "Assessors").records()[0]["left"] == 9)
    people = table(user, "Assessors").content
    grades = people.index(0, people.header.index("grades_given"))
    assert grades.data(Qt.ItemDataRole.AccessibleTextRole) == "2 Relevant: 3 (100%)"
    user.window.view.page.tabs.setCurrentIndex(1)
    assert table(user, "Topics").records()[0]["grades_given"] == "0 · 0 · 3 · 0"
    assert not user.window.grab().isNull()


def test_packets_go_out_and_come_back(small, user, tmp_path):
    small.team.assign("ana", "ben")
    page = user.open(small, "Team")
    (folder := tmp_path / "out").mkdir()
    user.will_choose(folder)
    user.on_dialog("Choose a folder…")
    user.click("Write packets…")
    ana, ben = sorted(folder.iterdir())
    given = judge_packet(ana) | judge_packet(ben, most=2)
    user.will_choose(ana, write(tmp_path / "letter.txt", "Hello"))
    user.click("Merge files…")
    assert "letter.txt: It is not a packet" in user.text()
    assert small.qrels.grades() == {}
    user.will_choose(ana)
    user.click("Merge files…")
    assert "ana: 6 new answers." in user.text()
    drop(user, ben)
    assert flat(small.qrels.grades()) == given
    small.team.assign("ana")
    user.wait_until(lambda: "Packets (1 to write)" in tabs(page))
    page.tabs.setCurrentIndex(tabs(page).index("Packets (1 to write)"))
    assert [row["packet"] for row in table(user, "Packets").records()] == ["out of date", "dropped out"]
    page.tabs.setCurrentIndex(0)
    table(user, "Assessors").selectRow(1)
    user.will_choose(tmp_path)
    user.on_dialog("Choose a folder…")
    user.click("Write packets…")
    assert [path.name.split("-")[-3] for path in tmp_path.glob("*-*-*.assessor")] == ["ana"]
    user.wait_until(lambda: "Packets" in tabs(page))


def test_a_misspelt_name_is_questioned_at_the_desk_and_joined_on_the_page(small, user):
    def join(_):
        user.type("New name", "ana")
        user.on_dialog("Join")
        user.click("Join…")

    small.team.assign("ana", "ben")
    desk = user.open(small, "Judge")
    user.on_dialog("I am ana")
    desk.start("anna")
    assert (desk.workspace.writer.session.desk.assessor.name, len(small.assessors())) == ("ana", 2)
    user.on_dialog("Add anna as a new assessor")
    desk.start("anna")
    user.window.view.show_step("Team")
    user.wait_until(lambda: len(table(user, "Assessors").records()) == 3)
    table(user, "Assessors").selectRow(1)
    user.on_dialog(join)
    user.click("Rename…")
    table(user, "Assessors").selectRow(1)
    fill(user, "Rename", {"New name": "Ben Ng"})
    user.click("Rename…")
    assert [each.name for each in small.assessors()] == ["ana", "Ben Ng"]


def test_an_assessor_is_set_aside_and_restored(small, user):
    given = judge(small, "ana", most=1)
    user.open(small, "Team")
    table(user, "Assessors").selectRow(0)
    user.on_dialog("Set aside")
    user.click("Set aside")
    assert (table(user, "Assessors").records()[0]["status"], small.qrels.grades()) == ("set aside", {})
    user.click("Restore")
    assert flat(small.qrels.grades()) == given


def test_cannot_judge_answers_are_requeued_and_reassigned(small, user):
    small.team.assign("ana")
    for document in ("d0", "d1"):
        small.desk("ana").cannot_judge(f"<i>{document}</i> is blank", pair=("1", document))
    page = user.open(small, "Team")
    assert page.tabs.tabText(2) == "Cannot judge (2)"
    page.tabs.setCurrentIndex(2)
    assert table(user, "Cannot judge").records()[0]["reason"] == "<i>d0</i> is blank"
    table(user, "Cannot judge").selectRow(0)
    user.click("Requeue")
    table(user, "Cannot judge").selectRow(0)
    fill(user, "Reassign", {"Assessor": "ben"})
    user.click("Reassign…")
    assert ("1", "d0") in queue_of(small, "ana")
    assert queue_of(small, "ben") == {("1", "d1")}
    assert "Nothing waits for you" in user.text()


def test_a_packet_opens_at_the_desk_and_is_saved_to_send_back(small, user, tmp_path):
    user.window.open_campaign(str(packet_for(small, "ana", tmp_path / "ana.assessor")))
    user.settle()
    user.press(Qt.Key.Key_2)
    user.will_choose(tmp_path / "back.assessor")
    user.click("Save for the organizer")
    assert "Send that file to the organizer" in user.text()
    small.packets.merge(tmp_path / "back.assessor")
    assert list(flat(small.qrels.grades()).values()) == [2]


def test_the_desk_offers_an_older_packet_once_and_tells_of_a_damaged_one(small, user, tmp_path):
    old, broken = (packet_for(small, "ana", tmp_path / name) for name in ("old.assessor", "broken.assessor"))
    given = judge_packet(old, most=5)
    with Campaign.open(broken) as packet:
        packet.desk("ana").grade(3, pair=("2", "d9"), note="intact")
    broken.write_bytes(broken.read_bytes().replace(b"intact", b"broken"))
    new = packet_for(small, "ana", tmp_path / "new.assessor")
    user.on_dialog("Bring it in")
    user.window.open_campaign(str(new))
    user.settle()
    assert "ana: 5 new answers." in user.text()
    assert "broken.assessor: It is damaged." in user.text()
    assert flat(user.window.view.campaign.qrels.grades()) == given
    session = user.window.view.page.workspace.writer.session
    user.wait_until(lambda: (session.desk.topic.id, session.desk.document.id) not in given)
    broken.unlink()
    user.window.open_campaign(str(new))


def test_answers_in_a_packet_that_a_newer_one_was_saved_over_come_back_from_its_backups(small, user, tmp_path):
    given = judge_packet(path := packet_for(small, "ana", tmp_path / "ana.assessor"), most=3)
    with Campaign.open(path) as packet:
        back_up(packet)
    packet_for(small, "ana", tmp_path / "attachment").replace(path)
    user.window.open_campaign(str(path))
    user.wait_until(lambda: "lacked 3 judgments that its backups have" in user.text())
    assert flat(user.window.view.campaign.qrels.grades()) == given


def test_an_older_packet_elsewhere_is_brought_in_from_the_menu(small, user, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    given = judge_packet(old := packet_for(small, "ana", tmp_path / "elsewhere" / "old.assessor"), most=2)
    user.window.open_campaign(str(packet_for(small, "ana", tmp_path / "new.assessor")))
    user.will_choose(old)
    file_menu = user.window.menuBar().actions()[0]
    next(each for each in file_menu.menu().actions() if "earlier packet" in each.text()).trigger()
    assert flat(user.window.view.campaign.qrels.grades()) == given


def test_a_made_up_topic_id_stays_hidden_beside_its_title(campaign, user):
    campaign.topics.add(pd.DataFrame({"query": ["kettle"]}))
    campaign.runs.add({"live": {campaign.topics.in_use()[0].id: {"a": 1}}})
    campaign.pool.add_depth(1)
    page = user.open(campaign, "Team")
    (table,) = (each for each in page.findChildren(Table) if each.accessibleName() == "Topics")
    assert table.records()[0]["title"] == "kettle"
    assert table.isColumnHidden(table.content.header.index("topic"))
