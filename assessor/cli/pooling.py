"""`assessor pool` and `assessor replay`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from assessor.cli.console import emit, open_campaign, progress_bar, tell
from assessor.cli.options import CampaignArgument
from assessor.errors import AssessorError

if TYPE_CHECKING:
    from pandas import DataFrame

    from assessor.campaign.pool import Pool

commands = Typer()

_STRATEGIES = "depth, rbp, mtf or maxmean"


@commands.command()
def pool(
    campaign: CampaignArgument,
    depth: Annotated[int | None, Option(metavar="K", help="Pool each run's top K.")] = None,
    hours: Annotated[float | None, Option(metavar="H", help="The deepest pool that leaves H hours to judge.")] = None,
    pairs: Annotated[int | None, Option(metavar="N", help="The deepest pool that leaves N pairs to judge.")] = None,
    everything: Annotated[bool, Option("--all", help="Pool every document for every topic.")] = False,
    strategy: Annotated[str | None, Option(metavar="NAME", help=f"Choose pairs by {_STRATEGIES}.")] = None,
    budget: Annotated[int | None, Option(metavar="N", help="How many pairs per topic the strategy adds.")] = None,
    run: Annotated[list[str] | None, Option(metavar="NAME", help="Only this run; repeatable.")] = None,
    runs_per_group: Annotated[int | None, Option(metavar="N", help="Only each group's first N, by priority.")] = None,
    topic: Annotated[list[str] | None, Option(metavar="ID", help="Only this topic; repeatable.")] = None,
    base_sample: Annotated[
        float | None, Option(metavar="SHARE", help="Judge this share of the pairs with a base grade again, blind.")
    ] = None,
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
    if (narrowed and (everything or withdraw)) or (topic and (hours, pairs) != (None, None)):
        raise AssessorError(f"{ways[0]} cannot be narrowed like this. Give --depth instead.")
    if dry_run and (withdraw or base_sample is not None):
        raise AssessorError("--withdraw and --base-sample have no dry run.")
    with open_campaign(campaign) as opened:
        if base_sample is not None:
            opened.configure(base_sample=base_sample)
            tell(f"{base_sample * 100:.3g}% of the pooled pairs with a base grade are judged again.")
        chosen: dict[str, Any] = {"runs": run or None, "runs_per_group": runs_per_group}
        if withdraw:
            opened.pool.withdraw_last_round()
            tell("Withdrew the last round. Its judgments stay.")
        elif everything:
            tell(opened.pool.add_all(dry_run=dry_run))
        elif strategy is not None and budget is not None:
            with progress_bar() as progress:
                summary = opened.pool.add_by_strategy(
                    strategy, budget, depth=depth, topics=topic or None, dry_run=dry_run, progress=progress, **chosen
                )
            tell(summary, *summary.notes)
        elif ways or narrowed or dry_run:
            if (hours, pairs) != (None, None):
                depth = opened.pool.plan(**chosen).deepest(hours=hours, pairs=pairs)
                tell(f"The deepest pool that fits has depth {depth}.")
            _add_depth(opened.pool, opened.pool.depth if depth is None else depth, chosen, topic or None, dry_run)
        elif base_sample is None:
            _list_rounds(opened.pool)


def _add_depth(pool: "Pool", depth: int | None, chosen: dict[str, Any], topics: list[str] | None, dry: bool) -> None:
    if depth is None:
        if not dry:
            raise AssessorError("The pool has no depth yet. Give --depth, --hours or --pairs.")
        plan = pool.plan(**chosen)
        _print(plan.table())
        tell(plan.rate)
        return
    with progress_bar() as progress:
        summary = pool.add_depth(depth, topics=topics, dry_run=dry, progress=progress, **chosen)
    if dry and topics is None:
        plan = pool.plan(**chosen)
        _print(plan.table(depth), plan.groups(depth))
    tell(summary, *([summary.rate] if summary.to_judge else []))


def _list_rounds(pool: "Pool") -> None:
    rounds, late = pool.rounds(), pool.late_runs()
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
