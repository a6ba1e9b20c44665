"""Runs and qrels from a caller's data frames, in PyTerrier's or ir_measures' columns."""

import numpy as np
import pandas as pd

from assessor.arrays import to_strings
from assessor.errors import InputError
from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import header_for
from assessor.formats.options import Kind, ReadOptions
from assessor.model import MAX_GRADE, Qrels
from assessor.ranking import Floats, Run

_USUAL_COLUMNS = {
    "runs": "qid, docno and score, or query_id, doc_id and score",
    "qrels": "qid, docno and label, or query_id, doc_id and relevance",
}


class _Frame:
    """A data frame with its columns named by role and its ids as text."""

    def __init__(self, frame: pd.DataFrame, kind: Kind, called: str) -> None:
        self._called = called
        columns, header = [str(column) for column in frame.columns], header_for(kind, ReadOptions())
        if lacking := header.lacks(columns):
            cause = f"No column is recognised as the {lacking[0].name}. The columns are {', '.join(columns[:30])}."
            raise InputError(called, cause, f"Call them {_USUAL_COLUMNS[kind]}.")
        self._labels = frame.index
        self.columns = {role: frame.iloc[:, columns.index(name)] for role, name in header.match(columns).items()}
        self.pairs = pd.DataFrame({role: self._ids(role) for role in ("topic", "document")})

    def refuse(self, wrong: "pd.Series[bool] | np.ndarray", role: str, cause: str, remedy: str) -> None:
        for row in np.flatnonzero(wrong)[:1]:
            value = quoted(str(self.columns[role].iloc[row]))
            raise InputError(f"{self._called}, row {self._labels[row]}", f"The {role} {value} {cause}.", remedy)

    def numbers(self, role: str) -> Floats:
        """NaN for whatever is not a number."""
        return pd.to_numeric(self.columns[role], errors="coerce").to_numpy(np.float64, na_value=np.nan)

    def _ids(self, role: str) -> "pd.Series[str]":
        column = self.columns[role].reset_index(drop=True)
        self.refuse(column.isna(), role, "is missing", "Read ids as text, with dtype=str and keep_default_na=False.")
        ids = (column if column.dtype == "str" else column.map(cell_text).astype("str")).str.strip()
        self.refuse(ids.str.contains(r"^$|\s"), role, "is empty or has white space in it", "Use ids in this column.")
        return ids


def run_from_frame(frame: pd.DataFrame, name: str) -> Run:
    """Without scores, the ranks give the order."""
    run = _Frame(frame, "runs", f"The data frame of the run {quoted(name)}")
    role = "score" if "score" in run.columns else "rank"
    scores = run.numbers(role) * (1 if role == "score" else -1)
    run.refuse(~np.isfinite(scores), role, "is not a finite number", "Mend or drop the row.")
    run.refuse(run.pairs.duplicated(), "document", "is there twice for its topic", "Give each run its own data frame.")
    ranks = run.numbers("rank") if "rank" in run.columns else None
    whole_ranks = None if ranks is None or not (np.abs(ranks) < 1e15).all() else ranks.astype(np.int64)
    topics, documents = (to_strings(run.pairs[column].tolist()) for column in ("topic", "document"))
    return Run.from_lines(name, name, topics, documents, scores, whole_ranks)


def qrels_from_frame(frame: pd.DataFrame) -> Qrels:
    given = _Frame(frame, "qrels", "The data frame of the qrels")
    grades = given.numbers("grade")
    unfit = (grades != np.round(grades)) | (np.abs(grades) > MAX_GRADE)
    given.refuse(unfit, "grade", f"is not a whole number from {-MAX_GRADE} to {MAX_GRADE}", "Mend or drop the row.")
    graded = given.pairs.assign(grade=grades.astype(np.int64))
    regraded = given.pairs.duplicated() & ~graded.duplicated()
    given.refuse(regraded, "document", "has two different grades for its topic", "Drop one of the rows.")
    qrels: dict[str, dict[str, int]] = {}
    for topic, document, grade in zip(*(graded[column].tolist() for column in graded.columns), strict=True):
        qrels.setdefault(topic, {})[document] = grade
    return qrels
