"""What the window remembers on this computer."""

from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSettings, QStandardPaths

if TYPE_CHECKING:
    from assessor.campaign.overview.facts import Start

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


def stated_start(location: str) -> "Start | None":
    """What the user said that they had, if they created the campaign on this computer."""
    return cast("Start | None", preferences().value(_key(location, "start")) or None)


def remember_start(location: str, start: "Start") -> None:
    preferences().setValue(_key(location, "start"), start)


def read_notes(location: str) -> set[int]:
    return {int(each) for each in str(preferences().value(_key(location, "notes"), "")).split() if each.isdecimal()}


def remember_read_notes(location: str, digests: Iterable[int]) -> None:
    preferences().setValue(_key(location, "notes"), " ".join(map(str, sorted(digests))))


def _key(location: str, name: str) -> str:
    return f"campaigns/{blake2b(location.encode(errors='replace'), digest_size=8).hexdigest()}-{name}"
