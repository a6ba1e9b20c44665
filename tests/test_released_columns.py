"""A script reads tables by their columns, so each released table still begins with the same ones, in order."""

import csv

import assessor
from assessor import Campaign
from tests.building import write_qrels, write_run
from tests.released import FIXTURES, copy_of_format

CSV_COMMANDS = (
    "evaluate C",
    "evaluate C --per-topic",
    "evaluate C --before-after",
    "evaluate C --forecast",
    "compare C",
    "score QRELS RUNS",
    "replay QRELS RUNS --depth 2 --budget 1",
    "team C",
    "team C --show topics",
    "team C --show cannot-judge",
    "agreement C",
    "agreement C --per-topic",
    "agreement C --confusion",
    "reusability C",
    "reusability C --check new-relevant",
    "reusability C --check stability",
    "reusability C --check suggestions",
)
CSV_COMMANDS_0002 = (
    "search C pond",
    "compare C --baseline given --run bm25 --per-topic",
    "team C --show packets",
    "team C --show notes",
    "agreement C --models",
    "judgments C",
    "adjudicate C --decided",
    "describe C",
)


def frames(campaign, qrels, runs):
    plan, progress, report = campaign.pool.plan(), campaign.team.progress(), campaign.agreement.report()
    yield "score", assessor.score(qrels, runs)
    for part in ("topics", "documents", "runs", "qrels", "pool", "results", "team", "agreement", "adjudication"):
        yield f"{part}.table", getattr(campaign, part).table()
    yield "runs.lines", campaign.runs.lines("up", "1")
    yield "runs.intake", campaign.runs.intake().table
    yield from ((f"pool.{name}", getattr(campaign.pool, name)()) for name in ("rounds", "late_runs"))
    yield from ((f"plan.{name}", getattr(plan, name)(1)) for name in ("table", "topics", "groups"))
    for name in ("leaderboard", "compare", "before_and_after", "forecast"):
        yield f"results.{name}", getattr(campaign.results, name)()
    for name in ("assessors", "topics", "grades", "cannot_judge"):
        yield f"progress.{name}", getattr(progress, name)
    yield from ((f"report.{name}", getattr(report, name)()) for name in ("between", "topics", "confusion_counts"))
    yield from ((f"soundness.{name}", check.table) for name, check in campaign.soundness().checks().items())


def columns(folder, cli):
    path = copy_of_format("0001", folder) / "campaign.assessor"
    qrels = write_qrels(folder / "qrels", {topic: {"a": 2, "b": 0, "c": 0, "d": 2} for topic in ("1", "007")})
    (runs := folder / "runs").mkdir()
    write_run(runs / "x", {"1": "abcd", "007": "abcd"})
    write_run(runs / "y", {"1": "cdba", "007": "cdba"})
    with Campaign.open(path) as campaign:
        campaign.qrels.add(qrels, assessor="earlier", base=True)
        campaign.release.write(folder / "release")
        found = {name: list(frame.columns) for name, frame in frames(campaign, qrels, runs)}
    found["release changes.csv"] = next(csv.reader((folder / "release" / "changes.csv").read_text().splitlines()))
    commands = (*(f"{each} --format csv" for each in CSV_COMMANDS), "export judgments C")
    return found | dict(headers(cli, commands, C=path, QRELS=qrels, RUNS=runs))


def frames_0002(campaign):
    yield "search", campaign.search("pond")
    yield "runs.times", campaign.runs.times()
    yield "pool.chances", campaign.pool.chances()
    yield from ((f"{part}.table", getattr(campaign, part).table()) for part in ("packets", "judgments"))
    yield from ((f"training.{name}", getattr(campaign.training.results(), name)) for name in ("pairs", "assessors"))
    yield "agreement.models.table", campaign.agreement.models().table()
    yield "results.difficulty", campaign.results.difficulty()


def columns_0002(folder, cli):
    path = copy_of_format("0002", folder / "0002") / "campaign.assessor"
    with Campaign.open(path) as campaign:
        found = {name: list(frame.columns) for name, frame in frames_0002(campaign)}
    return found | dict(headers(cli, (f"{each} --format csv" for each in CSV_COMMANDS_0002), C=path))


def headers(cli, commands, **words):
    for command in commands:
        printed = cli(*(words.get(word, word) for word in command.split()))
        assert printed.code == 0, printed.err
        yield f"assessor {command}", next(csv.reader(printed.out.splitlines()))


def test_released_tables_keep_their_columns(tmp_path, cli, no_charts):
    lines = (FIXTURES / "columns.txt").read_text(encoding="utf-8").splitlines()
    released = {name: listed.split(",") for name, listed in (line.split(": ") for line in lines)}
    found = columns(tmp_path, cli) | columns_0002(tmp_path, cli)
    assert released
    assert {name: found[name][: len(listed)] for name, listed in released.items()} == released
