"""Parquet files. A small one can stand for any amount of data, so sizes are measured before values are made."""

from collections.abc import Iterator
from typing import Any

from assessor.formats.cells import quoted
from assessor.formats.columns import UNNAMED, header_for
from assessor.formats.io import source
from assessor.formats.io.source import MB, InputFile
from assessor.formats.tables import Record, Table, flat_record, sampled_table

_BATCH_ROWS = 1000
_BATCH_BYTES = 16 * MB
_PANDAS_INDEX = "__index_level_0__"


def is_parquet(file: InputFile) -> bool:
    return file.start.startswith(b"PAR1") and (file.suffix == ".parquet" or b"\0" in file.start)


def table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _records(file, notes))


def _records(file: InputFile, notes: list[str]) -> Iterator[Record]:
    import pyarrow.parquet as pq

    with file.seekable() as stream, file.parsing("Parquet file"):
        metadata, size = pq.read_metadata(stream), file.path.stat().st_size
        batch_rows, repeated = _survey(file, metadata, size)
        parquet = pq.ParquetFile(stream, metadata=metadata, read_dictionary=repeated, buffer_size=MB, pre_buffer=False)
        schema = parquet.schema_arrow
        binary = [field.name for field in schema if "binary" in str(field.type)]
        has_id = file.kind != "documents" or "id" in header_for(file.kind, file.options).match(schema.names)
        done = unpacked = 0
        for batch in parquet.iter_batches(batch_rows, use_threads=False):
            batch_size = sum(map(_expanded_size, batch.columns))
            unpacked += batch_size
            file.check_expansion(unpacked, 0, size)
            if batch_size > source.MAX_EXPANSION + 2 * batch.nbytes:
                raise file.too_repetitive()
            for values in _rows(batch):
                done += 1
                if (index := values.pop(_PANDAS_INDEX, None)) is not None and not has_id:
                    values = {UNNAMED: index, **values}
                for name in binary:
                    values[name] = _without_binary(file, name, values.get(name), notes)
                record = flat_record(values)
                file.check_record_size(record.values(), done)
                yield done, record
            file.watcher.advance(size * done // max(metadata.num_rows, 1))


def _survey(file: InputFile, metadata: Any, size: int) -> tuple[int, list[str]]:
    """How many rows to read at once, and the columns in which one stored text may stand for many."""
    widest, stored, values = 1, 0, 0
    repeated: dict[str, None] = {}
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        columns = [group.column(place) for place in range(group.num_columns)]
        fixed = sum(column.num_values * metadata.schema.column(place).length for place, column in enumerate(columns))
        group_size = max(group.total_byte_size, fixed)
        widest, stored = max(widest, group_size // max(group.num_rows, 1)), stored + group_size
        values += max((column.num_values for column in columns), default=0)
        texts = (column for column in columns if column.physical_type == "BYTE_ARRAY" and column.has_dictionary_page)
        repeated |= dict.fromkeys(column.path_in_schema for column in texts)
    if widest > source.MAX_RECORD:
        raise file.too_long(None)
    file.check_expansion(stored, values, size)
    return max(1, min(_BATCH_ROWS, _BATCH_BYTES // widest)), list(repeated)


def _expanded_size(array: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(array, pa.DictionaryArray) and ("string" in str(array.type) or "binary" in str(array.type)):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if isinstance(array, pa.StructArray):
        return sum(map(_expanded_size, array.flatten()))
    return _expanded_size(array.values) if pa.types.is_nested(array.type) else int(array.nbytes)


def _rows(batch: Any) -> Iterator[dict[str, Any]]:
    """Arrow turns a plain column into values many times faster than one that is left as a dictionary."""
    import pyarrow as pa

    plain = (each.dictionary_decode() if isinstance(each, pa.DictionaryArray) else each for each in batch.columns)
    names = batch.schema.names
    return (dict(zip(names, row, strict=True)) for row in zip(*(each.to_pylist() for each in plain), strict=True))


def _without_binary(file: InputFile, column: str, value: object, notes: list[str]) -> object:
    """Some programs store text as bytes. Pictures and embeddings are left out."""
    if isinstance(value, dict):
        return {name: _without_binary(file, column, each, notes) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_binary(file, column, each, notes) for each in value]
    if not isinstance(value, bytes):
        return value
    text = value.decode(errors="replace")
    if "\0" not in text and text.encode() == value:
        return text
    if (note := f"Left out the bytes in the column {quoted(column)} that are not UTF-8 text.") not in notes:
        notes.append(note)
    return None
