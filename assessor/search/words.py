"""The words that documents and queries are indexed, searched and marked by."""

from collections.abc import Iterator
from typing import NamedTuple

from assessor.text.analysis import Analyzer
from assessor.text.terms import part_spans
from assessor.text.tokens import TOKEN, is_unspaced

_LONGEST_FORM = 200


class Word(NamedTuple):
    start: int
    end: int
    form: str
    is_character: bool = False
    """One character of a script without spaces."""


def words(analyzer: Analyzer, text: str) -> Iterator[Word]:
    """Compounds are taken apart. A script without spaces gives each character and, between two, their pair."""
    before: Word | None = None
    for match in TOKEN.finditer(text):
        token, (start, end) = match[0], match.span()
        if not token.isascii() and is_unspaced(token):
            character = Word(start, end, analyzer.form(token), True)
            if before and before.end == start:
                yield Word(before.start, end, before.form + character.form)
            yield (before := character)
        else:
            for first, last in [(0, len(token))] if token.isalpha() else part_spans(analyzer, token):
                if form := analyzer.form(token[first:last][:_LONGEST_FORM]):
                    yield Word(start + first, start + last, form)
