"""Rows from Excel workbooks and Parquet files. Their libraries are slow to import, so each loads when needed."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any, BinaryIO

from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import Header
from assessor.formats.io import source
from assessor.formats.io.source import MB, InputFile
from assessor.formats.parsers.delimited import HEADER_SEARCH, Row, header_index
from assessor.formats.parsers.json_records import Record, flat_record
from assessor.model import examples

MAX_UNPACKED = 1000 * MB
_BATCH = 1000
_SHEET_ROWS = 1 << 20


def _seekable(file: InputFile) -> BinaryIO:
    """Both formats are read from the end, so a compressed one is unpacked in memory."""
    with file.open() as raw:
        packed = raw.read(4) != file.start[:4]
    if not packed:
        return file.open()
    file.check_size(MAX_UNPACKED)
    return io.BytesIO(b"".join(file.chunks()))


def _checked(file: InputFile, cells: list[str], row: int) -> list[str]:
    if sum(map(len, cells)) > source.MAX_RECORD:
        raise file.too_long(row)
    return cells


def workbook_rows(file: InputFile, header: Header, notes: list[str]) -> Iterator[Row]:
    """The rows of the first sheet that has the columns needed, or else of the first that has any rows."""
    import openpyxl

    with _seekable(file) as stream, file.parsing("workbook"):
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                cause = f"The workbook unpacks to more than the limit of {MAX_UNPACKED // MB:,} MB."
                raise file.error(cause, "Save it as CSV.")
            for part in archive.infolist():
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
                notes.append(f"{file.path.name}: only the sheet {quoted(chosen)} was read, and not {examples(others)}.")
            for number, cells in _sheet_rows(file, workbook[chosen]):
                if number % _BATCH == 0:
                    file.advance(stream.tell())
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
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    for number, row in enumerate(islice(sheet.iter_rows(), _SHEET_ROWS), 1):
        cells = [_shown(cell) for cell in row]
        if any(map(str.strip, cells)):
            yield number, _checked(file, cells, number)


def _shown(cell: Any) -> str:
    """The number 7 in the format `000` is the id `007` to whoever looks at the sheet."""
    text = cell_text(cell.value)
    return text.zfill(len(cell.number_format)) if text.isdigit() and set(cell.number_format) == {"0"} else text


def parquet_records(file: InputFile) -> Iterator[Record]:
    import pyarrow.parquet as pq

    with _seekable(file) as stream, file.parsing("Parquet file"):
        parquet = pq.ParquetFile(stream, buffer_size=MB, pre_buffer=False)
        for group in map(parquet.metadata.row_group, range(parquet.num_row_groups)):
            if group.total_byte_size > source.MAX_RECORD * max(group.num_rows, 1):
                raise file.too_long(None)
        size, done = file.path.stat().st_size, 0
        for batch in parquet.iter_batches(_BATCH, use_threads=False):
            for values in batch.to_pylist():
                done += 1
                values.pop("__index_level_0__", None)  # pandas' row numbers
                record = flat_record(values)
                _checked(file, list(record.values()), done)
                yield done, record
            file.advance(size * done // max(parquet.metadata.num_rows, 1))
