"""A campaign's topics."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from assessor.campaign.collection.importing import (
    DEFAULT_OPTIONS,
    ImportSummary,
    count_judgments,
    refuse_other_content,
    replaced_note,
)
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.errors import AssessorError, ReplaceNeeded
from assessor.formats.options import Input, ReadOptions, label_of
from assessor.model import Progress, Topic, counted, no_progress
from assessor.store.queries import topics as stored
from assessor.store.queries.topic_edits import record_organizers_changes

if TYPE_CHECKING:
    from pandas import DataFrame


class Topics:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(
        self,
        *sources: Input,
        replace: bool = False,
        options: ReadOptions = DEFAULT_OPTIONS,
        progress: Progress = no_progress,
    ) -> ImportSummary:
        """Import topics from files or data frames, all or nothing."""
        from assessor.formats.readers.topics import read_topics

        notes: list[str] = []
        progress("Reading topics", None)
        topics = read_topics(sources, options, notes)
        progress("Saving topics", None)
        with self._context.change() as transaction:
            known = stored.load_topics(transaction)
            new = [topic for topic in topics if topic.id not in known]
            changed = {topic.id: topic for topic in topics if known.get(topic.id, topic) != topic}
            if changed:
                judgments = count_judgments(transaction, lambda pair: pair[0] in changed)
                if not replace:
                    refuse_other_content(
                        [label_of(source, "topics") for source in sources], "topic", changed, judgments
                    )
                notes.append(replaced_note("topic", changed, judgments))
            stored.insert_topics(transaction, new)
            for topic in changed.values():
                stored.update_topic(transaction, topic)
            record_organizers_changes(transaction, changed)
        return ImportSummary("topic", len(new), len(changed), len(topics) - len(new) - len(changed), notes)

    def write(self, topic: Topic) -> None:
        """Add one topic."""
        _check(topic)
        with self._context.change() as transaction:
            if topic.id in stored.load_topics(transaction):
                raise AssessorError(f'There is already a topic "{topic.id}". Give the new one another id.')
            stored.insert_topics(transaction, [topic])

    def edit(self, topic: Topic, *, replace: bool = False) -> None:
        """Change a topic's text. One that has judgments needs `replace`."""
        _check(topic)
        with self._context.change() as transaction:
            known = stored.load_topics(transaction)
            _require([topic.id], known)
            if not replace and known[topic.id] != topic:
                judgments = count_judgments(transaction, lambda pair: pair[0] == topic.id)
                if judgments:
                    raise ReplaceNeeded(
                        f"Topic {topic.id} has {counted(judgments, 'judgment')}, made against its present text. "
                        "They stay, but may no longer fit if its meaning changes."
                    )
            stored.update_topic(transaction, topic)
            record_organizers_changes(transaction, [topic.id])

    def set_aside(self, *ids: str) -> None:
        """Stop counting these topics. Their pairs and judgments stay."""
        self._mark(ids, set_aside=True)

    def restore(self, *ids: str) -> None:
        self._mark(ids, set_aside=False)

    def get(self, topic_id: str) -> Topic:
        known = self._context.setup().topics
        _require([topic_id], known)
        return known[topic_id]

    def in_use(self) -> list[Topic]:
        setup = self._context.setup()
        return [setup.topics[topic] for topic in setup.topics_in_use]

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

    def _mark(self, ids: Sequence[str], *, set_aside: bool) -> None:
        with self._context.change() as transaction:
            _require(ids, stored.load_topics(transaction))
            stored.mark_set_aside(transaction, ids, set_aside)
            record_organizers_changes(transaction, ids)


def _check(topic: Topic) -> None:
    if topic.id.split() != [topic.id] or topic.id.startswith("#"):
        raise AssessorError(f'"{topic.id}" cannot be a topic id. It needs no white space, and must not start with #.')
    if not topic.title.strip():
        raise AssessorError(f"Topic {topic.id} needs a title.")


def _require(ids: Sequence[str], known: Collection[str]) -> None:
    for topic_id in ids:
        if topic_id not in known:
            raise AssessorError(f'Topic "{topic_id}" is not in the campaign.')
