import pytest

from assessor import AssessorError, Topic
from tests.building import write_qrels, write_run

pytestmark = pytest.mark.engines("file")


@pytest.fixture
def build(campaign, tmp_path):
    """One topic, runs given as `x="a b"`, each its own group, and every document relevant."""

    def fill(**runs):
        campaign.topics.write(Topic("1", "ponds"))
        campaign.runs.add(*(write_run(tmp_path / f"{name}.run", {"1": runs[name].split()}) for name in runs))
        grades = {"1": dict.fromkeys(" ".join(runs.values()).split(), 1)}
        campaign.qrels.add(write_qrels(tmp_path / "qrels", grades), assessor="ana")
        return campaign

    return fill


def unique(campaign, **options):
    table = campaign.soundness(**options).leave_group_out().table
    return dict(zip(table["run"], table["unique_relevant"], strict=True))


def test_a_group_that_alone_found_its_documents_loses_score_and_rank(build):
    campaign = build(x="a b", y="c", z="c")
    campaign.pool.add_depth(2)
    check = campaign.soundness("P@2").leave_group_out()
    assert check.table.values.tolist()[0] == ["x", "x", 2, "P@2", 1, 0, 1, 3, -2]
    assert (
        "changes by -0.3333 on average. The largest loss is 1.0000, for x. The furthest fall is 2 places"
        in check.summary
    )


def test_a_run_that_was_not_pooled_shares_no_pair(build):
    campaign = build(x="a b", y="c d", late="a e")
    campaign.pool.add_depth(2, runs=["x", "y"])
    assert unique(campaign) == {"x": 2, "y": 2, "late": 0}
    assert unique(campaign, depth=2) == {"x": 1, "y": 2, "late": 1}


def test_each_run_counts_as_deep_as_it_was_pooled(build):
    campaign = build(x="a b c", y="d c b")
    campaign.pool.add_depth(1)
    campaign.pool.add_depth(3, runs=["x"])
    assert unique(campaign) == {"x": 3, "y": 1}


def test_a_strategys_pair_is_unique_only_if_no_other_group_offered_it(build):
    campaign = build(x="a b c e", y="d b f a")
    campaign.team.set_aside("ana")  # A strategy passes over graded pairs.
    campaign.pool.add_depth(1)
    campaign.pool.add_by_strategy("depth", 3)
    campaign.team.restore("ana")
    assert unique(campaign) == {"x": 2, "y": 2}


def test_a_listed_pair_belongs_to_no_group(build, tmp_path):
    campaign = build(x="a b", y="c d")
    (tmp_path / "pairs").write_text("1 a\n")
    campaign.pool.add_pairs(tmp_path / "pairs")
    with pytest.raises(AssessorError, match="None of the runs was pooled"):
        unique(campaign)
    campaign.pool.add_depth(2)
    assert unique(campaign) == {"x": 1, "y": 2}


def test_a_check_that_cannot_be_made_says_why_and_the_others_are_made(build):
    campaign = build(x="a b c", y="b d")
    campaign.pool.add_depth(2)
    checks = campaign.soundness().checks()
    assert checks["stability"].table.empty
    assert "at least two runs and two topics" in checks["stability"].summary
    assert checks["new_relevant"].table.values.tolist() == [[1, 2, 2, 2], [2, 1, 1, 1]]
    assert checks["new_relevant"].summary.endswith("Rank 2 brought in 1 graded pair, 1 of them relevant (100%).")


def test_suggestions_follow_each_topics_own_depth(small, tmp_path):
    grades = {
        "1": {f"d{n}": int(n in (0, 2, 7, 9)) for n in range(10) if n not in (4, 5)},
        "2": {f"d{n}": 0 for n in range(10)},
    }
    small.qrels.add(write_qrels(tmp_path / "qrels", grades), assessor="ana")
    columns = ["topic", "suggestion", "depth"]
    assert small.soundness().suggestions().table[columns].values.tolist() == [["1", "deepen", 3], ["2", "drop", 3]]
    small.pool.add_depth(4, topics=["1"])
    assert small.soundness().suggestions().table[columns].values.tolist() == [["2", "drop", 3], ["1", "keep", 4]]


def test_a_models_grades_are_checked_only_when_asked_for(small, tmp_path):
    grades = {topic: {"d0": 1} for topic in "12"}
    small.qrels.add(write_qrels(tmp_path / "qrels", grades), assessor="bot", model=True)
    with pytest.raises(AssessorError, match="no grades to check"):
        small.soundness()
    check = small.soundness(assessor="bot").stability()
    assert check.table.values.tolist() == [["up", 1, 1, 1], ["down", 2, 2, 2]]
    assert "is 1.000 on average" in check.summary


def test_one_group_that_brought_in_every_grade_cannot_be_left_out(build):
    campaign = build(x="a b", y="b c")
    campaign.runs.regroup("x", "y", group="ours")
    campaign.pool.add_depth(2)
    check = campaign.soundness().checks()["leave_group_out"]
    assert (check.table.empty, 'only the group "ours" pooled' in check.summary) == (True, True)


def test_a_run_with_no_score_ranks_last_and_stays_out_of_the_average(build, cli, tmp_path):
    campaign = build(x="a b", y="b c")
    campaign.topics.write(Topic("2", "ovens"))
    campaign.runs.add(write_run(tmp_path / "absent.run", {"2": "z"}))
    campaign.pool.add_depth(2)
    check = campaign.soundness("Judged@2").leave_group_out()
    assert "changes by -0.5000 on average" in check.summary
    assert check.table[["run", "rank_with"]].values.tolist() == [["x", 1], ["y", 1], ["absent", 3]]
    printed = cli("reusability", campaign.location, "-m", "Judged@2", "--format", "csv").out
    assert printed.splitlines()[-1] == "absent,absent,0,Judged@2,,"
