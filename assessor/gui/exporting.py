"""The form that exports from a campaign."""

import re
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QComboBox

from assessor.campaign.release.exports import LAYOUTS, ExportKind
from assessor.campaign.state.assessors import BASE, MODEL
from assessor.errors import Cancelled
from assessor.gui.dialogs import Form, choose_save_path
from assessor.gui.page import Page
from assessor.gui.work import run_task

_LAYOUTS = {
    ("qrels", "trec"): ("TREC: topic 0 document grade", "qrels.txt"),
    ("qrels", "beir"): ("BEIR: query-id, corpus-id, score", "qrels.tsv"),
    ("qrels", "quepid"): ("Quepid: query, docid, rating", "ratings.csv"),
    ("qrels", "workbench"): ("OpenSearch Search Relevance Workbench", "judgments.json"),
    ("qrels", "rank-eval"): ("A _rank_eval request", "rank-eval.json"),
    ("qrels", "ranklib"): ("RankLib: grade qid:1 # document query", "judgments.txt"),
    ("topics", "jsonl"): ("JSON Lines", "topics.jsonl"),
    ("topics", "trec"): ("TREC: <top> <num> <title> <desc> <narr>", "topics.txt"),
    ("topics", "tsv"): ("TSV", "topics.tsv"),
}
"""Each one's label and usual file name."""
_FILE_NAMES = {
    "pool": "pool.txt",
    "pairs": "pairs.jsonl",
    "judgments": "judgments.csv",
    "documents": "documents.jsonl",
}


def export_dialog(page: Page, kind: ExportKind = "qrels", run: str = "") -> None:
    with page.acting():
        _ExportForm(page, kind, run).ask()


class _ExportForm(Form):
    def __init__(self, page: Page, kind: ExportKind, run: str) -> None:
        super().__init__(page, "Export", "Save…", self._export)
        self._page = page
        assessors = page.campaign.assessors()
        self._has_base = any(each.kind == BASE for each in assessors)
        self._kind, self._assessor, self._layout = QComboBox(), QComboBox(), QComboBox()
        self._run = QComboBox()
        self._run.addItems(list(page.campaign.runs.records()))
        self._run.setCurrentText(run)
        for each in get_args(ExportKind):
            if each != "run" or self._run.count():
                self._kind.addItem(each.capitalize(), each)
        self._assessor.addItem("The whole campaign", None)
        for assessor in assessors:
            self._assessor.addItem(f"{assessor.name} only", assessor.name)
        self._filling = QComboBox()
        self._filling.addItem("Leave them out", None)
        for model in (each for each in assessors if each.kind == MODEL and not each.set_aside):
            self._filling.addItem(f"Fill from {model.name} (a model)", model.name)
        self._additions = QCheckBox("Only what is added to the base qrels")
        self.add_field("What", self._kind)
        self.add_field("Run", self._run)
        self.add_field("From", self._assessor)
        self.add_field("Ungraded pairs", self._filling)
        self.add_field("Layout", self._layout)
        self.add_field("", self._additions)
        self._kind.setCurrentIndex(self._kind.findData(kind))
        self._kind.currentIndexChanged.connect(self._show_what_applies)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        kind = self._kind.currentData()
        self.fields.setRowVisible(self._run, kind == "run")
        self.fields.setRowVisible(self._assessor, kind in ("qrels", "judgments"))
        self.fields.setRowVisible(self._filling, kind == "qrels" and self._filling.count() > 1)
        self.fields.setRowVisible(self._layout, kind in LAYOUTS)
        self._layout.clear()
        for layout in LAYOUTS.get(kind, ()):
            self._layout.addItem(_LAYOUTS[kind, layout][0], layout)
        self.fields.setRowVisible(self._additions, kind == "qrels" and self._has_base)

    def _export(self) -> None:
        campaign, kind = self._page.campaign, self._kind.currentData()
        assessor = None if self._assessor.isHidden() else self._assessor.currentData()
        layout = self._layout.currentData()
        additions = self._additions.isChecked() and not self._additions.isHidden()
        fill_from = None if self._filling.isHidden() else self._filling.currentData()
        run = self._run.currentText() if kind == "run" else None
        name = _LAYOUTS[kind, layout][1] if layout else _file_name(kind, run)
        if kind == "qrels" and self._has_base:
            # The usual name is likely that of the base qrels' own file.
            name = f"{'added' if additions else 'extended'}-{name}"
        path = choose_save_path(self, f"Export {kind}", name)
        if path is None:
            raise Cancelled

        def write(progress: object) -> list[str]:
            campaign.export(
                kind, path, assessor=assessor, layout=layout, additions_only=additions, fill_from=fill_from, run=run
            )
            if kind == "topics":
                return campaign.topic_export_caveats(layout)
            if kind != "qrels":
                return campaign.models.waiting() if kind == "pairs" else []
            caveats = campaign.qrels.caveats(assessor, additions_only=additions, fill_from=fill_from)
            return campaign.qrels.layout_caveats(layout) + caveats

        self._page.notice.tell(f"Saved {path}.", *run_task(self, f"Exporting {kind}", write))


def _file_name(kind: ExportKind, run: str | None) -> str:
    return _FILE_NAMES[kind] if run is None else re.sub(r"[^\w.=+-]+", "-", run) + ".run"
