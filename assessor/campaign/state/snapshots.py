"""The state of every topic, kept current by reloading only the topics that new judgments touch."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from threading import Lock

from assessor.campaign.state.assessors import MODEL, Assessor, find_assessor
from assessor.campaign.state.topic_state import Setup, TopicState, load_setup, load_states
from assessor.errors import AssessorError
from assessor.store.database import Database, Transaction
from assessor.store.queries import log
from assessor.store.queries.settings import Version, load_version
from assessor.store.recovery.integrity import check_database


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
        self._latest: Snapshot | None = None
        self._loading_all = Lock()

    def current(self) -> Snapshot:
        snapshot = self.for_desk()
        refuse_account(self._database, snapshot.setup.account_for)
        return snapshot

    def for_desk(self) -> Snapshot:
        """Also with an assessor's database account, where it lacks other people's grades."""
        check_database(self._database)
        with self._database.read() as transaction:
            latest, version = self._latest, load_version(transaction)
            # After a change, the page and the sidebar ask at once. One loads everything, and the other waits for that.
            with nullcontext() if latest and latest.version.revision == version.revision else self._loading_all:
                snapshot = self._latest = self._at(transaction, version)
        return snapshot

    def within(self, transaction: Transaction) -> Snapshot:
        """For a write that depends on the state. Call it before that write changes anything."""
        snapshot = self._at(transaction, load_version(transaction))
        refuse_account(self._database, snapshot.setup.account_for)
        return snapshot

    def _at(self, transaction: Transaction, version: Version) -> Snapshot:
        check_database(self._database, transaction)
        latest = self._latest
        if latest is None or latest.version.revision != version.revision or latest.version > version:
            setup = load_setup(transaction)
            return Snapshot(version, setup, load_states(transaction, setup, setup.topics_in_use))
        if latest.version == version:
            return latest
        touched = {entry.topic_id for entry in log.entries_after(transaction, latest.version.last_entry)}
        reloaded = load_states(transaction, latest.setup, touched & latest.states.keys())
        return Snapshot(version, latest.setup, {**latest.states, **reloaded})


def refuse_account(database: Database, account_for: str | None) -> None:
    """An assessor's account sees only its own entries, so any figure of the whole campaign would be wrong."""
    if account_for:
        raise AssessorError(f"This account may only judge in {database.location}. Use the organizer's.")
