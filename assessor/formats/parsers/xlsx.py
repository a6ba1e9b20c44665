"""Excel workbooks. openpyxl is slow to import, so it loads only when one is read."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any

from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import Header, header_for
from assessor.formats.io import source
from assessor.formats.io.source import MAX_UNPACKED, MB, InputFile
from assessor.formats.tables import HEADER_SEARCH, Dialect, Row, Table, headed_table, header_index
from assessor.model import examples

_BATCH = 1000
_SAMPLE = 50
_NEAR_COLUMNS = 256
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-Fa-f]|005[Ff])_")
_MAX_PACKING = 100
"""XML is slow to parse, and that of a real workbook is packed to no less than a fiftieth."""


def is_workbook(file: InputFile) -> bool:
    return file.start.startswith(b"PK\x03\x04") and (file.suffix in (".xlsx", ".xlsm") or b"xl/" in file.start)


def table(file: InputFile, notes: list[str]) -> Table:
    return headed_table(file, _rows(file, header_for(file.kind, file.options), notes), Dialect(), notes)


def _rows(file: InputFile, header: Header, notes: list[str]) -> Iterator[Row]:
    """The rows of the first sheet that has the columns needed, or else of the first that has any rows."""
    import openpyxl

    with file.seekable() as stream, file.parsing("workbook"):
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                cause = f"The workbook unpacks to more than the limit of {MAX_UNPACKED // MB:,} MB."
                raise file.error(cause, "Save it as CSV.")
            for part in archive.infolist():
                if part.file_size > 8 * MB + _MAX_PACKING * part.compress_size:
                    raise file.too_repetitive()
                if part.file_size > source.MAX_RECORD:
                    _check_cell_sizes(file, archive, part)
        # openpyxl warns of styles and extensions that it would drop on saving, which does not concern a reader.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as workbook:
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]

            def fitness(sheet: Any) -> tuple[bool, bool]:
                first = [cells for _, cells in islice(_sheet_rows(file, sheet), HEADER_SEARCH)]
                return header_index(first, header) is not None, bool(first)

            fits = {sheet.title: fitness(sheet) for sheet in sheets}
            chosen = max(fits, key=fits.__getitem__)
            if others := [quoted(title) for title, (headed, _) in fits.items() if headed and title != chosen]:
                notes.append(f"{file.name}: only the sheet {quoted(chosen)} was read, and not {examples(others)}.")
            for number, cells in _sheet_rows(file, workbook[chosen]):
                if number % _BATCH == 0:
                    file.watcher.advance(stream.tell())
                yield number, cells


def _check_cell_sizes(file: InputFile, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """openpyxl holds a cell whole, however large, so the text between tags is measured first."""
    with archive.open(part) as content:
        length = 0
        while chunk := content.read(source.MAX_RECORD // 64):
            length = len(chunk) - chunk.rfind(b"<") if b"<" in chunk else length + len(chunk)
            if length > source.MAX_RECORD:
                raise file.too_long(None)


def _sheet_rows(file: InputFile, sheet: Any) -> Iterator[Row]:
    """Far to the right, only the columns that the first rows use are taken, so that a stray cell costs nothing."""
    rows = _filled_rows(file, sheet)
    first = list(islice(rows, _SAMPLE))
    used = {column for _, cells in first for column in cells}
    near = max((column for column in used if column <= _NEAR_COLUMNS), default=0)
    columns = sorted(used.union(range(1, near + 1)))
    places = {column: place for place, column in enumerate(columns)}
    for number, cells in chain(first, rows):
        row = [""] * len(columns)
        for column in cells.keys() & places.keys():
            row[places[column]] = cells[column]
        if any(map(str.strip, row)):
            yield number, row


def _filled_rows(file: InputFile, sheet: Any) -> Iterator[tuple[int, dict[int, str]]]:
    """openpyxl's own rows are padded to their last cell, even an empty one, so its parser is asked directly."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import WorkSheetParser

    book, on_disk, count, size = sheet.parent, file.path.stat().st_size, 0, 0
    dates = {"epoch": book.epoch, "date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
    with sheet._get_source() as content:
        for number, row in WorkSheetParser(content, sheet._shared_strings, data_only=True, **dates).parse():
            cells = {cell["column"]: _shown(ReadOnlyCell(sheet, **cell)) for cell in row if cell["value"] is not None}
            file.check_record_size(cells.values(), number)
            count, size = count + len(row) + 1, size + sum(map(len, cells.values()))
            file.check_expansion(size, count, on_disk)
            if any(map(str.strip, cells.values())):
                yield number, cells


def _shown(cell: Any) -> str:
    """The number 7 in the format `000` is the id `007` to whoever looks at the sheet."""
    text = cell_text(cell.value)
    if "_x00" in text:
        text = re.sub(r"\r\n?", "\n", _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), text))
    return text.zfill(len(cell.number_format)) if text.isdigit() and set(cell.number_format) == {"0"} else text
