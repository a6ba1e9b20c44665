"""Tables of several judges and of labels, and the remedy that each refusal names."""

import io

import pandas as pd
import pytest

from assessor.campaign.campaign import Campaign
from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions
from tests.building import write, write_run

JUDGES = "qid,docno,{},label\n1,b,ann,1\n1,a,bo,1\n"


@pytest.fixture
def wands(tmp_path):
    with Campaign.create(tmp_path / "c.assessor", scale="0=Irrelevant,1=Partial,2=Exact") as campaign:
        campaign.topics.add(write(tmp_path / "topics.tsv", "1\ttea\n"))
        yield campaign


@pytest.fixture
def add(wands, tmp_path):
    def add(text, name="ann", base=False, **options):
        source = write(tmp_path / "qrels.txt", text) if isinstance(text, str) else text
        add.notes = wands.qrels.add(source, assessor=name, base=base, options=ReadOptions(**options)).notes
        return {(row.topic, row.document): row.grade for row in wands.qrels.table().itertuples()}

    return add


@pytest.fixture
def refused(add):
    def refused(*arguments, **options):
        with pytest.raises(AssessorError) as caught:
            add(*arguments, **options)
        return caught.value.message

    return refused


@pytest.mark.parametrize("column", ["annotator", "judge", "Rater", "user_email", "worker_id", "labeled_by", "model"])
def test_only_the_named_judges_rows_are_taken(add, column):
    assert add(JUDGES.format(column)) == {("1", "b"): 1}


def test_a_frame_and_an_address_work_alike(add):
    assert add(pd.read_csv(io.StringIO(JUDGES.format("user").replace("ann", "Ann@shop.example")))) == {("1", "b"): 1}


def test_several_judges_never_become_one_person_but_may_be_base_qrels(add, refused, tmp_path):
    assert '"ann", "bo"' in refused(JUDGES.format("rater"), "cy")
    (tmp_path / "all").mkdir()
    for name in ("ann", "bo"):
        write(tmp_path / "all" / name, f"qid,docno,rater,label\n1,of-{name},{name},1\n")
    assert '"ann", "bo"' in refused(tmp_path / "all", "cy")
    assert add(JUDGES.format("rater"), "crowd", base=True) == {("1", "a"): 1, ("1", "b"): 1}
    assert "taken together" in add.notes[0]


def test_a_table_of_one_judge_is_taken_under_any_name(add):
    assert add("topic,document,assessor,grade\n1,a,ann,1\n", "bo") == {("1", "a"): 1}


def test_a_brand_with_the_assessors_name_selects_nothing(add):
    assert len(add("qid,sku,brand,label\n1,a,ann,1\n1,b,acme,1\n")) == 2


def test_a_judge_column_with_an_unknown_heading_is_offered(add, refused):
    text = "qid,docno,Bewerter,label\n1,a,x,1\n1,a,y,2\n"
    assert add(text, **{option.name: option.value for option in refused(text).options}) == {("1", "a"): 2}


@pytest.mark.parametrize("text", ["qid,docno,assessor,label\n1,a,ann,1\n", "qid,docno,label\n1,a,1\n", "1 0 a 1\n"])
def test_score_refuses_an_assessor_whom_the_qrels_do_not_name(cli, tmp_path, text):
    printed = cli("score", write(tmp_path / "q", text), write_run(tmp_path / "r", {"1": ["a"]}), "--assessor", "bo")
    assert (printed.code, printed.out) == (1, "")
    assert '"bo"' in printed.err


def test_score_finds_the_assessor_in_any_column(cli, tmp_path):
    files = write(tmp_path / "q", JUDGES.format("Bewerter")), write_run(tmp_path / "r", {"1": ["a"]})
    assert "r,all,MAP,1.0" in cli("score", *files, "--assessor", "bo", "-m", "MAP", "--format", "csv").out


def test_labels_are_matched_to_the_scale(add):
    assert add("query_id\tproduct_id\tlabel\n1\ta\tExact\n1\tb\tirrelevant\n") == {("1", "a"): 2, ("1", "b"): 0}


def test_other_labels_are_listed_and_can_be_mapped(cli, add, refused, tmp_path):
    text = "qid,docno,label\n1,a,E\n1,b,S\n"
    message = refused(text)
    assert 'line 2: The grade "E"' in message
    assert [option.name for option in message.options] == ["grade_map"]
    assert add(text, grade_map={"e": 2, "S": 1}) == {("1", "a"): 2, ("1", "b"): 1}
    run = write_run(tmp_path / "r", {"1": ["b", "a"]})
    assert "0.5000" in cli("score", tmp_path / "qrels.txt", run, "--map-grades", "E=1,S=0", "-m", "MAP").out


def test_a_map_of_labels_that_the_file_lacks_is_refused(refused):
    assert "None of the grades to be mapped" in refused("1 0 a 1\n", grade_map={"Exact": 2})


@pytest.mark.parametrize("odd", ["7", "Unsure", "0.5"])
def test_a_few_grades_outside_the_scale_get_a_line_and_can_be_skipped(add, refused, odd):
    text = f"1 0 a 1\n1 0 b {odd}\n1 0 c 0\n"
    message = refused(text)
    assert "line 2" in message
    assert add(text, **{message.options[-1].name: True}) == {("1", "a"): 1, ("1", "c"): 0}
    assert "skipped 1 row" in add.notes[0]


@pytest.mark.parametrize(
    "text", ["1 1 a 1\n1 2 a 0\n1 3 a 2\n", "query_id,doc_id,relevance,subtopic_id\n1,a,0,1\n1,a,2,2\n1,a,1,3\n"]
)
def test_subtopic_qrels_are_named_and_can_give_the_highest_grade(add, refused, text):
    message = refused(text)
    assert "subtopic qrels" in message
    assert add(text, **{option.name: True for option in message.options}) == {("1", "a"): 2}
