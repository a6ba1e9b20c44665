import csv

import ir_measures
import pytest
import pytrec_eval

from assessor.errors import AssessorError
from assessor.formats.export import csv_lines, document_lines, pool_lines, qrels_lines, topic_lines
from assessor.formats.io.output import atomic_path, write_text
from assessor.model import Document, Topic
from tests.formats.reading import read

IDS = ["007", "1e3", "NA", "null", "p#1", "a,b", '"q', "http://a.org/?b=c;d", "D1", "d1", "-x", "=a", "'=a", "'b", "é"]
QRELS = {topic: {document: place - 1 for place, document in enumerate(IDS)} for topic in IDS}
FIELDS = {"brand": "Acme", "id": "other", "text": "more", "description": "x", "fields.a": "b", "empty": ""}


@pytest.mark.parametrize("layout", ["trec", "beir"])
@pytest.mark.parametrize("first", IDS)
def test_qrels_and_pools_round_trip_with_ids_exact(write, layout, first):
    for qrels in (QRELS, {first: {first: 1}}):
        assert read("qrels", write("".join(qrels_lines(qrels, layout)))) == qrels
        pairs = {(topic, document) for topic in qrels for document in qrels[topic]}
        assert set(read("pool", write("".join(pool_lines(pairs))))) == pairs


def test_runs_and_tsv_keep_the_same_ids(write):
    run = read("runs", write("".join(f"{topic} Q0 {each} 1 1 t\n" for topic in IDS for each in IDS)))
    assert {topic: {each for each, _ in lines} for topic, lines in run.items()} == dict.fromkeys(IDS, frozenset(IDS))
    for kind in ("topics", "documents"):
        assert [each.id for each in read(kind, write("".join(f"{each}\ttea\n" for each in IDS)))] == IDS


def test_qrels_are_sorted_and_read_by_other_tools(tmp_path):
    assert "".join(qrels_lines({"10": {"b": 0, "a": 1}, "9": {"c": 2}})) == "9 0 c 2\n10 0 a 1\n10 0 b 0\n"
    write_text(tmp_path / "qrels", qrels_lines(QRELS))
    with (tmp_path / "qrels").open(encoding="utf-8") as file:
        assert pytrec_eval.parse_qrel(file) == QRELS
        file.seek(0)
        theirs = {(each.query_id, each.doc_id): each.relevance for each in ir_measures.read_trec_qrels(file)}
    assert theirs == {(topic, each): grade for topic in QRELS for each, grade in QRELS[topic].items()}


@pytest.mark.parametrize("count", [1, len(IDS)])
def test_topics_and_documents_round_trip_with_their_fields(write, count):
    topics = [Topic(each, 'a "b"', "c\u2028d", "e\n\nf", FIELDS) for each in IDS[:count]]
    documents = [Document(each, "", "a\tb\x85c", FIELDS) for each in IDS[:count]]
    assert read("topics", write("".join(topic_lines(topics)))) == topics
    assert read("documents", write("".join(document_lines(documents)))) == documents


def test_judgments_read_back_although_no_cell_is_a_formula(write):
    rows = [(topic, each, "@ann", grade, "graded", "=1+1\r\n") for topic in IDS for each, grade in QRELS[topic].items()]
    rows += [("1", "a", "@ann", None, "later", ""), ("1", "a", "bo", 1, "graded", "\tx")]
    lines = list(csv_lines(["topic", "document", "assessor", "grade", "answer", "note"], rows))
    assert {cell for row in csv.reader(lines) for cell in row if cell[:1] in set("=+-@\t\r")} == {"-1"}
    assert read("qrels", write("".join(lines)), assessor="@ann") == QRELS


def test_a_failed_export_leaves_the_old_file_whole(write):
    def lines():
        yield "new"
        raise OSError(28, "No space left on device")

    path = write("old")
    with pytest.raises(AssessorError, match="No space left"):
        write_text(path, lines())
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])
    write_text(path, ["é\n"])
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"\xc3\xa9\n", [path])


@pytest.mark.parametrize("name", [".", "missing/qrels"])
def test_a_place_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(AssessorError, match="folder"), atomic_path(tmp_path / name) as temporary:
        temporary.write_text("x")
