"""Topics in TREC's classic tags and in XML, as records."""

import re
from collections.abc import Iterator
from typing import Any

from assessor.formats.cells import one_line, paragraphs
from assessor.formats.columns import Header, header_for
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.tagged import elements, unescaped
from assessor.formats.tables import Record, Table, sampled_table

_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(?:[ \t][^<>\n]*=[^<>\n]*)?>")
_LANGUAGE = re.compile(r"^[a-z]{1,2}-(?=title|desc|narr)")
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
}
"""For each tag, the field's name and the label with which its text may begin."""
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,40};)", re.DOTALL)
"""An & that begins no entity, as in CLEF's own files. CDATA is matched so that it is left alone."""
_INLINE = {"b", "i", "u", "em", "strong", "br", "p", "sub", "sup"}


def is_classic(file: InputFile) -> bool:
    return bool(re.search(r"^[ \t]*<top[ >]|<top>\s*<num>", file.head.lstrip(), re.IGNORECASE | re.MULTILINE))


def is_xml(file: InputFile) -> bool:
    head = file.head.lstrip()
    return bool(re.match(r"<[?!\w]", head)) and ("</" in head or "/>" in head or file.suffix == ".xml")


def classic_table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _classic_records(file))


def xml_table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _xml_records(file, header_for(file.kind, file.options)))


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


def _classic_fields(text: str) -> dict[str, str]:
    tags = [tag for tag in _TAG.finditer(text) if tag[2].lower() not in _INLINE]
    record: dict[str, str] = {}
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(text)], strict=True):
        name = _LANGUAGE.sub("", tag[2].lower())
        name, label = _FIELDS.get(name, (name, re.escape(name)))
        # TREC Core writes "Narrative" with no colon, on a line of its own.
        bare = r"|[ \t]*\r?\n" if name in ("desc", "narr") else ""
        body = re.sub(rf"(?i)^{label}(?:[ \t]*:{bare})", "", text[tag.end() : end].lstrip())
        body = unescaped(one_line(body) if name == "title" else paragraphs(body))
        if body and not tag[1] and name != "top":
            record[name] = f"{record[name]}\n{body}" if name in record else body
    return record


def _xml_records(file: InputFile, header: Header) -> Iterator[Record]:
    """The outermost elements whose attributes and children make a topic."""
    from lxml import etree

    # Recoded bytes are UTF-8 whatever the declaration says. Entities from outside the file stay undefined.
    encoding = "utf-8" if file.options.encoding else None
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True, encoding=encoding
    )
    data = file.whole(file.utf8_chunks())
    try:
        root = etree.fromstring(_BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if error.code in (etree.ErrorTypes.ERR_INVALID_ENCODING, etree.ErrorTypes.ERR_INVALID_CHAR):
            file.decode(data, 1)
        remedy = "Mend it; write < as &lt;. Entities from other files are not read."
        raise file.error(f"This is not well-formed XML ({error.msg}).", remedy, error.lineno) from None
    skipped = data[: len(data) - len(data.lstrip())].count(b"\n")
    for element in _topic_elements(root, header):
        yield element.sourceline + skipped, _xml_fields(element)


def _topic_elements(root: Any, header: Header) -> list[Any]:
    """The elements of the name that the first topic has, so that a faulty one is refused and not passed over."""
    for element in root.iter("{*}*"):
        names = [_local(child.tag) for child in element.iterchildren("{*}*") if not len(child) or _own_text(child)]
        is_list = len(names) > 1 and len(set(names)) == 1
        fields = list(_xml_fields(element))
        if not is_list and not header.lacks(fields) and (element is not root or len(names) == len(element)):
            return list(root.iter(element.tag))
    return list(root.iterchildren("{*}*"))


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _own_text(element: Any) -> str:
    return str(element.text or "").strip()


def _xml_fields(element: Any) -> dict[str, str]:
    record = {_local(name): value for name, value in element.attrib.items()}
    if _own_text(element):
        record["text"] = paragraphs("".join(element.itertext()))
        return record
    for child in element.iterchildren("{*}*"):
        name, text = _LANGUAGE.sub("", _local(child.tag)), paragraphs("".join(child.itertext()))
        record[name] = f"{record[name]}\n{text}" if name in record else text
    return record
