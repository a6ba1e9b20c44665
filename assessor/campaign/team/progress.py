"""How far each assessor has come."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from assessor.campaign.judging.pace import LONGEST_SECONDS
from assessor.campaign.state.answers import CANNOT_JUDGE, LATER
from assessor.campaign.state.assessors import ADJUDICATION, BASE, MODEL, PERSON, Assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.topic_state import TopicState
from assessor.campaign.team.assignments import is_judged, unassigned
from assessor.model import counted
from assessor.store.queries.team import Activity, load_activity

if TYPE_CHECKING:
    from pandas import DataFrame

SET_ASIDE = "set aside"

_KINDS = {MODEL: "model", BASE: "base qrels"}
_FIGURES = ("pairs", "done", "left", "no_text", "later", "cannot_judge", "per_hour", "hours")


@dataclass(frozen=True, eq=False)
class TeamProgress:
    assessors: "DataFrame"
    topics: "DataFrame"
    """A row for each topic and each assessor who has pairs or answers in it, and for the pairs that nobody has."""
    grades: "DataFrame"
    """A row for each assessor who has graded: how many pairs, and the share of them that got each grade."""
    cannot_judge: "DataFrame"
    """The answers that wait for the organizer, with their reasons."""
    is_assigned: bool
    unassigned: int
    pooled: int
    pooled_graded: int
    models_only: int
    allow_topics: bool
    open_to_all: int
    """The pairs that anyone may judge and nobody has, while only authors' topics are assigned."""

    @property
    def summary(self) -> str:
        graded = f"{self.pooled_graded:,} of {counted(self.pooled, 'pooled pair')} graded."
        if self.models_only:
            graded += f" {self.models_only:,} more are for models only."
        if not self.is_assigned:
            return f"{graded} Nothing is assigned, so anyone may judge the whole pool."
        if self.open_to_all:
            graded += (
                f" Authors have their topics; in the others, anyone may judge {counted(self.open_to_all, 'pair')}."
            )
        if self.unassigned:
            return f"{graded} Assigned to nobody: {counted(self.unassigned, 'pair')}. Assign again to hand them out."
        return graded


@dataclass
class _Tally:
    counts: Counter[str] = field(default_factory=Counter)
    grades: Counter[int] = field(default_factory=Counter)
    timed: list[Activity] = field(default_factory=list)

    def add(self, other: "_Tally") -> None:
        self.counts.update(other.counts)
        self.grades.update(other.grades)
        self.timed += other.timed

    def cells(self, values: Sequence[int]) -> tuple[object, ...]:
        counts, hours = self.counts, sum(each.seconds for each in self.timed) / 3600
        return (
            counts["pairs"],
            1 - (counts["left"] + counts["no_text"]) / counts["pairs"] if counts["pairs"] else None,
            *(counts[name] for name in ("left", "no_text", LATER, CANNOT_JUDGE)),
            round(sum(each.grades for each in self.timed) / hours) if hours else None,
            hours or None,
            *(self.grades[value] for value in values),
        )

    @property
    def last_answer(self) -> str | None:
        last = max((each.last_at for each in self.timed), default=None)
        return last and f"{datetime.fromisoformat(last).astimezone():%Y-%m-%d %H:%M}"


def load_progress(context: Context) -> TeamProgress:
    snapshot = context.snapshots.current()
    with context.database.read() as transaction:
        activity = load_activity(transaction, LONGEST_SECONDS)
    setup, values = snapshot.setup, snapshot.setup.settings.scale.values
    everyone = [each for each in setup.assessors.values() if each != ADJUDICATION]
    totals: dict[str, _Tally] = defaultdict(_Tally)
    by_topic, nobodys, anybodys = [], 0, 0
    for topic, state in snapshot.states.items():
        title = setup.topics[topic].title
        for each in everyone:
            tally = _tally(state, each, activity.get((each.id, topic)))
            totals[each.id].add(tally)
            if each.kind == PERSON and (tally.grades or (setup.owners and tally.counts["pairs"]) or tally.timed):
                by_topic.append((topic, each.name, _role(state, each), *tally.cells(values), title))
        if setup.owners and setup.is_open_to_all(topic):
            anybodys += len(unassigned(state))
        elif free := unassigned(state):
            nobodys += len(free)
            tally = _Tally(Counter(pairs=len(free), left=len(free - state.without_text)))
            tally.counts["no_text"] = len(free & state.without_text)
            by_topic.append((topic, None, "unassigned", *tally.cells(values), title))
    owned = Counter(owner.primary_id for topic, owner in setup.owners.items() if topic in snapshot.states)
    working = {who for owner in setup.owners.values() for who in (owner.primary_id, owner.second_id)}
    by_assessor = [
        (
            each.name,
            SET_ASIDE if each.set_aside else _KINDS.get(each.kind),
            each.share if each.id in working else None,
            owned[each.id],
            *totals[each.id].cells(values),
            totals[each.id].last_answer,
        )
        for each in everyone
    ]
    graded = [(each.name, totals[each.id].grades) for each in everyone if totals[each.id].grades]
    spread = [(name, grades.total(), *(grades[value] / grades.total() for value in values)) for name, grades in graded]
    figures = (*_FIGURES, *(f"grade_{value}" for value in values))
    unable = [row for state in snapshot.states.values() for row in _cannot_judge(state)]
    return TeamProgress(
        frame(("assessor", "status", "share", "topics", *figures, "last_answer"), by_assessor),
        frame(("topic", "assessor", "role", *figures, "title"), by_topic),
        frame(("assessor", "graded", *(f"{each.value} {each.label}" for each in setup.settings.scale.grades)), spread),
        frame(("topic", "document", "assessor", "reason"), unable),
        is_assigned=bool(setup.owners),
        unassigned=nobodys,
        pooled=sum(len(state.pooled) for state in snapshot.states.values()),
        pooled_graded=sum(len(state.pooled) - len(state.ungraded) for state in snapshot.states.values()),
        models_only=sum(len(state.models_only) for state in snapshot.states.values()),
        allow_topics=setup.settings.allow_topics,
        open_to_all=anybodys,
    )


def _tally(state: TopicState, assessor: Assessor, activity: Activity | None) -> _Tally:
    answers = state.by_assessor.get(assessor.id, {})
    share = state.share_of(assessor.id) if assessor.kind == PERSON else frozenset()
    done, waiting = {document: 0 for document, answer in answers.items() if not answer.is_open}, state.without_text
    if assessor.kind == MODEL:
        share, done = frozenset(state.whole_pool), state.with_duplicates(done, state.whole_pool)
        waiting = frozenset(document for document, pair in state.whole_pool.items() if not pair.has_text)
    to_do = share.difference(done)
    counts = Counter(answer.kind for answer in answers.values())
    counts.update(pairs=len(share), left=len(to_do - waiting), no_text=len(to_do & waiting))
    return _Tally(counts, Counter(state.own_grades(assessor.id).values()), [activity] if activity else [])


def _role(state: TopicState, assessor: Assessor) -> str | None:
    owner = state.setup.owners.get(state.id)
    return {owner.second_id: "second", owner.primary_id: "primary"}.get(assessor.id) if owner else None


def _cannot_judge(state: TopicState) -> Iterator[tuple[str, str, str, str]]:
    """Not those that have been passed on, adjudicated or, without an assignment, graded by somebody else."""
    for who in sorted(state.setup.counting(PERSON)):
        for document, answer in state.by_assessor.get(who, {}).items():
            if answer.kind != CANNOT_JUDGE or state.answer(document, ADJUDICATION.id).grade is not None:
                continue
            each = state.assignments.get(document)
            if who in (each.primary_id, each.second_id) if each else not is_judged(state, document):
                yield state.id, document, state.setup.assessors[who].name, answer.note
