"""Reading how long each run took to answer each topic's query."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from assessor.errors import InputError, Message, Option
from assessor.formats.cells import number, quoted
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile
from assessor.formats.options import Input, ReadOptions
from assessor.formats.readers.pairs import PairColumns
from assessor.formats.readers.topic_ids import resolve_topics
from assessor.formats.registry import recognise
from assessor.model import Topic, counted, storable

Timed = tuple[int, str, str, float]
"""A line, a run, a topic and milliseconds."""

_LONGEST_MILLISECONDS = 1e12


def read_times(
    source: Input, options: ReadOptions, notes: list[str], known: Sequence[Topic], run: str | None
) -> dict[str, dict[str, float]]:
    """Milliseconds by run and topic. `run` is for a table that has no column of runs."""
    times: dict[str, dict[str, float]] = {}
    for file in input_files([source], "times", options):
        rows = list(time_lines(file, notes, known))
        for line, name, *_ in rows:
            if not name and run is None:
                raise file.error(
                    "The run is not named.", Message('Add a column "run", or give ', Option("run"), "."), line
                )
            if name and run not in (None, name):
                cause = f"This is a time of {quoted(name)}, not of {quoted(str(run))}."
                raise file.error(cause, Message("Leave ", Option("run"), " out."), line)
        _gather(file, ((line, name or str(run), topic, value) for line, name, topic, value in rows), times)
    return times


def time_lines(file: InputFile, notes: list[str], known: Sequence[Topic]) -> Iterator[Timed]:
    """The run is empty where the table does not name it."""
    table = recognise(file).table(file, notes)
    unit, factor = ("milliseconds", 1) if "milliseconds" in table.roles else ("seconds", 1000)

    def cell(record: Mapping[str, str], role: str) -> str:
        return record.get(table.roles[role], "").strip() if role in table.roles else ""

    rows = [(line, cell(record, "run"), cell(record, "topic"), cell(record, unit)) for line, record in table.records]
    timed = [row for row in rows if row[3]]
    if not timed:
        raise file.error("The file holds no times.", "Write a topic and its milliseconds on each line.")
    if untimed := len(rows) - len(timed):
        notes.append(f"{file.name}: skipped {counted(untimed, 'row')} with no time.")
    ids = resolve_topics(file, table.roles["topic"], {row[2]: row[0] for row in reversed(timed)}, known, notes)
    for line, run, topic, time in timed:
        yield line, storable(run), ids[topic], _milliseconds(file, time, line, table.delimiter == ";", factor)


def times_in_run(file: InputFile, pairs: PairColumns, notes: list[str]) -> dict[str, float]:
    """From a column of a run's own table. The run is of use without it, so a fault only gets a note."""
    times: dict[str, dict[str, float]] = {}
    cells = zip(pairs.lines, pairs.cells["topic"], pairs.cells.get("milliseconds", ()), strict=False)
    try:
        _gather(
            file, ((line, "", topic, _milliseconds(file, cell, line)) for line, topic, cell in cells if cell), times
        )
    except InputError as error:
        place = file.place(error.line or 1)
        notes.append(
            f"{file.name}: the column {quoted(pairs.names['milliseconds'])} is not used. On {place}: {error.cause}"
        )
        return {}
    return times.get("", {})


def _milliseconds(file: InputFile, cell: str, line: int, decimal_comma: bool = False, factor: int = 1) -> float:
    value = number(cell.replace(",", ".") if decimal_comma else cell)
    if value is None or not 0 <= value * factor <= _LONGEST_MILLISECONDS:
        cause = f"{quoted(cell)} is not a response time."
        raise file.error(cause, "Write a number that is 0 or more, with a decimal point and no unit, like 12.5.", line)
    return value * factor


def _gather(file: InputFile, rows: Iterable[Timed], times: dict[str, dict[str, float]]) -> None:
    for line, run, topic, value in rows:
        if times.setdefault(run, {}).setdefault(topic, value) != value:
            raise file.error(f"Topic {topic} has two different times.", "Keep one, or give their mean.", line)
