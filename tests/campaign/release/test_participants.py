import csv
from contextlib import closing
from statistics import median

import pytest
from pypdfium2 import PdfDocument

from assessor import AssessorError
from assessor.campaign.release.file_names import folder_names
from tests.releasing import check_checksums
from tests.tracks import RR, fill_track

pytestmark = pytest.mark.engines("file")


def test_each_group_gets_its_own_scores_and_no_other_runs_name(campaign, tmp_path, cli, no_charts):
    def text_of(file):
        if file.suffix != ".pdf":
            return file.read_text()
        with closing(PdfDocument(file.read_bytes())) as chart:
            return chart[0].get_textpage().get_text_bounded()

    fill_track(campaign, tmp_path, {"ace": "Lab", "bee": "Lab", "cob": "lab", "elk": "../up."})
    campaign.runs.describe("ace", description="Reranks cob")
    release = tmp_path / "release"
    assert cli("release", campaign.path, "-o", release, "--participants").code == 0
    check_checksums(release)
    owners = {"Lab": ["ace", "bee"], "lab-2": ["cob"], "doe": ["doe"], "_._up_": ["elk"]}
    assert {folder.name for folder in (release / "participants").iterdir()} == owners.keys()
    assert "participants/lab-2/ is for the group 'lab'." in (release / "README.txt").read_text()
    for name, runs in owners.items():
        folder = release / "participants" / name
        everything = " ".join(f"{file.name} {text_of(file)}" for file in folder.rglob("*") if file.is_file())
        assert [run for run in RR if run in everything] == runs
        rows = csv.DictReader((folder / "scores.csv").read_text().splitlines())
        own = [float(row["value"]) for row in rows if row["measure"] == "RR" and row["topic"] != "all"]
        assert own == [value for run in runs for value in RR[run]]
        rows = csv.DictReader((folder / "topics.csv").read_text().splitlines())
        spread = [[float(row[part]) for part in ("best", "median", "worst")] for row in rows if row["measure"] == "RR"]
        assert spread == [[max(each), median(each), min(each)] for each in zip(*RR.values(), strict=True)]
    chart = text_of(release / "participants" / "lab-2" / "charts" / "cob.pdf")
    assert "Above the median on 1 of 6 topics, and below it on 0" in chart
    with pytest.raises(AssessorError, match="replaces nothing"):
        campaign.release.write(release, participants=True)


def test_no_two_groups_share_a_folder_on_any_system():
    names = ["a/b", "a_b", "T", "t", "t-2", "x.", "x", "..", "NUL", "\u1112\u1161", "\ud558"]
    expected = ["a_b-2", "a_b", "T", "t-3", "t-2", "x_", "x", "__", "_NUL", "\u1112\u1161", "\ud558-2"]
    assert folder_names(names) == dict(zip(names, expected, strict=True))
