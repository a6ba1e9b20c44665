import numpy as np
import pandas as pd
import pytest
from ir_measures import Qrel, ScoredDoc

from assessor import AssessorError, score
from assessor.arrays import to_strings
from assessor.errors import ReplaceNeeded
from assessor.model import Document
from assessor.ranking import Run
from assessor.store.queries import log

pytestmark = pytest.mark.engines("file")

TOPICS = pd.DataFrame({"qid": [1, 2], "query": ["tea", "jam"]})
DOCUMENTS = pd.DataFrame({"docno": list("abcd"), "text": ["tea", "jam", "cake", "bread"]})
BM25 = pd.DataFrame({"qid": [1, 1, 2, 2], "docno": list("abab"), "score": [2.0, 1.0, 2.0, 1.0]})
DENSE = {"1": {"a": 0.9}, "2": {"b": 0.9, "a": 0.1}}


def test_a_campaign_is_built_judged_and_scored_with_no_file(campaign):
    campaign.topics.add(TOPICS)
    campaign.runs.add({"bm25": BM25, "dense": DENSE}, groups=pd.DataFrame({"run": ["bm25"], "team": ["old"]}))
    campaign.runs.add((ScoredDoc(topic, "b", 1.0) for topic in "12"), name="constant")
    campaign.pool.add_depth(2)
    campaign.pool.add_pairs(pd.DataFrame({"qid": [1], "docno": ["c"]}))
    assert campaign.documents.add(DOCUMENTS, pooled_only=True).added == 3
    assert campaign.documents.corpora() == []
    desk = campaign.desk("ana")
    for topic in "12":
        desk.open_topic(topic)
        while desk.document:
            desk.grade(int(desk.topic.title == desk.document.text))
    campaign.qrels.add([Qrel("1", "c", 3)], assessor="model", model=True)

    qrels = campaign.qrels.grades()
    assert qrels == {"1": {"a": 1, "b": 0, "c": 0}, "2": {"a": 0, "b": 1}}
    assert campaign.runs.table().set_index("run").group["bm25"] == "old"
    table = campaign.results.table(["AP"])
    assert table.set_index("run").value.to_dict() == {"dense": 1, "bm25": 0.75, "constant": 0.5}
    assert list(score(qrels, {"bm25": BM25, "dense": DENSE}, ["MAP"]).sort_values("run").value) == [0.75, 1]


def test_runs_in_memory_need_different_names(campaign):
    with pytest.raises(AssessorError, match='Two runs would be called "run"'):
        campaign.runs.add(BM25, DENSE)
    campaign.runs.add(BM25.assign(tag="mine"))
    with pytest.raises(ReplaceNeeded, match=r'^The dict of the run "mine"'):
        campaign.runs.add(DENSE, name="mine")


def test_a_generator_of_documents_can_replace_some(campaign):
    campaign.documents.add(DOCUMENTS)
    campaign.documents.add(DOCUMENTS.assign(text="new").itertuples(index=False), replace=True)
    assert campaign.documents.get("d").text == "new"


def run_of(topic, documents, scores):
    topics = to_strings([topic] * len(documents))
    return Run.from_lines("made", "", topics, to_strings(documents), np.array(scores, float))


def test_runs_that_other_code_made_are_checked_and_saved(campaign):
    campaign.topics.add(TOPICS)
    for run, message in (
        (run_of("9", ["a"], [1]), "None of its topics"),
        (run_of("1", ["a b"], [1]), "white space"),
        (run_of("1", ["a", "a"], [1, 2]), "twice"),
        (run_of("1", ["a"], [np.nan]), "finite"),
    ):
        with pytest.raises(AssessorError, match=f"^The ranker: .*{message}"):
            campaign.runs.save("The ranker", [run])
    campaign.runs.save("The ranker", [run_of("1", ["a", "b"], [1, 2])])
    assert list(campaign.runs.lines("made", "1").document) == ["b", "a"]


def test_documents_that_other_code_made_are_checked_and_saved(campaign):
    assert campaign.documents.save("The engine", [Document("a", text="t\0")] * 2).added == 1
    for documents in ([Document("a b")], [Document("a", text="other")], [Document("b"), Document("b", "Title")]):
        with pytest.raises(AssessorError, match=r"^The engine: "):
            campaign.documents.save("The engine", documents)
    assert list(campaign.documents) == [Document("a", text="t\ufffd")]


@pytest.mark.engines("file", "server")
def test_grades_are_appended_batch_by_batch(campaign):
    campaign.topics.add(TOPICS)
    campaign.qrels.append({("1", "a"): 1, ("1", "b"): 0}, assessor="m", model=True, notes={("1", "a"): "On tea."})
    summary = campaign.qrels.append({("1", "a"): 1, ("1", "b"): 2, ("2", "a"): np.int64(3)}, assessor="m", model=True)
    assert (summary.added, summary.replaced, summary.unchanged) == (1, 1, 1)
    for wrong in ({("2", "c"): 9}, {("2", "c"): 0.5}, {("2", " c"): 1}):
        with pytest.raises(AssessorError, match=r"^The grades of m: "):
            campaign.qrels.append({("2", "b"): 1, **wrong}, assessor="m", model=True)
    assert campaign.qrels.grades("m") == {"1": {"a": 1, "b": 2}, "2": {"a": 3}}
    with campaign.qrels._context.database.read() as transaction:
        assert [entry.note for entry in log.entries_of_pair(transaction, ("1", "a"))] == ["On tea."]
