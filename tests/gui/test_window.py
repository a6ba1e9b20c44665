import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTextEdit,
    QWidget,
)

from assessor.errors import AssessorError
from assessor.gui import requirements
from assessor.gui.campaign_view import STEPS
from tests.building import write
from tests.gui.organizing import choose_from_menu, create_campaign

CONTROLS = (QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit)


def test_a_new_campaign_has_its_scale_and_is_listed_as_recent(user, tmp_path):
    campaign = create_campaign(user, tmp_path / "news.assessor", "binary")
    assert campaign.settings.scale.values == (0, 1)
    choose_from_menu(user, "Close")
    recent = user.find("Recent campaigns")
    recent.setCurrentRow(0)
    user.qtbot.keyClick(recent, Qt.Key.Key_Return)
    assert user.window.windowTitle() == "news – Assessor"


def test_opening_a_file_that_is_no_campaign_says_so_and_changes_nothing(user, tmp_path):
    def read(box):
        assert "notes.txt is not" in user.text()
        box.accept()

    user.will_choose(write(tmp_path / "notes.txt", "my notes\n" * 100))
    user.on_dialog(read)
    user.click("Open…")
    assert (tmp_path / "notes.txt").read_text() == "my notes\n" * 100
    assert user.window.view is None


def test_every_step_of_an_empty_campaign_opens_without_a_problem(user, campaign):
    user.open(campaign)
    assert [step for step in STEPS if user.go_to(step).notice.isVisible()] == []


def test_every_step_of_the_sample_fits_a_small_screen_and_names_its_controls(user):
    user.click("Try the sample")
    for step in STEPS:
        page = user.go_to(step)
        assert not page.notice.isVisible(), page.notice.message.text()
        needed = user.window.minimumSizeHint()
        assert needed.width() <= 1366, step
        assert needed.height() <= 700, step
        assert [each for each in page.findChildren(QWidget) if each.isVisible() and lacks_a_name(each)] == [], step


def lacks_a_name(widget):
    if isinstance(widget, QScrollBar | QHeaderView) or isinstance(widget.parent(), CONTROLS):
        return False
    if isinstance(widget, QAbstractButton):
        return not (widget.text() or widget.accessibleName())
    return isinstance(widget, CONTROLS) and not widget.accessibleName()


def test_a_missing_display_or_library_gets_advice(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(AssessorError, match="no display"):
        requirements.check_system()
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(requirements, "_loads", lambda library: "cursor" not in library)
    with pytest.raises(AssessorError, match=r"apt install libxcb-cursor0$"):
        requirements.check_system()
