"""`assessor reusability`, `report` and `release`."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import CampaignArgument, GradesOf, Output
from assessor.cli.pooling import OneMeasure
from assessor.cli.scoring import TableFormat

if TYPE_CHECKING:
    from assessor.campaign.soundness import Check

commands = Typer()


@commands.command()
def reusability(
    campaign: CampaignArgument,
    measure: OneMeasure = "MAP",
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
    from assessor.campaign.soundness import CHECK_TITLES, LEFT_OUT_COLUMNS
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
                    scores = {name: table[name].map("{:.4f}".format) for name in ("with_group", "without_group")}
                    table = table[list(LEFT_OUT_COLUMNS)].assign(**scores)
                text = frame_text(table, format_name)
        emit([text], output)
        tell(*notes, *(opened.qrels.caveats() if assessor is None else ()))


def _section(title: str, check: "Check") -> str:
    from assessor.reports.tables import frame_text

    return f"{title}\n\n{check.summary}\n" + ("" if check.table.empty else f"\n{frame_text(check.table)}")
