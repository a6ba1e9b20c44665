"""Loading a document into Qt's text model, a slice at a time, as plain text with formats on top."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
)

from assessor.gui import theme
from assessor.gui.desk.formatted_text import Typesetter, shown_text
from assessor.gui.desk.marks import add_marks
from assessor.model import Document
from assessor.structure import PLAIN, Structure
from assessor.text.analysis import Analyzer
from assessor.text.blocks import has_shape
from assessor.text.display import display_text, is_right_to_left
from assessor.text.marks import Mark, Marker

SLICE_CHARACTERS = 3500
_CONTEXT = 300
"""How many characters on each side of a slice are searched too, so that a phrase across its edge is marked."""
_LINE_HEIGHT_PERCENT = 128
_HARD_WRAPPED_LINE = 100
_CAPTION_WIDTH = 16
"""In units of the text size, where a value stands beside its caption."""


class Part(NamedTuple):
    kind: Literal["title", "caption", "text", "context", "sign"]
    """The context is a passage's neighbours, and a sign tells them from it."""
    text: str
    structure: Structure = PLAIN
    is_beside: bool = False
    """Whether it follows its caption after a tab, in place of the line end."""

    @property
    def shown_text(self) -> str:
        return shown_text(self.text, self.structure) if self.structure else self.text


def parts_of(document: Document, shown_fields: Sequence[str]) -> list[Part]:
    parts: list[Part] = []
    for name in shown_fields:
        structure = document.structure if name == "text" and has_shape(document.structure) else PLAIN
        if name == "title" and "text" in shown_fields and _begins_with_its_title(document):
            continue
        if text := document.text if structure else display_text(document.content(name)).strip():
            if name not in ("title", "text") or (name == "text" and parts and parts[-1].kind == "text"):
                parts.append(Part("caption", display_text(name)))
            parts.append(Part("title" if name == "title" else "text", text, structure))
    return parts or [Part("caption", "This document has no text.")]


def _begins_with_its_title(document: Document) -> bool:
    heading = next(document.structure.of_kind("heading"), None)
    return bool(heading and not heading.start and document.text[: heading.end].split() == document.title.split())


@lru_cache(maxsize=8)
def marker_for(language: str, matching: str, title: str, own_terms: tuple[str, ...]) -> Marker:
    return Marker(_analyzer(language, matching), title, own_terms)


@lru_cache(maxsize=2)
def _analyzer(language: str, matching: str) -> Analyzer:
    return Analyzer(language, matching)


def append_slices(target: QTextDocument, parts: Sequence[Part], marker: Marker | None) -> Iterator[list[Mark]]:
    """Each step appends a slice and gives its marks. The result reads as the parts joined by line ends."""
    cursor = QTextCursor(target)
    gap = target.defaultFont().pointSizeF()
    for part in parts:
        letters, paragraphs = _letters(part), _paragraphs(part, gap)
        marking = marker if part.kind in ("title", "text") else None
        if part.structure:
            cursor.movePosition(QTextCursor.MoveOperation.End)
            if part is not parts[0]:
                cursor.insertBlock()
            yield from Typesetter(cursor, letters, paragraphs).slices(part.text, part.structure, marking)
            continue
        for start, end in _slices(part.text):
            text = part.text[start:end]
            marks = marks_between(marking, part.text, start, end) if marking else []
            cursor.beginEditBlock()
            cursor.movePosition(QTextCursor.MoveOperation.End)
            if part.is_beside:
                cursor.mergeBlockFormat(_two_columns(gap))
                cursor.insertText("\t")
            elif start or part is not parts[0]:
                cursor.insertBlock(paragraphs, letters)
            else:
                cursor.setBlockFormat(paragraphs)
            offset = cursor.position()
            cursor.insertText(text, letters)
            placed = add_marks(cursor, offset, text, marks)
            cursor.endEditBlock()
            yield placed


def mark_ahead(parts: Sequence[Part], marker: Marker) -> None:
    """The marker remembers what `append_slices` will ask first."""
    for part in parts:
        if part.kind in ("title", "text"):
            marks_between(marker, part.text, *next(_slices(part.text)))


def _slices(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while (end := text.find("\n", start + SLICE_CHARACTERS)) >= 0:
        yield start, end
        start = end + 1
    yield start, len(text)


def marks_between(marker: Marker, text: str, start: int, end: int) -> list[Mark]:
    """Their positions count from `start`."""
    lead, length = min(start, _CONTEXT), end - start
    return [
        Mark(max(mark.start - lead, 0), min(mark.end - lead, length), mark.group)
        for mark in marker.find(text[start - lead : end + _CONTEXT])
        if mark.end > lead and mark.start - lead < length
    ]


def _letters(part: Part) -> QTextCharFormat:
    style = QTextCharFormat()
    if part.kind == "title":
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setProperty(QTextFormat.Property.FontSizeAdjustment, 1)
    elif part.kind == "caption":
        style.setForeground(QColor(theme.colors().muted))
        style.setProperty(QTextFormat.Property.FontSizeAdjustment, -1)
    elif part.kind == "sign":
        style.setFontWeight(QFont.Weight.Bold)
        style.setProperty(QTextFormat.Property.FontSizeAdjustment, -1)
    return style


def _two_columns(gap: float) -> QTextBlockFormat:
    style = QTextBlockFormat()
    style.setTopMargin(gap / 4)
    style.setTabPositions([QTextOption.Tab(_CAPTION_WIDTH * gap, QTextOption.TabType.LeftTab)])
    return style


def _paragraphs(part: Part, gap: float) -> QTextBlockFormat:
    style = QTextBlockFormat()
    style.setLineHeight(_LINE_HEIGHT_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    style.setLayoutDirection(
        Qt.LayoutDirection.RightToLeft if is_right_to_left(part.text) else Qt.LayoutDirection.LeftToRight
    )
    sample = part.text[:SLICE_CHARACTERS]
    spaces_itself = "\n\n" in sample or sample.count("\n") * _HARD_WRAPPED_LINE > len(sample)
    if part.kind == "caption":
        style.setTopMargin(gap)
    elif part.kind == "sign":
        style.setTopMargin(2.5 * gap)
        style.setBottomMargin(gap / 2)
    elif not spaces_itself:
        style.setBottomMargin(gap)
    return style
