import sys
import threading

import pytest
from PySide6.QtCore import QTimer

from assessor.errors import StorageError
from assessor.gui import crashes
from assessor.gui.preferences import data_folder


@pytest.fixture
def crash(user, monkeypatch):
    """Lets an error escape, and returns the text and the details of the dialog that follows."""

    def escape(error, start=lambda fail: QTimer.singleShot(0, fail)):
        def fail():
            raise error

        def read(dialog):
            shown.append((dialog.text(), dialog.detailedText()))
            user.find("OK").click()

        shown = []
        user.on_dialog(read)
        with monkeypatch.context() as patch:
            for module in (sys, threading):
                patch.setattr(module, "excepthook", module.excepthook)
            crashes.install_crash_dialog()
            start(fail)
            user.wait_until(lambda: bool(shown))
        return shown[0]

    return escape


def test_an_unexpected_exception_is_shown_and_logged_without_passwords(crash):
    text, details = crash(RuntimeError("no way to postgresql://ana:s3cret@host/news"))
    log = data_folder() / "assessor.log"
    assert str(log) in text
    assert "RuntimeError: no way to postgresql://ana:***@host/news" in details
    assert details in log.read_text()
    assert "s3cret" not in log.read_text()


def test_so_is_one_in_another_thread(crash):
    assert "KeyError" in crash(KeyError(), lambda fail: threading.Thread(target=fail).start())[1]


def test_a_run_of_exceptions_gives_one_dialog_and_all_are_logged(crash):
    crash(KeyError("again"), lambda fail: [QTimer.singleShot(0, fail) for _ in range(5)])
    assert (data_folder() / "assessor.log").read_text().count("KeyError: 'again'") == 5


def test_an_expected_failure_is_shown_as_it_is(crash):
    assert crash(StorageError("The disk is <b>full</b>.")) == ("The disk is <b>full</b>.", "")
    assert not data_folder().exists()


def test_the_log_does_not_grow_for_ever(crash, monkeypatch):
    monkeypatch.setattr(crashes, "LARGEST_LOG_BYTES", 10)
    for name in ("first", "second", "third"):
        crash(KeyError(name))
    logs = {path.name: path.read_text().split()[-1] for path in data_folder().iterdir()}
    assert logs == {"assessor.log": "'third'", "assessor.old.log": "'second'"}


def test_the_dialog_appears_even_if_the_log_cannot_be_written(crash):
    data_folder().parent.touch()
    assert "could not be written" in crash(KeyError())[0]
