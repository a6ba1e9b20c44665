"""Choosing where, and so in which format, a table or a chart is saved."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QWidget

from assessor.errors import AssessorError
from assessor.gui.dialogs import choose_save_path

_TABLE_KINDS = {".csv": "CSV", ".json": "JSON", ".md": "Markdown", ".tex": "LaTeX"}
_CHART_KINDS = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}


def choose_table_path(parent: QWidget, name: str) -> Path | None:
    return _choose(parent, "Save table", name, _TABLE_KINDS)


def _choose(parent: QWidget, title: str, name: str, kinds: Mapping[str, str]) -> Path | None:
    filters = ";;".join(f"{kind} (*{suffix})" for suffix, kind in kinds.items())
    path = choose_save_path(parent, title, name + next(iter(kinds)), filters)
    if path and path.suffix.lower() not in kinds:
        raise AssessorError(f"{path.name} was not saved. End the name with one of {', '.join(kinds)}.")
    return path
