import pytest

from assessor import AssessorError, Campaign, Scale
from assessor.errors import ReplaceNeeded
from assessor.model import Document, Topic
from tests.building import write_documents

pytestmark = pytest.mark.engines("file")

TOPICS = [Topic("9", "ponds", 'The "frogs of bread".'), Topic("10", "bread"), Topic("11", "zebras", "zebras")]


@pytest.fixture
def ponds(campaign):
    texts = {"a": "pond pond", "b": "pond lily", "c": "pond reed", "d": "frog", "e": "bread oven"}
    campaign.documents.save("test", [Document(key, text=text) for key, text in texts.items()])
    for topic in TOPICS:
        campaign.topics.write(topic)
    return campaign


def documents(campaign, run, topic):
    return list(campaign.runs.lines(run, topic)["document"])


@pytest.mark.engines("file", "server")
def test_a_made_run_keeps_its_method_and_times_also_in_a_copy(ponds, tmp_path):
    summary = ponds.runs.make("bm25", depth=2, b=0.5)
    assert (summary.added, summary.notes) == (1, ["Nothing matches 1 topic (11 “zebras”) in bm25."])
    with Campaign.open(ponds.copy_to(tmp_path / "copy")) as copy:
        assert documents(copy, "bm25", "9") == ["a", "c"]
        assert copy.runs.records()["bm25"].method == (
            "BM25 (k1 1.2, b 0.5); stems (en), without stop words; 5 documents (title, text); "
            "the topics' titles; depth 2"
        )
    ponds.runs.remove("bm25")
    assert not ponds.runs.records()


def test_titles_descriptions_or_both_are_searched_for(ponds):
    notes = ponds.runs.make(name="d", query="description").notes
    ponds.runs.make(name="b", query="both")
    assert "The title was used for 1 topic with no description: 10 “bread”." in notes
    assert (documents(ponds, "d", "9"), documents(ponds, "d", "10")) == (["d", "e"], ["e"])
    assert set(documents(ponds, "b", "9")) == set("abcde")


def test_making_it_again_changes_nothing_and_another_needs_replace(ponds):
    ponds.runs.make("lmd")
    assert ponds.runs.make("lmd").unchanged == 1
    with pytest.raises(ReplaceNeeded):
        ponds.runs.make("lmd", mu=5)
    assert ponds.runs.make("lmd", mu=5, replace=True).replaced == 1
    assert "mu 5" in ponds.runs.records()["lmd"].method


def test_an_exported_run_comes_back_the_same(ponds, tmp_path):
    ponds.runs.make("dfr", name="my run")
    ponds.export("run", tmp_path / "back.run", run="my run")
    lines = [line.split() for line in (tmp_path / "back.run").read_text().splitlines()]
    assert [line[:4] + line[5:] for line in lines] == [
        [topic, "Q0", document, rank, "my_run"] for topic, document, rank in ["9a1", "9c2", "9b3", ("10", "e", "1")]
    ]
    ponds.runs.add(tmp_path / "back.run")
    records = ponds.runs.records()
    assert (records["back"].digest, records["back"].misranked_topics) == (records["my run"].digest, 0)


def test_the_varied_set_has_what_applies(ponds):
    ponds.runs.make_varied()
    assert {"bm25", "lmd", "dfr", "tfidf", "bm25-rm3", "bm25-exact", "bm25-both"} < set(ponds.runs.records())
    ponds.runs.remove(*ponds.runs.records())
    ponds.configure(language="zh")
    ponds.runs.make_varied()
    assert "bm25-exact" not in ponds.runs.records()


def test_what_is_lacking_is_named(campaign):
    with pytest.raises(AssessorError, match="no topics"):
        campaign.runs.make()
    campaign.topics.write(Topic("1", "pond"))
    with pytest.raises(AssessorError, match="no documents"):
        campaign.runs.make()
    campaign.documents.save("test", [Document("a", text="bread")])
    with pytest.raises(AssessorError, match="finds nothing for any topic"):
        campaign.runs.make()
    with pytest.raises(AssessorError, match="No topic has a description"):
        campaign.runs.make(query="description")


@pytest.mark.engines("file", "server")
@pytest.mark.parametrize("pooled_only", [True, False])
def test_a_run_over_the_pooled_documents_is_called_unfair(campaign, tmp_path, pooled_only):
    corpus = write_documents(tmp_path / "all.jsonl", dict.fromkeys("abc", "pond"))
    campaign.topics.write(Topic("1", "pond"))
    campaign.runs.add({"theirs": {"1": {"a": 2.0, "b": 1.0}}})
    campaign.pool.add_depth(1)
    pooled = write_documents(tmp_path / "pooled.jsonl", {"a": "pond"})
    campaign.documents.add(corpus if pooled_only else pooled, pooled_only=pooled_only)
    assert "no fair baseline" in campaign.runs.make().notes[0]
    campaign.documents.add(corpus)
    assert campaign.runs.make("lmd").notes == []


@pytest.mark.slow
def test_cranfield_is_ranked_as_well_as_by_lucene(campaign, data):
    campaign.configure(scale=Scale.parse("five-point"))
    campaign.topics.add(data / "cranfield" / "topics.tsv")
    campaign.documents.add(data / "cranfield" / "documents.jsonl.gz")
    campaign.qrels.add(data / "cranfield" / "qrels.txt", assessor="Cleverdon")
    lucene = {"bm25": 0.3053, "dfr": 0.3001, "lmd": 0.2627}
    for ranker in lucene:
        campaign.runs.make(ranker)
    ours = campaign.results.leaderboard(["MAP"]).set_index("run")["MAP"]
    assert {ranker: ours[ranker] for ranker in lucene if ours[ranker] < lucene[ranker] - 0.01} == {}
