from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessor.arrays import to_strings
from assessor.ranking import UNJUDGED, Run, RunSet
from tests.pooling.cases import run_set
from tests.scoring.cases import run_of

PAIRS = st.tuples(st.sampled_from(["1", "10", "2", "é"]), st.text("aB9é\uff5e\U0001f600", min_size=1, max_size=2))
SCORES = st.sampled_from([-np.inf, -1, -0.0, 0.0, 0.7, 0.70000001, np.inf])


def rankings(runs):
    documents = runs.pair_documents.to_pylist()
    return [" ".join(documents[pair] for pair in runs.lines[start:end]) for start, end in pairwise(runs.offsets)]


@given(st.dictionaries(PAIRS, st.tuples(SCORES, st.integers(0, 3)), max_size=30))
def test_lines_are_ordered_by_score_and_then_by_document_bytes_both_descending(lines):
    topics, documents = (to_strings(pair[column] for pair in lines) for column in (0, 1))
    scores, ranks = (np.array([line[column] for line in lines.values()]) for column in (0, 1))
    run = Run.from_lines("run", "tag", topics, documents, scores.astype(float), ranks.astype(np.int64))

    best_first = sorted(lines, key=lambda pair: (lines[pair][0], pair[1].encode()), reverse=True)
    expected = sorted(best_first, key=lambda pair: pair[0])
    topic_of_lines = np.repeat(run.topics, np.diff(run.offsets)).tolist()
    assert list(zip(topic_of_lines, run.documents.to_pylist(), strict=True)) == expected
    assert run.scores.tolist() == [lines[pair][0] for pair in expected]
    misranked = {
        topic
        for (topic, _), (score, rank) in lines.items()
        for (other_topic, _), (other_score, other_rank) in lines.items()
        if topic == other_topic and score > other_score and rank > other_rank
    }
    assert run.misranked_topics == len(misranked)


def test_a_set_keeps_its_topics_in_their_order_and_numbers_each_pair_once():
    runs = RunSet.build([run_of("a b | a | c", "x"), run_of("b c", "y")], ["2", "9", "1"])
    assert rankings(runs) == ["a", "", "a b", "", "", "b c"]
    assert runs.pair_topics.tolist() == [0, 2, 2, 2]
    assert runs.ranking(0, 2)[1] == runs.ranking(1, 2)[0]


@pytest.mark.parametrize(("runs", "topics"), [([], ["1"]), ([run_of("a")], []), ([], [])])
def test_a_set_may_lack_runs_or_topics(runs, topics):
    graded, grades = RunSet.build(runs, topics).top(5).graded({"1": {"z": 2}})
    assert (rankings(graded), grades.tolist()) == ([], [2] * len(topics))


def test_new_pairs_get_new_numbers_and_old_ones_keep_theirs():
    runs = run_set(x="a b | a")
    assert runs.numbers(1, ["b", "a", "a"]).tolist() == [-1, 2, 2]
    more, by_topic = runs.with_pairs_of({0: ["z", "b", "z", "y"]})
    numbers = by_topic[0]
    assert numbers.tolist() == [3, 1, 3, 4]
    assert more.numbers(0, ["y", "a"]).tolist() == [4, 0]
    assert more.numbers(1, ["y"]).tolist() == [-1]
    assert more.with_pairs_of({0: ["y"]})[0] is more
    assert runs.pair_count == 3


def test_grades_cover_pairs_that_no_run_retrieved():
    runs, grades = run_set(x="a b | a").graded({"1": {"b": 0, "z": -2}, "2": {"z": 3}, "7": {"a": 1}})
    assert list(zip(runs.pair_topics.tolist(), runs.pair_documents.to_pylist(), grades.tolist(), strict=True)) == [
        (0, "a", UNJUDGED),
        (0, "b", 0),
        (1, "a", UNJUDGED),
        (0, "z", -2),
        (1, "z", 3),
    ]


def test_runs_can_be_selected_and_cut_short():
    runs = run_set(x="a b c | d", y="c", z="b a | e d")
    assert rankings(runs.select(["z", "x"])) == ["b a", "e d", "a b c", "d"]
    assert rankings(runs.select([])) == []
    assert rankings(runs.top(1)) == ["a", "d", "c", "", "b", "e"]
