"""A search engineer's whole job, in the window alone, against a mock engine."""

import pytest
from PySide6.QtWidgets import QListWidget, QTabWidget

from assessor.formats.field_uses import field_uses
from assessor.gui.field_choice import ColumnChooser, FieldList
from tests.building import write
from tests.engines import MATCH, act_as_opensearch
from tests.gui.organizing import choose_from_menu, create_campaign, drop
from tests.gui.test_whole_jobs import judge_topic, pool_and_sit_down

RATINGS = "query,docid,ann_rating,bo_rating\nkettle,k1,3,3\nkettle,k2,0,0\ntv,t1,3,3\n"
PRODUCTS = {"k1": "Steel kettle", "k2": "Kettle cord", "t1": "Small TV", "t2": "Large TV", "t3": "TV mount"}


def test_from_ratings_to_lost_queries_and_back(user, service, tmp_path):
    def make_run(name):
        def fill(form):
            user.type("Address", address)
            user.type("Template", MATCH)
            user.type("Name", name)
            user.click("Make the run")

        user.on_dialog(fill)
        user.click("Make a run…")

    def save(form):
        user.find("Layout").setCurrentText("Quepid: query, docid, rating")
        user.click("Save…")

    rankings = {"kettle": ["k1", "k2"], "tv": ["t3", "t1"]}
    address = act_as_opensearch(service, rankings, {key: {"title": title} for key, title in PRODUCTS.items()})
    campaign = create_campaign(user, tmp_path / "shop.assessor")
    user.on_dialog("Import")
    drop(user, write(tmp_path / "ratings.csv", RATINGS))
    assert [each.name for each in campaign.assessors()] == ["ann", "bo"]

    user.go_to("Runs")
    make_run("before")
    rankings.update(kettle=["k2", "k1"], tv=["t2", "t1"])
    make_run("after")
    runs = user.find("Runs")
    assert runs.isColumnHidden(runs.content.header.index("group"))
    pool_and_sit_down(user, 10)
    judge_topic(user, 2, lambda text: 0 if "mount" in text else 3)

    tabs = user.go_to("Results").findChild(QTabWidget)
    tabs.setCurrentIndex([tabs.tabText(place) for place in range(tabs.count())].index("Side by side"))
    user.settle()
    assert (user.find("Run before").value, user.find("Run after").value) == ("before", "after")
    assert [(row["title"], row["change"] < 0) for row in user.find("Topics won and lost").records()] == [
        ("kettle", True),
        ("tv", False),
    ]

    user.will_choose(out := tmp_path / "out.csv")
    user.on_dialog(save)
    choose_from_menu(user, "Export…")
    assert out.read_text() == "query,docid,rating\nkettle,k1,3\nkettle,k2,0\ntv,t1,3\ntv,t2,3\ntv,t3,0\n"
    user.on_dialog("Import")
    drop(user, out)
    assert campaign.qrels.grades("out") == campaign.qrels.grades()


@pytest.mark.engines("file")
def test_raters_columns_are_ticked_and_averages_rounded_in_the_dialog(user, campaign, tmp_path):
    def fill(form):
        user.find("Import as").setCurrentText("Qrels")
        user.settle()
        columns = user.find("Raters’ columns", QListWidget)
        for place in (2, 3):
            columns.setCurrentRow(place)
            user.qtbot.keyClick(columns, " ")
            user.settle()
        user.find("Round grades").setCurrentText("Down")
        user.click("Import")

    user.open(campaign)
    user.on_dialog(fill)
    drop(user, write(tmp_path / "sheet.csv", "query,docid,Ann,Bo\ntea,a,1,2.5\n"))
    assert [list(campaign.qrels.grades(name).values()) for name in ("Ann", "Bo")] == [[{"a": 1}], [{"a": 2}]]


def test_fields_come_commonest_first_and_are_filtered_by_name_or_example(qtbot):
    uses = field_uses([{f"attr{number}": "x" for number in range(20)} | {"maker": "Acme"}, {"maker": "Zeta"}])
    qtbot.addWidget(fields := FieldList(["title"], uses))
    assert [fields.item(place).text() for place in range(3)] == ["title", "maker", "attr0"]
    fields.filter.setText("zeta")
    assert [place for place in range(fields.count()) if not fields.isRowHidden(place)] == [0, 1]
    qtbot.keyClick(fields, " ")
    fields.shift(-1)
    assert fields.ticked() == ["maker", "title"]

    qtbot.addWidget(chooser := ColumnChooser("Automatic"))
    chooser.offer(sorted(uses), uses)
    assert chooser.itemText(1) == "maker"
    chooser.completer().setCompletionPrefix("R19")
    assert (chooser.completer().currentCompletion(), chooser.chosen()) == ("attr19", None)
