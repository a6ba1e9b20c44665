"""Guidelines are Markdown if they show signs of it, and otherwise stay just as they were typed."""

import re

from assessor.structure import PLAIN, Structure

_MARKDOWN = re.compile(
    r"^ {0,3}(#{1,6} +(?![a-z])\S|```|~~~)"
    r"|^(?=.*\|)[ |:]*-[-|: ]*$"
    r"|(?<![\w*])\*\*[^\s*]([^*\n]*[^\s*])?\*\*(?![\w*])"
    r"|(?<![\w`])`[^`'\n]+`(?![\w`])",
    re.MULTILINE,
)
"""A heading, fenced code, the line under a table's head, bold words or code within a line. A list is no sign:
plain lines have those too, and it reads well as typed."""


def formatted_guidelines(typed: str) -> tuple[str, Structure]:
    typed = re.sub(r"\r\n?", "\n", typed).strip()
    if not _MARKDOWN.search(typed):
        return typed, PLAIN
    # Imported late, because a desk with plain guidelines has no use for the parsers.
    from assessor.formats.io.source import Origin
    from assessor.formats.parsers.markdown import formatted_markdown

    document = formatted_markdown(Origin("The guidelines", "documents"), typed, as_typed=True)
    return document.text, document.structure
