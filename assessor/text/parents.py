"""How a passage's id names its parent."""

import re
from collections.abc import Callable

from assessor.errors import AssessorError, Message, Option

SEPARATOR = "#"
"""Splitting gives a passage its parent's id, this, and its number."""

_SPLIT_ID = re.compile(rf"(.+){SEPARATOR}[1-9][0-9]*")

PATTERN_ADVICE = Message(
    "Give ",
    Option("parent_pattern"),
    r" what follows the parent's id, such as # for doc#3 or .p for doc.p3, or a regular expression whose first group "
    r"is that id, such as (.+)_\d+.",
)


def split_from(document_id: str) -> str | None:
    """The parent, if this is an id that splitting could give."""
    found = _SPLIT_ID.fullmatch(document_id)
    return found[1] if found else None


def parent_by(pattern: str) -> Callable[[str], str]:
    """What gives an id's parent; an id that does not fit is its own.

    A pattern with no parenthesis is the text between the parent's id and a rest that has a number in it.
    """
    try:
        expression = re.compile(pattern if "(" in pattern else rf"(.+){re.escape(pattern)}(?=.*\d)")
    except re.error as error:
        raise AssessorError(f'"{pattern}" is not a regular expression: {error}. ' + PATTERN_ADVICE) from None
    if not (pattern and expression.groups):
        raise AssessorError(f'"{pattern}" does not tell a parent\'s id. ' + PATTERN_ADVICE)

    def parent_of(document_id: str) -> str:
        found = expression.search(document_id) if "(" in pattern else expression.match(document_id)
        return (found and found[1]) or document_id

    return parent_of
