"""Topics in TREC's classic tags, as records."""

import re
from collections.abc import Iterator

from assessor.formats.cells import one_line, paragraphs
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.tagged import TAG, elements, has_bare_words, unescaped
from assessor.formats.tables import Record, Table, sampled_table

LANGUAGE = re.compile(r"^[a-z]{1,2}-(?=title|desc|narr)")
_FIELDS = {
    "num": ("num", "Number"),
    "title": ("title", "Topic"),
    "desc": ("desc", "Description"),
    "narr": ("narr", "Narrative"),
    "dom": ("domain", "Domain"),
    "smry": ("summary", "Summary"),
    "con": ("concepts", r"Concept\(?s?\)?"),
    "fac": ("factors", r"Factor\(?s?\)?"),
    "def": ("definitions", r"Definition\(?s?\)?"),
    "nat": ("nationality", "Nationality"),
    "time": ("time", "Time"),
    "query": ("query", "Query"),
}
"""For each tag, the field's name and the label with which its text may begin."""
INLINE = {"b", "i", "u", "em", "strong", "br", "p", "sub", "sup"}


def is_classic(file: InputFile) -> bool:
    return bool(re.search(r"^[ \t]*<top[ >]|<top>\s*<num>", file.head.lstrip(), re.IGNORECASE | re.MULTILINE))


def classic_table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _classic_records(file))


def _classic_records(file: InputFile) -> Iterator[Record]:
    closed_before = False
    for line, data, closed in elements(file, "top"):
        if closed_before and not closed:
            raise file.error("The topic has no </top>, unlike those before it.", "Check that it is complete.", line)
        closed_before = closed
        record = _classic_fields(file.decode(data, line))
        number = record.get("num", "")
        # NIST's qrels call topic 051 "51".
        record["num"] = (number.lstrip("0") or "0") if number.isascii() and number.isdigit() else number
        if "\n" in record["num"]:
            raise file.error("The topic has several numbers.", "Begin each topic with <top>.", line)
        yield line, record


def _field_tags(text: str) -> Iterator[re.Match[str]]:
    """A tag of an unusual name begins a field only at the start of a line, or after another field has closed."""
    opened, after_field = set[str](), 0
    for tag in TAG.finditer(text):
        name = LANGUAGE.sub("", tag[2].lower())
        if name in INLINE or has_bare_words(tag):
            continue
        before = text[max(after_field, tag.start() - 200) : tag.start()]
        stands_alone = not before.rpartition("\n")[2].strip()
        if name in _FIELDS or name == "top" or (name in opened if tag[1] else stands_alone):
            opened.add(name)
            after_field = tag.end() if tag[1] or name == "top" else after_field
            yield tag


def _classic_fields(text: str) -> dict[str, str]:
    tags = list(_field_tags(text))
    record: dict[str, str] = {}
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(text)], strict=True):
        name = LANGUAGE.sub("", tag[2].lower())
        name, label = _FIELDS.get(name, (name, re.escape(name)))
        # TREC Core writes "Narrative" with no colon, on a line of its own.
        bare = r"|[ \t]*\r?\n" if name in ("desc", "narr") else ""
        body = re.sub(rf"(?i)^{label}(?:[ \t]*:{bare})", "", text[tag.end() : end].lstrip())
        body = unescaped(one_line(body) if name == "title" else paragraphs(body))
        name = "other" if tag[1] or name == "top" else name
        if body:
            record[name] = f"{record[name]}\n{body}" if name in record else body
    return record
