"""Walking through JSON of any size, with the line of each value."""

import codecs
import json
import re
from collections.abc import Iterator

from assessor.errors import InputError
from assessor.formats.io import source
from assessor.formats.io.source import InputFile

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
DECODER = json.JSONDecoder()
_MARGIN = 64
"""A value that ends this near the end of the text read so far may be a number cut short."""


def invalid(file: InputFile, error: Exception, line: int) -> InputError:
    detail = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "too deep or too large"
    return file.error(f"This is not valid JSON ({detail}).", "Mend it, or check that the file is complete.", line)


class Cursor:
    """Walks through JSON while holding little more than one value of it."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.line = 1
        self._chunks = file.utf8_chunks()
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._text = ""
        self._at = 0

    def _read_more(self) -> bool:
        chunk = next(self._chunks, None)
        self._text, self._at = self._text[self._at :], 0
        try:
            self._text += self._decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeDecodeError as error:
            lines = self._text.count("\n") + error.object.count(b"\n", 0, error.start)
            raise self.file.undecodable(self.line + lines) from None
        return chunk is not None

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._move(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def unexpected(self, expected: str) -> InputError:
        return invalid(self.file, json.JSONDecodeError(f"Expecting {expected}", "", 0), self.line)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self.unexpected(f"'{character}'")
        self._at += 1
        self.peek()

    def value(self) -> object:
        more = True
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
                if not more or end + _MARGIN < len(self._text):
                    self._move(end)
                    return value
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos + _MARGIN > len(self._text)
                if not (more and cut_short):
                    raise invalid(self.file, error, self.line + self._text.count("\n", self._at, error.pos)) from None
            except (ValueError, RecursionError) as error:
                raise invalid(self.file, error, self.line) from None
            if len(self._text) - self._at > source.MAX_RECORD:
                raise self.file.too_long(self.line)
            # Each try parses from the value's start, so the text is doubled between tries.
            enough = min(2 * (len(self._text) - self._at), source.MAX_RECORD)
            while (more := self._read_more()) and len(self._text) <= enough:
                pass

    def items(self, brackets: str) -> Iterator[None]:
        """Stops before each item of an array or object, which the caller then reads."""
        self._take(brackets[0])
        if self.peek() != brackets[1]:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(brackets[1])

    def names(self) -> Iterator[str]:
        for _ in self.items("{}"):
            if self.peek() != '"':
                raise self.unexpected("a name in double quotes")
            key = str(self.value())
            self._take(":")
            yield key
