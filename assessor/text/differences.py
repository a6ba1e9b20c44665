"""What differs between two texts, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

# Chinese and Japanese have no spaces, so there each character is compared.
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+\s*|\S\s*|\s+")
_CONTEXT_WORDS = 8
_MOST_WORDS = 1500
"""Comparing takes quadratic time, so a longer stretch is given as replaced whole."""


class Piece(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


def differences(old: str, new: str) -> list[Piece]:
    """In reading order. Of what was kept, only the words around a change."""
    stretches: list[tuple[list[str], list[str]]] = []
    # The last word of a text must match the same word in the middle of the other.
    for before, after in _compared(*((text + "\n").splitlines(keepends=True) for text in (old, new))):
        for pair in _compared(_WORD.findall("".join(before)), _WORD.findall("".join(after))):
            if stretches and _is_kept(*pair) and _is_kept(*stretches[-1]):
                stretches[-1][1].extend(pair[1])
                stretches[-1][0].extend(pair[0])
            else:
                stretches.append(pair)
    pieces = []
    for place, (before, after) in enumerate(stretches):
        if _is_kept(before, after):
            pieces.append(Piece("kept", _shortened(after, place == 0, place == len(stretches) - 1)))
        else:
            pieces += [Piece("removed", "".join(before)), Piece("added", "".join(after))]
    return [piece for piece in pieces if piece.text.strip()]


def _is_kept(old: list[str], new: list[str]) -> bool:
    return _bare(old) == _bare(new)


def _bare(parts: list[str]) -> list[str]:
    return [part.strip() for part in parts]


def _compared(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Stretches of both that are alike, and those between them."""
    a, b = _bare(old), _bare(new)
    start = _common(a, b)
    end = _common(a[start:][::-1], b[start:][::-1])
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    spans = [(0, len(a), 0, len(b))]
    if max(len(a), len(b)) <= _MOST_WORDS:
        spans = [each[1:] for each in SequenceMatcher(None, a, b, autojunk=False).get_opcodes()]
    found = [(old[start + i : start + j], new[start + k : start + m]) for i, j, k, m in spans]
    found = [(old[:start], new[:start]), *found, (old[len(old) - end :], new[len(new) - end :])]
    return (pair for pair in found if any(pair))


def _common(a: list[str], b: list[str]) -> int:
    """How many parts both begin with."""
    return next((place for place, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _shortened(words: list[str], is_first: bool, is_last: bool) -> str:
    if len(words) <= 3 * _CONTEXT_WORDS:
        return "".join(words)
    head, tail = [] if is_first else words[:_CONTEXT_WORDS], [] if is_last else words[-_CONTEXT_WORDS:]
    return "".join([*head, "… ", *tail])
