"""One topic's pool, assignments and answers, and what follows from them: its qrels and who has what to judge."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low

from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE, NO_ANSWER, WITHDRAWN, Answer, current_answers
from assessor.campaign.state.assessors import ADJUDICATION, BASE, MODEL, PERSON, Assessor
from assessor.campaign.state.wordings import TOPIC, Wordings, load_wordings
from assessor.errors import AssessorError
from assessor.model import Pair, Topic, examples, listed_topics, quoted_topic, topic_name
from assessor.pooling.order import sampled
from assessor.stopping import checkpoint
from assessor.store import accounts
from assessor.store.database import Transaction
from assessor.store.queries import documents as stored_documents
from assessor.store.queries import log, pool, settings, team, topic_edits, topics
from assessor.store.queries.training import TrainingPair, load_training_pairs


@dataclass(frozen=True, eq=False)
class Setup:
    """The small part of a campaign, which judging does not change."""

    identity: settings.Identity
    settings: settings.Settings
    topics: Mapping[str, Topic]
    """As they are shown, without the fields that were not chosen. Those set aside too."""
    topics_in_use: tuple[str, ...]
    assessors: Mapping[str, Assessor]
    owners: Mapping[str, team.TopicOwner]
    """Empty while nothing is assigned."""
    authors: Mapping[str, str]
    """The assessors' ids, by the topics that they wrote."""
    wordings: Wordings
    training: Mapping[Pair, TrainingPair]
    account_for: str | None = None
    """On a server, the id of the assessor whose entries are the only ones that this account may read."""

    def is_open_to_all(self, topic: str) -> bool:
        """Whether anyone may judge the topic's pool. A topic that has gone to its author closes no other."""
        return topic not in self.owners and self._only_authors_own

    @cached_property
    def _only_authors_own(self) -> bool:
        return self.owners.keys() <= self.authors.keys()

    def topics_unlike(self, other: "Setup") -> set[str]:
        """The ids of the topics of which something else may follow in the other setup, from the same pairs and log."""
        if self._for_all_topics() != other._for_all_topics():
            return set(self.topics)
        return {topic for topic in self.topics if self._for_topic(topic) != other._for_topic(topic)}

    def _for_all_topics(self) -> tuple[object, ...]:
        reworded = [each for each in self.wordings.rewordings if each.kind != TOPIC]
        return self.settings, list(self.assessors.values()), reworded, self.training

    def _for_topic(self, topic: str) -> tuple[object, ...]:
        history = self.wordings.histories.get((TOPIC, topic))
        people = self.owners.get(topic), self.authors.get(topic), self.is_open_to_all(topic)
        return self.topics.get(topic), history and history.rewordings, people

    @cached_property
    def topic_names(self) -> Mapping[str, str]:
        return {key: topic_name(topic) for key, topic in self.topics.items()}

    def listed(self, topic_ids: Iterable[str], most: int = 3) -> str:
        """For a message: `401 “foreign minorities”, 402 “genetics” and 3 more`."""
        return examples((quoted_topic(each, self.topic_names) for each in topic_ids), most)

    def find_topic(self, text: str) -> str | None:
        """The id of the topic with this id, or else with this title, whatever its letter case and spacing."""
        if text in self.topics:
            return text
        found = self.topics_by_title.get(" ".join(text.casefold().split()), [])
        if len(found) > 1:
            raise AssessorError(f'Several topics have the title "{text}". Give one\'s id: {examples(found)}.')
        return found[0] if found else None

    def find_topics(self, text: str) -> list[str]:
        return listed_topics(text, self.find_topic)

    @cached_property
    def topics_by_title(self) -> Mapping[str, list[str]]:
        """Their ids, by the title in lower case and with single spaces."""
        found = defaultdict(list)
        for topic in self.topics.values():
            found[" ".join(topic.title.casefold().split())].append(topic.id)
        return dict(found)

    @cached_property
    def training_documents(self) -> Mapping[str, set[str]]:
        """Their ids, by topic."""
        found = defaultdict(set)
        for topic, document in self.training:
            found[topic].add(document)
        return dict(found)

    def counting(self, kind: str) -> frozenset[str]:
        """The ids of the assessors of a kind who are not set aside."""
        return self._counting.get(kind, frozenset())

    @cached_property
    def _counting(self) -> Mapping[str, frozenset[str]]:
        found = [each for each in self.assessors.values() if not each.set_aside]
        return {kind: frozenset(e.id for e in found if e.kind == kind) for kind in {each.kind for each in found}}


@dataclass(frozen=True, eq=False)
class TopicState:
    """Keyed by document id throughout. Never changed once loaded, so what is derived is derived once."""

    id: str
    setup: Setup
    pooled: dict[str, pool.PooledPair] = field(default_factory=dict)
    """People's pool."""
    assignments: dict[str, team.Assignment] = field(default_factory=dict)
    by_assessor: dict[str, dict[str, Answer]] = field(default_factory=dict)
    """Current answers by assessor id, then by document, oldest first."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """Of pooled and judged documents; empty where duplicates are judged separately."""
    hidden: dict[str, list[accounts.HiddenAnswer]] = field(default_factory=dict)
    """What an assessor's database account learns of answers, in place of other people's entries."""
    models_only: dict[str, pool.PooledPair] = field(default_factory=dict)
    """Pooled for models, and not in `pooled`."""
    finders: dict[str, list[str]] = field(default_factory=dict)
    """The ids of the people who answered in a search. Every such document is in `pooled`."""
    was_searched: bool = False
    """Whether anybody has answered in a search, even if they do not count."""

    def carry_over(self, setup: Setup) -> None:
        """Stay in use, with all that is derived, in a later setup that is no different for this topic."""
        object.__setattr__(self, "setup", setup)

    @cached_property
    def whole_pool(self) -> dict[str, pool.PooledPair]:
        """What a model judges: people's pool, and the pairs for models only."""
        return self.pooled | self.models_only if self.models_only else self.pooled

    def pool_of(self, assessor_id: str) -> dict[str, pool.PooledPair]:
        return self.whole_pool if self.setup.assessors[assessor_id].kind == MODEL else self.pooled

    def answer(self, document: str, assessor_id: str) -> Answer:
        return self.by_assessor.get(assessor_id, {}).get(document, NO_ANSWER)

    @cached_property
    def people(self) -> list[str]:
        """The ids of the people who count and have an entry here: few, however large the team."""
        return sorted(self.setup.counting(PERSON).intersection(self.by_assessor))

    def own_grades(self, assessor_id: str) -> dict[str, int]:
        """What one assessor graded, with nothing derived."""
        answers = self.by_assessor.get(assessor_id, {})
        return {document: answer.grade for document, answer in answers.items() if answer.grade is not None}

    def grades_of(self, assessor_id: str) -> dict[str, int]:
        """One assessor's grades, and the same for their duplicates."""
        return self.with_duplicates(self.own_grades(assessor_id), self.pool_of(assessor_id))

    @cached_property
    def base_grades(self) -> dict[str, int]:
        return self._median_grades(self.setup.counting(BASE))

    @cached_property
    def qrels(self) -> dict[str, int]:
        """Adjudicated, else base, else primary, else the lower median, else a duplicate's."""
        checkpoint()
        people = self.setup.counting(PERSON)
        grades = self._median_grades(people)
        for document, assignment in self.assignments.items():
            grade = self.answer(document, assignment.primary_id).grade
            if grade is not None and assignment.primary_id in people:
                grades[document] = grade
        return self.with_duplicates(grades | self.base_grades | self.own_grades(ADJUDICATION.id))

    @cached_property
    def ungraded(self) -> frozenset[str]:
        """Pooled documents with no grade in the qrels. A topic is finished when there are none."""
        return frozenset(self.pooled.keys() - self.qrels.keys())

    @cached_property
    def without_text(self) -> frozenset[str]:
        """Pooled documents that wait outside every queue until their text is imported."""
        return frozenset(document for document, pair in self.pooled.items() if not pair.has_text)

    def with_duplicates(self, grades: dict[str, int], among: Collection[str] | None = None) -> dict[str, int]:
        """These grades, and the same for each duplicate that has none, in people's pool or `among` other documents."""
        derived, among = {}, self.pooled if among is None else among
        for group in self.duplicates:
            if given := [grades[document] for document in group if document in grades]:
                derived.update({document: median_low(given) for document in group if document in among})
        return derived | grades if derived else grades

    @cached_property
    def duplicates(self) -> list[list[str]]:
        """The groups of documents that read the same."""
        groups = defaultdict(list)
        for document, fingerprint in self.fingerprints.items():
            groups[fingerprint].append(document)
        return [group for group in groups.values() if len(group) > 1]

    @cached_property
    def to_judge(self) -> frozenset[str]:
        """Pooled documents that take an assessor's time, whether or not that is done or their text is here."""
        checkpoint()
        base = dict.fromkeys(self._hidden_of(BASE), 0) | self.base_grades
        rechecked = {document for document in base if self.is_rechecked(document)}
        documents = self.pooled.keys() - (self.with_duplicates(base).keys() - rechecked)
        for group in self.duplicates:
            documents -= set(sorted(documents.intersection(group), key=self._duplicate_precedence)[1:])
        return frozenset(documents)

    @cached_property
    def answered(self) -> frozenset[str]:
        """Documents that a person has graded or cannot judge, or that are adjudicated; and their duplicates."""
        answers = (self.by_assessor.get(who, {}) for who in (*self.people, ADJUDICATION.id))
        found = [document for own in answers for document, each in own.items() if each.kind in (GRADE, CANNOT_JUDGE)]
        return frozenset(self.with_duplicates(dict.fromkeys(found + self._hidden_of(PERSON, ADJUDICATION.kind), 0)))

    @cached_property
    def in_training(self) -> frozenset[str]:
        """Decided documents whose grade the training gives away; and their duplicates."""
        if not (documents := self.setup.training_documents.get(self.id)):
            return frozenset()
        decided = documents.intersection([*self.own_grades(ADJUDICATION.id), *self._hidden_of(ADJUDICATION.kind)])
        return frozenset(self.with_duplicates(dict.fromkeys(decided, 0)))

    def is_rechecked(self, document: str) -> bool:
        """Whether a pair with a base grade falls in the blind sample that is judged again."""
        share = self.setup.settings.base_sample
        return share > 0 and sampled(self.setup.identity.seed, "base", self.id, document, share)

    def share_of(self, assessor_id: str) -> frozenset[str]:
        """The part of `to_judge` that is this assessor's. A training pair is only if they have begun on it."""
        given, taught = self._given_to(assessor_id), self.in_training
        return given - taught.difference(self.by_assessor.get(assessor_id, ())) if taught else given

    def _given_to(self, assessor_id: str) -> frozenset[str]:
        """While nothing is assigned, that is all but the pairs that others had answered before they were pooled."""
        if self.setup.is_open_to_all(self.id):
            earlier = {document for document, pair in self.pooled.items() if pair.was_answered}
            earlier.difference_update(self.by_assessor.get(assessor_id, ()))
            return self.to_judge - (earlier & self.answered) if earlier else self.to_judge
        return self.to_judge.intersection(self.assigned.get(assessor_id, ()))

    @cached_property
    def assigned(self) -> Mapping[str, list[str]]:
        """By assessor id, the documents in which they have a role, or which they found."""
        found = defaultdict(list)
        for document, each in self.assignments.items():
            found[each.primary_id].append(document)
            if each.second_id:
                found[each.second_id].append(document)
        for document, finders in self.finders.items():
            for who in finders:
                found[who].append(document)
        return dict(found)

    def _hidden_of(self, *kinds: str) -> list[str]:
        return [
            document for document, found in self.hidden.items() if any(a.kind in kinds and a.is_final for a in found)
        ]

    def _median_grades(self, assessor_ids: frozenset[str]) -> dict[str, int]:
        given = defaultdict(list)
        for assessor_id in assessor_ids.intersection(self.by_assessor):
            for document, grade in self.own_grades(assessor_id).items():
                given[document].append(grade)
        return {document: median_low(grades) for document, grades in given.items()}

    def _duplicate_precedence(self, document: str) -> tuple[bool, int, str]:
        """The duplicate that somebody has begun on stands for the group, so later rounds never ask again."""
        begun = any(self.answer(document, who).kind != WITHDRAWN for who in self.people)
        begun = begun or any(each.kind == PERSON for each in self.hidden.get(document, ()))
        return not begun, self.pooled[document].round, document


def load_setup(transaction: Transaction) -> Setup:
    chosen = settings.load_settings(transaction)
    return Setup(
        settings.load_identity(transaction),
        chosen,
        topics.load_shown_topics(transaction, chosen.shown_topic_fields),
        tuple(topics.ids_in_use(transaction)),
        team.load_assessors(transaction),
        team.load_owners(transaction),
        topic_edits.load_authors(transaction),
        load_wordings(transaction),
        load_training_pairs(transaction),
        accounts.own_assessor(transaction),
    )


def load_states(transaction: Transaction, setup: Setup, topic_ids: Collection[str]) -> dict[str, TopicState]:
    entries = log.entries_of_topics(transaction, topic_ids)
    in_search = [entry for entry in entries if entry.made_in == log.IN_SEARCH]
    searched = {entry.topic_id for entry in in_search}
    states = {topic: TopicState(topic, setup, was_searched=topic in searched) for topic in topic_ids}
    pooled = pool.load_pooled(transaction, topic_ids)
    for pair in pooled:
        states[pair.topic].pooled[pair.document] = pair
    hidden = accounts.load_hidden(transaction, topic_ids) if setup.account_for else []
    for each in hidden:
        states[each.topic].hidden.setdefault(each.document, []).append(each)
    for pair in [] if setup.account_for else pool.load_model_pairs(transaction, topic_ids):
        if pair.document not in states[pair.topic].pooled:
            states[pair.topic].models_only[pair.document] = pair
            pooled.append(pair)
    for assignment in team.load_assignments(transaction, topic_ids):
        states[assignment.topic_id].assignments[assignment.document_id] = assignment
    for (topic, document, who), answer in current_answers(entries).items():
        states[topic].by_assessor.setdefault(who, {})[document] = answer
    _pool_found_pairs(transaction, setup, states, in_search)
    if setup.settings.judge_duplicates_once:
        known: list[pool.PooledPair | accounts.HiddenAnswer] = [*pooled, *hidden]
        for row in known:
            if row.fingerprint:
                states[row.topic].fingerprints[row.document] = row.fingerprint
        _add_fingerprints_of_unpooled(transaction, states.values())
    return states


def _add_fingerprints_of_unpooled(transaction: Transaction, states: Iterable[TopicState]) -> None:
    lacking = [
        (state, document)
        for state in states
        for document in sorted(set[str]().union(*state.by_assessor.values()).difference(state.fingerprints))
    ]
    found = stored_documents.load_fingerprints(transaction, {document for _, document in lacking})
    for state, document in lacking:
        if fingerprint := found.get(document):
            state.fingerprints[document] = fingerprint


def _pool_found_pairs(
    transaction: Transaction, setup: Setup, states: Mapping[str, TopicState], in_search: Collection[log.Entry]
) -> None:
    people = setup.counting(PERSON)
    with_text = stored_documents.load_fingerprints(transaction, {entry.document_id for entry in in_search})
    for entry in in_search:
        state, document, who = states[entry.topic_id], entry.document_id, entry.assessor_id
        if who in people and entry in state.answer(document, who).entries:
            state.finders.setdefault(document, []).append(who)
            state.models_only.pop(document, None)
            text = document in with_text, with_text.get(document)
            state.pooled.setdefault(document, pool.PooledPair(state.id, document, pool.NOT_STORED, *text, True))
