"""`assessor assign`, `reassign`, `pack`, `merge`, `team` and `agreement`."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import CampaignArgument, Output
from assessor.errors import AssessorError
from assessor.model import counted

if TYPE_CHECKING:
    from pandas import DataFrame

    from assessor.campaign.quality.models import ModelReport

commands = Typer()

Format = Annotated[Literal["table", "csv", "json", "markdown", "latex"], Option(help="The table's format.")]


@commands.command()
def assign(
    campaign: CampaignArgument,
    names: Annotated[list[str] | None, Argument(metavar="NAME...", help="Everybody who is to have work.")] = None,
    overlap: Annotated[
        float | None, Option(metavar="SHARE", help="The share of pairs that a second assessor judges too: 0.1.")
    ] = None,
    share: Annotated[
        list[str] | None, Option(metavar="NAME=N", help="Somebody's share of the work, 1 by default; repeatable.")
    ] = None,
    topic: Annotated[list[str] | None, Option(metavar="ID", help="Give just this topic to NAME; repeatable.")] = None,
    second: Annotated[str | None, Option(metavar="NAME", help="With --topic: who judges the overlap.")] = None,
    again: Annotated[bool, Option("--again", help="Also hand out pairs that only other people answered.")] = False,
    clear: Annotated[bool, Option("--clear", help="Let anyone judge the whole pool again.")] = False,
) -> None:
    """Share the unanswered pairs among the named people, by whole topics. Whoever is not named gives theirs up.

    Example: assessor assign news.assessor ana ben cy --overlap 0.1 --share ana=2
    """
    names = names or []
    if clear and (names or share or topic or second or again or overlap is not None):
        raise AssessorError("--clear takes no names and no other options.")
    if topic and (len(names) != 1 or share):
        raise AssessorError("--topic gives topics to one person. Give one name, and no --share.")
    if second and not topic:
        raise AssessorError("--second goes with --topic.")
    shares = dict(map(_parse_share, share or []))
    with open_campaign(campaign) as opened:
        if clear:
            opened.team.clear_assignments()
            tell("Nothing is assigned now, so anyone may judge the whole pool.")
            return
        if topic:
            summary = opened.team.assign_topics(names[0], topic, second=second, overlap=overlap, again=again)
        else:
            summary = opened.team.assign(*names, shares=shares, overlap=overlap, again=again)
    tell(summary, *(["To have those judged again, add --again."] if summary.answered_by_others else []))


def _parse_share(text: str) -> tuple[str, float]:
    name, _, hours = text.rpartition("=")
    try:
        return name, float(hours if name else "")
    except ValueError:
        raise AssessorError(f'"{text}" is not a share. Write it as NAME=HOURS, such as ana=2.') from None


def _parse_names(flag: str, text: str, known: Collection[str]) -> tuple[str, str]:
    """A name may have an equals sign of its own, so the one that ends an assessor's name is preferred."""
    splits = [(text[:place].strip(), text[place + 1 :].strip()) for place, each in enumerate(text) if each == "="]
    if not (splits := [each for each in splits if all(each)]):
        raise AssessorError(f'{flag} takes two names with = between, such as anna=ana, and not "{text}".')
    return next((each for each in splits if each[0] in known), splits[0])


@commands.command()
def reassign(
    campaign: CampaignArgument,
    from_: Annotated[str | None, Option("--from", metavar="NAME", help="Whose pairs move.")] = None,
    to: Annotated[str | None, Option(metavar="NAME", help="Who gets them. By default, the rest of the team.")] = None,
    cannot_judge: Annotated[
        bool, Option("--cannot-judge", help='Move the pairs whose answer is "cannot judge", not the unanswered.')
    ] = False,
    topic: Annotated[str | None, Option(metavar="ID", help="With --cannot-judge: only this topic's.")] = None,
    document: Annotated[str | None, Option(metavar="ID", help="With --cannot-judge: only this document.")] = None,
) -> None:
    """Hand on all that somebody has not answered, or the pairs that somebody cannot judge.

    Example: assessor reassign news.assessor --from cy --to ana
    """
    if not cannot_judge and (topic or document):
        raise AssessorError("--topic and --document go with --cannot-judge. To move a whole topic, use assign --topic.")
    with open_campaign(campaign) as opened, progress_bar() as progress:
        if cannot_judge and to:
            pairs = opened.team.cannot_judge(topic=topic, document=document, assessor=from_)
            if not pairs:
                raise AssessorError('No such "cannot judge" answer waits. `team --show cannot-judge` lists them.')
            opened.team.reassign(pairs, to)
            summary: object = f"{to} gets {counted(len(pairs), 'pair')}, at the desk or in their next packet."
        elif from_ and not cannot_judge:
            summary = opened.team.hand_on(from_, to=to, progress=progress)
        else:
            raise AssessorError("Give --from NAME for somebody's unanswered pairs, or --cannot-judge with --to NAME.")
    tell(summary)


@commands.command()
def pack(
    campaign: CampaignArgument,
    assessor: Annotated[str, Option(metavar="NAME", help="Whose packet it is.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="By default a new file in this folder.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say how large a packet with the corpus will be.")] = False,
) -> None:
    """Write one person's topics, documents and earlier answers as a file to take away.

    Example: assessor pack news.assessor --assessor ana -o ana-1.assessor
    """
    with open_campaign(campaign) as opened:
        if (size := opened.packets.corpus_size()) or dry_run:
            tell(size or "Assessors may not search, so a packet carries only the documents that are to be judged.")
        if dry_run:
            return
        with progress_bar() as progress:
            summary = opened.packets.write(assessor, output or opened.packets.file_name(assessor), progress=progress)
    tell(summary)


@commands.command()
def merge(
    campaign: CampaignArgument,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Packets, or copies of the campaign.")],
) -> None:
    """Take in the answers in returned files, in any order and as often as they come.

    Example: assessor merge news.assessor returned/*.assessor
    """
    with open_campaign(campaign) as opened, progress_bar() as progress:
        summary = opened.packets.merge(*files, progress=progress)
    tell(summary)


@commands.command()
def team(
    campaign: CampaignArgument,
    show: Annotated[
        Literal["assessors", "topics", "grades", "cannot-judge", "notes", "packets"], Option(help="Which table.")
    ] = "assessors",
    rename: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename an assessor; repeatable.")] = None,
    join: Annotated[
        str | None, Option(metavar="NAME=OTHER", help="NAME and OTHER are one person, called OTHER. It is for good.")
    ] = None,
    set_aside: Annotated[list[str] | None, Option(metavar="NAME", help="Stop counting this assessor.")] = None,
    restore: Annotated[list[str] | None, Option(metavar="NAME", help="Count this assessor again.")] = None,
    allow_search: Annotated[bool | None, Option(help="Let assessors search, and grade what they find.")] = None,
    allow_topics: Annotated[bool | None, Option(help="Let assessors write topics.")] = None,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Show each assessor's progress, pace, active hours and grades.

    Example: assessor team news.assessor --show topics
    """
    with open_campaign(campaign) as opened:
        permissions = {"allow_search": allow_search, "allow_topics": allow_topics}
        if changes := {name: allowed for name, allowed in permissions.items() if allowed is not None}:
            opened.configure(**changes)
        settings = opened.settings
        for text in rename or ():
            old, new = _parse_names("--rename", text, [each.name for each in opened.assessors()])
            opened.team.rename(old, new)
            tell(f"{old} is now called {new}.")
        if join:
            tell(opened.team.join(*_parse_names("--join", join, [each.name for each in opened.assessors()])))
        if set_aside:
            opened.team.set_aside(*set_aside)
        if restore:
            opened.team.restore(*restore)
        progress, names = opened.team.progress(), opened.topic_names()
        if show in ("notes", "packets"):
            table = opened.judgments.notes() if show == "notes" else opened.packets.table()
        else:
            table = getattr(progress, show.replace("-", "_"))
    _print([table], format, output, digits=2, names=names)
    tell(progress.summary)
    if changes or settings.allow_search or settings.allow_topics:
        search, topics = ("may" if allowed else "may not" for allowed in (settings.allow_search, settings.allow_topics))
        tell(f"Assessors {search} search, and {topics} write topics.")


@commands.command()
def accounts(
    campaign: CampaignArgument,
    grant: Annotated[str | None, Option(metavar="ROLE", help="Let this database role judge, and no more.")] = None,
    assessor: Annotated[str | None, Option(metavar="NAME", help="With --grant: as whom. By default, ROLE.")] = None,
    revoke: Annotated[list[str] | None, Option(metavar="ROLE", help="Take this role's rights away.")] = None,
) -> None:
    """On a server, list the PostgreSQL roles that have an assessor's rights, or change them.

    Example: assessor accounts postgresql://olga@db/news --grant ana --assessor "Ana Lima"
    """
    if assessor and not grant:
        raise AssessorError("--assessor goes with --grant.")
    with open_campaign(campaign) as opened:
        for role in revoke or []:
            opened.accounts.revoke(role)
        if grant:
            opened.accounts.grant(grant, assessor=assessor or grant)
        table = opened.accounts.table()
    tell("No role has an assessor's rights.") if table.empty else _print([table], "table", None, digits=0)


@commands.command()
def agreement(
    campaign: CampaignArgument,
    assessor: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only these, the truth first; repeatable.")
    ] = None,
    per_topic: Annotated[bool, Option("--per-topic", help="Give the figures of each topic.")] = False,
    confusion: Annotated[bool, Option("--confusion", help="Give the confusion matrices.")] = False,
    models: Annotated[
        bool, Option("--models", help="Compare each model with people; with --assessor, that model in detail.")
    ] = False,
    measure: Annotated[str | None, Option("--measure", "-m", help="Ranks the runs, for Kendall's tau.")] = None,
    level: Annotated[int | None, Option(help="The lowest grade that counts as relevant.")] = None,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Measure how far the assessors agree on the pairs that several have graded.

    Example: assessor agreement news.assessor --format csv
    """
    if per_topic and confusion:
        raise AssessorError("--per-topic and --confusion do not go together. Give one of them.")
    if models and (per_topic or confusion or len(assessor or ()) > 1):
        raise AssessorError("--models takes one --assessor at most, and neither --per-topic nor --confusion.")
    with open_campaign(campaign) as opened:
        if models:
            _print_models(opened.agreement.models(level=level, measure=measure), assessor, format, output)
            return
        report = opened.agreement.report(assessors=assessor or None, level=level, measure=measure)
        for_reading, names = format == "table", opened.topic_names()
        if confusion:
            matrices = [report.confusion(two.first, two.second) for two in report.overall.between]
            tables = matrices if for_reading else [report.confusion_counts()]
        elif for_reading and not per_topic:
            tables = [report.between()] if report.overall.between else []
        else:
            tables = [report.table(per_topic=per_topic)]
    _print(tables, format, output, digits=3, after=f"{report.summary}\n" if for_reading else "", names=names)
    tell(*([] if for_reading or report.overall.pairs else [report.summary]), *report.warnings)
    if report.truth and not confusion:
        tell(report.truth)


def _print_models(report: "ModelReport", names: list[str] | None, format: str, output: Path | None) -> None:
    """One model's details are three tables for reading; as data they are its disagreements."""
    if not names:
        tables, note = [report.table()], report.summary
    elif format == "table":
        tables = [report.confusion(names[0]), report.runs(names[0]), report.disagreements(names[0], 10)]
        note = report.runs_note(names[0])
    else:
        tables, note = [report.disagreements(names[0], None)], "The pairs on which it differs from people."
    _print(tables, format, output, digits=3)
    tell(note)


def _print(
    tables: "list[DataFrame]",
    format: str,
    output: Path | None,
    *,
    digits: int,
    after: str = "",
    names: Mapping[str, str] | None = None,
) -> None:
    from assessor.reports.tables import frame_text

    texts = [frame_text(table, format, digits=digits, topic_names=names) for table in tables]
    emit(["\n".join([*texts, after] if after else texts)], output)
