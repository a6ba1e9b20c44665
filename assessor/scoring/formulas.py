"""The arithmetic of the measures. Each formula gives one value per ranking, which is already cut at the cutoff."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from assessor.errors import AssessorError
from assessor.ranking import Floats, Grades, Ints
from assessor.scoring.join import ANY_GRADE, Hits, Join

RECALL_LEVELS = tuple(tenths / 10 for tenths in range(11))
GMAP_FLOOR = 0.00001
_INFAP_SMOOTHING = 0.00001


@dataclass(frozen=True)
class Setting:
    level: int
    level_is_named: bool
    """Whether the measure's own name gives the level."""
    cutoff: int | None
    parameter: float


Formula = Callable[[Join, Setting], Floats | Ints]
Gain = Callable[[Grades], Floats]
Discount = Callable[[Ints], Floats]


def share(part: Floats | Ints, whole: Floats | Ints, *, undefined: float = 0.0) -> Floats:
    result: Floats = np.divide(part, whole, out=np.full(len(part), undefined), where=whole != 0)
    return result


def topics(join: Join, setting: Setting) -> Ints:
    return np.ones_like(join.retrieved)


def retrieved(join: Join, setting: Setting) -> Ints:
    return relevant_retrieved(join, setting) if setting.level_is_named else join.retrieved


def relevant(join: Join, setting: Setting) -> Ints:
    return join.in_qrels(setting.level)


def relevant_retrieved(join: Join, setting: Setting) -> Ints:
    return join.hits(setting.level).counts


def nonrelevant_retrieved(join: Join, setting: Setting) -> Ints:
    return join.hits(0).counts - relevant_retrieved(join, setting)


def precision(join: Join, setting: Setting) -> Floats:
    found = relevant_retrieved(join, setting)
    return found / setting.cutoff if setting.cutoff else share(found, join.retrieved)


def recall(join: Join, setting: Setting) -> Floats:
    return share(relevant_retrieved(join, setting), relevant(join, setting))


def f_beta(join: Join, setting: Setting) -> Floats:
    p, r, weight = precision(join, setting), recall(join, setting), setting.parameter**2
    return share((weight + 1) * p * r, weight * p + r)


def success(join: Join, setting: Setting) -> Ints:
    return np.minimum(relevant_retrieved(join, setting), 1)


def average_precision(join: Join, setting: Setting) -> Floats:
    hits = join.hits(setting.level)
    return share(hits.total(hits.precisions), relevant(join, setting))


def r_precision(join: Join, setting: Setting) -> Floats:
    hits, known = join.hits(setting.level), relevant(join, setting)
    return share(hits.total(np.where(hits.ranks <= hits.spread(known), 1.0, 0.0)), known)


def reciprocal_rank(join: Join, setting: Setting) -> Floats:
    hits = join.hits(setting.level)
    return hits.total((hits.found == 1) / hits.ranks)


def _interpolated(join: Join, level: int, recall_level: float) -> Floats:
    hits = join.hits(level)
    needed = np.floor(recall_level * join.in_qrels(level) + 0.5).astype(np.int64)
    precisions = np.where(hits.found >= hits.spread(needed), hits.precisions, 0)
    best = np.zeros(len(needed))
    with_hits = np.flatnonzero(hits.counts)
    best[with_hits] = np.maximum.reduceat(precisions, hits.starts[with_hits])
    return best


def interpolated_precision(join: Join, setting: Setting) -> Floats:
    return _interpolated(join, setting.level, setting.parameter)


def eleven_point_average(join: Join, setting: Setting) -> Floats:
    # From the highest level down, which is the order in which trec_eval adds them.
    average: Floats = np.mean([_interpolated(join, setting.level, point) for point in RECALL_LEVELS[::-1]], axis=0)
    return average


def bpref(join: Join, setting: Setting) -> Floats:
    hits, known = join.hits(setting.level), relevant(join, setting)
    nonrelevant_above = join.hits(0).above(hits) - (hits.found - 1)
    limit = hits.spread(np.minimum(known, join.in_qrels(0) - known))
    return share(hits.total(1 - share(np.minimum(nonrelevant_above, limit), limit)), known)


def inferred_average_precision(join: Join, setting: Setting) -> Floats:
    hits = join.hits(setting.level)
    pooled_above, sampled_above = join.hits(ANY_GRADE).above(hits), join.hits(0).above(hits)
    sampled_precision = (hits.found - 1 + _INFAP_SMOOTHING) / (sampled_above + 2 * _INFAP_SMOOTHING)
    return share(hits.total((1 + pooled_above * sampled_precision) / hits.ranks), relevant(join, setting))


def rank_biased_precision(join: Join, setting: Setting) -> Floats:
    persistence = setting.parameter
    hits = join.hits(setting.level if setting.level_is_named else 1)
    weights: Floats = (1 - persistence) * persistence ** (hits.ranks - 1.0)
    if setting.level_is_named:
        return hits.total(weights)
    ideal = join.qrels.ideal
    highest = np.tile(ideal.total((ideal.ranks == 1) * linear_gain(ideal.grades)), len(join.runs.names))
    return share(hits.total(weights * hits.grades), highest)


def rank_biased_residual(join: Join, setting: Setting) -> Floats:
    persistence, judged = setting.parameter, join.hits(0)
    residual = np.maximum(1 - judged.total((1 - persistence) * persistence ** (judged.ranks - 1.0)), 0)
    # trec_eval counts the ranks below the last only when it has met an unjudged document.
    return np.where(judged.counts < join.retrieved, residual, 0)


def expected_reciprocal_rank(join: Join, setting: Setting) -> Floats:
    if (highest := int(join.qrels.grades.max(initial=0))) > setting.parameter:
        raise AssessorError(
            f"ERR takes {setting.parameter:g} as the highest grade, but these go up to {highest}. "
            f"Name the scale's highest, as in ERR(max={highest})@10."
        )
    hits = join.hits(1)
    stops = exponential_gain(hits.grades) / 2**setting.parameter
    reaching, by_place = np.ones(len(stops)), np.argsort(hits.found, kind="stable")
    # All rankings at once: their second hits, then their third, and so on.
    for later in np.split(by_place, np.flatnonzero(np.diff(hits.found[by_place])) + 1)[1:]:
        reaching[later] = reaching[later - 1] * (1 - stops[later - 1])
    return hits.total(reaching * stops / hits.ranks)


def judged_share(join: Join, setting: Setting) -> Floats:
    return share(join.hits(ANY_GRADE).counts, join.retrieved, undefined=np.nan)


def linear_gain(grades: Grades) -> Floats:
    return grades.astype(np.float64)


def exponential_gain(grades: Grades) -> Floats:
    return np.exp2(linear_gain(grades)) - 1


def no_discount(ranks: Ints) -> Floats:
    return np.ones(len(ranks))


def log_discount(ranks: Ints) -> Floats:
    return np.log2(ranks.astype(np.float64) + 1)


def original_discount(ranks: Ints) -> Floats:
    return np.log2(np.maximum(ranks, 2.0))


@dataclass(frozen=True)
class CumulativeGain:
    gain: Gain
    discount: Discount

    def raw(self, join: Join, setting: Setting) -> Floats:
        hits = join.hits(1)
        return hits.total(self._gains(hits))

    def normalized(self, join: Join, setting: Setting) -> Floats:
        ideal = join.qrels.ideal
        best = ideal.total(self._gains(ideal) * (ideal.ranks <= (setting.cutoff or np.inf)))
        return share(self.raw(join, setting), np.tile(best, len(join.runs.names)))

    def _gains(self, hits: Hits) -> Floats:
        discounts = self.discount(np.arange(hits.ranks.max(initial=0) + 1))
        return self.gain(hits.grades) / discounts.take(hits.ranks)
