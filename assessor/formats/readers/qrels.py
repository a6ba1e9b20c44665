"""Reading qrels."""

from collections.abc import Iterator, Mapping, Sequence

from assessor.errors import Message, Option
from assessor.formats.cells import quoted, whole_number
from assessor.formats.columns import plain_name
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile, Origin
from assessor.formats.options import Input, ReadOptions
from assessor.formats.readers.pairs import PairColumns, check_ids, read_pairs
from assessor.model import MAX_GRADE, Pair, Topic, counted

GradedLine = tuple[int, str, str, int]
"""A line's number, topic, document and grade."""


def read_qrels(
    source: Input, options: ReadOptions, notes: list[str], known_topics: Sequence[Topic] = ()
) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    read: list[tuple[InputFile, PairColumns]] = []
    for file in input_files([source], "qrels", options):
        pairs = read_pairs(file, notes, known_topics)
        read.append((file, pairs))
        repeats = 0
        for line, topic, document, grade in graded_lines(file, pairs, notes):
            grades = qrels.get(topic) or qrels.setdefault(topic, {})
            if document not in grades:
                grades[document] = grade
            elif grades[document] == grade:
                repeats += 1
            else:
                cause = (
                    f"Topic {topic}, document {document} has grade {grade} here "
                    f"and grade {grades[document]} on {_first_place(read, topic, document)}."
                )
                raise file.error(cause, "Remove one of the two.", line)
        if repeats:
            notes.append(f"{file.name}: {counted(repeats, 'line')} repeated a pair with the same grade.")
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


def _first_place(read: list[tuple[InputFile, PairColumns]], topic: str, document: str) -> str:
    return next(
        file.place(line) if file is read[-1][0] else f"{file.place(line)} of {file.path}"
        for file, pairs in read
        for line, *pair, _ in graded_lines(file, pairs, [])
        if pair == [topic, document]
    )


def graded_lines(file: InputFile, pairs: PairColumns, notes: list[str]) -> Iterator[GradedLine]:
    _refuse_run(file, pairs)
    _refuse_shifted_documents(file, pairs)
    lines, topics, documents, cells = _chosen_rows(file, pairs, notes)
    grades: dict[str, int] = {}
    for cell in dict.fromkeys(cells):
        grade = whole_number(cell.removeprefix("L"))  # NTCIR writes its levels as L0, L1, L2.
        if grade is None:
            or_name = Message(", or name their column with ", Option("grade_column")) if pairs.names else ""
            remedy = "Use whole numbers as grades" + or_name
            raise file.error(f"The grade {quoted(cell)} is not a whole number.", remedy + ".", lines[cells.index(cell)])
        grades[cell] = file.options.grade_map.get(grade, grade)
        if abs(grades[cell]) > MAX_GRADE:
            cause = f"The grade {grades[cell]} is not between {-MAX_GRADE} and {MAX_GRADE}."
            raise file.error(
                cause,
                Message("Check the order of the columns, or use ", Option("grade_map"), "."),
                lines[cells.index(cell)],
            )
    return zip(lines, topics, documents, map(grades.__getitem__, cells), strict=True)


def _refuse_run(file: InputFile, pairs: PairColumns) -> None:
    if "rank" in pairs.names and plain_name(pairs.names["grade"]) == "score" and not file.options.grade_column:
        cause = "The table has ranks and scores. This looks like a run, not qrels."
        raise file.error(cause, Message("If a column does hold grades, name it with ", Option("grade_column"), "."))
    ranks = [str(rank) for rank in range(11)]
    has_three_columns = not pairs.names and len(pairs.cells) == 3
    if has_three_columns and not file.options.format and pairs.cells["grade"][:10] in (ranks[:-1], ranks[1:]):
        cause = "The third column counts 1, 2, 3 and so on. This looks like a run, not qrels."
        raise file.error(
            cause, Message("If those are grades, say so with ", Option("format", "ntcir"), "."), pairs.lines[0]
        )


def _refuse_shifted_documents(file: InputFile, pairs: PairColumns) -> None:
    """CACM's and CISI's qrels are `topic document 0 0`, which has the width of TREC's."""
    documents, iterations = pairs.cells["document"], pairs.cells.get("iteration", ())
    if all(document == "0" for document in documents) and len(set(iterations)) > 2:
        cause = "Every document id is 0, and the second column seems to hold the documents."
        raise file.error(cause, "Write each line as: topic 0 document grade.", pairs.lines[0])


def _chosen_rows(
    file: InputFile, pairs: PairColumns, notes: list[str]
) -> tuple[list[int], list[str], list[str], list[str]]:
    """The lines, topics, documents and grades of the rows that have a grade and are the right assessor's."""
    topics, documents, grades = (pairs.cells[role] for role in ("topic", "document", "grade"))
    if not pairs.names:
        return pairs.lines, topics, documents, grades
    own = _rows_of_assessor(file, pairs, notes)
    rows = [row for row in own if grades[row]]
    if not rows:
        raise file.error(
            "No row has a grade.",
            Message("Fill in the grades, or name their column with ", Option("grade_column"), "."),
        )
    if len(rows) < len(own):
        notes.append(f"{file.name}: skipped {counted(len(own) - len(rows), 'row')} with no grade.")
    topics, documents, grades = ([column[row] for row in rows] for column in (topics, documents, grades))
    return [pairs.lines[row] for row in rows], topics, documents, grades


def _rows_of_assessor(file: InputFile, pairs: PairColumns, notes: list[str]) -> Sequence[int]:
    column = pairs.cells.get("assessor", [])
    names, chosen = sorted(set(column)), file.options.assessor
    if len(names) < 2:
        return range(len(pairs.lines))
    if chosen not in names:
        cause = f"The table has the grades of several assessors: {', '.join(map(quoted, names[:20]))}."
        raise file.error(cause, Message("Name one of them with ", Option("assessor"), "."))
    rows = [row for row, name in enumerate(column) if name == chosen]
    notes.append(f"{file.name}: left out {counted(len(column) - len(rows), 'row')} of other assessors.")
    return rows
