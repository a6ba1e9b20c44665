import pytest

from assessor.errors import AssessorError, InputError, ReplaceNeeded
from tests.building import write, write_qrels, write_run


def groups(campaign):
    return {row.run: (row.group, row.priority) for row in campaign.runs.table().itertuples()}


def test_lines_are_in_score_order_then_by_document_id_descending(small, tmp_path):
    small.runs.add(write(tmp_path / "input.tied.txt", "1 Q0 a 1 2 x\n1 Q0 B 2 2 x\n1 Q0 b 3 2 x\n1 Q0 z 4 3 x\n"))
    assert list(small.runs.lines("tied", "1")["document"]) == ["z", "b", "a", "B"]
    assert small.runs.lines("tied", "2").empty


def test_one_bad_run_keeps_all_out(small, tmp_path):
    good = write_run(tmp_path / "good.run", {"1": ["d0"]})
    bad = write(tmp_path / "bad.run", "1 Q0 d0 1 2 x\n1 Q0 d1 2 nan x\n")
    with pytest.raises(InputError, match=r"bad\.run, line 2"):
        small.runs.add(good, bad)
    assert set(groups(small)) == {"up", "down"}


def test_a_run_that_shares_no_topic_is_refused_with_an_id_from_each_side(small, tmp_path):
    with pytest.raises(InputError, match='it has "q1", the campaign has "1"'):
        small.runs.add(write_run(tmp_path / "other.run", {"q1": ["d0"]}))


def test_lines_for_topics_that_come_later_are_kept(small, tmp_path):
    summary = small.runs.add(write_run(tmp_path / "more.run", {"1": ["d0"], "3": ["d4", "d5"]}))
    assert "lacks 1 topic (3)" in summary.notes[0]
    small.topics.add(write(tmp_path / "late.tsv", "3\tkilns\n"))
    small.pool.add_depth(3)
    assert [pair for pair in small.pool.pairs() if pair[0] == "3"] == [("3", "d4"), ("3", "d5")]


def test_replacing_a_run_keeps_its_group_the_pool_and_the_judgments(small, tmp_path):
    small.runs.regroup("up", group="north")
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1, "other": 1}}), assessor="ana")
    pool, file = small.pool.pairs(), write_run(tmp_path / "second-try.run", {"1": ["d5"]})
    with pytest.raises(ReplaceNeeded, match="concerns 1 judgment,"):
        small.runs.add(file, name="up")
    small.runs.add(file, name="up", replace=True)
    assert list(small.runs.lines("up", "1")["document"]) == ["d5"]
    assert groups(small)["up"] == ("north", 1)
    assert small.pool.pairs() == pool
    assert small.qrels.grades() == {"1": {"d0": 1, "other": 1}}


def test_a_removed_run_leaves_its_pairs_in_the_pool(small):
    small.runs.remove("up")
    assert set(groups(small)) == {"down"}
    assert ("1", "d0") in small.pool.pairs()


def test_an_unknown_name_removes_nothing(small):
    with pytest.raises(AssessorError, match="upp"):
        small.runs.remove("down", "upp")
    assert set(groups(small)) == {"up", "down"}


def test_the_order_of_a_groups_file_gives_the_priorities(small, tmp_path):
    small.runs.add_groups(write(tmp_path / "groups.tsv", "run\tgroup\nup\tnorth\ndown\tnorth\n"))
    assert groups(small) == {"up": ("north", 1), "down": ("north", 2)}


def test_the_intake_report_names_each_oddity(small, tmp_path):
    ten = [f"d{number}" for number in range(10)]
    small.runs.add(
        write_run(tmp_path / "copy.run", {"1": ten, "2": ten}),
        write_run(tmp_path / "short.run", {"1": ["nowhere"], "9": ten}),
        write(tmp_path / "flat.run", "".join(f"{t} Q0 {d} 1 5 x\n" for t in "12" for d in ten)),
        write(tmp_path / "upturned.run", "".join(f"{t} Q0 d{n} {n} {n} x\n" for t in "12" for n in range(1, 5))),
    )
    small.pool.add_depth(3)
    assert small.runs.intake().findings == [
        "No lines for some of 1 topic (2 “bread ovens”), which score 0: short.",
        "Lines for 1 topic (9) that the campaign lacks: short.",
        "Fewer than 3 documents for a topic: short.",
        "Ties across rank 3, where document ids decide: flat.",
        "Ranks that disagree with the scores, which decide: upturned.",
        "1 pooled document without text, waiting outside the queue: nowhere.",
        "These runs rank identically: copy, up.",
        "These runs rank identically: down, flat.",
    ]


def test_a_run_that_is_named_twice_comes_in_once(small, tmp_path):
    (tmp_path / "more").mkdir()
    run = write_run(tmp_path / "more" / "third.run", {"1": ["a"]})
    assert small.runs.add(run, run.parent).added == 1
