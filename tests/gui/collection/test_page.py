import time

from PySide6.QtCore import Qt

from tests.building import write_documents, write_qrels
from tests.gui.organizing import select


def test_an_empty_campaign_says_what_to_do_and_a_topic_can_be_written(user, campaign):
    def fill(form):
        user.type("Id", "a b")
        user.type("Title", "garden ponds")
        user.type("Narrative", "Not lakes.")
        user.click("Save")
        assert "white space" in user.text()
        user.type("Id", "7")
        user.click("Save")

    user.open(campaign, "Collection")
    assert "Begin with the topics" in user.text()
    user.on_dialog(fill)
    user.click("Write a topic…")
    assert user.find("Topic").toPlainText().split("\n\n")[:2] == ["Title\ngarden ponds", "Narrative\nNot lakes."]


def test_editing_a_judged_topic_asks_about_its_meaning_and_offers_to_requeue(user, small, tmp_path):
    def retitle(form):
        user.type("Title", "clay ovens")
        user.click("Save")

    def agree(box):
        assert "concerns 1 judgment" in user.text()
        user.click("The meaning changes")

    small.qrels.add(write_qrels(tmp_path / "q", {"2": {"d0": 1}}), assessor="ana")
    user.open(small, "Collection")
    select(user, "Topics", "2")
    user.on_dialog(retitle, agree)
    user.click("Edit…")
    assert small.topics.get("2").title == "clay ovens"
    user.wait_until(lambda: "1 answer is stale" in user.text())
    user.on_dialog("Requeue")
    user.click("Requeue them…")
    user.wait_until(lambda: "is stale" not in user.text())
    assert small.qrels.grades() == {}


def test_a_topic_is_set_aside_and_restored(user, small):
    user.open(small, "Collection")
    select(user, "Topics", "2")
    user.click("Set aside")
    assert [topic.id for topic in small.topics.in_use()] == ["1"]
    user.click("Restore")
    assert [topic.id for topic in small.topics.in_use()] == ["1", "2"]


def test_documents_are_searched_and_their_markup_stays_text(user, small, tmp_path):
    markup = '<img src="secret.png"><b>heron</b> &amp;'
    small.documents.add(write_documents(tmp_path / "more.jsonl", {"x": markup}))
    user.open(small, "Collection")
    user.find("Collection").setCurrentIndex(1)
    user.type("Search documents", "HERON")
    user.settle()
    assert [(hit.document, hit.snippet.text) for hit in user.find("Search results").hits] == [("x", markup)]
    assert markup in user.find("Document").toPlainText()
    assert not user.find("Search results").grab().isNull()


def test_a_search_finds_an_id_or_says_that_nothing_matches(user, small, tmp_path):
    def search(query):
        user.type("Search documents", query)
        user.settle()

    small.documents.add(write_documents(tmp_path / "more.jsonl", {"text": "heron", "LA-1": "egret", "LA-2": "stork"}))
    user.open(small, "Collection")
    user.find("Collection").setCurrentIndex(1)
    search("text")
    assert [hit.document for hit in user.find("Search results").hits][:2] == ["text", "d9"]
    user.press(Qt.Key.Key_Down)
    user.press(Qt.Key.Key_Down)
    user.settle()
    assert "Text of d9." in user.find("Document").toPlainText()
    search("LA-")
    assert [row["document"] for row in user.find("Documents").records()] == ["LA-1", "LA-2"]
    search("zebra")
    assert "Nothing matches" in user.text()
    assert not user.find("Document").toPlainText()


def test_slow_indexing_shows_its_progress_and_can_be_cancelled(user, small, monkeypatch):
    def endless(self, source, progress):
        while True:
            progress("Indexing the documents", 0.5)
            time.sleep(0.01)

    user.open(small, "Collection")
    user.find("Collection").setCurrentIndex(1)
    with monkeypatch.context() as patch:
        patch.setattr("assessor.campaign.state.searching.Searcher._pages", endless)
        user.type("Search documents", "d3 d4")
        user.wait_until(lambda: "Indexing the documents" in user.text())
        user.click("Cancel")
    assert "not indexed yet" in user.text()
    user.press(Qt.Key.Key_Return)
    user.settle()
    assert len(user.find("Search results").hits) == 2


def test_the_scale_gains_a_grade_and_keeps_a_used_one(user, small, tmp_path):
    def edit(form):
        user.find("Preset").setCurrentText("binary")
        user.click("Save")
        assert "Grade 3 has been used" in user.text()
        user.find("Preset").setCurrentText("four-point")
        user.click("Add grade")
        user.qtbot.keyClicks(form.focusWidget(), "Perfect")
        user.click("Save")

    small.qrels.add(write_qrels(tmp_path / "q", {"2": {"d0": 3}}), assessor="ana")
    user.open(small, "Collection")
    user.on_dialog(edit)
    user.click("Scale and guidelines…")
    assert small.settings.scale.label(4) == "Perfect"
