"""A document's text as the desk shows it."""

from datetime import datetime

import regex

LONGEST_PARAGRAPH = 4000
"""In characters. Qt lays out a paragraph as a whole, and an unbroken word in quadratic time."""

# Qt starts a paragraph at most of these; U+FDD0 and U+FDD1 are its own frame markers.
_LINE_ENDS = "\r\v\f\x85\u2028\u2029\ufdd0\ufdd1"
_CONTROLS = [chr(code) for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\t\n" + _LINE_ENDS]
_REPLACEMENTS = {
    **dict.fromkeys(_LINE_ENDS, "\n"),
    **dict.fromkeys([*_CONTROLS, "\ufffc", "\ufffe", "\uffff"], " "),
    "\ufeff": "",
}
_BREAKS = ((". ", "? ", "! ", "。", "！", "？", "؟ ", "। "), (" ", "\t", "，", "、", "\u200b"))
"""Where to break, best kind first."""
_CLUSTER = regex.compile(r"\X")
_LONGEST_CLUSTER = 32
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]+")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}+")
_DIRECTION_SAMPLE = 1000


def display_text(text: str) -> str:
    """Text whose UTF-16 offsets are Qt's positions, in paragraphs that are quick to lay out. Mark this text."""
    text = _mend_surrogates(text)
    # Searching bytes for one character at a time is several times faster than str.translate or a character class.
    latin = text.encode("latin-1", "ignore")
    if b"\r" in latin:
        text = text.replace("\r\n", "\n")
    for character, replacement in _REPLACEMENTS.items():
        present = ord(character) in latin if character <= "\xff" else character in text
        if present:
            text = text.replace(character, replacement)
    return _break_long_paragraphs(text)


def is_right_to_left(text: str) -> bool:
    """Whether most letters near the start are Arabic, Hebrew or the like. A leading Latin name does not decide it."""
    sample = text[:_DIRECTION_SAMPLE]
    if sample.isascii():
        return False
    return sum(map(len, _RIGHT_TO_LEFT.findall(sample))) > sum(map(len, _LEFT_TO_RIGHT.findall(sample)))


def _mend_surrogates(text: str) -> str:
    """A JSON escape can leave half of a surrogate pair, which Qt would drop."""
    try:
        text.encode("utf-16-le")
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def _break_long_paragraphs(text: str) -> str:
    pieces = []
    copied = start = 0
    while len(text) - start > LONGEST_PARAGRAPH:
        line_end = text.rfind("\n", start, start + LONGEST_PARAGRAPH + 1)
        if line_end >= 0:
            start = line_end + 1
        else:
            start += break_position(text[start : start + LONGEST_PARAGRAPH + 1])
            pieces.append(text[copied:start].removesuffix(" "))
            copied = start
    return "\n".join([*pieces, text[copied:]])


def break_position(paragraph: str) -> int:
    position = LONGEST_PARAGRAPH
    for endings in _BREAKS:
        found, ending = max((paragraph.rfind(e, LONGEST_PARAGRAPH * 3 // 4, LONGEST_PARAGRAPH), e) for e in endings)
        if found >= 0:
            position = found + len(ending)
            break
    return _cluster_start(paragraph, position)


def _cluster_start(paragraph: str, position: int) -> int:
    """Where the character that a reader sees at `position` begins. One longer than any real character is cut."""
    if paragraph[position - 1 : position + 1].isascii():
        return position
    start = position - _LONGEST_CLUSTER
    # A flag is a pair of letters, counted from the start of their run.
    start -= (start - len(paragraph[:start].rstrip(_FLAG_LETTERS))) % 2
    clusters = _CLUSTER.findall(paragraph[start : position + 1])
    return position + 1 - len(clusters[-1]) if len(clusters) > 1 else position


def local_time(stamp: str) -> str:
    """A stored time by this computer's clock, to the minute."""
    return f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M}"
