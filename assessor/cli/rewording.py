"""Asking at a terminal whether replacing something changes its meaning."""

import sys
from collections.abc import Callable
from typing import Annotated

from typer import Option, confirm

from assessor.cli.console import Result, tell
from assessor.errors import ReplaceNeeded

MeaningChanged = Annotated[
    bool | None,
    Option("--meaning-changed/--same-meaning", help="Whether the answers to what is replaced become stale."),
]


def can_ask() -> bool:
    """A script is never kept waiting for an answer."""
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def ask_meaning(consequence: str) -> bool:
    tell(consequence)
    return confirm("Does the meaning change, so that the answers given so far are stale?", default=None, err=True)


def asking_meaning(add: Callable[..., Result], replace: bool, meaning_changed: bool | None) -> Result:
    """Run an import that takes these two keywords."""
    if replace and meaning_changed is None and can_ask():
        try:
            return add()
        except ReplaceNeeded as needed:
            if needed.asks_meaning:
                meaning_changed = ask_meaning(needed.consequence)
    return add(replace=replace, meaning_changed=meaning_changed)
