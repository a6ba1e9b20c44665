"""`assessor reusability`, `report` and `release`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import CampaignArgument, GradesOf, Output
from assessor.cli.scoring import TableFormat

if TYPE_CHECKING:
    from assessor.campaign.quality.soundness import Check

commands = Typer()

ReportMeasures = Annotated[
    list[str] | None,
    Option(
        "--measure",
        "-m",
        metavar="MEASURE",
        help="In place of the official ones; repeatable. The first ranks the runs.",
    ),
]


@commands.command()
def reusability(
    campaign: CampaignArgument,
    measure: Annotated[
        str | None, Option("--measure", "-m", metavar="MEASURE", help="By default the first official one, or MAP.")
    ] = None,
    check: Annotated[
        Literal["leave-group-out", "new-relevant", "stability", "suggestions"] | None,
        Option(help="Only this check. By default the table format has all four, and the others have the first."),
    ] = None,
    depth: Annotated[int | None, Option(metavar="K", help="Take the pool to be every run's top K.")] = None,
    assessor: GradesOf = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Check that the qrels are fair to unpooled runs, deep enough, and rest on enough topics.

    Example: assessor reusability news.assessor -m MAP --format csv
    """
    from assessor.campaign.quality.soundness import CHECK_TITLES, LEFT_OUT_COLUMNS
    from assessor.reports.tables import format_of, frame_text

    format_name = format or (format_of(output, "table") if output else "table")
    with open_campaign(campaign) as opened:
        with progress_bar() as progress:
            soundness = opened.soundness(measure, depth=depth, assessor=assessor)
            if check is None and format_name == "table":
                checks = soundness.checks(progress=progress).items()
                text, notes = "\n".join(_section(CHECK_TITLES[name], found) for name, found in checks), []
            else:
                found = getattr(soundness, (check or "leave-group-out").replace("-", "_"))()
                table, notes = found.table, [found.summary]
                if check is None and format_name == "csv":
                    # The fixed layout: trec_eval's four decimals, and no ranks.
                    scores = table[["with_group", "without_group"]].map("{:.4f}".format, na_action="ignore")
                    table = table[list(LEFT_OUT_COLUMNS)].assign(**scores)
                text = frame_text(table, format_name)
        emit([text], output)
        tell(*notes, *(opened.qrels.caveats() if assessor is None else ()))


@commands.command()
def report(
    campaign: CampaignArgument,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")],
    measures: ReportMeasures = None,
) -> None:
    """Write one self-contained page with the method, leaderboard, significance, topics, pool, agreement and soundness.

    Example: assessor report news.assessor -o report.html
    """
    with open_campaign(campaign) as opened, progress_bar() as progress:
        draft = opened.release.write_report(output, measures, progress=progress)
    tell(f"Wrote {output}.", *(f"Warning: {warning}" for warning in draft.warnings))


@commands.command()
def release(
    campaign: CampaignArgument,
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.")],
    measures: ReportMeasures = None,
    participants: Annotated[
        bool, Option("--participants", help="Add participants/GROUP/: its runs' scores against the median.")
    ] = False,
) -> None:
    """Write a folder to publish: the report, qrels, topics, scores, how to reproduce them, and checksums.

    Example: assessor release news.assessor -o release-1
    """
    with open_campaign(campaign) as opened, progress_bar() as progress:
        draft = opened.release.write(output, measures, participants=participants, progress=progress)
    tell(f"Wrote release {draft.number} to {output}, with {draft.contents}.", draft.changes_summary)
    if draft.changes:
        tell(f"They are listed in {output / 'changes.csv'}.")
    tell(*(f"Warning: {warning}" for warning in draft.warnings))


def _section(title: str, check: "Check") -> str:
    from assessor.reports.tables import frame_text

    return f"{title}\n\n{check.summary}\n" + ("" if check.table.empty else f"\n{frame_text(check.table)}")
