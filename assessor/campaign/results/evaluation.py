"""The runs under one choice of grades and options, at one moment, so that all its figures agree with each other."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict, Unpack

from assessor.campaign.pool.cost import Rate, load_rate
from assessor.campaign.pool.evidence import load_evidence
from assessor.campaign.pool.search_rounds import with_open_round
from assessor.campaign.results.coverage import Coverage, count_unranked, pool_reach
from assessor.campaign.results.passage_runs import PassageRuns, passage_runs
from assessor.campaign.state.assessors import ADJUDICATION, BASE, MODEL, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.folded_runs import FoldedRuns, folded_runs
from assessor.campaign.state.pool_depth import PoolDepth
from assessor.campaign.state.response_times import Speed, load_speeds
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError
from assessor.forecast.evidence import Evidence
from assessor.model import Qrels, counted
from assessor.pooling.strategies import CHECK
from assessor.ranking import Grades, Mask, RunSet
from assessor.scoring.evaluate import ScoreOptions, Scores, evaluate
from assessor.scoring.measures import parse_measures
from assessor.store.queries.documents import load_openings
from assessor.store.queries.passages import passages_of
from assessor.store.queries.pool import Round, load_rounds
from assessor.store.queries.runs import RunRecord, load_records

Lack = Literal["runs", "topics", "pool", "grades", "options"]


class Options(TypedDict, total=False):
    assessor: str | None
    """One assessor's or model's grades, in place of the campaign's qrels."""
    fill_from: str | None
    """A model, whose grades stand in where there is no other."""
    level: int | None
    """The lowest grade that counts as relevant, in place of the scale's."""
    judged_only: bool
    max_depth: int | None
    topics: Collection[str] | None
    """Ids or titles."""
    finished_only: bool
    """Only the topics in which the chosen grades cover every pooled pair."""
    by_parent: bool
    """Score each document at its best passage's rank, against the documents' own grades."""
    parent_pattern: str | None
    """The same, with the parents told by the passages' ids."""


class RankedDocument(NamedTuple):
    rank: int | None
    """None for a document that scoring judged documents only leaves out."""
    document: str
    grade: int | None
    pooled: bool
    opening: str | None
    """Its title or the start of its text; None if that is not imported."""
    for_people: bool
    """Whether it is in people's pool, and not only in a model's."""


class Evaluation:
    def __init__(self, context: Context, snapshot: Snapshot | None = None, /, **options: Unpack[Options]) -> None:
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"{min(unknown)!r} is not an option. Use {', '.join(Options.__annotations__)}.")
        self._context = context
        self._snapshot = snapshot = snapshot or context.snapshots.current()
        name, level, asked = options.get("assessor"), options.get("level"), options.get("topics")
        self.version = snapshot.version
        self.seed = snapshot.setup.identity.seed
        self.scale = snapshot.setup.settings.scale
        self.official_measures = snapshot.setup.settings.official_measures
        self.main_measure = snapshot.setup.settings.main_measure
        self.assessor = None if name is None else snapshot.assessor(name)
        filler = options.get("fill_from")
        self.fill_from = None if filler is None else snapshot.model(filler)
        self._unfilled = snapshot.qrels(name)
        self._qrels = self._unfilled if filler is None else snapshot.qrels(name, filler)
        self._by_model = any(each and each.kind == MODEL for each in (self.assessor, self.fill_from))
        self._pool = {topic: s.whole_pool if self._by_model else s.pooled for topic, s in snapshot.states.items()}
        """What these grades are meant to cover."""
        self._folded: FoldedRuns | None = None
        self._passage_grades = 0
        self._scored: dict[str, Scores] = {}
        """By measure. The tabs of a page and the sections of a report each ask for the main one again."""
        if options.get("by_parent") or options.get("parent_pattern") is not None:
            self._fold(options.get("parent_pattern"))
        self._runs = self._folded or context.run_cache
        asked = snapshot.states if asked is None else [asked] if isinstance(asked, str) else asked
        self._asked = topics = frozenset(
            snapshot.state(topic).id for text in asked for topic in snapshot.setup.find_topics(str(text))
        )
        if options.get("finished_only"):
            topics = frozenset(topic for topic in topics if not self._ungraded(topic))
        level = self.scale.level if level is None else level
        self.options = ScoreOptions(level, options.get("judged_only", False), options.get("max_depth"), topics)

    @cached_property
    def graded(self) -> tuple[RunSet, Grades]:
        return self._grade(self._qrels)

    @property
    def has_base(self) -> bool:
        """Whether these grades extend base qrels."""
        return not (self.assessor or self.fill_from) and bool(self._snapshot.setup.counting(BASE))

    @property
    def additions(self) -> tuple[int, int]:
        """In the scored topics: how many grades the base qrels lack, and how many of the topics they lack."""
        states = [self._snapshot.states[topic] for topic in self._qrels if self.options.covers(topic)]
        return sum(len(s.qrels) - len(s.base_grades) for s in states), sum(not s.base_grades for s in states)

    @cached_property
    def ungraded_pairs(self) -> int:
        """In the pool of all the topics in use."""
        return sum(map(self._ungraded, self._snapshot.states))

    @cached_property
    def unasked_pairs(self) -> int:
        """Without a grade, and left to the forecast: pooled for models only, or not drawn for a sample."""
        if self._by_model or self._folded:
            return 0
        if not (self.is_sample or any(s.models_only for s in self._snapshot.states.values())):
            return 0
        return int(self.evidence().open.sum()) - self.ungraded_pairs

    @property
    def is_sample(self) -> bool:
        """Whether the strategy `check` chose some of people's pool."""
        return any(each.strategy == CHECK for each in self._rounds)

    @property
    def mostly_ungraded(self) -> bool:
        """Whether so little of the pool has a grade that the scores say more about the judging than about the runs."""
        return not self._qrels or 2 * self.ungraded_pairs > sum(map(len, self._pool.values()))

    @cached_property
    def models(self) -> list[str]:
        """The names of the models that have grades and are not set aside."""
        setup, states = self._snapshot.setup, self._snapshot.states.values()
        graded = (who for who in setup.counting(MODEL) if any(state.own_grades(who) for state in states))
        return sorted(setup.assessors[who].name for who in graded)

    @property
    def is_narrowed(self) -> bool:
        """Whether the options leave out topics or documents."""
        options = self.options
        return options.judged_only or bool(options.max_depth) or not all(map(options.covers, self._snapshot.states))

    @property
    def has_grades(self) -> bool:
        return bool(self._qrels)

    @cached_property
    def coverage(self) -> Coverage:
        states = self._snapshot.states
        scored = [topic for topic in self._qrels if self.options.covers(topic)]
        ungraded, pooled = [self._ungraded(topic) for topic in scored], sum(len(self._pool[t]) for t in scored)
        grades = sum(len(self._qrels[topic]) for topic in scored)
        runs, _, in_pool = self._with_pool
        return Coverage(
            topics=len(scored),
            topics_in_use=len(states),
            unfinished_topics=sum(map(bool, ungraded)),
            pooled=pooled,
            pooled_graded=pooled - sum(ungraded),
            depth=pool_reach(runs, in_pool, self._rounds, scored or states),
            options=self.options,
            assessor=self.assessor,
            from_duplicates=sum(map(self._from_duplicates, scored)),
            grades=grades,
            filled=grades - sum(len(self._unfilled.get(topic, ())) for topic in scored),
            fill_from=self.fill_from,
            unranked_topics=count_unranked(runs, scored),
            by_parent=self._folded is not None,
            passage_grades=self._passage_grades,
            passage_runs=len(self.passage_runs.names) if self.passage_runs else 0,
        )

    @cached_property
    def passage_runs(self) -> PassageRuns | None:
        """The runs that rank passages of graded documents, unless they are scored by parent."""
        return None if self._folded else passage_runs(self._context, self.graded[0], self._qrels)

    @property
    def pool_depth(self) -> int | None:
        return PoolDepth.of(self._rounds, self._snapshot.setup.topics_in_use).usual

    @cached_property
    def speeds(self) -> dict[str, Speed]:
        """Of the runs that have response times, over the topics in use that the options cover."""
        with self._context.database.read() as transaction:
            return load_speeds(transaction, list(filter(self.options.covers, self._snapshot.states)))

    @cached_property
    def groups(self) -> dict[str, str]:
        """By run name. A run with no group is a group of its own."""
        return {run: self.records[run].group_name if run in self.records else run for run in self.graded[0].names}

    @property
    def has_groups(self) -> bool:
        return any(run != group for run, group in self.groups.items())

    @cached_property
    def records(self) -> dict[str, RunRecord]:
        with self._context.database.read() as transaction:
            return load_records(transaction)

    def scores(self, measures: Sequence[str] | None = None) -> Scores:
        parsed = parse_measures(measures or self.official_measures)
        if len(parsed) == 1 and (known := self._scored.get(parsed[0].name)):
            return known.of_measure(parsed[0])
        scores = replace(evaluate(*self.graded, parsed, self.options), topic_names=self.topic_names)
        self._scored |= {measure.name: scores.of_measure(measure) for measure in parsed}
        return scores

    @property
    def topic_names(self) -> Mapping[str, str]:
        return self._snapshot.setup.topic_names

    def base_scores(self, measures: Sequence[str] | None = None) -> Scores:
        """The scores under the base qrels alone."""
        if self.assessor or self.fill_from:
            raise AssessorError("Before and after compares the base qrels with the campaign's, not one assessor's.")
        if not self.has_base:
            raise AssessorError("This campaign has no base qrels. Import them with `assessor import qrels --base`.")
        base = {topic: state.base_grades for topic, state in self._snapshot.states.items()}
        return evaluate(
            *self._grade(self._folded.of_parents(base) if self._folded else base),
            parse_measures(measures or self.official_measures),
            self.options,
        )

    def evidence(self, with_model: str | None = None) -> Evidence:
        """What a forecast has to go on."""
        if self._folded:
            raise AssessorError("A forecast is of the pooled passages themselves, and not of their parents.")
        whose = self.assessor.name if self.assessor else None
        return load_evidence(self._context, self._snapshot, assessor=whose, with_model=with_model)

    @property
    def rate(self) -> Rate:
        return load_rate(self._context.database, self._snapshot.setup)

    def ranking(self, run: str, topic: str) -> list[RankedDocument]:
        """In the order in which it is scored, down to the maximum depth."""
        runs, pooled, grades = self.graded[0], self._pool[self._snapshot.state(topic).id], self._qrels.get(topic, {})
        people = self._snapshot.states[topic].pooled
        if run not in runs.names:
            raise AssessorError(f'There is no run named "{run}".')
        numbers = runs.ranking(runs.names.index(run), runs.topics.index(topic))[: self.options.max_depth]
        documents = runs.pair_documents.take(numbers).to_pylist()
        kept = [each for each in documents if not self.options.judged_only or grades.get(each, -1) >= 0]
        ranks = {each: rank for rank, each in enumerate(kept, 1)}
        with self._context.database.read() as transaction:
            openings = load_openings(transaction, documents)
            if self._folded:
                firsts = {parent: next(iter(own)) for parent, own in passages_of(transaction, documents).items()}
                found = load_openings(transaction, firsts.values())
                openings = {parent: found.get(first, "") for parent, first in firsts.items()} | openings
        return [
            RankedDocument(ranks.get(each), each, grades.get(each), each in pooled, openings.get(each), each in people)
            for each in documents
        ]

    def title(self, topic: str) -> str:
        return self._snapshot.setup.topics[topic].title

    def grade_counts(self, topic: str) -> Counter[int]:
        return Counter(self._qrels.get(topic, {}).values())

    def relevant_count(self, topic: str) -> int:
        return sum(grade >= self.options.level for grade in self._qrels.get(topic, {}).values())

    @property
    def lacks(self) -> Lack:
        """What to attend to while there is an obstacle."""
        if not self.graded[0].names:
            return "runs"
        if not self._snapshot.states:
            return "topics"
        if self._qrels or self._passage_grades:
            return "options"
        return "grades" if any(state.whole_pool for state in self._snapshot.states.values()) else "pool"

    def obstacle(self) -> str | None:
        """Why there are no scores, if there are none."""
        if not self.graded[0].names:
            return "There are no runs to score. Import some first."
        if not self._snapshot.states:
            return "No topic is in use. Import the topics first."
        if not self._qrels and self._passage_grades:
            return "Only passages have grades, and their parents have none. Score the passages themselves."
        if not self._qrels:
            whose = f"{self.assessor.name} has" if self.assessor else "The campaign's qrels have"
            return f"{whose} no grades for the topics in use. Judge some pairs, or import qrels."
        if self._asked.isdisjoint(self._qrels):
            return f"There are no grades for the {counted(len(self._asked), 'topic')} asked for."
        if not any(map(self.options.covers, self._qrels)):
            return "No topic is finished yet. Go on judging, or score the unfinished topics too."
        return None

    @cached_property
    def _rounds(self) -> list[Round]:
        with self._context.database.read() as transaction:
            return with_open_round(load_rounds(transaction, with_models_only=self._by_model), self._snapshot)

    @cached_property
    def _with_pool(self) -> tuple[RunSet, Grades, Mask]:
        return self._runs.graded_with_pool(self._snapshot.setup.topics_in_use, self._qrels, self._pool)

    def _fold(self, pattern: str | None) -> None:
        self._folded = runs = folded_runs(self._context, pattern, self._snapshot.setup.topics_in_use, self._qrels)
        self._passage_grades = sum(each in runs.parents for grades in self._qrels.values() for each in grades)
        self._qrels, self._unfilled = runs.of_parents(self._qrels), runs.of_parents(self._unfilled)
        self._pool = {topic: runs.without_passages(pooled) for topic, pooled in self._pool.items()}

    def _grade(self, qrels: Qrels) -> tuple[RunSet, Grades]:
        return self._runs.graded(self._snapshot.setup.topics_in_use, qrels)

    def _from_duplicates(self, topic: str) -> int:
        state, setup = self._snapshot.states[topic], self._snapshot.setup
        givers = (
            [self.assessor.id] if self.assessor else [ADJUDICATION.id, *setup.counting(PERSON), *setup.counting(BASE)]
        )
        givers += [self.fill_from.id] if self.fill_from else []
        graded = (document for group in state.duplicates for document in group if document in self._qrels[topic])
        return sum(all(state.answer(document, who).grade is None for who in givers) for document in graded)

    def _ungraded(self, topic: str) -> int:
        if self.assessor or self.fill_from or self._folded:
            return len(self._pool[topic].keys() - self._qrels.get(topic, {}).keys())
        return len(self._snapshot.states[topic].ungraded)
