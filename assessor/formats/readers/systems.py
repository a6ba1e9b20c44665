"""Telling apart the runs of a file that holds several."""

from collections.abc import Sequence

from assessor.errors import Message, Option, Remark
from assessor.formats.cells import number, quoted
from assessor.formats.columns import plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.name_columns import PERHAPS_SYSTEM, SYSTEM
from assessor.formats.readers.pairs import PairColumns, repeats, rows_by_value
from assessor.model import counted, examples, storable

_HANDFUL = 10
"""Up to so many rows or values, counting tells nothing about a column."""


def split_runs(file: InputFile, pairs: PairColumns, notes: list[str]) -> dict[str, PairColumns]:
    """The lines of each run by its name. Empty if the file is one run, with no name of its own."""
    naming = {pairs.names["tag"]: pairs.cells["tag"]} if file.options.run_column else {}
    for column, cells in _varying_columns(pairs).items():
        tells_more = not naming or repeats(cells, *naming.values()) < repeats(*naming.values())
        if tells_more and _names_runs(pairs, column, cells):
            naming[column] = cells
    if not naming:
        return {}
    names = [storable("-".join(filter(None, parts))) for parts in zip(*naming.values(), strict=True)]
    where = " and ".join(map(quoted, naming))
    if "" in names:
        cause = f"The run's name is missing in the column {where}."
        raise file.error(cause, "Fill it in on every row.", pairs.lines[names.index("")])
    if repeats(names) > repeats(*naming.values()):
        raise file.error(f"The columns {where} together give two runs the same name.", "Rename one of them.")
    runs = {name: pairs.take(rows) for name, rows in rows_by_value(names).items()}
    notes.append(
        Remark(f"{file.name}: the column {where} names {counted(len(runs), 'run')} ({examples(map(quoted, runs))}).")
    )
    return runs


def doubt_about_one_run(pairs: PairColumns) -> str:
    """What to say of lines that are read as one run, although a column may tell several apart. Mostly nothing."""
    for column, cells in _varying_columns(pairs).items():
        shown = examples(map(quoted, dict.fromkeys(cells)))
        if not pairs.names:
            return f"The lines have several tags ({shown}) but one ranking, so they are one run, as in trec_eval."
        may_name = PERHAPS_SYSTEM.fullmatch(plain_name(column)) or _separates_rankings(pairs, cells)
        if may_name and not _describes_pairs(pairs, column, cells):
            return Message(
                f"If the column {quoted(column)} names several runs ({shown}), say so with ",
                Option("run_column", storable(column)),
                ".",
            )
    return ""


def _varying_columns(pairs: PairColumns) -> dict[str, list[str]]:
    """Those with a sure heading come first."""
    tags = {pairs.names.get("tag", "tag"): pairs.cells["tag"]} if "tag" in pairs.cells else {}
    varying = [(column, cells) for column, cells in (tags | pairs.others).items() if len(set(cells)) > 1]
    return dict(sorted(varying, key=lambda each: not SYSTEM.fullmatch(plain_name(each[0]))))


def _names_runs(pairs: PairColumns, column: str, cells: list[str]) -> bool:
    topics, ranks = pairs.cells["topic"], _ranks(pairs)
    if not pairs.names:
        # trec_eval ignores tags, so they count only where the rankings would otherwise clash.
        places = ranks or pairs.cells["document"]
        return 2 * repeats(cells, topics, places) < repeats(topics, places)
    if SYSTEM.fullmatch(plain_name(column)):
        # Tracing tools give every request a run id of its own.
        return not (len(set(cells)) > _HANDFUL and _follows(cells, topics) and _follows(topics, cells))
    if not PERHAPS_SYSTEM.fullmatch(plain_name(column)) or _describes_pairs(pairs, column, cells):
        return False
    if ranks and not _follows(cells, topics):
        # Ranks that run on from one value to the next are one ranking.
        return repeats(cells, topics, ranks) < repeats(topics, ranks)
    return True


def _ranks(pairs: PairColumns) -> Sequence[str]:
    """None if they are only filler."""
    ranks = pairs.cells.get("rank", [])
    distinct = set(ranks)
    return () if distinct <= {"", "0"} or (len(distinct) == 1 and len(ranks) > _HANDFUL) else ranks


def _follows(cells: list[str], ids: list[str]) -> bool:
    """Whether each id always has the same value."""
    return repeats(ids, cells) == repeats(ids)


def _describes_pairs(pairs: PairColumns, column: str, cells: list[str]) -> bool:
    """Whether nearly every document, or topic, has a value of its own, as with the names of products."""
    values = set(cells)
    if len(values) <= _HANDFUL:
        comes_first = pairs.columns[:1] == (column,)
        if comes_first or not all(" " in value or (value.isalpha() and value.istitle()) for value in values if value):
            return False
    described = pairs.cells["document"], pairs.cells["topic"]
    return any(_follows(cells, ids) and 2 * len(values) > len(set(ids)) for ids in described)


def _separates_rankings(pairs: PairColumns, cells: list[str]) -> bool:
    """Whether the rows of each value are a sound ranking, and all rows together are not."""
    values, topics = set(cells), pairs.cells["topic"]
    if 2 * len(values) > len(cells) and (len(cells) > _HANDFUL or all(number(value) is not None for value in values)):
        return False  # Such as the rows' numbers.
    for places in filter(None, (pairs.cells["document"], _ranks(pairs))):
        if repeats(topics, places):
            return not repeats(cells, topics, places)
    scores = [number(cell) or 0.0 for cell in pairs.cells.get("score", ())]
    rises = [row for row in range(1, len(scores)) if topics[row] == topics[row - 1] and scores[row] > scores[row - 1]]
    return bool(rises) and 2 * len(values) <= len(cells) and all(cells[row] != cells[row - 1] for row in rises)
