"""From lines on pages to running text: whole words, and paragraphs that go on over columns and pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import regex

from assessor.formats.pdf.lines import Line
from assessor.structure import Span, Structure

_PARAGRAPH = "\n\n"
_PAGE_NUMBER = re.compile(r"(?:page |[-–—] ?)?\d{1,4}(?: ?(?:of|/) ?\d{1,4}| ?[-–—])?", re.IGNORECASE)
_NUMBER = re.compile(r"(\d{1,9})")
_MOST_RUNNING_LINES = 6
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(rf"(?<![^\W\d_])({_WORD.pattern})-$")
_LONGEST_WORD = 80
_SENTENCE_END = re.compile(r"[.!?:。！？؟।][\"'”’»)\]]*\d{0,2}$")
_ITEM = re.compile(r"[•◦▪‣●○■∙]|(?:[-–*]|\(?\d{1,2}[.)]|\(?[a-z]\)|\[\d+\]) ")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\u30fc\uff00-\uffef]")
_AFTER_A_SUSPENDED_HYPHEN = ("and", "und", "oder")
"""As in "pre- and post-war"."""
_SHORTEST_FULL_LINE = 12
"""In ems. Even a newspaper's column is wider."""
_LONGEST_TITLE = 300
_LARGE = 1.15
"""Times the size of the text."""


def running_text(pages: Sequence[Sequence[Line]]) -> tuple[str, Structure]:
    """The text, with its pages and its headings."""
    pages = _without_running_lines(pages)
    lines = [line for page in pages for line in page]
    hyphens, leading = _Hyphens(lines), _usual_leading(lines)
    pieces, starts, length = list[str](), [], 0
    line_starts: list[int] = []
    before: Line | None = None
    for page in pages:
        start = length
        for number, line in enumerate(page):
            if before:
                above = page[number - 2] if number > 1 else None
                gap = _gap(above, before, line, leading) if number else _gap_at_a_turn(before, line)
                if gap != _PARAGRAPH and (halves := _halves(before, line)):
                    gap = " " if halves[1] in _AFTER_A_SUSPENDED_HYPHEN else ""
                    if not gap and not hyphens.belongs(*halves):
                        pieces[-1], length = pieces[-1][:-1], length - 1
                pieces.append(gap)
                length += len(gap)
            start = start if number else length
            line_starts.append(length)
            pieces.append(line.text)
            length, before = length + len(line.text), line
        starts.append(start)
    text = "".join(pieces)
    spans = [Span("page", *ends, (number,)) for number, ends in enumerate(pairwise([*starts, length]), 1)]
    return text, Structure.of([*spans, *_headings(text, zip(line_starts, lines, strict=True), _text_size(pages))])


def _headings(text: str, lines: Iterable[tuple[int, Line]], text_size: float) -> Iterator[Span]:
    """Short paragraphs in large print. Each line comes after its position in the text."""
    for size, group in groupby(lines, lambda placed: round(placed[1].size / text_size, 2)):
        placed = list(group)
        start, end = placed[0][0], placed[-1][0] + len(placed[-1][1].text)
        stands_alone = (not start or text[start - 1] == "\n") and text[end : end + 1] == "\n"
        if size >= _LARGE and stands_alone and end - start <= _LONGEST_TITLE and _WORD.search(text, start, end):
            yield Span("heading", start, end, (1 if size > 1.6 else 2 if size > 1.3 else 3,))


def largest_print(pages: Sequence[Sequence[Line]]) -> str:
    """The largest lines of the first page, if they are clearly larger than the text."""
    first = [line for line in pages[0] if _WORD.search(line.text) and len(line.text) > 2]
    if not first or (largest := max(first, key=lambda line: round(line.size, 1))).size < _LARGE * _text_size(pages):
        return ""
    lines = [largest]
    for line in first[first.index(largest) + 1 :]:
        if not (_same_size(line, largest) and 0 <= lines[-1].baseline - line.baseline < 2 * line.size):
            break
        lines.append(line)
    text = " ".join(running_text([lines])[0].split())
    return text if len(text) <= _LONGEST_TITLE else ""


def _without_running_lines(pages: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """Page numbers go. So do a header and a footer in small type, but for the first of each, which stays findable."""
    small, kept = 0.95 * _text_size(pages), []
    for place, page in enumerate(pages):
        others = [other for other in range(place - 2, place + 3) if other != place and 0 <= other < len(pages)]
        running = []
        for line in _at_the_ends(page):
            like = [
                other
                for other in others
                if any(_repeats(line, each, other - place) for each in _at_the_ends(pages[other]))
            ]
            if like and (_PAGE_NUMBER.fullmatch(line.text) or (like[0] < place and line.size < small)):
                running.append(line)
        kept.append([line for line in page if line not in running] or list(page))
    return kept


def _at_the_ends(page: Sequence[Line]) -> list[Line]:
    """The highest and the lowest lines."""
    ends = [end(line.baseline for line in page) for end in (min, max)] if page else []
    return [line for line in page if line.baseline in ends][:_MOST_RUNNING_LINES]


def _repeats(line: Line, other: Line, pages_on: int) -> bool:
    """In the same place and the same words, but for a number that counts the pages."""
    ours, theirs = _NUMBER.split(line.text), _NUMBER.split(other.text)
    if abs(line.baseline - other.baseline) > 1 or ours[::2] != theirs[::2]:
        return False
    steps = {int(b) - int(a) for a, b in zip(ours[1::2], theirs[1::2], strict=True)}
    return steps <= {0, pages_on} and (pages_on in steps or not _PAGE_NUMBER.fullmatch(line.text))


def _text_size(pages: Sequence[Sequence[Line]]) -> float:
    """That of most characters."""
    sizes = Counter[float]()
    for line in (line for page in pages for line in page):
        sizes[max(round(line.size, 1), 0.1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _usual_leading(lines: Sequence[Line]) -> float:
    """From baseline to baseline within a paragraph, in ems."""
    drops = sorted(drop for a, b in pairwise(lines) if 0.9 < (drop := (a.baseline - b.baseline) / b.size) < 3)
    return drops[len(drops) // 3] if drops else 1.2


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.08 * one.size


def _gap(above: Line | None, before: Line, line: Line, leading: float) -> str:
    """What stands between two lines of a page. `above` comes before both."""
    drop, ended = (before.baseline - line.baseline) / line.size, bool(_SENTENCE_END.search(before.text))
    if abs(drop) < 0.7:
        return " "
    if drop < 0 or drop > 1.2 * leading or not _same_size(before, line):
        return _gap_at_a_turn(before, line)
    if _ITEM.match(line.text) and (ended or not line.text[0].isascii() or _ITEM.match(before.text)):
        return "\n"
    if ended and 0.8 < (line.left - before.left) / line.size < 5 and not _ITEM.match(before.text):
        return _PARAGRAPH
    in_column = [line, above] if above and 0 < above.baseline - before.baseline < 3 * line.size else [line]
    room = max(each.right - each.left for each in in_column) - (before.right - before.left)
    first_word = 1 if _UNSPACED.match(line.text) else len(line.text.split(maxsplit=1)[0])
    # With three ems to spare, for a first line's indent.
    if room > (0.6 * first_word + 3) * line.size or before.right - before.left < _SHORTEST_FULL_LINE * line.size:
        return _PARAGRAPH if ended else "\n"
    return _space(before, line)


def _gap_at_a_turn(before: Line, line: Line) -> str:
    """At a new column, page or block, only a sentence that plainly goes on keeps its paragraph."""
    goes_on = line.text[0].islower() or (_UNSPACED.match(line.text) and _UNSPACED.match(before.text[-1]))
    is_full = before.right - before.left >= _SHORTEST_FULL_LINE * before.size or before.text.endswith("-")
    if goes_on and is_full and _same_size(before, line) and not _SENTENCE_END.search(before.text):
        return _space(before, line)
    return _PARAGRAPH


def _space(before: Line, line: Line) -> str:
    is_attached = before.text[-1] in "-–—" and before.text[-2:-1].isalnum()
    return "" if is_attached or (_UNSPACED.match(before.text[-1]) and _UNSPACED.match(line.text)) else " "


def _halves(before: Line, line: Line) -> tuple[str, str] | None:
    """Of a word with a hyphen at the end of a line."""
    left = _BROKEN_WORD.search(before.text[-_LONGEST_WORD:]) if before.text.endswith("-") else None
    right = left and _WORD.match(line.text)
    return (left[1], right[0]) if left and right else None


class _Hyphens:
    """Tells "well-known" from "de-velops" by how the same document spells its words elsewhere."""

    def __init__(self, lines: Sequence[Line]) -> None:
        broken = [halves for a, b in pairwise(lines) if (halves := _halves(a, b))]
        self._words = Counter(_WORD.findall(" ".join(line.text for line in lines).lower())) if broken else Counter()
        self._words.subtract(half.lower() for halves in broken for half in halves)
        compounds = sum(count for word, count in self._words.items() if "-" in word)
        # Where words are never split, about one compound in ten still meets the end of a line.
        self._splits_words = 5 * len(broken) > compounds or any(self._words[(a + b).lower()] > 0 for a, b in broken)

    def belongs(self, left: str, right: str) -> bool:
        is_name = right[0].isupper() != left.isupper()
        left, right = left.lower(), right.lower()
        joined, hyphenated = self._words[left + right], self._words[f"{left}-{right}"]
        if max(joined, hyphenated) > 0:
            return hyphenated > joined
        are_words = all(len(half) > 3 and self._words[half] > 0 for half in (left, right))
        return is_name or are_words or "-" in left + right or not self._splits_words
