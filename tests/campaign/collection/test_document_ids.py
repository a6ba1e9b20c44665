import pytest

import assessor
from tests.building import write, write_documents, write_run


def names_both(notes):
    return sum('"10"' in note and '"10.0"' in note for note in map(str, notes))


def test_score_notes_that_no_document_id_is_shared():
    with pytest.warns(UserWarning, match="no document id is shared") as caught:
        assessor.score({"1": {"10.0": 1}}, {"1": {"10": 2.0}}, ["MAP"])
    assert names_both(each.message for each in caught) == 1


def test_a_run_is_compared_with_the_judgments_at_import_and_intake(campaign, tmp_path):
    campaign.qrels.add(write(tmp_path / "qrels", "1 0 10.0 1\n"), assessor="ann")
    assert names_both(campaign.runs.add(write_run(tmp_path / "one", {"1": ["10"]})).notes) == 1
    assert names_both(campaign.runs.intake().findings) == 1
    assert "shared" not in str(campaign.runs.add(write_run(tmp_path / "two", {"1": ["x", "10.0"]})).notes)


@pytest.mark.engines("file")
def test_grades_and_runs_are_compared_with_what_else_is_there(campaign, tmp_path):
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", {"10.0": "Tea"}))
    assert names_both(campaign.qrels.add({"1": {"10": 1}}, assessor="ann").notes) == 1
    campaign.runs.add({"1": {"10": 1.0}}, name="one")
    assert names_both(campaign.qrels.add({"1": {"10.0": 1}}, assessor="bo").notes) == 1
    assert "shared" not in str(campaign.qrels.add({"1": {"10": 1}}, assessor="cy").notes)


@pytest.mark.engines("file")
def test_a_run_of_other_topics_counts_among_the_broken_ones(small, tmp_path):
    (tmp_path / "more").mkdir()
    write_run(tmp_path / "more" / "lost", {"999": ["a"]})
    write_run(tmp_path / "more" / "found", {small.topics.in_use()[0].id: ["a"]})
    summary = small.runs.add(tmp_path / "more", options=assessor.ReadOptions(skip_broken=True))
    assert summary.added == 1
    assert "lost: None of its topics" in " ".join(summary.notes)
