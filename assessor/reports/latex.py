"""Tables that go into a paper as they are: headed for reading, and cut and shrunk to fit its pages."""

import textwrap
from collections.abc import Collection, Sequence

from assessor.model import is_made_up
from assessor.reports.headings import column_heading
from assessor.reports.tables import table_text

_PAGE_ROWS = 44
_LONGEST_TITLE = 40
_MANY_COLUMNS = 16
_LAST_OF_PDFLATEX = "\u017f"
_SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def paper_latex(header: Sequence[str], rows: Sequence[Sequence[object]], note: str, as_written: Collection[str]) -> str:
    """It compiles with no package. `note` becomes a comment, and `as_written` are the columns that the user named."""
    header, rows = _with_short_titles(header, rows)
    headings = [column_heading(name, as_written) for name in header]
    pages = max(-(-len(rows) // _PAGE_ROWS), 1)
    size = max(-(-len(rows) // pages), 1)
    tables = [table_text(headings, rows[start : start + size], "latex") for start in range(0, len(rows) or 1, size)]
    comments = [*textwrap.wrap(note, 110), r"With \usepackage{graphicx}, a wide table shrinks to fit the line."]
    if any(sign > _LAST_OF_PDFLATEX and sign.isalpha() for table in tables for sign in table):
        comments.append("Some letters here need XeLaTeX or LuaLaTeX, and a font that has them.")
    gap = 1.5 if len(header) > _MANY_COLUMNS else 4
    lines = [
        *(f"% {comment}" for comment in comments),
        rf"\begingroup\providecommand{{\resizebox}}[3]{{#3}}\setlength{{\tabcolsep}}{{{gap}pt}}%",
        "\\medskip\n".join(f"\\noindent{_SHRINK}\n{table.rstrip()}}}\\par" for table in tables),
        r"\endgroup",
    ]
    return "".join(f"{line}\n" for line in lines)


def _with_short_titles(
    header: Sequence[str], rows: Sequence[Sequence[object]]
) -> tuple[Sequence[str], Sequence[Sequence[object]]]:
    """In a paper, ids that were made up say nothing, and one long title would shrink the whole table."""
    if tuple(header[:2]) != ("topic", "title"):
        return header, rows
    first = int(all(is_made_up(str(row[0])) for row in rows))
    return header[first:], [(topic, _shortened(str(title)), *rest)[first:] for topic, title, *rest in rows]


def _shortened(title: str) -> str:
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 3].rstrip()}..."
