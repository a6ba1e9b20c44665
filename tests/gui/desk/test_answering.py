def test_a_digit_grades_saves_and_advances(ana):
    first = ana.shown
    ana.press("2")
    assert ana.grades() == {first: 2}
    assert ana.shown != first
    assert f"Last: 2 Relevant  ·  Text of {first}." in ana.user.text()
    assert "1 of 6" in ana.user.text()


def test_a_walk(ana):
    ana.press("1", "L", "U", "R", "3", "Esc", "T", "Esc", *"111111", "Return", "2")
    assert len(ana.grades("2")) == 1
