from assessor import Campaign
from assessor.campaign.sample import ensure_sample


def test_the_sample_shows_a_models_grades_at_once_and_says_so(user, tmp_path):
    ensure_sample(tmp_path / "sample")
    user.open(Campaign.open(tmp_path / "sample"), "Results")
    records = user.find("Leaderboard").records()
    assert len(records) == 6
    assert records[0].keys() >= {"P@10", "MAP", "nDCG", "nDCG@10", "R@100", "Judged@10"}
    assert "a model's grades" in user.text()
