import pytest
from PySide6.QtGui import QTextCursor, QTextDocument

from assessor.text.analysis import Analyzer
from assessor.text.display import LONGEST_PARAGRAPH, display_text, is_right_to_left
from assessor.text.marks import Marker, utf16_marks

AWKWARD = [*map(chr, range(0xA1)), *"\u2028\u2029\ufdd0\ufdd1\ufeff\ufffc\ufffe\uffff\udc00\ud83d\u202e😀", "\r\n"]


def test_marks_select_their_words_in_a_real_qt_document(qapp):
    for awkward in AWKWARD:
        text = display_text(f"{awkward} cat {awkward * 3} cats {awkward}")
        document = QTextDocument()
        document.setPlainText(text)
        cursor = QTextCursor(document)
        selected = []
        for mark in utf16_marks(text, Marker(Analyzer(), "cat").find(text)):
            cursor.setPosition(mark.start)
            cursor.setPosition(mark.end, QTextCursor.MoveMode.KeepAnchor)
            selected.append(cursor.selectedText())
        assert selected == ["cat", "cats"], repr(awkward)
        assert document.toRawText().split("\u2029") == text.split("\n"), repr(awkward)


def test_line_ends_become_one_newline_and_controls_a_space():
    assert display_text("\ufeffa\r\nb\rc\u2028d\x00e\tf\ud83d") == "a\nb\nc\nd e\tf\ufffd"


def test_ordinary_text_is_unchanged():
    text = ("<b>Long</b> enough. " * 200 + "\n\n") * 5 + "👩‍👩‍👧"
    assert display_text(text) == text


@pytest.mark.parametrize(("unit", "ending"), [("One more short sentence. ", "sentence."), ("seven ", "seven")])
def test_a_long_paragraph_breaks_at_sentence_ends_or_else_spaces(unit, ending):
    text = unit * 3000
    paragraphs = display_text(text).split("\n")
    assert max(map(len, paragraphs)) <= LONGEST_PARAGRAPH
    assert all(paragraph.endswith(ending) for paragraph in paragraphs[:-1])
    assert " ".join(paragraphs) == text


@pytest.mark.parametrize("lead", ["", "a", "ab"])
@pytest.mark.parametrize(
    "unit", ["x", "e\u0301\u0323", "👩‍👩‍👧", "🇳🇴", "น้ำ", "\u1112\u1161\u11ab", "这是一句很短的话。"]
)
def test_an_unbroken_word_breaks_between_whole_characters(lead, unit):
    text = lead + unit * 9000
    paragraphs = display_text(text).split("\n")
    assert max(map(len, paragraphs)) <= LONGEST_PARAGRAPH
    assert all(not paragraph.removeprefix(lead).replace(unit, "") for paragraph in paragraphs)
    assert "".join(paragraphs) == text


def test_even_one_endless_character_is_broken():
    assert [len(line) for line in display_text("e" + "\u0301" * 8999).split("\n")] == [4000, 4000, 1000]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BBC: الماء مادة شفافة", True),
        ("שלום 2024", True),
        ("Water is ماء in Arabic", False),
        ("水", False),
        ("", False),
    ],
)
def test_direction_follows_most_of_the_letters(text, expected):
    assert is_right_to_left(text) is expected
