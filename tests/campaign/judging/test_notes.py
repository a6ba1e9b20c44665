import pytest

from assessor.campaign.judging.pace import time_left
from tests.teamwork import fill_topics


def test_terms_are_tidied_and_saving_the_same_again_changes_nothing(small):
    notes = small.desk("ana").notes
    saved = notes.save("1", terms=[" water  lily ", "", "water lily", "frog"], notes="a\0b")
    assert (saved.terms, saved.notes, saved.version) == (("water lily", "frog"), "a\ufffdb", 1)
    assert notes.save("1", terms=saved.terms, notes=saved.notes) == saved == small.desk("ana").notes.get("1")


def test_what_another_window_wrote_meanwhile_is_kept(small):
    notes = small.desk("ana").notes
    seen = notes.save("1", terms=["frog", "newt"], notes="old")
    notes.save("1", terms=["frog", "newt", "toad"], notes="old\ntheirs", since=seen)
    merged = notes.save("1", terms=["frog", "reed"], notes="mine", since=seen)
    assert (merged.terms, merged.notes) == (("frog", "reed", "toad"), "mine\ntheirs")


def test_the_pace_is_the_mean_of_ones_own_timed_answers(small):
    desk = small.desk("ana")
    small.desk("ben").grade(1, seconds=100)
    for seconds in (1, 2, 0, 3, 4):
        desk.grade(0, seconds=seconds)
    assert desk.pace() is None
    desk.grade(0, seconds=20)
    assert desk.pace() == 6


@pytest.mark.parametrize(
    ("documents", "pace", "text"),
    [
        (0, 9, ""),
        (5, None, ""),
        (2, 5, "under a minute left"),
        (240, 10, "about 40 min left"),
        (720, 15, "about 3 hours left"),
    ],
)
def test_the_time_left_in_words(documents, pace, text):
    assert time_left(documents, pace) == text


def test_the_review_searches_notes_and_leaves_out_what_was_withdrawn(small):
    desk = small.desk("ana")
    noted = desk.document.id
    desk.grade(1, note="Straße")
    desk.grade(2)
    desk.undo()
    assert [each.document_id for each in desk.review.answers()] == [noted]
    assert [each.document_id for each in desk.review.answers(words="STRASSE text")] == [noted]
    assert desk.review.answers(words="%") == desk.review.answers(topic="2") == []


def test_putting_off_takes_time_but_judges_nothing(campaign, tmp_path):
    fill_topics(campaign, tmp_path, [50])
    desk = campaign.desk("ana")
    for _ in range(50):
        desk.later(seconds=2)
    assert desk.pace() is None
    while desk.document:
        desk.grade(1, seconds=10)
    assert (desk.pace(), campaign.team.table()["per_hour"].item()) == (12, 300)
    assert campaign.pool.add_all(dry_run=True).rate.seconds == 12
