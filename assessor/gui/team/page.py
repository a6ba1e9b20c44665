"""The Team page."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.state.assessors import MODEL
from assessor.campaign.team.progress import DROPPED_OUT, SET_ASIDE, TeamProgress
from assessor.gui.dialogs import CAMPAIGN_FILES, Form, choose_files, confirm
from assessor.gui.menu_button import MenuButton
from assessor.gui.page import OrEmpty, Page
from assessor.gui.permissions import edit_permissions
from assessor.gui.quality.pair_panel import open_pair
from assessor.gui.stale import StaleBanner
from assessor.gui.table import Table
from assessor.gui.team.accounts import AccountsForm
from assessor.gui.team.forms import AssignForm, ByHandForm, PacketsForm, ReassignForm
from assessor.gui.team.model_progress import ModelProgress
from assessor.gui.team.name_form import NameForm
from assessor.gui.team.notes import NotesTab
from assessor.gui.team.packets import PacketsTab
from assessor.gui.team.progress_table import ProgressTable
from assessor.gui.team.training import TrainingTab
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.gui.work import run_task
from assessor.model import Pair, counted, examples


class TeamPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._allow_topics = False
        self._summary = label(wrap=True)
        self._assessors = ProgressTable("Assessors")
        self._topics = ProgressTable("Topics", key_columns=3)
        self._unable = Table(
            "Cannot judge",
            stretch="reason",
            key_columns=3,
            empty="Nobody has answered “cannot judge”.",
            by_ids=("topic", "document"),
        )
        self._go_on = button("Go on judging…", lambda: self.add_model(self._selected_names()[0]))
        self._for_assessors = MenuButton("Selected assessors")
        self._new_name = self._for_assessors.add("Rename…", self._rename)
        self._set_aside = self._for_assessors.add("Set aside", self._put_aside)
        self._restore = self._for_assessors.add("Restore", self._bring_back)
        self._for_assessors.offer_on_right_click(self._assessors)
        self._by_hand = button("Assign by hand…", self._assign_by_hand)
        self._clear = button("Clear assignments", self._clear_assignments)
        self._for_unable = [
            button("Open the document…", self._open_unable),
            button("Requeue", self._requeue),
            button("Reassign…", self._reassign),
        ]
        self._write = button("Write packets…", self._write_packets)
        on_server = [] if campaign.path else [button("Accounts…", self._give_account)]
        self._assessors_tab = _tab(self._assessors, *on_server, self._go_on, self._for_assessors)
        self._topics_tab = _tab(self._topics, self._clear, self._by_hand)
        self._unable_tab = _tab(self._unable, *self._for_unable)
        self.tabs = named(QTabWidget(), "Team")
        for tab, table in zip(
            (self._assessors_tab, self._topics_tab, self._unable_tab),
            (self._assessors, self._topics, self._unable),
            strict=True,
        ):
            self.tabs.addTab(tab, table.accessibleName())
            table.selection_changed.connect(self._enable_actions)
        self._training, self._stale = TrainingTab(self), StaleBanner(self)
        self.tabs.setTabVisible(self.tabs.indexOf(self._unable_tab), False)
        self.tabs.setTabVisible(self.tabs.addTab(self._training, "Training"), False)
        self._packets = PacketsTab(self)
        self._packets.counted.connect(self._offer_packets)
        self.tabs.setTabVisible(self.tabs.addTab(self._packets, "Packets"), False)
        self._notes = NotesTab(self)
        self._notes.counted.connect(self._offer_notes)
        self.tabs.setTabVisible(self.tabs.addTab(self._notes, "Notes"), False)
        self._unable.activated.connect(self._open_unable)
        self._topics.activated.connect(self._assign_by_hand)
        self._body = OrEmpty(panel(column(self._stale, self._summary, self.tabs)))
        self.model_progress = ModelProgress()
        self.model_progress.running_changed.connect(self._enable_actions)
        more = MenuButton("More")
        self._new_model = more.add("Add a model…", self.add_model)
        more.add("Permissions…", self._edit_permissions)
        self._train = more.add("Training…", self._open_training)
        self.lay_out(
            "Team",
            panel(column(self.model_progress, self._body)),
            more,
            button("Merge files…", self._choose_returned),
            self._write,
            button("Assign topics…", self._assign, "primary"),
        )
        self._enable_actions()

    def refresh(self) -> None:
        for part in (self._notes, self._training, self._stale):
            part.refresh()
        self.loader.load(self.campaign.team.progress, self._show)

    def merge_files(self, paths: Sequence[Path]) -> None:
        merge = self.campaign.packets.merge
        with self.acting():
            self.notice.tell(run_task(self, "Merging", lambda progress: merge(*paths, progress=progress)))

    def _show(self, progress: TeamProgress) -> None:
        self._allow_topics = progress.allow_topics
        self._summary.setText(progress.summary)
        self._assessors.show_progress(progress.assessors, progress.scale)
        self._topics.show_progress(progress.topics, progress.scale)
        self._packets.refresh()
        self._unable.set_frame(progress.cannot_judge)
        waiting = len(progress.cannot_judge)
        self.tabs.setTabText(2, f"Cannot judge ({waiting:,})" if waiting else "Cannot judge")
        for tab, is_wanted in ((self._unable_tab, waiting > 0), (self._training, progress.has_training)):
            self.tabs.setTabVisible(self.tabs.indexOf(tab), is_wanted or tab is self.tabs.currentWidget())
        self._clear.setVisible(progress.is_assigned)
        self._write.setEnabled(
            self._allow_topics or any(each["status"] in (None, DROPPED_OUT) for each in self._rows())
        )
        for body in (self._body, self._assessors_tab, self._topics_tab, self._unable_tab):
            body.show_content()
        if progress.assessors.empty:
            advice = "Name the people who will judge, and share the topics among them. If you judge alone, skip this."
            self._assessors_tab.show_empty("No assessors yet", advice, "Name the assessors…", self._assign)
        if progress.assessors.empty and progress.models_only and not progress.pooled:
            advice = "The pool is for models only. Let one judge it; then people can check a sample."
            self._body.show_empty("No model yet", advice, "Add a model…", self.add_model)
        elif progress.assessors.empty and not progress.pooled:
            advice = "Assessors are given topics from the pool, so build it first. To let them write topics, see More."
            self._body.show_empty("Nothing to assign yet", advice, "Go to Pool", lambda: self.step_wanted.emit("Pool"))
        if progress.assessors.empty and self._allow_topics:
            advice = "Give each assessor a packet in which to write their topics, and merge the files that come back."
            self._body.show_empty("No assessors yet", advice, "Name them and write packets…", self._write_packets)
        self._train.setEnabled(self._body.currentIndex() == 0)
        if not waiting:
            advice = "A document that somebody cannot judge appears here with their reason, to requeue or reassign."
            self._unable_tab.show_empty("Nothing waits for you", advice)

    def _open_training(self) -> None:
        self.tabs.setTabVisible(self.tabs.indexOf(self._training), True)
        self.tabs.setCurrentWidget(self._training)

    def _offer_packets(self, are_out: bool, needed: int) -> None:
        place = self.tabs.indexOf(self._packets)
        self.tabs.setTabText(place, f"Packets ({needed:,} to write)" if needed else "Packets")
        self.tabs.setTabVisible(place, are_out)

    def _offer_notes(self, count: int) -> None:
        place = self.tabs.indexOf(self._notes)
        self.tabs.setTabText(place, f"Notes ({count:,})")
        self.tabs.setTabVisible(place, count > 0)

    def _enable_actions(self) -> None:
        aside = [each["status"] == SET_ASIDE for each in self._assessors.selected()]
        self._for_assessors.setEnabled(bool(aside))
        self._set_aside.setEnabled(not all(aside))
        self._restore.setEnabled(any(aside))
        self._new_name.setEnabled(len(aside) == 1)
        self._go_on.setVisible([each["status"] for each in self._assessors.selected()] == [MODEL])
        for action in (self._go_on, self._new_model):
            action.setEnabled(not self.model_progress.is_running)
        self._by_hand.setEnabled(bool(self._topics.selected()))
        for action in self._for_unable:
            action.setEnabled(bool(self._unable.selected()))

    def _rows(self) -> list[dict[str, object]]:
        content = self._assessors.content
        return [dict(zip(content.header, each, strict=True)) for each in content.all_rows]

    def _selected_names(self) -> list[str]:
        return [each["assessor"] for each in self._assessors.selected()]

    def _selected_pairs(self) -> list[Pair]:
        return list(dict.fromkeys((each["topic"], each["document"]) for each in self._unable.selected()))

    def _ask(self, form: Callable[[], Form]) -> None:
        with self.acting():
            form().ask()

    def _assign(self) -> None:
        self._ask(lambda: AssignForm(self, [str(each["assessor"]) for each in self._rows() if each["share"]]))

    def add_model(self, name: str = "") -> None:
        if self.model_progress.is_running:
            return
        # Imported late, since it brings the HTTP client.
        from assessor.gui.team.model_form import ModelForm

        self._ask(lambda: ModelForm(self, self.model_progress, name))

    def _assign_by_hand(self) -> None:
        if topics := list(dict.fromkeys(each["topic"] for each in self._topics.selected())):
            self._ask(lambda: ByHandForm(self, topics))

    def _write_packets(self) -> None:
        self._ask(lambda: PacketsForm(self, new_names=self._allow_topics))
        # Writing a packet changes nothing else, so the window does not refresh by itself.
        self._packets.refresh()

    def _rename(self) -> None:
        self._ask(lambda: NameForm(self, self._selected_names()[0]))

    def _edit_permissions(self) -> None:
        with self.acting():
            edit_permissions(self, self.campaign)
            corpus = run_task(self, "Measuring the documents", lambda _: self.campaign.packets.corpus_size())
            if corpus and corpus.caution:
                self.notice.warn(corpus.caution)

    def _give_account(self) -> None:
        self._ask(lambda: AccountsForm(self, *self._selected_names()[:1]))

    def _open_unable(self) -> None:
        for each in self._unable.selected()[:1]:
            open_pair(self, (each["topic"], each["document"]), each["assessor"])

    def _reassign(self) -> None:
        self._ask(lambda: ReassignForm(self, self._selected_pairs()))

    def _requeue(self) -> None:
        pairs = self._selected_pairs()
        with self.acting():
            self.campaign.team.requeue(pairs)
            self.notice.tell(f"Requeued {counted(len(pairs), 'pair')}. Whoever judges offline needs a new packet.")

    def _clear_assignments(self) -> None:
        if confirm(self, "Let anyone judge the whole pool again? All answers stay.", "Clear assignments"):
            with self.acting():
                self.campaign.team.clear_assignments()

    def _put_aside(self) -> None:
        names = self._selected_names()
        question = (
            f"Set {examples(names)} aside? Their grades stop counting until you restore them.\n\n"
            "If somebody has only dropped out, untick them under Assign topics instead: that keeps their grades."
        )
        if confirm(self, question, "Set aside"):
            with self.acting():
                self.campaign.team.set_aside(*names)

    def _bring_back(self) -> None:
        with self.acting():
            self.campaign.team.restore(*self._selected_names())

    def _choose_returned(self) -> None:
        if paths := choose_files(self, "Merge the files that came back", CAMPAIGN_FILES):
            self.merge_files(paths)


def _tab(table: Table, *actions: QWidget) -> OrEmpty:
    layout = column(row(table.filter_box(), None, *actions), table)
    layout.setContentsMargins(0, 10, 0, 0)
    return OrEmpty(panel(layout))
