"""The little that scoring keeps of a run: its lines' grades, and what the notes on it need."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter

from assessor.model import Pair, Qrels
from assessor.ranking import Grades, Run
from assessor.scoring.folding import SAMPLED_TOPICS, top_pairs
from assessor.scoring.scorer import Scorer


@dataclass(frozen=True, eq=False)
class GradedRun:
    name: str
    grades: dict[str, Grades]
    """For every topic of the run."""
    misranked_topics: int
    tops: list[Pair]
    """The first lines of its first topics that the qrels have."""
    shares_document: bool

    @classmethod
    def of_parts(cls, name: str, parts: Sequence["GradedRun"]) -> "GradedRun":
        tops = sorted((pair for part in parts for pair in part.tops), key=itemgetter(0))
        return cls(
            name,
            {topic: grades for part in parts for topic, grades in part.grades.items()},
            sum(part.misranked_topics for part in parts),
            [pair for _, pairs in islice(groupby(tops, itemgetter(0)), SAMPLED_TOPICS) for pair in pairs],
            any(part.shares_document for part in parts),
        )


@dataclass(frozen=True, eq=False)
class Grader:
    qrels: Qrels
    scorer: Scorer

    def __call__(self, run: Run) -> GradedRun:
        tops = top_pairs(run, self.qrels)
        # The first lines nearly always settle it.
        shares = any(document in self.qrels[topic] for topic, document in tops) or not self._documents.isdisjoint(
            run.documents.unique().to_pylist()
        )
        return GradedRun(run.name, self.scorer.grades_of(run), run.misranked_topics, tops, shares)

    @cached_property
    def _documents(self) -> set[str]:
        return set[str]().union(*self.qrels.values())
