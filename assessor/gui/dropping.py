"""What happens to files that are dropped on the window."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from assessor.formats.io.output import is_database

if TYPE_CHECKING:
    from assessor.gui.window import Window


def take_dropped(window: "Window", paths: Sequence[Path]) -> None:
    """An organizer's window imports files and merges packets. Any other opens what is dropped on it."""
    view = window.view
    if view is None or view.desk_only:
        window.open_campaign(str(paths[0]))
        return
    if returned := [path for path in paths if is_database(path)]:
        view.team().merge_files(returned)
    if others := [path for path in paths if path not in returned]:
        from assessor.gui.importing.dialog import import_dropped

        import_dropped(view.organizer_page(), others)
