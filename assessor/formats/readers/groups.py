"""Reading which group submitted each run."""

from collections.abc import Iterator, Mapping
from typing import Any

from assessor.errors import InputError
from assessor.formats.cells import quoted
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import Input, ReadOptions, label_of
from assessor.formats.registry import recognise
from assessor.model import storable


def read_groups(source: Input, options: ReadOptions) -> dict[str, str]:
    """Groups by run name. Of the options, which are those of the runs, only the encoding applies."""
    if isinstance(source, Mapping):
        return _checked_groups(source)
    groups: dict[str, tuple[str, str]] = {}
    for file in input_files([source], "groups", ReadOptions(encoding=options.encoding)):
        for line, run, group in group_lines(file):
            earlier, place = groups.setdefault(run, (group, file.place(line)))
            if earlier != group:
                cause = f"Run {quoted(run)} is in {quoted(group)} here and in {quoted(earlier)} on {place}."
                raise file.error(cause, "Give each run one group.", line)
    if not groups:
        raise file.error("The file holds no groups.", "Write a run and its group on each line.")
    return {run: group for run, (group, _) in groups.items()}


def _checked_groups(groups: Mapping[Any, Any]) -> dict[str, str]:
    for run, group in groups.items():
        if not (isinstance(group, str | int) and str(group).strip()):
            raise InputError(label_of(groups, "groups"), f"The run {run!r} has no group's name.", "Give {run: group}.")
    return {str(run): storable(str(group).strip()) for run, group in groups.items()}


def group_lines(file: InputFile) -> Iterator[tuple[int, str, str]]:
    table = recognise(file).table(file, [])
    for line, record in table.records:
        run, group = (storable(record.get(table.roles[role], "")).strip() for role in ("run", "group"))
        if not (run and group):
            raise file.error("The run or its group is missing.", "Write both on each line.", line)
        yield line, run, group
