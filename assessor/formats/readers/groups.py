"""Reading which group submitted each run."""

from collections.abc import Iterator

from assessor.formats.cells import quoted
from assessor.formats.io.datasets import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import ReadOptions, Source
from assessor.formats.readers.tables import joined, open_table
from assessor.formats.recognise import recognise


def read_groups(source: Source, options: ReadOptions) -> dict[str, str]:
    """Groups by run name. Of the options, which are those of the runs, only the encoding applies."""
    groups: dict[str, tuple[str, int]] = {}
    for file in input_files([source], "groups", ReadOptions(encoding=options.encoding)):
        for line, run, group in group_lines(file):
            earlier, earlier_line = groups.setdefault(run, (group, line))
            if earlier != group:
                cause = f"Run {quoted(run)} is in {quoted(group)} here and in {quoted(earlier)} on line {earlier_line}."
                raise file.error(cause, "Give each run one group.", line)
    if not groups:
        raise file.error("The file holds no groups.", "Write a run and its group on each line.")
    return {run: group for run, (group, _) in groups.items()}


def group_lines(file: InputFile) -> Iterator[tuple[int, str, str]]:
    recognise(file)
    if file.format == "plain" and {len(line.split()) for line in file.head_lines} != {2}:
        file.format = "tsv" if "\t" in file.head else "csv" if set(",;") & set(file.head) else "plain"
    elif file.format == "plain" and any(all(mark in line for line in file.head_lines) for mark in ",;"):
        file.format = "tsv" if "\t" in file.head else "csv"
    table = open_table(file, [])
    for line, record in table.records:
        run, group = (joined(record, table.roles, role).strip() for role in ("run", "group"))
        if not (run and group):
            raise file.error("The run or its group is missing.", "Write both on each line.", line)
        yield line, run, group
