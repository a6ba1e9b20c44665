"""Documents in TREC's SGML and in TRECWEB."""

import re
from collections.abc import Iterator

from assessor.errors import InputError
from assessor.formats.cells import checked_id, one_line, paragraphs
from assessor.formats.io.source import InputFile, Placed
from assessor.formats.io.web_encodings import decoded_page
from assessor.formats.parsers.tagged import TAG, elements, has_bare_words, unescaped
from assessor.formats.parsers.web_pages import page_text
from assessor.model import Document, storable

_DOCNO = re.compile(rb"<DOCNO>([^<]*)</DOCNO>", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(rb"""<DOC[^>]*?\sid=["']([^"'>]*)["']""", re.IGNORECASE)
_WEB_HEADER = re.compile(rb"<(/?)DOCHDR>", re.IGNORECASE)
_TAG = re.compile(rf"{TAG.pattern}|<!--[^<>]*-->")
_TITLES = {"title", "headline", "head", "hl", "ti", "doctitle", "ttl"}
_TEXTS = {"text", "lp", "leadpara"}
_BREAKS = {"p", "br", "tablerow", "item"}
_NEED_NO_END = _TITLES | _TEXTS | _BREAKS | {"doc", "hr", "li", "img", "tr", "td"}


def has_doc_tags(file: InputFile) -> bool:
    head = file.head.lstrip()
    return bool(re.search(r"^[ \t]*<DOC[ >]", head, re.MULTILINE) or re.match(r"(?is)<.*?docno>|<doc[ >]", head))


def documents(file: InputFile) -> Iterator[Placed]:
    for line, data, closed in elements(file, "DOC"):
        try:
            if not closed:
                raise file.error("The document has no </DOC>.", "Check that the file is complete.", line)
            yield line, _document(file, line, data)
        except InputError as error:
            file.broken(error)


def _document(file: InputFile, line: int, data: bytes) -> Document:
    found = _DOCNO.search(data) or _ID_ATTRIBUTE.match(data)
    if not found:
        raise file.error("The document has no <DOCNO>.", "Give it one.", line)
    identifier = checked_id(file, "document", file.decode(found[1], line), line)
    web = _WEB_HEADER.split(data, maxsplit=2)
    # Text is decoded even when it is not wanted, so that a corpus is sound or broken whatever the pool.
    text = "" if len(web) == 5 else file.decode(data, line)
    if file.wanted is not None and identifier not in file.wanted:
        return Document(identifier)
    if text:
        return _sgml_document(identifier, text)
    headers, body = web[2].decode("latin-1"), web[4]
    page = file.decode(body, line) if file.options.encoding else decoded_page(body, headers)
    url = re.match(r"\s*(\w+://\S+)", headers)
    return Document(identifier, *page_text(file, page, line), {"url": storable(url[1])} if url else {})


def _is_markup(tag: re.Match[str], closed: set[str]) -> bool:
    """Newswire does not escape its text, so `x<y and y>z` and `List<T>` have to be told from tags."""
    name = tag[2]
    if not name or tag[1]:
        return True
    if has_bare_words(tag):
        return name.lower() in closed and ("=" in tag[3] or len(tag[3].split()) == 1)
    # One letter is more often a variable than a tag, and P is the usual exception.
    has_a_tags_name = name.lower() in _NEED_NO_END or (name.isupper() and len(name) > 1)
    follows_a_word = tag.string[tag.start() - 1].isalnum() and name.lower() not in _BREAKS
    return name.lower() in closed or bool(tag[3]) or tag[0].endswith("/>") or (has_a_tags_name and not follows_a_word)


def _sgml_document(identifier: str, text: str) -> Document:
    """Text belongs to the title or the text if a tag around it says so, and otherwise to its outermost tag."""
    found = list(_TAG.finditer(text))
    closed = {tag[2].lower() for tag in found if tag[1]}
    tags = [tag for tag in found if not tag.start() or _is_markup(tag, closed)]
    closable = closed - _BREAKS - {"body"}
    parts: dict[str, list[str]] = {}
    inside: dict[str, None] = {}
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(text)], strict=True):
        name = (tag[2] or "").lower()
        if tag[1]:
            inside.pop(name, None)
        elif name in closable:
            inside[name] = None
        field = "title" if inside.keys() & _TITLES else "text" if inside.keys() & _TEXTS else next(iter(inside), "text")
        gap = "\n\n" if name in _BREAKS | _TEXTS | _TITLES else ""
        parts.setdefault(field, []).append(gap + text[tag.end() : end])
    # Newswire marks a new paragraph by indenting its first line.
    fields = {
        name: storable(paragraphs(unescaped(re.sub(r"\n(?= {3}\S|\t\S)", "\n\n", "".join(pieces)))))
        for name, pieces in parts.items()
    }
    title, body = one_line(fields.pop("title", "")), fields.pop("text", "")
    return Document(identifier, title, body, {name: cell for name, cell in fields.items() if cell and name != "docno"})
