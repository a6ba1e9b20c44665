"""Writing, editing and dropping one's own topics at the desk."""

from PySide6.QtWidgets import QWidget

from assessor.campaign.judging.desk import Desk
from assessor.gui.desk.writer import Writer
from assessor.gui.dialogs import confirm
from assessor.gui.rewording import ask_meaning
from assessor.gui.topic_form import NEW_TOPIC, TopicForm
from assessor.gui.work import run_task
from assessor.model import Topic, counted


def write_topic(parent: QWidget, writer: Writer) -> bool:
    """Returns whether the desk is now in a new topic."""
    own, written = writer.session.desk.own_topics, list[Topic]()

    def save(new: Topic) -> None:
        written.append(
            run_task(form, "Saving the topic", lambda _: own.write(new.title, new.description, new.narrative))
        )

    form = TopicForm(parent, NEW_TOPIC, save, with_id=False)
    if form.ask():
        writer.open_topic(written[0].id)
    return writer.state.topic in written


def edit_topic(parent: QWidget, writer: Writer, topic: Topic) -> None:
    def save(edited: Topic) -> None:
        own, answered = writer.session.desk.own_topics, writer.state.progress.answered if writer.state.progress else 0
        so_far = f"You have given {counted(answered, 'answer')} in this topic."
        changed = (
            bool(answered) and edited != topic and ask_meaning(form, so_far, "Review (R) shows which to grade again")
        )
        run_task(form, "Saving the topic", lambda _: own.edit(edited, since=topic, meaning_changed=changed))

    form = TopicForm(parent, topic, save, with_id=False)
    if form.ask():
        writer.open_topic(topic.id)


def drop_topic(parent: QWidget, writer: Writer, topic: Topic) -> None:
    def drop(desk: Desk) -> None:
        desk.own_topics.drop(topic.id)
        desk.refresh()

    question = f"Drop the topic “{topic.title[:200]}”? It keeps its grades, and Topics (T) can bring it back."
    if confirm(parent, question, "Drop the topic"):
        writer.write(drop, f"Dropped: {topic.title}")
