"""Creating a campaign, asking where it stands, and exporting from it."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from assessor.cli.console import emit, open_campaign, tell
from assessor.cli.options import CampaignArgument, FillFrom, GradesOf, Output
from assessor.model import SCALE_PRESETS, counted

if TYPE_CHECKING:
    from assessor.campaign.state.status import Status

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
def status(
    campaign: CampaignArgument,
    depth: Annotated[int | None, Option(min=1, help="Check for ties across this depth; by default the pool's.")] = None,
) -> None:
    """Say where the campaign stands, and what is odd about its runs.

    Example: assessor status news.assessor
    """
    with open_campaign(campaign) as opened:
        settings = opened.settings
        grades = ", ".join(f"{grade.value} {grade.label}" for grade in settings.scale.grades)
        lines = [f"Campaign: {settings.name}", f"Scale: {grades}; relevant from {settings.scale.level}"]
        lines += _status_lines(opened.status())
        lines += opened.topics.caveats()
        if opened.runs.records():
            from assessor.reports.tables import frame_text

            intake = opened.runs.intake(depth)
            lines += ["", frame_text(intake.table), *intake.findings]
    emit(f"{line}\n" for line in lines)


def _status_lines(status: "Status") -> list[str]:
    for_models = (
        f"For models only: {counted(status.models_only, 'pair')}, "
        f"{status.models_only_without_text:,} waiting for their text"
    )
    return [
        f"Topics: {status.topics:,} in use, {status.topics_set_aside:,} set aside, {status.finished_topics:,} finished",
        f"Documents: {status.documents:,}",
        f"Runs: {status.runs:,} from {counted(status.groups, 'group')}",
        f"Pool: {counted(status.pooled, 'pair')}, {status.pooled_graded:,} graded, "
        f"{status.pooled_without_text:,} waiting for their text",
        *([for_models] if status.models_only else []),
        f"Qrels: {counted(status.grades, 'grade')} for {counted(status.graded_topics, 'topic')}",
        f"Assessors: {counted(status.people, 'person', 'people')}, {counted(status.models, 'model')}",
    ]


@commands.command()
def export(
    kind: Annotated[Literal["qrels", "pool", "pairs", "judgments", "topics", "documents", "run"], Argument()],
    campaign: CampaignArgument,
    output: Output = None,
    assessor: GradesOf = None,
    fill_from: FillFrom = None,
    layout: Annotated[
        Literal["trec", "beir", "tsv", "jsonl", "quepid", "workbench", "rank-eval", "ranklib"] | None,
        Option(help="Of topics: jsonl, trec or tsv. Of qrels: trec, beir or, by query text, the others."),
    ] = None,
    additions_only: Annotated[bool, Option("--additions-only", help="Leave out what the base qrels have.")] = False,
    run: Annotated[str | None, Option(metavar="NAME", help="The run to export.")] = None,
) -> None:
    """Write qrels, the pool, its pairs with both texts for an outside judge, judgments, topics, documents or a run.

    Example: assessor export qrels news.assessor -o qrels.txt
    """
    with open_campaign(campaign) as opened:
        emit(
            opened.export_lines(
                kind, assessor=assessor, layout=layout, additions_only=additions_only, fill_from=fill_from, run=run
            ),
            output,
        )
        if kind == "pairs":
            tell(*opened.models.waiting())
        if kind == "topics":
            tell(*opened.topic_export_caveats(layout))
        if kind == "qrels":
            tell(*opened.qrels.layout_caveats(layout))
            tell(*opened.qrels.caveats(assessor, additions_only=additions_only, fill_from=fill_from))
