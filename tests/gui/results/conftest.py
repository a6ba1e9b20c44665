import pytest
from PySide6.QtWidgets import QTabWidget

from tests.building import write_qrels

POOLED = dict.fromkeys(["d0", "d1", "d2", "d7", "d8", "d9"], 0)
GRADES = {"1": POOLED | {"d0": 1, "d2": 2}, "2": {"d8": 1, "d9": 0}}


@pytest.fixture
def graded(small, tmp_path):
    """The run `up` has AP 5/6 and 1/9; `down` has 13/80 and 1/2. Topic 2 is unfinished."""
    small.qrels.add(write_qrels(tmp_path / "grades.qrels", GRADES), assessor="Ann")
    return small


@pytest.fixture
def tab(user):
    """Goes to the tab with this name, if one is given, and returns the name of the one in view."""

    def go_to(name=None):
        tabs = user.find("Views of the results", QTabWidget)
        if name:
            (index,) = (i for i in range(tabs.count()) if tabs.tabText(i) == name and tabs.isTabVisible(i))
            tabs.setCurrentIndex(index)
        user.settle()
        return tabs.tabText(tabs.currentIndex())

    return go_to


@pytest.fixture
def choose(user):
    def choose(name, text):
        chooser = user.find(name)
        assert chooser.findText(text) >= 0
        chooser.setCurrentIndex(chooser.findText(text))
        user.settle()

    return choose
