"""Where words begin and end. In scripts that are written without spaces, each character is a token."""

from collections.abc import Iterator

import regex

from assessor.text.stop_words import CHINESE_PARTICLES, UNSPACED_STOP_WORDS

HYPHENS = "-\u2010\u2011"
APOSTROPHES = "'’ʼ"

_HAN = r"\p{Han}"
_HIRAGANA = r"\p{Hiragana}"
_KATAKANA = r"\p{Katakana}ーｰ"
# Korean has spaces, but joins its particles to the word.
_HANGUL = r"\p{Hangul}"
_ALPHABETS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = rf"[[{_HAN}{_HIRAGANA}{_KATAKANA}{_HANGUL}{_ALPHABETS}]&&[\p{{L}}\p{{Nl}}]]"
_LETTER = rf"[[\p{{L}}\p{{Nd}}\p{{Nl}}]--{_UNSPACED}]"
_INSIDE = rf"[a-zA-Z{_LETTER}\p{{M}}₀-₉\u00ad\u200c\u200d\u2060]"
_STRETCH = rf"{_LETTER}[a-z]*+{_INSIDE}*+(?:(?<=\d)\.\d{_INSIDE}*+){{0,5}}+"

DOTTED = regex.compile(rf"\p{{LC}}(?:\.\p{{LC}}(?!{_INSIDE})){{1,20}}+\.?", regex.V1)
"""I.B.M. and e.g."""

_JOINT = rf"[\{HYPHENS}{APOSTROPHES}]|(?<=\p{{Lu}})&(?=\p{{Lu}})"
_NUMBER = rf"\d{{1,3}}+(?:[,.\u00a0\u2009\u202f٬]\d{{3}}(?!\d)){{1,20}}+(?:[.,]\d)?{_INSIDE}*+"
_SIGN = r"(?<=\p{L})\+\+|(?<=\b\p{L})[#♯]"
_COMMON = r"[a-zA-Z]++(?=[ ,\n])|[\u4e00-\u9fff](?=[\u4e00-\u9fff])"
"""Shortcuts for the most frequent tokens. The full pattern gives the same result."""
# Repeats are bounded because the engine keeps state for each one.
TOKEN = regex.compile(
    rf"{_COMMON}|(?=\w)(?:(?:{DOTTED.pattern}|{_NUMBER}|{_STRETCH})(?:(?:{_JOINT})(?:{_NUMBER}|{_STRETCH})){{0,20}}+(?:{_SIGN})?"
    rf"|(?={_UNSPACED})\X)",
    regex.V1,
)

_UNSPACED_RUN = regex.compile(rf"(?:(?={_UNSPACED})\X)+", regex.V1)
_UNSPACED_STOP = regex.compile("|".join(sorted(UNSPACED_STOP_WORDS.split(), key=len, reverse=True)))
_PARTICLE = regex.compile(rf"(?<={_HAN}{{2}}|^)[{CHINESE_PARTICLES}](?={_HAN}{{2}})|(?<={_HAN}{{2}})[的是吗嗎]$")
_PIECE_LENGTHS = (
    (regex.compile(rf"[{_HAN}{_HANGUL}]+"), 2),
    (regex.compile(rf"[{_KATAKANA}ﾞﾟ\u3099\u309a]{{2,}}"), 4),
    (regex.compile(rf"[{_ALPHABETS}]+"), 4),
)
# Shorter runs of hiragana are nearly always particles and endings.
_HIRAGANA_WORD = regex.compile(rf"^[{_HIRAGANA}]{{2,}}(?=[のとをはが]\P{{Hiragana}})|^[{_HIRAGANA}]{{3,}}")


def is_unspaced(token: str) -> bool:
    return _UNSPACED_RUN.match(token) is not None


def unspaced_pieces(title: str) -> Iterator[str]:
    """Short overlapping pieces of a title's Chinese, Japanese, Korean or Thai, which stand in for its words."""
    for run in _UNSPACED_RUN.findall(_PARTICLE.sub(" ", _UNSPACED_STOP.sub(" ", title))):
        yield from _HIRAGANA_WORD.findall(run)
        for script, length in _PIECE_LENGTHS:
            for stretch in script.findall(run):
                characters = regex.findall(r"\X", stretch)
                for start in range(max(1, len(characters) - length + 1)):
                    yield "".join(characters[start : start + length])
