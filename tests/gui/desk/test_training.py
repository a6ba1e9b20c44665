import pytest

from assessor.model import Topic

pytestmark = pytest.mark.engines("file")


def test_a_newcomer_is_trained_first_and_reads_each_explanation_after_answering(sit, small):
    small.training.add("2", "d0", "<b>All</b> about ovens.", grade=3)
    small.training.add("1", "d1", "A lake.", grade=0)
    ana = sit(small)
    ana.press("Esc", "T", "R", "Return")
    assert (ana.shown, "organizer gave" in ana.user.text()) == ("d0", False)
    ana.press("1", "3")
    ana.sees("You gave 1 Marginal. The organizer gave 3 Highly relevant.")
    assert ana.user.find("Explanation").toPlainText() == "<b>All</b> about ovens."
    ana.press("Return", "0")
    ana.sees("you gave the organizer's grade for 1 of 2")
    ana.press("Return")
    ana.sees("0 of 5")
    first = ana.shown
    ana.press("2")
    assert small.qrels.grades("ana") == {"1": {first: 2}}


def test_somebody_at_work_is_shown_what_changed_and_only_offered_the_training(ana, small):
    ana.press("1")
    small.training.add("2", "d0", "All about ovens.", grade=3)
    small.topics.edit(Topic("1", "garden lakes"), meaning_changed=True)
    ana.user.window.view.page.refresh()
    ana.sees("New words are underlined")
    assert ana.user.find("What changed").toPlainText().split("\n") == [
        "The meaning of the topic has changed",
        "Title: garden ponds lakes ",
    ]
    ana.press("Esc")
    assert "underlined" not in ana.user.text()
    ana.user.click("Training")
    ana.sees("Training answers count for nothing else")
    ana.press("Esc")
    ana.sees("1 of 6")
