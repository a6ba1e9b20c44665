"""Telling apart the assessors of a table that holds several people's grades."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from assessor.errors import Message, Option
from assessor.formats.cells import number, quoted
from assessor.formats.columns import plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.name_columns import JUDGE, LAST_RATER
from assessor.formats.readers.pairs import PairColumns, repeats, rows_by_value
from assessor.model import Scale, counted, examples, storable

Read = tuple[InputFile, PairColumns]

_PERHAPS_JUDGE = ("model", "modelname", "source", "author", "name", "person", "who", "by")


@dataclass(frozen=True)
class Recipient:
    """The assessor of a campaign who is to have the grades. A table that names several gives the rows of this name."""

    name: str
    scale: Scale | None = None
    is_base: bool = False
    """Base qrels are a collection's, so they may be several people's work."""


def judge_column(pairs: PairColumns, name: str | None = None, *, must_be_there: bool = False) -> str | None:
    """The column that says who gave each grade. One with an unknown heading is found by the name in it."""
    columns = _columns(pairs)
    known = [each for each in columns if each == pairs.names.get("assessor") or JUDGE.fullmatch(plain_name(each))]
    if name and number(name) is None:
        # A brand may be called as the assessor is, so the name alone is not enough.
        others = [
            column
            for column, cells in columns.items()
            if name in cells and (must_be_there or plain_name(column) in _PERHAPS_JUDGE or _separates(pairs, cells))
        ]
    else:
        others = []
    with_name = [column for column in (*known, *others) if name and _spelling(name, set(columns[column]))]
    return next(iter(with_name), None) or max(known, key=lambda column: len(set(columns[column])), default=None)


def rows_by_judge(pairs: PairColumns, column: str) -> dict[str, list[int]]:
    """The rows of each name in that column, for `PairColumns.take`."""
    return rows_by_value(_columns(pairs)[column])


def chosen_rows(read: Sequence[Read], recipient: Recipient | None, notes: list[str]) -> list[Read]:
    """One assessor's rows of these files, or all rows where nobody is named or they may be taken together."""
    first = read[0][0]
    demanded = first.options.assessor
    if recipient and demanded == recipient.name:
        demanded = None
    wanted = demanded or (recipient.name if recipient else None)
    columns = [judge_column(pairs, wanted, must_be_there=bool(demanded)) for _, pairs in read]
    judges = [rows_by_judge(pairs, column) if column else {} for (_, pairs), column in zip(read, columns, strict=True)]
    if demanded and not all(columns):
        remedy = Message("Name that column with ", Option("assessor_column"), ", or take all rows by naming nobody.")
        cause = f"No column says who gave the grades, so those of {quoted(demanded)} cannot be picked out."
        raise read[columns.index(None)][0].error(cause, remedy)
    if not any(columns):
        return list(read)
    if wanted and (name := _spelling(wanted, {name for of_file in judges for name in of_file})) is not None:
        return _only(name, read, judges, notes)
    names = sorted(
        {
            name
            for (_, pairs), of_file in zip(read, judges, strict=True)
            for name, rows in of_file.items()
            if any(pairs.cells["grade"][row] for row in rows)
        }
    )
    listed = examples(map(quoted, names), 20)
    choose = Message("Name one of them with ", Option("assessor"), ".")
    if recipient and not recipient.is_base:
        choose += " To make each an assessor, name nobody."
    if demanded:
        raise first.error(f"The table has no grades by {quoted(demanded)}, only by {listed or 'nobody'}.", choose)
    if len(names) > 1:
        # A column of this very name is our own export's, which also holds models' grades.
        is_export = any("assessor" in pairs.names for _, pairs in read)
        if is_export or (recipient and not recipient.is_base and set(columns) != {LAST_RATER}):
            raise first.error(f"The table has the grades of several assessors: {listed}.", choose)
        notes.append(f"{first.name}: the grades of several assessors ({listed}) are taken together. " + choose)
    elif recipient and any(names):
        notes.append(f"{first.name}: its grades are by {listed}, and are stored under {quoted(recipient.name)}.")
    return list(read)


def conflict_remedy(pairs: PairColumns, rows: tuple[int, int]) -> str:
    """For two rows that grade a pair differently, if that may be because two people did."""
    differing = {column: cells for column, cells in _columns(pairs).items() if cells[rows[0]] != cells[rows[1]]}
    if (column := judge_column(pairs)) in differing:
        listed = examples(map(quoted, sorted(set(differing[column]))), 20)
        return Message(
            f"The table has the grades of several assessors: {listed}. Name one with ", Option("assessor"), "."
        )
    for column, cells in differing.items():
        if _separates(pairs, cells) and (2 * len(set(cells)) <= len(cells) or number(cells[rows[0]]) is None):
            return Message(
                f"If the column {quoted(column)} names assessors, choose one with ",
                Option("assessor_column", storable(column)),
                " and ",
                Option("assessor", storable(cells[rows[1]])),
                ". Otherwise remove one of the two.",
            )
    return ""


def _columns(pairs: PairColumns) -> dict[str, list[str]]:
    own = {pairs.names["assessor"]: pairs.cells["assessor"]} if "assessor" in pairs.names else {}
    return own | pairs.others


def _separates(pairs: PairColumns, cells: list[str]) -> bool:
    """Whether pairs are graded twice, but never under one value of this column."""
    pair = pairs.cells["topic"], pairs.cells["document"]
    return repeats(*pair) > 0 and not repeats(cells, *pair)


def _spelling(name: str, names: Collection[str]) -> str | None:
    """The name as the table has it: the same, or the only one in another letter case or before an `@`."""
    if name in names:
        return name
    alike = [each for each in names if name.strip().casefold() in (each.casefold(), each.casefold().split("@")[0])]
    return alike[0] if len(alike) == 1 and alike[0] else None


def _only(name: str, read: Sequence[Read], judges: Sequence[dict[str, list[int]]], notes: list[str]) -> list[Read]:
    chosen = []
    for (file, pairs), of_file in zip(read, judges, strict=True):
        own = pairs.take(of_file.get(name, [])) if of_file else pairs
        if left_out := len(pairs.lines) - len(own.lines):
            notes.append(f"{file.name}: left out {counted(left_out, 'row')} of other assessors than {quoted(name)}.")
        if own.lines:
            chosen.append((file, own))
    return chosen
