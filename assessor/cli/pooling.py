"""`assessor pool` and `assessor replay`."""

from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperCommand

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import GRADE_READING, RUN_READING, CampaignArgument, Output, reading
from assessor.cli.scoring import TableFormat, WithModel
from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions

if TYPE_CHECKING:
    from pandas import DataFrame

    from assessor.campaign.pool.pool import Pool

commands = Typer()

OneMeasure = Annotated[str, Option("--measure", "-m", metavar="MEASURE", help="The measure that ranks the runs.")]


class _ListingStrategies(TyperCommand):
    """The strategies need NumPy, so they are loaded only when the help is shown."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from assessor.pooling.strategies import STRATEGIES

        with formatter.section("Strategies"):
            formatter.write_dl([(name, strategy.description) for name, strategy in STRATEGIES.items()])


@commands.command(cls=_ListingStrategies)
def pool(
    campaign: CampaignArgument,
    depth: Annotated[int | None, Option(metavar="K", min=1, help="Pool each run's top K.")] = None,
    hours: Annotated[float | None, Option(metavar="H", help="The deepest pool that leaves H hours to judge.")] = None,
    pairs: Annotated[int | None, Option(metavar="N", help="The deepest pool that leaves N pairs to judge.")] = None,
    pace: Annotated[
        float | None, Option(metavar="SECONDS", help="Allow so long for a judgment; 0 for the team's own pace.")
    ] = None,
    overlap: Annotated[
        float | None, Option(metavar="SHARE", help="Allow for this share being judged twice; assign then uses it.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Pool every document for every topic.")] = False,
    strategy: Annotated[str | None, Option(metavar="NAME", help="Choose pairs by one of those below.")] = None,
    budget: Annotated[int | None, Option(metavar="N", help="How many pairs per topic the strategy adds.")] = None,
    with_model: WithModel = None,
    run: Annotated[list[str] | None, Option(metavar="NAME", help="Only this run; repeatable.")] = None,
    runs_per_group: Annotated[int | None, Option(metavar="N", help="Only each group's first N, by priority.")] = None,
    topic: Annotated[list[str] | None, Option(metavar="ID", help="Only this topic; repeatable.")] = None,
    base_sample: Annotated[
        float | None, Option(metavar="SHARE", help="Judge this share of the pairs with a base grade again, blind.")
    ] = None,
    models_only: Annotated[
        bool, Option("--models-only", help="With --depth: only models judge these pairs, not people.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the cost, and add nothing.")] = False,
    withdraw: Annotated[bool, Option("--withdraw", help="Withdraw the last round. Its judgments stay.")] = False,
) -> None:
    """Add a round to the pool. With no option, list the rounds and the late runs.

    Example: assessor pool news.assessor --depth 100 --runs-per-group 2
    """
    flags = {"--hours": hours, "--pairs": pairs, "--all": everything or None, "--withdraw": withdraw or None}
    flags |= {"--depth": depth} if strategy is None else {"--strategy": 1}
    ways = [flag for flag, value in flags.items() if value is not None]
    narrowed = bool(run or topic) or runs_per_group is not None
    if len(ways) > 1:
        raise AssessorError(f"{ways[0]} and {ways[1]} do not go together. Give one of them.")
    if (strategy is None) != (budget is None):
        raise AssessorError("--strategy and --budget go together. For a budget in all, give --hours or --pairs.")
    if with_model is not None and strategy is None:
        raise AssessorError("--with-model goes only with --strategy check.")
    if narrowed and (everything or withdraw):
        raise AssessorError(f"{ways[0]} cannot be narrowed like this. Give --depth instead.")
    if models_only and ways != ["--depth"]:
        raise AssessorError("--models-only goes with --depth K, and with no other way to pool.")
    if dry_run and (withdraw or base_sample is not None):
        raise AssessorError("--withdraw and --base-sample have no dry run.")
    rate = {name: value for name, value in {"pace": pace, "overlap": overlap}.items() if value is not None}
    if dry_run and rate and (everything or strategy or models_only):
        raise AssessorError("In a dry run, --pace and --overlap go with --depth, --hours or --pairs. Set them first.")
    with open_campaign(campaign) as opened:
        chosen: dict[str, Any] = {"runs": run or None, "runs_per_group": runs_per_group, "topics": topic or None}
        if (hours, pairs) != (None, None):
            depth = opened.pool.plan(**chosen).at(**rate).deepest(hours=hours, pairs=pairs)
            tell(f"The deepest pool that fits has depth {depth}.")
        if rate and not dry_run:
            opened.configure(**rate)
        if base_sample is not None:
            opened.configure(base_sample=base_sample)
            tell(f"{base_sample * 100:.3g}% of the pooled pairs with a base grade are judged again.")
        if withdraw:
            opened.pool.withdraw_last_round()
            tell("Withdrew the last round. Its judgments stay.")
        elif everything:
            tell(opened.pool.add_all(dry_run=dry_run))
        elif strategy is not None and budget is not None:
            with progress_bar() as progress:
                summary = opened.pool.add_by_strategy(
                    strategy, budget, depth=depth, with_model=with_model, dry_run=dry_run, progress=progress, **chosen
                )
            tell(summary, *summary.notes)
        elif models_only and depth is not None:
            with progress_bar() as progress:
                tell(opened.pool.add_depth(depth, models_only=True, dry_run=dry_run, progress=progress, **chosen))
        elif ways or narrowed or dry_run:
            _add_depth(opened.pool, opened.pool.depth if depth is None else depth, chosen, rate, dry_run)
        elif rate:
            tell(opened.pool.rate)
        elif base_sample is None:
            _list_rounds(opened.pool)


@commands.command(cls=_ListingStrategies)
@reading("replace_prefix", *RUN_READING, *GRADE_READING)
def replay(
    qrels: Annotated[str, Argument(metavar="QRELS", help="The finished qrels.")],
    runs: Annotated[list[str], Argument(metavar="RUN...", help="Run files, or folders of them.")],
    depth: Annotated[int, Option(metavar="K", min=1, help="The candidates are the depth-K pool.")],
    budget: Annotated[str, Option(metavar="N,...", help="The budgets per topic to report on.")],
    strategy: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="One of those below; repeatable. By default all, but check only with a model."),
    ] = None,
    measure: OneMeasure = "MAP",
    estimate: Annotated[bool, Option("--estimate", help="Rank the runs by the forecast.")] = False,
    model_grades: Annotated[
        str | None, Option(metavar="FILE", help="A model's grades, for check and the forecast. Implies --estimate.")
    ] = None,
    intervals: Annotated[
        bool, Option("--intervals", help="Add the forecast's error, width and coverage. Implies --estimate.")
    ] = False,
    round_size: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Pairs per topic between two looks at the grades: 1, or doubling for check."),
    ] = None,
    level: Annotated[int, Option("--level", "-l", metavar="N", help="The lowest relevant grade.")] = 1,
    seed: Annotated[int, Option(metavar="N", help="Breaks ties, and fixes what is drawn at random.")] = 0,
    seeds: Annotated[int, Option(metavar="N", min=1, help="Give the means over N seeds, from --seed on.")] = 1,
    format: TableFormat = None,
    output: Output = None,
    *,
    options: ReadOptions,
) -> None:
    """Try strategies against finished qrels: how soon does each rank the runs as the whole pool does?

    Example: assessor replay qrels.txt runs/ --depth 100 --strategy maxmean -m MAP --budget 25,50,100
    """
    from assessor.reports.tables import format_of, table_text
    from assessor.standalone.replay import replay_columns, replay_files

    try:
        budgets = [int(each) for each in budget.split(",")]
    except ValueError:
        raise AssessorError(f'"{budget}" is not a list of budgets. Give whole numbers, as in 25,50,100.') from None
    strategies, notes = ",".join(strategy or ()).replace(",", " ").split(), list[str]()
    with progress_bar() as progress:
        points = replay_files(
            qrels, runs, options, notes, strategies=strategies, measure=measure, progress=progress,
            depth=depth, budgets=budgets, level=level, round_size=round_size, seeds=range(seed, seed + seeds),
            model_grades=model_grades, estimate=estimate or intervals or model_grades is not None,
        )  # fmt: skip
    format_name = format or (format_of(output, "table") if output else "table")
    columns = replay_columns(intervals)
    emit([table_text(columns, map(attrgetter(*columns), points), format_name)], output)
    tell(*notes)


def _add_depth(pool: "Pool", depth: int | None, chosen: dict[str, Any], rate: dict[str, float], dry: bool) -> None:
    if dry:
        plan = pool.plan(**chosen).at(**rate)
        if depth is None:
            _print(plan.table())
            tell(plan.rate, "Add --depth K to see what each group alone contributes at that depth.")
        else:
            _print(plan.table(depth), plan.groups(depth))
            tell(plan.describe(depth), plan.rate)
    elif depth is None:
        raise AssessorError("The pool has no depth yet. Give --depth, --hours or --pairs.")
    else:
        with progress_bar() as progress:
            summary = pool.add_depth(depth, progress=progress, **chosen)
        tell(summary, *([summary.rate] if summary.to_judge else []))


def _list_rounds(pool: "Pool") -> None:
    rounds, late = pool.rounds().drop(columns=["strategy", "depth", "budget"]), pool.late_runs()
    if rounds.empty:
        tell("The pool is empty. See what each depth costs with --dry-run, then give --depth.")
    elif late.empty:
        _print(rounds)
    else:
        _print(rounds, late)
        tell(f"The pool lacks part of these runs' top {pool.depth}. Add one with --run NAME.")


def _print(*tables: "DataFrame") -> None:
    from assessor.reports.tables import frame_text

    emit(["\n".join(frame_text(table, digits=1) for table in tables)])
