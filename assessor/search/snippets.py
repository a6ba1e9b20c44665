"""The piece of a document that best shows why it was found."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

import regex

from assessor.search.hits import Marked
from assessor.search.index import Terms
from assessor.search.query import Query
from assessor.search.words import words
from assessor.text.display import display_text
from assessor.text.marks import Mark

LENGTH = 240
"""Of a snippet, in characters."""
_LEAD = 50
_MOST_MATCHES = 100
"""A long document is read only as far as this many."""
_PIECE = regex.compile(r"\S{1,2000}")
_CHARACTER_START = regex.compile(r"\P{M}|$")

_Match = tuple[int, int, str]
"""A start, an end, and which of the query's terms or phrases stands there."""


class Snippets:
    """Marks what a query matches. Built once per search."""

    def __init__(self, terms: Terms, query: Query) -> None:
        analyzer = terms.analyzer
        self._loose = {analyzer.term(form) for form in query.loose if terms.counts(form)}
        self._phrases = [[analyzer.term(form) for form in phrase] for phrase in query.phrases]

        def analyse(piece: str) -> list[tuple[int, int, str, bool]]:
            return [(w.start, w.end, analyzer.term(w.form), terms.counts(w.form)) for w in words(analyzer, piece)]

        self._analyse = lru_cache(maxsize=50_000)(analyse)

    def of(self, texts: Iterable[str]) -> Marked:
        """From whichever of these texts has most of the query close together; else the start of the first."""
        best: tuple[int, str, list[_Match], int] = -1, "", [], 0
        for text in texts:
            if line := " ".join(display_text(text).split()):
                matches = sorted(islice(self._matches(line), _MOST_MATCHES))
                variety, start = _richest(matches)
                if variety > best[0]:
                    best = variety, line, matches, start
        return _cut(*best[1:])

    def _matches(self, text: str) -> Iterator[_Match]:
        recent: deque[tuple[int, str]] = deque(maxlen=max(map(len, self._phrases), default=0))
        for piece in _PIECE.finditer(text):
            for start, end, term, counts in self._analyse(piece[0]):
                if counts and term in self._loose:
                    yield piece.start() + start, piece.start() + end, term
                if self._phrases:
                    recent.append((piece.start() + start, term))
                for phrase in self._phrases:
                    if term == phrase[-1] and [each for _, each in recent][-len(phrase) :] == phrase:
                        yield recent[-len(phrase)][0], piece.start() + end, " ".join(phrase)


def _richest(matches: list[_Match]) -> tuple[int, int]:
    """How many different things the best stretch matches, and where it starts."""
    stretches = (
        (len({what for _, end, what in matches[first:] if end - start <= LENGTH - _LEAD} | {own}), start)
        for first, (start, _, own) in enumerate(matches)
    )
    return max(stretches, key=lambda stretch: stretch[0], default=(0, 0))


def _cut(line: str, matches: list[_Match], first_match: int) -> Marked:
    start = max(min(first_match - _LEAD, len(line) - LENGTH), 0)
    if start:
        start = line.find(" ", start - 1, min(first_match, start + _LEAD)) + 1 or _whole_character(line, start)
    end = start + LENGTH
    if end < len(line):
        space = line.rfind(" ", end - _LEAD // 2, end + 1)
        end = space if space > 0 else _whole_character(line, end)
    lead = "… " if start else ""
    marks: list[Mark] = []
    for left, right, _ in matches:
        if left < end and right > start:
            left, right = max(left, start) - start + len(lead), min(right, end) - start + len(lead)
            if marks and left <= marks[-1].end:
                left, right = marks[-1].start, max(right, marks.pop().end)
            marks.append(Mark(left, right, 0))
    return Marked(lead + line[start:end] + (" …" if end < len(line) else ""), tuple(marks))


def _whole_character(line: str, position: int) -> int:
    """The next place that does not part a letter from its accents or vowel signs."""
    found = _CHARACTER_START.search(line, position, position + _LEAD)
    return found.start() if found else position
