"""Everything that Assessor raises on purpose."""

import re
from os import PathLike

# One slash or a backslash too, because a URL that was taken for a path has lost the other.
_SECRET = re.compile(r"(postgres[\w+]*:[/\\]+[^:/\s]*:).*(?=@)|(password['\"]?\s*=\s*|'password': ).+", re.IGNORECASE)


def without_secrets(text: str) -> str:
    """For text that may quote a server's URL or connection options, as a traceback does."""
    return _SECRET.sub(r"\1\2***", text)


class AssessorError(Exception):
    """The root of all expected failures. Its message is fit to show as it is."""


class InputError(AssessorError):
    """A file cannot be read as asked."""

    def __init__(self, file: str | PathLike[str], cause: str, remedy: str = "", *, line: int | None = None) -> None:
        self.file = str(file)
        self.cause = cause
        self.remedy = remedy
        self.line = line
        place = self.file if line is None else f"{self.file}, line {line}"
        super().__init__(f"{place}: {cause} {remedy}".rstrip())


class ReplaceNeeded(AssessorError):
    """A known name or id arrived with other content. The same call with `replace=True` goes through."""

    def __init__(self, consequence: str) -> None:
        self.consequence = consequence
        super().__init__(f"{consequence} Use --replace to go ahead.")


class StorageError(AssessorError):
    """The disk or the server refused: full, read-only, locked, damaged or out of reach. Nothing was changed."""


class Cancelled(AssessorError):
    """Raised by a progress callback to stop the work. Nothing was changed."""

    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")


class ConnectionLost(StorageError):
    """The server went away, perhaps in the middle of a commit. Repeating an answer at the desk is safe."""
