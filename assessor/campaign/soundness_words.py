"""The outcome of each soundness check in a sentence or two, for the window, the command line and the report."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from assessor.model import counted
from assessor.pooling.correlation import kendall_tau
from assessor.quality.reusability import DepthYield, LeftOut
from assessor.quality.stability import RESAMPLES, Stability
from assessor.quality.suggestions import Suggestion


def of_left_out(rows: Sequence[LeftOut]) -> str:
    if not (rows := [row for row in rows if not math.isnan(row.without_group)]):
        return "No run has a score without the grades that only its group brought in."
    change = fmean(row.without_group - row.with_group for row in rows)
    sentences = [
        f"Without the grades that only its group brought in, a run's {rows[0].measure} changes by {change:+.4f} "
        "on average."
    ]
    worst = max(rows, key=lambda row: row.with_group - row.without_group)
    if (loss := worst.with_group - worst.without_group) > 0:
        sentences.append(f"The largest loss is {loss:.4f}, for {worst.run}.")
    fall = max(row.rank_without - row.rank_with for row in rows)
    sentences.append(f"The furthest fall is {counted(fall, 'place')}." if fall > 0 else "No run falls in rank.")
    if not math.isnan(tau := kendall_tau(*np.array([(row.with_group, row.without_group) for row in rows]).T)):
        sentences.append(f"Kendall's tau between the two sets of scores is {tau:.3f}.")
    return " ".join(sentences)


def of_yield(found: DepthYield) -> str:
    depth = len(found.new_pairs)
    first = depth * 4 // 5 + 1
    relevant, graded = int(found.new_relevant[first - 1 :].sum()), int(found.new_judged[first - 1 :].sum())
    ranks = f"Rank {depth:,}" if first == depth else f"Ranks {first:,} to {depth:,}"
    share = f" ({relevant / graded:.0%})" if graded else ""
    return (
        f"Down to depth {depth:,}, the pool has {counted(int(found.new_relevant.sum()), 'relevant pair')}. "
        f"{ranks} brought in {counted(graded, 'graded pair')}, {relevant:,} of them relevant{share}."
    )


def of_stability(found: Stability, measure: str) -> str:
    if math.isnan(found.mean_tau):
        return f"All runs have the same {measure}, so there is no ranking to be stable."
    return (
        f"Over {RESAMPLES:,} resamples of the {found.topics:,} topics, Kendall's tau with the ranking by {measure} "
        f"is {found.mean_tau:.3f} on average, and at least {found.low_tau:.3f} in 95% of them."
    )


def of_suggestions(found: Sequence[Suggestion]) -> str:
    count = Counter(each.action for each in found)
    keep, deepen, drop = count["keep"], count["deepen"], count["drop"]
    return f"Of {counted(len(found), 'topic')}, keep {keep:,}, deepen {deepen:,} and drop {drop:,}."
