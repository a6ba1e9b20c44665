"""With NIST's qrels imported, a campaign gives what trec_eval 10.0 printed: in Python and on the command line."""

import csv
import gzip

import pytest

from assessor import Campaign
from tests.building import read_trec_qrels


def build(path, folder, topics, depth, documents=None):
    with Campaign.create(path, seed=1) as campaign:
        campaign.topics.add(folder / topics)
        if documents:
            campaign.documents.add(folder / documents)
        campaign.runs.add(folder / "runs")
        campaign.pool.add_depth(depth)
        campaign.qrels.add(folder / "qrels.txt", assessor="NIST")
    return path


@pytest.fixture(scope="module")
def dl19(data, tmp_path_factory):
    """With the passages, some of which read the same, and a pool that reaches far below what NIST judged."""
    return build(tmp_path_factory.mktemp("dl19") / "c", data / "dl19", "topics.tsv", 100, "passages.jsonl.gz")


@pytest.fixture(scope="module")
def robust03(data, tmp_path_factory):
    return build(tmp_path_factory.mktemp("robust03") / "c", data / "robust03", "topics.txt", 10)


def expected_scores(data, collection, file):
    with gzip.open(data / collection / "expected" / file, "rt") as lines:
        return {(row["run"], row["topic"], row["measure"]): row["value"] for row in csv.DictReader(lines)}


def as_printed(rows):
    """trec_eval prints counts whole, the rest to four decimals, and gm_map only overall."""
    return {
        (run, topic, measure): f"{float(value):.{0 if measure.startswith('num_') else 4}f}"
        for run, topic, measure, value in rows
        if measure != "gm_map" or topic == "all"
    }


def measures_in(expected):
    return sorted({measure for _, _, measure in expected})


every_expected_file = pytest.mark.parametrize(
    ("collection", "file", "level"),
    [("dl19", "scores.csv.gz", 1), ("dl19", "scores-rel2.csv.gz", 2), ("robust03", "scores.csv.gz", 1)],
)


@every_expected_file
def test_every_measure_agrees_for_every_run_and_topic(request, data, cli, collection, file, level):
    expected, path = expected_scores(data, collection, file), request.getfixturevalue(collection)
    measures = measures_in(expected)
    with Campaign.open(path) as campaign:
        table = campaign.results.table(measures, per_topic=True, level=level)
    assert as_printed(table.to_numpy().tolist()) == expected

    printed = cli("evaluate", path, "-m", " ".join(measures), "--per-topic", "--level", level, "--format", "csv")
    header, *rows = csv.reader(printed.out.splitlines())
    assert header == ["run", "topic", "measure", "value"]
    assert as_printed(rows) == expected


def test_scoring_the_files_prints_trec_evals_lines_in_its_order(data, cli):
    expected, folder = expected_scores(data, "dl19", "scores.csv.gz"), data / "dl19"
    measures = " ".join(measures_in(expected))
    printed = cli("score", folder / "qrels.txt", folder / "runs", "-m", measures, "-q", "--format", "trec")
    lines = printed.out.splitlines()
    runs = [line.split("\t")[2] for line in lines if line.startswith("runid")]
    by_run = {}
    for (run, topic, measure), value in expected.items():
        by_run.setdefault(run, []).append(f"{measure:<22}\t{topic}\t{value}")
    assert sorted(runs) == sorted(by_run)
    assert [line for line in lines if not line.startswith("runid")] == [line for run in runs for line in by_run[run]]


def test_duplicate_passages_keep_the_grades_that_nist_gave_each(data, dl19):
    with Campaign.open(dl19) as campaign:
        texts = [document.text for document in campaign.documents]
        assert len(set(texts)) < len(texts)
        assert campaign.qrels.grades() == read_trec_qrels(data / "dl19" / "qrels.txt")
        assert campaign.results.coverage().from_duplicates == 0
