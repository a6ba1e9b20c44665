"""A campaign's topics."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from assessor.campaign.collection.concerns import Concern, concern_of_topics
from assessor.campaign.collection.importing import (
    DEFAULT_OPTIONS,
    ImportSummary,
    replacing,
)
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.rewording import last_edit, record_again, topic_texts, visible_edits
from assessor.campaign.state.settings import change_settings
from assessor.campaign.state.wordings import TOPIC
from assessor.errors import AssessorError, Message, Option, Remark, ReplaceNeeded, sentences
from assessor.formats.field_uses import FieldUse, field_uses
from assessor.formats.options import Input, ReadOptions, label_of
from assessor.model import Progress, Topic, counted, examples, no_progress
from assessor.store.database import Transaction
from assessor.store.queries import topics as stored
from assessor.store.queries.settings import load_settings
from assessor.store.queries.topic_edits import record_organizers_changes

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOW_FIELDS = Option("show_fields")


class Topics:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(
        self,
        *sources: Input,
        replace: bool = False,
        meaning_changed: bool | None = None,
        show_fields: Sequence[str] | None = None,
        options: ReadOptions = DEFAULT_OPTIONS,
        progress: Progress = no_progress,
    ) -> ImportSummary:
        """Import topics from files or data frames, all or nothing. `show_fields` is as `show_fields()` takes it."""
        from assessor.formats.readers.topics import read_topics

        notes: list[str] = []
        progress("Reading topics", None)
        topics = read_topics(sources, options, notes)
        progress("Saving topics", None)
        if replace:
            self._context.snapshots.for_desk()
        with self._context.change() as transaction:
            known = stored.load_topics(transaction)
            new = [topic for topic in topics if topic.id not in known]
            changed = {topic.id: topic for topic in topics if known.get(topic.id, topic) != topic}
            if changed:
                origins = [label_of(source, "topics") for source in sources]
                concern = self._concern(transaction, known, changed.values(), show_fields)
                notes += replacing(transaction, origins, changed, concern, replace, meaning_changed)
            stored.insert_topics(transaction, new)
            for topic in changed.values():
                stored.update_topic(transaction, topic)
            record_organizers_changes(transaction, changed)
            if show_fields is not None:
                _show_fields(transaction, show_fields)
            notes += _hidden_fields_note(topics, load_settings(transaction).shown_topic_fields)
        return ImportSummary("topic", len(new), len(changed), len(topics) - len(new) - len(changed), notes)

    def write(self, topic: Topic) -> None:
        """Add one topic."""
        _check(topic)
        with self._context.change() as transaction:
            if topic.id in stored.load_topics(transaction):
                raise AssessorError(f'There is already a topic "{topic.id}". Give the new one another id.')
            stored.insert_topics(transaction, [topic])

    def next_id(self) -> str:
        """For a topic about to be written: the number after the highest."""
        numbers = [
            int(key) for key in self._context.setup().topics if key.isascii() and key.isdigit() and len(key) < 19
        ]
        return str(max(numbers, default=0) + 1)

    def edit(self, topic: Topic, *, replace: bool = False, meaning_changed: bool | None = None) -> list[str]:
        """Change a topic's text, and return notes on what that concerns.

        One that has judgments needs `replace`, or an answer to `meaning_changed`, which makes them stale.
        """
        _check(topic)
        self._context.refuse_assessors()
        self._context.snapshots.current()
        with self._context.change() as transaction:
            concern = self._concern(transaction, stored.load_topics(transaction), [topic])
            if concern.judgments and not replace and meaning_changed is None:
                raise ReplaceNeeded(concern.consequence, asks_meaning=True)
            notes = concern.record(transaction, meaning_changed)
            stored.update_topic(transaction, topic)
            record_organizers_changes(transaction, [topic.id])
        return [f"The change concerns {concern}.", *notes] if concern.asks_meaning else notes

    def concern(self, topic: Topic) -> Concern:
        """What editing a topic to read so would concern."""
        _check(topic)
        self._context.snapshots.current()
        with self._context.database.read() as transaction:
            return self._concern(transaction, stored.load_topics(transaction), [topic])

    def meaning_changed(self, topic_id: str) -> bool | None:
        """Whether the topic's last edit counts as a change of meaning. None if it was never reworded."""
        with self._context.database.read() as transaction:
            last = last_edit(transaction, (TOPIC, topic_id))
        return last.meaning_changed if last else None

    def reconsider(self, topic_id: str, *, meaning_changed: bool) -> None:
        """Correct whether the last edit changed the meaning. Answers that were sent back meanwhile stay so."""
        with self._context.change() as transaction:
            _require([topic_id], stored.load_topics(transaction))
            if (last := last_edit(transaction, (TOPIC, topic_id))) is None:
                raise AssessorError(f"Topic {topic_id} has never been reworded, so there is nothing to correct.")
            if last.meaning_changed != meaning_changed:
                record_again(transaction, last, meaning_changed)

    def set_aside(self, *ids: str) -> None:
        """Stop counting these topics. Their pairs and judgments stay."""
        self._mark(ids, set_aside=True)

    def restore(self, *ids: str) -> None:
        self._mark(ids, set_aside=False)

    def get(self, topic_id: str) -> Topic:
        """With all its fields, shown or not."""
        with self._context.database.read() as transaction:
            known = stored.load_topics(transaction)
        _require([topic_id], known)
        return known[topic_id]

    def all(self) -> list[Topic]:
        """Those set aside too, with all their fields."""
        with self._context.database.read() as transaction:
            return list(stored.load_topics(transaction).values())

    def in_use(self) -> list[Topic]:
        """With all their fields, shown or not."""
        with self._context.database.read() as transaction:
            known = stored.load_topics(transaction)
            return [known[topic] for topic in stored.ids_in_use(transaction)]

    def field_names(self) -> list[str]:
        """What assessors could be shown beside the title, description and narrative."""
        with self._context.database.read() as transaction:
            return stored.field_names(transaction)

    def field_uses(self) -> dict[str, FieldUse]:
        """The same, with the commonest first."""
        return field_uses((topic.fields for topic in self.all()), self.field_names())

    def show_fields(self, names: Sequence[str]) -> None:
        """Choose the only other fields that reach assessors, models, packets and releases."""
        with self._context.change() as transaction:
            _show_fields(transaction, names)

    def caveats(self) -> list[str]:
        """What the organizer should know of an upgraded campaign, until they choose the fields themselves."""
        with self._context.database.read() as transaction:
            settings = load_settings(transaction)
            if not settings.topic_fields_to_check:
                return []
            shown = settings.shown_topic_fields
            hidden = [name for name in stored.field_names(transaction) if name not in shown]
        return [
            sentences(
                "Assessors used to see every field of a topic; now they see only the chosen ones.",
                f"Still shown, as plain text: {examples(shown, 30)}." if shown else "",
                f"Now hidden: {examples(hidden, 30)}." if hidden else "",
                Message("Check that none gives away a grade, and confirm with ", _SHOW_FIELDS, "."),
            )
        ]

    def table(self) -> "DataFrame":
        """Every topic, with its pooled pairs, its grades in the qrels, how many are relevant, and its author."""
        snapshot = self._context.snapshots.current()
        setup, rows = snapshot.setup, []
        for topic in setup.topics.values():
            state = snapshot.states.get(topic.id)
            counts = (len(state.pooled), len(state.qrels)) if state else (None, None)
            relevant = sum(grade >= setup.settings.scale.level for grade in state.qrels.values()) if state else None
            author = setup.assessors[setup.authors[topic.id]].name if topic.id in setup.authors else None
            texts = topic.title, topic.description, topic.narrative
            rows.append((topic.id, *texts, *counts, state is None, relevant, author))
        columns = ("topic", "title", "description", "narrative", "pooled", "graded", "set_aside", "relevant", "author")
        return frame(columns, rows)

    def _concern(
        self,
        transaction: Transaction,
        known: Mapping[str, Topic],
        topics: Collection[Topic],
        further_fields: Sequence[str] | None = None,
    ) -> Concern:
        _require([topic.id for topic in topics], known)
        settings = load_settings(transaction)
        shown = *settings.shown_topic_fields, *_names(further_fields or ())
        settings = dataclasses.replace(settings, shown_topic_fields=shown)
        old = {topic.id: topic_texts(known[topic.id], settings) for topic in topics}
        new = {topic.id: topic_texts(topic, settings) for topic in topics}
        return concern_of_topics(self._context, transaction, visible_edits(old, new))

    def _mark(self, ids: Sequence[str], *, set_aside: bool) -> None:
        with self._context.change() as transaction:
            _require(ids, stored.load_topics(transaction))
            stored.mark_set_aside(transaction, ids, set_aside)
            record_organizers_changes(transaction, ids)


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, [names] if isinstance(names, str) else names)))


def _show_fields(transaction: Transaction, names: Sequence[str]) -> None:
    before, shown = load_settings(transaction), _names(names)
    change_settings(transaction, dataclasses.replace(before, shown_topic_fields=shown, topic_fields_to_check=False))


def _hidden_fields_note(topics: Sequence[Topic], shown: Collection[str]) -> list[str]:
    hidden = dict.fromkeys(name for topic in topics for name in topic.fields if name not in shown)
    if not hidden:
        return []
    kept = f"Kept, but hidden from assessors: the topics' {counted(len(hidden), 'field')} {examples(hidden, 30)}."
    return [Remark(kept, " To show some, name them with ", _SHOW_FIELDS, ".")]


def _check(topic: Topic) -> None:
    if topic.id.split() != [topic.id] or topic.id.startswith("#"):
        raise AssessorError(f'"{topic.id}" cannot be a topic id. It needs no white space, and must not start with #.')
    if not topic.title.strip():
        raise AssessorError(f"Topic {topic.id} needs a title.")


def _require(ids: Sequence[str], known: Collection[str]) -> None:
    for topic_id in ids:
        if topic_id not in known:
            raise AssessorError(f'Topic "{topic_id}" is not in the campaign.')
