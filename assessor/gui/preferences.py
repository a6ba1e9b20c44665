"""What the window remembers on this computer."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Assessor", "Assessor")


def data_folder() -> Path:
    """For the sample campaign and the log."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "Assessor")


def recent_campaigns() -> list[str]:
    stored = preferences().value("recent", [], list)
    return [str(location) for location in stored] if isinstance(stored, list) else []


def remember_campaign(location: str) -> None:
    """`location` must be a campaign's own, which has no password in it."""
    preferences().setValue("recent", list(dict.fromkeys([location, *recent_campaigns()]))[:MOST_RECENT])
