from concurrent.futures import ThreadPoolExecutor

import pytest

from assessor.formats.pdf import drawing
from assessor.formats.pdf.drawing import draw_page, page_sizes
from tests.printing import line, lines, pdf


@pytest.mark.parametrize(
    ("entries", "size", "middle"),
    [
        ("", (612, 792), (115, 189)),
        ("/Rotate 90", (792, 612), (603, 115)),
        ("/Rotate 180", (612, 792), (497, 603)),
        ("/CropBox[50 500 350 700]", (300, 200), (65, 97)),
        ("/CropBox[50 500 350 700]/Rotate 270", (200, 300), (97, 235)),
        ("/MediaBox[-100 -100 500 700]", (600, 800), (215, 97)),
    ],
)
def test_a_letter_is_placed_where_it_is_drawn(entries, size, middle):
    """The third letter's middle is 115 points from the left and 603 from the bottom."""
    data = pdf((line("stMle", 100, 600), entries))
    assert page_sizes(data) == [size]
    drawn = draw_page(data, 0, "stMle", *size)
    left, top, right, bottom = drawn.boxes[2]
    assert ((left + right) / 2 * size[0], (top + bottom) / 2 * size[1]) == pytest.approx(middle, abs=1.5)
    x, y = middle
    assert min(drawn.pixels[4 * (y * size[0] + x + step)] for step in range(-3, 4)) < 200


def test_part_of_a_page_is_placed_though_it_was_read_a_little_differently():
    data = pdf(lines("one two three four five", "one two three four six-", "teen seven"))
    rows = [round(box[1] * 792 / 12) for box in draw_page(data, 0, "one two three four sixteen", 9, 9).boxes.values()]
    assert rows == [rows[0]] * 18 + [rows[0] + 1] * 4
    assert list(draw_page(data, 0, "teen ? seven", 9, 9).boxes) == [0, 1, 2, 3, 7, 8, 9, 10, 11]


def test_a_page_is_drawn_no_larger_than_the_limits(monkeypatch):
    monkeypatch.setattr(drawing, "MOST_PIXELS", 120_000)
    sizes = [draw_page(pdf(""), 0, "", *asked) for asked in ((3000, 4000), (2, 60_000))]
    assert [(each.width, each.height) for each in sizes] == [(300, 400), (1, 30_000)]


def test_threads_take_turns():
    data = pdf(lines(*["stale bread"] * 30))
    with ThreadPoolExecutor(4) as threads:
        drawn = list(threads.map(lambda _: draw_page(data, 0, "stale bread", 200, 260), range(24)))
    assert all(each == drawn[0] for each in drawn)
