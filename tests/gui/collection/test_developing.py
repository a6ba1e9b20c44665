from PySide6.QtCore import Qt


def test_a_topic_is_written_tried_by_key_and_dropped(user, small):
    def try_it(dialog):
        dialog.activateWindow()
        user.wait_until(dialog.isActiveWindow)
        user.press(Qt.Key.Key_Return)
        dialog.activateWindow()
        user.wait_until(user.find("Results").hasFocus)
        for key in "30":
            user.press(key)
        assert "1 relevant of 2 graded" in user.text()
        user.press("d")

    user.open(small, "Collection")
    user.on_dialog(lambda form: (user.type("Title", "d4 d5"), user.click("Save")))
    user.click("Write a topic…")
    user.on_dialog("Go on", try_it, "Drop the topic")
    user.click("Try it…")
    assert "Topic 3 is set aside, and can be restored. You have found 1 relevant document among 2" in user.text()
    user.click("Restore")
    assert small.qrels.grades("organizer") == {"3": {"d5": 3, "d4": 0}}
    user.go_to("Pool")
    user.find("Pool tables").setCurrentIndex(2)
    assert [(row["description"][:5], row["pairs"]) for row in user.find("Rounds").records()] == [
        ("Depth", 12),
        ("Found", 2),
    ]
    user.on_dialog(lambda box: (assert_in("12 pairs of round 1", user.text()), user.click("Withdraw")))
    user.click("Withdraw the last round")
    assert not user.find("Withdraw the last round").isEnabled()


def assert_in(words, text):
    assert words in text
