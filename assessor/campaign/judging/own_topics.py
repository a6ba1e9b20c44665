"""The topics that an assessor writes."""

from dataclasses import replace
from secrets import token_hex

from assessor.campaign.state.rewording import record_edits, topic_texts, visible_edits
from assessor.campaign.state.wordings import TOPIC
from assessor.errors import AssessorError
from assessor.model import Topic
from assessor.store.database import Database, Transaction
from assessor.store.queries import topic_edits, topics
from assessor.store.queries.settings import load_settings
from assessor.store.queries.topic_edits import SET_ASIDE, YES, parts_of


class OwnTopics:
    def __init__(self, database: Database, assessor_id: str) -> None:
        self._database = database
        self._assessor_id = assessor_id

    def all(self) -> list[Topic]:
        """Those that were dropped too."""
        with self._database.read() as transaction:
            return list(self._load(transaction).values())

    def dropped(self) -> list[Topic]:
        """By the assessor, or set aside by the organizer."""
        with self._database.read() as transaction:
            in_use = set(topics.ids_in_use(transaction))
            return [each for each in self._load(transaction).values() if each.id not in in_use]

    def write(self, title: str, description: str = "", narrative: str = "") -> Topic:
        """Add a topic, with a random id. Writing the same one again adds nothing, so a retry is safe."""
        # No name in the id: it goes into the qrels, and a release names no assessor.
        written = _tidy(Topic(f"t{token_hex(6)}", title, description, narrative))
        with self._database.change() as transaction:
            self._require_permission(transaction)
            same = (each.id for each in self._load(transaction).values() if parts_of(each) == parts_of(written))
            written = replace(written, id=next(same, written.id))
            self._edit(transaction, written.id, parts_of(written) | {SET_ASIDE: ""})
            return self._load(transaction)[written.id]

    def edit(self, topic: Topic, *, since: Topic | None = None, meaning_changed: bool = False) -> None:
        """Only the parts that differ from an earlier reading, if one is given, so that others' changes `since` stay."""
        texts = parts_of(_tidy(topic)).items()
        self._change(topic.id, dict(texts - parts_of(_tidy(since)).items() if since else texts), meaning_changed)

    def drop(self, topic_id: str) -> None:
        """Set the topic aside. It keeps its grades, and `keep` brings it back."""
        self._change(topic_id, {SET_ASIDE: YES})

    def keep(self, topic_id: str) -> None:
        self._change(topic_id, {SET_ASIDE: ""})

    def _change(self, topic_id: str, texts: dict[str, str], meaning_changed: bool = False) -> None:
        with self._database.change() as transaction:
            self._require_permission(transaction)
            if (before := self._load(transaction).get(topic_id)) is None:
                raise AssessorError(f'Topic "{topic_id}" is not one that you wrote. Only the organizer can change it.')
            self._edit(transaction, topic_id, texts)
            settings, after = load_settings(transaction), self._load(transaction)[topic_id]
            edits = visible_edits(*({topic_id: topic_texts(each, settings)} for each in (before, after)))
            record_edits(transaction, TOPIC, edits, meaning_changed, self._assessor_id)

    def _edit(self, transaction: Transaction, topic_id: str, texts: dict[str, str]) -> None:
        current = topic_edits.current_edits(topic_edits.load_edits(transaction, self._assessor_id))
        if any(each.by_organizer and each.text for each in current.get((topic_id, SET_ASIDE), [])[:1]):
            raise AssessorError("The organizer has set this topic aside, and only they can restore it.")
        topic_edits.edit_topic(transaction, self._assessor_id, topic_id, texts)

    def _load(self, transaction: Transaction) -> dict[str, Topic]:
        authors = topic_edits.load_authors(transaction)
        return {
            key: each for key, each in topics.load_topics(transaction).items() if authors.get(key) == self._assessor_id
        }

    def _require_permission(self, transaction: Transaction) -> None:
        if not load_settings(transaction).allow_topics:
            raise AssessorError("The organizer has not allowed assessors to write topics.")


def _tidy(topic: Topic) -> Topic:
    if not topic.title.strip():
        raise AssessorError("A topic needs a title: the query, as somebody would type it.")
    return Topic(topic.id, " ".join(topic.title.split()), topic.description.strip(), topic.narrative.strip())
