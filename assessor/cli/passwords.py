"""Keeping a URL's password off standard error, where a usage error would repeat the argument."""

import io
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stderr

from assessor.errors import without_secrets


def hiding_passwords(arguments: Sequence[str]) -> AbstractContextManager[object]:
    if all(without_secrets(argument) == argument for argument in arguments):
        return nullcontext()
    return redirect_stderr(_Hiding())


class _Hiding(io.StringIO):
    def __init__(self) -> None:
        super().__init__()
        self._stream = sys.stderr

    def write(self, text: str) -> int:
        return self._stream.write(without_secrets(text))

    def flush(self) -> None:
        self._stream.flush()

    def isatty(self) -> bool:
        return self._stream.isatty()
