import json

import pytest

from tests.building import write_qrels
from tests.releasing import TRACKS, check_release_of_track, expected_pool


@pytest.mark.parametrize("name", TRACKS)
def test_a_track_goes_from_runs_to_a_release(cli, data, location, tmp_path, name):
    track, (topics, depth, measure) = data / name, TRACKS[name]
    cli("new", location)
    cli("import", "topics", location, track / topics)
    cli("import", "runs", location, track / "runs", "--groups", track / "groups.tsv")
    cli("pool", location, "--depth", depth)
    pool = cli("export", "pool", location).out
    assert sorted(tuple(line.split()) for line in pool.splitlines()) == expected_pool(track, depth)

    cli("import", "qrels", location, track / "qrels.txt", "--assessor", "NIST")
    header, *rows = cli("reusability", location, "-m", measure, "--format", "csv").out.splitlines()
    expected_header, *expected = (track / "expected" / "leave-group-out.csv").read_text().splitlines()
    assert (header, sorted(rows)) == (expected_header, sorted(expected))

    printed = cli("release", location, "-o", tmp_path / "release")
    assert f"Warning: {'1 pooled pair' if name == 'dl19' else '7,563 pooled pairs'} without a grade" in printed.err
    check_release_of_track(tmp_path / "release", track, tmp_path)


@pytest.fixture
def judged(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "qrels", {topic: {"d0": 1, "d9": 0} for topic in "12"}), assessor="ana")
    return small.location


def test_reusability_prints_all_four_checks_or_the_one_asked_for(cli, judged):
    printed = cli("reusability", judged)
    for words in (
        "rank_change",
        "New relevant documents",
        "1,000 resamples of the 2 topics",
        "to say for all 2 topics",
    ):
        assert words in printed.out
    assert "8 pooled pairs without a grade" in printed.err
    first, *_ = json.loads(cli("reusability", judged, "--check", "new-relevant", "--format", "json").out)
    assert first == {"depth": 1, "new_pairs": 4, "graded": 4, "relevant": 2}
    assert "rank_change" in cli("reusability", judged, "--check", "leave-group-out", "--format", "csv").out


def test_reusability_needs_grades(cli, small):
    printed = cli("reusability", small.location)
    assert (printed.code, printed.out) == (1, "")
    assert "no grades to check" in printed.err


@pytest.mark.usefixtures("no_charts")
def test_the_report_is_ranked_by_the_first_measure_and_never_replaces_the_campaign(cli, judged, tmp_path):
    assert "Warning: 8 pooled pairs" in cli("report", judged, "-o", tmp_path / "report.html", "-m", "RR").err
    assert "The runs by RR" in (tmp_path / "report.html").read_text("utf-8")
    assert "would destroy it" in cli("report", judged, "-o", judged).err
