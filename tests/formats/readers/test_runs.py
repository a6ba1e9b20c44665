import subprocess
import sys

import pandas as pd
import pytest

from assessor.errors import AssessorError, Cancelled
from assessor.formats.io.source import InputFile
from assessor.formats.options import ReadOptions
from assessor.formats.readers.run_inputs import run_name
from assessor.formats.readers.runs import read_runs
from assessor.formats.readers.topic_ids import stable_id
from assessor.model import Topic
from tests.formats.readers.fast import fast_run
from tests.formats.reading import read, read_run, refusal
from tests.formats.samples import RUN

GOOD = "1 Q0 a 1 3 t\n\n# remark\n1 Q0 b 2 2 t\n"


def test_comments_mixed_spacing_interleaved_topics_and_any_second_column_are_fine(write):
    path = write("# topic Q0 docid rank score tag\n 1\tx  d2 0 1\tt \n2 0 é3 0 5e-1 t\n  # b\n1 Q0 d1 0 2.5 t")
    assert read("runs", path) == RUN
    assert fast_run(InputFile(path, "runs", ReadOptions())).tag == "t"


@pytest.mark.parametrize(("ranks", "misranked"), [((0, 0), 0), ((0, 1), 0), ((2, 1), 1)])
def test_only_ranks_that_contradict_the_scores_are_counted(write, ranks, misranked):
    path = write("1 Q0 a {} 3 t\n1 Q0 b {} 2 t\n".format(*ranks))
    assert read_run(path, ReadOptions(), []).misranked_topics == misranked


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((f"1 Q0 c 3 {score} t", f'The score "{score}" is not') for score in ("nan", "0,9", "high", "1_0", "inf")),
        ("1 Q0 c 3 1", "The line has 5 columns, not 6"),
        ("1  c 3 1 t", "The line has 5 columns, not 6"),
        ("1 Q0 c d 3 1 t", "The line has 7 columns, not 6"),
        ("1 Q0 c\xa0d 3 1 t", "The line has 7 columns, not 6"),
        ("1 Q0 a 3 1 t", "Topic 1 has document a twice, here and on line 1"),
    ],
)
def test_a_bad_line_is_refused_with_its_physical_number(write, line, cause):
    assert f"input.txt, line 5: {cause}" in refusal("runs", write(GOOD + line))


@pytest.mark.parametrize(
    "text",
    ["\n1 Q0 a 1 1 t\n1 Q0 a 2 4 t\n", '{"1": {\n"a": 1,\n"a": 4}}', "qid,docno,score\n1,a,4\n1,a,1\n"],
)
def test_a_repeated_document_is_refused_unless_the_higher_is_to_be_kept(write, text):
    message, notes = refusal("runs", write(text)), []
    assert "line 3: Topic 1 has document a twice, here and on line 2" in message
    assert "--keep-higher" in message
    assert read("runs", write(text), notes, keep_higher=True) == {"1": [("a", 4.0)]}
    assert "dropped 1 line" in notes[0]


@pytest.mark.parametrize(
    "text",
    ["1 0 a 1\n1 0 b 0\n", "1 a 1\n1 b 1\n", "query-id\tcorpus-id\tscore\n1\ta\t1\n", "query,docid,rating\ntv,a,1\n"],
)
def test_qrels_given_as_a_run_are_refused_saying_so(write, text):
    assert "qrels" in refusal("runs", write(text)).partition(": ")[2]


def test_a_third_column_of_scores_is_not_taken_for_ranks(write):
    assert "header row" in refusal("runs", write("1 a 0.5\n"))
    falling = write("1 a 30\n1 b 20\n1 c 10\n")
    assert "as scores do" in refusal("runs", falling)
    assert read("runs", falling, format="msmarco")["1"][0][0] == "c"


def test_swapped_rank_and_score_get_a_note(write):
    notes = []
    read("runs", write("1 Q0 a 9.5 1 t\n1 Q0 b 8.5 2 t\n"), notes)
    assert "swapped" in notes[0]


def test_decimal_commas_beside_points_are_ambiguous(write):
    assert 'line 2: The score "1,234"' in refusal("runs", write("qid;docid;score\n1;a;1,234\n1;b;999.5\n"))


def test_quepid_snapshots_name_topics_by_their_text(write):
    path = write(
        "Snapshot Name,Case ID,Query Text,Doc ID,Doc Position\n"
        "s,4,Red  Shoes,a,1\ns,4,1984,b,1\ns,4,hat,c,1\ns,4,zz,,\n"
    )
    found = read("runs", path, known=[Topic("7", "red shoes"), Topic("8", "1984")])
    assert found == {"7": [("a", -1.0)], "8": [("b", -1.0)], stable_id("hat"): [("c", -1.0)]}
    assert "both topic 1 and topic 2" in refusal("runs", path, known=[Topic("1", "hat"), Topic("2", "hat")])


def test_a_query_column_may_hold_ids(write):
    assert list(read("runs", write("query,doc,score\nQ1,a,1\n"), known=[Topic("Q1", "tea")])) == ["Q1"]
    assert list(read("runs", write("query,doc,score\n301,a,1\n"))) == ["301"]


def test_options_name_unusual_columns(write):
    path = write("Frage,Treffer,Wert\n1,a,2\n")
    assert "--topic-column" in refusal("runs", path)
    chosen = {"topic_column": "frage", "document_column": "Treffer"}
    assert read("runs", path, score_column="Wert", **chosen) == {"1": [("a", 2.0)]}
    assert 'no column "Punkte"' in refusal("runs", path, score_column="Punkte", **chosen)


def test_workbooks_and_parquet_are_tables(workbook, tmp_path):
    rows = [["qid", "docno", "score"], [1, "d1", 2.5], [1, "d2", 1], [2.0, "é3", 0.5]]
    pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(tmp_path / "run")
    assert read("runs", tmp_path / "run") == RUN
    assert read("runs", workbook([["About this file"]], [["Results"], [], *rows])) == RUN


def test_a_prefix_is_replaced_or_added(write):
    assert list(read("runs", write("qtest.1 Q0 a 1 1 t\n"), replace_prefix=("qtest.", "clef."))) == ["clef.1"]
    assert list(read("runs", write(GOOD), replace_prefix=("", "ann-"))) == ["ann-1"]


@pytest.mark.parametrize(
    ("file", "name"), [("input.Sel50.gz", "Sel50"), ("bm25.k1.2.run.txt.ZST", "bm25.k1.2"), ("input.txt", "input")]
)
def test_a_run_is_named_after_its_file(file, name):
    assert run_name(file) == name


def test_a_folder_gives_its_runs_in_order_and_can_be_cancelled(write, tmp_path):
    for name in [*"gfedcba", ".DS_Store"]:
        write(GOOD, f"runs/{name}")
    assert [run.name for run in read_runs([tmp_path / "runs"], ReadOptions(), [])] == list("abcdefg")

    def cancel(step, share):
        if share > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(read_runs([tmp_path / "runs"], ReadOptions(), [], progress=cancel))


def test_two_files_that_give_one_name_are_refused(write):
    with pytest.raises(AssessorError, match='both be the run "a"'):
        list(read_runs([write(GOOD, "a.run"), write(GOOD, "a.txt")], ReadOptions(), []))


def test_trec_files_are_read_without_the_slow_libraries(write):
    script = (
        "import sys; from assessor.formats.readers import runs, qrels; o = runs.ReadOptions();"
        "list(runs.read_runs(sys.argv[1:2], o, [])); qrels.read_qrels(sys.argv[2], o, []);"
        "print(sorted({'pandas', 'lxml', 'openpyxl', 'warcio', 'ir_datasets'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, write(GOOD, "run"), write("1 0 a 1\n", "qrels")]
    assert subprocess.check_output(command, text=True).strip() == "[]"


def test_whole_scores_in_short_rankings_are_not_taken_for_ranks(write):
    assert "falls from line to line" in refusal("runs", write("1 a 9\n1 b 8\n2 a 9\n2 c 3\n3 a 7\n3 b 5\n"))


def test_a_column_called_query_may_hold_ids_with_letters(write):
    assert list(read("runs", write("query,doc,score\nPLAIN-1,a,2\nq2,b,3\n"))) == ["PLAIN-1", "q2"]


def test_json_may_name_topics_by_their_query_text(write):
    assert list(read("runs", write('{"Red shoes": ["a"]}'), known=[Topic("7", "red shoes")])) == ["7"]


def test_queries_that_match_no_topic_are_named_by_their_words(write):
    path, notes = write("query,sku,position\nred shoes,a,1\ntea pots,b,1\n"), []
    read("runs", path, notes, known=[Topic("7", "red shoes")])
    assert '"tea pots"' in notes[0]
    message = refusal("runs", path, known=[Topic("7", "hats")])
    assert 'it has "red shoes", the campaign has "hats"' in message


@pytest.mark.parametrize("words", ["more words", "k1=0.9, b=0.4"])
def test_words_after_the_tag_are_ignored_with_a_note(write, words):
    notes = []
    run = read_run(write(f"301 Q0 a 1 2.1 tag {words}\n301 Q0 b 2 1 tag {words}\n"), ReadOptions(), notes)
    assert (run.tag, run.documents.to_pylist(), run.scores.tolist()) == ("tag", ["a", "b"], [2.1, 1])
    assert "words after the tag on 2 lines" in notes[0]


@pytest.mark.parametrize("line", ["1 Q0 a 7 1 2.1 tag", "1 2 Q0 a 1 2.1 tag", "1 Q0 a 1 2 t 1 Q0 b 2 1 t"])
def test_shifted_columns_and_joined_lines_are_not_words_after_the_tag(write, line):
    assert "columns, not 6" in refusal("runs", write(line))


def test_an_ntcir_description_may_take_several_lines(write):
    assert read("runs", write("<SYSDESC>BM25\nwith stems</SYSDESC>\n1 0 a 1 2 t\n")) == {"1": [("a", 2)]}


@pytest.mark.parametrize("text", ["1\ta\t1\t12.5\n", "1\ta\t1\t12\n"])
def test_colbert_lines_have_a_rank_and_a_score(write, text):
    assert read("runs", write(text)) == {"1": [("a", float(text.split()[-1]))]}


@pytest.mark.parametrize("text", ["1 0 1 1\n1 0 2 0\n", "1 1 1 1\n1 1 2 0\n", "1 0.5 17 2\n1 1 30 0\n"])
def test_qrels_with_numbers_as_ids_are_not_taken_for_colbert(write, text):
    assert "looks like qrels" in refusal("runs", write(text))
