"""Headings, lists, tables and code in Qt's text model. Qt is given only plain text and formats, never markup."""

from collections.abc import Iterator, Sequence
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
    QTextLength,
    QTextTableFormat,
)

from assessor.gui import theme
from assessor.gui.desk.marks import add_marks
from assessor.structure import Span, Structure
from assessor.text.blocks import Block, Grid, Line, blocks
from assessor.text.display import is_right_to_left
from assessor.text.marks import Mark, Marker, utf16_marks

_SLICE_CHARACTERS, _SLICE_LINES = 1800, 30
_HEADING_SIZES = {1: 1.35, 2: 1.17}
_SMALL = 0.9
_WIDE_TABLE = 6
_INDENT_IN_EMS = 1.8
_DEEPEST_INDENT = 8
_Whole = tuple[tuple[str, int], ...]
"""The kinds of block that a line is in, each with its level or depth."""


def shown_text(text: str, structure: Structure) -> str:
    return "\n".join(block.text for block in blocks(text, structure))


class Typesetter:
    """Writes at the cursor, beginning in its paragraph. The two formats are those of ordinary text."""

    def __init__(self, cursor: QTextCursor, letters: QTextCharFormat, paragraphs: QTextBlockFormat) -> None:
        self._cursor, self._letters, self._paragraphs = cursor, letters, paragraphs
        font = cursor.document().defaultFont()
        self._size, self._metrics, self._colors = font.pointSizeF(), QFontMetricsF(font), theme.colors()
        self._indent = _INDENT_IN_EMS * self._metrics.horizontalAdvance("\u2003")
        self._formats = cache(self._make_formats)
        if cursor.document().indentWidth() != self._indent:
            cursor.document().setIndentWidth(self._indent)

    def slices(self, text: str, structure: Structure, marker: Marker | None = None) -> Iterator[list[Mark]]:
        """Each step appends some blocks and gives their marks. The result reads as `shown_text` does."""
        cursor = self._cursor
        for number, some in enumerate(_slices(blocks(text, structure))):
            cursor.beginEditBlock()
            cursor.movePosition(QTextCursor.MoveOperation.End)
            offset = cursor.position() + (number > 0)
            for place, block in enumerate(some):
                if isinstance(block, Grid):
                    self._add_grid(block)
                else:
                    self._add_line(cursor, block, is_first=not (number or place))
            searched = "\n".join(map(_searched_text, some))
            marks = add_marks(cursor, offset, searched, marker.find(searched) if marker else [])
            cursor.endEditBlock()
            yield marks

    def _add_line(self, cursor: QTextCursor, line: Line, *, is_first: bool, scale: float = 1) -> None:
        whole = tuple((span.kind, sum(span.numbers)) for span in line.spans if span.numbers or span.kind == "code")
        marker = next((span for span in line.spans if span.kind == "marker" and not span.start), None)
        hanging = line.text[: marker.end + 1] if marker else ""
        paragraph, letters = self._formats(whole, hanging, line.is_apart, is_right_to_left(line.text), scale)
        if is_first:
            cursor.setBlockFormat(paragraph)
        else:
            cursor.insertBlock(paragraph, letters)
        first, line_end, rest = line.text.partition("\n")
        offset = cursor.position()
        cursor.insertText(first, letters)
        if line_end:
            cursor.insertBlock(self._formats(whole, "", False, False, scale)[0], letters)
            cursor.insertText(rest, letters)
        if inline := [span for span in line.spans if _emphasis(span.kind)]:
            self._emphasise(cursor, offset, line.text, inline)

    def _emphasise(self, cursor: QTextCursor, offset: int, text: str, spans: Sequence[Span]) -> None:
        end, edges = cursor.position(), sorted({edge for span in spans for edge in (span.start, span.end)})
        in_qt = utf16_marks(text, [Mark(edge, edge, 0) for edge in edges])
        positions = {edge: offset + mark.start for edge, mark in zip(edges, in_qt, strict=True)}
        for span in spans:
            cursor.setPosition(positions[span.start])
            cursor.setPosition(positions[span.end], QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(_emphasis(span.kind) or self._letters)
        cursor.setPosition(end)

    def _add_grid(self, grid: Grid) -> None:
        style = QTextTableFormat()
        style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        style.setColumnWidthConstraints([QTextLength(QTextLength.Type.PercentageLength, 100 * w) for w in grid.widths])
        style.setBorder(1)
        style.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
        style.setBorderCollapse(True)
        style.setBorderBrush(QColor(self._colors.line))
        style.setCellPadding(4)
        style.setTopMargin(-3 if grid.continues else self._size)
        table = self._cursor.insertTable(grid.rows, len(grid.widths), style)
        for cell in grid.cells:
            if cell.rows * cell.columns > 1:
                table.mergeCells(cell.row, cell.column, cell.rows, cell.columns)
        scale = _SMALL * (_SMALL if len(grid.widths) > _WIDE_TABLE else 1)
        self._cursor.setPosition(table.firstPosition())
        for cell in grid.cells:
            for place, line in enumerate(cell.lines):
                self._add_line(self._cursor, line, is_first=not place, scale=scale)
            self._cursor.setPosition(self._cursor.position() + 1)

    def _make_formats(
        self, whole: _Whole, hanging: str, is_apart: bool, right_to_left: bool, scale: float
    ) -> tuple[QTextBlockFormat, QTextCharFormat]:
        """`hanging` is a list item's marker, which stands in the margin."""
        within, paragraph, letters = dict(whole), QTextBlockFormat(self._paragraphs), QTextCharFormat(self._letters)
        indent = min(within.get("item", 0) + within.get("quote", 0), _DEEPEST_INDENT)
        gap = self._size * (1 if is_apart else 0.25 if hanging else 0)
        paragraph.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if right_to_left else Qt.LayoutDirection.LeftToRight
        )
        paragraph.setIndent(indent)
        paragraph.setTextIndent(-min(self._metrics.horizontalAdvance(hanging) * scale, indent * self._indent))
        if scale != 1 or "code" in within:
            paragraph.clearProperty(QTextFormat.Property.LineHeightType)
            paragraph.clearProperty(QTextFormat.Property.LineHeight)
        if "code" in within:
            paragraph.setBackground(QColor(self._colors.raised))
            paragraph.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            letters.setFontFamilies(_fixed_width())
            scale *= _SMALL
        elif level := within.get("heading"):
            paragraph.setHeadingLevel(level)
            letters.setFontWeight(QFont.Weight.DemiBold)
            letters.setFontItalic(level > 3)
            scale, gap = scale * _HEADING_SIZES.get(level, 1), gap * 1.5
        elif "quote" in within:
            letters.setFontItalic(True)
        paragraph.setTopMargin(gap)
        paragraph.setBottomMargin(0)
        letters.setFontPointSize(self._size * scale)
        return paragraph, letters


def _slices(every: Iterator[Block]) -> Iterator[list[Block]]:
    some: list[Block] = []
    characters = 0
    for block in every:
        some.append(block)
        characters += len(block.text)
        if characters >= _SLICE_CHARACTERS or len(some) >= _SLICE_LINES or isinstance(block, Grid):
            yield some
            some, characters = [], 0
    if some:
        yield some


def _searched_text(block: Block) -> str:
    """A mark must not reach from one cell into the next, or Qt would colour both from end to end."""
    return "".join(f"{cell.text}\0" for cell in block.cells) if isinstance(block, Grid) else block.text


@cache
def _emphasis(kind: str) -> QTextCharFormat | None:
    style = QTextCharFormat()
    match kind:
        case "bold":
            style.setFontWeight(QFont.Weight.Bold)
        case "italic":
            style.setFontItalic(True)
        case "underline":
            style.setFontUnderline(True)
        case "struck":
            style.setFontStrikeOut(True)
        case "mono":
            style.setFontFamilies(_fixed_width())
        case "raised":
            style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
        case "lowered":
            style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSubScript)
        case _:
            return None
    return style


@cache
def _fixed_width() -> list[str]:
    return [QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family(), "Consolas", "Menlo"]
