import pytest

from tests.building import write_run
from tests.gui.organizing import select


@pytest.fixture(autouse=True)
def up_is_selected(user, small):
    user.open(small, "Runs")
    select(user, "Runs", "up")


def groups(user):
    return {row["run"]: row["group"] for row in user.find("Runs").records()}


def test_a_run_is_browsed_in_ranking_order(user):
    def read(dialog):
        user.settle()
        assert [row["document"] for row in user.find("Lines").records()][:3] == ["d0", "d1", "d2"]
        user.click("Close")

    user.on_dialog(read)
    user.click("Browse…")


def test_a_run_is_regrouped(user):
    user.on_dialog(lambda form: (user.type("Group", "north"), user.click("Save")))
    user.click("Regroup…")
    assert groups(user) == {"down": "down", "up": "north"}


def test_a_run_is_removed_only_after_a_question(user):
    user.on_dialog("Cancel", "Remove")
    user.click("Remove")
    assert "up" in groups(user)
    user.click("Remove")
    assert groups(user) == {"down": "down"}


def test_a_run_is_replaced_by_a_file_of_another_name_and_the_report_follows(user, tmp_path):
    user.will_choose(write_run(tmp_path / "fixed.run", {"1": ["d4", "d5", "d6"]}))
    user.on_dialog("Import", "Replace")
    user.click("Replace…")
    assert set(groups(user)) == {"down", "up"}
    assert "No lines for some of 1 topic (2 “bread ovens”), which score 0: up." in user.text()
