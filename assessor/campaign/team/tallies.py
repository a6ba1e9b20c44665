"""What each assessor has, and has done, in one topic. A topic is counted again only when it has new entries."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from assessor.campaign.judging.pace import LONGEST_SECONDS
from assessor.campaign.state.answers import CANNOT_JUDGE, LATER
from assessor.campaign.state.assessors import ADJUDICATION, MODEL, PERSON
from assessor.campaign.state.only_pictures import only_pictures
from assessor.campaign.state.short_reads import in_short_reads
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.campaign.team.assignments import is_judged, unassigned
from assessor.stopping import stoppable
from assessor.store.database import Database
from assessor.store.queries.team import Activity, load_activity


@dataclass(slots=True)
class Tally:
    pairs: int = 0
    left: int = 0
    no_text: int = 0
    later: int = 0
    cannot_judge: int = 0
    handed_on: int = 0
    """Pairs with text that went to somebody else, and that they have not answered."""
    answered_late: int = 0
    """Pairs that went to somebody else, and that they have answered all the same."""
    grades: Counter[int] = field(default_factory=Counter)
    timed_grades: int = 0
    seconds: float = 0.0
    last_at: str = ""

    def add(self, other: "Tally") -> None:
        self.pairs += other.pairs
        self.left += other.left
        self.no_text += other.no_text
        self.later += other.later
        self.cannot_judge += other.cannot_judge
        self.handed_on += other.handed_on
        self.answered_late += other.answered_late
        self.grades.update(other.grades)
        self.add_time(other.timed_grades, other.seconds, other.last_at)

    def add_time(self, grades: int, seconds: float, last_at: str) -> None:
        self.timed_grades += grades
        self.seconds += seconds
        self.last_at = max(self.last_at, last_at)

    def take_away(self, untouched: "Tally") -> None:
        self.pairs -= untouched.pairs
        self.left -= untouched.left
        self.no_text -= untouched.no_text


@dataclass(frozen=True)
class TopicTallies:
    by_assessor: Mapping[str, Tally]
    """Of every model, and of those who have or had a pair or an entry in the topic."""
    newcomer: Tally
    """That of any other person: empty, unless anyone may judge the topic."""
    unassigned: Tally
    unable: list[tuple[str, str, str, str]]
    """Topic, document, name and reason of each *cannot judge* that waits for the organizer."""


_COUNTED: WeakKeyDictionary[TopicState, TopicTallies] = WeakKeyDictionary()


def load_tallies(database: Database, snapshot: Snapshot) -> dict[str, TopicTallies]:
    """By topic."""
    timed: dict[str, list[Activity]] = {topic: [] for topic, state in snapshot.states.items() if state not in _COUNTED}
    for found in in_short_reads(database, list(timed), partial(load_activity, longest_seconds=LONGEST_SECONDS)):
        for each in found:
            timed[each.topic_id].append(each)
    models = [who for who, each in snapshot.setup.assessors.items() if each.kind == MODEL]
    pooled = {document for topic in timed for document in snapshot.states[topic].whole_pool} if models else ()
    pictures = only_pictures(database, snapshot.setup, pooled) if pooled else set()
    for topic, activity in stoppable(timed.items()):
        _COUNTED[snapshot.states[topic]] = _count(snapshot.states[topic], models, activity, pictures)
    return {topic: _COUNTED[state] for topic, state in snapshot.states.items()}


def _count(state: TopicState, models: list[str], timed: list[Activity], pictures: set[str]) -> TopicTallies:
    moved = list(_moved(state))
    involved = {*state.by_assessor, *state.assigned, *models, *(who for who, _ in moved)} - {ADJUDICATION.id}
    tallies = {who: _tally(state, who, pictures) for who in involved}
    for who, document in moved:
        if not state.answer(document, who).is_open:
            tallies[who].answered_late += 1
        elif document not in state.without_text:
            tallies[who].handed_on += 1
    for each in timed:
        # The log was read after the snapshot, and may be ahead of it.
        if each.assessor_id in tallies:
            tallies[each.assessor_id].add_time(each.grades, each.seconds, each.last_at)
    newcomer, nobodys = _untouched(state, state.share_of("")), _untouched(state, unassigned(state))
    return TopicTallies(tallies, newcomer, nobodys, list(_cannot_judge(state)))


def _tally(state: TopicState, who: str, pictures: set[str]) -> Tally:
    """To a model, the `pictures` have no text."""
    answers, kind = state.by_assessor.get(who, {}), state.setup.assessors[who].kind
    share = state.share_of(who) if kind == PERSON else frozenset()
    done, waiting = {document: 0 for document, answer in answers.items() if not answer.is_open}, state.without_text
    if kind == MODEL:
        share, done = frozenset(state.whole_pool), state.with_duplicates(done, state.whole_pool)
        waiting = frozenset(key for key, pair in state.whole_pool.items() if not pair.has_text or key in pictures)
    to_do, kinds = share.difference(done), [answer.kind for answer in answers.values()]
    no_text, grades = len(to_do & waiting), Counter(state.own_grades(who).values())
    return Tally(
        len(share), len(to_do) - no_text, no_text, kinds.count(LATER), kinds.count(CANNOT_JUDGE), grades=grades
    )


def _untouched(state: TopicState, documents: frozenset[str]) -> Tally:
    no_text = len(documents & state.without_text)
    return Tally(len(documents), len(documents) - no_text, no_text)


def _moved(state: TopicState) -> Iterator[tuple[str, str]]:
    """Each person who once had a pair that is now somebody else's, with its document."""
    for document, each in state.assignments.items():
        if (each.former_ids or each.former_second_id) and document in state.to_judge:
            for who in {*each.former_ids.split(), each.former_second_id} - {each.primary_id, each.second_id}:
                if who:
                    yield who, document


def _cannot_judge(state: TopicState) -> Iterator[tuple[str, str, str, str]]:
    """Not those that have been passed on, adjudicated or, without an assignment, graded by somebody else."""
    for who in state.people:
        for document, answer in state.by_assessor[who].items():
            if answer.kind != CANNOT_JUDGE or state.answer(document, ADJUDICATION.id).grade is not None:
                continue
            each = state.assignments.get(document)
            if who in (each.primary_id, each.second_id) if each else not is_judged(state, document):
                yield state.id, document, state.setup.assessors[who].name, answer.note
