"""Models against people: how far each model's grades are from the campaign's qrels, and which runs gain by that."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from assessor.campaign.models.prompts import document_text, topic_text
from assessor.campaign.models.shown import shown_pairs
from assessor.campaign.state.answers import CANNOT_JUDGE
from assessor.campaign.state.assessors import MODEL, Assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.snapshots import Snapshot
from assessor.model import Pair, counted, id_order
from assessor.quality.agreement import cohen_kappa
from assessor.ranking import Floats
from assessor.scoring.correlation import kendall_tau, run_ranks
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import Measure
from assessor.stopping import stoppable
from assessor.store.queries.pool import load_rounds

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_DISAGREEMENTS = 200

_COLUMNS = ("model", "graded", "cannot_judge", "pairs", "cohen_kappa", "relevance_kappa", "bias", "kendall_tau")


@dataclass(frozen=True, eq=False)
class _Comparison:
    """One model and the qrels, on the pairs that both have. Otherwise it would measure who judged more."""

    model: Assessor
    context: Context
    snapshot: Snapshot
    measure: Measure
    level: int

    @cached_property
    def grades(self) -> dict[Pair, tuple[int, int]]:
        """People's, then the model's."""
        return {
            (topic, document): (state.qrels[document], grade)
            for topic, state in stoppable(self.snapshot.states.items())
            for document, grade in state.own_grades(self.model.id).items()
            if document in state.qrels
        }

    @cached_property
    def counts(self) -> Counter[tuple[int, int]]:
        return Counter(self.grades.values())

    @cached_property
    def scores(self) -> tuple[tuple[str, ...], Floats, Floats]:
        """The runs, with their scores under people's grades and under the model's."""
        topics, by_side = self.snapshot.setup.topics_in_use, []
        if not self.grades or not (names := self.context.run_cache.run_set(topics).names):
            return (), np.zeros(0), np.zeros(0)
        for side in (0, 1):
            qrels: dict[str, dict[str, int]] = {}
            for (topic, document), both in self.grades.items():
                qrels.setdefault(topic, {})[document] = both[side]
            graded = self.context.run_cache.graded(topics, qrels)
            by_side.append(evaluate(*graded, [self.measure], ScoreOptions(self.level)).overall[0])
        return names, by_side[0], by_side[1]

    def row(self) -> tuple[object, ...]:
        answers = [a for s in self.snapshot.states.values() for a in s.by_assessor.get(self.model.id, {}).values()]
        relevant = Counter[tuple[int, int]]()
        for (people, model), count in self.counts.items():
            relevant[people >= self.level, model >= self.level] += count
        return (
            self.model.name,
            sum(answer.grade is not None for answer in answers),
            sum(answer.kind == CANNOT_JUDGE for answer in answers),
            len(self.grades),
            cohen_kappa(self.counts),
            cohen_kappa(relevant),
            fmean(model - people for people, model in self.grades.values()) if self.grades else math.nan,
            kendall_tau(*self.scores[1:]),
        )


class ModelReport:
    """At one moment, of the models that are not set aside. People's grades are the campaign's qrels."""

    def __init__(self, context: Context, snapshot: Snapshot, measure: Measure, level: int) -> None:
        self._context, self._snapshot = context, snapshot
        self.measure, self.level, self.scale = measure, level, snapshot.setup.settings.scale
        models = (each for each in snapshot.setup.assessors.values() if each.kind == MODEL and not each.set_aside)
        self._by_model = {each.id: _Comparison(each, context, snapshot, measure, level) for each in models}

    @property
    def summary(self) -> str:
        if not self._by_model:
            return "There is no model. Add one on the Team page, or import its grades."
        if not any(each.grades for each in self._by_model.values()):
            return "People have graded none of the pairs that a model has. Let them check a sample of the pool."
        with self._context.database.read() as transaction:
            is_chosen = any(each.strategy == "check" for each in load_rounds(transaction))
        return (
            "Each model is compared with people on the pairs that both graded. Relevance kappa asks only whether a "
            f"grade is {self.level} or more. Bias is how much higher the model grades, on average. Tau compares the "
            f"runs' order by {self.measure.name}."
            + " The check sample prefers doubtful pairs, so agreement on all may be higher."
            * is_chosen
        )

    def table(self) -> "DataFrame":
        """A row for each model: its answers, and its agreement on the `pairs` that people graded too."""
        return frame(_COLUMNS, [each.row() for each in self._by_model.values()])

    def confusion(self, model: str) -> "DataFrame":
        """How many pairs got each grade from people, by row, and each from the model, by column."""
        scale, counts = self.scale, self._of(model).counts
        rows = [(f"{g.value} {g.label}", *(counts[g.value, given] for given in scale.values)) for g in scale.grades]
        return frame(("people \\ model", *map(str, scale.values)), rows)

    def runs(self, model: str) -> "DataFrame":
        """Each run's score and rank under both. Those that gain the most places by the model come first."""
        names, people, by_model = self._of(model).scores
        columns = (each.tolist() for each in (people, by_model, run_ranks(people), run_ranks(by_model)))
        rows = [(*row, row[3] - row[4]) for row in zip(names, *columns, strict=True)]
        rows.sort(key=lambda row: (-row[5], row[1] - row[2]))
        return frame(("run", "people", "model", "people_rank", "model_rank", "places_gained"), rows)

    def runs_note(self, model: str) -> str:
        pairs = counted(len(self._of(model).grades), "pair")
        return f"{self.measure.name} from the {pairs} that both graded; all others count as not relevant."

    def disagreements(self, model: str, most: int | None = MOST_DISAGREEMENTS) -> "DataFrame":
        """The pairs whose grades are furthest apart, with the model's reasons."""
        compared, topics = self._of(model), self._snapshot.setup.topics
        differing = ((topic, doc, a, b) for (topic, doc), (a, b) in stoppable(compared.grades.items()) if a != b)
        order = {topic: id_order(topic) for topic in topics}
        apart = sorted(differing, key=lambda each: (-abs(each[2] - each[3]), order[each[0]], each[:2]))
        rows = [
            (topic, doc, a, b, topics[topic].title, self._snapshot.states[topic].answer(doc, compared.model.id).note)
            for topic, doc, a, b in apart[:most]
        ]
        return frame(("topic", "document", "people", "model", "title", "reason"), rows)

    def texts(self, pair: Pair) -> tuple[str, str]:
        """The topic and the document, as an assessor is shown them."""
        setup = self._snapshot.setup
        for topic, document in shown_pairs(self._context, setup, [pair]):
            return topic_text(topic), document_text(document, setup.settings.shown_fields)
        return setup.topics[pair[0]].title, "The document's text is not imported."

    def _of(self, name: str) -> _Comparison:
        model = self._snapshot.model(name)
        return self._by_model.get(model.id) or _Comparison(
            model, self._context, self._snapshot, self.measure, self.level
        )
