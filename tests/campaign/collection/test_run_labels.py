import pandas as pd
import pytest

from assessor import AssessorError, Campaign
from tests.building import write, write_run

GROUPS = 'Run,Team,Type,Description\nup,north,manual,By hand\nlate-b,north,baseline,"BM25, plain"\nlate-a,north\n'


def labels(campaign):
    return {name: (r.group_name, r.priority, r.type, r.description) for name, r in campaign.runs.records().items()}


def test_a_groups_file_labels_the_runs_that_are_here_and_those_that_come_later(small, tmp_path):
    assert "kept for them" in small.runs.add_groups(write(tmp_path / "groups.csv", GROUPS)).notes[0]
    late = [write_run(tmp_path / f"{name}.run", {"1": [name]}) for name in ("late-a", "late-b", "stray")]
    with Campaign.open(small.copy_to(tmp_path / "copy.assessor")) as copy:
        notes = copy.runs.add(*late).notes
        assert labels(copy) == {
            "down": ("down", 1, "", ""),
            "up": ("north", 1, "manual", "By hand"),
            "late-b": ("north", 2, "baseline", "BM25, plain"),
            "late-a": ("north", 3, "", ""),
            "stray": ("stray", 1, "", ""),
        }
    assert notes[-2:] == [
        "Grouped as given earlier: late-b in north, late-a in north.",
        "No group is given for 1 run: stray.",
    ]


@pytest.mark.engines("file")
def test_labels_outlast_replacing_and_removing_and_change_only_where_something_is_said(small, tmp_path, cli):
    runs = small.runs
    runs.add_groups(pd.DataFrame({"run": ["up"], "group": ["north"], "type": ["manual"], "description": ["Old"]}))
    assert cli("describe", small.path, "up", "--group", "south", "--description", " New ").code == 0
    runs.add(write_run(tmp_path / "up.run", {"1": ["d3"]}), replace=True)
    runs.remove("up")
    runs.add(tmp_path / "up.run")
    assert labels(small)["up"] == ("south", 1, "manual", "New")
    assert cli("import", "groups", small.path, write(tmp_path / "plain", "up east\n")).code == 0
    assert labels(small)["up"] == ("east", 1, "manual", "New")
    runs.add_groups(write(tmp_path / "one.json", '{"run": "down", "group": "east", "type": "baseline"}'))
    runs.describe("up", type="")
    listed = cli("describe", small.path, "--format", "csv").out
    assert listed == "run,group,type,description\ndown,east,baseline,\nup,east,,New\n"
    assert runs.table()["type"].tolist() == ["baseline", ""]
    with pytest.raises(AssessorError, match='no run named "Up"'):
        runs.describe("down", "Up", type="x")
    with pytest.raises(AssessorError, match=r"has the type .b. here and .a. on line 2"):
        runs.add_groups(write(tmp_path / "twice.csv", "run,group,type\nup,g,a\nup,g,b\n"))
