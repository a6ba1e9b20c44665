"""Copying a campaign, backing it up and restoring it."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import CampaignArgument
from assessor.errors import AssessorError, Damaged
from assessor.model import counted

commands = Typer()


@commands.command()
def copy(
    campaign: CampaignArgument,
    destination: Annotated[str, Argument(help="A new file, or the URL of an empty PostgreSQL database.")],
) -> None:
    """Copy a whole campaign between files and servers.

    Example: assessor copy news.assessor postgresql://ana@db.example.org/news
    """
    with open_campaign(campaign) as opened, progress_bar() as progress:
        location = opened.copy_to(destination, progress=progress)
    tell(f"Copied to {location}.")


@commands.command()
def backup(campaign: CampaignArgument) -> None:
    """Make a checked backup of a campaign file now, as the window does by itself, and print its path.

    Example: assessor backup news.assessor
    """
    from assessor.campaign.backups import back_up

    with open_campaign(campaign) as opened, progress_bar() as progress:
        made = back_up(opened, progress)
    emit([f"{made.path}\n"])


@commands.command()
def restore(
    campaign: Annotated[str, Argument(metavar="CAMPAIGN", help="A campaign file, which may be damaged or missing.")],
    source: Annotated[Path | None, Argument(metavar="[BACKUP]", help="By default the newest.")] = None,
    only_list: Annotated[bool, Option("--list", help="List the backups, newest first, and change nothing.")] = False,
    repair: Annotated[bool, Option("--repair", help="Use no backup: keep what can be read in the file.")] = False,
) -> None:
    """Go back to a backup. Newer judgments and the replaced file are kept.

    Example: assessor restore news.assessor
    """
    from assessor.campaign import backups

    if repair:
        if source or only_list:
            raise AssessorError("--repair uses no backup. Give only the campaign with it.")
        with progress_bar() as progress:
            repaired = backups.repair(campaign, progress)
        tell(repaired)
        return
    known = backups.list_backups(backups.campaign_file(campaign))
    if not known and source is None:
        raise AssessorError(f"{campaign} has no backups. The window makes them, and so does `assessor backup`.")
    if only_list:
        emit(f"{b.path}\t{b.made_at.astimezone():%Y-%m-%d %H:%M:%S}\t{counted(b.entries, 'judgment')}\n" for b in known)
        return
    with progress_bar() as progress:
        restored = backups.restore(campaign, source or known[0].path, progress)
    tell(restored)


def way_out(damage: Damaged) -> list[str]:
    """What to type next."""
    from assessor.campaign.backups import list_backups

    path = Path(damage.location)
    if not os.path.isfile(path) or path.parent.suffix == ".backups":  # noqa: PTH113 (Path.is_file may raise)
        return []
    command = f"assessor restore {shlex.quote(str(path))}"
    if known := list_backups(path):
        return [
            f"It has {counted(len(known), 'backup')}, the newest of {known[0].made_at.astimezone():%Y-%m-%d %H:%M}. "
            f"To go back to that and keep the newer judgments: {command}"
        ]
    return [f"It has no backups. If it is a campaign, this keeps what can still be read: {command} --repair"]
