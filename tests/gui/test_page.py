def test_a_long_notice_keeps_its_ends_in_view_and_shows_the_rest_when_asked(user, small):
    lines, read = [f"<b>line {number}" for number in range(40)], []
    user.open(small, "Team").notice.tell(*lines)
    assert "line 2\n… 31 more lines …\n<b>line 34" in user.text()
    user.on_dialog(lambda dialog: (read.append(user.find("The whole message").toPlainText()), user.click("Close")))
    user.click("Show all")
    assert read == ["\n".join(lines)]
