"""What was read in a corpus without fault, but perhaps not as the user meant."""

from collections.abc import Iterator, Sequence

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import DOCUMENT_IDS, PRODUCT_IDS, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.options import Source
from assessor.formats.registry import Format
from assessor.formats.tables import Table
from assessor.model import Document, counted, examples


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

    def see(self, file: InputFile, format: Format, document: Document) -> None:
        self._first_of_format.setdefault(format.name, (format, file))
        # The HTML parser does not refuse undecodable bytes: it replaces them.
        if format.web_pages and ("\ufffd" in document.text or "\ufffd" in document.title):
            self._garbled.append(document.id)

    def notes(self, sources: Sequence[Source]) -> Iterator[str]:
        firsts = self._first_of_format.values()
        in_folders = {format: file for format, file in firsts if file.folder}
        if any(format.is_last_resort for format in in_folders) and not all(format.whole_file for format in in_folders):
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
        if self._garbled:
            yield (
                Message(
                    f"{counted(len(self._garbled), 'document')} with undecodable characters, shown as �: "
                    f"{examples(self._garbled)}. If the pages have one encoding, name it with ",
                    Option("encoding"),
                    ".",
                )
            )
