"""The text of a topic's or a document's columns, which in JSON may be nested in paragraphs and sections."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from assessor.formats.cells import Nested
from assessor.formats.columns import TEXTS, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.web_pages import page_text
from assessor.model import storable

_WORDS = {
    *(*TEXTS, "title", "heading", "header", "paragraph", "sentence", "sentences", "caption", "fullcaption", "value"),
    *("question", "query", "stem"),
}


def role_text(file: InputFile, record: Mapping[str, str], roles: Mapping[str, str], role: str, line: int) -> str:
    """A role has several columns if the user chose so."""
    cells = [record.get(column, "") for name, column in roles.items() if name.startswith(role)]
    parts = [_unnested(file, cell, line) if type(cell) is Nested else cell for cell in cells]
    return storable("\n\n".join(filter(None, parts))).strip()


def _unnested(file: InputFile, cell: str, line: int) -> str:
    """The members that are named as text is, or else all that are text. Types, offsets and addresses are not."""
    try:
        value = json.loads(cell)
        found = list(_paragraphs(file, value, line, named=True)) or list(_paragraphs(file, value, line, named=False))
    except RecursionError:
        raise file.error("The text is nested too deeply.", "Mend the record.", line) from None
    return "\n\n".join(found)


def _paragraphs(file: InputFile, value: Any, line: int, *, named: bool) -> Iterator[str]:
    if isinstance(value, str) and value.strip():
        yield value.strip()
    elif isinstance(value, list):
        for item in value:
            yield from _paragraphs(file, item, line, named=named)
    elif isinstance(value, dict):
        for name, member in value.items():
            holds_more = isinstance(member, dict) or (isinstance(member, list) and dict in map(type, member))
            if holds_more or not named or plain_name(name) in _WORDS:
                is_html = isinstance(member, str) and value.get("mime") == "text/html"
                yield from _paragraphs(file, page_text(file, member, line)[1] if is_html else member, line, named=named)
