"""Where to cut a long text into passages: at the end of a paragraph if there is one near, else of a sentence."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

import regex


class End(IntEnum):
    """What ends at a place. The higher, the better a place it is to cut."""

    HEADING = -1
    WORD = 0
    CLAUSE = 1
    LINE = 2
    PERHAPS_SENTENCE = 3
    SENTENCE = 4
    PARAGRAPH = 5
    SECTION = 6


_IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_CLOSING = r"\p{Pe}\p{Pf}\p{Pi}\"'"
# Without spaces, a word is taken to be two ideographs, or four letters. A vowel that is written first stays with its
# consonant. Anything else that has no spaces, such as encoded data, counts as a word for every 40 characters.
_WORD = (
    rf"(?:[^\s{_IDEOGRAPHS}{_UNSPACED}]{{1,40}}+|[{_IDEOGRAPHS}]{{1,2}}+|(?:(?=[{_UNSPACED}])[เ-ไເ-ໄ]?\X){{1,4}}+)"
    r"[\p{M}\p{Po}\p{Pe}\p{Pf}]{0,8}+"
)
_UNSPACED_LETTER = regex.compile(rf"[{_IDEOGRAPHS}{_UNSPACED}]")
_GAP = regex.compile(
    rf"(?P<stop>[\p{{Sentence_Terminal}}…])(?P<closing>[{_CLOSING}]{{0,4}}(?:\[\d{{1,3}}\]){{0,9}})(?P<space>\s++)"
    rf"|(?P<stop>[。！？｡။។])(?P<closing>[\p{{Pe}}\p{{Pf}}]{{0,4}}+)(?![\p{{Sentence_Terminal}}])(?P<space>)"
    r"|(?P<space>\n\s*+)"
)
_CLAUSE_END = regex.compile(r"(?r)[,;:،؛]\s+|[，、；：]\s*")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{N}.]*")
_DOTTED = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}{1,2}")
_DOUBTFUL = regex.compile(r"\d{1,2}|\p{Lu}\p{Ll}{1,2}|\p{Lu}?[b-df-hj-np-tv-xz]+|etc|al")
_BETWEEN_UNSPACED = regex.compile(rf"(?<=[{_UNSPACED}])(?<!ๆ)\s++(?!ๆ)(?=[{_UNSPACED}])")
"""Thai ends a sentence with a space, but also has one around its sign of repetition."""
_QUOTED_BY = "とっ"
"""After a Japanese quotation, these go on with the sentence that quotes it."""
_ABBREVIATED = """
    mr mrs ms dr prof st sr sra jr mme mlle hr fr gen gov sen rep rev capt col lt sgt mt ft messrs dept univ
    fig figs eq eqs sec sect ch chap art para vol vols pp nos nr ref refs tab abb abs vs cf approx ca bzw vgl ggf
    jan feb apr aug sept oct nov dec гг ул им рис стр
"""
_ABBREVIATIONS = frozenset(_ABBREVIATED.split())


def passage_spans(text: str, most_words: int, known_ends: Sequence[tuple[int, End]] = ()) -> Iterator[tuple[int, int]]:
    """The start and end of each passage. Only white space lies outside them.

    `known_ends` are sorted places at which something starts, and what ends before it, as a document's structure tells.
    """
    start, last = _after_space(text, 0), len(text.rstrip())
    cutter = _Cutter(text, last, most_words, known_ends)
    while start < last:
        cut = cutter.next_cut(start)
        yield start, start + len(text[start:cut].rstrip())
        start = _after_space(text, cut)


class _Cutter:
    def __init__(self, text: str, last: int, most_words: int, known_ends: Sequence[tuple[int, End]]) -> None:
        self._text, self._last, self._most, self._known = text, last, most_words, known_ends
        is_unspaced = not text.isascii() and _UNSPACED_LETTER.search(text)
        self._is_spaced = not is_unspaced and max(map(len, text.split()), default=0) <= 40

    def next_cut(self, start: int) -> int:
        limit = self._after(start, self._most)
        if limit >= self._last:
            return self._last
        ends, enough = self._ends(start, limit), self._after(start, self._most // 3)
        best_first = sorted(ends, key=lambda place: (ends[place], place), reverse=True)
        sentences = [place for place in best_first if ends[place] >= End.SENTENCE]
        # Neither this passage nor the last one should be a scrap.
        for place in sentences:
            if place >= enough and self._after(place, self._most // 4) < self._last:
                return place
        if sentences and (max(sentences) >= enough or self._sentence_fits(max(sentences))):
            return max(sentences)
        clause = _CLAUSE_END.search(self._text, enough, limit)
        others = (place for place in best_first if place >= enough and ends[place] > End.WORD)
        return next(others, clause.end() if clause else limit)

    def _after(self, start: int, words: int) -> int:
        """Where the next word starts after so many."""
        found = _words(words, self._is_spaced).match(self._text, start)
        return found.end() if found else start

    def _sentence_fits(self, start: int) -> bool:
        limit = self._after(start, self._most)
        return limit >= self._last or any(end >= End.SENTENCE for end in self._ends(start, limit).values())

    def _ends(self, start: int, limit: int) -> dict[int, End]:
        ends = {gap.end(): _end_at(self._text, gap) for gap in _GAP.finditer(self._text, start, limit + 1)}
        if not self._is_spaced:
            for space in _BETWEEN_UNSPACED.finditer(self._text, start, limit + 1):
                ends[space.end()] = max(ends.get(space.end(), End.WORD), End.SENTENCE)
        first, last = (bisect_right(self._known, place, key=lambda known: known[0]) for place in (start, limit))
        known: dict[int, End] = {}
        for place, end in self._known[first:last]:
            place = _after_space(self._text, place)
            known[place] = End.HEADING if known.get(place) == End.HEADING else end
        return {place: end for place, end in (ends | known).items() if start < place <= limit}


@lru_cache(maxsize=16)
def _words(most: int, is_spaced: bool) -> re.Pattern[str] | regex.Pattern[str]:
    """The simple pattern is several times faster."""
    return re.compile(rf"(?:\S+\s*){{0,{most}}}") if is_spaced else regex.compile(rf"(?:{_WORD}\s*+){{0,{most}}}+")


def _after_space(text: str, place: int) -> int:
    # Not the pattern's idea of white space, which lacks a few control characters that `strip` takes.
    while place < len(text) and text[place].isspace():
        place += 1
    return place


def _end_at(text: str, gap: regex.Match[str]) -> End:
    lines, following = gap["space"].count("\n"), text[gap.end() : gap.end() + 1]
    end = _sentence_end(text, gap, following) if gap["stop"] else End.CLAUSE
    # A sentence may run on over an empty line, as from one page to the next.
    if (lines and end == End.SENTENCE) or (lines > 1 and (end >= End.PERHAPS_SENTENCE or not following.islower())):
        return End.PARAGRAPH if lines > 1 or not _is_wrapped(text, gap.start()) else End.SENTENCE
    return max(end, End.LINE) if lines and end > End.WORD else end


def _is_wrapped(text: str, place: int) -> bool:
    """Whether the line that ends here is so short that it may be one of many in a paragraph."""
    return text.rfind("\n", max(place - 120, 0), place) >= 0


def _sentence_end(text: str, gap: regex.Match[str], following: str) -> End:
    if gap["closing"] and (following.islower() or following in _QUOTED_BY):
        return End.CLAUSE
    if gap["stop"] not in ".…":
        return End.SENTENCE
    found = _LAST_WORD.match(text, max(gap.start() - 20, 0), gap.start())
    word = found[0] if found else ""
    if not word:
        return End.SENTENCE if gap["stop"] == "." else End.PERHAPS_SENTENCE
    is_initial = len(word) == 1 and word.lower() != word.upper()
    is_list_number = word.isdigit() and text.endswith(f"\n{word}", 0, gap.start())
    if is_initial or is_list_number or word.lower() in _ABBREVIATIONS or _DOTTED.fullmatch(word):
        return End.WORD
    is_doubtful = following.islower() or _DOUBTFUL.fullmatch(word) or gap["stop"] == "…"
    return End.PERHAPS_SENTENCE if is_doubtful else End.SENTENCE
