import gc
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from assessor.gui.importing import jobs
from assessor.gui.importing.dialog import import_data_set, import_folder
from assessor.store.queries import documents as stored_documents
from tests.building import write, write_documents, write_qrels, write_run
from tests.gui.organizing import choose_from_menu, drop


def preview(user):
    user.settle()
    return [list(row) for row in user.find("Preview").content.rows]


def test_files_of_several_kinds_dropped_together_go_in_in_a_working_order(user, campaign, tmp_path):
    user.open(campaign)
    user.on_dialog(*["Import"] * 5)
    drop(
        user,
        write_qrels(tmp_path / "ana.qrels", {"1": {"a": 2}}),
        write(tmp_path / "groups.tsv", "run\tgroup\none\tnorth\ntwo\tnorth\n"),
        write_run(tmp_path / "one.run", {"1": ["a"]}),
        write_documents(tmp_path / "documents.jsonl", {"a": "Frogs", "b": "Newts"}),
        write_run(tmp_path / "two.run", {"1": ["b"]}),
        write(tmp_path / "topics.tsv", "1\tponds\n"),
    )
    for line in ("1 topic added.", "2 runs added.", "2 documents added.", "1 grade added."):
        assert line in user.text()
    assert set(campaign.runs.table()["group"]) == {"north"}
    assert campaign.qrels.grades("ana") == {"1": {"a": 2}}


def test_the_preview_follows_the_encoding_and_the_columns(user, campaign, tmp_path):
    file = tmp_path / "shop.csv"
    file.write_text("code;label;blurb\n007;Café;Crème\n", encoding="cp1252")

    def fill(form):
        assert preview(user) == []
        assert "Name its encoding with “Encoding”" in user.text()
        user.find("Encoding").setCurrentText("cp1252")
        for control, name in ("Id column", "code"), ("Title column", "label"), ("Text column", "blurb"):
            user.settle()
            user.find(control).setCurrentText(name)
        assert preview(user) == [["007", "Café", "Crème"]]
        user.click("Import")

    user.open(campaign)
    user.will_choose(file)
    user.on_dialog(fill)
    choose_from_menu(user, "Documents…")
    assert campaign.documents.get("007").title == "Café"


def test_a_bad_file_keeps_the_dialog_open_with_its_line_and_cause(user, small, tmp_path):
    def try_it(form):
        user.click("Import")
        assert "twice.run, line 2" in user.text()
        user.find("Keep the higher, where a run has a document twice").click()
        user.click("Import")

    user.open(small, "Runs")
    user.on_dialog(try_it)
    drop(user, write(tmp_path / "twice.run", "1 Q0 d1 1 3 x\n1 Q0 d1 2 2 x\n"))
    assert [row["run"] for row in user.find("Runs").records()] == ["down", "twice", "up"]


def test_cancel_stops_an_import_that_has_begun_to_write_and_leaves_nothing(user, campaign, tmp_path, monkeypatch):
    insert, cancelled = stored_documents.insert_documents, threading.Event()

    def insert_then_wait(*arguments):
        insert(*arguments)
        assert cancelled.wait(60)

    def press_cancel():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.windowTitle() == "Importing documents":
            dialog.findChild(QPushButton).click()
            cancelled.set()

    monkeypatch.setattr(stored_documents, "insert_documents", insert_then_wait)
    timer = QTimer(interval=20, timeout=press_cancel)
    timer.start()
    user.open(campaign)
    user.on_dialog(lambda form: (user.click("Import"), user.click("Cancel")))
    drop(user, write_documents(tmp_path / "many.jsonl", {f"d{number}": "word " * 60 for number in range(40_000)}))
    timer.stop()
    assert cancelled.is_set()
    assert campaign.documents.count() == 0


def test_a_large_corpus_is_pooled_only_by_default_and_one_click_fetches_more(user, campaign, tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "LARGE_CORPUS_BYTES", 50)
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    campaign.runs.add(write_run(tmp_path / "one.run", {"1": ["a", "b", "c"]}))
    campaign.pool.add_depth(1)
    user.open(campaign)
    user.on_dialog("Import")
    drop(user, write_documents(tmp_path / "corpus.jsonl", {"a": "Frogs", "b": "Newts", "c": "Toads"}))
    assert [document.id for document in campaign.documents] == ["a"]
    campaign.pool.add_depth(2)
    user.go_to("Collection")
    user.find("Collection").setCurrentIndex(1)
    user.click("Fetch missing text")
    assert [row["document"] for row in user.find("Documents").records()] == ["a", "b"]


def test_several_columns_can_make_the_text(user, campaign, tmp_path):
    def fill(form):
        for control, name in ("Text column", "care"), ("Text column 2", "cut"), ("Text column 3", "cloth"):
            user.settle()
            user.find(control).setCurrentText(name)
        assert preview(user) == [["7", "Shirt", "Wash cold Slim Linen"]]
        user.click("Import")

    user.open(campaign)
    user.on_dialog(fill)
    drop(user, write(tmp_path / "shop.csv", "sku,name,cloth,cut,care\n7,Shirt,Linen,Slim,Wash cold\n"))
    assert campaign.documents.get("7").text == "Wash cold\n\nSlim\n\nLinen"


def test_a_header_with_unusual_names_can_be_chosen_from_in_tsv(user, campaign, tmp_path):
    def fill(form):
        user.settle()
        assert "If it is a header, name the columns with “Id column” and “Title column”" in user.text()
        for control, name in ("Id column", "Nr"), ("Title column", "Anfrage"), ("Description column", "Zweck"):
            user.settle()
            user.find(control).setCurrentText(name)
        user.click("Import")

    user.open(campaign)
    user.on_dialog(fill)
    drop(user, write(tmp_path / "topics.tsv", "Nr\tAnfrage\tZweck\n1\tTee\tKaufen\n2\tBrot\tBacken\n"))
    assert [(topic.id, topic.description) for topic in campaign.topics.in_use()] == [("1", "Kaufen"), ("2", "Backen")]


def test_the_preview_of_several_assessors_grades_follows_whose_they_are(user, small, tmp_path):
    def fill(form):
        user.settle()
        assert "Name one of them with “Whose grades”" in user.text()
        user.type("Assessor", "yan")
        assert preview(user) == [["1", "d1", "2"]]
        user.click("Import")

    user.open(small)
    user.on_dialog(fill)
    drop(user, write(tmp_path / "all.csv", "topic,document,assessor,grade\n1,d1,xi,1\n1,d1,yan,2\n"))
    assert small.qrels.grades("yan") == {"1": {"d1": 2}}


def test_an_empty_folder_is_a_message_whatever_it_is_imported_as(user, campaign, tmp_path):
    def look(form):
        user.find("Import as").setCurrentText("Documents")
        user.settle()
        assert "holds no files" in user.text()
        user.click("Cancel")

    (tmp_path / "empty").mkdir()
    user.will_choose(tmp_path / "empty")
    user.on_dialog(look)
    import_folder(user.open(campaign), "runs")


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_data_set_is_imported_by_its_name(user, campaign, dataset, tmp_path):
    def import_its(kind):
        def name_it(form):
            user.type("Data set", dataset.removeprefix("irds:"))
            user.find("Its").setCurrentText(kind)
            user.click("Continue")

        def look(form):
            assert preview(user)
            assert dataset in user.text()
            user.click("Import")

        user.on_dialog(name_it, look)
        import_data_set(page)

    page = user.open(campaign)
    import_its("topics")
    campaign.pool.add_pairs(write(tmp_path / "pool", "1 d3\n"))
    import_its("documents")
    import_its("qrels")
    assert [document.text for document in campaign.documents] == ["jam"]
    assert campaign.qrels.grades(dataset.removeprefix("irds:")) == {"1": {"007": 2}}
    gc.collect()  # ir_datasets leaves its own files open.
