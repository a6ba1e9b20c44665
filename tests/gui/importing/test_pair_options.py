import pytest
from PySide6.QtWidgets import QCheckBox

from tests.building import write, write_run
from tests.gui.importing.test_dialog import preview
from tests.gui.organizing import drop

pytestmark = pytest.mark.engines("file")


def switch(form, start):
    return next(box for box in form.findChildren(QCheckBox) if box.text().startswith(start))


def test_labels_show_as_grades_and_a_refusal_brings_out_its_switch(user, campaign, tmp_path):
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    best = campaign.settings.scale.grades[-1]

    def fill(form):
        user.settle()
        assert "“Skip grades outside the scale”" in user.text()
        assert [switch(form, start).isVisible() for start in ("Skip grades", "Take the highest")] == [True, False]
        switch(form, "Skip grades").click()
        assert preview(user) == [["1", "a", str(best.value)]]
        user.click("Import")

    user.open(campaign)
    user.on_dialog(fill)
    drop(user, write(tmp_path / "ana.csv", f"qid,docno,label\n1,a,{best.label}\n1,b,Unsure\n"))
    assert campaign.qrels.grades("ana") == {"1": {"a": best.value}}


def test_the_runs_of_a_table_are_previewed_and_a_broken_file_can_be_skipped(user, campaign, tmp_path):
    def fill(form):
        assert preview(user) == [["bm25", "1", "a", "2"], ["dense", "1", "b", "0.5"]]
        user.click("Import")
        assert "“Skip broken runs”" in user.text()
        switch(form, "Skip broken").click()
        user.click("Import")

    user.open(campaign)
    user.on_dialog(fill)
    drop(
        user,
        write(tmp_path / "both.csv", "name,qid,docno,score\nbm25,1,a,2\ndense,1,b,0.5\n"),
        write(tmp_path / "bad.run", "1 Q0 a 1 high t\n"),
        write_run(tmp_path / "third.run", {"1": ["c"]}),
    )
    assert sorted(campaign.runs.records()) == ["bm25", "dense", "third"]
