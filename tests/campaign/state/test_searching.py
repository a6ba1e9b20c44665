import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from assessor import AssessorError, Campaign
from assessor.campaign.state import searching
from assessor.errors import Cancelled
from assessor.model import Document, Topic

file_only = pytest.mark.engines("file")


@pytest.fixture
def ponds(campaign):
    documents = [
        Document("a", "Garden ponds", "Frogs live in them.", {"label": "secret"}),
        Document("b", "Bread", "An oven by the pond.", {"author": "Ärzte"}),
    ]
    campaign.documents.save("test", documents)
    return campaign


@pytest.fixture
def builds(monkeypatch):
    """Grows by one whenever the documents are indexed."""
    build, counted = searching.build_index, []
    monkeypatch.setattr(searching, "build_index", lambda *given: counted.append(1) or build(*given))
    return counted


def found(campaign, query, **choices):
    return list(campaign.search(query, **choices)["document"])


def found_anew(campaign, query):
    with Campaign.open(campaign.location) as again:
        return found(again, query)


def test_a_search_gives_ranked_documents_with_their_titles(ponds):
    table = ponds.search("pond frog", ranker="lmd", k=5)
    assert list(table.columns) == ["rank", "document", "score", "title"]
    assert table.drop(columns="score").to_numpy().tolist() == [[1, "a", "Garden ponds"], [2, "b", "Bread"]]
    assert found(ponds, "pond frog", k=1) == found(ponds, "ponds", matching="exact") == ["a"]
    assert found(ponds, '"ponds frogs"') == found(ponds, "\0\ud800") == []


@file_only
def test_nothing_found_comes_with_the_reason(campaign):
    assert "no documents" in campaign.find("pond").message
    campaign.documents.save("test", [Document("a", text="frog pond")])
    assert "spelling" in campaign.find("toad").message
    assert "quotation marks" in campaign.find('"pond frog"').message
    assert "no words" in campaign.find("?").message
    with pytest.raises(AssessorError, match="1 or more"):
        campaign.search("pond", k=0)


def test_only_the_shown_fields_are_searched_or_shown(ponds):
    assert found(ponds, "secret ärzte") == []
    ponds.configure(shown_fields=["text", "author"])
    (hit,) = ponds.find("secret ärzte garden").hits
    assert (hit.document, hit.title, hit.heading.text, hit.snippet.text) == ("b", "", "", "Ärzte")


@file_only
def test_a_packet_is_searched(small, tmp_path):
    with Campaign.open(small.packets.write("ana", tmp_path / "ana.assessor").file) as packet:
        assert found(packet, "d1") == ["d1"]


def test_the_index_is_built_again_only_when_its_sources_change(ponds, builds):
    assert found(ponds, "frog") == ["a"]
    ponds.topics.write(Topic("1", "frogs"))
    ponds.qrels.add({"1": {"a": 1}}, assessor="ana")
    ponds.configure(guidelines="Be fair.", matching="lemmas")
    ponds.documents.save("test", [ponds.documents.get("a")])
    assert found(ponds, "frog") == found_anew(ponds, "frog") == ["a"]
    assert len(builds) == 1
    with Campaign.open(ponds.location) as other:
        other.documents.save("test", [Document("a", text="toads")], replace=True)
    assert (found(ponds, "frog"), found(ponds, "toad"), len(builds)) == ([], ["a"], 2)
    ponds.configure(language="de", matching="stems")
    assert (found(ponds, "the"), len(builds)) == (["b"], 3)
    assert len(list(searching.index_folder(ponds._context.database).iterdir())) == 2


@file_only
def test_a_damaged_or_deleted_index_is_built_again(ponds, builds):
    expected, folder = ponds.search("pond frog"), searching.index_folder(ponds._context.database)
    for file in sorted(folder.iterdir()):
        sound = file.read_bytes()
        flipped = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in range(0, len(sound), 67)]
        for damaged in (b"", sound[: len(sound) // 2], *flipped):
            file.write_bytes(damaged)
            assert searching.Searcher(ponds._context.database).find("pond frog", searching.Ranker(), 9).hits == (
                ponds.find("pond frog").hits
            )
    assert len(builds) > 5
    shutil.rmtree(folder)
    assert ponds.search("pond frog").equals(expected)
    assert found_anew(ponds, "frog") == ["a"]


@file_only
def test_where_nothing_can_be_written_the_index_stays_in_memory(ponds, builds):
    searching.index_folder(ponds._context.database).write_text("in the way")
    assert found(ponds, "frog") == found(ponds, "frogs") == ["a"]
    assert len(builds) == 1


@file_only
def test_several_may_build_at_once(ponds, builds):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: found_anew(ponds, "frog"), range(4))) == [["a"]] * 4


@file_only
def test_others_can_write_during_a_build_and_their_documents_are_found(campaign):
    campaign.documents.save("test", [Document(f"d{number:03}", text="pond") for number in range(50)])

    def add_one(step, share):
        if step == "Indexing the documents" and 0 < share < 1:
            campaign.documents.save("test", [Document("a", text="frog")])

    assert found(campaign, "frog", progress=add_one) == ["a"]


@file_only
def test_a_cancelled_build_leaves_nothing_behind(ponds):
    def cancel(step, share):
        if step == "Indexing the documents":
            raise Cancelled

    with pytest.raises(Cancelled):
        ponds.search("frog", progress=cancel)
    assert not searching.index_folder(ponds._context.database).exists()
    assert found(ponds, "frog") == ["a"]
