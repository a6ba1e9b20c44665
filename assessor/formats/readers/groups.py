"""Reading which group submitted each run, and its type and description."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from assessor.errors import InputError
from assessor.formats.cells import quoted
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import Input, ReadOptions, label_of
from assessor.formats.registry import recognise
from assessor.model import storable


class RunLabel(NamedTuple):
    group: str = ""
    type: str = ""
    description: str = ""

    def filled_from(self, other: "RunLabel") -> "RunLabel":
        return RunLabel(*(own or others for own, others in zip(self, other, strict=True)))


def read_groups(source: Input, options: ReadOptions) -> dict[str, RunLabel]:
    """By run name. Of the options, which are those of the runs, only the encoding applies."""
    if isinstance(source, Mapping):
        return _checked_groups(source)
    labels: dict[str, tuple[RunLabel, str]] = {}
    for file in input_files([source], "groups", ReadOptions(encoding=options.encoding)):
        for line, run, cells in group_lines(file):
            earlier, place = labels.get(run, (RunLabel(), file.place(line)))
            for part, cell in cells.items():
                if cell and (before := getattr(earlier, part)) not in ("", cell):
                    has = "is in" if part == "group" else f"has the {part}"
                    other = f"in {quoted(before)}" if part == "group" else quoted(before)
                    cause = f"Run {quoted(run)} {has} {quoted(cell)} here and {other} on {place}."
                    raise file.error(cause, f"Give each run one {part}.", line)
            labels[run] = RunLabel(**cells).filled_from(earlier), place
    if not labels:
        raise file.error("The file holds no groups.", "Write a run and its group on each line.")
    return {run: label for run, (label, _) in labels.items()}


def _checked_groups(groups: Mapping[Any, Any]) -> dict[str, RunLabel]:
    for run, group in groups.items():
        if not (isinstance(group, str | int) and str(group).strip()):
            raise InputError(label_of(groups, "groups"), f"The run {run!r} has no group's name.", "Give {run: group}.")
    return {str(run): RunLabel(storable(str(group).strip())) for run, group in groups.items()}


def group_lines(file: InputFile) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each run with the parts of a `RunLabel` that the file has columns for."""
    table = recognise(file).table(file, [])
    columns = {part: table.roles[part] for part in ("run", *RunLabel._fields) if part in table.roles}
    for line, record in table.records:
        cells = {part: storable(record.get(column, "")).strip() for part, column in columns.items()}
        if not ((run := cells.pop("run")) and cells["group"]):
            raise file.error("The run or its group is missing.", "Write both on each line.", line)
        yield line, run, cells
