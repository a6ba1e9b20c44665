import csv
import random

import pytest
import pytrec_eval
from scipy.stats import kendalltau
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from assessor.errors import AssessorError
from tests.building import write_qrels, write_run
from tests.teamwork import fill_topics


def give(campaign, folder, name, grades, **kind):
    campaign.qrels.add(write_qrels(folder / f"{name}.qrels", grades), assessor=name, **kind)
    return grades


def random_grades(campaign, seed, share=1.0):
    chance, grades = random.Random(seed), {}
    for topic, document in campaign.pool.pairs():
        if chance.random() < share:
            grades.setdefault(topic, {})[document] = chance.randrange(4)
    return grades


@pytest.mark.engines("file")
@pytest.mark.parametrize("name", ["pairs", "panel"])
def test_the_figures_expected_for_dl19_are_reproduced(data, campaign, location, cli, name):
    campaign.topics.add(data / "dl19" / "topics.tsv")
    campaign.documents.add(data / "dl19" / "passages.jsonl.gz")
    campaign.pool.add_pairs(data / "dl19" / "expected" / "pool-depth10.txt.gz")
    for file in (data / "dl19" / "assessors" / name).iterdir():
        campaign.qrels.add(file, assessor=file.stem)
    header, *rows = csv.reader(cli("agreement", location, "--format", "csv").out.splitlines())
    titles, *lines = csv.reader((data / "dl19" / "expected" / "agreement.csv").read_text().splitlines())
    expected = [line[1:] for line in lines if line[0] == name]
    assert header == titles[1:]
    assert len(expected) >= 17
    assert [[*row[:3], f"{float(row[3]):.6f}"] for row in rows[: len(expected)]] == expected


def test_confusion_topics_and_tau_match_independent_tools(campaign, tmp_path):
    fill_topics(campaign, tmp_path, [20, 20])
    ana = give(campaign, tmp_path, "ana", random_grades(campaign, 1))
    ben = give(campaign, tmp_path, "ben", random_grades(campaign, 2, share=0.6))
    runs = [{topic: random.Random(n).sample(sorted(ana[topic]), 15) for topic in ana} for n in range(7)]
    campaign.runs.add(*(write_run(tmp_path / f"r{n}.run", run) for n, run in enumerate(runs)))
    shared = {topic: {document: ana[topic][document] for document in ben[topic]} for topic in ben}

    def means(qrels):
        evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"map"}, relevance_level=2)
        scored = ({t: {d: -rank for rank, d in enumerate(run[t])} for t in run} for run in runs)
        return [sum(each["map"] for each in evaluator.evaluate(run).values()) for run in scored]

    report = campaign.agreement.report(level=2)
    assert report.between()["kendall_tau"].item() == pytest.approx(kendalltau(means(shared), means(ben)).statistic)
    one, other = ([grade for topic in ben for grade in grades[topic].values()] for grades in (shared, ben))
    assert report.confusion("ana", "ben").iloc[:, 1:].to_numpy().tolist() == confusion_matrix(one, other).tolist()
    assert report.confusion("ben", "ana").iloc[:, 1:].to_numpy().tolist() == confusion_matrix(other, one).tolist()
    assert list(report.confusion_counts()["pairs"]) == confusion_matrix(one, other).ravel().tolist()
    kappas = [cohen_kappa_score(list(shared[topic].values()), list(ben[topic].values())) for topic in ben]
    assert list(report.topics(("ana", "ben"))["cohen_kappa"]) == pytest.approx(kappas)
    assert list(report.table(per_topic=True).query("statistic == 'cohen_kappa'")["value"]) == pytest.approx(kappas)
    assert list(report.topics()["pairs"]) == [len(ben["1"]), len(ben["2"])]


def test_a_model_is_compared_with_everybody_but_does_not_lower_the_peoples_alpha(campaign, tmp_path):
    fill_topics(campaign, tmp_path, [200])
    grades = give(campaign, tmp_path, "ana", random_grades(campaign, 1))
    give(campaign, tmp_path, "llm", random_grades(campaign, 2), model=True)
    assert campaign.agreement.report().overall.pairs == 200
    give(campaign, tmp_path, "ben", grades)
    report = campaign.agreement.report()
    assert report.between()[["first", "second"]].to_numpy().tolist() == [["ana", "ben"], ["ana", "llm"], ["ben", "llm"]]
    assert report.overall.ordinal_alpha == report.topics()["ordinal_alpha"].item() == 1
    assert "leaving out llm" in report.summary
    assert report.warnings == ["Agreement is near chance between ana and llm, ben and llm."]
    named = campaign.agreement.report(assessors=["ana", "llm"])
    assert "among all is near chance" in named.warnings[0]


def test_what_is_set_aside_does_not_count(small, tmp_path):
    for name in ("ana", "ben"):
        give(small, tmp_path, name, random_grades(small, name))
    small.topics.set_aside("2")
    assert small.agreement.report().overall.pairs == 6
    small.team.set_aside("ben")
    assert small.agreement.table().empty
    assert "No pair has been graded by two" in small.agreement.report().summary
    with pytest.raises(AssessorError, match="level 9"):
        small.agreement.report(level=9)


@pytest.mark.engines("file")
def test_the_truth_is_the_first_named_or_else_base_then_people_then_models(small, tmp_path, location, cli):
    give(small, tmp_path, "human", {"1": {"d0": 1, "d1": 1, "d2": 0}})
    give(small, tmp_path, "GPT", {"1": {"d0": 1, "d1": 0, "d2": 0}}, model=True)
    give(small, tmp_path, "old", {"1": {"d0": 1, "d1": 1, "d2": 1}}, base=True)
    between = small.agreement.report().between()
    assert list(zip(between["first"], between["second"], strict=True)) == [
        ("old", "human"),
        ("old", "GPT"),
        ("human", "GPT"),
    ]
    for truth, other, precision, recall in (("human", "GPT", 1, 0.5), ("GPT", "human", 0.5, 1)):
        printed = cli("agreement", location, "--assessor", truth, "--assessor", other, "--format", "csv")
        values = {row["statistic"]: row["value"] for row in csv.DictReader(printed.out.splitlines())}
        assert (float(values["precision"]), float(values["recall"])) == (precision, recall)
        assert f"those of {other}, with {truth} as the truth" in printed.err
