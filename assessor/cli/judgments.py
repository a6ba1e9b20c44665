"""`assessor judgments`, `requeue` and `adjudicate`."""

from typing import Annotated, Literal

from typer import Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import CampaignArgument, Output
from assessor.errors import AssessorError
from assessor.model import counted

commands = Typer()

Format = Annotated[Literal["table", "csv", "json", "markdown", "latex"], Option(help="The table's format.")]
Topic = Annotated[str | None, Option(metavar="ID", help="Only this topic, by its id or title.")]
Document = Annotated[str | None, Option(metavar="ID", help="Only this document.")]
Assessor = Annotated[str | None, Option(metavar="NAME", help="Only this assessor's.")]
Grade = Annotated[
    str | None, Option(metavar="N", help="Only this grade, or: cannot-judge, later, conflict, sent-back.")
]
Doubt = Annotated[
    Literal["quick", "ranked-high", "near-duplicate", "stale"] | None,
    Option(help="Given in under two seconds; 0 though most runs rank it high; unlike a near-duplicate's grade; stale."),
]
WithNote = Annotated[bool, Option("--with-note", help="Only those with a note.")]


@commands.command()
def judgments(
    campaign: CampaignArgument,
    topic: Topic = None,
    document: Document = None,
    assessor: Assessor = None,
    grade: Grade = None,
    doubt: Doubt = None,
    with_note: WithNote = False,
    format: Format = "table",
    output: Output = None,
) -> None:
    """List the answers that fit every filter, with their notes, evidence and times.

    Example: assessor judgments news.assessor --assessor ana --doubt quick
    """
    from assessor.reports.tables import frame_text

    with open_campaign(campaign) as opened, progress_bar() as progress:
        found = opened.judgments.find(
            topic=topic,
            document=document,
            assessor=assessor,
            grade=grade,
            doubt=doubt,
            with_note=with_note,
            progress=progress,
        )
        table, names = opened.judgments.table(found), opened.topic_names()
    if format == "table":
        table = table.loc[:, (table.notna() & (table != "")).any()]
    if found or format != "table":
        emit([frame_text(table, format, digits=1, topic_names=names)], output)
    tell(f"{counted(len(found), 'answer')}.")


@commands.command()
def requeue(
    campaign: CampaignArgument,
    topic: Topic = None,
    document: Document = None,
    assessor: Assessor = None,
    grade: Grade = None,
    doubt: Doubt = None,
    with_note: WithNote = False,
    reason: Annotated[str, Option(metavar="TEXT", help="Shown to the assessor, with each document.")] = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how many would go back, and to whom.")] = False,
) -> None:
    """Send the answers that fit every filter back to their assessors, to be judged again.

    Example: assessor requeue news.assessor --assessor ana --doubt quick --reason "Please read these to the end."
    """
    if not (topic or document or assessor or grade or doubt or with_note):
        raise AssessorError("Say which answers to send back, as with --topic, --assessor, --grade or --doubt.")
    with open_campaign(campaign) as opened, progress_bar() as progress:
        found = opened.judgments.find(
            topic=topic,
            document=document,
            assessor=assessor,
            grade=grade,
            doubt=doubt,
            with_note=with_note,
            progress=progress,
        )
        summary = opened.judgments.send_back(found, reason, dry_run=dry_run)
    if not found:
        tell("No answer fits these filters.")
    elif not summary.total:
        raise AssessorError(str(summary))
    else:
        tell(summary)


@commands.command()
def adjudicate(
    campaign: CampaignArgument,
    topic: Annotated[str | None, Option(metavar="ID", help="The pair's topic, by its id or title.")] = None,
    document: Annotated[str | None, Option(metavar="ID", help="The pair's document.")] = None,
    grade: Annotated[int | None, Option(metavar="N", help="Decide this grade, which overrides all others.")] = None,
    note: Annotated[str, Option(metavar="TEXT", help="With --grade: a note on the decision.")] = "",
    withdraw: Annotated[bool, Option("--withdraw", help="Take the pair's decision back.")] = False,
    decided: Annotated[bool, Option("--decided", help="List the decided pairs too.")] = False,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Decide any pair's grade under the organizer's own authority. With no pair, list the open disagreements.

    Example: assessor adjudicate news.assessor --topic 401 --document FBIS3-10082 --grade 2
    """
    if topic is None and document is None and grade is None and not (withdraw or note):
        from assessor.reports.tables import frame_text

        with open_campaign(campaign) as opened:
            table = opened.adjudication.table(decided=decided)
            if len(table) or format != "table":
                emit([frame_text(table, format, digits=3, topic_names=opened.topic_names())], output)
            tell(f"{counted(opened.adjudication.open_count(), 'open disagreement')}.")
        return
    if topic is None or document is None or withdraw == (grade is not None):
        raise AssessorError("Give --topic and --document, and either --grade or --withdraw.")
    if decided or output or format != "table" or (withdraw and note):
        raise AssessorError("--note goes with --grade. --decided, --format and --output go with the list.")
    with open_campaign(campaign) as opened:
        before = opened.adjudication.dispute(topic, document)
        if grade is not None:
            opened.adjudication.decide(before, grade, note=note)
        elif before.decision.is_open:
            raise AssessorError(f"{document} has not been decided for topic {topic}, so there is nothing to withdraw.")
        else:
            opened.adjudication.withdraw(before)
        now = opened.adjudication.dispute(topic, document).grade
    was, has = ("no grade" if each is None else f"grade {each}" for each in (before.grade, now))
    tell(f"{document} now has {has} for topic {topic}. It had {was}.")
