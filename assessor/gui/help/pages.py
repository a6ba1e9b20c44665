"""The manual's pages, from the Markdown that ships with the program to the HTML that Qt can show."""

import re
from functools import cache
from html import escape, unescape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from assessor.paths import MANUAL

FRONT_PAGE = MANUAL / "README.md"
ASSESSORS_GUIDE = MANUAL / "docs" / "assessor-guide.md"


def titles() -> dict[Path, str]:
    """The front page, then the others in the order in which it names them."""
    named = re.findall(r"\]\((docs/[\w-]+\.md)\)", source(FRONT_PAGE))
    return {page: source(page).partition("\n")[0].lstrip("# ") for page in (FRONT_PAGE, *(MANUAL / n for n in named))}


def source(page: Path) -> str:
    try:
        return page.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        return f"# {page.name}\n\nThis page cannot be read: {error.strerror}. Install Assessor again."


@cache
def as_html(page: Path) -> str:
    """A file that is not Markdown, such as the licence, is shown as it is."""
    if page.suffix != ".md":
        return f"<pre>{escape(source(page))}</pre>"
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(source(page))
    for token, content in pairwise(tokens):
        if token.type == "heading_open":
            # The anchors that GitHub gives headings, and that the pages' links use.
            token.attrSet("id", re.sub(r"[^\w -]", "", content.content).lower().replace(" ", "-"))
        elif token.type == "table_open":
            token.attrSet("width", "99%")  # At 100%, rounding can bring a scroll bar.
        elif token.type == "paragraph_open" and content.content.startswith("!["):
            token.attrSet("class", "picture")
    return str(markdown.renderer.render(tokens, markdown.options, {})).replace("\n</code></pre>", "</code></pre>")


def has_text(page: Path, text: str) -> bool:
    """Whether the page shows this text, whatever its letter case, markup and line breaks."""
    shown = unescape(re.sub("<[^>]*>", "", as_html(page)))
    return " ".join(text.casefold().split()) in " ".join(shown.casefold().split())
