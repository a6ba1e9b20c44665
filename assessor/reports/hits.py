"""Search results as text."""

from collections.abc import Sequence

from assessor.reports.tables import table_text
from assessor.search.hits import COLUMNS, Hit, Marked, hit_rows

_WIDEST_RULE = 100


def hits_text(hits: Sequence[Hit], format: str) -> str:
    """For reading, each hit has its snippet below it, with what matches between asterisks."""
    if format != "table":
        return table_text(COLUMNS, hit_rows(hits), format)
    if not hits:
        return ""
    heading, rule, *rows = table_text(COLUMNS, hit_rows(hits), format).removesuffix("\n").split("\n")
    lines = [heading, rule[:_WIDEST_RULE]]
    for row, hit in zip(rows, hits, strict=True):
        lines += [row, f"      {_starred(hit.snippet)}"] if hit.snippet.text else [row]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _starred(marked: Marked) -> str:
    text = marked.text
    for mark in reversed(marked.marks):
        text = f"{text[: mark.start]}*{text[mark.start : mark.end]}*{text[mark.end :]}"
    return text
