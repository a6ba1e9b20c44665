"""How well each strategy, and the forecast, ranks the runs of finished tracks on part of the budget.

Run it with `python -m benchmarks.replay`. It prints Markdown, and no figure depends on the machine's speed.
"""

import argparse
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from assessor.forecast.evidence import Evidence
from assessor.forecast.forecast import forecast
from assessor.forecast.replay import finished_pool, replay, spend
from assessor.formats.options import ReadOptions
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.readers.runs import read_runs
from assessor.pooling.depth import count_by_topic, depth_pool
from assessor.pooling.strategies import CHECK, STRATEGIES
from assessor.ranking import UNJUDGED, Floats, Grades, RunSet
from assessor.scoring.correlation import TIE, kendall_tau
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import parse_measure

MOST_DIFFERENCES = 200
TOP_2 = "top 2"
JUDGED_BY = (*STRATEGIES, TOP_2)
MODELS = {"GPT-4": "gpt-4-graded", "GPT-4o": "gpt-4o-binary", "Llama 3.2": "llama-3.2-binary"}


@dataclass(frozen=True)
class Track:
    name: str
    depth: int
    measure: str
    budgets: tuple[int, ...]
    """Of the strategies' curves, if the track has those."""
    forecast_budgets: tuple[int, ...]
    live_round: int
    level: int = 1

    def __str__(self) -> str:
        return f"{self.name}, depth {self.depth}, {self.measure}" + f" at level {self.level}" * (self.level > 1)


TRACKS = (
    Track("robust03", 100, "MAP", (10, 25, 50, 100, 200), (25, 50, 100), live_round=10),
    Track("dl19", 10, "nDCG@10", (6, 12, 17, 29, 44), (6, 17, 29), live_round=5),
    Track("dl20", 10, "nDCG@10", (), (6, 17, 29), live_round=5),
    Track("cranfield", 10, "nDCG@10", (), (3, 6, 17), live_round=5),
    # None of the forecast's constants was fitted to these. Keep it so.
    Track("robust03", 20, "nDCG@20", (), (10, 30), live_round=10),
    Track("dl19", 20, "MAP@20", (), (10, 30), live_round=5, level=2),
    Track("dl20", 5, "P@5", (), (5, 15), live_round=5, level=2),
    Track("cranfield", 30, "MAP@30", (), (8, 24), live_round=8),
)


def load(folder: Path) -> tuple[RunSet, Grades]:
    qrels = read_qrels(folder / "qrels.txt", ReadOptions(), [])
    return RunSet.build(read_runs([folder / "runs"], ReadOptions(), []), sorted(qrels)).graded(qrels)


def load_model(folder: Path, name: str, runs: RunSet) -> Grades:
    qrels = read_qrels(folder / "models" / f"{MODELS[name]}.qrels", ReadOptions(), [])
    return runs.graded(qrels)[1][: runs.pair_count]


def simulated_model(runs: RunSet, grades: Grades, depth: int, seed: int) -> Grades:
    """Where no model has graded: people's grades with noise, lenient on some topics and to every fifth run."""
    random, pool = np.random.default_rng(seed), depth_pool(runs, depth)
    gains = np.maximum(grades, 0)
    opinions = gains / gains[pool].std() + random.normal(0, 0.9, len(gains))
    opinions += random.normal(0, 0.4, len(runs.topics))[runs.pair_topics]
    opinions += 0.7 * depth_pool(runs.select(runs.names[::5]), depth)
    model = np.digitize(opinions, np.quantile(opinions[pool], [0.45, 0.7, 0.87]))
    return np.where(pool, model, UNJUDGED).astype(np.int16)


def with_sorted_run(runs: RunSet, model: Grades, seed: int) -> RunSet:
    """With a last run that ranks all that the model graded by its grades, and equal ones at random."""
    graded = model != UNJUDGED
    pairs = np.random.default_rng(seed).permutation(np.flatnonzero(graded)).astype(np.int32)
    pairs = pairs[np.lexsort((-model[pairs], runs.pair_topics[pairs]))]
    offsets = np.append(runs.offsets, runs.offsets[-1] + count_by_topic(runs, graded).cumsum())
    return replace(runs, names=(*runs.names, "sorted"), lines=np.append(runs.lines, pairs), offsets=offsets)


def curves(track: Track, runs: RunSet, grades: Grades, seeds: range) -> Iterable[list[str]]:
    measure = parse_measure(track.measure)
    for name, strategy in STRATEGIES.items():
        for size in () if name == CHECK else (1, track.live_round) if strategy.adaptive else (1,):
            points = replay(
                runs, grades, depth=track.depth, strategy=name, measure=measure, budgets=track.budgets,
                round_size=size, seeds=seeds,
            )  # fmt: skip
            cells = [f"{point.tau:.3f} ({point.relevant_found:,})" for point in points]
            yield [strategy.title, str(size) if strategy.adaptive else "any", *cells]


def forecasts(
    track: Track,
    runs: RunSet,
    grades: Grades,
    model: Grades | None,
    strategy: str,
    budgets: Sequence[int],
    seeds: Sequence[int],
) -> Floats:
    """By budget, means over the seeds: tau, error, width, and the shares of scores, differences and last runs held."""
    measure = parse_measure(track.measure)
    candidates, truth = finished_pool(runs, grades, track.depth)
    final = evaluate(runs, truth, [measure], ScoreOptions(level=track.level)).overall[0]

    def figures(evidence: Evidence, seed: int) -> list[float]:
        ahead = forecast(evidence, measure, level=track.level, seed=seed)
        # A withheld interval counts as one that missed.
        held = (ahead.low - TIE <= final) & (final <= ahead.high + TIE)
        some = np.random.default_rng(seed).permutation(list(combinations(range(len(final)), 2)))[:MOST_DIFFERENCES]
        differences = {(a, b): ahead.difference(a, b) for a, b in some}
        apart = [each.low - TIE <= final[a] - final[b] <= each.high + TIE for (a, b), each in differences.items()]
        means = np.abs(ahead.estimate - final).mean(), np.nanmean(ahead.high - ahead.low), held.mean(), np.mean(apart)
        return [kendall_tau(ahead.estimate, final), *map(float, means), held[-1]]

    def stages(seed: int) -> Iterable[tuple[int, Evidence]]:
        if strategy == TOP_2:
            return [(0, Evidence(runs, np.where(depth_pool(runs, 2), truth, UNJUDGED), candidates, model))]
        size = None if strategy == CHECK else track.live_round
        return spend(
            runs, truth, track.depth, strategy, budgets, level=track.level, model=model, round_size=size, seed=seed
        )

    means: Floats = np.mean([[figures(evidence, seed) for _, evidence in stages(seed)] for seed in seeds], axis=0)
    return means


def with_model(
    track: Track, runs: RunSet, grades: Grades, model: Grades, strategy: str, budgets: Sequence[int], seed: int
) -> Floats:
    return forecasts(track, with_sorted_run(runs, model, seed), grades, model, strategy, budgets, [seed])


def models(track: Track, folder: Path, runs: RunSet, grades: Grades, seeds: range) -> Iterable[list[str]]:
    budgets = track.forecast_budgets[:2]
    for name in (*MODELS, "None"):
        model = load_model(folder, name, runs) if name in MODELS else None
        rows, sorted_held = forecasts(track, runs, grades, model, CHECK, budgets, seeds), [""] * len(budgets)
        if model is not None:
            helped = [with_model(track, runs, grades, model, CHECK, budgets, seed) for seed in seeds]
            sorted_held = [f"{share:.0%}" for share in np.mean(helped, axis=0)[:, 5]]
        for budget, (*means, held, apart, _), last in zip(budgets, rows, sorted_held, strict=True):
            yield [name, str(budget), *(f"{each:.3f}" for each in means), f"{held:.0%}", f"{apart:.0%}", last]


def coverage(track: Track, folder: Path, runs: RunSet, grades: Grades, all_seeds: range, few_seeds: range) -> list[str]:
    """Per strategy, the shares of scores and of differences held at the worst budget, with a model or without."""
    real = load_model(folder, "GPT-4", runs) if (folder / "models").is_dir() else None
    by_seed = [simulated_model(runs, grades, track.depth, seed) if real is None else real for seed in all_seeds]
    budgets, cells, sorted_held, firsts = track.forecast_budgets, [], [], []
    for name in JUDGED_BY:
        # A sample's errors are shared by all runs, so that each seed is hardly more than one trial.
        seeds = all_seeds if name == CHECK else few_seeds
        alone = forecasts(track, runs, grades, None, name, budgets, seeds)
        helped = np.mean(
            [with_model(track, runs, grades, by_seed[seed], name, budgets, seed) for seed in seeds], axis=0
        )
        cells.append(" / ".join(f"{100 * share:.0f}" for share in np.vstack([alone, helped])[:, 3:5].min(axis=0)))
        sorted_held += list(helped[:, 5])
        firsts.append(alone[0])
    tau, _, width, *_ = firsts[0]
    return [
        str(track),
        ", ".join(map(str, budgets)),
        *cells,
        f"{100 * np.mean(sorted_held):.0f}",
        f"{tau:.2f}",
        f"{width:.2f}",
    ]


def print_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{caption}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--coverage-seeds", type=int, default=4, help="for the coverage table, but for check")
    parser.add_argument("--table", action="append", choices=["curves", "models", "coverage"], help="only this one")
    parser.add_argument(
        "--track", action="append", choices=sorted({track.name for track in TRACKS}), help="only this one"
    )
    asked = parser.parse_args()
    seeds, few_seeds, tables = (
        range(asked.seeds),
        range(min(asked.coverage_seeds, asked.seeds)),
        asked.table or ["curves", "models", "coverage"],
    )
    data = Path(os.environ.get("ASSESSOR_DATA", Path(__file__).parents[2] / "shared" / "data"))
    tracks = [track for track in TRACKS if not asked.track or track.name in asked.track]
    if missing := [track.name for track in tracks if not (data / track.name).is_dir()]:
        parser.error(f"{missing[0]} is not in {data}. Set ASSESSOR_DATA to the folder that holds it.")
    loaded = {name: load(data / name) for name in {track.name for track in tracks}}
    for track in (track for track in tracks if track.budgets):
        folder, (runs, grades) = data / track.name, loaded[track.name]
        per_topic = finished_pool(runs, grades, track.depth)[0].sum() / len(runs.topics)
        about = f"{track}, with {per_topic:.0f} candidates per topic, as means over {len(seeds)} seeds"
        if "curves" in tables:
            print_table(
                f"Kendall's tau (and relevant pairs found) by budget per topic. {about}:",
                ["Strategy", "Pairs per round", *map(str, track.budgets)],
                curves(track, runs, grades, seeds),
            )
        if "models" in tables and (folder / "models").is_dir():
            print_table(
                f"The forecast after `check`. {about}:",
                [
                    "Model",
                    "Budget",
                    "Tau",
                    "Mean error",
                    "Mean width",
                    "Scores held",
                    "Differences held",
                    "Sorted run held",
                ],
                models(track, folder, runs, grades, seeds),
            )
    if "coverage" in tables:
        print_table(
            f"Percentages of scores / differences that the intervals held, over {len(few_seeds)} seeds, "
            f"or {len(seeds)} for `check`:",
            ["Track", "Budgets", *JUDGED_BY, "Sorted run", "Tau", "Width"],
            (coverage(track, data / track.name, *loaded[track.name], seeds, few_seeds) for track in tracks),
        )


if __name__ == "__main__":
    main()
