from assessor.gui.importing.passages import find_parents
from tests.building import write, write_documents, write_run


def test_results_offer_to_count_passages_as_their_documents_once_those_have_the_grades(user, campaign, tmp_path):
    def name_the_pattern(form):
        user.click("Find the parents")
        assert "Give “Parent pattern” what follows" in user.text()
        user.type("Parent pattern", ".p")
        user.click("Find the parents")

    def fold(form):
        user.click("Count passages as their documents")
        user.click("Apply")

    ids = ["a.p9", "a.p10", "b.p1"]
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    campaign.documents.add(write_documents(tmp_path / "texts.jsonl", {key: f"Of {key}" for key in ids}))
    campaign.runs.add(write_run(tmp_path / "parts", {"1": ids}))
    campaign.qrels.add({"1": {"b": 1}}, assessor="NIST")
    user.on_dialog(name_the_pattern, fold)
    find_parents(user.open(campaign, "Collection"))
    assert "Found the parents of 3 passages: a, b." in user.text()
    user.go_to("Results")
    assert "use “Count passages as their documents” under Options" in user.text()
    user.click("Options…")
    assert user.find("Leaderboard").records()[0]["MAP"] == 1 / 2
    assert "under Options" not in user.text()
