"""Something for the organizer to do, and where it is done."""

from dataclasses import dataclass
from typing import Literal

Dialog = Literal[
    "topics",
    "documents",
    "document folder",
    "runs",
    "run folder",
    "qrels",
    "engine",
    "varied runs",
    "settings",
    "permissions",
    "model",
]


@dataclass(frozen=True)
class Link:
    """A button. It leads to a step of the sidebar and perhaps a tab there, or else opens a dialog on the spot."""

    text: str
    step: str = ""
    tab: str = ""
    dialog: Dialog | None = None
    model: str = ""
    """The one that is to go on judging."""


@dataclass(frozen=True)
class Task:
    title: str
    advice: str
    link: Link
    others: tuple[Link, ...] = ()
    """Other ways to go on."""
