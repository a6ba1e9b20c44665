"""A run's lines as one Parquet value: a row per topic, with its documents and scores in ranking order."""

from hashlib import sha256

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from assessor.arrays import to_arrow, to_numpy, to_strings
from assessor.ranking import Ints, Run
from assessor.store.queries.runs import RunRecord


def encode(run: Run) -> bytes:
    columns = [to_strings(run.topics), _lists(run.offsets, run.documents), _lists(run.offsets, to_arrow(run.scores))]
    table = pa.Table.from_arrays(columns, ["topic", "documents", "scores"])
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", use_dictionary=False, write_statistics=False)
    return bytes(sink.getvalue())


def decode(record: RunRecord, parquet: bytes, *, with_scores: bool = True) -> Run:
    """Without its scores, which take much of the time and memory, they are all NaN."""
    columns = None if with_scores else ["topic", "documents"]
    table = pq.ParquetFile(pa.BufferReader(parquet)).read(columns, use_threads=False)
    documents = _whole(table["documents"])
    no_scores = np.broadcast_to(np.nan, len(documents.values))
    return Run(
        record.name,
        record.tag,
        tuple(table["topic"].to_pylist()),
        to_numpy(documents.offsets, np.int64),
        documents.values,
        to_numpy(_whole(table["scores"]).values, np.float64) if with_scores else no_scores,
        record.misranked_topics,
    )


def ranking_digest(run: Run) -> str:
    """Equal for runs that rank the same documents in the same order, whatever their scores."""
    digest = sha256(" ".join(run.topics).encode())
    digest.update(run.offsets.astype("<i8").tobytes())
    digest.update(
        pc.binary_join(_lists(np.array([0, len(run.documents)]), run.documents), to_strings(" "))[0].as_buffer()
    )
    return digest.hexdigest()


def content_digest(run: Run) -> str:
    return sha256(ranking_digest(run).encode() + run.scores.astype("<f8").tobytes()).hexdigest()


def _whole(column: pa.ChunkedArray) -> pa.ListArray:
    """Arrow would copy even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _lists(offsets: Ints, values: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(to_arrow(offsets.astype(np.int32)), values)
