"""What a key press means, whatever the keyboard's layout."""

import sys

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent

_Modifier = Qt.KeyboardModifier
_CHORD = _Modifier.ControlModifier | _Modifier.AltModifier | _Modifier.MetaModifier

# The US keyboard, by PC scan code and by macOS virtual key code.
_PC_KEYS = "  1234567890    QWERTYUIOP    ASDFGHJKL     ZXCVBNM"
_MAC_KEYS = "ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM"
_X11_OFFSET = 8


def typed_digit(event: QKeyEvent, *, minus: bool = False) -> str:
    """The digit, or with `minus` the sign, that a key stands for; empty for any other key.

    The top row counts without Shift too where, as on French and Czech keyboards, it would type letters.
    """
    if event.modifiers() & _CHORD:
        return ""
    key = event.key()
    if key <= sys.maxunicode and chr(key).isdecimal():
        return str(int(chr(key)))
    if minus and key == Qt.Key.Key_Minus:
        return "-"
    place = _us_key(event)
    return place if place.isdigit() and not event.modifiers() & _Modifier.ShiftModifier else ""


def combination(event: QKeyEvent) -> QKeyCombination:
    """The key as actions.py writes it: with Latin letters, and without the Shift that a symbol needs."""
    key, modifiers = event.key(), event.modifiers() & (_CHORD | _Modifier.ShiftModifier)
    if Qt.Key.Key_AsciiTilde < key <= sys.maxunicode and _us_key(event).isalnum():
        key = ord(_us_key(event))
    if Qt.Key.Key_Space < key <= Qt.Key.Key_AsciiTilde and not chr(key).isalpha():
        modifiers &= _CHORD
    return QKeyCombination(modifiers, Qt.Key.Key_Enter if key == Qt.Key.Key_Return else Qt.Key(key))


def letter_in_place(event: QKeyEvent) -> QKeyCombination:
    """For a key that types a symbol where a US keyboard has a letter, as W does in Hebrew: that letter."""
    place, typed = _us_key(event), combination(event)
    is_symbol = Qt.Key.Key_Space < event.key() <= Qt.Key.Key_AsciiTilde and not chr(event.key()).isalnum()
    return QKeyCombination(typed.keyboardModifiers(), Qt.Key(ord(place))) if is_symbol and place.isalpha() else typed


def _us_key(event: QKeyEvent) -> str:
    """What a US keyboard has in the place of this key."""
    platform = QGuiApplication.platformName()
    if platform == "cocoa":
        keys, code = _MAC_KEYS, event.nativeVirtualKey()
    else:
        keys, code = _PC_KEYS, event.nativeScanCode() - (0 if platform == "windows" else _X11_OFFSET)
    return keys[code] if 0 <= code < len(keys) else " "
