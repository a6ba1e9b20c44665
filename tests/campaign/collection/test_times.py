import pandas as pd
import pytest

from assessor import AssessorError, Campaign, ReadOptions
from assessor.errors import ReplaceNeeded
from assessor.model import Topic
from tests.building import write
from tests.formats.reading import guess_kind

pytestmark = pytest.mark.engines("file")

SPEED = ["mean_ms", "p95_ms", "queries_per_second"]


def times(campaign):
    return campaign.runs.times().to_numpy().tolist()


@pytest.mark.engines("file", "server")
def test_times_give_the_mean_the_95th_percentile_and_queries_per_second(small, tmp_path):
    assert not set(SPEED) & set(small.runs.intake().table)
    small.topics.write(Topic("3", "set aside"))
    small.topics.set_aside("3")
    file = write(tmp_path / "a.csv", "run,topic,milliseconds\nup,1,10\nup,2,30\nup,3,900\nother,1,5\n")
    assert guess_kind(file, ReadOptions()) == "times"
    summary = small.runs.add_times(file)
    assert (summary.added, summary.notes) == (3, ["1 run not in the campaign: other."])
    small.qrels.add({"1": {"d0": 1}}, assessor="ana")
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        for table in (copy.runs.table(), copy.runs.intake().table, copy.results.leaderboard()):
            speeds = table.set_index("run")[SPEED]
            assert speeds.loc["up"].tolist() == pytest.approx([20, 29, 50])
            assert speeds.loc["down"].isna().all()


@pytest.mark.parametrize(
    "text",
    [
        "topic ms\n1 12.5\n2 7\n",
        "qid\tseconds\n1\t0.0125\n2\t.007\n",
        "\ufeffQuery;Time (ms);Note\r\nGarden ponds;12,5;slow\r\nbread ovens;7;\r\n",
        '{"query_id": 1, "took": 12.5}\n{"query_id": 2, "took": 7}\n',
        '[{"topic": "1", "run": "up", "latency_ms": 12.5}, {"topic": "2", "run": "up", "latency_ms": 7}]',
    ],
)
def test_times_are_read_as_people_save_them(small, tmp_path, text):
    small.runs.add_times(write(tmp_path / "file", text), run="up")
    assert times(small) == [["up", "1", 12.5], ["up", "2", 7]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run,topic,time\nup,1,5\n", 'Call it "milliseconds"'),
        ("up 1 5\nup 2 6\n", "header"),
        ("topic,ms\n1,5\n", "line 2: The run is not named"),
        ("run,topic,ms\nup,1,5\nup,2,-1\n", "line 3: .* is not a response time"),
        ("run,topic,ms\nup,1,5\nup,1,6\n", "line 3: Topic 1 has two different times"),
        ("run,topic,ms\nUP,1,5\n", "no run named UP"),
        ("run,topic,ms\nup,401,5\n", "None of its topics"),
    ],
)
def test_faulty_times_are_refused(small, tmp_path, text, message):
    with pytest.raises(AssessorError, match=message):
        small.runs.add_times(write(tmp_path / "file", text))
    assert times(small) == []


def test_other_times_need_replace_and_go_with_their_run(small, cli, tmp_path):
    small.runs.add_times(pd.DataFrame({"topic": [1, 2], "ms": [5, 6]}), run="up")
    assert small.runs.add_times(small.runs.times()).unchanged == 2
    file = write(tmp_path / "new.csv", "topic,ms\n1,9\n")
    with pytest.raises(ReplaceNeeded):
        small.runs.add_times(file, run="up")
    assert "1 replaced" in cli("import", "times", small.location, file, "--run", "up", "--replace").err
    small.runs.add(tmp_path / "up.run", replace=True)
    assert times(small) == [["up", "1", 9], ["up", "2", 6]]
    small.runs.add(tmp_path / "down.run", name="up", replace=True)
    assert times(small) == []


def test_a_runs_own_table_may_have_the_times(small):
    lines = pd.DataFrame({"qid": [1, 1, 2], "docno": ["a", "b", "a"], "score": [2, 1, 1], "time_ms": [4, 4, 8.5]})
    small.runs.add(lines, name="timed")
    notes = small.runs.add(lines.assign(time_ms=[1, 2, 3]), name="odd").notes
    assert times(small) == [["timed", "1", 4], ["timed", "2", 8.5]]
    assert any("is not used" in note and "two different times" in note for note in notes)
