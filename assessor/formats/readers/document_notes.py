"""What was read in a corpus without fault, but perhaps not as the user meant."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import DOCUMENT_IDS, PRODUCT_IDS, UNNAMED, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.options import Source
from assessor.formats.registry import Format
from assessor.formats.tables import Table
from assessor.model import Document, counted, examples, picture_of

_SAMPLE = 200


def column_notes(file: InputFile, table: Table) -> Iterator[str]:
    """They do not name the file, so that a corpus in a thousand files gets each once."""
    used = table.roles.values()
    rivals = [name for name in table.columns if name not in used and plain_name(name) in (*DOCUMENT_IDS, *PRODUCT_IDS)]
    if rivals and not file.options.id_column:
        yield (
            Message(
                f"The ids are those in {quoted(table.roles['id'])}. "
                f"If the runs use {' or '.join(map(quoted, rivals))}, name that with ",
                Option("id_column"),
                ".",
            )
        )
    if table.roles["id"] == UNNAMED and not file.options.id_column:
        yield Message(
            "The ids are those in the first column, which has no name. To take another, use ", Option("id_column"), "."
        )
    if len(table.roles) == 1:
        yield (
            Message(
                "No column is read as a title or text, so assessors would see nothing. Name some with ",
                Option("text_columns"),
                ", or choose the fields that they see on the Collection page.",
            )
        )


class Remarks:
    def __init__(self) -> None:
        self._first_of_format: dict[str, tuple[Format, InputFile]] = {}
        self._garbled: list[str] = []
        self.roles: Mapping[str, str] = {}
        """Those of the table that is being read."""
        self._count = self._without_text = self._titles_longer = 0
        self._words: Counter[str] = Counter()
        """How many spaces each field has in the first documents that have no text."""

    def see(self, file: InputFile, format: Format, document: Document) -> None:
        self._first_of_format.setdefault(format.name, (format, file))
        # As in a browser, a page's undecodable bytes are replaced, not refused.
        if format.web_pages and ("\ufffd" in document.text or "\ufffd" in document.title):
            self._garbled.append(document.id)
        self._count += 1
        if not document.text and (document.title or document.fields) and not picture_of(document):
            self._without_text += 1
            if self._without_text <= _SAMPLE and not format.gives_documents:
                self._words.update({name: cell.count(" ") for name, cell in document.fields.items()})
        elif len(document.title) > 2 * len(document.text) and not format.gives_documents:
            self._titles_longer += not file.options.title_column

    def _text_notes(self) -> Iterator[str]:
        # A table with neither a title nor a text has been remarked on already.
        if 2 * self._without_text > self._count and len(self.roles) != 1:
            note = Message(f"No text was found for {self._without_text:,} of {counted(self._count, 'document')}.")
            for wordiest, _ in (+self._words).most_common(1):
                note += Message(f" If it is in {quoted(wordiest)}, use ", Option("text_columns", wordiest), ".")
            yield note
        if 2 * self._titles_longer > self._count and self.roles.keys() >= {"title", "text"}:
            yield Message(
                "Most titles are far longer than their texts. If the two are the wrong way round, use ",
                Option("title_column", self.roles["text"]),
                " and ",
                Option("text_columns", self.roles["title"]),
                ".",
            )

    def notes(self, sources: Sequence[Source]) -> Iterator[str]:
        firsts = self._first_of_format.values()
        in_folders = {format: file for format, file in firsts if file.folder}
        if len({format.whole_file for format in in_folders}) > 1:
            ways = ", ".join(f"{file.name} as {format.name}" for format, file in in_folders.items())
            yield Message(
                f"The files were read in several formats: {ways}. If they have only one, name it with ",
                Option("format"),
                ".",
            )
        if len(sources) == 1 and any(format.is_last_resort and not file.folder for format, file in firsts):
            yield Message(
                f"{sources[0]} was read as one document. If it holds several, name its format with ",
                Option("format"),
                ".",
            )
        yield from self._text_notes()
        if self._garbled:
            yield (
                Message(
                    f"{counted(len(self._garbled), 'document')} with undecodable characters, shown as �: "
                    f"{examples(self._garbled)}. If the pages have one encoding, name it with ",
                    Option("encoding"),
                    ".",
                )
            )
