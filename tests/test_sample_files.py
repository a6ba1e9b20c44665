import csv
import json
from itertools import combinations

import pytest
import pytrec_eval

from assessor.model import Scale
from scripts.sample_runs import SAMPLE, write_runs


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def ids(name):
    return [json.loads(line)["id"] for line in lines(SAMPLE / name)]


def top(run, depth):
    return {
        (topic, document)
        for topic, scores in run.items()
        for _, document in sorted(((score, document) for document, score in scores.items()), reverse=True)[:depth]
    }


@pytest.fixture(scope="module")
def runs():
    return {path.stem: pytrec_eval.parse_run(lines(path)) for path in (SAMPLE / "runs").glob("*.run")}


@pytest.fixture(scope="module")
def grades():
    qrels = pytrec_eval.parse_qrel(lines(SAMPLE / "model-labelled.qrels"))
    return {(topic, document): grade for topic in qrels for document, grade in qrels[topic].items()}


def test_the_script_reproduces_the_runs(tmp_path):
    write_runs(tmp_path)
    made, kept = ({path.name: lines(path) for path in folder.glob("*.run")} for folder in (tmp_path, SAMPLE / "runs"))
    assert len(made) == 6
    assert made == kept


def test_the_depth_15_pool_is_fully_graded(runs, grades):
    pool = set().union(*(top(run, 15) for run in runs.values()))
    assert len(pool) > 100
    assert pool <= grades.keys()


def test_every_topic_uses_every_grade_on_known_documents(grades):
    documents = ids("documents.jsonl")
    assert len(set(documents)) == len(documents) == 120
    assert {document for _, document in grades} <= set(documents)
    used = {(topic, grade) for (topic, _), grade in grades.items()}
    assert used == {(topic, grade) for topic in ids("topics.jsonl") for grade in Scale.parse("four-point").values}


def test_no_two_runs_have_the_same_top_ten(runs):
    assert all(top(one, 10) != top(other, 10) for one, other in combinations(runs.values(), 2))


def test_every_run_is_in_one_of_three_groups(runs):
    groups = {row["run"]: row["group"] for row in csv.DictReader(lines(SAMPLE / "groups.tsv"), delimiter="\t")}
    assert groups.keys() == runs.keys()
    assert len(set(groups.values())) == 3
