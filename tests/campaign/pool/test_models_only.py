import pytest

from assessor import Campaign
from tests.building import write, write_documents, write_qrels, write_run

FOR_MODELS = ["d3", "d4", "d5", "d6"]


def test_pairs_for_models_are_no_work_for_people(small, tmp_path):
    small.team.assign("ana")
    preview = small.pool.plan().describe(5, models_only=True)
    assert preview == str(small.pool.add_depth(5, models_only=True, dry_run=True))
    summary = small.pool.add_depth(5, models_only=True)
    assert (
        str(summary) == "Round 2 added 8 new pairs for models only, which nobody has to judge. The pool has 20 pairs."
    )
    status = small.status()
    assert (status.pooled, status.models_only, small.pool.depth, small.pool.plan().waiting) == (12, 8, 3, 12)
    assert small.team.progress().assessors["left"].tolist() == [12]
    assert small.pool.rounds()[["description", "pairs"]].values.tolist()[1] == ["Depth 5, for models only", 8]
    assert small.pool.plan().describe(5, models_only=True).startswith("There is nothing new")
    with Campaign.open(small.packets.write("ana", tmp_path / "ana.assessor").file) as packet:
        assert not {document.id for document in packet.documents}.intersection(FOR_MODELS)
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {d: 1 for t, d in small.pool.pairs()}}), assessor="ana")
    assert small.status().finished_topics == 1


def test_a_round_for_people_takes_them_over_and_withdrawing_it_gives_them_back(small, tmp_path):
    def sizes(campaign=small):
        return campaign.status().pooled, campaign.status().models_only

    small.pool.add_depth(5, models_only=True)
    assert (small.pool.add_depth(4).to_judge, sizes()) == (4, (16, 4))
    small.pool.add_pairs(write(tmp_path / "pairs", "1 d4\n"))
    assert sizes() == (17, 3)
    with Campaign.open(small.copy_to(tmp_path / "copy.assessor")) as copy:
        for expected in [(16, 4), (12, 8), (12, 0)]:
            copy.pool.withdraw_last_round()
            assert sizes(copy) == expected


def test_their_text_is_imported(campaign, tmp_path):
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    campaign.runs.add(write_run(tmp_path / "a.run", {"1": ["a", "b", "c"]}))
    campaign.pool.add_depth(1, models_only=True)
    campaign.documents.add(write_documents(tmp_path / "d.jsonl", {"a": "A", "b": "B", "c": "C"}), pooled_only=True)
    campaign.pool.add_depth(2, models_only=True)
    assert (campaign.documents.missing(), campaign.status().models_only_without_text) == (["b"], 1)
    campaign.documents.fetch_missing()
    assert [document.id for document in campaign.documents] == ["a", "b"]


@pytest.mark.engines("file")
def test_the_command_takes_it_only_with_a_depth(small, cli):
    assert "goes with --depth" in cli("pool", small.location, "--hours", 1, "--models-only").err
    assert "8 new pairs for models only" in cli("pool", small.location, "--depth", 5, "--models-only").err
    assert "For models only: 8 pairs, 0 waiting" in cli("status", small.location).out
