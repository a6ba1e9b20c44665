import pytest

from assessor.text.differences import differences


def marked(old, new):
    signs = {"kept": "{}", "removed": "[-{}]", "added": "[+{}]"}
    return " ".join(signs[kind].format(" ".join(text.split())) for kind, text in differences(old, new))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("garden ponds", "garden ponds with fish", "garden ponds [+with fish]"),
        ("Lakes count.", "Lakes never count.", "Lakes [+never] count."),
        ("", "new", "[+new]"),
        ("one\r\ntwo\nthree", "one\n2\nthree", "one [-two] [+2] three"),
        ("北京天气", "上海天气", "[-北京] [+上海] 天气"),
    ],
)
def test_changed_words_are_told_apart_from_kept_ones(old, new, expected):
    assert marked(old, new) == expected


def test_of_a_long_text_only_the_words_around_a_change_are_given():
    words = [f"w{number}" for number in range(30_000)]
    found = marked(" ".join(words), " ".join(words).replace(" w15000 ", " x "))
    assert found == " ".join(["…", *words[14992:15000], "[-w15000] [+x]", *words[15001:15009], "…"])
