import pytest
from PySide6.QtCore import Qt

from assessor import Topic
from tests.building import write, write_documents, write_qrels, write_run
from tests.gui.organizing import select


@pytest.fixture
def page(user, small):
    return user.open(small, "Pool")


def show_tab(user, name):
    tabs = user.find("Pool tables")
    tabs.setCurrentIndex(next(index for index in range(tabs.count()) if tabs.tabText(index).startswith(name)))


def column(user, table, name):
    return [record[name] for record in user.find(table).records()]


def tick_only(user, name, row):
    def answer(form):
        user.click("Tick none")
        user.click("Choose")
        assert "Tick at least one" in user.text()
        user.find(name).setCurrentRow(row)
        user.qtbot.keyClick(user.find(name), Qt.Key.Key_Space)
        user.click("Choose")

    user.on_dialog(answer)


def test_the_cost_and_the_chart_follow_the_slider_before_anything_is_added(user, page, small):
    assert user.find("Depth").value() == 3
    user.qtbot.wait(20)
    before = page.chart.grab().toImage()
    user.qtbot.keyClick(user.find("Depth slider"), Qt.Key.Key_Right)
    assert "This would add 4 new pairs to judge, about 1 minute. The pool would have 16 pairs." in user.text()
    assert list(page.chart.marker.get_xdata()) == [4, 4]
    assert page.chart.grab().toImage() != before
    line, _marker = page.chart.figure.axes[0].lines
    assert line.get_ydata().tolist() == [12, 12, 12, 16, *[20] * 6]
    user.wait_until(lambda: column(user, "Pool per topic", "new_pairs") == [2, 2])
    show_tab(user, "Groups")
    assert column(user, "Groups", "unique_pairs") == [8, 8]
    assert len(small.pool.pairs()) == 12


def test_deepening_chosen_runs_and_topics_keeps_the_judgments(user, page, small):
    small.desk("ana").grade(2, pair=("2", "d0"))
    tick_only(user, "Runs to pool", 1)
    user.click("Choose runs…")
    tick_only(user, "Topics to pool", 1)
    user.click("Choose topics…")
    user.type("Depth", "5")
    user.click("Add to pool")
    assert "Round 2 added 2 new pairs" in user.text()
    assert {("2", "d3"), ("2", "d4")} < set(small.pool.pairs())
    assert (column(user, "Pool per topic", "pooled"), column(user, "Pool per topic", "graded")) == ([6, 8], [0, 1])


def test_a_chosen_run_that_is_removed_leaves_the_choice(user, page, small):
    tick_only(user, "Runs to pool", 1)
    user.click("Choose runs…")
    small.runs.remove("up")
    user.go_to("Pool")
    assert (user.find("Choose runs…").text(), page.planner.plan.runs) == ("All 1 run…", ("down",))


def test_a_budget_finds_the_deepest_pool_under_the_cap(user, page, small):
    small.runs.regroup("up", "down", group="team")
    user.click("More options")
    user.find("Runs per group").setValue(1)
    user.settle()
    user.find("Budget in").setCurrentText("pairs")
    user.type("Budget", "16")
    user.click("Find the deepest")
    assert user.find("Depth").value() == 5
    user.type("Budget", "2")
    user.click("Find the deepest")
    assert "No depth fits this budget" in user.text()


def test_a_late_run_is_costed_pooled_and_withdrawn(user, small, tmp_path):
    small.runs.add(write_run(tmp_path / "late.run", {"1": ["d5", "d0", "d4", "d3"]}))
    user.open(small, "Pool")
    show_tab(user, "Late runs (1)")
    assert column(user, "Late runs", "new_pairs") == [2]
    select(user, "Late runs", "late")
    user.click("Pool the selected runs")
    show_tab(user, "Rounds")
    assert column(user, "Rounds", "pairs") == [12, 2]
    user.on_dialog("Cancel", "Withdraw")
    for rounds_left in ([1, 2], [1]):
        user.click("Withdraw the last round")
        assert column(user, "Rounds", "round") == rounds_left


def test_a_strategy_shows_its_cost_and_its_caveat_and_adds_a_round(user, page, small):
    def fill(form):
        user.find("Strategy").setCurrentText("MaxMean")
        user.type("Pairs per topic", "3")
        user.settle()
        assert "This would add 6 new pairs" in user.text()
        assert "unfair to some runs" in user.text()
        user.click("Add round")

    user.on_dialog(fill)
    user.click("Add by strategy…")
    assert small.pool.rounds()["description"].tolist() == ["Depth 3", "MaxMean, 3 per topic"]


def test_base_qrels_can_get_a_blind_sample(user, small, tmp_path):
    def fill(form):
        user.type("Share to judge again", "100")
        user.click("Save")

    small.qrels.add(write_qrels(tmp_path / "base", {"1": {"d0": 1, "d1": 0}}), assessor="old", base=True)
    user.open(small, "Pool")
    assert "leave 10 pairs to judge" in user.text()
    user.on_dialog(fill)
    user.click("Blind sample…")
    assert "leave 12 pairs to judge" in user.text()


def test_with_no_runs_a_list_or_everything_can_be_pooled(user, campaign, tmp_path):
    user.open(campaign, "Pool")
    assert "No topics yet" in user.text()
    campaign.topics.write(Topic("1", "ponds"))
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", {"a": "A", "b": "B", "c": "C"}))
    user.go_to("Pool")
    assert "No runs to pool yet" in user.text()
    user.will_choose(write(tmp_path / "pairs.txt", "1 a\n"))
    user.on_dialog("Import", "Add to pool")
    user.click("Import a list of pairs…")
    assert column(user, "Pool per topic", "pooled") == [1]
    user.click("Pool everything…")
    assert column(user, "Pool per topic", "pooled") == [3]


def test_the_pace_and_the_overlap_change_the_hours_and_are_kept_with_the_round(user, page, small):
    assert "Overlap" not in user.text()
    user.click("More options")
    for name, value in {"Depth": 4, "Pace": 600, "Overlap": 50}.items():
        user.find(name).setValue(value)
    assert "4 new pairs to judge, about 60 minutes" in user.text()
    user.click("Add to pool")
    assert (small.settings.pace, small.settings.overlap) == (600, 0.5)
