"""What to look for: a title or an assessor's own term, as phrases of one or more words."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from assessor.text.analysis import Analyzer
from assessor.text.tokens import APOSTROPHES, HYPHENS, TOKEN, is_unspaced, unspaced_pieces

Span = tuple[int, int]

_PART = regex.compile(rf"[^\{HYPHENS}]+")
_ELIDED_PART = regex.compile(rf"[^\{HYPHENS}{APOSTROPHES}]+")


@dataclass(frozen=True)
class Word:
    keys: frozenset[str]
    punctuation: frozenset[str]
    """The characters between this word and the one before it."""


Phrase = tuple[Word, ...]


def part_spans(analyzer: Analyzer, token: str) -> list[Span]:
    """The words in a compound. Outside English an apostrophe joins words too: l'eau, İzmir'de."""
    return [part.span() for part in (_PART if analyzer.language == "en" else _ELIDED_PART).finditer(token)]


def term_phrases(analyzer: Analyzer, term: str, *, shouted: bool = False) -> set[Phrase]:
    """All of a term's words in order, its compounds both closed up and taken apart."""
    tokens = list(TOKEN.finditer(term))
    whole = [token.span() for token in tokens]
    apart = [(t.start() + start, t.start() + end) for t in tokens for start, end in part_spans(analyzer, t[0])]
    return {tuple(_words(analyzer, term, spans, shouted)) for spans in (whole, apart) if spans}


def title_phrases(analyzer: Analyzer, title: str) -> set[Phrase]:
    """Each of a title's terms; or the title as one phrase, if it has only stop words."""
    tokens = TOKEN.findall(title)
    shouted = title.isupper() and (len(tokens) > 3 or any(token.isalpha() and len(token) > 5 for token in tokens))
    terms = [*_content_words(analyzer, tokens, shouted), *unspaced_pieces(title)] or [title]
    return {phrase for term in terms for phrase in term_phrases(analyzer, term, shouted=shouted)}


def _content_words(analyzer: Analyzer, tokens: list[str], shouted: bool) -> Iterator[str]:
    def carries_meaning(word: str) -> bool:
        return not analyzer.is_stop_word(word) or _is_acronym(analyzer, word, shouted)

    previous = ""
    for token in tokens:
        if is_unspaced(token):
            continue
        if carries_meaning(token):
            yield token
            parts = (token[start:end] for start, end in part_spans(analyzer, token))
            # The e of e-mail and the 19 of COVID-19 mean nothing alone.
            yield from (p for p in parts if carries_meaning(p) and (len(p) > 2 or analyzer.is_acronym(p)))
        elif previous and len(token) == 1 and token.isupper():
            yield f"{previous} {token}"  # vitamin A, World War I
        previous = token if carries_meaning(token) else ""


def _is_acronym(analyzer: Analyzer, word: str, shouted: bool) -> bool:
    if shouted and ((word.isalpha() and len(word) > 2) or analyzer.is_stop_word(word)):
        return False
    return analyzer.is_acronym(word)


def _words(analyzer: Analyzer, term: str, spans: list[Span], shouted: bool) -> Iterator[Word]:
    previous_end = spans[0][0]
    for start, end in spans:
        word = term[start:end]
        keys = analyzer.acronym_keys(word) if _is_acronym(analyzer, word, shouted) else analyzer.keys(word)
        yield Word(keys, frozenset(term[previous_end:start]))
        previous_end = end
