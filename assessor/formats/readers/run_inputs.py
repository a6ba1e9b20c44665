"""Which runs the given paths and data hold, and what each is called."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from assessor.errors import AssessorError, InputError
from assessor.formats.cells import quoted
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import Input, ReadOptions, Source, is_list, is_path, lists_documents
from assessor.formats.parsers.responses import Folder
from assessor.formats.registry import format_of
from assessor.model import storable

_SUFFIXES = re.compile(r"(\.(gz|bz2|xz|zst|run|txt|dat|res|trec|out|tsv|csv|json|jsonl|xlsx|parquet))+$", re.IGNORECASE)


@dataclass(frozen=True)
class RunInput:
    """One run, yet to be read."""

    file: InputFile
    label: str
    """What messages call it."""
    name: str | None = None
    """The name that the user gave it, if any."""


def run_inputs(sources: Sequence[Input], options: ReadOptions, name: str | None = None) -> list[RunInput]:
    """The runs in paths, in memory, and in mappings from names to either. `name` is for a single run."""
    inputs: list[RunInput] = []
    paths: dict[str, Path] = {}
    for source in _unlisted(sources):
        if is_path(source):
            inputs += _new_files(source, options, paths)
        elif isinstance(source, Mapping) and _names_runs(source):
            inputs += [_one_run(run, options, str(key)) for key, run in source.items()]
        else:
            inputs.append(_one_run(source, options, name))
    if name is None:
        return inputs
    if len(inputs) != 1 or not str(name).strip():
        raise AssessorError("A name can be given to exactly one run at a time, and must not be empty.")
    return [replace(inputs[0], name=str(name).strip())]


def _unlisted(sources: Sequence[Input]) -> Iterator[Input]:
    """A list of paths stands for those paths. Any other list is one run's records."""
    for source in sources:
        if not is_list(source):
            yield source
        else:
            items: list[Any] = list(source)
            yield from items if items and all(map(is_path, items)) else [items]


def _new_files(source: Source, options: ReadOptions, paths: dict[str, Path]) -> Iterator[RunInput]:
    """Each file once, although it may be named both by itself and by its folder. `paths` has those met so far."""
    for file in _responses_together(list(input_files([source], "runs", options))):
        name = run_name(file.path)
        if name not in paths:
            paths[name] = file.path
            yield RunInput(file, str(file.path))
        elif paths[name].resolve() != file.path.resolve():
            cause = f"This file and {paths[name]} would both be the run {quoted(name)}."
            raise file.error(cause, "Rename one of them.")


def _responses_together(files: list[InputFile]) -> list[InputFile]:
    """A folder with a saved response for each topic is one run."""
    if not (files and files[0].folder):
        return files
    try:
        are_responses = format_of(files[0]).name == "response"
    except InputError:
        return files  # It is refused when it is read.
    return [Folder(files[0].folder, files)] if are_responses else files


def _names_runs(given: Mapping[Any, Any]) -> bool:
    """Whether this is `{name: run}`, and not one run as `{topic: {document: score}}`."""
    return any(
        isinstance(next(iter(value.values()), None), Mapping)
        if isinstance(value, Mapping)
        else isinstance(value, Iterable | PathLike) and not lists_documents(value)
        for value in given.values()
    )


def _one_run(source: Input, options: ReadOptions, name: str | None) -> RunInput:
    if not is_path(source):
        from assessor.formats.io.memory import given_frame

        frame = given_frame(source, "runs", options, name)
        return RunInput(frame, frame.name, name)
    file, *others = input_files([source], "runs", options)
    if others:
        raise InputError(source, "The folder holds several files, where one run is expected.", "Choose one of them.")
    return RunInput(file, str(file.path), name)


def run_name(path: Source) -> str:
    """The file's name, less an `input.` prefix and the usual suffixes."""
    name = Path(path).name
    return storable(_SUFFIXES.sub("", name).removeprefix("input.") or name)
