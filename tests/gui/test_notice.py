import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton

from tests.gui.desk.seat import Seat
from tests.gui.organizing import choose_from_menu, drop


def wait_a_minute(notice):
    for _ in range(240):
        notice._tick()


def buttons(page):
    own = page.notice.findChildren(QAbstractButton)
    shown = [each for each in page.findChildren(QAbstractButton) if each.isVisible() and each not in own]
    return [QRect(each.mapTo(page, QPoint()), each.size()) for each in shown]


def test_a_long_notice_keeps_its_ends_in_view_and_shows_the_rest_when_asked(user, small):
    lines, read = [f"<b>line {number}" for number in range(40)], []
    user.open(small, "Team").notice.tell(*lines)
    assert "line 2\n… 31 more lines …\n<b>line 34" in user.text()
    user.on_dialog(lambda dialog: (read.append(user.find("The whole message").toPlainText()), user.click("Close")))
    user.click("Show all")
    assert read == ["\n".join(lines)]


@pytest.mark.parametrize("step", ["Runs", "Pool", "Team"])
def test_a_notice_moves_and_covers_no_button(user, small, step):
    page = user.open(small, step)
    before = buttons(page)
    page.notice.warn("A long warning. " * 20)
    user.qtbot.wait(1)
    assert buttons(page) == before
    assert page.rect().contains(page.notice.geometry())
    assert not any(page.notice.geometry().intersects(each) for each in before)


def test_good_news_goes_by_itself_but_not_while_it_has_the_focus(user, small, monkeypatch):
    monkeypatch.setattr("assessor.gui.notice.LEAST_SECONDS", 30)
    notice = user.open(small, "Runs").notice
    notice.tell("Saved.")
    user.find("Dismiss").setFocus()
    wait_a_minute(notice)
    assert notice.isVisible()
    user.find("Runs").setFocus()
    wait_a_minute(notice)
    assert not notice.isVisible()


def test_a_result_that_comes_with_a_warning_is_a_warning_and_stays(user, small, tmp_path, monkeypatch):
    monkeypatch.setattr("assessor.gui.notice.LEAST_SECONDS", 0)
    notice = user.open(small, "Runs").notice
    (run := tmp_path / "odd.run").write_text("1 Q0 d1 1 2 odd\n99 Q0 d1 1 2 odd\n")
    user.on_dialog("Import")
    drop(user, run)
    user.wait_until(notice.isVisible)
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    wait_a_minute(notice)
    assert notice.is_warning
    assert "1 run added" in user.text()


def test_an_import_that_only_remarks_on_what_it_did_is_good_news(user, small, tmp_path):
    notice = user.open(small, "Collection").notice
    (topics := tmp_path / "topics.jsonl").write_text('{"id": "77", "title": "owls", "season": "winter"}\n')
    user.on_dialog("Import")
    drop(user, topics)
    user.wait_until(notice.isVisible)
    assert "“Fields that assessors see”" in notice.message.text()
    assert not notice.is_warning


@pytest.mark.parametrize("keys", ["", "1R"])
def test_at_the_desk_a_notice_moves_nothing_and_leaves_the_document_in_view(user, small, monkeypatch, keys):
    monkeypatch.setattr("assessor.gui.notice.LEAST_SECONDS", 30)
    ana = Seat(user, small, "ana")
    ana.press(*keys)
    page, before = ana.page, buttons(ana.page)
    page.notice.warn("The disk is full. " * 10)
    wait_a_minute(page.notice)
    user.settle()
    assert page.notice.isVisible()
    assert buttons(page) == before
    document = QRect(ana.view.mapTo(page, QPoint()), ana.view.size())
    assert not any(page.notice.geometry().intersects(each) for each in (document, *before))
    page.notice.tell("Saved.")
    wait_a_minute(page.notice)
    assert not page.notice.isVisible()


def test_a_warning_that_was_replaced_can_be_read_again_from_any_page(user, small):
    notice, read = user.open(small, "Runs").notice, []
    notice.warn("The disk is full.")
    notice.tell("Saved.")
    user.go_to("Collection")
    user.on_dialog(lambda dialog: (read.append(user.find("Recent messages").toPlainText()), user.click("Close")))
    choose_from_menu(user, "Recent messages…")
    assert [line.partition("  ")[2] for line in read[0].split("\n\n")] == ["Saved.", "Warning: The disk is full."]
