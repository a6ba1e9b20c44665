"""For a track's overview paper: what the runs are, the official measures, and the tables."""

from typing import Annotated, Literal

from typer import Argument, Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, table_format, tell
from assessor.cli.options import CampaignArgument, FillFrom, GradesOf, Output
from assessor.cli.scoring import (
    ByParent,
    FinishedOnly,
    JudgedOnly,
    Level,
    MaxDepth,
    ParentPattern,
    TableFormat,
    Topics,
    evaluating,
    score_options,
)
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
    from assessor.reports.tables import table_text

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
    emit([table_text(("run", "group", "type", "description"), rows, table_format(format, output))], output)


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


@commands.command()
def table(
    kind: Annotated[Literal["leaderboard", "significance", "difficulty"], Argument()],
    campaign: CampaignArgument,
    measures: Annotated[
        list[str] | None,
        Option(
            "--measure", "-m", metavar="MEASURE", help="In place of the official ones; repeatable in a leaderboard."
        ),
    ] = None,
    best_per_group: Annotated[bool, Option("--best-per-group", help="Only each group's best run.")] = False,
    best: Annotated[int | None, Option(metavar="N", min=2, help="Only the best N runs; 40 in a matrix.")] = None,
    test: Annotated[Literal["t", "randomization", "tukey"] | None, Option(help="As for compare; t by default.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes the random trials.")] = None,
    trials: Annotated[int | None, Option(metavar="N", help="Random trials; 10,000 or as many more as needed.")] = None,
    format: TableFormat = None,
    output: Output = None,
    assessor: GradesOf = None,
    fill_from: FillFrom = None,
    level: Level = None,
    judged_only: JudgedOnly = False,
    max_depth: MaxDepth = None,
    topics: Topics = None,
    finished_only: FinishedOnly = False,
    by_parent: ByParent = False,
    parent_pattern: ParentPattern = None,
) -> None:
    """Give a table for a paper: the leaderboard, the significance matrix, or each topic's grades and difficulty.

    Example: assessor table leaderboard news.assessor --best-per-group -o groups.tex
    """
    from assessor.campaign.results import paper, tables
    from assessor.reports.latex import paper_latex
    from assessor.reports.tables import table_text

    if kind != "significance" and (test, seed, trials) != (None, None, None):
        raise AssessorError("--test, --seed and --trials are for the significance table.")
    if kind == "difficulty" and (best or best_per_group):
        raise AssessorError("A topic's difficulty is over all runs. Leave out --best and --best-per-group.")
    format_name = table_format(format, output)
    options = score_options(assessor, fill_from, level, judged_only, max_depth, topics, finished_only)
    options |= {"by_parent": by_parent, "parent_pattern": parent_pattern}
    with evaluating(campaign, False, **options) as evaluation:
        scores = evaluation.scores(measures or evaluation.official_measures or [evaluation.main_measure])
        names = [each.name for each in scores.measures]
        if kind != "leaderboard" and measures and len(names) > 1:
            raise AssessorError(f"The {kind} table is of one measure. Give only one.")
        if kind == "leaderboard":
            board = tables.leaderboard(evaluation, scores, names[0], best_per_group=best_per_group)
            rows, note = board._replace(rows=board.rows[:best]), tables.interval_note(names[0])
            rows = rows if format_name in ("csv", "json") else tables.for_reading(rows)
            if len(rows.rows) < len(scores.runs):
                note += (
                    f" This has only {len(rows.rows):,} of the {len(scores.runs):,} runs, with their ranks among all."
                )
        elif kind == "significance":
            with progress_bar() as progress:
                matrix = paper.significance_matrix(
                    evaluation,
                    names[0],
                    test=test or "t",
                    best=best or paper.MATRIX_RUNS,
                    best_per_group=best_per_group,
                    seed=seed or 0,
                    trials=trials,
                    progress=progress,
                )
            rows, note = matrix.table, matrix.note
        else:
            rows, note = paper.difficulty(evaluation, scores, names[0])
        emit([paper_latex(*rows, note, names) if format_name == "latex" else table_text(*rows, format_name)], output)
        tell(note)
