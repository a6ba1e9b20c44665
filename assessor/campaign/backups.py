"""Backups of a campaign file: when one is due, which are kept, and restoring one."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from assessor.campaign.campaign import Campaign
from assessor.errors import AssessorError, Damaged
from assessor.model import Progress, no_progress
from assessor.store.addresses import is_url
from assessor.store.recovery import backups as stored
from assessor.store.recovery.backups import Backup, Overtaken, list_backups
from assessor.store.recovery.repairing import Repaired, repair_file
from assessor.store.recovery.restoring import Restored, restore_file

__all__ = [
    "Backup",
    "Overtaken",
    "Repaired",
    "Restored",
    "back_up",
    "back_up_if_due",
    "damage_found",
    "has_backups",
    "list_backups",
    "repair",
    "restore",
]

INTERVAL = timedelta(minutes=5)
BYTES_PER_INTERVAL = 250_000_000
"""A larger file is backed up less often, in proportion."""
BUDGET_BYTES = 2_000_000_000
ALWAYS_KEPT = 2
# The last backup of each of so many moments, hours, days and weeks in which there was one.
_KEPT = {"%Y%m%d%H%M%S%f": 4, "%Y%m%d%H": 4, "%Y%m%d": 7, "%G%V": 4}


def campaign_file(location: str | Path) -> Path:
    if is_url(str(location)):
        raise AssessorError("Only a file has backups. To restore a server's campaign, copy one to an empty database.")
    return Path(location).resolve()


def has_backups(path: Path) -> bool:
    return bool(list_backups(path))


def damage_found(campaign: Campaign) -> Damaged | None:
    """The last that any work on the open campaign came upon."""
    return campaign._context.database.lasting_damage()


def back_up(campaign: Campaign, progress: Progress = no_progress) -> Backup:
    if campaign.path is None:
        raise AssessorError(f"{campaign.location} is on a server. To back it up, copy it to a file.")
    if campaign._context.database.original:
        return stored.back_up(campaign.path, progress, before_upgrade=True)
    backup = stored.back_up(campaign.path, progress)
    if not _thin(campaign.path, backup) and (watch := campaign._context.database.watch):
        watch.take_back_from_backups(every_entry=True)
    return backup


def back_up_if_due(campaign: Campaign, progress: Progress = no_progress, *, closing: bool = False) -> None:
    """If the campaign has changed since a backup that is old enough; when `closing`, since the last.

    Raises `Overtaken` if it had to give way to writing.
    """
    if campaign.path is None or campaign._context.database.original:
        return
    now = datetime.now(UTC)
    last = next((each for each in list_backups(campaign.path) if each.made_at <= now), None)
    if last and not closing and now - last.made_at < INTERVAL * max(1, last.size / BYTES_PER_INTERVAL):
        return
    if last and (last.revision, last.entries) == campaign.version():
        return
    # Closing thins nothing, because it may be for restoring the very backup that would go.
    stored.back_up(campaign.path, progress) if closing else back_up(campaign, progress)


def restore(location: str | Path, backup: Path, progress: Progress = no_progress) -> Restored:
    """Close the campaign first. Its file is kept, and so are the judgments that are newer than the backup."""
    path = campaign_file(location)
    if not backup.is_file() or backup.resolve() == path or path.is_dir():
        raise AssessorError(f"{backup} is no backup of {path}. Choose one from {stored.backup_folder(path)}.")
    return restore_file(path, backup.resolve(), progress)


def repair(location: str | Path, progress: Progress = no_progress) -> Repaired:
    """For a damaged file that has no backup: keep what can be read. Close the campaign first. Its file is kept."""
    return repair_file(campaign_file(location), progress)


def worth_keeping(backups: Sequence[Backup]) -> list[Backup]:
    """Of backups that are given newest first."""
    chosen: set[Backup] = set()
    for period, count in _KEPT.items():
        last_of_period = {each.made_at.strftime(period): each for each in reversed(backups)}
        chosen.update(list(last_of_period.values())[-count:])
    kept = [each for each in backups if each in chosen]
    while len(kept) > ALWAYS_KEPT and sum(each.size for each in kept) > BUDGET_BYTES:
        # The second newest says the least that the others do not.
        del kept[1]
    return kept


def _thin(path: Path, newest: Backup) -> bool:
    """False if a backup had to stay, because it has judgments that the newest lacks."""
    # A wrong clock must not make the newest look old, and an earlier campaign of this name keeps its backups.
    now, campaign_id = datetime.now(UTC), newest.campaign_id
    own = [b for b in list_backups(path) if b.campaign_id == campaign_id and b.made_at <= now and not b.before_upgrade]
    surplus = set(own).difference(worth_keeping(own))
    covered = [backup for backup in surplus if stored.is_covered(backup, by=newest)]
    for backup in covered:
        with suppress(OSError):
            backup.path.unlink()
    return len(covered) == len(surplus)
