import pytest

from assessor import ReadOptions, Scale
from assessor.errors import AssessorError, InputError, ReplaceNeeded
from tests.building import write_qrels


@pytest.fixture
def add(small, tmp_path):
    return lambda name, grades, **options: small.qrels.add(
        write_qrels(tmp_path / "qrels", {"1": grades}), assessor=name, **options
    )


def test_qrels_hold_unpooled_pairs_too(small, add):
    add("ana", {"d0": 1, "unpooled": 2})
    assert small.qrels.grades() == {"1": {"d0": 1, "unpooled": 2}}


def test_several_grades_give_their_lower_median(small, add):
    add("ana", {"d0": 3, "d1": 3})
    add("ben", {"d0": 0, "d1": 0})
    add("cy", {"d1": 2})
    assert small.qrels.grades() == {"1": {"d0": 0, "d1": 2}}
    assert small.qrels.grades("ana") == {"1": {"d0": 3, "d1": 3}}


def test_base_qrels_come_before_assessors_and_can_be_left_out(small, add):
    add("ana", {"d0": 0, "d1": 1})
    add("NIST", {"d0": 2}, base=True)
    assert small.qrels.grades() == {"1": {"d0": 2, "d1": 1}}
    assert small.qrels.grades(additions_only=True) == {"1": {"d1": 1}}


def test_a_models_grades_count_only_by_name(small, add):
    add("llm", {"d0": 2}, model=True)
    assert small.qrels.grades() == {}
    assert small.qrels.grades("llm") == {"1": {"d0": 2}}


def test_importing_again_changes_nothing(small, add):
    add("ana", {"d0": 1})
    history = small.version().last_entry
    assert str(add("ana", {"d0": 1})) == "0 grades added, 1 already there."
    assert small.version().last_entry == history


def test_replacing_appends_the_changed_and_withdraws_the_missing(small, add):
    add("ana", {"d0": 1, "d1": 1, "d2": 1})
    with pytest.raises(ReplaceNeeded, match="changes 1 judgment, withdraws 1 and adds 1"):
        add("ana", {"d0": 1, "d1": 3, "d7": 0})
    assert small.qrels.grades() == {"1": {"d0": 1, "d1": 1, "d2": 1}}
    add("ana", {"d0": 1, "d1": 3, "d7": 0}, replace=True)
    assert small.qrels.grades() == {"1": {"d0": 1, "d1": 3, "d7": 0}}


def test_a_grade_outside_the_scale_is_refused_until_it_is_mapped(small, add):
    with pytest.raises(InputError, match="grades -2, 1, 4, but the campaign's scale has 0, 1, 2, 3"):
        add("ana", {"d0": 4, "d1": -2, "d2": 1})
    assert small.assessors() == []
    add("ana", {"d0": 4, "d1": -2, "d2": 1}, options=ReadOptions(grade_map={4: 3, -2: 0}))
    assert small.qrels.grades() == {"1": {"d0": 3, "d1": 0, "d2": 1}}


def test_a_scale_may_be_relabelled_and_grow_but_keeps_its_used_grades(small, add):
    add("ana", {"d0": 3})
    with pytest.raises(AssessorError, match="Grade 3 has been used"):
        small.configure(scale=Scale.parse("three-point"))
    small.configure(scale=Scale.parse("0=No,3=Yes,4=Perfect", 3))
    assert (small.settings.scale.values, small.settings.scale.level) == ((0, 3, 4), 3)


def test_cranfields_topic_numbers_are_reported_as_not_matching_its_qrels(campaign, data):
    folder = data / "formats" / "cranfield-smart"
    campaign.configure(scale=Scale.parse("five-point"))
    campaign.topics.add(folder / "cran.qry")
    options = ReadOptions(grade_map={-1: 0, 1: 4, 2: 3, 3: 2, 4: 1})
    summary = campaign.qrels.add(folder / "cranqrel", assessor="Cleverdon", options=options)
    assert "--number-by-position" in summary.notes[-1]
