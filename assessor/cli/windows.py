"""The commands that open the window."""

from typing import Annotated

from typer import Argument, Option, Typer

from assessor.cli.options import CampaignArgument

commands = Typer()


def show_window(location: str | None = None, assessor: str | None = None, *, sample: bool = False) -> None:
    from assessor.gui.launch import launch

    launch(location, assessor, sample=sample)


@commands.command()
def demo(
    campaign: Annotated[str | None, Argument(help="Where to create it; by default in your user data folder.")] = None,
) -> None:
    """Create the sample campaign and open it.

    Example: assessor demo
    """
    if campaign is not None:
        from pathlib import Path

        from assessor.campaign.sample import ensure_sample

        ensure_sample(Path(campaign))
    show_window(campaign, sample=True)


@commands.command("open")
def open_window(
    campaign: CampaignArgument,
    assessor: Annotated[str | None, Option(metavar="NAME", help="Go straight to this person's next document.")] = None,
) -> None:
    """Open a campaign or a packet in the window.

    Example: assessor open news.assessor --assessor ana
    """
    show_window(campaign, assessor)
