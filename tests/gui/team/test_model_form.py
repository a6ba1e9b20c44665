from threading import Event, Timer

import pytest
from PySide6.QtGui import QAction

from tests.chatting import by_number, prompt_of
from tests.gui.organizing import select
from tests.mock_service import Answer


def test_a_prompt_is_edited_and_tried_and_a_model_goes_on_where_it_stopped(user, small, service):
    service.answer = lambda r: by_number(r) if r.headers.get("Authorization") == "Bearer k3y" else Answer(status=401)

    def start(box):
        assert box.text().startswith("3 pairs and about ")
        assert f"will go to tiny at {service.url[7:]}" in box.text()
        user.find("Start").click()

    def add(form):
        user.click("Try on 5 pairs")
        assert "address with “Endpoint”" in user.text()
        user.type("Endpoint", service.url)
        user.type("Model", "tiny")
        user.click("Try on 5 pairs")
        assert "It needs a login" in user.text()
        user.type("Key", "k3y")
        user.find("Prompt").setPlainText("Be\N{NO-BREAK SPACE}strict.\n{{topic}}\n{{document}}")
        user.click("Try on 5 pairs")
        first, *others = user.find("Trial answers").records()
        assert (first["reason"], len(others)) == (f"It is {first['document']}.", 4)
        assert f"Text of {first['document']}." in user.find("Trial answer").toPlainText()
        assert small.assessors() == []
        user.find("Pairs").setValue(3)
        user.on_dialog(start)
        user.click("Judge…")

    def go_on(form):
        assert (user.find("Endpoint").text(), user.find("Key").text()) == (service.url, "")
        user.type("Endpoint", f"{service.url}/other")
        user.type("Key", "another")
        user.find("Name").setCurrentText("")
        user.find("Name").setCurrentText("tiny")
        assert (user.find("Endpoint").text(), user.find("Key").text()) == (service.url, "")
        user.type("Key", "k3y")
        user.type("Model", "huge")
        user.click("Judge…")
        assert "give a new name with “Name”" in user.text()
        user.type("Model", "tiny")
        user.on_dialog("Start")
        user.click("Judge…")

    user.open(small, "Team")
    user.on_dialog(add)
    user.click("Add a model…")
    assert "tiny graded 3 pairs" in user.text()
    user.wait_until(lambda: [each["left"] for each in user.find("Assessors").records()] == [9])
    select(user, "Assessors", "tiny")
    user.on_dialog(go_on)
    user.click("Go on judging…")
    assert "tiny graded 9 pairs" in user.text()
    assert prompt_of(service.received[-1]).startswith("Be\N{NO-BREAK SPACE}strict.\n")


@pytest.mark.parametrize("end", ["Stop", "elsewhere", "Quit", "Close"])
def test_a_model_judges_on_while_the_window_is_used_until_it_is_stopped(user, small, service, end):
    go_on = Event()

    def answer(received):
        if received.headers.get("Authorization") != "Bearer k3y":
            return Answer(status=401)
        if small.assessors():
            go_on.wait(60)
        return by_number(received)

    def add(form):
        user.type("Endpoint", service.url)
        user.type("Model", "tiny")
        user.find("Requests at a time").setValue(1)
        user.on_dialog("Start", "Start")
        user.find("Judge…").click()
        assert "It needs a login" in user.text()
        user.type("Key", "k3y")
        user.find("Judge…").click()

    def leave(box):
        Timer(0.5, go_on.set).start()
        user.find("Leave").click()

    service.answer = answer
    user.open(small, "Team")
    user.on_dialog(add)
    user.offered("Add a model…").trigger()
    user.wait_until(lambda: "tiny has judged 1 of 12 pairs" in user.text())
    assert not user.offered("Add a model…").isEnabled()
    if end == "Stop":
        user.find("Stop").click()
        go_on.set()
        user.wait_until(lambda: "tiny graded" in user.text())
    elif end == "elsewhere":
        user.window.view.show_step("Overview")
        service.answer = lambda _: Answer(status=401)
        go_on.set()
        user.wait_until(lambda: "tiny has stopped" in user.text())
    else:
        actions = {each.text().replace("&", ""): each for each in user.window.menuBar().findChildren(QAction)}
        user.will_choose(small.location)
        for text in (end, "New campaign…", "Open…"):
            user.on_dialog("Cancel")
            actions[text].trigger()
            assert user.window.isVisible()
            assert user.window.view.is_model_judging
        user.on_dialog(leave)
        actions[end].trigger()
        assert user.window.view is None
    assert 1 <= small.team.progress().grades["graded"][0] < 12
