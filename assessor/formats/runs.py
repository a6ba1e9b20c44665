"""Reading runs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from xopen import xopen

from assessor.formats.options import ReadOptions, Source
from assessor.model import Progress, Topic, no_progress
from assessor.ranking import Run


def run_files(sources: Sequence[Source]) -> list[Path]:
    return [file for path in map(Path, sources) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]


def run_name(path: Source) -> str:
    return re.sub(r"^input\.|(\.(gz|run|txt|dat))+$", "", Path(path).name)


def read_run(path: Source, options: ReadOptions, notes: list[str], known_topics: Sequence[Topic] = ()) -> Run:
    with xopen(path, encoding=options.encoding or "utf-8-sig", threads=0) as file:
        topics, _, documents, _, scores, tags = zip(*(line.split() for line in file if line.strip()), strict=True)
    return Run.from_lines(run_name(path), tags[0], pa.array(topics), pa.array(documents), np.array(scores, float))


def read_runs(
    sources: Sequence[Source],
    options: ReadOptions,
    notes: list[str],
    known_topics: Sequence[Topic] = (),
    progress: Progress = no_progress,
) -> Iterator[Run]:
    for path in run_files(sources):
        progress(f"Reading {path.name}", None)
        yield read_run(path, options, notes, known_topics)
