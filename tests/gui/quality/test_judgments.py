from PySide6.QtCore import Qt

from tests.gui.organizing import show_quality_tab

Key = Qt.Key


def choose(user, name, text):
    user.find(name).setCurrentText(text)
    user.settle()


def test_reading_deciding_and_sending_back(small, user):
    ana, ben = small.desk("ana"), small.desk("ben")
    ana.grade(3, pair=("1", "d0"), seconds=30)
    ana.grade(0, pair=("1", "d0"), note="<b>Dry</b>", evidence="of d0", seconds=1)
    ana.grade(0, pair=("2", "d1"), seconds=0.5)
    ben.grade(1, pair=("2", "d1"), seconds=12)
    user.open(small)
    show_quality_tab(user, "Judgments")
    for text in ("3 answers", "<b>Dry</b>", "1.0 s", "Before: 3 Highly relevant", "In the qrels: 0 Not relevant"):
        assert text in user.text()
    assert user.find("Document").extraSelections()[0].cursor.selectedText() == "of d0"

    user.find("Topic").setFocus()
    user.press(Key.Key_2)
    user.settle()
    assert "2 answers" in user.text()
    choose(user, "Assessor", "Your decisions")
    assert "No such answers" in user.text()
    user.click("Show all")

    choose(user, "Show", "Given in under two seconds")
    table = user.find("Answers given")
    table.setFocus()
    user.press(Key.Key_Down)
    user.press(Key.Key_3)
    assert "not taken" in user.text()
    user.settle()
    user.press(Key.Key_2)
    user.settle()
    assert (small.qrels.grades()["2"], small.qrels.grades("ana")["2"]) == ({"d1": 2}, {"d1": 0})
    user.click("Withdraw the decision")
    assert small.qrels.grades()["2"] == {"d1": 0}

    table.setFocus()
    table.selectAll()
    table.sort_by("topic", descending=True)
    user.settle()
    user.press(Key.Key_3)
    assert [each["topic"] for each in table.selected()] == ["2", "1"]
    user.on_dialog(lambda form: (user.type("Reason", "Slow down"), user.click("Send back")))
    user.click("Send back…")
    assert small.qrels.grades() == {"2": {"d1": 1}}
    assert "Sent 2 answers back to ana" in user.text()

    user.open(small, assessor="ana")
    user.settle()
    desk = small.desk("ana")
    for document in {"d1", "d2", "d7", "d8", "d9", "d0"}:
        for topic in "12":
            if (topic, document) not in (("1", "d0"), ("2", "d1")):
                desk.grade(0, pair=(topic, document))
    user.wait_until(lambda: "The organizer asks you to judge this again: Slow down" in user.text())


def test_a_pair_opens_from_a_ranking(small, user):
    for name in ("ana", "ben"):
        small.desk(name).grade(1, pair=("1", "d0"))

    def decide(dialog):
        user.settle()
        assert "Nobody has judged this pair" in user.text()
        user.click("2 Relevant")
        user.click("Close")

    def send_back(form):
        user.find("ben").click()
        user.click("Send back")

    def browse(dialog):
        user.settle()
        lines = user.find("Lines")
        for row, act in ((4, decide), (0, lambda _: (user.settle(), user.click("Send back…")))):
            lines.selectRow(row)
            user.on_dialog(act, *[send_back] * (row == 0))
            user.click("Judgments…")
        assert [each["grade"] for each in lines.records()[:5]] == [1, None, None, None, 2]
        user.click("Close")

    user.open(small, "Runs")
    runs = user.find("Runs")
    runs.selectRow([each["run"] for each in runs.records()].index("up"))
    user.on_dialog(browse)
    user.click("Browse…")
    assert {(each.assessor, each.document, each.answer) for each in small.judgments.find()} == {
        ("ana", "d0", "grade"),
        ("adjudication", "d4", "grade"),
        ("ben", "d0", "sent back"),
    }
