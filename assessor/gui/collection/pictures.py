"""Saying which pictures are lacking, and fetching them."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from assessor.campaign.collection.pictures import PictureStatus
from assessor.gui.dialogs import Form, choose_folder
from assessor.gui.page import Page
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.gui.work import Loader, run_task
from assessor.model import counted, examples

_HOSTS_IN_SIGHT = 8


class PictureLine(QWidget):
    """In sight only where a field is marked as the picture."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._text = label(role="muted", wrap=True)
        self.setLayout(layout := row(self._text, button("Fetch pictures…", self.fetch)))
        layout.setStretch(0, 1)
        self.hide()

    def refresh(self) -> None:
        campaign = self._page.campaign
        self._loader.load(lambda: campaign.pictures.status() if campaign.settings.picture_field else None, self._show)

    def fetch(self, *, only_if_untried: bool = False) -> None:
        page = self._page
        with page.acting():
            status = run_task(self, "Looking at the pictures", lambda _: page.campaign.pictures.status())
            if status.untried or not only_if_untried:
                _FetchForm(page, status).ask()

    def _show(self, status: PictureStatus | None) -> None:
        self.setVisible(status is not None)
        if status:
            failed = status.lacking - status.untried
            self._text.setText(status.count + (f" {failed:,} failed." if failed else ""))


class _FetchForm(Form):
    """Only the hosts that are ticked here are asked."""

    def __init__(self, page: Page, status: PictureStatus) -> None:
        super().__init__(page, "Fetch pictures", "Fetch", self._fetch)
        self._page = page
        self._folder: Path | None = None
        self._count, self._folders = label(wrap=True), label(wrap=True)
        self._hosts = named(QListWidget(), "Hosts")
        self._from_hosts = panel(column(label("The ticked hosts will be asked, and no others:"), self._hosts))
        self._from_folders = panel(row(self._folders, button("Another folder…", self._choose_folder)))
        self._unpooled = QCheckBox("Also those of documents outside the pool, for searches and rankings")
        self._unpooled.toggled.connect(self._look_again)
        for each in (self._count, self._from_hosts, self._from_folders, self._unpooled):
            self.body.addWidget(each)
        self.setMinimumWidth(620)
        self._show(status)

    def _show(self, status: PictureStatus) -> None:
        unticked = {host for host, is_ticked in self._listed().items() if not is_ticked}
        self._count.setText("\n".join([status.count, *status.notes]))
        self._hosts.clear()
        for host, count in status.hosts.items():
            item = QListWidgetItem(f"{host}  ·  {counted(count, 'picture')}", self._hosts)
            item.setData(Qt.ItemDataRole.UserRole, host)
            item.setCheckState(Qt.CheckState.Unchecked if host in unticked else Qt.CheckState.Checked)
        rows = min(len(status.hosts), _HOSTS_IN_SIGHT)
        self._hosts.setFixedHeight(rows * self._hosts.sizeHintForRow(0) + 8)
        self._from_hosts.setVisible(bool(status.hosts))
        self._in_folders = sum(status.folders.values())
        self._name_folders(str(self._folder or examples(filter(None, status.folders))))
        self._from_folders.setVisible(bool(status.folders))
        self.action.setEnabled(bool(status.lacking))
        self.adjustSize()

    def _listed(self) -> dict[str, bool]:
        items = map(self._hosts.item, range(self._hosts.count()))
        return {item.data(Qt.ItemDataRole.UserRole): item.checkState() == Qt.CheckState.Checked for item in items}

    def _name_folders(self, names: str) -> None:
        where = f"will be read from {names}" if names else "cannot be read until you choose their folder"
        self._folders.setText(f"{counted(self._in_folders, 'picture')} {where}.")

    def _choose_folder(self) -> None:
        if folder := choose_folder(self, "Choose the folder that the pictures' paths start at"):
            self._folder = folder
            self._name_folders(str(folder))

    def _look_again(self, unpooled: bool) -> None:
        pictures = self._page.campaign.pictures
        with self._page.acting():
            self._show(run_task(self, "Looking at the pictures", lambda _: pictures.status(unpooled=unpooled)))

    def _fetch(self) -> None:
        pictures, folder, unpooled = self._page.campaign.pictures, self._folder, self._unpooled.isChecked()
        hosts = [host for host, is_ticked in self._listed().items() if is_ticked]
        summary = run_task(
            self,
            "Fetching pictures",
            lambda step: pictures.fetch(hosts, folder=folder, unpooled=unpooled, progress=step),
        )
        self._page.notice.tell(summary, *summary.status.notes)
