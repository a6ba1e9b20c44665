"""What the user gives, as input files."""

from collections.abc import Iterator, Sequence, Set
from pathlib import Path

from assessor.formats.io.datasets import DatasetFile, is_dataset
from assessor.formats.io.folders import files
from assessor.formats.io.source import InputFile, Watcher
from assessor.formats.options import Input, Kind, ReadOptions, is_path


def input_files(
    sources: Sequence[Input],
    kind: Kind,
    options: ReadOptions,
    watcher: Watcher | None = None,
    wanted: Set[str] | None = None,
) -> Iterator[InputFile]:
    for source in sources:
        if not is_path(source):
            from assessor.formats.io.memory import given_frame

            yield given_frame(source, kind, options, watcher=watcher, wanted=wanted)
        elif is_dataset(source):
            yield DatasetFile(source, kind, options, watcher, wanted)
        else:
            for path in files([source]):
                folder = None if path == Path(source) else Path(source)
                yield InputFile(path, kind, options, watcher=watcher, wanted=wanted, folder=folder)
