"""Intervals and significance tests. Topics are the sample, and all tests are paired and two-sided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from assessor.errors import AssessorError
from assessor.model import Progress, counted, no_progress
from assessor.ranking import Floats, Ints
from assessor.scoring.correlation import TIE
from assessor.scoring.evaluate import Scores, additive
from assessor.scoring.formulas import share
from assessor.scoring.measures import Measure
from assessor.stopping import stoppable

TESTS = {
    "t": "Paired t-test with Holm's correction",
    "randomization": "Paired randomization test with Holm's correction",
    "tukey": "Randomized Tukey HSD test",
}
ALPHA = 0.05
DEFAULT_TRIALS = 10_000

_VALUES_PER_BATCH = 1 << 18


@dataclass(frozen=True)
class Comparison:
    """`run` against `other`, which is the baseline if there is one and else the run with the lower score."""

    run: str
    other: str
    mean: float
    other_mean: float
    difference: float
    effect_size: float
    """The mean of the per-topic differences divided by their standard deviation; NaN if they are equal and not 0."""
    wins: int
    ties: int
    losses: int
    p: float
    adjusted_p: float


COMPARISON_COLUMNS = tuple(column.name for column in fields(Comparison))


def intervals(scores: Scores, measure: Measure | str) -> tuple[Floats, Floats]:
    """The low and high end of each run's 95% t interval around its overall value. NaN with fewer than two topics."""
    from scipy.special import stdtrit

    index = scores.measure_index(measure)
    measure, overall = scores.measures[index], scores.overall[index]
    values = additive(measure, scores.values[index])
    topics = np.count_nonzero(~np.isnan(values), axis=1)
    squares = np.nansum((values - share(np.nansum(values, axis=1), topics)[:, None]) ** 2, axis=1)
    error = np.sqrt(share(squares, topics * (topics - 1), undefined=np.nan))
    margin = stdtrit(np.maximum(topics - 1, 1), 1 - ALPHA / 2) * error * (topics if measure.is_count else 1)
    if measure.is_geometric:
        return overall / np.exp(margin), overall * np.exp(margin)
    return overall - margin, overall + margin


def compare(
    scores: Scores,
    measure: Measure | str,
    test: str = "t",
    baseline: str | None = None,
    seed: int = 0,
    trials: int | None = None,
    progress: Progress = no_progress,
) -> list[Comparison]:
    """Test every pair of runs, or every run against the baseline, best runs first."""
    index = scores.measure_index(measure)
    values = additive(scores.measures[index], scores.values[index])
    values = values[:, ~np.isnan(values).any(axis=0)]
    _check(test, trials, *values.shape)
    first, second = _pairs(scores, measure, baseline)
    effect_sizes, totals, *outcomes = _differences(values, first, second)
    # The least summed difference that counts as reaching each pair's observed one.
    least, random = np.abs(totals) - TIE * np.abs(values).sum(axis=1).max(), np.random.default_rng(seed % 2**64)
    if test == "t":
        p = _t_test(effect_sizes, values.shape[1])
    elif test == "randomization":
        p = _randomization_test(values, first, second, least, trials or trials_needed(len(first)), random, progress)
    else:
        p = _tukey_test(values, least, trials or DEFAULT_TRIALS, random, progress)
    overall = scores.overall[index]
    columns = (
        *(overall[first], overall[second], overall[first] - overall[second], effect_sizes),
        *outcomes,
        *(p, p if test == "tukey" else holm(p)),
    )
    rows = zip(first.tolist(), second.tolist(), *(column.tolist() for column in columns), strict=True)
    return [Comparison(scores.runs[run], scores.runs[other], *figures) for run, other, *figures in stoppable(rows)]


def trials_needed(pairs: int) -> int:
    """Enough randomization trials for the smallest possible p to be well under 0.05 after Holm's correction."""
    return max(DEFAULT_TRIALS, round(2 * pairs / ALPHA))


def trials_note(comparisons: Sequence[Comparison], test: str, trials: int | None) -> str | None:
    """A warning for a number of trials with which no pair could be significant."""
    if test != "randomization" or trials is None or len(comparisons) / (trials + 1) < ALPHA:
        return None
    return (
        f"With {counted(trials, 'trial')} for {counted(len(comparisons), 'comparison')}, no adjusted p can fall "
        f"below {ALPHA}. Use {trials_needed(len(comparisons)):,} trials, or the Tukey test."
    )


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def _check(test: str, trials: int | None, runs: int, topics: int) -> None:
    if test not in TESTS:
        raise AssessorError(f'"{test}" is not a test. Use one of {", ".join(TESTS)}.')
    if trials is not None and trials < 1:
        raise AssessorError(f"The number of trials must be 1 or more, not {trials}.")
    if runs < 2 or topics < 2:
        raise AssessorError(
            "A comparison needs two or more runs, and two or more topics with a score for each of them. "
            f"This one has {counted(runs, 'run')} and {counted(topics, 'topic')}."
        )


def _pairs(scores: Scores, measure: Measure | str, baseline: str | None) -> tuple[Ints, Ints]:
    order = scores.best_first(measure)
    if baseline is None:
        first, second = np.array(order)[np.array(np.triu_indices(len(order), 1))]
        return first, second
    order.remove(scores.run_index(baseline))
    return np.array(order), np.full(len(order), scores.run_index(baseline))


def _differences(values: Floats, first: Ints, second: Ints) -> list[Floats]:
    """For each pair of runs: the effect size, the summed difference, and the topics won, tied and lost."""
    noise, parts = TIE * float(np.abs(values).max()), []
    size = max(_VALUES_PER_BATCH // values.shape[1], 1)
    for start in stoppable(range(0, len(first), size)):
        differences = values[first[start : start + size]] - values[second[start : start + size]]
        differences[np.abs(differences) <= noise] = 0
        outcomes = (np.count_nonzero(each, axis=1) for each in (differences > 0, differences == 0, differences < 0))
        parts.append((_effect_sizes(differences, noise), differences.sum(axis=1), *outcomes))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _effect_sizes(differences: Floats, noise: float) -> Floats:
    deviations = differences.std(axis=1, ddof=1)
    sizes = share(differences.mean(axis=1), np.where(deviations > noise, deviations, 0), undefined=np.nan)
    return np.where(differences.any(axis=1), sizes, 0)


def _t_test(effect_sizes: Floats, topics: int) -> Floats:
    # scipy.stats takes several times longer to import than the distribution that it would use.
    from scipy.special import stdtr

    # The same gap on every topic has no variance and no t, and is as sure as can be.
    p: Floats = np.nan_to_num(2 * stdtr(topics - 1, -np.abs(effect_sizes) * np.sqrt(topics)))
    return p


def _batches(trials: int, values_per_trial: int, progress: Progress) -> Iterator[range]:
    size = max(_VALUES_PER_BATCH // values_per_trial, 1)
    for start in range(0, trials, size):
        progress("Testing significance", start / trials)
        yield range(start, min(start + size, trials))


def _randomization_test(
    values: Floats,
    first: Ints,
    second: Ints,
    least: Floats,
    trials: int,
    random: np.random.Generator,
    progress: Progress,
) -> Floats:
    """All pairs share each trial's swaps. SciPy's `permutation_test` would draw and apply them for every pair."""
    topics = values.shape[1]
    exact = 2**topics <= trials
    reached = np.zeros(len(first))
    for batch in _batches(2**topics if exact else trials, max(topics, len(values)), progress):
        if exact:
            swaps = (np.array(batch)[:, None] >> np.arange(topics)) & 1
        else:
            swaps = random.integers(0, 2, (len(batch), topics))
        sums = values @ (1.0 - 2 * swaps).T
        for pairs in stoppable(np.array_split(np.arange(len(first)), -(-len(first) // 16))):
            gaps = sums[first[pairs]] - sums[second[pairs]]
            reached[pairs] += (np.abs(gaps, out=gaps) >= least[pairs, None]).sum(axis=1, dtype=np.int32)
    return reached / 2**topics if exact else (reached + 1) / (trials + 1)


def _tukey_test(values: Floats, least: Floats, trials: int, random: np.random.Generator, progress: Progress) -> Floats:
    """How often shuffling each topic's scores among all runs puts the best and worst as far apart as the pair is."""
    spreads = []
    for batch in _batches(trials, values.size, progress):
        shuffled = np.tile(values.T, (len(batch), 1, 1))
        spreads.append(np.ptp(random.permuted(shuffled, axis=2, out=shuffled).sum(axis=1), axis=1))
    short = np.searchsorted(np.sort(np.concatenate(spreads)), least)
    return (trials - short + 1) / (trials + 1)
