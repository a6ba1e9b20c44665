"""A model grades the pool, people check a sample, and the forecast says what they would have found."""

import csv
import zlib
from dataclasses import replace

import pytest

from assessor import Campaign
from assessor.errors import AssessorError
from assessor.forecast.forecast import forecast
from assessor.model import Document
from assessor.scoring.measures import parse_measure
from tests.building import write_qrels
from tests.checking import judge_pool, model_judged

only_file = pytest.mark.engines("file")


def test_a_sample_comes_from_the_pairs_for_models_and_its_chances_are_kept(campaign, tmp_path):
    model_judged(campaign, tmp_path)
    for_models = campaign.status().models_only
    preview = campaign.pool.add_by_strategy("check", 5, with_model="robot", dry_run=True)
    assert campaign.pool.add_by_strategy("check", 5, with_model="robot").new_pairs == preview.new_pairs == 30
    assert (campaign.status().pooled, campaign.status().models_only) == (30, for_models - 30)
    first = campaign.pool.chances()
    assert sorted(zip(first.topic, first.document, strict=True)) == sorted(campaign.pool.pairs())
    assert 0 < first.chance.min() < first.chance.max() <= 1
    campaign.pool.add_by_strategy("check", 2, topics=["1"])
    assert campaign.pool.chances().query("round == 3").topic.tolist() == ["1", "1"]
    with Campaign.open(campaign.copy_to(tmp_path / "copy.assessor")) as copy:
        copy.pool.withdraw_last_round()
        assert copy.pool.chances().equals(first)


@only_file
def test_the_forecast_is_of_peoples_grades_for_the_whole_pool(campaign, tmp_path):
    truth = model_judged(campaign, tmp_path)
    for _ in range(2):
        campaign.pool.add_by_strategy("check", 4, with_model="robot")
        judge_pool(campaign, truth, tmp_path)
    by_model = campaign.results.table(["P@10"], assessor="robot").set_index("run").value
    found = campaign.results.forecast(["P@10"], with_model="robot").set_index("run")
    differences = campaign.results.forecast_differences(["P@10"], baseline="run3", with_model="robot").set_index("run")
    campaign.pool.add_depth(10)
    judge_pool(campaign, truth, tmp_path)
    final = campaign.results.table(["P@10"]).set_index("run").value[found.index]
    assert final.between(found.low, found.high).all()
    assert (found.forecast - final).abs().mean() < (by_model - final).abs().mean() / 2
    apart = (found.forecast - found.forecast["run3"])[differences.index]
    assert differences.difference.tolist() == pytest.approx(apart.tolist())
    # One sample is one trial, in which a 95% interval may miss. benchmarks/replay.py counts how often.
    assert (final - final["run3"])[differences.index].between(differences.low, differences.high).sum() >= 2
    assert ((differences.more_pairs == 0) == (differences.low * differences.high > 0)).all()


@only_file
def test_with_no_pairs_for_models_the_sample_stands_for_the_runs_tops(campaign, tmp_path):
    truth = model_judged(campaign, tmp_path)
    in_top_10 = campaign.status().models_only
    campaign.pool.withdraw_last_round()
    with pytest.raises(AssessorError, match="Say how deep with --depth"):
        campaign.pool.add_by_strategy("check", 8)
    campaign.pool.add_by_strategy("check", 8, depth=10)
    judge_pool(campaign, truth, tmp_path)
    assert campaign.results.evaluation().unasked_pairs == in_top_10 - 48
    found = campaign.results.forecast(["P@10"])
    assert (found.low < found.high).all()


@only_file
def test_base_qrels_alone_give_estimates_without_intervals(campaign, tmp_path):
    truth = model_judged(campaign, tmp_path)
    base = {topic: dict(list(grades.items())[::2]) for topic, grades in truth.items()}
    campaign.qrels.add(write_qrels(tmp_path / "base", base), assessor="NIST", base=True)
    found = campaign.results.forecast()
    assert (found.forecast.notna().all(), found.low.isna().all()) == (True, True)


@only_file
def test_the_commands(cli, campaign, location, tmp_path):
    truth = model_judged(campaign, tmp_path)
    assert "pool --strategy check" in cli("evaluate", location, "--forecast", "--with-model", "robot").err
    assert (
        "added 48 new pairs" in cli("pool", location, "--strategy", "check", "--budget", 8, "--with-model", "robot").err
    )
    judge_pool(campaign, truth, tmp_path)
    assert "only a sample" in cli("evaluate", location).err
    options = location, "--forecast", "--with-model", "robot", "--format", "csv"
    printed = cli("evaluate", *options)
    assert printed.out.startswith("run,measure,forecast,low,high\n")
    assert "learnt from the 48 pairs with both grades" in printed.err
    assert len(list(csv.DictReader(cli("compare", *options).out.splitlines()))) == 6
    for arguments, message in [
        ("evaluate --with-model robot", "goes with --forecast"),
        ("evaluate --forecast --with-model ana", "ana is not a model"),
        ("compare --forecast --baseline best", "no run named"),
        ("compare --forecast --test tukey", "Give it only"),
        ("pool --strategy mtf --budget 1 --with-model robot", "only with --strategy check"),
        ("pool --depth 1 --with-model robot", "only with --strategy check"),
    ]:
        refused = cli(*arguments.split(), location)
        assert (refused.code, message in refused.err) == (1, True), arguments


@only_file
@pytest.mark.parametrize("cause", ["no text", "cannot judge"])
def test_intervals_hold_when_what_people_leave_out_is_never_relevant(cli, campaign, location, tmp_path, cause):
    truth = model_judged(campaign, tmp_path)
    # A document's id is the same in all topics, so it has its text in all or none.
    poor = {d for grades in truth.values() for d in grades if zlib.crc32(d.encode()) % 2}
    truth = {topic: {d: grade * (d not in poor) for d, grade in grades.items()} for topic, grades in truth.items()}
    assert "missing text of 72 pairs" in campaign.pool.add_by_strategy("check", 12).notes[0]
    sample = campaign.pool.pairs()
    campaign.qrels.append({(topic, d): truth[topic][d] for topic, d in sample if d not in poor}, assessor="ana")
    assert "left out" not in cli("evaluate", location, "--forecast").err
    unaware = campaign.results.forecast(["P@10"]).set_index("run")
    readable = {d for grades in truth.values() for d in grades if cause != "no text" or d not in poor}
    campaign.documents.save("test", [Document(d, "", d) for d in readable])
    if cause == "cannot judge":
        desk = campaign.desk("ana")
        for topic, document in sample:
            if document in poor:
                desk.open_topic(topic)
                desk.cannot_judge("Broken", pair=(topic, document))
    assert "would be left out" in cli("evaluate", location, "--forecast").err
    found = campaign.results.forecast(["P@10"]).set_index("run")
    campaign.pool.add_depth(10)
    judge_pool(campaign, truth, tmp_path)
    final = campaign.results.table(["P@10"]).set_index("run").value[found.index]
    assert final.between(found.low, found.high).all()
    assert not final.between(unaware.low, unaware.high).all()


@only_file
def test_topics_that_nobody_has_begun_widen_the_intervals(campaign, tmp_path):
    truth = model_judged(campaign, tmp_path)
    campaign.pool.add_depth(10, topics=["1", "2"])
    judge_pool(campaign, truth, tmp_path)
    evidence = campaign.results.evaluation().evidence()
    assert (evidence.unbegun == evidence.open)[evidence.candidates].all()
    wide, narrow = (
        forecast(each, parse_measure("P@10"), level=1, seed=0) for each in (evidence, replace(evidence, unbegun=None))
    )
    assert (wide.high - wide.low).mean() > 1.1 * (narrow.high - narrow.low).mean()
