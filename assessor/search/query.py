"""What is searched for."""

from dataclasses import dataclass

import regex

from assessor.search.words import Word, words
from assessor.text.analysis import Analyzer

# A mark within a word opens nothing: it stands for inches, or for a Hebrew abbreviation.
_PHRASE = regex.compile(r'(?:(?<![\d\p{Hebrew}])"|[“„«「『＂])([^"“”„«»「」『』＂]*)["“”»」』＂]')
_HAN = regex.compile(r"\p{Han}")


@dataclass(frozen=True)
class Query:
    forms: tuple[str, ...]
    """Those that count towards the score."""
    phrases: tuple[tuple[str, ...], ...] = ()
    """A document must have each of these, word for word."""
    loose: tuple[str, ...] = ()
    """The forms that stand outside the phrases."""

    @classmethod
    def plain(cls, analyzer: Analyzer, text: str) -> "Query":
        """Quotation marks mean nothing here, as in a topic."""
        forms = _asked_for(list(words(analyzer, text)))
        return cls(forms, loose=forms)

    @classmethod
    def parse(cls, analyzer: Analyzer, text: str) -> "Query":
        """What stands between quotation marks is a phrase."""
        pieces = [list(words(analyzer, piece)) for piece in _PHRASE.split(text)]
        return cls(
            tuple(form for piece in pieces for form in _asked_for(piece)),
            tuple(tuple(word.form for word in piece) for piece in pieces[1::2] if piece),
            tuple(form for piece in pieces[::2] for form in _asked_for(piece)),
        )


def _asked_for(found: list[Word]) -> tuple[str, ...]:
    """Pairs stand for their characters, except for a Chinese character that is a word between kana."""

    def is_word(place: int) -> bool:
        word = found[place]
        beside = found[max(place - 2, 0) : place + 3]
        touching = [each for each in beside if each.is_character and (each.end == word.start or each.start == word.end)]
        return not touching or (bool(_HAN.match(word.form)) and not any(_HAN.match(each.form) for each in touching))

    return tuple(word.form for place, word in enumerate(found) if not word.is_character or is_word(place))
