import numpy as np
import pytest

from assessor.ranking import UNJUDGED
from assessor.scoring import rescoring
from assessor.scoring.catalogue import CATALOGUE
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import parse_measure
from tests.pooling.cases import run_set

NAMES = [family.example for family in CATALOGUE] + ["P(judged_only=True)@3", "nDCG(judged_only=True)@4", "AP@5"]


@pytest.mark.parametrize(("batch_size", "level"), [(1, 1), (150, 2), (10**6, 1)])
def test_every_measure_equals_scoring_each_set_afresh(monkeypatch, batch_size, level):
    monkeypatch.setattr(rescoring, "_BATCH_SIZE", batch_size)
    random = np.random.default_rng(level)
    rankings = [[" ".join(map(str, random.permutation(20)[: random.integers(16)])) for _ in range(4)] for _ in "xyz"]
    retrieved = run_set(**dict(zip("xyz", map("|".join, rankings), strict=True)))
    runs, _ = retrieved.with_pairs_of({0: ["not retrieved"], 2: ["nor this"]})
    sets = [
        (pairs, random.integers(-1, 4, len(pairs)).astype(np.int16))
        for size in (0, 1, 40, 3, 0, runs.pair_count, 0)
        for pairs in [random.permutation(runs.pair_count)[:size]]
    ]
    grades = np.full((len(sets), runs.pair_count), UNJUDGED, np.int16)
    for row, (pairs, given) in zip(grades, sets, strict=True):
        row[pairs] = given
    for measure in map(parse_measure, NAMES):
        found = rescoring.Rescorer(runs, grades.max(axis=0), measure, level).values(sets)
        for row, (topics, values) in zip(grades, found, strict=True):
            expected = evaluate(runs, row, [measure], ScoreOptions(level))
            assert tuple(runs.topics[topic] for topic in topics) == expected.topics
            assert np.array_equal(values, expected.values[0], equal_nan=True), measure.name
