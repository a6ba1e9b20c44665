"""The record counts are those published with the data."""

import pytest

from assessor.formats.io.source import InputFile
from assessor.formats.options import ReadOptions
from assessor.formats.preview import preview
from assessor.formats.readers.general_runs import general_runs
from tests.formats.readers.fast import fast_run
from tests.formats.reading import guess_kind, rankings, read, refusal

COUNTS = {
    "topics/beir-scifact-queries.jsonl": 1109,
    "topics/clef-ehealth-queries2016.xml": 300,
    "topics/topics.adhoc.401-450.txt": 50,
    "topics/topics.adhoc.51-100.txt": 50,
    "topics/topics.core18.txt": 50,
    "topics/topics.covid-round5.xml": 50,
    "topics/topics.dl20.txt": 200,
    "topics/topics.ntcir8zh.eval.txt": 73,
    "topics/topics.rag25.test.jsonl": 105,
    "topics/topics.trec02ar-ar.txt": 50,
    "topics/topics.web.201-250.txt": 50,
    "topics/wands-query.csv": 480,
    "topics/www3topics-E.xml": 80,
    "qrels/beir-scifact-test.tsv": 339,
    "qrels/user-edited-scifact-test.tsv": 339,
    "qrels/ntcir15www3.qrels": 16677,
    "qrels/qrels.covid-round1.txt": 8691,
    "qrels/qrels.web.201-250.txt": 14474,
    "qrels/qrels.backgroundlinking18.txt": 8508,
    "qrels/quepid-Chorus_Electronics_basic.csv": 207,
    "qrels/toy-ranx-qrels.json": 5,
    "runs/msmarco-3col.tsv": 4300,
    "runs/toy-ranx-run.json": 5,
    "documents/msmarco-collection.tsv": 200,
    "documents/mrtydi-ar.jsonl.gz": 4,
    "documents/mrtydi-th.jsonl.gz": 4,
    "documents/cord19-metadata.csv": 3,
    "documents/anserini-zh.json": 3,
    "documents/anserini-msmarco-v1.jsonl": 2,
    "documents/beir-nfcorpus-corpus.jsonl": 2,
    "documents/msmarco-v2-doc.jsonl": 2,
    "documents/whirlwind.warc.gz": 1,
}


@pytest.mark.parametrize("name", COUNTS)
def test_every_record_is_read_and_the_kind_is_guessed(data, name):
    kind, path = name.split("/")[0], data / "formats" / name
    found = read(kind, path)
    assert (sum(map(len, found.values())) if isinstance(found, dict) else len(found)) == COUNTS[name]
    assert guess_kind(path, ReadOptions()) == kind
    assert len(preview(path, kind, ReadOptions()).rows) == min(20, COUNTS[name])


def test_trec_documents_are_named_by_docno_or_by_attribute(data):
    assert [each.id for each in read("documents", data / "formats/documents/toy-trec.txt")] == ["AP-0001", "doc2"]


def test_the_broken_trecweb_record_is_refused_or_skipped(data):
    path = data / "formats/documents/toy-trecweb.txt"
    assert "line 10: The document has no <DOCNO>" in refusal("documents", path)
    assert [each.id for each in read("documents", path, skip_broken=True)] == ["WEB-0001", "WEB-0003"]


def test_cranfield_in_smart_format_equals_the_converted_collection(data):
    smart, converted = data / "formats/cranfield-smart", data / "cranfield"
    assert read("topics", smart / "cran.qry", number_by_position=True) == read("topics", converted / "topics.tsv")
    turned = {1: 4, 2: 3, 3: 2, 4: 1, -1: 0}
    assert read("qrels", smart / "cranqrel", grade_map=turned) == read("qrels", converted / "qrels.txt")
    ours, theirs = read("documents", smart / "cran.all.1400"), read("documents", converted / "documents.jsonl.gz")
    assert [(each.id, each.title) for each in ours] == [(each.id, each.title) for each in theirs]


def test_the_hand_edited_qrels_equal_their_twin(data):
    folder = data / "formats/qrels"
    assert read("qrels", folder / "user-edited-scifact-test.tsv") == read("qrels", folder / "beir-scifact-test.tsv")


def test_every_submitted_run_takes_the_fast_path(data):
    for path in [*(data / "robust03/runs").iterdir(), *(data / "dl19/runs").iterdir()]:
        assert fast_run(InputFile(path, "runs", ReadOptions())), path


def test_both_paths_agree_on_a_run_with_many_ties(data):
    file = InputFile(data / "robust03/runs/input.rutcor03100.gz", "runs", ReadOptions())
    assert rankings(fast_run(file)) == rankings(general_runs(file, [])[0])
