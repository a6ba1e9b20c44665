"""Agreement with trec_eval 10.0 on real runs, and with pytrec_eval on random ones."""

import csv
import gzip

import numpy as np
import pytest
import pytrec_eval

from assessor.formats.options import ReadOptions
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.readers.runs import read_runs
from assessor.reports.tables import score_text
from assessor.scoring.measures import parse_measures
from tests.scoring.cases import run_from, scored


@pytest.mark.parametrize(
    ("collection", "files"),
    [("dl19", {"scores.csv.gz": 1, "scores-rel2.csv.gz": 2}), ("robust03", {"scores.csv.gz": 1})],
)
def test_every_line_that_trec_eval_printed_is_printed_alike(data, collection, files):
    folder = data / collection
    qrels = read_qrels(folder / "qrels.txt", ReadOptions(), [])
    runs = list(read_runs([folder / "runs"], ReadOptions(), []))
    for file, level in files.items():
        with gzip.open(folder / "expected" / file, "rt") as lines:
            expected = {}
            for row in csv.DictReader(lines):
                expected.setdefault(row["run"], []).append((row["measure"], row["topic"], row["value"]))
        names = sorted({name for name, _, _ in expected[runs[0].name]})
        text = score_text(scored(qrels, runs, names, level=level), "trec", per_topic=True)
        printed = [tuple(line.split()) for line in text.splitlines()]
        assert [name for key, _, name in printed if key == "runid"] == [run.name for run in runs]
        assert len(runs) == len(expected)
        assert [line for line in printed if line[0] != "runid"] == [line for run in runs for line in expected[run.name]]


def random_case(seed):
    """Ties, negative grades, unjudged documents and missing topics, with scores that float32 holds exactly."""
    random = np.random.default_rng(seed)
    documents = [f"{prefix}{number}" for prefix in ("d", "D", "é") for number in range(14)]

    def some(lowest, highest):
        chosen = random.choice(documents, random.integers(1, len(documents)), replace=False).tolist()
        return dict(zip(chosen, random.integers(lowest, highest, len(chosen)).tolist(), strict=True))

    # pytrec_eval can crash on a topic that has only negative grades.
    qrels = {str(topic): some(-2, random.integers(1, 5)) | {"d0": int(random.integers(3))} for topic in range(6)}
    topics = random.choice(8, 6, replace=False)
    return qrels, {str(topic): {name: score / 4 for name, score in some(-6, 6).items()} for topic in topics}


# pytrec_eval rounds recall levels the old way, which agrees only at 0 and 1.
REFERENCE_MEASURES = {
    *("map", "Rprec", "bpref", "infAP", "recip_rank", "ndcg", "set_P", "set_recall", "set_F"),
    *("num_ret", "num_rel_ret", "num_nonrel_judged_ret", "iprec_at_recall.0.00,1.00"),
    *(f"{name}.1,3,10,50" for name in ("P", "recall", "map_cut", "ndcg_cut", "success")),
}


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("judged_only", [False, True])
def test_random_runs_score_as_in_pytrec_eval(level, judged_only):
    names = sorted(REFERENCE_MEASURES)
    for seed in range(25):
        qrels, run = random_case(seed)
        reference = pytrec_eval.RelevanceEvaluator(qrels, names, level, judged_only).evaluate(run)
        scores = scored(qrels, [run_from(run)], names, level=level, judged_only=judged_only)
        for topic, values in list(scores.of_run(0, per_topic=True))[:-1]:
            ours = {measure.trec_name: value for measure, value in zip(scores.measures, values, strict=True)}
            theirs = {
                name: np.nan_to_num(value) for name, value in reference.get(topic, dict.fromkeys(ours, 0)).items()
            }
            assert ours == pytest.approx(theirs, abs=1e-9), (seed, topic)


def test_each_measure_alone_scores_as_it_does_among_the_others():
    qrels, run = random_case(0)
    names = ["all_trec", "Judged@3", "Judged", "Bpref@4", "infAP@9", "RBP_resid@5", "P(judged_only=True)@3"]
    together = scored(qrels, [run_from(run)], names)
    for measure, values in zip(parse_measures(names), together.values, strict=True):
        np.testing.assert_array_equal(scored(qrels, [run_from(run)], [measure.name]).values[0], values)
