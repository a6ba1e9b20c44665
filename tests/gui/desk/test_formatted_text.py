import pytest
from PySide6.QtGui import QFont, QTextTable

from assessor.campaign.campaign import Settings
from assessor.formats.io.source import Origin
from assessor.formats.parsers.html_structure import formatted_page
from assessor.formats.parsers.whole_files import titled_by_heading
from assessor.gui.desk.reader import Reader
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.model import Document, Scale, Topic

SETTINGS = Settings("Test", Scale.parse("binary"))
TABLE = "<table><tr><th rowspan=2>rye<td colspan=2>stale<tr><td>bread<td>🍞 <p>rye bread<tr><td><td>x</table>"
PAGE = f"<h1>Rye 🍞</h1><ul><li>🍞 <b>rye</b><ol><li>&lt;img src=x&gt;</ol></ul>{TABLE}{TABLE}<pre>a\n\n  rye</pre>"


@pytest.fixture
def show(qtbot):
    reader = Reader()
    qtbot.addWidget(reader)
    reader.resize(700, 500)
    reader.show()

    def show(page):
        is_made = isinstance(page, Document)
        document = page if is_made else titled_by_heading(formatted_page(Origin("test", "documents"), page))
        reader.show_document(document, Topic("1", "rye"), SETTINGS, ["stale bread"])
        reader.view.go_to_mark(-1)
        return reader

    return show


def tables(view):
    return [frame for frame in view.document().rootFrame().childFrames() if isinstance(frame, QTextTable)]


def test_headings_lists_tables_and_code_keep_their_shape(show):
    view = show(PAGE).view

    def at(words):
        return view.document().find(words)

    assert view.toPlainText().startswith("Rye 🍞\n• 🍞 rye\n1. <img src=x>\n")
    assert at("Rye").charFormat().fontPointSize() > at("img").charFormat().fontPointSize()
    assert [at(words).blockFormat().indent() for words in ("Rye", "•", "img")] == [0, 1, 2]
    first, _ = tables(view)
    assert (first.rows(), first.columns(), first.cellAt(0, 0).rowSpan(), first.cellAt(0, 1).columnSpan()) == (
        3,
        3,
        2,
        2,
    )
    assert first.cellAt(2, 1).firstCursorPosition().block().text() == "x"
    assert at("  rye").charFormat().fontFamilies() != at("img").charFormat().fontFamilies()


@pytest.mark.parametrize(
    "page",
    [
        PAGE,
        TABLE,
        "<table>" + "<tr><td>rye<td>1<td>2" * 150 + "<tr><td><td><td><td>rye</table>rye",
        "<table><tr>" + "<td>rye" * 40 + "</table>",
        "<ul><li>" + TABLE + "</ul><p>" + "<b>rye</b>\ufeff\x07" * 1200 + "<pre>" + "rye\n\n" * 900,
        "<table><tr><td>a<td rowspan=2>rye<tr><td colspan=3>rye<td>c</table>",
    ],
    ids=["all kinds", "only a table", "a long table", "a wide table", "long paragraphs", "overlapping cells"],
)
def test_marks_and_matches_lie_on_their_words(show, page, qtbot):
    reader = show(page)
    view, matches = reader.view, reader.matches("rye")
    assert len(matches) == page.lower().count("rye")
    assert [(mark.start, mark.end) for mark in view.marks] == [(match.start, match.end) for match in matches]
    assert {view.span(match.start, match.end).selectedText().lower() for match in matches} == {"rye"}
    qtbot.waitUntil(lambda: bool(view.mark_places()))
    heights = [share for share, _ in view.mark_places()]
    assert 0 < min(heights) <= max(heights) < 1


def test_any_stretch_of_a_document_can_be_shown(show):
    whole = formatted_page(Origin("test", "documents"), PAGE)
    for start in range(0, len(whole.text) - 9, 5):
        part = Document("a", "", whole.text[start : start + 30], structure=whole.structure.within(start, start + 30))
        view = show(part).view
        assert view.toPlainText() == view.full_text()
        assert view.full_text().split() == part.text.split()


def test_evidence_from_cells_keeps_their_words_apart(show):
    reader = show(f"Before{TABLE}")
    reader.view.select(0, 0)
    for _ in range(3):
        reader.select_sentence()
    assert reader.view.selected_text().split()[:3] == ["Before", "rye", "stale"]
    table = tables(reader.view)[0]
    reader.view.select(table.cellAt(1, 1).firstPosition(), table.cellAt(1, 2).lastPosition())
    assert reader.view.selected_text().split() == ["bread", "🍞", "rye", "bread"]


def test_guidelines_are_formatted_only_if_they_are_markdown(qtbot):
    panel = TopicPanel()
    qtbot.addWidget(panel)
    plain = "Be <b>strict</b>\n\n- *always*\n2. or not"
    panel.show_topic(None, Settings("Test", SETTINGS.scale, plain))
    assert panel.toPlainText().endswith(f"Guidelines\n{plain}")
    panel.show_topic(None, Settings("Test", SETTINGS.scale, "# Rules\nBe **strict**\n\n|a|b|\n|-|-|\n|c|d|"))
    assert panel.toPlainText().endswith("Guidelines\nRules\nBe strict\na\nb\nc\nd\n")
    assert panel.document().find("strict").charFormat().fontWeight() == QFont.Weight.Bold
    assert len(tables(panel)) == 1
