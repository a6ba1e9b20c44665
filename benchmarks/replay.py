"""How well each strategy, and the forecast, ranks the runs of two finished TREC tracks on part of the budget.

Run it with `python -m benchmarks.replay`. It prints Markdown, and no figure depends on the machine's speed.
"""

import argparse
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from assessor.forecast.forecast import forecast
from assessor.forecast.replay import finished_pool, replay, spend
from assessor.formats.options import ReadOptions
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.readers.runs import read_runs
from assessor.pooling.strategies import STRATEGIES
from assessor.ranking import Grades, RunSet
from assessor.scoring.correlation import kendall_tau
from assessor.scoring.evaluate import evaluate
from assessor.scoring.measures import parse_measure


@dataclass(frozen=True)
class Track:
    name: str
    depth: int
    measure: str
    budgets: tuple[int, ...]
    forecast_budgets: tuple[int, ...]
    live_round: int


TRACKS = (
    Track("robust03", 100, "MAP", (10, 25, 50, 100, 200), (25, 50, 100), live_round=10),
    Track("dl19", 10, "nDCG@10", (6, 12, 17, 29, 44), (6, 17, 29), live_round=5),
)


def load(folder: Path) -> tuple[RunSet, Grades]:
    qrels = read_qrels(folder / "qrels.txt", ReadOptions(), [])
    return RunSet.build(read_runs([folder / "runs"], ReadOptions(), []), sorted(qrels)).graded(qrels)


def curves(track: Track, runs: RunSet, grades: Grades, seeds: range) -> Iterable[list[str]]:
    measure = parse_measure(track.measure)
    for name, strategy in STRATEGIES.items():
        for size in (1, track.live_round) if strategy.adaptive else (1,):
            replays = (
                replay(
                    runs,
                    grades,
                    depth=track.depth,
                    strategy=name,
                    measure=measure,
                    budgets=track.budgets,
                    round_size=size,
                    seed=seed,
                )
                for seed in seeds
            )
            means = np.mean([[(point.tau, point.relevant_found) for point in points] for points in replays], axis=0)
            cells = [f"{tau:.3f} ({found:,.0f})" for tau, found in means]
            yield [strategy.title, str(size) if strategy.adaptive else "any", *cells]


def forecasts(track: Track, runs: RunSet, grades: Grades, seeds: range) -> Iterable[list[str]]:
    measure = parse_measure(track.measure)
    candidates, truth = finished_pool(runs, grades, track.depth)
    final = evaluate(runs, truth, [measure]).overall[0]
    for name in ("depth", "maxmean"):
        figures: dict[int, list[list[float]]] = {budget: [] for budget in track.forecast_budgets}
        for seed in seeds:
            stages = spend(
                runs, truth, track.depth, name, track.forecast_budgets, round_size=track.live_round, seed=seed
            )
            for budget, known in stages:
                ahead = forecast(runs, known, measure, level=1, candidates=candidates, seed=seed)
                per_run = (ahead.low <= final) & (final <= ahead.high), ahead.high - ahead.low, ahead.estimate - final
                figures[budget].append([kendall_tau(ahead.estimate, final), *np.mean(per_run, axis=1)])
        for budget, rows in figures.items():
            tau, covered, width, error = np.mean(rows, axis=0)
            yield [STRATEGIES[name].title, str(budget), f"{tau:.3f}", f"{covered:.0%}", f"{width:.3f}", f"{error:+.3f}"]


def print_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{caption}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(parser.parse_args().seeds)
    data = Path(os.environ.get("ASSESSOR_DATA", Path(__file__).parents[2] / "shared" / "data"))
    for track in TRACKS:
        if not (data / track.name).is_dir():
            parser.error(f"{track.name} is not in {data}. Set ASSESSOR_DATA to the folder that holds it.")
        runs, grades = load(data / track.name)
        per_topic = finished_pool(runs, grades, track.depth)[0].sum() / len(runs.topics)
        print(f"\n### {track.name}, depth {track.depth}, {track.measure}: means over {len(seeds)} seeds")
        print_table(
            f"Kendall's tau (and relevant pairs found) by budget per topic, of {per_topic:.0f} candidates on average:",
            ["Strategy", "Pairs per round", *map(str, track.budgets)],
            curves(track, runs, grades, seeds),
        )
        print_table(
            f"The forecast and its 95% intervals, after rounds of {track.live_round}:",
            ["Strategy", "Budget", "Tau", "Final scores covered", "Mean width", "Mean error"],
            forecasts(track, runs, grades, seeds),
        )


if __name__ == "__main__":
    main()
