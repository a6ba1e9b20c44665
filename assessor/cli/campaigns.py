"""Creating a campaign, and exporting from it."""

from typing import Annotated, Literal

from typer import Argument, Option, Typer

from assessor.cli.console import emit, open_campaign, tell
from assessor.cli.options import CampaignArgument, GradesOf, Output
from assessor.model import SCALE_PRESETS

commands = Typer()


@commands.command()
def new(
    campaign: CampaignArgument,
    scale: Annotated[str, Option(help=f'{", ".join(SCALE_PRESETS)}, or "0=No,1=Partly,2=Yes".')] = "four-point",
    level: Annotated[int, Option(help="The lowest grade that counts as relevant.")] = 1,
    seed: Annotated[int | None, Option(help="Fixes the judging order and the samples; random by default.")] = None,
) -> None:
    """Create an empty campaign.

    Example: assessor new news.assessor --scale three-point
    """
    from assessor.campaign.campaign import Campaign

    with Campaign.create(campaign, scale=scale, level=level, seed=seed) as created:
        tell(f"Created {created.location}.")


@commands.command()
def export(
    kind: Annotated[Literal["qrels", "pool", "judgments", "topics", "documents"], Argument()],
    campaign: CampaignArgument,
    output: Output = None,
    assessor: GradesOf = None,
    layout: Annotated[Literal["trec", "beir"], Option(help="The layout of qrels.")] = "trec",
    additions_only: Annotated[bool, Option("--additions-only", help="Leave out what the base qrels have.")] = False,
) -> None:
    """Write qrels, the pool, judgments, topics or documents.

    Example: assessor export qrels news.assessor -o qrels.txt
    """
    with open_campaign(campaign) as opened:
        emit(opened.export_lines(kind, assessor=assessor, layout=layout, additions_only=additions_only), output)
