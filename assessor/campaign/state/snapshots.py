"""The state of every topic, kept current by reloading only the topics that new judgments touch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from threading import Lock

from assessor.campaign.state.assessors import MODEL, Assessor, find_assessor
from assessor.campaign.state.short_reads import in_short_reads
from assessor.campaign.state.topic_state import Setup, TopicState, load_setup, load_states
from assessor.errors import AssessorError
from assessor.store.database import Database, Transaction
from assessor.store.queries import log
from assessor.store.queries.settings import Version, load_version
from assessor.store.recovery.integrity import check_database

_ATTEMPTS = 3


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
        attempts = 0
        while True:
            with self._database.read() as transaction:
                version = load_version(transaction)
                # A campaign that changes faster than it loads is read in one transaction after all.
                if _leads_to(self._latest, version) or attempts == _ATTEMPTS:
                    snapshot = self._latest = self._at(transaction, version)
                    return snapshot
            # After a change, the page and the sidebar ask at once. One loads everything, and the other waits for that.
            with self._loading_all:
                self._load_all()
            attempts += 1

    def within(self, transaction: Transaction) -> Snapshot:
        """For a write that depends on the state. Call it before that write changes anything."""
        snapshot = self._at(transaction, load_version(transaction))
        refuse_account(self._database, snapshot.setup.account_for)
        return snapshot

    def _load_all(self) -> None:
        """Topics that were read late may be ahead of the version. Catching up reads those again."""
        with self._database.read() as transaction:
            version = load_version(transaction)
            if _leads_to(self._latest, version):
                return
            setup, states = load_setup(transaction), dict[str, TopicState]()

        def load(transaction: Transaction, topics: Sequence[str]) -> dict[str, TopicState] | None:
            is_same = load_version(transaction).revision == version.revision
            return load_states(transaction, setup, topics) if is_same else None

        for loaded in in_short_reads(self._database, setup.topics_in_use, load):
            if loaded is None:
                return
            states |= loaded
        self._latest = Snapshot(version, setup, states)

    def _at(self, transaction: Transaction, version: Version) -> Snapshot:
        check_database(self._database, transaction)
        latest = self._latest
        if latest is None or not _leads_to(latest, version):
            setup = load_setup(transaction)
            return Snapshot(version, setup, load_states(transaction, setup, setup.topics_in_use))
        if latest.version == version:
            return latest
        touched = {entry.topic_id for entry in log.entries_after(transaction, latest.version.last_entry)}
        reloaded = load_states(transaction, latest.setup, touched & latest.states.keys())
        return Snapshot(version, latest.setup, {**latest.states, **reloaded})


def _leads_to(snapshot: Snapshot | None, version: Version) -> bool:
    """Whether only entries have been added since."""
    return snapshot is not None and snapshot.version.revision == version.revision and snapshot.version <= version


def refuse_account(database: Database, account_for: str | None) -> None:
    """An assessor's account sees only its own entries, so any figure of the whole campaign would be wrong."""
    if account_for:
        raise AssessorError(f"This account may only judge in {database.location}. Use the organizer's.")
