"""One self-contained HTML page, made of sections of text, tables and charts."""

import base64
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from assessor.paths import RESOURCES
from assessor.reports.chart_style import chart_bytes
from assessor.reports.headings import column_heading
from assessor.stopping import stoppable

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: str


@dataclass(frozen=True)
class Quote:
    """Somebody's own lines, folded away under a caption."""

    kind: ClassVar = "quote"
    caption: str
    text: str


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    folded: bool = False
    as_written: Sequence[str] = ()
    """The columns that the user named, whose headings are not reworded."""
    marks: Sequence[str] = ()
    """In a matrix, which is set tightly: the marks for better and for worse, whose cells are shaded."""

    @classmethod
    def of(cls, caption: str, frame: "DataFrame", *, folded: bool = False) -> Self:
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        return cls(caption, [str(name) for name in frame.columns], rows, folded)

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(row[column], str) for row in self.rows) for column in range(len(self.header))]

    @property
    def least_width(self) -> int:
        """Roughly, in ems, with no word broken. On paper, a wide table's type is made smaller until this fits."""
        width = 0.0
        for name, *cells in zip(self.header, *self.rows, strict=True):
            words = " ".join([column_heading(name, self.as_written), *map(_cell, cells)]).split()
            is_mark = self.marks and name.isdigit()
            width += 1.4 if is_mark else 0.9 + min(0.66 * max(map(len, words), default=0), 28)
        return math.ceil(width)


@dataclass(frozen=True)
class Picture:
    kind: ClassVar = "picture"
    caption: str
    source: str

    @classmethod
    def of(cls, caption: str, draw: Callable[[Figure], object], inches: tuple[float, float] = (8, 4)) -> Self:
        drawing = chart_bytes(draw, inches, "svg")
        # As an image rather than inline, so that the charts' ids cannot clash and nothing in them can run.
        return cls(caption, f"data:image/svg+xml;base64,{base64.b64encode(drawing).decode()}")


Block = str | Heading | Quote | Table | Picture
"""A string is a paragraph."""


def render_page(
    title: str,
    subtitle: str,
    figures: Mapping[str, int],
    warnings: Iterable[str],
    sections: Mapping[str, Iterable[Block]],
) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(cell=_cell, column_heading=column_heading)
    template = environment.from_string((RESOURCES / "report.html").read_text(encoding="utf-8"))
    parts = template.generate(
        title=title, subtitle=subtitle, figures=figures, warnings=list(warnings), sections=sections
    )
    return "".join(stoppable(parts))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.4f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
