"""In `small`, the run `up` ranks d0 to d9 and `down` the reverse; d0-d2 and d7-d9 are pooled for topics 1 and 2."""

import pytest
from scipy import stats

from assessor import AssessorError
from tests.building import fill_cranfield, read_trec_qrels, write_documents, write_qrels, write_run

POOLED = dict.fromkeys(["d0", "d1", "d2", "d7", "d8", "d9"], 0)
GRADES = {"1": POOLED | {"d0": 1, "d2": 2}, "2": {"d8": 1, "d9": 0}}


@pytest.fixture
def add_grades(campaign, tmp_path):
    def add(grades, assessor="Ann", **kind):
        campaign.qrels.add(write_qrels(tmp_path / "grades.qrels", grades), assessor=assessor, **kind)

    return add


@pytest.fixture
def graded(small, add_grades):
    add_grades(GRADES)
    return small


def mean(campaign, measure="MAP", run="up", **options):
    return campaign.results.table([measure], **options).set_index("run").value[run]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ((1 + 2 / 3) / 2 + 1 / 9) / 2),
        ({"level": 2}, (1 / 3 + 0) / 2),
        ({"max_depth": 2}, (1 / 2 + 0) / 2),
        ({"judged_only": True}, ((1 + 2 / 3) / 2 + 1) / 2),
        ({"topics": ["2"]}, 1 / 9),
        ({"finished_only": True}, (1 + 2 / 3) / 2),
    ],
)
def test_each_option_changes_the_mean_as_it_says(graded, options, expected):
    assert mean(graded, **options) == pytest.approx(expected)


def test_the_default_table_has_the_six_usual_measures(graded):
    assert list(graded.results.table().measure.unique()) == ["P@10", "MAP", "nDCG", "nDCG@10", "R@100", "Judged@10"]


def test_scores_follow_judgments_undo_runs_and_topics(graded, tmp_path):
    assert mean(graded, "P@10") == pytest.approx(0.15)
    desk = graded.desk("Ann")
    desk.grade(3, pair=("2", "d0"))
    assert mean(graded, "P@10") == pytest.approx(0.2)
    desk.undo()
    assert mean(graded, "P@10") == pytest.approx(0.15)
    graded.runs.add(write_run(tmp_path / "up.run", {"1": ["d2"]}), replace=True)
    assert mean(graded, "P@10") == pytest.approx(0.05)
    graded.topics.set_aside("2")
    assert mean(graded, "P@10") == pytest.approx(0.1)


def test_a_models_grades_count_only_by_name(graded, add_grades):
    add_grades({"1": {"d1": 3}}, "robot", model=True)
    assert [mean(graded, "RR", topics=["1"], assessor=name) for name in (None, "robot", None)] == [1, 0.5, 1]
    assert "a model's grades (robot)" in str(graded.results.coverage(assessor="robot"))


def test_coverage_gives_topics_unfinished_depth_and_level(graded):
    assert str(graded.results.coverage()) == (
        "2 topics, 1 unfinished (8 of 12 pooled pairs graded); pool depth 3; relevance level 1."
    )
    assert str(graded.results.coverage(finished_only=True, level=2, max_depth=5, judged_only=True)) == (
        "1 of 2 topics, 0 unfinished; pool depth 3; relevance level 2; rankings cut at 5; judged documents only."
    )


def test_coverage_tells_of_uneven_depths_and_of_a_run_that_is_not_pooled(graded, tmp_path):
    graded.pool.add_depth(4, topics=["1"])
    graded.runs.add(write_run(tmp_path / "late.run", {"1": ["x"], "2": ["y"]}))
    assert "pool depth 3 to 4, varying by run or topic, but not for 1 run (late)" in str(graded.results.coverage())


def test_coverage_tells_when_a_duplicates_grade_moves_the_scores(graded, tmp_path):
    graded.documents.add(write_documents(tmp_path / "twin.jsonl", {"d0": "Text of d8."}), replace=True)
    assert mean(graded, "RR", topics=["2"]) == 1
    assert "1 grade taken from duplicates" in str(graded.results.coverage())
    graded.configure(judge_duplicates_once=False)
    assert mean(graded, "RR", topics=["2"]) == pytest.approx(1 / 9)
    assert "duplicates" not in str(graded.results.coverage())


def test_a_wrong_topic_assessor_or_option_is_refused(graded):
    with pytest.raises(AssessorError, match='Topic "3" is not in the campaign'):
        graded.results.table(topics=["3"])
    with pytest.raises(AssessorError, match="There are: Ann"):
        graded.results.table(assessor="Bob")
    with pytest.raises(TypeError, match="'depth' is not an option"):
        graded.results.table(depth=3)


def test_the_leaderboard_has_t_intervals_and_the_unjudged_share_of_the_pooled_ranks(graded):
    board = graded.results.leaderboard(["MAP", "P@10"])
    per_topic = [(1 + 2 / 3) / 2, 1 / 9]
    low, high = stats.ttest_1samp(per_topic, 0).confidence_interval()
    assert list(board.run) == ["up", "down"]
    assert list(board["rank"]) == [1, 2]
    best = board.iloc[0][["MAP", "95% low", "95% high", "Unjudged@3", "P@10"]]
    assert list(best) == pytest.approx([sum(per_topic) / 2, low, high, 0.5, 0.15])
    assert list(graded.results.leaderboard(["P@10"])["rank"]) == [1, 1]


def test_a_comparison_is_scipys_paired_test(graded):
    (row,) = graded.results.compare().to_dict("records")
    p = stats.ttest_rel([(1 + 2 / 3) / 2, 1 / 9], [(1 / 8 + 2 / 10) / 2, 1 / 2]).pvalue
    assert (row["run"], row["other"], row["wins"], row["losses"], row["p"]) == ("up", "down", 1, 1, pytest.approx(p))


def test_before_is_the_base_qrels_alone_and_after_has_the_additions(small, add_grades):
    with pytest.raises(AssessorError, match="no base qrels"):
        small.results.before_and_after()
    add_grades({"1": {"d2": 1}}, "NIST", base=True)
    add_grades({"1": {"d0": 1}, "2": {"d1": 1}})
    table = small.results.before_and_after(["RR"], per_topic=True).query("run == 'up'").set_index("topic")
    assert list(table.loc["1", ["before", "after", "change"]]) == pytest.approx([1 / 3, 1, 2 / 3])
    assert list(table.loc["all", ["before", "after"]]) == pytest.approx([1 / 3, 0.75])
    assert table.before.isna()["2"]


def test_a_forecast_needs_enough_grades(graded):
    with pytest.raises(AssessorError, match="Too little is judged"):
        graded.results.forecast()


def test_a_forecast_comes_nearer_the_final_scores_and_changes_nothing(campaign, data, add_grades):
    campaign.configure(scale=campaign.settings.scale.parse("five-point"))
    fill_cranfield(campaign, data, depth=3)
    truth = read_trec_qrels(data / "cranfield" / "qrels.txt")

    def pool_grades():
        grades = {}
        for topic, document in map(str.split, campaign.export_lines("pool")):
            grades.setdefault(topic, {})[document] = truth[topic].get(document, 0)
        return grades

    add_grades(pool_grades())
    campaign.pool.add_depth(10)
    version, early = campaign.version(), campaign.results.table(["P@10"]).set_index("run").value
    forecast = campaign.results.forecast(["P@10"]).set_index("run")
    assert campaign.version() == version
    assert campaign.results.table(["P@10"]).set_index("run").value.equals(early)
    assert ((forecast.low < forecast.forecast) & (forecast.forecast < forecast.high)).all()

    add_grades(pool_grades(), replace=True)
    final = campaign.results.table(["P@10"]).set_index("run").value
    assert (forecast.forecast - final).abs().mean() < (early - final).abs().mean()
    assert campaign.results.forecast(["P@10"]).set_index("run").forecast.to_dict() == final.to_dict()
