"""What a cell of a record may hold: text, an id or a number."""

import json
import math
import re
from datetime import datetime, time

from assessor.formats.io.source import InputFile
from assessor.model import storable

NOT_IN_IDS = re.compile("[\\s\0-\x1f\ufeff\ud800-\udfff]")
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


class Nested(str):
    """A list or an object, written as JSON. Its type tells it from text that merely looks so."""

    __slots__ = ()


def quoted(text: str) -> str:
    """A value as a message shows it."""
    return f'"{storable(text if len(text) <= 60 else text[:57] + "...")}"'


def cell_text(value: object) -> str:
    """A value from JSON, a workbook, Parquet or ir_datasets as the text that a CSV file would hold."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if value is None or value in ([], {}, ()):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, list | tuple | dict):
        return Nested(_as_json(value))
    if isinstance(value, bool):
        return json.dumps(value)
    return str(value)


def checked_id(file: InputFile, noun: str, text: str, line: int | None) -> str:
    """The id of a topic or a document, without the spaces around it."""
    identifier = text.strip()
    if not identifier:
        raise file.error(f"The {noun} id is missing.", f"Give every {noun} an id.", line)
    if found := NOT_IN_IDS.search(identifier):
        what = "white space" if found[0].isspace() else f"the invisible character U+{ord(found[0]):04X}"
        cause = f"The {noun} id {quoted(identifier)} has {what} in it, so no run or qrels file could hold it."
        raise file.error(cause, "Change the id, or check that the right column is read.", line)
    return identifier


def number(text: str) -> float | None:
    """A finite number in plain notation. `float` alone also takes `nan`, `1_0` and other scripts' digits."""
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) and text.isascii() and "_" not in text else None


def whole_number(text: str) -> int | None:
    """`2`, or `2.0` as a spreadsheet writes it."""
    value = number(text)
    return int(value) if value is not None and value.is_integer() and abs(value) < 1e15 else None


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraphs(text: str) -> str:
    """Join lines that were wrapped to a width, and keep the breaks between paragraphs."""
    return "\n\n".join(filter(None, map(one_line, re.split(r"\n[ \t\r]*\n", text))))
