"""Showing topics by their titles. A widget finds those in the view of the campaign that it is part of."""

from collections.abc import Mapping

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from assessor.model import quoted_topic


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


def name_of_topic(widget: QWidget, topic_id: str) -> str:
    return quoted_topic(topic_id, topic_names(widget))
