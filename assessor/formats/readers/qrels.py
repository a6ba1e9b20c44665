"""Reading qrels."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

from assessor.errors import InputError, Message, Option, Remark
from assessor.formats.cells import number, quoted, whole_number
from assessor.formats.columns import GRADES, plain_name
from assessor.formats.io.folders import files
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile, Origin
from assessor.formats.options import Input, ReadOptions, Source
from assessor.formats.readers.grades import check_map_applies, with_grades
from assessor.formats.readers.judges import Read, Recipient, chosen_rows, conflict_remedy
from assessor.formats.readers.pairs import PairColumns, check_ids, read_pairs
from assessor.model import Pair, Qrels, Scale, Topic, counted, storable

_SUFFIXES = re.compile(r"(\.(gz|bz2|xz|zst|qrels?|txt|trec|tsv|csv|jsonl?|xlsx|parquet))+$", re.IGNORECASE)
_SUBTOPICS = ("subtopic", "subtopicid", "intent", "intentid", "aspect", "aspectid", "facet", "iteration", "iter")


@dataclass(frozen=True)
class Graded:
    """The rows of a file that count, with the grade of each."""

    file: InputFile
    pairs: PairColumns
    grades: list[int]

    def rows(self) -> Iterator[tuple[str, str, int]]:
        return zip(self.pairs.cells["topic"], self.pairs.cells["document"], self.grades, strict=True)


def read_qrels(
    source: Input,
    options: ReadOptions,
    notes: list[str],
    known_topics: Sequence[Topic] = (),
    recipient: Recipient | None = None,
) -> dict[str, dict[str, int]]:
    return one_grade_per_pair(read_graded(source, options, notes, known_topics, recipient), notes)


def read_graded(
    source: Input, options: ReadOptions, notes: list[str], known_topics: Sequence[Topic], recipient: Recipient | None
) -> list[Graded]:
    read = [(file, read_pairs(file, notes, known_topics)) for file in input_files([source], "qrels", options)]
    check_map_applies(read[0][0], (pairs.cells["grade"] for _, pairs in read), notes)
    return graded_rows(read, recipient, notes)


def reasons_for(files: Sequence[Graded], qrels: Qrels) -> dict[Pair, str]:
    """What the rows that gave these grades say about them."""
    return {
        (topic, document): reason
        for graded in files
        for (topic, document, grade), reason in zip(graded.rows(), graded.pairs.cells.get("reason", ()), strict=False)
        if reason and qrels[topic][document] == grade
    }


def grader_name(file_name: str) -> str:
    """Only the usual suffixes go, since the point in `llama-3.2.qrels` is part of the name."""
    return _SUFFIXES.sub("", file_name) or file_name


def files_by_name(source: Source) -> dict[str, Path]:
    """Each file of a folder, or the one file, by the name of whoever graded it."""
    named: dict[str, Path] = {}
    for path in files([source]):
        folders = path.relative_to(source).parts[:-1]
        stem = grader_name(path.name)
        name = storable("/".join(folders if folders and stem.casefold() == "qrels" else (*folders, stem)))
        if other := next((named[each] for each in named if each.casefold() == name.casefold()), None):
            raise InputError(path, f"It would have the name {quoted(name)}, as {other} would.", "Rename one of them.")
        named[name] = path
    return named


def graded_rows(read: Sequence[Read], recipient: Recipient | None, notes: list[str]) -> list[Graded]:
    _check_columns(read, notes)
    scale = recipient.scale if recipient else None
    chosen = chosen_rows(read, recipient, notes)
    return [Graded(file, *with_grades(file, pairs, scale, notes)) for file, pairs in chosen]


def every_graded_row(read: Sequence[Read], scale: Scale | None, notes: list[str]) -> list[Graded]:
    """Whoever gave the grade."""
    _check_columns(read, notes)
    return [Graded(file, *with_grades(file, pairs, scale, notes)) for file, pairs in read]


def _check_columns(read: Sequence[Read], notes: list[str]) -> None:
    for file, pairs in read:
        _refuse_run(file, pairs)
        _refuse_shifted_documents(file, pairs)
        notes += _other_columns_notes(file, pairs)


def one_grade_per_pair(files: Sequence[Graded], notes: list[str]) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    for graded in files:
        rows = zip(graded.pairs.cells["document"], graded.grades, strict=True)
        for topic, stretch in groupby(graded.pairs.cells["topic"]):
            qrels.setdefault(topic, {}).update(islice(rows, len(list(stretch))))
    is_distinct = sum(map(len, qrels.values())) == sum(len(graded.grades) for graded in files)
    return qrels if is_distinct else _with_repeats(files, notes)


def _with_repeats(files: Sequence[Graded], notes: list[str]) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    for graded in files:
        repeats = differing = 0
        for row, (topic, document, grade) in enumerate(graded.rows()):
            grades = qrels.get(topic) or qrels.setdefault(topic, {})
            if document not in grades:
                grades[document] = grade
            elif grades[document] == grade:
                repeats += 1
            elif graded.file.options.highest_grade:
                grades[document] = max(grades[document], grade)
                differing += 1
            else:
                raise _conflict(files, graded, row)
        name = graded.file.name
        if repeats:
            notes.append(Remark(f"{name}: {counted(repeats, 'line')} repeated a pair with the same grade."))
        if differing:
            notes.append(f"{name}: {counted(differing, 'line')} gave a pair another grade, and the highest was taken.")
    return qrels


def checked_grades(origin: str, grades: Mapping[Pair, int]) -> dict[Pair, int]:
    """Grades that other code has made, checked as a file's are."""
    file, checked = Origin(origin, "qrels"), dict[Pair, int]()
    for pair, given in grades.items():
        check_ids(file, pair[:1], pair[1:])
        grade = whole_number(str(given))
        if grade is None:
            raise file.error(f"The grade {quoted(str(given))} is not a whole number.", "Use whole numbers as grades.")
        checked[pair] = grade
    return checked


def _conflict(files: Sequence[Graded], graded: Graded, row: int) -> InputError:
    file, pairs = graded.file, graded.pairs
    topic, document = pairs.cells["topic"][row], pairs.cells["document"][row]
    other, earlier = next(
        (each, place) for each in files for place, found in enumerate(each.rows()) if found[:2] == (topic, document)
    )
    where = other.file.place(other.pairs.lines[earlier]) + ("" if other is graded else f" of {other.file.path}")
    called = quoted(pairs.queries[topic]) if topic in pairs.queries else topic
    cause = (
        f"Topic {called}, document {document} has grade {graded.grades[row]} here "
        f"and grade {other.grades[earlier]} on {where}."
    )
    remedy = ""
    if other is graded:
        subtopics = (cells for name, cells in (pairs.cells | pairs.others).items() if plain_name(name) in _SUBTOPICS)
        if any(cells[row] != cells[earlier] for cells in subtopics):
            cause += " These look like subtopic qrels, which grade a document for each aspect of its topic."
            remedy = Message("To give each pair the highest of its grades, use ", Option("highest_grade"), ".")
        else:
            remedy = conflict_remedy(pairs, (earlier, row))
    return file.error(cause, remedy or "Remove one of the two.", pairs.lines[row])


def _other_columns_notes(file: InputFile, pairs: PairColumns) -> Iterator[str]:
    if "stratum" in pairs.cells:
        yield (
            f"{file.name}: these are sampled qrels. The strata in the fourth column are not used, "
            "so scores are the plain ones and not inferred."
        )
    others = [column for column in pairs.columns if column != pairs.names["grade"] and _may_hold_grades(pairs, column)]
    if others and not file.options.grade_column:
        yield Message(
            f"{file.name}: the grades are those in {quoted(pairs.names['grade'])}. For another column's, use ",
            Option("grade_column", storable(others[0])),
            ".",
        )


def _may_hold_grades(pairs: PairColumns, column: str) -> bool:
    """It has a usual name, or holds numbers under one such as `final_rating`."""
    values = set(pairs.others.get(column, ())) - {""}
    has_numbers = bool(values) and all(whole_number(value) is not None for value in values)
    words = re.findall("[a-z]+", column.casefold()) if has_numbers else [plain_name(column)]
    return not set(GRADES).isdisjoint(words)


def _refuse_run(file: InputFile, pairs: PairColumns) -> None:
    if "rank" in pairs.names and plain_name(pairs.names["grade"]) == "score" and not file.options.grade_column:
        cause = "The table has ranks and scores. This looks like a run, not qrels."
        raise file.error(cause, Message("If a column does hold grades, name it with ", Option("grade_column"), "."))
    if pairs.names or file.options.format:
        return
    # Where the runs of MS MARCO and ColBERT, and TREC's without a tag, have their ranks.
    place, role, format = {3: ("third", "grade", "ntcir"), 4: ("third", "document", "trec")}.get(
        len(pairs.cells), ("fourth", "stratum", "sampled")
    )
    ranks = [str(rank) for rank in range(11)]
    may_be_run = role != "document" or len(set(pairs.cells["iteration"][:10])) == 10
    if may_be_run and pairs.cells[role][:10] in (ranks[:-1], ranks[1:]):
        cause = f"The {place} column counts 1, 2, 3 and so on. This looks like a run, not qrels."
        raise file.error(
            cause, Message("If these are qrels, say so with ", Option("format", format), "."), pairs.lines[0]
        )


def _refuse_shifted_documents(file: InputFile, pairs: PairColumns) -> None:
    """CACM's and CISI's qrels are `topic document 0 0`, which has the width of TREC's."""
    documents, iterations = pairs.cells["document"], pairs.cells.get("iteration", ())
    if not all(document in ("0", "Q0") for document in documents):
        return
    if len(set(iterations)) > 2:
        cause = "Every document id is 0, and the second column seems to hold the documents."
        raise file.error(cause, "Write each line as: topic 0 document grade.", pairs.lines[0])
    is_plain = not pairs.names and len(pairs.cells) == 3 and not file.options.format
    if is_plain and (len(documents) > 1 or number(pairs.cells["grade"][0].removeprefix("L")) is None):
        cause = "The lines are `topic 0 document`, with no grade. This looks like a pool, not qrels."
        raise file.error(cause, "Write each line as: topic 0 document grade.", pairs.lines[0])
