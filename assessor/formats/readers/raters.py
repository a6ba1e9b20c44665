"""Reading a table of ratings as the grades of each of its raters, who are named in a column or have one each."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assessor.errors import InputError, Message, Option, Remark
from assessor.formats.cells import quoted
from assessor.formats.columns import GRADES, plain_name
from assessor.formats.io.inputs import input_files
from assessor.formats.options import Input, ReadOptions
from assessor.formats.readers.judges import Read, judge_column, rows_by_judge
from assessor.formats.readers.pairs import read_pairs
from assessor.formats.readers.qrels import Graded, every_graded_row, grader_name
from assessor.model import Scale, Topic, counted, examples, storable

BY_COLUMN = Message("If each rater has a column, name those with ", Option("rater_columns"), ".")

_PEOPLE = {"agent", "rater", "judge", "assessor", "annotator", "grader", "reviewer", "evaluator", "expert", "worker"}
_NOT_ONE_RATER = {
    *("final", "avg", "average", "mean", "median", "majority", "consensus", "gold", "min", "max", "total", "overall"),
    *("count", "id", "name", "email", "comment", "comments", "note", "notes", "reason", "time", "date", "later"),
}
_GRADE_WORD = re.compile(rf"(?i)^({'|'.join(GRADES)})[\W_]+|[\W_]+({'|'.join(GRADES)})$")


def likely_rater_columns(columns: Sequence[str]) -> tuple[str, ...]:
    """Such as `agent_1_rating` and `agent_2_rating`, but not `final_rating`. None, unless there are several."""
    has_grades = not set(GRADES).isdisjoint(map(plain_name, columns))
    found = []
    for column in columns:
        parts = re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", column).casefold())
        words, ends = set(parts), {*parts[:1], *parts[-1:]}
        # Beside a plain "rating", a "seller_rating" is hardly a rater's.
        of_grades = ends & set(GRADES) and (not has_grades or any(map(str.isdecimal, words)))
        if len(words) > 1 and not words & _NOT_ONE_RATER and (words & _PEOPLE or of_grades):
            found.append(column)
    return tuple(found) if len(found) > 1 else ()


def with_rater_columns(source: Input, options: ReadOptions) -> ReadOptions:
    """Fills in those that are plain to see, unless the user has said where the grades are."""
    if options.rater_columns or options.grade_column or options.assessor_column:
        return options
    # With no usual column of grades, a header may be found only by reading the table as a pool.
    for kind in ("qrels", "pool"):
        try:
            pairs = read_pairs(next(iter(input_files([source], kind, options))), [], (), 1)
        except (InputError, StopIteration):
            continue  # The real reading says what is wrong.
        return options if judge_column(pairs) else replace(options, rater_columns=likely_rater_columns(pairs.columns))
    return options


def graded_by_rater(
    source: Input,
    options: ReadOptions,
    notes: list[str],
    known: Sequence[Topic],
    scale: Scale | None,
    limit: int | None = None,
) -> dict[str, list[Graded]]:
    """Empty if the source names nobody. Rows with no name go under that of their file."""
    if options.rater_columns:
        raters = _by_column(source, options, notes, known, scale, limit)
    else:
        try:
            read = _read(source, options, notes, known, limit)
        except InputError as error:
            if Option("grade_column") not in error.message.options:
                raise
            raise error.with_remedy(BY_COLUMN) from None
        if not any(judge_column(pairs) for _, pairs in read):
            return {}
        raters = _by_name(every_graded_row(read, scale, notes))
        if any("assessor" in pairs.names for _, pairs in read):
            notes.append("Nothing in the table tells models from people. Check that its assessors are of one kind.")
    notes.append(Remark(f"The grades are by {counted(len(raters), 'assessor')}: {examples(raters, 10)}."))
    return raters


def _read(
    source: Input, options: ReadOptions, notes: list[str], known: Sequence[Topic], limit: int | None
) -> list[Read]:
    return [(file, read_pairs(file, notes, known, limit)) for file in input_files([source], "qrels", options)]


def _by_name(files: Sequence[Graded]) -> dict[str, list[Graded]]:
    raters: dict[str, list[Graded]] = {}
    spellings: dict[str, str] = {}
    for graded in files:
        column = judge_column(graded.pairs)
        named = rows_by_judge(graded.pairs, column) if column else {"": list(range(len(graded.grades)))}
        for given, rows in named.items():
            name = storable(" ".join(given.split()) or grader_name(graded.file.name))
            own = Graded(graded.file, graded.pairs.take(rows), [graded.grades[row] for row in rows])
            raters.setdefault(spellings.setdefault(name.casefold(), name), []).append(own)
    return raters


def _by_column(
    source: Input,
    options: ReadOptions,
    notes: list[str],
    known: Sequence[Topic],
    scale: Scale | None,
    limit: int | None,
) -> dict[str, list[Graded]]:
    columns = list(dict.fromkeys(options.rater_columns))
    names = [_GRADE_WORD.sub("", column) for column in columns]
    if len({name.casefold() for name in names}) < len(names) or any(name.isdecimal() or not name for name in names):
        names = columns
    raters: dict[str, list[Graded]] = {}
    taken = set()
    for name, column in zip(names, columns, strict=True):
        read = _read(source, replace(options, grade_column=column), notes, known, limit)
        file, pairs = read[0]
        if options.grade_column or options.assessor_column or not pairs.names:
            cause = Message(Option("rater_columns"), " is for a table with a header, and stands in for ")
            raise file.error(cause + Message(Option("grade_column"), " and ", Option("assessor_column"), "."))
        taken.add(pairs.names["grade"])
        if any(any(each.cells["grade"]) for _, each in read):
            own_notes: list[str] = []
            raters[storable(name)] = every_graded_row(read, scale, own_notes)
            notes += [f"{name}, " + note for note in own_notes]
        else:
            notes.append(f"{file.name}: the column {quoted(column)} is empty.")
    if not raters:
        raise file.error("No row has a grade.", "Fill in the grades.")
    if others := [each for each in pairs.columns if each not in {*taken, *pairs.names.values()}]:
        left_out = (
            f"{file.name}: left out {examples(map(quoted, others), 10)}. If these hold raters' grades, name all with "
        )
        notes.append(Message(left_out, Option("rater_columns"), "."))
    return raters
