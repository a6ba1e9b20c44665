"""Parquet files."""

from collections.abc import Iterator

from assessor.formats.io import source
from assessor.formats.io.source import MB, InputFile
from assessor.formats.tables import Record, Table, flat_record, sampled_table

_BATCH = 1000


def is_parquet(file: InputFile) -> bool:
    return file.start.startswith(b"PAR1") and (file.suffix == ".parquet" or b"\0" in file.start)


def table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _records(file))


def _records(file: InputFile) -> Iterator[Record]:
    import pyarrow.parquet as pq

    with file.seekable() as stream, file.parsing("Parquet file"):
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
                file.check_record_size(record.values(), done)
                yield done, record
            file.watcher.advance(size * done // max(parquet.metadata.num_rows, 1))
