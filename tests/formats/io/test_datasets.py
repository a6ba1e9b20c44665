import sys

import pytest

from assessor.model import Document, Topic
from tests.formats.reading import read, refusal

# ir_datasets leaves its own files open.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")


def test_a_data_set_gives_topics_documents_and_qrels(dataset):
    assert read("topics", dataset, replace_prefix=("", "t")) == [Topic("t1", "hot drinks")]
    assert read("qrels", dataset) == {"1": {"007": 2}}
    assert [document.id for document in read("documents", dataset)] == ["007", "d2", "d3"]


def test_pooled_documents_come_from_its_document_store(dataset, tmp_path):
    assert read("documents", dataset, wanted={"d3", "absent"}) == [Document("d3", "", "jam")]
    assert list(tmp_path.glob("docs.tsv.pklz4/*"))
    assert read("documents", dataset, wanted={"absent"}) == []


def test_what_it_cannot_give_is_refused(dataset, monkeypatch):
    assert "irds:local/none: ir_datasets has no data set" in refusal("topics", "irds:local/none")
    assert "topics, documents and qrels only" in refusal("runs", dataset)
    monkeypatch.setitem(sys.modules, "ir_datasets", None)
    assert 'extra "datasets"' in refusal("topics", dataset)
