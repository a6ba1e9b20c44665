"""The state of every topic, kept current by reloading only the topics that new entries and changes touch."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from threading import Lock

from assessor.campaign.state.assessors import MODEL, PERSON, Assessor, find_assessor
from assessor.campaign.state.short_reads import ENTRIES_AT_ONCE, not_collecting, topics_at_once
from assessor.campaign.state.topic_state import Setup, TopicState, load_setup, load_states
from assessor.errors import AssessorError
from assessor.stopping import checkpoint, holding
from assessor.store.database import Database, Transaction, database_of
from assessor.store.queries import log
from assessor.store.queries.settings import Version, load_version
from assessor.store.recovery.integrity import check_database
from assessor.store.revisions import touched_since

_MOST_LOADS_PER_TOPIC = 4


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: Version
    setup: Setup
    states: Mapping[str, TopicState]
    """The topics in use, in reading order. A topic that has not changed keeps its very object."""

    def assessor(self, name: str) -> Assessor:
        return find_assessor(self.setup.identity, self.setup.assessors, name)

    def model(self, name: str) -> Assessor:
        found = self.assessor(name)
        if found.kind != MODEL:
            names = ", ".join(each.name for each in self.setup.assessors.values() if each.kind == MODEL)
            raise AssessorError(
                f"{found.name} is not a model. " + (f"There are: {names}." if names else "There is none.")
            )
        return found

    def state(self, topic: str) -> TopicState:
        """By id or title."""
        topic = self.setup.find_topic(topic) or topic
        if topic not in self.states:
            cause = "is set aside" if topic in self.setup.topics else "is not in the campaign"
            raise AssessorError(f'Topic "{topic}" {cause}.')
        return self.states[topic]

    def topics_unlike(self, other: "Snapshot") -> set[str]:
        """The ids of those that are in use in either, and not known to be the same in both."""
        return {
            topic for topic in {*self.states, *other.states} if self.states.get(topic) is not other.states.get(topic)
        }

    def qrels(self, assessor: str | None = None, fill_from: str | None = None) -> dict[str, dict[str, int]]:
        """The campaign's qrels or one named assessor's, for the topics that have a grade. Do not change them.

        Where they have no grade, that of the model `fill_from` stands in.
        """
        if assessor is None:
            grades = {topic: state.qrels for topic, state in self.states.items()}
        else:
            who = self.assessor(assessor).id
            grades = {topic: state.grades_of(who) for topic, state in self.states.items()}
        if fill_from is not None:
            model = self.model(fill_from).id
            grades = {topic: state.grades_of(model) | grades[topic] for topic, state in self.states.items()}
        return {topic: of_topic for topic, of_topic in grades.items() if of_topic}


class Snapshots:
    """Threads may share it, because snapshots never change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._latest: tuple[Snapshot | None, int] = None, 0
        """With the database's count of recoveries at that time."""
        self._loading = Lock()

    def current(self) -> Snapshot:
        snapshot = self.for_desk()
        refuse_account(self._database, snapshot.setup.account_for)
        return snapshot

    def for_desk(self) -> Snapshot:
        """Also with an assessor's database account, where it lacks other people's grades."""
        # After a change, the page and the sidebar ask at once. One loads, and the other waits for that.
        with holding(self._loading):
            draft, size = _Draft(*self._latest), topics_at_once()
            while True:
                check_database(self._database)
                with not_collecting(), self._database.read() as transaction, size.timed():
                    # A campaign that changes faster than it loads is read in one transaction after all.
                    snapshot = draft.advance(transaction, None if draft.is_falling_behind else size.now)
                if snapshot:
                    self._latest = snapshot, draft.recoveries
                    return snapshot
                checkpoint()

    def within(self, transaction: Transaction) -> Snapshot:
        """For a transaction that depends on the state, before it changes anything. Call `current` before it begins."""
        snapshot = _Draft(*self._latest).advance(transaction, None)
        assert snapshot is not None
        refuse_account(self._database, snapshot.setup.account_for)
        return snapshot


class _Draft:
    """The next snapshot, over several transactions.

    Each first strikes out the topics that have changed since the last. So when none is missing, all are of one moment.
    """

    def __init__(self, earlier: Snapshot | None, recoveries: int) -> None:
        self.recoveries = recoveries
        self._earlier = earlier
        self._version = earlier.version if earlier else Version("", 0)
        self._setup = earlier.setup if earlier else None
        self._states = dict(earlier.states) if earlier else {}
        self._loaded = 0

    @property
    def is_falling_behind(self) -> bool:
        return self._setup is not None and self._loaded > _MOST_LOADS_PER_TOPIC * len(self._setup.topics_in_use)

    def advance(self, transaction: Transaction, most_topics: int | None) -> Snapshot | None:
        """None if there is more to load than so many topics."""
        database, version = database_of(transaction), load_version(transaction)
        check_database(database, transaction)
        is_same_log = database.recoveries == self.recoveries and version.last_entry >= self._version.last_entry
        if is_same_log and self._earlier and self._earlier.version == version:
            return self._earlier
        if not is_same_log:
            self.recoveries, self._earlier, self._setup, self._states = database.recoveries, None, None, {}
        if self._setup is None or version.revision != self._version.revision:
            self._setup = self._follow_revision(transaction, version.revision)
        last = version.last_entry
        if self._states:
            last = min(last, self._version.last_entry + ENTRIES_AT_ONCE) if most_topics else last
            for entry in log.entries_between(transaction, self._version.last_entry, last):
                self._states.pop(entry.topic_id, None)
        self._version = Version(version.revision, last)
        if self._version != version:
            return None
        topics = self._setup.topics_in_use
        missing = list(islice(filterfalse(self._states.__contains__, topics), most_topics))
        self._states |= load_states(transaction, self._setup, missing)
        self._loaded += len(missing)
        if len(self._states) < len(topics):
            return None
        return Snapshot(version, self._setup, {topic: self._states[topic] for topic in topics})

    def _follow_revision(self, transaction: Transaction, revision: str) -> Setup:
        """Keep the states whose pairs were not touched. What follows from them is derived again if it may differ."""
        before, setup, states = self._setup, load_setup(transaction), self._states
        touched, self._states = touched_since(self._version.revision, revision, states), {}
        if before is None or touched is None or _ways_of_loading(before) != _ways_of_loading(setup):
            return setup
        if setup.account_for:
            # It cannot see others' entries in the log, so it does not know which topics have new ones.
            return setup
        if before.counting(PERSON) != setup.counting(PERSON):
            touched.update(topic for topic, state in states.items() if state.was_searched)
        unlike = setup.topics_unlike(before)
        for topic in (states.keys() & setup.topics_in_use) - touched:
            self._states[topic] = replace(states[topic], setup=setup) if topic in unlike else states[topic]
            self._states[topic].carry_over(setup)
        return setup


def _ways_of_loading(setup: Setup) -> tuple[object, ...]:
    return setup.identity, setup.account_for, setup.settings.judge_duplicates_once


def refuse_account(database: Database, account_for: str | None) -> None:
    """An assessor's account sees only its own entries, so any figure of the whole campaign would be wrong."""
    if account_for:
        raise AssessorError(f"This account may only judge in {database.location}. Use the organizer's.")
