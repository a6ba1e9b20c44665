"""`assessor training`."""

from typing import Annotated

from typer import Option, Typer

from assessor.cli.console import emit, open_campaign, tell
from assessor.cli.options import CampaignArgument
from assessor.errors import AssessorError

commands = Typer()


@commands.command()
def training(
    campaign: CampaignArgument,
    topic: Annotated[str | None, Option(metavar="ID", help="The pair's topic, by its id or title.")] = None,
    document: Annotated[str | None, Option(metavar="ID", help="The pair's document.")] = None,
    explanation: Annotated[str, Option(metavar="TEXT", help="Add the pair, with this reason for its grade.")] = "",
    grade: Annotated[int | None, Option(metavar="N", help="Decide this grade; by default that of the qrels.")] = None,
    remove: Annotated[bool, Option("--remove", help="Take the pair out of the training.")] = False,
) -> None:
    """Pick the pairs that newcomers judge first. With no pair, list them, and say how people did.

    Example: assessor training news.assessor --topic 401 --document FBIS3-10082 --explanation "Not about Germany."
    """
    from assessor.reports.tables import frame_text

    is_change = bool(topic or document or explanation or remove or grade is not None)
    if is_change and not (topic and document and remove != bool(explanation) and not (remove and grade is not None)):
        raise AssessorError("Give --topic and --document, and either --explanation or --remove.")
    with open_campaign(campaign) as opened:
        if topic and document and remove:
            opened.training.remove([(topic, document)])
        elif topic and document:
            opened.training.add(topic, document, explanation, grade=grade)
        results, names = opened.training.results(), opened.topic_names()
    if results.pairs.empty:
        tell("There are no training pairs.")
        return
    tables = [results.pairs] if is_change or results.assessors.empty else [results.pairs, results.assessors]
    emit(["\n".join(frame_text(each.loc[:, (each != "").any()], topic_names=names) for each in tables)])
