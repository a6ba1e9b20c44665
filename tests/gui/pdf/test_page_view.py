from threading import Event

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QTabWidget

from assessor.formats.pdf import drawing
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.table import Table
from assessor.model import Document, Original, Passage
from assessor.structure import Span, Structure
from tests.building import write
from tests.formats.reading import read
from tests.gui.desk.seat import Seat
from tests.printing import line, lines, pdf, scan

pytestmark = pytest.mark.engines("file")

REPORT = pdf(
    lines("Fresh bread is soft. It keeps a day."),
    *[lines("Nothing here.")] * 8,
    (lines("Toast the bread. Then eat it.", x=100, y=600), "/Rotate 90/CropBox[50 300 450 700]"),
    title="On loaves",
)


@pytest.fixture
def sit(user, campaign, tmp_path):
    def sit(*files):
        (tmp_path / "files").mkdir()
        for number, data in enumerate(files):
            (tmp_path / "files" / f"{number}.pdf").write_bytes(data)
        campaign.topics.add(write(tmp_path / "topics.tsv", "1\tbread\n"))
        campaign.documents.add(tmp_path / "files")
        ids = [each.id for each in read("documents", tmp_path / "files")]
        campaign.pool.add_pairs(write(tmp_path / "pool.txt", "".join(f"1 {each}\n" for each in ids)))
        return Seat(user, campaign, "ana")

    return sit


def on_screen(view, place, x, y, size=(612, 792)):
    """From points, counted from the top left of a page as it is shown."""
    frame = view.frame_of(place)
    return frame.topLeft() + QPoint(round(x / size[0] * frame.width()), round(y / size[1] * frame.height()))


def paper(view, point):
    """The commonest colour around a point."""
    image = view.viewport().grab().toImage()
    colors = [image.pixelColor(point + QPoint(x, y)).name() for x in range(-5, 6) for y in range(-5, 6)]
    return max(colors, key=colors.count)


def test_marks_keys_finding_and_evidence_work_on_the_pages(sit):
    ana = sit(REPORT)
    view, white = ana.user.find("Pages"), "#ffffff"
    ana.sees("Page 1 of 10")
    assert set(view.pages.drawn) <= {0, 1}
    yellow = paper(view, on_screen(view, 0, 123, 89))
    assert yellow != white == paper(view, on_screen(view, 0, 87, 89))
    ana.press("M")
    assert paper(view, on_screen(view, 0, 123, 89)) == white

    ana.press("M", "J", "J")
    ana.sees("Page 10 of 10")
    assert paper(view, on_screen(view, 9, 303, 125, (400, 400))) not in (white, yellow)
    ana.press("E")
    assert paper(view, on_screen(view, 9, 303, 230, (400, 400))) == white
    ana.sees("Evidence: “Toast the bread.”")
    ana.press("P")
    assert ana.focus is ana.view
    assert ana.view.selected_text() == "Toast the bread."
    ana.press("P", "Esc", "K", "K")
    assert (ana.focus, view.reading_position()) == (view, 6)

    ana.press("Space")
    assert view.verticalScrollBar().value() > 0
    ana.press("Home", "F")
    ana.write("then EAT")
    ana.sees("1 of 1")
    ana.sees("Page 10 of 10")
    ana.press("Esc", "Home")
    width = view.frame_of(0).width()
    ana.press("Ctrl+-", "Ctrl+-", "Ctrl+-")
    assert view.frame_of(0).width() == pytest.approx(width * 9 / 12, abs=1)
    ana.user.wait_until(lambda: view.pages.drawn[0].image.width() == view.frame_of(0).width())

    ana.user.qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=on_screen(view, 0, 198, 89))
    ana.user.qtbot.mouseMove(view.viewport(), on_screen(view, 0, 400, 89))
    ana.user.qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton)
    ana.press("2")
    ((document, grade),) = ana.grades().items()
    assert (grade, ana.history(document)[0].evidence) == (2, "It keeps a day.")


def test_a_grade_waits_for_the_page_and_the_next_is_drawn_ahead(sit, monkeypatch):
    may_draw, draw_page = Event(), drawing.draw_page
    may_draw.set()
    monkeypatch.setattr(drawing, "draw_page", lambda *given: may_draw.wait(10) and draw_page(*given))
    ana = sit(*(pdf(scan(grey)) for grey in (0.2, 0.5, 0.8)))
    view, pane = ana.user.find("Pages"), ana.page.findChild(DocumentPane)
    ana.sees("No text to mark or find")
    ana.user.wait_until(lambda: bool(view._following and view._following.drawn))
    may_draw.clear()
    for _ in range(2):
        ana.user.wait_until(lambda: pane.is_drawn)
        ana.user.qtbot.keyClick(view, "1")
    ana.user.qtbot.wait(30)
    ana.user.qtbot.keyClick(view, "1")
    assert len(ana.grades()) == 2
    assert "not on the screen yet" in ana.user.text()
    may_draw.set()
    ana.user.wait_until(lambda: pane.is_drawn)
    ana.press("1")
    assert len(ana.grades()) == 3


def test_pages_that_cannot_be_drawn_leave_the_text_to_judge_by(sit, monkeypatch):
    monkeypatch.setattr(drawing, "page_sizes", lambda data: [])
    ana = sit(pdf(line("Only bread.")))
    ana.press("1")
    assert not ana.grades()
    assert "Import it again" in ana.user.find("Pages").pages.problems[None]
    ana.press("P")
    assert ana.view.toPlainText().endswith("Only bread.")
    ana.press("1")
    assert list(ana.grades().values()) == [1]


def test_the_organizer_sees_the_pages_too(user, campaign, tmp_path):
    (tmp_path / "report.pdf").write_bytes(REPORT)
    campaign.documents.add(tmp_path / "report.pdf")
    user.open(campaign, "Collection").findChild(QTabWidget).setCurrentIndex(1)
    user.settle()
    user.find("Documents", Table).selectRow(0)
    user.wait_until(lambda: "Page 1 of 10" in user.text())
    user.click("Text")
    assert "Toast the bread." in user.find("Document").toPlainText()


def test_a_passage_is_shown_on_its_page_with_the_rest_dimmed(user, campaign):
    data = pdf(line("Cover."), lines("Rye is dark.", "", "", "Wheat is light."))
    spans = Structure.of([Span("page", 0, 15, (2,))])
    passage = Document("a#3", "", "Wheat is light.", {}, spans, Original.of("pdf", data), passage=Passage("a", 3))
    user.qtbot.addWidget(pane := DocumentPane())
    pane.resize(800, 600)
    pane.show()
    pane.show_document(passage, None, campaign.settings)
    assert pane.view is pane.text
    pane.handlers()["pages_or_text"]()
    user.wait_until(lambda: pane.is_drawn)
    assert pane.view.place_in_words() == "Page 2 of 2"
    assert paper(pane.view, on_screen(pane.view, 0, 105, 125)) == "#ffffff"
    assert paper(pane.view, on_screen(pane.view, 0, 93, 89)) != "#ffffff"
