"""A campaign whose pool a model has graded, and people who check it."""

import numpy as np

from tests.building import write, write_qrels, write_run
from tests.pooling.cases import ids, synthetic


def model_judged(campaign, folder):
    """Four runs on six topics, pooled to depth 10 for a lenient model named robot. Returns what people would say."""
    runs, grades = synthetic(run_count=4, topic_count=6, documents=60, length=10)
    campaign.topics.add(write(folder / "topics.tsv", "".join(f"{topic}\tneed {topic}\n" for topic in runs.topics)))
    for run, name in enumerate(runs.names):
        rankings = {topic: ids(runs, runs.ranking(run, index)) for index, topic in enumerate(runs.topics)}
        campaign.runs.add(write_run(folder / f"{name}.run", rankings))
    campaign.pool.add_depth(10, models_only=True)

    def qrels(relevant):
        parts = {topic: runs.pair_topics == index for index, topic in enumerate(runs.topics)}
        return {t: dict(zip(ids(runs, part), map(int, relevant[part]), strict=True)) for t, part in parts.items()}

    lenient = (grades > 0) | (np.random.default_rng(0).random(len(grades)) < 0.3)
    campaign.qrels.add(write_qrels(folder / "robot.qrels", qrels(lenient)), assessor="robot", model=True)
    return qrels(grades > 0)


def judge_pool(campaign, truth, folder):
    given = {}
    for topic, document in campaign.pool.pairs():
        given.setdefault(topic, {})[document] = truth[topic][document]
    campaign.qrels.add(write_qrels(folder / "ana.qrels", given), assessor="ana", replace=True)
