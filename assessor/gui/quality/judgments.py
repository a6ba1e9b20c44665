"""The Judgments tab of the Quality page: every answer, beside its document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from assessor.campaign.campaign import Campaign
from assessor.campaign.quality.doubts import DOUBTS
from assessor.campaign.quality.judgments import WITHOUT_GRADE, Judgment
from assessor.campaign.state.assessors import ADJUDICATION
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.page import OrEmpty, Page, Tab
from assessor.gui.quality.pair_panel import PairPanel
from assessor.gui.quality.sending_back import ask_to_send_back
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.score_table import save_table
from assessor.gui.table import Row, Table, TableModel
from assessor.gui.topic_names import in_list_order
from assessor.gui.widgets import button, column, label, panel, row, side_by_side
from assessor.gui.work import Loader, run_task
from assessor.model import counted, topic_name
from assessor.text.display import local_time

_WITH_NOTE = "note"
_NEVER_SHOWN = ("answer", "evidence", "made_in", "doubt")
"""These stand beside the document."""


class _JudgmentModel(TableModel):
    def text(self, row: int, column: int) -> str:
        judgment, name = cast(Judgment, self.rows[row]), self.header[column]
        if name == "grade" and judgment.grade is None:
            return judgment.answer
        return local_time(judgment.time) if name == "time" else super().text(row, column)

    def sort_key(self, column: int) -> Callable[[Row], Any]:
        """By the plain values, or by the places of the distinct ones, since there may be half a million rows."""
        if self.header[column] not in ("topic", "document", "assessor"):
            return itemgetter(column)
        one_of_each = sorted({row[column]: row for row in self.all_rows}.values(), key=super().sort_key(column))
        places = {row[column]: place for place, row in enumerate(one_of_each)}
        return lambda row: places[row[column]]


@dataclass(frozen=True)
class _Listing:
    filters: Mapping[str, Any]
    judgments: list[Judgment]
    unused: list[str]
    """The columns that are empty in every row, that a filter makes the same, or that give way to the notes."""


class JudgmentsTab(Tab):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._listing: _Listing | None = None
        self._choice_loader, self._loader = Loader(self), Loader(self)
        for loader in (self._choice_loader, self._loader):
            loader.failed.connect(page.notice.warn)
        self._choosers = {
            "topic": Chooser("Topic", 22),
            "assessor": Chooser("Assessor", 12),
            "grade": Chooser("Grade", 12),
            "doubt": Chooser("Show", 30),
        }
        for chooser in self._choosers.values():
            chooser.currentIndexChanged.connect(self._choose)
        self._count = label(role="strong")
        self._table = Table(
            "Answers given",
            formats={"seconds": ",.1f"},
            key_columns=3,
            model=_JudgmentModel(),
            empty="No answer fits these filters.",
        )
        FlexibleColumns(self._table, "note", "topic", "assessor", fill=True)
        self._table.selection_changed.connect(self._follow_selection)
        self._send = button("Send back…", self._send_back)
        self._pair = PairPanel(page)
        self._save = button("Save table…", lambda: save_table(page, self._table))
        self._lay_out()

    def refresh(self) -> None:
        self._choice_loader.load(partial(_choices, self._page.campaign), self._offer)

    def _lay_out(self) -> None:
        left = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        left.addWidget(panel(column(self._table, row(self._count, None, self._save, self._send), spacing=6)))
        left.addWidget(self._pair.topic)
        left.setSizes([750, 250])
        halves = side_by_side(left, self._pair)
        halves.setSizes([600, 540])
        self._body = OrEmpty(halves)
        self._body.show_empty("Reading the answers…", "")
        layout = column(row(*self._choosers.values(), None), self._body)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)

    def _offer(self, choices: Mapping[str, Mapping[str, str]]) -> None:
        for name, chooser in self._choosers.items():
            chooser.offer(choices[name])
        self._load()

    def _chosen(self) -> dict[str, Any]:
        filters: dict[str, Any] = {name: each.value for name, each in self._choosers.items() if each.value}
        if filters.get("doubt") == _WITH_NOTE:
            filters["with_note"] = bool(filters.pop("doubt"))
        return filters

    def _choose(self) -> None:
        filters, find = self._chosen(), self._page.campaign.judgments.find
        if filters.get("doubt") == "near-duplicate":
            # Only the first time is slow, so that is when there is progress and Cancel.
            is_ready = False
            with self._page.acting():
                run_task(self, "Comparing the documents", lambda progress: find(**filters, progress=progress))
                is_ready = True
            if not is_ready:
                self._choosers["doubt"].setCurrentIndex(0)
        self._load()

    def _load(self) -> None:
        self._loader.load(partial(_listing, self._page.campaign, self._chosen()), self._show)

    def _show(self, listing: _Listing) -> None:
        table, before, self._listing = self._table, self._listing, listing
        if before is None or before.filters != listing.filters:
            table.selectionModel().clear()
        place = table.currentIndex().row()
        # Columns that the user has widened stay so while answers arrive.
        table.is_narrow = before is None or (before.filters, before.unused) != (listing.filters, listing.unused)
        table.set_rows(Judgment._fields, listing.judgments)
        if table.is_narrow:
            self._arrange_columns(listing.unused)
        if listing.judgments:
            self._body.show_content()
            if not table.selectionModel().hasSelection():
                table.selectRow(min(max(place, 0), len(listing.judgments) - 1))
        elif listing.filters:
            self._body.show_empty("No such answers", "None fits all of these filters.", "Show all", self._show_all)
        else:
            self._body.show_empty("No answers yet", "Every answer appears here, to read, to correct or to send back.")

    def _arrange_columns(self, unused: list[str]) -> None:
        header, fields = self._table.horizontalHeader(), Judgment._fields
        for place, name in enumerate(fields):
            self._table.setColumnHidden(place, name in _NEVER_SHOWN or name in unused)
        for place, name in enumerate(("decided", "seconds"), fields.index("grade") + 1):
            header.moveSection(header.visualIndex(fields.index(name)), place)

    def _show_all(self) -> None:
        for chooser in self._choosers.values():
            chooser.setCurrentIndex(0)

    def _selected(self) -> list[Row]:
        return [self._table.content.rows[each] for each in self._table.selected_rows()]

    def _follow_selection(self) -> None:
        selected, total = self._selected(), counted(len(self._table.content.rows), "answer")
        self._count.setText(f"{len(selected):,} of {total} selected" if len(selected) > 1 else total)
        self._send.setEnabled(bool(selected))
        if selected:
            current = self._table.content.rows[self._table.currentIndex().row()]
            shown = cast(Judgment, current if len(selected) > 1 else selected[0])
            self._pair.show_pair(shown[:2], shown.assessor, shown.doubt, can_decide=len(selected) == 1)

    def _send_back(self) -> None:
        ask_to_send_back(self._page, self, self._selected())


def _choices(campaign: Campaign) -> dict[str, dict[str, str]]:
    names = [each.name for each in campaign.assessors()]
    grades = {str(each.value): f"{each.value} {each.label}" for each in campaign.settings.scale.grades}
    doubts = {str(key): text for key, text in DOUBTS.items() if key != "stale" or campaign.judgments.can_be_stale()}
    return {
        "topic": {"": "All topics", **{each.id: topic_name(each) for each in in_list_order(campaign.topics.in_use())}},
        "assessor": {"": "All assessors", **{name: name for name in names}, ADJUDICATION.name: "Your decisions"},
        "grade": {"": "All grades", **grades, **{each: each.capitalize() for each in WITHOUT_GRADE}},
        "doubt": {"": "All answers", _WITH_NOTE: "With a note", **doubts},
    }


def _listing(campaign: Campaign, filters: Mapping[str, Any]) -> _Listing:
    found = campaign.judgments.find(**filters)
    unused = [
        name
        for name in ("note", "seconds", "decided")
        if set(map(itemgetter(Judgment._fields.index(name)), found)) <= {None, ""}
    ]
    if filters.get("with_note"):
        unused += ["document", "seconds", "time"]
    return _Listing(filters, found, unused + [name for name in ("topic", "assessor") if name in filters])
