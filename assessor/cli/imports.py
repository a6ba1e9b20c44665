"""`assessor import`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from assessor.cli.console import open_campaign, progress_bar, read_text, tell, with_progress_bar
from assessor.cli.engines import logging_in
from assessor.cli.options import (
    GRADE_READING,
    PAIR_READING,
    PASSAGE_READING,
    RUN_READING,
    CampaignArgument,
    Replace,
    reading,
)
from assessor.cli.rewording import MeaningChanged, ask_meaning, asking_meaning, can_ask
from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions
from assessor.model import storable

if TYPE_CHECKING:
    from assessor.campaign.collection.importing import ImportSummary

commands = Typer(help="Bring files into a campaign, all or nothing.", no_args_is_help=True)

Sources = Annotated[list[str], Argument(metavar="PATH...", help="Files or folders, compressed or not.")]
OneSource = Annotated[str, Argument(metavar="FILE")]


@commands.command()
@reading("id_column", "title_column", "text_columns", "replace_prefix", "number_by_position", "merge_repeats")
def topics(
    campaign: CampaignArgument,
    sources: Sources,
    show_fields: Annotated[
        list[str] | None,
        Option("--show-fields", metavar="NAME", help='Another field that assessors see; repeatable. "" for none.'),
    ] = None,
    replace: Replace = False,
    meaning_changed: MeaningChanged = None,
    *,
    options: ReadOptions,
) -> None:
    """Import topics.

    Example: assessor import topics news.assessor topics.401-450.txt
    """
    with open_campaign(campaign) as opened:
        add = partial(opened.topics.add, *sources, show_fields=show_fields, options=options)
        _report(asking_meaning(add, replace, meaning_changed))


@commands.command()
@reading("id_column", "title_column", "text_columns", "skip_broken", *PASSAGE_READING)
def documents(
    campaign: CampaignArgument,
    sources: Annotated[list[str] | None, Argument(metavar="PATH...", help="Files or folders, or irds:NAME.")] = None,
    pooled_only: Annotated[bool, Option("--pooled-only", help="Keep only the pooled documents.")] = False,
    missing: Annotated[bool, Option("--missing", help="With no PATH: fetch from the corpus or engine.")] = False,
    replace: Replace = False,
    meaning_changed: MeaningChanged = None,
    *,
    options: ReadOptions,
) -> None:
    """Import documents.

    With no PATH, --parent-field or --parent-pattern makes passages of the documents that are here already.

    Example: assessor import documents news.assessor corpus.jsonl.gz --pooled-only
    """
    parents = {name: getattr(options, name) for name in ("parent_field", "parent_pattern", "position_field")}
    if any(parents.values()) and options == ReadOptions(**parents) and not (sources or missing or pooled_only):
        with open_campaign(campaign) as opened:
            tell(*opened.documents.find_parents(**parents))
        return
    if missing == bool(sources):
        raise AssessorError("Give either the documents' files, or --missing to read the remembered corpus again.")
    if missing and options != ReadOptions():
        raise AssessorError("--missing reads as before. For other options, import the corpus again with --pooled-only.")
    with open_campaign(campaign) as opened:
        if sources:
            add = partial(opened.documents.add, *sources, pooled_only=pooled_only, options=options)
            summary = asking_meaning(with_progress_bar(add), replace, meaning_changed)
        else:
            summary = logging_in(lambda login, progress: opened.documents.fetch_missing(**login, progress=progress))
    _report(summary)


@commands.command()
@reading(*PAIR_READING, *RUN_READING)
def runs(
    campaign: CampaignArgument,
    sources: Sources,
    groups: Annotated[Path | None, Option(metavar="FILE", help="A table of runs and their groups.")] = None,
    name: Annotated[str | None, Option(help="For one run: a name other than its file's.")] = None,
    replace: Replace = False,
    *,
    options: ReadOptions,
) -> None:
    """Import runs.

    Example: assessor import runs news.assessor runs/ --groups groups.tsv
    """
    with open_campaign(campaign) as opened, progress_bar() as progress:
        summary = opened.runs.add(
            *sources, groups=groups, name=name, replace=replace, options=options, progress=progress
        )
    _report(summary)


@commands.command()
def groups(
    campaign: CampaignArgument,
    source: OneSource,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The file's encoding, if not UTF-8.")] = None,
) -> None:
    """Import a table with the columns run, group and, if you like, type and description. It holds for later runs too.

    Example: assessor import groups news.assessor groups.tsv
    """
    with open_campaign(campaign) as opened:
        _report(opened.runs.add_groups(source, options=ReadOptions(encoding=encoding)))


@commands.command()
@reading(*PAIR_READING, *GRADE_READING, "rater_columns")
def qrels(
    campaign: CampaignArgument,
    source: OneSource,
    assessor: Annotated[
        str | None, Option(metavar="NAME", help="Whose grades these are. Without it, each rater's of the table.")
    ] = None,
    add_topics: Annotated[bool, Option("--add-topics", help="Make a topic of each query that is none yet.")] = False,
    model: Annotated[bool, Option("--model", help="A model's grades: they count only when asked for.")] = False,
    base: Annotated[bool, Option("--base", help="An existing collection's: these pairs are not judged again.")] = False,
    replace: Replace = False,
    *,
    options: ReadOptions,
) -> None:
    """Import qrels as one assessor's judgments, or as those of each rater in a table.

    With --model and no --assessor, each file of a folder is a model of its own, named after the file.

    Example: assessor import qrels news.assessor qrels.txt --assessor NIST --base
    """
    with open_campaign(campaign) as opened, progress_bar() as progress:
        summary = opened.qrels.add(
            source,
            assessor=assessor,
            model=model,
            base=base,
            add_topics=add_topics,
            replace=replace,
            options=options,
            progress=progress,
        )
    _report(summary)


@commands.command()
@reading(*PAIR_READING)
def pool(campaign: CampaignArgument, source: OneSource, *, options: ReadOptions) -> None:
    """Pool a list of topic and document pairs.

    Example: assessor import pool news.assessor pairs.txt
    """
    with open_campaign(campaign) as opened:
        _report(opened.pool.add_pairs(source, options=options))


@commands.command()
@reading("topic_column", "replace_prefix")
def times(
    campaign: CampaignArgument,
    source: OneSource,
    run: Annotated[str | None, Option(metavar="NAME", help="Whose times these are, if no column says.")] = None,
    replace: Replace = False,
    *,
    options: ReadOptions,
) -> None:
    """Import the runs' response times, from a table with the columns run, topic and milliseconds.

    Example: assessor import times news.assessor times.csv
    """
    with open_campaign(campaign) as opened:
        _report(opened.runs.add_times(source, run=run, replace=replace, options=options))


@commands.command()
def guidelines(
    campaign: CampaignArgument,
    source: Annotated[Path, Argument(metavar="FILE", help="Plain text or Markdown.")],
    meaning_changed: MeaningChanged = None,
) -> None:
    """Set the guidelines, in place of any that there are.

    Example: assessor import guidelines news.assessor guidelines.md --same-meaning
    """
    text = storable(read_text(source, "the guidelines").strip())
    with open_campaign(campaign) as opened:
        if meaning_changed is None and can_ask() and (concern := opened.guidelines_concern(text)).asks_meaning:
            meaning_changed = ask_meaning(concern.consequence)
        tell("The guidelines are saved.", *opened.configure(guidelines=text, meaning_changed=meaning_changed))


def _report(summary: "ImportSummary") -> None:
    tell(summary, *summary.notes)
