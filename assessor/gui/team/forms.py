"""The forms that hand work out."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
)

from assessor.campaign.campaign import Campaign
from assessor.campaign.state.assessors import PERSON, Assessor, folded_name
from assessor.campaign.team.packets import PacketSummary
from assessor.errors import AssessorError, Cancelled
from assessor.gui.dialogs import Form, choose_folder
from assessor.gui.page import Page
from assessor.gui.topic_names import name_of_topic
from assessor.gui.widgets import button, column, label, named, panel, row, without_mnemonics
from assessor.gui.work import run_task
from assessor.model import Pair, Progress, counted, examples

_AGAIN = "Also hand out pairs that only other people have answered"


class AssignForm(Form):
    def __init__(self, page: Page, working: Sequence[str]) -> None:
        """`working` has the names of those who have work now."""
        super().__init__(page, "Assign topics", "Assign", self._assign)
        self._page = page
        self._people: dict[str, tuple[QCheckBox, QDoubleSpinBox]] = {}
        self._rows = column(None, spacing=4, margin=8)
        self._names = named(QLineEdit(placeholderText="Names, separated by commas"), "New people")
        self._overlap = _overlap_box(page.campaign)
        self._again = QCheckBox(_AGAIN)
        advice = (
            "Whole topics are shared out so that a share of 2 is twice the work of a share of 1. Only unanswered "
            "pairs move, and whoever is not ticked gives theirs up."
        )
        self.body.insertWidget(0, label(advice, "muted", wrap=True))
        self.add_field("New people", row(self._names, button("Add", self._add_typed)))
        self.add_field("Team", _scrolling(self._rows))
        self.add_field("Overlap", self._overlap)
        self.add_field("", self._again)
        self.setMinimumWidth(560)
        for person in _people(page.campaign):
            self._add(person.name, person.share, ticked=person.name in working or not working)
        self._names.setFocus()

    def _add(self, name: str, share: float, *, ticked: bool) -> None:
        tick = _tick(name, name, ticked=ticked)
        box = QDoubleSpinBox(minimum=0.01, maximum=max(share, 9999), value=share, prefix="Share: ")
        box.setEnabled(ticked)
        tick.toggled.connect(box.setEnabled)
        self._rows.insertLayout(len(self._people), row(tick, None, named(box, f"Share of {name}")))
        self._people[name] = tick, box

    def _add_typed(self) -> None:
        shares = [box.value() for tick, box in self._people.values() if tick.isChecked()]
        for name in filter(None, map(str.strip, self._names.text().split(","))):
            if known := next((each for each in self._people if each.casefold() == name.casefold()), None):
                self._people[known][0].setChecked(True)
            else:
                self._add(name, sum(shares) / len(shares) if shares else 1, ticked=True)
        self._names.clear()

    def _assign(self) -> None:
        self._add_typed()
        shares = {name: box.value() for name, (tick, box) in self._people.items() if tick.isChecked()}
        team, overlap, again = self._page.campaign.team, self._overlap.value() / 100, self._again.isChecked()
        summary = run_task(
            self,
            "Assigning",
            lambda progress: team.assign(*shares, shares=shares, overlap=overlap, again=again, progress=progress),
        )
        self._page.notice.tell(summary)


class ByHandForm(Form):
    def __init__(self, page: Page, topics: Sequence[str]) -> None:
        super().__init__(page, f"Assign {counted(len(topics), 'topic')}", "Assign", self._assign)
        self._page, self._topics = page, topics
        self._name, self._second = name_box(page.campaign), name_box(page.campaign, "Anybody who has topics")
        self._overlap = _overlap_box(page.campaign)
        self._again = QCheckBox(_AGAIN)
        self.add_field("Topics", label(examples((name_of_topic(page, each) for each in topics), 12), wrap=True))
        self.add_field("Assessor", self._name)
        self.add_field("Second assessor", self._second)
        self.add_field("Overlap", self._overlap)
        self.add_field("", self._again)

    def _assign(self) -> None:
        team, name, second = (
            self._page.campaign.team,
            chosen_name(self._name),
            self._second.currentText().strip() or None,
        )
        overlap, again = self._overlap.value() / 100, self._again.isChecked()
        self._page.notice.tell(
            run_task(
                self,
                "Assigning",
                lambda _: team.assign_topics(name, self._topics, second=second, overlap=overlap, again=again),
            )
        )


class ReassignForm(Form):
    def __init__(self, page: Page, pairs: Sequence[Pair]) -> None:
        super().__init__(page, f"Reassign {counted(len(pairs), 'pair')}", "Reassign", self._reassign)
        self._page, self._pairs, self._name = page, pairs, name_box(page.campaign)
        self.add_field("Assessor", self._name)

    def _reassign(self) -> None:
        name = chosen_name(self._name)
        self._page.campaign.team.reassign(self._pairs, name)
        self._page.notice.tell(f"{name} gets {counted(len(self._pairs), 'pair')}, at the desk or in their next packet.")


class PacketsForm(Form):
    def __init__(self, page: Page, *, new_names: bool) -> None:
        states = run_task(
            page, "Comparing the packets", lambda progress: page.campaign.packets.states(progress=progress)
        )
        super().__init__(page, "Write packets", "Choose a folder…", self._write)
        self._page = page
        self._written: list[PacketSummary] = []
        self._ticks = {each.assessor: _tick(each.assessor, str(each), ticked=each.is_needed) for each in states}
        advice = "A packet holds one person's topics, documents and own answers: no runs, and nobody else's grades."
        if states:
            advice += (
                " Those who need one are ticked." if any(e.is_needed for e in states) else " Nobody needs one now."
            )
        self.body.insertWidget(0, label(advice, "muted", wrap=True))
        self.setMinimumWidth(680)
        if states:
            self.add_field("For", _scrolling(column(*self._ticks.values(), None, margin=8)))
        self._names = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="Names, one to a line or with commas between"
        )
        if new_names:
            self.add_field("New people", self._names)
        if size := run_task(page, "Measuring the documents", lambda _: page.campaign.packets.corpus_size()):
            self.body.addWidget(label(str(size), wrap=True))

    def _write(self) -> None:
        text = self._names.toPlainText().strip()
        # A pasted class list may have "Lima, Ana" on each line.
        typed = filter(None, map(str.strip, text.splitlines() if "\n" in text else text.split(",")))
        ticked = [name for name, tick in self._ticks.items() if tick.isChecked()]
        names = list({folded_name(name): name for name in (*typed, *ticked)}.values())
        if not names:
            raise AssessorError("Tick at least one person." if self._ticks else "Name at least one person.")
        folder = choose_folder(self, "Write the packets to")
        if folder is None:
            raise Cancelled
        packets = self._page.campaign.packets

        def write(progress: Progress) -> None:
            for name in names:
                self._written.append(packets.write(name, folder / packets.file_name(name), progress=progress))

        try:
            run_task(self, "Writing packets", write)
        finally:
            if self._written:
                self._page.notice.tell(*_told(self._written))


def _told(written: Sequence[PacketSummary]) -> Iterator[object]:
    """What was done, then the warnings."""
    if len(written) == 1:
        yield written[0]
        return
    has_pairs = any(each.left for each in written)
    shares = examples((each.assessor + f" ({counted(each.left, 'pair')})" * has_pairs for each in written), 6)
    yield f"Wrote {len(written):,} packets to {written[0].file.parent}, for {shares}."
    if lacking := sum(each.without_text for each in written):
        yield f"They lack the text of {counted(lacking, 'more pair')}: import that, then write new ones."
    if any(each.without_picture for each in written):
        yield "Some of their documents have no picture yet."


def _tick(name: str, text: str, *, ticked: bool) -> QCheckBox:
    box = named(QCheckBox(without_mnemonics(text)), name)
    box.setChecked(ticked)
    return box


def _people(campaign: Campaign) -> list[Assessor]:
    return [each for each in campaign.assessors() if each.kind == PERSON and not each.set_aside]


def name_box(campaign: Campaign, hint: str = "Choose, or type a new name") -> QComboBox:
    box = QComboBox()
    box.setLineEdit(QLineEdit(placeholderText=hint))
    box.addItems([person.name for person in _people(campaign)])
    box.setCurrentIndex(-1)
    return box


def chosen_name(box: QComboBox) -> str:
    if not box.currentText().strip():
        raise AssessorError("Choose an assessor, or type a new name.")
    return box.currentText().strip()


def _overlap_box(campaign: Campaign) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=1, maximum=100, singleStep=5, suffix="% of the pairs go to a second assessor too")
    box.setValue(campaign.settings.overlap * 100)
    return box


def _scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setMinimumHeight(200)
    area.setWidget(panel(layout, "card"))
    return area
