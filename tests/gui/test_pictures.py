import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QListWidget, QTabWidget

from assessor import Campaign
from assessor.formats.io.source import Origin
from assessor.formats.parsers.html_structure import formatted_page
from assessor.gui.pictures import missing_note
from assessor.model import Document, Passage
from tests.building import write, write_run
from tests.gui.desk.seat import Seat
from tests.mock_service import Answer, mock_service
from tests.painting import BLUE, RED, host, plain, write_products


def shows(widget, colour):
    """Whether that colour is on the screen there, going by every fifth pixel."""
    image = widget.grab().toImage()
    found = {image.pixel(x, y) for x in range(0, image.width(), 5) for y in range(0, image.height(), 5)}
    return any(max(abs(a - b) for a, b in zip(QColor(each).getRgb(), colour, strict=False)) < 12 for each in found)


@pytest.fixture
def shop(campaign, tmp_path, service):
    service.answer = lambda asked: Answer(plain(RED, (900, 900))) if asked.path == "/red" else Answer(status=404)
    with mock_service(lambda _: Answer(plain(BLUE))) as service.other:
        places = {"red": f"{service.url}/red", "lost": f"{service.url}/lost", "blue": f"{service.other.url}/blue"}
        campaign.topics.add(write(tmp_path / "topics.tsv", "1\tmug\n"))
        campaign.documents.add(write_products(tmp_path / "products.jsonl", places))
        campaign.runs.add(write_run(tmp_path / "a", {"1": ["red", "lost"]}), write_run(tmp_path / "b", {"1": ["blue"]}))
        campaign.pool.add_depth(2)
        yield campaign


def test_marking_a_field_leads_to_fetching_from_the_ticked_hosts(user, shop, service):
    def mark(dialog):
        user.find("Picture", QComboBox).setCurrentText("image")
        user.click("Save")

    def untick_the_second(dialog):
        hosts = user.find("Hosts", QListWidget)
        listed = [hosts.item(row).text() for row in range(hosts.count())]
        assert listed == [f"{host(service)}  ·  2 pictures", f"{host(service.other)}  ·  1 picture"]
        assert service.received == []
        hosts.item(1).setCheckState(Qt.CheckState.Unchecked)
        user.click("Fetch")

    user.open(shop, "Collection")
    user.find("Collection", QTabWidget).setCurrentIndex(1)
    user.settle()
    assert "picture" not in user.text()
    user.on_dialog(mark, untick_the_second)
    user.click("Fields that assessors see…")
    user.wait_until(lambda: "1 of 3 pictures is here. 1 failed." in user.text())
    assert f"1 failed (lost): {host(service)} answered 404 Not Found." in user.text()
    assert service.other.received == []
    user.on_dialog("Fetch")
    user.click("Fetch pictures…")
    user.wait_until(lambda: shows(user.find("Document"), BLUE))
    user.type("Search documents", "mug")
    user.wait_until(lambda: "3 matches" in user.text())
    user.wait_until(lambda: shows(user.find("Search results"), RED))


def test_a_packet_shows_cards_and_asks_no_host(user, shop, service, tmp_path):
    shop.configure(picture_field="image", shown_fields=["brand", "title"])
    shop.pictures.fetch(shop.pictures.status().hosts)
    packet = Campaign.open(shop.packets.write("Ana", tmp_path / "ana.assessor").file)
    service.received.clear()
    ana, seen = Seat(user, packet, "Ana"), {}
    for _ in range(3):
        key, view = packet.desk("Ana").document.id, ana.view
        assert view.toPlainText() == "Mug\nbrand\tAcme"
        assert view.picture.geometry().bottom() < view.cursorRect().top() < view.viewport().height() * 0.7
        seen[key] = view.picture.accessibleName(), shows(view, RED), shows(view, BLUE)
        ana.press("1")
    assert seen == {
        "red": ("Picture", True, False),
        "blue": ("Picture", False, True),
        "lost": ("Picture not fetched", False, False),
    }
    assert service.received == []


def test_only_a_plain_record_is_said_to_lack_a_picture(shop):
    shop.configure(picture_field="image")
    documents = (
        Document("mug", "Mug"),
        Document("manual#1", text="Rinse it.", passage=Passage("manual", 1)),
        formatted_page(Origin("test", "documents"), "<h1>Care</h1><ul><li>Rinse it."),
    )
    assert [missing_note(each, shop.settings) for each in documents] == ["No picture", "", ""]


def test_rankings_side_by_side_are_cards(user, shop):
    shop.configure(picture_field="image")
    shop.pictures.fetch(shop.pictures.status().hosts)
    shop.qrels.add({"1": {"red": 2}}, assessor="Ana")
    user.open(shop, "Results")
    tabs = user.find("Views of the results", QTabWidget)
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index("Side by side"))
    user.wait_until(lambda: shows(user.find("Ranking before"), RED) and shows(user.find("Ranking after"), BLUE))
    ranking = user.find("Ranking before")
    place = [each["document"] for each in ranking.records()].index("red")
    card = ranking.model().index(place, ranking.content.header.index("text"))
    assert "grade 2" in card.data(Qt.ItemDataRole.AccessibleTextRole)
    user.wait_until(lambda: shows(user.find("Document"), BLUE))


def test_a_picture_file_is_shown_whole_and_grows_with_the_text(user, campaign, tmp_path):
    (tmp_path / "plan.png").write_bytes(plain(BLUE, (1000, 2000)))
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tplan\n"))
    campaign.documents.add(tmp_path / "plan.png")
    campaign.pool.add_pairs({"1": ["plan.png"]})
    ana = Seat(user, campaign, "Ana")
    view, height = ana.view, ana.view.picture.height()
    assert shows(view, BLUE)
    assert view.viewport().height() * 0.7 < height < view.viewport().height()
    ana.press(*["Ctrl+="] * 4)
    assert view.picture.height() > height
    ana.press("End")
    assert view.picture.y() < 0 < view.picture.geometry().bottom() < view.viewport().height()
