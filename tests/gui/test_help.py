import re
import tomllib
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor

from assessor.gui.help import pages
from assessor.gui.help.manual import Manual
from tests.gui.organizing import choose_from_menu

ROOT = Path(__file__).parents[2]
FILLER = "Filler.\n\n" * 80


def open_manual(user):
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    user.qtbot.wait(1)
    user.press(Qt.Key.Key_F1)
    manual = user.window.findChild(Manual)
    user.wait_until(manual.isActiveWindow)
    return user.find("Page of the manual")


def click_link(user, page, text):
    cursor = page.document().find(text)
    cursor.movePosition(QTextCursor.MoveOperation.Left)
    cursor.movePosition(QTextCursor.MoveOperation.Right)
    user.qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center())


def is_in_sight(page, text):
    return page.viewport().rect().contains(page.cursorRect(page.document().find(text)).center())


def test_links_lead_to_pages_and_headings_and_back_and_find_goes_through_every_page(user, tmp_path, monkeypatch):
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text("# Front\n\n[Frogs](docs/a.md#the-frogs-pond) [A](docs/a.md) [B](docs/b.md)")
    (tmp_path / "docs/a.md").write_text(f"# Ponds\n\n{FILLER}## The frog's `pond`\n\n[Upward](#ponds) toad\n\n{FILLER}")
    (tmp_path / "docs/b.md").write_text("# Ovens\n\nNo **toad**, <b>or</b>\nnewt.")
    monkeypatch.setattr(pages, "MANUAL", tmp_path)
    monkeypatch.setattr(pages, "FRONT_PAGE", tmp_path / "README.md")
    page = open_manual(user)
    click_link(user, page, "Frogs")
    assert (is_in_sight(page, "The frog's pond"), user.find("Contents").currentItem().text()) == (True, "Ponds")
    click_link(user, page, "Upward")
    assert (is_in_sight(page, "Ponds"), user.find("Contents").currentRow()) == (True, 1)
    user.click("Back")
    user.click("Back")
    assert page.toPlainText().startswith("Front")

    user.type("Find", "TOAD")
    assert "On 2 pages" in user.text()
    for title in ("Ponds", "Ovens", "Ponds"):
        user.press(Qt.Key.Key_Return)
        assert (page.toPlainText().split()[0], page.textCursor().selectedText()) == (title, "toad")
    user.type("Find", "<b>or</b> newt")
    assert "On 1 page." in user.text()


@pytest.mark.engines("file")
def test_f1_at_the_desk_opens_the_assessors_guide(user, small):
    user.open(small, assessor="ana")
    user.settle()
    title = (ROOT / "docs" / "assessor-guide.md").read_text(encoding="utf-8").splitlines()[0]
    assert f"# {open_manual(user).toPlainText().splitlines()[0]}" == title


def test_the_manual_lists_every_page_and_the_wheel_carries_all_that_they_link_to():
    assert set(pages.titles()) == {ROOT / "README.md", *(ROOT / "docs").glob("*.md")}
    build = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"]["build"]
    for page in pages.titles():
        for link in re.findall(r'(?:href|src)="(?!http)([^"#]+)', pages.as_html(page)):
            top = (page.parent / link).resolve().relative_to(ROOT).parts[0]
            assert build["targets"]["wheel"]["force-include"][top] == f"assessor/_data/{top}"


def test_the_start_screen_shows_the_keys_and_the_version(user):
    said = []
    for item in ("Keys for judging", "About Assessor"):
        user.on_dialog(lambda dialog: (said.append(user.text()), dialog.accept()))
        choose_from_menu(user, item)
    assert "Cannot judge" in said[0]
    assert tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"] in said[1]
