"""Fonts for names in scripts that matplotlib's own font lacks, which it would draw as boxes."""

from collections.abc import Iterable
from functools import cache

from matplotlib.font_manager import FontProperties, fontManager, get_font

_DEFAULT = "sans-serif"


def families_for(texts: Iterable[str]) -> list[str]:
    """The default family, and then as many of the installed ones as these texts need."""
    missing = {ord(sign) for text in texts if not text.isascii() for sign in text if sign.isprintable()}
    families = [_DEFAULT]
    if not missing or not (missing := missing - _characters(_DEFAULT)):
        return families
    for family in _installed():
        if found := missing & _characters(family):
            families.append(family)
            if not (missing := missing - found):
                break
    return families


def _installed() -> list[str]:
    """Sans-serif ones first, to match the rest of a chart. Last Resort has every character, as a box."""
    regular = {font.name for font in fontManager.ttflist if font.weight == 400 and font.style == "normal"}
    usable = (name for name in regular if "lastresort" not in name.lower().replace(" ", ""))
    return sorted(usable, key=lambda name: ("Sans" not in name, len(name), name))


@cache
def _characters(family: str) -> frozenset[int]:
    try:
        return frozenset(get_font(fontManager.findfont(FontProperties(family=[family]))).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()
