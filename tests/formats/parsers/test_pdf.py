import gzip
import zlib

import pytest

from assessor.formats.options import ReadOptions
from assessor.formats.parsers import pdf as parser
from assessor.formats.pdf import checking
from assessor.formats.pdf.drawing import draw_page
from assessor.formats.pdf.lines import lines_of
from assessor.formats.pdf.pdfium import open_pdf
from assessor.formats.preview import preview
from assessor.structure import Span
from tests.formats.reading import read, refusal
from tests.printing import line, lines, locked, pdf, scan

PACKED = zlib.compress(line("Whole.").encode())
FULL = "Bread goes stale because its starch sets again as"


@pytest.fixture
def imported(tmp_path):
    def imported(*pages, **entries):
        (tmp_path / "a.pdf").write_bytes(pdf(*pages, **entries))
        (document,) = read("documents", tmp_path / "a.pdf")
        return document

    return imported


def test_lines_become_paragraphs_and_lists_keep_their_lines(imported):
    page = lines(
        FULL, "the loaf cools on a rack in the kitchen overnight", "at home.",
        "Then it is toasted, and the starch softens for just", "a while.",
        "", "You need:", "• \ufb01ne flour", "• water",
    )  # fmt: skip
    assert imported(page).text == (
        f"{FULL} the loaf cools on a rack in the kitchen overnight at home.\n\n"
        "Then it is toasted, and the starch softens for just a while.\n\nYou need:\n• fine flour\n• water"
    )


def test_a_line_ends_after_a_full_stop_that_is_drawn_by_itself(imported):
    shrunk = "0.05 0 0 0.05"
    end = line("it cools", y=688) + line(".", x=120, y=688, size=200, turn=shrunk)
    found = imported(line(FULL) + end + line("Toast", y=660, size=280, turn=shrunk) + lines(FULL, "it cools.", y=640))
    assert found.text == f"{FULL} it cools.\n\nToast\n\n{FULL} it cools."


@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "whole"),
    [
        ("de-", "velops", "", "develops"),
        ("well-", "known", "It is well-known.", "well-known"),
        ("state-of-the-", "art", "", "state-of-the-art"),
        ("non-", "English", "", "non-English"),
        ("COVID-", "19", "", "COVID-19"),
        ("pre-", "and post-war", "", "pre- and post-war"),
        ("long-", "lasting", "Only compounds: a-b c-d e-f g-h i-j.", "long-lasting"),
        ("caf´e", "na¨ive", "", "café naïve"),
    ],
)
def test_words_are_whole_again(imported, end, start, elsewhere, whole):
    assert f"{FULL} {whole} {FULL}" in imported(lines(f"{FULL} {end}", f"{start} {FULL}", "", elsewhere)).text


def test_a_sentence_goes_on_over_columns_and_pages_past_their_numbers_and_footers(imported):
    def page(number, *content):
        return "".join([*content, line(str(number), 300, 760), line(f"Report, sheet {number}", y=30, size=7)])

    wide = "a line that fills its column"
    document = imported(
        page(7, lines("Cover of the report.")),
        page(8, lines(wide, wide), lines(wide, f"{wide} de-", x=330)),
        page(9, lines("velops here.", "", "1984")),
    )
    pages = [document.text[span.start : span.end] for span in document.structure]
    assert pages == [
        "Cover of the report.\n\nReport, sheet 7\n\n",
        f"{wide} {wide} {wide} {wide} de",
        "velops here.\n\n1984",
    ]


def test_text_that_is_turned_reads_the_same_and_what_is_cropped_away_is_left_out(imported):
    turned = line(FULL, 100, 72, turn="0 1 -1 0") + line("it cools.", 112, 72, turn="0 1 -1 0")
    cropped = line("Kept.") + line("Cut off.", y=100)
    assert imported((turned, "/Rotate 90"), (cropped, "/CropBox[0 400 612 792]")).text == f"{FULL} it cools.\n\nKept."


@pytest.mark.parametrize(
    ("given", "title"),
    [
        ("Annual report", "Annual report"),
        (None, "Why bread goes stale"),
        ("Microsoft Word - a.doc", "Why bread goes stale"),
    ],
)
def test_the_title_is_the_authors_or_else_the_largest_print(imported, given, title):
    assert imported(lines("Why bread", "goes stale", y=750, size=18) + lines(FULL, FULL), title=given).title == title


def test_large_print_is_a_heading_and_a_preview_reads_only_the_first_pages(imported, tmp_path):
    document = imported(line("Staling", y=730, size=14) + lines(FULL), line("Two."), line("Three."))
    assert list(document.structure.of_kind("heading")) == [Span("heading", 0, 7, (2,))]
    view = preview(tmp_path / "a.pdf", "documents", ReadOptions())
    assert view.rows[0][view.header.index("text")].endswith("Two.")


def test_a_stream_that_lacks_only_its_checksum_is_read(imported):
    assert imported(PACKED, PACKED[:-4], b"").text == "Whole.\n\nWhole."


def test_a_scan_has_its_pages_and_its_bytes_whatever_its_name(tmp_path):
    data = pdf(scan(), scan())
    (tmp_path / "letter").write_bytes(gzip.compress(data))
    (document,) = read("documents", tmp_path / "letter")
    assert (document.text, [span.numbers for span in document.structure]) == ("", [(1,), (2,)])
    assert document.original.read() == data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (locked(), "locked with a password"),
        (pdf(line("one"), line("two"))[:-330], "truncated"),
        (b"%PDF-1.7\nnothing", "truncated or damaged"),
        (pdf(line("one"), line("two")).replace(b" 7 0 R]", b" 9 0 R]"), "Page 2 of the PDF is missing"),
        (pdf(*[""] * 4), "4 pages, and the limit is 3"),
        (pdf(PACKED[:12] + bytes(8) + PACKED[20:]), "damaged after byte"),
        (pdf(zlib.compress(bytes(20_000))), "unpacks to more than the limit"),
        (pdf("").replace(b"/Length", b"/Subtype/Image/Width 20000/Height 20000/Length"), "20,000 × 20,000 pixels"),
        (b"<html>Please log in</html>", "named as a PDF"),
        (b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named_with_its_cause_and_can_be_skipped(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(parser, "MAX_PAGES", 3)
    monkeypatch.setattr(checking, "MAX_RECORD", 10_000)
    (tmp_path / "bad.pdf").write_bytes(data)
    (tmp_path / "good.pdf").write_bytes(pdf(line("Sound.")))
    message = refusal("documents", tmp_path)
    assert "bad.pdf" in message
    assert cause in message
    assert [each.text for each in read("documents", tmp_path, skip_broken=True)] == ["Sound."]


def test_what_is_typed_into_a_form_is_read_and_drawn_on_a_page_that_keeps_its_size():
    """The field's own looks are blank, and the page inherits a size that is not the usual one."""
    font = "/DA(/F 10 Tf 0 g)/DR<</Font<</F 3 0 R>>>>"
    field = f"/Annots[<</Subtype/Widget/FT/Tx/T(a)/V(Zanzibar)/Rect[120 795 300 815]{font}/AP<</N 8 0 R>>>>]"
    form = f"/AcroForm<</Fields[]/NeedAppearances true{font}>>"
    data = pdf((line("Purpose", y=800), field), "", size=(595, 842), catalog=form)
    with open_pdf(data) as opened, opened.page(0) as page:
        assert " ".join(each.text for each in lines_of(page)) == "Purpose Zanzibar"
    left, top, _, bottom = draw_page(data, 0, "Purpose Zanzibar", 595, 842).boxes[8]
    assert (left * 595, (top + bottom) / 2 * 842) == pytest.approx((120, 37), abs=4)
