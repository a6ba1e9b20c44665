"""Showing topics by their titles. A widget finds those in the view of the campaign that it is part of."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from assessor.model import Topic, quoted_topic, topic_name
from assessor.text.ordering import natural_order


class NamingTopics(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.topic_names: Mapping[str, str] = {}
        """What to show for each topic id."""


def topic_names(widget: QWidget) -> Mapping[str, str]:
    above: QObject | None = widget
    while above is not None and not isinstance(above, NamingTopics):
        above = above.parent()
    return above.topic_names if above else {}


def in_list_order(topics: Iterable[Topic]) -> list[Topic]:
    """As the tables have them: by id, or by title where the id was made up and so is not shown."""
    return sorted(topics, key=lambda topic: natural_order(topic_name(topic)))


def name_of_topic(widget: QWidget, topic_id: str) -> str:
    return quoted_topic(topic_id, topic_names(widget))
