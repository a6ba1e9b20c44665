import csv
from pathlib import Path

import pytest

from tests.teamwork import judge, judge_packet, queue_of


def rows(printed):
    return list(csv.DictReader(printed.out.splitlines()))


def test_assigning_packing_and_merging_print_only_notes(small, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assigned = cli("assign", small.path, "ana", "ben", "--overlap", 1, "--share", "ana=1.5")
    assert assigned == (0, "", "ana gets 12 pairs. ben gets 12 pairs.\n")
    assert "12 pairs to judge in 2 topics" in cli("pack", small.path, "--assessor", "ana").err
    (packet,) = Path().glob("test-ana-*.assessor")
    judge_packet(packet, most=3)
    assert cli("merge", small.path, packet) == (0, "", "Merged 1 file.\nana: 3 new answers.\n")
    ana = rows(cli("team", small.path, "--format", "csv"))[0]
    assert (ana["share"], ana["left"], ana["per_hour"]) == ("1.5", "9", "360")


def test_topics_are_given_by_hand_and_cleared(small, cli):
    assert "assigned to nobody: 6 pairs" in cli("assign", small.path, "ana", "--topic", 2).err
    assert {topic for topic, _ in queue_of(small, "ana")} == {"2"}
    assert [row["role"] for row in rows(cli("team", small.path, "--show", "topics", "--format", "csv"))] == [
        "unassigned",
        "primary",
    ]
    cli("assign", small.path, "--clear")
    assert len(queue_of(small, "ana")) == 12


def test_assessors_are_set_aside_and_restored(small, cli):
    judge(small, "ana", most=1)
    assert rows(cli("team", small.path, "--set-aside", "ana", "--format", "csv"))[0]["status"] == "set aside"
    assert small.qrels.grades() == {}
    cli("team", small.path, "--restore", "ana")
    assert small.qrels.grades() != {}


def test_agreement_is_printed_for_reading_and_for_scripts(small, cli):
    assert cli("agreement", small.path, "--format", "csv").out == "assessors,pairs,statistic,value\n"
    assert "No pair has been graded by two" in cli("agreement", small.path).out
    for name in ("ana", "ben"):
        judge(small, name, lambda _, document: int(document[1]) % 4)
    assert "ordinal alpha is 1.000" in cli("agreement", small.path).out
    assert "ana \\ ben" in cli("agreement", small.path, "--confusion").out
    assert sum(int(row["pairs"]) for row in rows(cli("agreement", small.path, "--confusion", "--format", "csv"))) == 12
    assert {row["topic"] for row in rows(cli("agreement", small.path, "--per-topic", "--format", "csv"))} == {"1", "2"}
    assert rows(cli("agreement", small.path, "--format", "csv", "-m", "P@1"))[-1]["statistic"] == "kendall_tau"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["assign"], "at least one"),
        (["assign", "ana", "--share", "2"], "NAME=HOURS"),
        (["assign", "ana", "ben", "--topic", "1"], "one name"),
        (["assign", "ana", "--topic", "9"], 'Topic "9" is not in the campaign'),
        (["assign", "ana", "--topic", "1", "--second", "Ana"], "their own second"),
        (["assign", "ana", "--second", "ben"], "goes with --topic"),
        (["assign", "ana", "--clear"], "takes no names"),
        (["merge", "nowhere.assessor"], "nowhere.assessor: It cannot be read"),
        (["agreement", "--assessor", "zed"], 'no assessor named "zed"'),
        (["agreement", "-m", "nonsense"], "nonsense"),
    ],
)
def test_a_mistake_gets_a_short_message(small, cli, arguments, message):
    printed = cli(arguments[0], small.path, *arguments[1:])
    assert (printed.code, printed.out) == (1, "")
    assert message in printed.err


def test_permissions_are_set_by_team_and_pack_says_the_size_beforehand(cli, small, tmp_path):
    assert "may search, and may write" in cli("team", small.path, "--allow-search", "--allow-topics").err
    assert "may search, and may not write" in cli("team", small.path, "--no-allow-topics").err
    assert (small.settings.allow_search, small.settings.allow_topics) == (True, False)
    pack = ("pack", small.path, "--assessor", "ana", "-o", tmp_path / "ana")
    assert "the shown fields of 10 documents, and takes about" in cli(*pack, "--dry-run").err
    assert not (tmp_path / "ana").exists()
    assert "and 10 documents to search" in cli(*pack).err


@pytest.mark.engines("file")
def test_names_are_mended_and_work_is_reassigned(small, cli):
    small.team.assign("ana", "b=n")
    ((topic, document), *_), desk = sorted(queue_of(small, "ana")), small.desk("ana")
    desk.cannot_judge("Blank.", pair=(topic, document))
    assert "b=n is now called ben." in cli("team", small.path, "--rename", "b=n=ben").err
    assert "cy gets 1 pair" in cli("reassign", small.path, "--cannot-judge", "--from", "ana", "--to", "cy").err
    assert queue_of(small, "cy") == {(topic, document)}
    assert "ana gives up 5 pairs. ben gets 5 pairs." in cli("reassign", small.path, "--from", "ana").err
    assert "cy is now part of ben" in cli("team", small.path, "--join", "cy=ben").err
    packets = rows(cli("team", small.path, "--show", "packets", "--format", "csv"))
    assert [(row["assessor"], row["left"]) for row in packets] == [("ben", "12")]
    for words, cause in {
        ("team", "--rename", "ben"): "two names with =",
        ("reassign", "--to", "ben"): "Give --from",
        ("reassign", "--from", "ben"): "somebody else to take over",
        ("reassign", "--cannot-judge", "--to", "ben"): "No such",
    }.items():
        assert cause in cli(words[0], small.path, *words[1:]).err
