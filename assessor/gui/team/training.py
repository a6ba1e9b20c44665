"""The Training tab of the Team page."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from assessor.campaign.quality.judgments import PairJudgments
from assessor.campaign.quality.training import TrainingResults
from assessor.errors import AssessorError
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.dialogs import Form, confirm
from assessor.gui.page import OrEmpty, Page, Tab
from assessor.gui.table import Table
from assessor.gui.topic_names import in_list_order
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader, run_task
from assessor.model import Pair, counted

if TYPE_CHECKING:
    from pandas import DataFrame

_WIDEST_TOPIC = 220


class TrainingTab(Tab):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._results: TrainingResults | None = None
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._assessors = Table("Training results", stretch="status", empty="Nobody has begun the training.")
        self._pairs = Table("Training pairs", stretch="explanation", key_columns=2, empty="No training pairs yet.")
        self._pairs.is_narrow = True
        self._withheld = label("Nobody meets a withheld pair. Edit it and save it to bring it back.", "warning")
        self._edit_button, self._remove_button = button("Edit…", self._edit), button("Remove", self._remove)
        actions = self._edit_button, self._remove_button, button("Add a pair…", self._add)
        layout = column(
            row(label("Pairs", "strong"), self._withheld, None, *actions),
            self._pairs,
            row(label("How they did", "strong"), label("Select somebody to see their grades above.", "muted"), None),
            self._assessors,
        )
        self._body = OrEmpty(panel(layout))
        self.setLayout(column(self._body))
        self.setContentsMargins(0, 10, 0, 0)
        self._assessors.selection_changed.connect(self._show_pairs)
        self._pairs.selection_changed.connect(self._enable_actions)
        self._pairs.activated.connect(self._edit)
        self._withheld.hide()
        self._enable_actions()

    def refresh(self) -> None:
        if self.isVisible():
            self._loader.load(self._page.campaign.training.results, self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _show(self, results: TrainingResults) -> None:
        self._results = results
        self._assessors.set_frame(results.assessors)
        self._show_pairs()
        if results.pairs.empty:
            advice = (
                "Pick a few pairs, and explain their grades. Newcomers judge them first, and see your explanation "
                "after each answer. Those answers count for nothing else."
            )
            self._body.show_empty("No training yet", advice, "Add a pair…", self._add)
        else:
            self._body.show_content()

    def _show_pairs(self) -> None:
        if self._results is None:
            return
        pairs, chosen = self._results.pairs.copy(), self._assessors.selected()
        if len(chosen) == 1:
            own = self._results.grades.get(chosen[0]["assessor"], {})
            pairs.insert(3, "their_grade", [own.get(pair) for pair in zip(pairs.topic, pairs.document, strict=True)])
            pairs["their_grade"] = pairs["their_grade"].astype("Int64")
        any_withheld = bool((pairs["withheld"] != "").any())
        self._withheld.setVisible(any_withheld)
        self._pairs.set_frame(pairs if any_withheld else pairs.drop(columns="withheld"))
        self._pairs.setColumnWidth(0, min(self._pairs.columnWidth(0), _WIDEST_TOPIC))

    def _enable_actions(self) -> None:
        self._edit_button.setEnabled(len(self._pairs.selected()) == 1)
        self._remove_button.setEnabled(bool(self._pairs.selected()))

    def _add(self) -> None:
        self._ask(None)

    def _edit(self) -> None:
        for selected in self._pairs.selected()[:1]:
            self._ask(selected)

    def _ask(self, known: dict[str, Any] | None) -> None:
        with self._page.acting():
            if _PairForm(self._page, known).ask() and self._page.campaign.packets.are_out():
                self._page.notice.tell("Saved. Packets that are already out do not have this.")

    def _remove(self) -> None:
        pairs = [(each["topic"], each["document"]) for each in self._pairs.selected()]
        question = f"Remove {counted(len(pairs), 'pair')} and what you wrote from the training? Your grades stay."
        if confirm(self, question, "Remove"):
            with self._page.acting():
                self._page.campaign.training.remove(pairs)


class _PairForm(Form):
    """For a new pair, or with `known` for a row of the training."""

    def __init__(self, page: Page, known: dict[str, Any] | None) -> None:
        super().__init__(page, "Edit the training pair" if known else "Add a training pair", "Save", self._save)
        self.resize(page.window().size() * 0.9)
        self._campaign = campaign = page.campaign
        self._pair: Pair | None = None
        self._listing, self._reading = Loader(self), Loader(self)
        for loader in (self._listing, self._reading):
            loader.failed.connect(self.show_problem)
        self._topic, self._view = TopicPanel(), DocumentPane()
        self._topic.setMaximumHeight(110)
        self._grade = QComboBox()
        for each in campaign.settings.scale.grades:
            self._grade.addItem(f"{each.value} {each.label}", each.value)
        self._explanation = QPlainTextEdit(known["explanation"] if known else "", tabChangesFocus=True)
        self._explanation.setPlaceholderText("Why it has this grade, and not the one above or below")
        self._explanation.setMaximumHeight(80)
        advice = "This grade becomes your decision, and the pair leaves the queues of those who have not judged it."
        self.add_field("Grade", row(named(self._grade, "Grade"), label(advice, "muted"), None))
        self.add_field("Explanation", self._explanation)
        reading = panel(column(self._topic, self._view))
        if known:
            self.body.insertWidget(0, reading, 1)
            self._read((known["topic"], known["document"]))
            self._explanation.setFocus()
        else:
            self.body.insertWidget(0, side_by_side(self._picker(), reading), 1)

    def done(self, result: int) -> None:
        for loader in (self._listing, self._reading):
            loader.stop()
        super().done(result)

    def _picker(self) -> QWidget:
        self._among = named(QComboBox(), "Pairs to pick from")
        self._among.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._among.addItem("Decided pairs", None)
        names = self._campaign.topic_names()
        for topic in in_list_order(self._campaign.topics.in_use()):
            self._among.addItem(names[topic.id], topic.id)
        self._among.currentIndexChanged.connect(self._list)
        self._candidates = Table("Pairs", stretch="text", key_columns=2, empty="There is no pair to choose.")
        self._candidates.selection_changed.connect(self._follow_selection)
        self._list(or_first_topic=True)
        controls = row(self._among, self._candidates.filter_box())
        controls.setStretch(0, 1)
        return panel(column(controls, self._candidates))

    def _list(self, _index: int = 0, *, or_first_topic: bool = False) -> None:
        topic = self._among.currentData()

        def show(found: "DataFrame") -> None:
            if found.empty and or_first_topic and self._among.count() > 1:
                self._among.setCurrentIndex(1)
                return
            self._candidates.set_frame(found)
            self._candidates.setColumnHidden(0, topic is not None)
            self._candidates.setColumnWidth(0, 160)
            self._candidates.ensure_selection()
            lack = "No further pair is decided." if topic is None else "This topic has no further pair with its text."
            self.show_problem(f"{lack} Choose a topic above." if found.empty else "")

        self._listing.load(partial(self._campaign.training.candidates, topic), show)

    def _follow_selection(self) -> None:
        pairs = [(each["topic"], each["document"]) for each in self._candidates.selected()]
        self._read(pairs[0] if pairs else None)

    def _read(self, pair: Pair | None) -> None:
        self._pair = None
        self._reading.load(lambda: self._campaign.judgments.of_pair(*pair) if pair else None, self._show)

    def _show(self, found: PairJudgments | None) -> None:
        self._pair = found.dispute.pair if found else None
        topic, document = (found.topic, found.document) if found else (None, None)
        self._topic.show_topic(topic)
        self._view.show_document(document, topic, self._campaign.settings)
        self._grade.setCurrentIndex(self._grade.findData(found.dispute.grade) if found else -1)

    def _save(self) -> None:
        pair, grade, explanation = self._pair, self._grade.currentData(), self._explanation.toPlainText()
        if pair is None or grade is None:
            raise AssessorError("Select a pair, and give it a grade.")
        run_task(self, "Saving", lambda _: self._campaign.training.add(*pair, explanation, grade=grade))
