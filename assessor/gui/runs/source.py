"""What the form that makes a run asks of each source of runs."""

from collections.abc import Callable
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLayout, QWidget

from assessor.campaign.collection.importing import ImportSummary
from assessor.errors import Option
from assessor.gui.page import Page
from assessor.gui.widgets import label

Job = Callable[..., ImportSummary]
"""Makes and stores runs, off the GUI thread. It is given `replace=` and `progress=`."""


class RunSource(QWidget):
    """The fields that are particular to one source. The form itself has the name and the depth."""

    title: ClassVar[str]
    usual_depth = 1000
    is_likely = False
    """Whether the form should open with this source."""

    changed = Signal()
    """The suggested name may differ now."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.campaign = page.campaign
        self.fields = QFormLayout(self)
        self.fields.setContentsMargins(0, 0, 0, 0)
        self.fields.setSpacing(10)
        self.fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add_field(self, name: str, field: QWidget | QLayout) -> None:
        if name and isinstance(field, QWidget):
            field.setAccessibleName(name)
        self.fields.addRow(label(name), field)

    def suggested_name(self) -> str:
        raise NotImplementedError

    def job(self, name: str, depth: int) -> Job:
        """Read the widgets now: the job itself must not touch them."""
        raise NotImplementedError

    def control_name(self, option: Option) -> str:
        """What a message calls the control for an option."""
        return f"“{option.name.replace('_', ' ').capitalize()}”"
