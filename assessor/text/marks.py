"""Where a topic's terms, and an assessor's own, stand in a document."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, compress, count

from assessor.text.analysis import Analyzer
from assessor.text.terms import Span, Word, part_spans, term_phrases, title_phrases
from assessor.text.tokens import APOSTROPHES, HYPHENS, TOKEN

_LONGEST_WORD = 200
_LONGEST_GAP = 40
_LOOSE_PUNCTUATION = frozenset(f',"“”‘\u200b{HYPHENS}{APOSTROPHES}')
"""What may stand between a phrase's words, besides white space and the phrase's own punctuation."""

_Hits = tuple[tuple[int, int, int], ...]


@dataclass(frozen=True, slots=True)
class Mark:
    start: int
    end: int
    group: int
    """0 for the topic's terms; 1 and up for the assessor's own, in their order."""


@dataclass(frozen=True, slots=True)
class _Step:
    """One word of a phrase. A phrase's steps have consecutive numbers."""

    word: Word
    group: int
    first: bool
    last: bool


class Marker:
    """Built once per topic, and asked once per document or paragraph."""

    def __init__(self, analyzer: Analyzer, title: str, own_terms: Sequence[str] = ()) -> None:
        self._analyzer = analyzer
        groups = [title_phrases(analyzer, title), *(term_phrases(analyzer, term) for term in own_terms)]
        self._steps = [
            _Step(word, group, first=place == 0, last=place == len(phrase) - 1)
            for group, phrases in enumerate(groups)
            for phrase in phrases
            for place, word in enumerate(phrase)
        ]
        self._steps_by_key: dict[str, list[int]] = defaultdict(list)
        for number, step in enumerate(self._steps):
            for key in step.word.keys:
                self._steps_by_key[key].append(number)
        self._hits = lru_cache(maxsize=100_000)(self._look_up)
        self._known_piece = lru_cache(maxsize=100_000)(self._hits_in_piece)
        self._known_text = lru_cache(maxsize=16)(self._marks_in)

    def find(self, text: str) -> list[Mark]:
        """Sorted marks that do not overlap. Own terms win over the topic's, and earlier ones over later ones."""
        return list(self._known_text(text))

    def _marks_in(self, text: str) -> list[Mark]:
        return _flatten(list(self._matches(text)))

    def _matches(self, text: str) -> Iterator[Mark]:
        reached: dict[int, Span] = {}
        for offset, hits in self._pieces_with_hits(text):
            for part_start, part_end, number in hits:
                start, end = offset + part_start, offset + part_end
                step = self._steps[number]
                if not step.first:
                    before = reached.get(number - 1)
                    if before is None or not _adjoins(text, before[1], start, step.word):
                        continue
                    start = before[0]
                if step.last:
                    yield Mark(start, end, step.group)
                else:
                    reached[number] = start, end

    def _pieces_with_hits(self, text: str) -> Iterator[tuple[int, _Hits]]:
        """No token has a space or a line end. Splitting at those is far quicker than the pattern, and pieces recur."""
        pieces = text.replace("\n", " ").split(" ")
        is_short = max(map(len, pieces)) <= _LONGEST_WORD
        hits = list(map(self._known_piece if is_short else self._hits_in_piece, pieces))
        lengths = list(accumulate(map(len, pieces), initial=0))
        return ((lengths[place] + place, hits[place]) for place in compress(count(), hits))

    def _hits_in_piece(self, piece: str) -> _Hits:
        return tuple(
            (token.start() + start, token.start() + end, number)
            for token in TOKEN.finditer(piece)
            for start, end, number in self._hits(token[0])
        )

    def _look_up(self, token: str) -> _Hits:
        """The steps that a token or a part of it matches, each after its span in the token."""
        spans = [(0, len(token))]
        if not token.isalpha():
            spans += [span for span in part_spans(self._analyzer, token) if span != spans[0]]
        hits: list[tuple[int, int, int]] = []
        for start, end in spans:
            if end - start <= _LONGEST_WORD:
                keys = self._analyzer.keys(token[start:end])
                numbers = {number for key in keys for number in self._steps_by_key.get(key, ())}
                # Later steps go first, so that a word that a phrase repeats continues it before restarting it.
                hits += [(start, end, number) for number in sorted(numbers, reverse=True)]
        return tuple(hits)


def _adjoins(text: str, end: int, start: int, word: Word) -> bool:
    return 0 <= start - end <= _LONGEST_GAP and all(
        character.isspace() or character in _LOOSE_PUNCTUATION or character in word.punctuation
        for character in text[end:start]
    )


def _flatten(matches: list[Mark]) -> list[Mark]:
    """Give each character to the strongest group that covers it."""
    edges = sorted([(m.start, 1, m.group) for m in matches] + [(m.end, -1, m.group) for m in matches])
    marks: list[Mark] = []
    covering: Counter[int] = Counter()
    start = 0
    for position, change, group in edges:
        if covering and position > start:
            strongest = min(covering.keys() - {0}, default=0)
            if marks and marks[-1].end == start and marks[-1].group == strongest:
                start = marks.pop().start
            marks.append(Mark(start, position, strongest))
        start = position
        covering[group] += change
        if not covering[group]:
            del covering[group]
    return marks


def utf16_marks(text: str, marks: Sequence[Mark]) -> list[Mark]:
    """The sorted `marks` with positions as Qt counts them, where an emoji takes two."""
    if text.isascii():
        return list(marks)
    converted = []
    offset = position = 0
    for mark in marks:
        start = position + _utf16_length(text[offset : mark.start])
        offset, position = mark.end, start + _utf16_length(text[mark.start : mark.end])
        converted.append(Mark(start, position, mark.group))
    return converted


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
