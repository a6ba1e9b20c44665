"""Markdown, in files and in guidelines. It is made into HTML, which is read as any page is and never shown."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token

from assessor.formats.io.source import InputFile
from assessor.formats.parsers.html_structure import formatted_page
from assessor.model import Document

_DEEPEST = 24
"""A list within a list is two levels deeper. The parser's worst time grows with this."""
_FRONT_MATTER = re.compile(r"--- *\n([\w-]+:.*?)\n(?:---|\.\.\.) *(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"""^title: *(["']?)(.+)\1 *$""", re.MULTILINE)
_TAG = re.compile(r"</?([a-zA-Z][\w-]*)")
_KNOWN_TAGS = {
    *block_names,
    *("a", "abbr", "b", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark", "picture", "pre"),
    *("s", "samp", "script", "small", "source", "span", "strong", "style", "sub", "sup", "svg", "tt", "u", "video"),
} - {"title", "option", "param", "base", "link", "dir", "search", "frame", "track"}
"""Those taken out are more often what a writer puts in angle brackets to stand for a value."""


def formatted_markdown(file: InputFile, source: str, *, as_typed: bool = False) -> Document:
    """`as_typed` keeps every line end, tag, backslash and address."""
    title, fields = "", {}
    if not as_typed and (front := _FRONT_MATTER.match(source)):
        named = _TITLE.search(front[1])
        title, fields, source = named[2] if named else "", {"front matter": front[1].strip()}, source[front.end() :]
    parser = _parser(as_typed)
    tokens = parser.parse(source)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        return Document("", title, source, fields)  # The parser has dropped what lay deeper.
    _keep_typed_numbers(tokens)
    for token in tokens:
        _keep_text(token, token.children or ())
    page = formatted_page(file, "<body>" + parser.renderer.render(tokens, parser.options, {}))
    return replace(page, title=title, fields=fields)


@cache
def _parser(as_typed: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": not as_typed, "breaks": as_typed, "maxNesting": _DEEPEST})
    # An address that the parser distrusts would be left as markup. None is kept, so all are harmless.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.enable(["table", "strikethrough"])
    return parser.disable(["link", "image", "autolink", "reference", "escape", "entity", "code"] if as_typed else [])


def _keep_typed_numbers(tokens: Sequence[Token]) -> None:
    """Grades may be listed as 3, 2, 1. Only a list that repeats one number is counted up."""
    last: dict[int, str] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            last.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info and token.info != last.get(token.level):
            token.attrSet("value", token.info)
            last[token.level] = token.info


def _keep_text(block: Token, inline: Sequence[Token]) -> None:
    """What Markdown would swallow, though it is seldom meant as markup: `List<String>`, and the stars of `2*3*4`."""
    for token in (block, *inline):
        tag = _TAG.match(token.content.lstrip()) if token.type in ("html_inline", "html_block") else None
        if tag and tag[1].lower() not in _KNOWN_TAGS:
            token.content = f"<p>{escape(token.content)}</p>" if token.block else escape(token.content)
    are_text: list[bool] = []
    for place, token in enumerate(inline):
        if token.type == "em_open":
            before = inline[place - 1].content[-1:] if place else ""
            are_text.append(before.isascii() and before.isalnum())
        if token.type in ("em_open", "em_close") and (are_text[-1] if token.type == "em_open" else are_text.pop()):
            token.type, token.content = "text", token.markup
