import pytest
from PySide6.QtWidgets import QComboBox


@pytest.mark.engines("file")
def test_a_pair_is_picked_and_explained_and_the_results_are_shown(user, small):
    def pick(form):
        user.wait_until(lambda: user.find("Document").toPlainText() == "Text of d0.")
        user.click("Save")
        assert "give it a grade" in user.text()
        user.find("Grade", QComboBox).setCurrentIndex(2)
        user.type("Explanation", "A pond.")
        user.click("Save")

    desk = small.desk("ana")
    page = user.open(small, "Team")
    assert [page.tabs.isTabVisible(each) for each in range(page.tabs.count())] == [True, True, *[False] * 4]
    user.click("Training…")
    user.on_dialog(pick)
    user.click("Add a pair…")
    assert small.qrels.grades() == {"1": {"d0": 2}}
    desk.training.answer(("1", "d0"), 3)
    page.refresh()
    user.settle()
    user.find("Training results").selectRow(0)
    assert user.find("Training results").records()[0]["higher"] == 1
    [row] = user.find("Training pairs").records()
    assert (row["grade"], row["their_grade"], row["explanation"]) == (2, 3, "A pond.")
