from itertools import pairwise

import pytest
from PySide6.QtGui import QColor

from assessor.gui import theme
from assessor.gui.grades import grade_color, ink_on
from assessor.model import Grade, Scale


def luminance(color: QColor) -> float:
    """As WCAG 2 defines it."""
    parts = (color.redF(), color.greenF(), color.blueF())
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in parts]
    return sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("values", [(0, 1), (-2, -1, 0, 1, 2, 3, 4), (1, 2, 100), range(11)])
def test_grades_differ_without_hue_and_their_numbers_can_be_read(monkeypatch, dark, values):
    monkeypatch.setattr(theme, "is_dark", lambda: dark)
    scale = Scale(tuple(Grade(value, "A label") for value in values))
    fills = {value: grade_color(scale, value) for value in values}
    assert len({fill.name() for fill in fills.values()}) == len(values)
    for fill in fills.values():
        darker, lighter = sorted(map(luminance, (fill, ink_on(fill))))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5
    above_zero = [luminance(fill) for value, fill in fills.items() if value > 0]
    assert all((higher > lower) == dark for lower, higher in pairwise(above_zero))
