"""Saving a table in the format that the file's suffix stands for."""

from assessor.errors import AssessorError
from assessor.formats.io.output import write_text
from assessor.gui.dialogs import choose_save_path
from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.reports.tables import SUFFIXES, format_of, table_text

_KINDS = "CSV (*.csv);;JSON (*.json);;Markdown (*.md);;LaTeX (*.tex)"


def save_table(page: Page, table: Table) -> None:
    """As it is now filtered and sorted."""
    header, rows, name = table.content.header, table.content.rows, table.accessibleName().lower().replace(" ", "-")
    with page.acting():
        if path := choose_save_path(page, "Save table", f"{name}.csv", _KINDS):
            if path.suffix.lower() not in SUFFIXES:
                raise AssessorError(f"{path.name} was not saved. End the name with one of {', '.join(SUFFIXES)}.")
            write_text(path, [table_text(header, rows, format_of(path))])
            page.notice.tell(f"Saved {path}.")
