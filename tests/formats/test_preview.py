import gzip

import pytest

from assessor.formats.options import ReadOptions
from assessor.formats.preview import Preview, preview
from assessor.model import Topic
from tests.formats.reading import guess_kind
from tests.formats.samples import SAMPLES


def test_records_are_shown_as_they_were_understood(write):
    view = preview(write("sku,name,brand\n1,Pot,Acme\n2,Pan,\n3,Lid,\n"), "documents", ReadOptions(), limit=2)
    rows = [("1", "Pot", "", "Acme"), ("2", "Pan", "", "")]
    assert view == Preview("csv", ("sku", "name", "brand"), ("id", "title", "text", "brand"), rows, uses=view.uses)
    assert (view.uses["brand"].share, view.uses["name"].examples) == (1 / 3, ("Pot", "Pan", "Lid"))


def test_a_topic_that_is_named_by_its_query_is_shown_so(write):
    view = preview(write("query,docid,rating\nTea,a,2.0\n"), "qrels", ReadOptions(), [Topic("7", "tea")])
    assert view.rows == [("Tea", "a", "2")]


@pytest.mark.parametrize("kind", ["topics", "documents", "runs", "qrels", "pool"])
@pytest.mark.parametrize("text", ["Eins;Zwei;Drei\n1;a;2\n", '[{"Eins": 1, "Zwei": "a", "Drei": 2}]'])
def test_unknown_columns_are_offered_with_the_problem(write, kind, text):
    view = preview(write(text, "a.csv"), kind, ReadOptions())
    assert view.columns == ("Eins", "Zwei", "Drei")
    assert "-column" in view.problem


def test_undecodable_bytes_are_a_problem_not_an_exception(write):
    assert "--encoding" in preview(write("1\tthé\n".encode("utf-16")), "topics", ReadOptions()).problem


@pytest.mark.parametrize(("kind", "line"), [("documents", "d{}\ttea\n"), ("runs", "1 Q0 d{} 1 1 t\n")])
def test_only_the_start_of_a_file_is_read(write, kind, line):
    damaged_at_the_end = gzip.compress("".join(map(line.format, range(600_000))).encode(), 1)[:-9]
    view = preview(write(damaged_at_the_end), kind, ReadOptions())
    assert (len(view.rows), view.problem) == (20, "")


@pytest.mark.parametrize(
    "sample",
    [
        *("runs-trec", "runs-json", "runs-pyterrier", "runs-msmarco", "runs-positions", "qrels-trec", "qrels-beir"),
        *("qrels-ntcir", "qrels-json", "qrels-spreadsheet", "pool-csv", "groups-headed", "topics-trec", "topics-xml"),
        *("topics-csv", "topics-tsv", "documents-trec", "documents-json", "documents-jsonl"),
    ],
)
def test_the_kind_is_guessed_from_the_content(write, sample):
    assert guess_kind(write(SAMPLES[sample][0], "x"), ReadOptions()) == sample.split("-")[0]


def test_the_name_settles_what_the_content_cannot(write):
    assert guess_kind(write("1\ttea\n", "corpus.tsv"), ReadOptions()) == "documents"
    assert guess_kind(write("1\ttea\n", "queries.tsv"), ReadOptions()) == "topics"
    assert guess_kind(write(b"\x89PNG\0\0", "queries.png"), ReadOptions()) is None


def test_a_folder_has_the_kind_of_its_files(write):
    assert guess_kind(write(SAMPLES["runs-trec"][0], "a/x").parent, ReadOptions()) == "runs"
    assert guess_kind(write("Some words.", "b/x.txt").parent, ReadOptions()) == "documents"


@pytest.mark.parametrize(
    ("content", "name", "kind"),
    [
        ("1 Q0 a 1 nan x\n1 Q0 b 2 1 x\n", "bm25.txt", "runs"),
        ("1 0 a 0.9\n1 0 b 1\n", "ana.txt", "qrels"),
        ("topic,document,assessor,grade\n1,a,x,1\n1,a,y,2\n", "all.csv", "qrels"),
        ("1\tthé\n".encode("cp1252"), "queries.tsv", "topics"),
        ("1:red shoes\n2:hats\n", "topics.txt", "topics"),
    ],
)
def test_a_file_with_a_fault_is_still_known_so_that_its_own_message_is_shown(write, content, name, kind):
    assert guess_kind(write(content, name), ReadOptions()) == kind


def test_a_first_row_that_may_be_a_header_is_offered_with_its_note(write):
    view = preview(write("code\tblurb\n1\ttea\n2\tjam\n"), "documents", ReadOptions())
    assert view.columns == ("id", "text", "code", "blurb")
    assert "If it is a header" in view.notes[0]
