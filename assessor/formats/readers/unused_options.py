"""Refusing an option that has no effect on the topics or documents that were given."""

from dataclasses import fields

from assessor.errors import Message, Option
from assessor.formats.io.source import InputFile
from assessor.formats.options import ReadOptions
from assessor.formats.registry import Format

_COLUMNS = ("id_column", "title_column", "text_columns")
_OF_KIND = {"topics": ("replace_prefix", "number_by_position", "merge_repeats"), "documents": ("skip_broken",)}


class UnusedOptions:
    """Of several files, one that takes an option is enough."""

    def __init__(self, options: ReadOptions) -> None:
        self._unused = [each.name for each in fields(options) if getattr(options, each.name)]
        self._first: tuple[InputFile, Format] | None = None

    def see(self, file: InputFile, format: Format) -> None:
        used = {"format", *_OF_KIND[file.kind]}
        if not format.gives_documents:
            used.update(_COLUMNS)
        elif format.name == "warc" and (file.options.id_column or "").lower() == "url":
            used.add("id_column")
        if file.options.encoding and (format.web_pages or not format.binary):
            used.add("encoding")
        self._unused = [name for name in self._unused if name not in used]
        self._first = self._first or (file, format)

    def refuse(self) -> None:
        if self._unused and self._first:
            (file, format), name = self._first, self._unused[0]
            cause = Message(Option(name), f" has no effect on {file.kind} in the format {format.name}.")
            by_url = (
                Message(" Only ", Option(name, "url"), " has.") if (format.name, name) == ("warc", "id_column") else ""
            )
            raise file.error(cause + by_url, "Leave it out.")
