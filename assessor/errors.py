"""Everything that Assessor raises on purpose."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import Self

# One slash or a backslash too, because a URL that was taken for a path has lost the other.
_SECRET = re.compile(
    r"((?:postgres[\w+]*|https?):[/\\]+[^:/\s]*:).*(?=@)"
    r"|(password['\"]?\s*=\s*|'password': |[?&][\w-]*(?:key|token|secret)=).+",
    re.IGNORECASE,
)


def without_secrets(text: str) -> str:
    """For text that may quote a server's URL or connection options, as a traceback does."""
    return _SECRET.sub(r"\1\2***", text)


_FLAGS = {
    "format": "input-format",
    "grade_map": "map-grades",
    "picture_field": "field",
    "text_columns": "text-column",
    "rater_columns": "rater-column",
}


@dataclass(frozen=True)
class Option:
    """An option that a message means, by its name in Python: a field of `ReadOptions`, or a keyword argument."""

    name: str
    value: str = ""
    """The value to give it, where the message knows one."""

    def __str__(self) -> str:
        value = f'"{self.value}"' if re.search(r"[ #(|]", self.value) and '"' not in self.value else self.value
        return f"--{_FLAGS.get(self.name, self.name.replace('_', '-'))} {value}".rstrip()


class Message(str):
    """Text that names options. It reads as on the command line, and keeps its parts for front ends that differ.

    `+` keeps the parts; an f-string or `join` does not.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(each for part in parts for each in (part.parts if isinstance(part, Message) else [part]))
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    @property
    def options(self) -> list[Option]:
        return [part for part in self.parts if isinstance(part, Option)]

    def worded(self, name_of: Callable[[Option], str]) -> str:
        return "".join(name_of(part) if isinstance(part, Option) else part for part in self.parts)


class Remark(Message):
    """A note that only tells what was done. Any other note is a warning: something was left out, or may be wrong."""


def worded(note: str, name_of: Callable[[Option], str]) -> str:
    """With other names for its options. A remark stays one."""
    text = Message(note).worded(name_of)
    return Remark(text) if isinstance(note, Remark) else text


def sentences(*parts: str) -> Message:
    """Those that are not empty, with a space between them."""
    return Message(*[each for part in parts if part for each in (" ", part)][1:])


class AssessorError(Exception):
    """The root of all expected failures. Its message is fit to show as it is."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message)
        self.message = Message(message)
        # Only a traceback shows notes, and whoever reads one has written Python.
        for option in dict.fromkeys(Option(each.name) for each in self.message.options):
            self.add_note(f"In Python, {option} is {option.name}=.")


class InputError(AssessorError):
    """A file cannot be read as asked."""

    def __init__(self, file: str | PathLike[str], cause: str, remedy: str = "", *, line: int | None = None) -> None:
        self.file = str(file)
        self.cause = cause
        self.remedy = remedy
        self.line = line
        super().__init__(sentences(f"{self.file}:" if line is None else f"{self.file}, line {line}:", cause, remedy))

    def with_remedy(self, further: str) -> "InputError":
        return InputError(self.file, self.cause, sentences(self.remedy, further), line=self.line)


class ReplaceNeeded(AssessorError):
    """A known name or id arrived with other content. The same call with `replace=True` goes through."""

    def __init__(self, consequence: str, *, asks_meaning: bool = False) -> None:
        self.consequence = consequence
        self.asks_meaning = asks_meaning
        """Whether the call should also say if the meaning changes."""
        stale = Message("If the meaning changes, add ", Option("meaning_changed"), ", which marks the answers stale.")
        go_ahead = Message("Use ", Option("replace"), " to go ahead.")
        super().__init__(sentences(consequence, go_ahead, stale if asks_meaning else ""))


class StorageError(AssessorError):
    """The disk or the server refused: full, read-only, locked, damaged or out of reach. Nothing was changed."""


class Damaged(StorageError):
    """What is stored is not what was written."""

    def __init__(self, location: object, cause: str = "is damaged. Restore it from a backup.") -> None:
        self.location = str(location)
        self.cause = cause
        super().__init__(f"{location} {cause}")


class Cancelled(AssessorError):
    """Raised by a progress callback to stop the work. Nothing was changed."""

    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")


class ConnectionLost(StorageError):
    """The server went away, perhaps in the middle of a commit. Repeating an answer at the desk is safe."""


class ServiceError(AssessorError):
    """A search engine or a model's endpoint is out of reach, refused, or gave an answer that is of no use."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class LoginNeeded(ServiceError):
    """The service wants a login, or refused the one given."""

    user = ""
    """Whose password is wanted, if that is known."""


class PictureError(AssessorError):
    """A picture cannot be had. The message names no picture, so that those with one cause can be counted together."""
