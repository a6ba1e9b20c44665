"""Topics in XML, found by the file's repeating structure and not by the names of its elements alone."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from assessor.errors import Message, Option
from assessor.formats.cells import paragraphs, quoted
from assessor.formats.columns import Header, header_for
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.topic_markup import INLINE, LANGUAGE
from assessor.formats.tables import Table, sampled_table
from assessor.model import counted, examples

Element = Any

_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w{1,40};)", re.DOTALL)
"""An & that begins no entity, as in CLEF's own files. CDATA is matched so that it is left alone."""
_FIRST_TAG = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml[^>]*>)?\s*(<(\w+)[\s>])")
_TOPIC_TAGS = {"topic", "top", "query", "question", "q", "request"}
_SAMPLE = 50
_MAX_TAGS = 500_000


def is_xml(file: InputFile) -> bool:
    head = file.head.lstrip()
    return bool(re.match(r"<[?!\w]", head)) and ("</" in head or "/>" in head or file.suffix == ".xml")


def table(file: InputFile, notes: list[str]) -> Table:
    root, skipped_lines = _parsed(file)
    header = header_for(file.kind, file.options)
    elements = _with_their_like(root, _topic_elements([root], header))
    records = [(element.sourceline + skipped_lines, _fields(element, header)) for element in elements]
    _account_for_the_rest(file, root, elements, header, notes)
    if title := _likely_title(elements, [record for _, record in records[:_SAMPLE]], header):
        remedy = Message(" If another is, name it with ", Option("title_column"), ".")
        notes.append(f"{file.name}: no element has a usual name for a title, so {quoted(title)} is the title." + remedy)
        header = header_for(file.kind, replace(file.options, title_column=title))
    return sampled_table(file, iter(records), header)


def _parsed(file: InputFile) -> tuple[Element, int]:
    from lxml import etree

    # Recoded bytes are UTF-8 whatever the declaration says. Entities from outside the file stay undefined.
    encoding = "utf-8" if file.options.encoding else None
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True, encoding=encoding
    )
    data = file.whole(file.utf8_chunks())
    if data.count(b"<") - data.count(b"</") > _MAX_TAGS:
        raise file.error(f"The file has more than the limit of {_MAX_TAGS:,} elements.", "Split it.")
    try:
        root = etree.fromstring(_with_root(_BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data)), parser)
    except etree.XMLSyntaxError as error:
        if error.code in (etree.ErrorTypes.ERR_INVALID_ENCODING, etree.ErrorTypes.ERR_INVALID_CHAR):
            file.decode(data, 1)
        remedy = "Mend it; write < as &lt;. Entities from other files are not read."
        raise file.error(f"This is not well-formed XML ({error.msg}).", remedy, error.lineno) from None
    return root, data[: len(data) - len(data.lstrip())].count(b"\n")


def _with_root(data: bytes) -> bytes:
    """NTCIR's files have one <TOPIC> after another, with no element around them."""
    data = data.lstrip()
    start = _FIRST_TAG.match(data)
    if not start or not re.search(rb"</%b>\s*<%b[\s>]" % (start[2], start[2]), data):
        return data
    return data[: start.start(1)] + b"<topics>" + data[start.start(1) :] + b"</topics>"


def _topic_elements(group: list[Element], header: Header) -> list[Element]:
    """Goes down from elements of one name and depth, for as long as they only hold topics."""
    inner = max(islice(_groups_within(group), 4 * _SAMPLE), key=lambda each: _promise(each, header), default=None)
    return group if inner is None or _are_topics(group, inner, header) else _topic_elements(inner, header)


def _groups_within(group: list[Element]) -> Iterator[list[Element]]:
    """Children of one name, unless they are plain fields: single, and with nothing but text."""
    by_tag: defaultdict[str, list[Element]] = defaultdict(list)
    for element in group:
        for child in _children(element):
            if not _given_name(child):
                by_tag[child.tag].append(child)
    for same in by_tag.values():
        if _repeat(same) or any(_children(each) or each.attrib for each in same):
            yield same


def _promise(group: list[Element], header: Header) -> tuple[bool, bool, bool, int]:
    """Tells the topics, or what holds them, from a file's settings and other lists."""
    within = [each for element in group[:_SAMPLE] for each in element.iter("{*}*")]
    named = [each for each in within[: 20 * _SAMPLE] if _tag(each) in _TOPIC_TAGS]
    like_topics = [each for each in within[: 20 * _SAMPLE] if _is_complete(_names(each, header), header)]
    return bool(set(named) & set(like_topics)), bool(named), bool(like_topics), len(within)


def _are_topics(group: list[Element], inner: list[Element], header: Header) -> bool:
    """Whether `inner` are parts of them, as subtopics are, and not the topics."""
    own = {name for each in group[:_SAMPLE] for name in _names(each, header, without=inner[0].tag)}
    below = {name for each in inner[:_SAMPLE] for name in _names(each, header)}
    whole = {name for each in group[:_SAMPLE] for name in _names(each, header)}
    if any(role.chosen for role in header.roles) and bool(header.lacks([*whole])) != bool(header.lacks([*below])):
        return not header.lacks([*whole])
    has_id, inner_have_ids = ("id" in header.match([*names]) for names in (own, below))
    if _tag(group[0]) in _TOPIC_TAGS:
        holds_topics = _tag(inner[0]) in _TOPIC_TAGS and (inner_have_ids or (len(group) == 1 and _repeat(inner)))
        return not holds_topics or (has_id and not header.lacks([*own])) or (has_id and not inner_have_ids)
    if len(group) == 1:
        if not (inner_have_ids or _repeat(inner) or _children(inner[0])):
            return _is_complete(whole, header)
        is_root = group[0].getparent() is None
        return not is_root and _is_complete(own, header) and not (inner_have_ids and _repeat(inner))
    holds_named = any(_tag(each) in _TOPIC_TAGS and _has_id(each, header) for each in inner[0].iter("{*}*"))
    if holds_named or (_repeat(inner) and inner_have_ids and header.lacks([*own])):
        return False
    return has_id or not header.lacks([*own]) or not _repeat(inner)


def _with_their_like(root: Element, group: list[Element]) -> list[Element]:
    """Topics may stand in several lists, such as <train> and <test>, and each may have a name of its own."""
    first, known = group[0], set(group)
    shape = _shape(first)
    holders = {above for element in group for above in element.iterancestors()}

    def within(element: Element) -> Iterator[Element]:
        if element in known:
            yield element
            return
        is_like = _shape(element) == shape if element.tag != first.tag else bool(_shape(element)) == bool(shape)
        if element not in holders and is_like and (len(shape) > 1 or element.tag == first.tag):
            yield element
        else:
            for child in _children(element):
                yield from within(child)

    return list(within(root))


def _account_for_the_rest(
    file: InputFile, root: Element, elements: list[Element], header: Header, notes: list[str]
) -> None:
    topics, holders = set(elements), {above for element in elements for above in element.iterancestors()}
    rest = [child for holder in root.iter() if holder in holders for child in _children(holder)]
    rest = [each for each in rest if each not in topics and each not in holders]
    taken = f"{counted(len(elements), f'<{_tag(elements[0])}> element')}"
    within = islice((each for element in rest for each in element.iter("{*}*")), 200 * _SAMPLE)
    lost = [each for each in within if _is_complete(_names(each, header), header)]
    # Where each topic stands alone in a record, as in a search session, the rest of that record is about the topic.
    stand_alone = len(elements) > 1 and _tag(elements[0]) in _TOPIC_TAGS and not _repeat(elements)
    if len(lost) >= min(len(elements), _SAMPLE) and len(lost) > 1 and not stand_alone:
        cause = f"Both {taken} and others, such as this <{_tag(lost[0])}>, look like topics."
        raise file.error(cause, "Give all topics one form, and remove the rest.", lost[0].sourceline)
    if rest:
        names = examples(dict.fromkeys(f"<{_tag(each)}>" for each in rest), 10)
        notes.append(f"{file.name}: the topics are its {taken}; left out {names}.")


def _likely_title(elements: Sequence[Element], records: Sequence[dict[str, str]], header: Header) -> str | None:
    """The first field that always holds words, where the topics have ids but no title of a usual name."""
    names = list(dict.fromkeys(name for record in records for name in record))
    lacking, roles = header.lacks(names), header.match(names)
    if not lacking or lacking[0].chosen or "id" not in roles:
        return None
    attributes = {_local(name) for name in elements[0].attrib}
    free = [name for name in names if name not in roles.values()]
    for name in sorted(free, key=lambda name: (not all(record.get(name) for record in records), name in attributes)):
        letters = sum(
            each.isalpha() * (1 if each.isascii() else 2) for record in records for each in record.get(name, "")
        )
        if letters > 2 * len(records):
            return name
    return None


def _names(element: Element, header: Header, without: str | None = None) -> list[str]:
    """Those of its first fields, without the cost of their texts."""
    names = [*map(_local, element.attrib), *["text"] * _own_text(element)]
    for child in _children(element)[:_SAMPLE]:
        if child.tag != without:
            names += _names(child, header) if _is_box(child, header) else [_given_name(child) or _tag(child)]
    return names


def _is_box(element: Element, header: Header) -> bool:
    """Whether it only groups some of a topic's fields, as <meta><id>1</id></meta> does."""
    if not len(element) or len(element) > _SAMPLE or _own_text(element) or _repeat(parts := _children(element)):
        return False
    siblings = element.getparent().iterchildren(element.tag)
    return len(list(islice(siblings, 2))) == 1 and bool(header.match([*map(_tag, parts)]))


def _fields(element: Element, header: Header) -> dict[str, str]:
    record = {_local(name): value for name, value in element.attrib.items()}
    children = _children(element)
    if _own_text(element):
        # Elements within running text belong to it, unless their names say that they are fields.
        children = [child for child in children if header.match([_tag(child)])]
        apart = set(children)
        pieces = (("" if child in apart else _text(child)) + (child.tail or "") for child in element)
        record["text" if "text" not in record else _tag(element)] = paragraphs((element.text or "") + "".join(pieces))
    texts = defaultdict(dict[str, None], {name: {text: None} for name, text in record.items()})
    for child in children:
        for name, text in (_fields(child, header) if _is_box(child, header) else _field(child)).items():
            texts[name][text] = None
    return {name: "\n".join(distinct) for name, distinct in texts.items()}


def _field(child: Element) -> dict[str, str]:
    name, parts = _given_name(child) or _tag(child), _children(child)
    text = "\n".join(map(paragraphs, map(_text, parts))) if parts and not _own_text(child) else paragraphs(_text(child))
    values = (value for key, value in child.attrib.items() if (key, value) != ("name", _given_name(child)))
    return {name: text or " ".join(values)}


def _given_name(element: Element) -> str:
    """That of a field which is written as Solr's are."""
    return str(element.get("name", "")) if _tag(element) in ("field", "str", "property") else ""


def _has_id(element: Element, header: Header) -> bool:
    return "id" in header.match(_names(element, header))


def _is_complete(names: Collection[str], header: Header) -> bool:
    return "id" in header.match([*names]) and not header.lacks([*names])


def _repeat(elements: list[Element]) -> bool:
    return len({(each.getparent(), each.tag) for each in elements}) < len(elements)


def _shape(element: Element) -> set[str]:
    return {*element.attrib, *(child.tag for child in _children(element))}


def _children(element: Element) -> list[Element]:
    if not len(element):
        return []
    children = list(element.iterchildren("{*}*"))
    return [] if all(_tag(child) in INLINE for child in children) and element.getparent() is not None else children


def _own_text(element: Element) -> bool:
    texts = chain([element.text], (child.tail for child in element))
    return any(text and text.strip() for text in texts) or (len(element) > 0 and not _children(element))


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _tag(element: Element) -> str:
    return LANGUAGE.sub("", _local(element.tag))


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
