import pytest

from tests.formats.reading import read, refusal

LAYOUTS = ["# remark\n1 0 a {}\n1 0 {} {}\n", "qid,docid,grade\n1,a,{}\n1,{},{}\n", '{{"1": {{\n"a": {},\n"{}": {}}}}}']
every_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=["trec", "csv", "json"])


@every_layout
def test_a_pair_twice_with_one_grade_counts_once_with_a_note(write, layout):
    notes = []
    assert read("qrels", write(layout.format(1, "a", 1)), notes) == {"1": {"a": 1}}
    assert "1 line repeated a pair" in notes[0]


@every_layout
def test_a_pair_with_two_grades_is_refused_with_both_lines(write, layout):
    message = refusal("qrels", write(layout.format(1, "a", 2)))
    assert "line 3: Topic 1, document a has grade 2 here and grade 1 on line 2" in message


@every_layout
@pytest.mark.parametrize("grade", ["0.9", "NaN", "1001", "1e400"])
def test_a_grade_that_is_not_a_small_whole_number_is_refused_with_its_line(write, layout, grade):
    assert "line 3: The grade" in refusal("qrels", write(layout.format(1, "b", grade)))


@every_layout
def test_grades_are_mapped_once(write, layout):
    assert read("qrels", write(layout.format(1, "b", 4)), grade_map={1: 4, 4: 1}) == {"1": {"a": 4, "b": 1}}


@pytest.mark.parametrize(
    "text",
    ["1 Q0 a 1 2 t\n", "qid,docno,rank,score\n1,a,0,2\n", "".join(f"1\td{rank}\t{rank}\n" for rank in range(1, 30))],
    ids=["trec", "table", "msmarco"],
)
def test_a_run_given_as_qrels_is_refused_saying_so(write, text):
    assert "looks like a run" in refusal("qrels", write(text))


@pytest.mark.parametrize("kind", ["qrels", "pool"])
@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,a b,1", "has white space"), ("1 2,a,1", "has white space"), ("#1,a,1", "starts with #"), (",a,1", "missing")],
)
def test_ids_that_no_trec_file_could_hold_are_refused(write, kind, row, cause):
    message = refusal(kind, write(f"qid,docid,grade\n1,z,0\n{row}\n"))
    assert "line 3" in message
    assert cause in message


def test_one_assessor_is_taken_from_a_table_of_several(write):
    path, notes = write("topic,document,assessor,grade\n1,a,ann,1\n1,a,bo,2\n1,b,bo,\n"), []
    assert '"ann", "bo"' in refusal("qrels", path)
    assert "--assessor" in refusal("qrels", path, assessor="cy")
    assert read("qrels", path, notes, assessor="bo") == {"1": {"a": 2}}
    assert "1 row with no grade" in notes[1]


def test_a_folder_is_merged_and_a_conflict_names_the_other_file(write):
    write("1 0 a 1\n", "all/one")
    assert read("qrels", write("2 0 a 0\n", "all/two").parent) == {"1": {"a": 1}, "2": {"a": 0}}
    assert "on line 1 of" in refusal("qrels", write("1 0 a 0\n", "all/two").parent)


def test_a_pool_lists_each_pair_once(write):
    assert read("pool", write("2 a\n1 a\n2 a\n")) == [("2", "a"), ("1", "a")]


def test_a_run_has_one_group(write):
    assert read("groups", write("my run\tThe Team\n")) == {"my run": "The Team"}
    assert 'line 2: Run "a" is in "y" here and in "x" on line 1' in refusal("groups", write("a x\na y\n"))
    assert "line 2" in refusal("groups", write("run,group\na,\n"))


@pytest.mark.parametrize("text", ["1 0 a 1\n1\t0\tb\t0\r\n", "1 0 a 1\n#2 0 c 1\n1 0 b 0", "1 0 a 1\n\n 1  0 b 0 \n"])
def test_tidy_and_untidy_lines_give_the_same_grades(write, text):
    assert read("qrels", write(text)) == {"1": {"a": 1, "b": 0}}


def test_a_short_line_is_not_made_up_for_by_a_long_one(write):
    assert "line 3: The line has 3 columns" in refusal("qrels", write("1 0 a 1\n1 0 b 1\n1 0 c\n1 1 0 d 1\n"))


def test_smart_qrels_with_the_document_second_are_not_read_as_grades_of_document_0(write):
    assert "Every document id is 0" in refusal("qrels", write("1 28 0 0\n1 35 0 0\n2 29 0 0\n"))


def test_a_run_with_ranks_from_0_is_not_qrels(write):
    assert "looks like a run" in refusal("qrels", write("".join(f"1 d{rank} {rank}\n" for rank in range(12))))


def test_a_list_of_documents_in_json_gives_each_the_grade_1(write):
    assert read("qrels", write('{"1": ["b"], "2": [7, "c"]}')) == {"1": {"b": 1}, "2": {"7": 1, "c": 1}}


@pytest.mark.parametrize("kind", ["runs", "qrels", "pool", "groups"])
@pytest.mark.parametrize(
    "text", ['{"1": [[[1]]]}', "[1, 2]", '["a"]', '{"1": {"a": [[]]}, "2": 3}', '{"1": {"a": {}}}']
)
def test_valid_json_of_an_unknown_shape_is_not_called_invalid(write, kind, text):
    assert "valid" not in refusal(kind, write(text, "x.json")).partition("x.json")[2]


def test_pairs_that_a_sample_did_not_draw_have_no_grade(write):
    notes = []
    assert read("qrels", write("1 0 a 2 1\n1 0 b 2 -1\n"), notes) == {"1": {"a": 1}}
    assert "1 row with no grade" in notes[1]


@pytest.mark.parametrize("line", ["1 Q0 d{0} {0} 5\n", "1 d{0} {0} 5\n"], ids=["no-tag", "colbert"])
def test_runs_with_whole_scores_are_not_qrels_either(write, line):
    assert "looks like a run" in refusal("qrels", write("".join(map(line.format, range(1, 12)))))


def test_ranklib_lines_need_their_document(write):
    assert read("qrels", write("2 qid:1 # a kettle\n")) == {"1": {"a": 2}}
    assert "line 2: The line names no document" in refusal("qrels", write("2 qid:1 # a\n1 qid:1 1:0.5\n"))


def test_a_row_that_ends_early_is_skipped_and_counted(write):
    notes = []
    assert read("qrels", write("query,docid,rating\nq1,a,2\nred tea pot\nq1,b\n"), notes) == {"q1": {"a": 2}}
    assert ["1 row with no document" in notes[0], "1 row with no grade" in notes[1]] == [True, True]


@pytest.mark.parametrize("row", ["1 b 2", "1;b;2", "1\tb\t2"])
def test_a_row_with_other_separators_is_not_taken_for_one_that_ends_early(write, row):
    assert "line 3: The row has 1 column" in refusal("qrels", write(f"qid,docid,rating\n1,a,2\n{row}\n"))


def test_a_pool_is_not_qrels_and_three_columns_of_qrels_are_not_a_pool(write):
    assert "looks like a pool" in refusal("qrels", write("1 0 5\n2 0 7\n"))
    assert "3 columns, not 2" in refusal("pool", write("1 a 1\n"))


def test_a_second_column_of_grades_is_named(write):
    path, notes = write("qid,docid,rating,label\n1,a,2,0\n"), []
    assert read("qrels", path, notes) == {"1": {"a": 2}}
    assert read("qrels", path, **{each.name: each.value for each in notes[0].options}) == {"1": {"a": 0}}
