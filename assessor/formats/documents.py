"""Reading documents."""

import json
from collections.abc import Iterator, Sequence, Set
from pathlib import Path

from xopen import xopen

from assessor.formats.options import ReadOptions, Source
from assessor.model import Document, Progress, no_progress


def read_documents(
    sources: Sequence[Source],
    options: ReadOptions,
    notes: list[str],
    *,
    wanted: Set[str] | None = None,
    progress: Progress = no_progress,
) -> Iterator[Document]:
    for source in sources:
        progress("Reading documents", None)
        with xopen(source, encoding=options.encoding or "utf-8-sig", threads=0) as file:
            for line in file:
                record = (
                    json.loads(line)
                    if line.startswith("{")
                    else dict(zip(("id", "text"), line.rstrip("\n").split("\t", 1), strict=True))
                )
                if wanted is None or record["id"] in wanted:
                    yield Document(
                        record["id"], record.get("title", ""), record.get("text", record.get("contents", ""))
                    )


def source_size(sources: Sequence[Source]) -> int:
    return sum(Path(source).stat().st_size for source in sources)
