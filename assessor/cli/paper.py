"""For a track's overview paper: what the runs are, the official measures, and the tables."""

from typing import Annotated

from typer import Argument, Option, Typer

from assessor.cli.console import emit, open_campaign, tell
from assessor.cli.options import CampaignArgument, Output
from assessor.cli.scoring import TableFormat
from assessor.errors import AssessorError
from assessor.model import counted

commands = Typer()


@commands.command()
def describe(
    campaign: CampaignArgument,
    runs: Annotated[list[str] | None, Argument(metavar="RUN...", help="To list them all, name none.")] = None,
    type: Annotated[str | None, Option(metavar="TEXT", help='Such as manual or baseline; "" for none.')] = None,
    description: Annotated[str | None, Option(metavar="TEXT", help="What the system does.")] = None,
    group: Annotated[str | None, Option(metavar="NAME", help="The team that submitted it.")] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Set runs' type, description or group. With none of those, list them.

    Example: assessor describe news.assessor bm25 --type baseline --description "BM25, k1 0.9, b 0.4"
    """
    from assessor.campaign.state.run_cache import require_run
    from assessor.reports.tables import format_of, table_text

    is_setting = (type, description, group) != (None, None, None)
    if is_setting and not runs:
        raise AssessorError("Name the runs to describe, after the campaign.")
    with open_campaign(campaign) as opened:
        if runs and is_setting:
            if group is not None:
                opened.runs.regroup(*runs, group=group)
            opened.runs.describe(*runs, type=type, description=description)
            tell(f"Described {counted(len(set(runs)), 'run')}.")
            return
        records = opened.runs.records()
    listed = (require_run(records, name) for name in runs or records)
    rows = [(each.name, each.group_name, each.type, each.description) for each in listed]
    format_name = format or (format_of(output, "table") if output else "table")
    emit([table_text(("run", "group", "type", "description"), rows, format_name)], output)


@commands.command()
def measures(
    campaign: CampaignArgument,
    names: Annotated[list[str] | None, Argument(metavar="MEASURE...", help="The first ranks the runs.")] = None,
    clear: Annotated[bool, Option("--clear", help="Have no official measures.")] = False,
) -> None:
    """Set the official measures, which scores, checks, the report and the release start from. With none, list them.

    Example: assessor measures news.assessor nDCG@10 "AP(rel=2)"
    """
    if names and clear:
        raise AssessorError("Give either measures or --clear.")
    with open_campaign(campaign) as opened:
        if names or clear:
            opened.configure(official_measures=names)
        official = opened.settings.official_measures
    emit(f"{name}\n" for name in official)
    if not official:
        tell("This campaign has no official measures.")
