"""A table's further columns that may say whose a row is: which system ranked the document, or who graded it."""

import re
import sys
from collections.abc import Iterable, Mapping

from assessor.formats.columns import plain_name

_ENDING = "(id|name|tag|label|email|login)?"
SYSTEM = re.compile(f"(run|system|sys|snapshot|ranker|experiment|submission){_ENDING}")
"""Like the others, it is matched against a `plain_name`."""
PERHAPS_SYSTEM = re.compile(
    f"name|tag|(model|method|retriever|reranker|engine|algorithm|algo|approach|pipeline|config|configuration){_ENDING}"
)
"""These may also describe a product, or say which part of a hybrid system found a document."""
JUDGE = re.compile(
    f"(assessor|annotator|judge|rater|grader|reviewer|evaluator|labell?er|coder|worker|user|llm){_ENDING}"
    "|(assessed|annotated|judged|rated|graded|reviewed|labell?ed|created|completed)by|email|lastratedby"
)
LAST_RATER = "last rated by"
"""Of ratings that a team shares, one for each pair, as in a Quepid case."""

MOST_NAMES = 200
"""A column with an unknown heading and more values than this is not looked at as one of names."""
_MOST_COLUMNS = 50
_LONGEST_NAME = 300


def has_known_heading(column: str) -> bool:
    return any(pattern.fullmatch(plain_name(column)) for pattern in (SYSTEM, PERHAPS_SYSTEM, JUDGE))


class NameColumns:
    """Gathers them from records. A column is let go as soon as it shows too many values, or long text."""

    def __init__(self, used: Iterable[str]) -> None:
        self._passed = set(used)
        self._cells: dict[str, list[str]] = {}
        self._values: dict[str, set[str]] = {}
        """Of the columns with unknown headings."""

    def add(self, row: int, record: Mapping[str, str]) -> None:
        if record.keys() <= self._passed:
            return
        for column, cell in record.items():
            if column not in self._passed and (column in self._cells or self._admits(column)):
                self._add_cell(row, column, cell.strip())

    def _admits(self, column: str) -> bool:
        if not has_known_heading(column):
            if len(self._values) == _MOST_COLUMNS:
                self._passed.add(column)
                return False
            self._values[column] = set()
        self._cells[column] = []
        return True

    def _add_cell(self, row: int, column: str, cell: str) -> None:
        if (values := self._values.get(column)) is not None:
            values.add(cell)
            if len(values) > MOST_NAMES or len(cell) > _LONGEST_NAME:
                self._passed.add(column)
                del self._cells[column]
                return
        cells = self._cells[column]
        cells += [""] * (row - len(cells))
        cells.append(sys.intern(cell))

    def columns(self, rows: int) -> dict[str, list[str]]:
        return {column: cells + [""] * (rows - len(cells)) for column, cells in self._cells.items()}
