"""`assessor pictures`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer, confirm

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import CampaignArgument
from assessor.errors import AssessorError

commands = Typer()


@commands.command()
def pictures(
    campaign: CampaignArgument,
    field: Annotated[
        str | None, Option(metavar="NAME", help='Mark this field as the picture: an address or a path. "" for none.')
    ] = None,
    fetch: Annotated[bool, Option("--fetch", help="Fetch the lacking pictures, those that failed too.")] = False,
    hosts: Annotated[
        list[str] | None,
        Option("--host", metavar="NAME", help="Ask only this host; repeatable. By default all listed."),
    ] = None,
    folder: Annotated[Path | None, Option(metavar="PATH", help="Where paths start, if not by the corpus.")] = None,
    unpooled: Annotated[bool, Option("--unpooled", help="Also the pictures of documents outside the pool.")] = False,
) -> None:
    """Say which of the pooled documents' pictures are lacking and which hosts have them, or fetch them.

    Example: assessor pictures shop.assessor --field image_url --fetch
    """
    if (hosts or folder) and not fetch:
        raise AssessorError("--host and --folder say where to fetch from. Add --fetch.")
    with open_campaign(campaign) as opened:
        if field is not None:
            opened.configure(picture_field=field)
            if not field:
                tell("No field is marked as the picture.")
                return
        status = opened.pictures.status(unpooled=unpooled)
        if not (fetch and status.lacking):
            emit([f"{status}\n"])
            if status.lacking:
                tell("Add --fetch to fetch them.")
            return
        if not hosts:
            tell(*status.sources)
            if status.hosts and sys.stdin.isatty() and not confirm("Ask these hosts?", err=True):
                raise Exit(1)
        try:
            with progress_bar() as progress:
                summary = opened.pictures.fetch(
                    hosts or status.hosts, folder=folder, unpooled=unpooled, progress=progress
                )
        except KeyboardInterrupt:
            tell("Stopped. The pictures so far are saved: fetch again for the rest.")
            raise
    tell(summary, *summary.status.notes)
    if hosts and (others := [host for host in summary.status.hosts if host not in map(str.lower, hosts)]):
        tell(f"Not asked: {', '.join(others)}.")
