"""What the cells of a column of grades mean: numbers, NTCIR's levels, or labels."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from assessor.errors import InputError, Message, Option
from assessor.formats.cells import number, one_line, quoted, whole_number
from assessor.formats.columns import plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.options import ROUNDINGS
from assessor.formats.readers.pairs import PairColumns
from assessor.model import MAX_GRADE, Scale, counted, examples

_TRUTH = {"true": 1, "false": 0}
_NO_GRADE = {"unrateable": "unrateable", "judgelater": "judge later"}
"""Quepid's columns for answers that are no grades, although a rating may stand beside them."""
_ROUND: Mapping[str, Callable[[float], int]] = {
    "nearest": lambda value: math.floor(value + 0.5),
    "down": math.floor,
    "up": math.ceil,
}


def with_grades(
    file: InputFile, pairs: PairColumns, scale: Scale | None, notes: list[str]
) -> tuple[PairColumns, list[int]]:
    """The rows that have a grade, and the grade of each."""
    pairs = _graded_rows(file, _answered_rows(file, pairs, notes), notes)
    cells = pairs.cells["grade"]
    mapped = {_key(old): new for old, new in file.options.grade_map.items()}
    labels = _TRUTH | _labels(scale)
    grades = {cell: _grade(cell, mapped, labels) for cell in dict.fromkeys(cells)}
    if file.options.round_grades:
        grades |= _rounded(file, cells, [cell for cell, grade in grades.items() if grade is None], mapped, notes)
    allowed = scale.values if scale else range(-MAX_GRADE, MAX_GRADE + 1)
    fitting = {cell: grade for cell, grade in grades.items() if grade is not None and grade in allowed}
    if len(fitting) < len(grades):
        rows = [row for row, cell in enumerate(cells) if cell in fitting]
        if not (file.options.skip_off_scale and rows):
            raise _off_scale(file, pairs, grades, fitting, scale, may_skip=2 * len(rows) >= len(cells))
        skipped = examples(quoted(cell) for cell in grades if cell not in fitting)
        notes.append(
            f"{file.name}: skipped {counted(len(cells) - len(rows), 'row')} with a grade outside the scale ({skipped})."
        )
        pairs = pairs.take(rows)
    return pairs, list(map(fitting.__getitem__, pairs.cells["grade"]))


def check_map_applies(file: InputFile, columns: Iterable[Sequence[str]], notes: list[str]) -> None:
    """A map of numbers may serve many files, and so only gets a note if it changes nothing."""
    if not (keys := set(map(_key, file.options.grade_map))):
        return
    found = sorted({cell for cells in columns for cell in set(cells) if cell})
    if keys.isdisjoint(map(_key, found)):
        cause = f"None of the grades to be mapped is in the file, which has {examples(map(quoted, found), 20)}."
        if all(isinstance(key, str) for key in keys):
            raise file.error(cause, Message("Give ", Option("grade_map"), " some of those, or leave it out."))
        notes.append(f"{file.name}: {cause}")


def _rounded(
    file: InputFile, cells: Sequence[str], unread: Iterable[str], mapped: Mapping[int | str, int], notes: list[str]
) -> dict[str, int]:
    if (how := str(file.options.round_grades)) not in _ROUND:
        raise file.error(Message(Option("round_grades"), f" is one of {', '.join(ROUNDINGS)}."))
    wholes = {cell: _ROUND[how](value) for cell in unread if (value := number(cell)) is not None}
    if wholes:
        shown = examples(f"{cell} to {whole}" for cell, whole in wholes.items())
        notes.append(f"{file.name}: rounded {counted(sum(cell in wholes for cell in cells), 'grade')} ({shown}).")
    return {cell: mapped.get(whole, whole) for cell, whole in wholes.items()}


def _answered_rows(file: InputFile, pairs: PairColumns, notes: list[str]) -> PairColumns:
    for column in [column for column in pairs.others if plain_name(column) in _NO_GRADE]:
        rows = [
            row for row, cell in enumerate(pairs.others[column]) if cell.casefold() not in ("true", "1", "t", "yes")
        ]
        if marked := len(pairs.lines) - len(rows):
            answer = _NO_GRADE[plain_name(column)]
            notes.append(f'{file.name}: skipped {counted(marked, "row")} marked "{answer}", which is no grade.')
            pairs = pairs.take(rows)
    if not pairs.lines:
        raise file.error("No row has a grade.", "Import it as a pool, to judge its pairs here.")
    return pairs


def _graded_rows(file: InputFile, pairs: PairColumns, notes: list[str]) -> PairColumns:
    # In qrels for inferred measures, -1 marks a pooled pair that was not drawn for judging.
    is_sample = "stratum" in pairs.cells and -1 not in file.options.grade_map
    nothing, cells = "-1" if is_sample else "", pairs.cells["grade"]
    if nothing not in cells:
        return pairs
    rows = [row for row, cell in enumerate(cells) if cell != nothing]
    if not rows:
        remedy = Message("Fill in the grades, or name their column with ", Option("grade_column"), ".")
        raise file.error("No row has a grade.", remedy)
    why = " (-1, not sampled)" if is_sample else ""
    notes.append(f"{file.name}: skipped {counted(len(cells) - len(rows), 'row')} with no grade{why}.")
    return pairs.take(rows)


def _key(grade: int | str) -> int | str:
    """The same for `2`, `2.0` and NTCIR's `L2`, and for a label in any letter case."""
    whole = whole_number(str(grade).removeprefix("L"))
    return one_line(str(grade)).casefold() if whole is None else whole


def _labels(scale: Scale | None) -> dict[str, int]:
    """Less any that two grades share."""
    keys = [one_line(grade.label).casefold() for grade in scale.grades] if scale else []
    return {key: value for key, value in zip(keys, scale.values if scale else (), strict=True) if keys.count(key) == 1}


def _grade(cell: str, mapped: Mapping[int | str, int], labels: Mapping[str, int]) -> int | None:
    key = _key(cell)
    return mapped.get(key, key if isinstance(key, int) else labels.get(key))


def _off_scale(
    file: InputFile,
    pairs: PairColumns,
    grades: Mapping[str, int | None],
    fitting: Collection[str],
    scale: Scale | None,
    *,
    may_skip: bool,
) -> InputError:
    cell = next(cell for cell in grades if cell not in fitting)
    line = pairs.lines[pairs.cells["grade"].index(cell)]
    skip = Message(" To skip and count such rows, use ", Option("skip_off_scale"), ".") if may_skip else ""
    or_column = Message(", or name their column with ", Option("grade_column")) if pairs.names else ""
    if grades[cell] is None and number(cell) is not None:
        cause, remedy = f"The grade {quoted(cell)} is not a whole number.", "Use whole numbers as grades" + or_column
        remedy += Message(". If these are averages, round them with ", Option("round_grades", "nearest"))
    elif grades[cell] is None:
        of_scale = f", nor a label of the scale ({', '.join(each.label for each in scale.grades)})" if scale else ""
        unknown = examples((quoted(each) for each, grade in grades.items() if grade is None), 20)
        cause = f"The grade {quoted(cell)} is not a whole number{of_scale}."
        remedy = Message(f"Give a number to each label ({unknown}) with ", Option("grade_map"), ' "LABEL=N,..."')
    elif scale:
        found = ", ".join(map(str, sorted({each for each in grades.values() if each is not None})))
        cause = f"It has the grades {found}, but the campaign's scale has {', '.join(map(str, scale.values))}."
        remedy = Message(
            "Add the missing grades to the scale, or map them with ", Option("grade_map"), ' "OLD=NEW,..."'
        )
    else:
        cause = f"The grade {grades[cell]} is not between {-MAX_GRADE} and {MAX_GRADE}."
        remedy = Message("Check the order of the columns, or use ", Option("grade_map"))
    return file.error(cause, remedy + "." + skip, line)
