"""Two runs side by side: the topics that a change won and lost, and what moved in each."""

import math
from collections.abc import Sequence
from statistics import fmean

from assessor.campaign.results.evaluation import Evaluation, RankedDocument
from assessor.campaign.results.tables import Rows, defined
from assessor.model import counted
from assessor.scoring.correlation import TIE
from assessor.scoring.overlap import rank_biased_overlap
from assessor.stopping import stoppable


def topic_changes(evaluation: Evaluation, run: str, baseline: str, measure: str) -> Rows:
    """The greatest loss first. Topics with no score come last, the most changed first."""
    runs, scores = evaluation.graded[0], evaluation.scores([measure])
    before, after = (scores.run_index(name) for name in (baseline, run))
    values = dict(zip(scores.topics, scores.values[0, [before, after]].T.tolist(), strict=True))
    depth, rows = evaluation.options.max_depth, []
    for place, topic in stoppable(enumerate(runs.topics)):
        if evaluation.options.covers(topic):
            was, now = values.get(topic, (math.nan, math.nan))
            change = 0.0 if abs(now - was) <= TIE else now - was
            overlap = rank_biased_overlap(runs.ranking(before, place)[:depth], runs.ranking(after, place)[:depth])
            rows.append((topic, *map(defined, (was, now, change)), overlap, evaluation.title(topic)))
    rows.sort(key=lambda row: (row[3] is None, row[3], row[4]))
    return Rows(("topic", "before", "after", "change", "rbo", "title"), rows)


def changes_note(changes: Rows, run: str, baseline: str, measure: str) -> str:
    moves = [row[3] for row in changes.rows if row[3] is not None]
    sentences = []
    if moves:
        won, lost = sum(move > 0 for move in moves), sum(move < 0 for move in moves)
        sentences.append(
            f"Against {baseline}, {run} wins {counted(won, 'topic')} by {measure}, loses {lost:,} "
            f"and ties {len(moves) - won - lost:,}."
        )
    if changes.rows:
        overlap = fmean(row[4] for row in changes.rows)
        sentences.append(f"The rankings' rank-biased overlap is {overlap:.2f} on average, where 1 is the same order.")
    return " ".join(sentences)


def moves(ranking: Sequence[RankedDocument], other: Sequence[RankedDocument], *, is_baseline: bool) -> list[str]:
    """For each document, in a word or two, how its place differs in the other ranking."""
    places = {each.document: place for place, each in enumerate(other, 1)}
    words = []
    for place, each in enumerate(ranking, 1):
        if (there := places.get(each.document)) is None:
            words.append("gone" if is_baseline else "new")
        else:
            rise = place - there if is_baseline else there - place
            words.append(f"{'↑' if rise > 0 else '↓'} {abs(rise):,}" if rise else "")
    return words
