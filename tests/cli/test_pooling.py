import csv
import gzip

import pytest

from assessor import Campaign
from tests.building import read_trec_qrels, write_documents, write_qrels, write_run


def cells(text):
    return [line.split() for line in text.splitlines()]


def test_a_dry_run_prints_the_plan_and_adds_nothing(cli, small):
    printed = cli("pool", small.location, "--depth", 4, "--dry-run")
    assert ["4", "16", "4", "4", "0.0", "0"] in cells(printed.out)
    assert ["up", "1", "8"] in cells(printed.out)
    assert "This would add 4 new pairs" in printed.err
    assert "Hours assume 10 s a document" in printed.err
    assert len(small.pool.pairs()) == 12


def test_a_budget_pools_as_deep_as_fits(cli, small):
    assert "The deepest pool that fits has depth 4" in cli("pool", small.location, "--pairs", 19).err
    assert "has depth 10" in cli("pool", small.location, "--hours", 1, "--topic", 2).err
    assert small.pool.table()["pooled"].tolist() == [8, 10]


def test_a_late_run_is_listed_pooled_and_withdrawn(cli, small, tmp_path):
    small.runs.add(write_run(tmp_path / "late.run", {"1": ["d5", "d0", "d4", "d3"]}))
    assert ["late", "late", "2", "2", "0.0"] in cells(cli("pool", small.location).out)
    assert "Round 2 added 2 new pairs" in cli("pool", small.location, "--run", "late").err
    assert "late" not in cli("pool", small.location).out
    cli("pool", small.location, "--withdraw")
    assert len(small.pool.pairs()) == 12


def test_strategies_everything_and_lists_add_rounds(cli, small, tmp_path):
    (tmp_path / "pairs").write_text("1 elsewhere\n")
    assert "less to go on" in cli("pool", small.location, "--strategy", "maxmean", "--budget", 1).err
    cli("import", "pool", small.location, tmp_path / "pairs")
    cli("pool", small.location, "--all")
    assert small.pool.rounds()[["strategy", "pairs"]].values.tolist()[1:] == [["maxmean", 2], ["list", 1], ["all", 6]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--depth 5 --all", "do not go together"),
        ("--strategy mtf", "--strategy and --budget go together"),
        ("--all --run up", "cannot be narrowed"),
        ("--withdraw --dry-run", "no dry run"),
        ("--base-sample 10", "between 0 and 1"),
        ("--hours 0", "No depth fits"),
        ("--depth 0 --dry-run", "--depth"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(cli, small, arguments, message):
    before = small.version()
    printed = cli("pool", small.location, *arguments.split())
    assert printed.code
    assert message in printed.err
    assert small.version() == before


def test_extending_a_collection_judges_only_the_holes_and_a_blind_sample(cli, data, location, tmp_path):
    track, names = data / "dl19", ("ICT-BERT2", "UNH_bm25")
    runs, top = [track / "runs" / f"{name}.run.gz" for name in names], set()
    for run in runs:
        lines = sorted(
            cells(gzip.decompress(run.read_bytes()).decode()), key=lambda c: (float(c[4]), c[2]), reverse=True
        )
        by_topic = {}
        for topic, _, document, *_ in lines:
            by_topic.setdefault(topic, []).append(document)
        top |= {(topic, document) for topic in by_topic for document in by_topic[topic][:10]}
    nist = read_trec_qrels(track / "qrels.txt")
    holes = {(topic, document) for topic, document in top if document.endswith("7")}
    base = {topic: {d: grade for d, grade in nist[topic].items() if (topic, d) not in holes} for topic in nist}
    cli("new", location, "--seed", 3)
    cli("import", "topics", location, track / "topics.tsv")
    cli("import", "runs", location, *runs)
    cli("import", "documents", location, write_documents(tmp_path / "texts.jsonl", {d: f"Text {d}" for _, d in top}))
    cli("import", "qrels", location, write_qrels(tmp_path / "base.txt", base), "--assessor", "NIST", "--base")
    assert f"{len(top)} new pairs: {len(holes)} pairs to judge" in cli("pool", location, "--depth", 10).err
    cli("pool", location, "--base-sample", 0.1)

    seen = set()
    with Campaign.open(location) as campaign:
        waiting, desk = campaign.pool.plan().waiting, campaign.desk("ana")
        for topic in nist:
            desk.open_topic(topic)
            while desk.document:
                seen.add(pair := (topic, desk.document.id))
                desk.grade(nist[topic][pair[1]] if pair in holes else 3)
    assert holes < seen < top
    assert len(seen) == waiting
    assert 0.06 < len(seen - holes) / len(top - holes) < 0.14

    cli("export", "qrels", location, "--additions-only", "-o", tmp_path / "additions.txt")
    additions = {(topic, document) for topic, _, document, _ in cells((tmp_path / "additions.txt").read_text())}
    assert additions == holes
    cli("export", "qrels", location, "-o", tmp_path / "whole.txt")
    assert read_trec_qrels(tmp_path / "whole.txt") == nist
    assert f"NIST+ana,{len(seen - holes)}," in cli("agreement", location, "--format", "csv").out
    printed = cli("evaluate", location, "--before-after", "-m", "nDCG@10", "--format", "csv").out
    row = next(row for row in csv.DictReader(printed.splitlines()) if row["run"] == "ICT-BERT2")
    assert float(row["before"]) < float(row["after"]) == pytest.approx(0.6650, abs=5e-5)


@pytest.fixture
def finished(tmp_path):
    """x finds its one relevant document first; y has two further down, and wins once all is judged."""
    runs = write_run(tmp_path / "x.run", {"1": "abc"}), write_run(tmp_path / "y.run", {"1": "def"})
    return write_qrels(tmp_path / "qrels", {"1": {"a": 1, "d": 0, "e": 1, "f": 1}}), *runs


def test_replay_prints_a_row_per_strategy_and_budget(cli, finished):
    printed = cli("replay", *finished, "--depth", 3, "--strategy", "depth,rbp", "--budget", "9,2", "--format", "csv")
    assert printed.out.splitlines() == [
        "strategy,budget,judged,relevant_found,tau",
        *(f"{name},{point}" for name in ("depth", "rbp") for point in ("2,2,1,-1.0", "9,6,3,1.0")),
    ]


def test_replay_with_a_model_adds_check_and_the_intervals_and_counts_holes(cli, finished, tmp_path):
    model = write_qrels(tmp_path / "model", {"1": {"a": 90, "d": 10}})
    options = "--depth", 3, "--budget", 9, "--intervals", "--seeds", 2, "--format", "csv"
    printed = cli("replay", *finished, "--model-grades", model, *options)
    lines = printed.out.splitlines()
    assert lines[0] == "strategy,budget,judged,relevant_found,tau,mean_error,mean_width,covered"
    assert (len(lines), lines[-1]) == (6, "check,9,6,3,1.0,0.0,0.0,1.0")
    assert "no grade for 4 of the 6 candidates" in printed.err
    other = write_qrels(tmp_path / "other", {"2": {"a": 1}})
    assert "graded none of the candidates" in cli("replay", *finished, "--model-grades", other, *options).err


def test_replay_ranks_by_the_forecast_when_asked(cli, data):
    files = data / "dl19" / "qrels.txt", data / "dl19" / "runs"
    options = "--depth 10 --strategy depth -m nDCG@10 --budget 17 --estimate --format csv"
    (row,) = csv.DictReader(cli("replay", *files, *options.split()).out.splitlines())
    assert (int(row["judged"]), float(row["tau"]) > 0.9) == (17 * 43, True)


@pytest.mark.parametrize(
    ("runs", "arguments", "message"),
    [
        (2, "--budget 5%", "not a list of budgets"),
        (2, "--budget 0", "must be 1 or more"),
        (2, "--budget 5 --strategy best", "no strategy"),
        (1, "--budget 5", "at least two"),
    ],
)
def test_replay_explains_a_mistake(cli, finished, runs, arguments, message):
    printed = cli("replay", *finished[: 1 + runs], "--depth", 3, *arguments.split())
    assert (printed.code, printed.out) == (1, "")
    assert message in printed.err


@pytest.mark.engines("file")
def test_a_plan_goes_by_the_pace_and_the_overlap_that_assigning_then_keeps(small, cli, tmp_path):
    small.runs.add(write_run(tmp_path / "late.run", {"1": ["d0", "d1", "d2", "lost"]}))
    plan = ("pool", small.path, "--hours", 1.7, "--pace", 180, "--overlap", 1)
    # Depth 4 has 17 pairs, each judged twice at three minutes.
    assert "depth 4" in cli(*plan, "--dry-run").err
    assert (small.settings.pace, small.settings.overlap) == (0, 0)
    assert small.pool.plan().table().set_index("depth")["no_text"][[3, 5]].tolist() == [0, 1]
    told = cli(*plan).err
    assert "No text yet for 1 of the pairs to judge" in told
    assert "180 s a document (as set), with 100% judged twice" in told
    summary = small.team.assign("ana", "ben")
    assert (sum(summary.gained.values()) * 180 / 3600, summary.without_text) == (1.7, 2)
    assert "until the team's own pace" in cli("pool", small.path, "--pace", 0).err
    assert "seconds for a judgment" in cli("pool", small.path, "--pace", "nan").err
