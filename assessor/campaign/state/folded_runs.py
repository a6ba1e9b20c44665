"""A campaign's runs with each passage counted as its parent."""

from collections.abc import Mapping, Sequence, Set
from typing import TypeVar

from assessor.campaign.state.context import Context
from assessor.campaign.state.run_cache import RunCache
from assessor.errors import AssessorError, Message, Option
from assessor.model import Qrels
from assessor.ranking import Run
from assessor.scoring.folding import fold, nothing_to_fold, parents_in
from assessor.store.database import Database
from assessor.store.queries.documents import load_revision
from assessor.store.queries.passages import all_parents
from assessor.text.parents import parent_by

Value = TypeVar("Value")


class FoldedRuns(RunCache):
    _needs_scores = True

    def __init__(self, database: Database, source: object, pattern: str | None, graded: Set[str]) -> None:
        super().__init__(database)
        self.source = source
        self._pattern, self._graded = pattern, graded
        self.parents: dict[str, str] = {}
        """By the passages' ids. With a pattern, it has those of the runs that are loaded."""
        if pattern is None:
            with database.read() as transaction:
                self.parents = all_parents(transaction)
        else:
            parent_of = parent_by(pattern)
            self.parents = {each: parent for each in graded if (parent := parent_of(each)) != each and parent in graded}

    def of_parents(self, qrels: Qrels) -> dict[str, dict[str, int]]:
        """Without the passages' own grades, since no folded run could find those."""
        kept = {topic: self.without_passages(grades) for topic, grades in qrels.items()}
        return {topic: grades for topic, grades in kept.items() if grades}

    def without_passages(self, documents: Mapping[str, Value]) -> dict[str, Value]:
        return {each: value for each, value in documents.items() if each not in self.parents}

    def _prepared(self, run: Run) -> Run:
        if self._pattern is None:
            return fold(run, self.parents)
        parents = parents_in(run, self._pattern, self._graded)
        self.parents |= parents
        return fold(run, parents)


def folded_runs(context: Context, pattern: str | None, topics: Sequence[str], qrels: Qrels) -> FoldedRuns:
    """By this pattern, or else by the parents of the campaign's passages. The last one is kept."""
    graded = frozenset(() if pattern is None else (each for grades in qrels.values() for each in grades))
    with context.database.read() as transaction:
        source = load_revision(transaction), pattern, graded
    runs = context.folded_runs
    if runs is None or runs.source != source:
        context.folded_runs = runs = FoldedRuns(context.database, source, pattern, graded)
    if runs.run_set(topics).names and not runs.parents:
        if pattern is None:
            remedy = "Import them with their parents, or tell those by the ids with ", Option("parent_pattern"), "."
            raise AssessorError(Message("The campaign knows no passages. ", *remedy))
        raise nothing_to_fold(pattern)
    return runs
