import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from assessor.errors import AssessorError
from assessor.reports.tables import SCORE_FORMATS, format_of, frame_text, score_text, table_text
from tests.scoring.cases import qrels_of, run_of, scored


def two_runs(*names):
    return scored(qrels_of("a:1 | b:1"), [run_of("x y a", "low"), run_of("a | b", "high")], names)


def test_a_table_has_a_column_for_each_measure_and_the_best_run_first():
    assert score_text(two_runs("MAP", "NumRet"), "table").splitlines() == [
        "run      MAP  NumRet",
        "----  ------  ------",
        "high  1.0000       2",
        "low   0.1667       3",
    ]


def test_csv_has_a_row_for_each_value_at_full_precision():
    assert score_text(two_runs("MAP", "Judged@1"), "csv", per_topic=True).splitlines()[:7] == [
        "run,topic,measure,value",
        f"low,1,MAP,{1 / 3}",
        "low,1,Judged@1,0.0",
        "low,2,MAP,0.0",
        "low,2,Judged@1,",
        f"low,all,MAP,{1 / 6}",
        "low,all,Judged@1,0.0",
    ]


def test_json_has_null_where_a_value_is_undefined():
    records = json.loads(score_text(two_runs("Judged@1"), "json", per_topic=True))
    assert records[1] == {"run": "low", "topic": "2", "measure": "Judged@1", "value": None}


def test_the_trec_layout_sorts_topics_as_text_and_measures_as_trec_eval_does():
    qrels = {"2": {"a": 1}, "10": {"a": 1}}
    scores = scored(qrels, [run_of("| a", "bm25")], ["P@5", "GMAP", "num_q", "runid", "NumRet"])
    assert score_text(scores, "trec", per_topic=True) == (
        "num_ret               \t10\t0\n"
        "P_5                   \t10\t0.0000\n"
        "num_ret               \t2\t1\n"
        "P_5                   \t2\t0.2000\n"
        "runid                 \tall\tbm25\n"
        "num_q                 \tall\t2\n"
        "num_ret               \tall\t1\n"
        "gm_map                \tall\t0.0032\n"
        "P_5                   \tall\t0.1000\n"
    )


def test_the_trec_layout_names_runs_unasked_only_when_there_are_several():
    assert (
        score_text(scored(qrels_of("a:1"), [run_of("a")], ["MAP"]), "trec") == "map                   \tall\t1.0000\n"
    )
    assert score_text(two_runs("MAP"), "trec").count("runid") == 2


@pytest.mark.parametrize("format", SCORE_FORMATS)
def test_scores_of_no_runs_have_no_rows(format):
    assert "all" not in score_text(scored(qrels_of("a:1"), [], ["MAP"]), format, per_topic=True)


def test_csv_guards_formulas_but_not_negative_numbers():
    text = table_text(["=name", "value"], [["=1+1", -0.5], ['a,"b"\nc', np.int64(-2)]], "csv")
    assert list(csv.reader(io.StringIO(text))) == [["'=name", "value"], ["'=1+1", "-0.5"], ['a,"b"\nc', "-2"]]


def test_markdown_and_latex_show_text_as_it_is():
    rows = [["[a]|<b>*_c_d", 0.5], ["\\x{50%}&$\n#~^", None]]
    assert [" ".join(line.split()) for line in table_text(["run", "P@5"], rows, "markdown").splitlines()[2:]] == [
        r"| \[a\]\|\<b\>\*\_c_d | 0.5000 |",
        r"| \\x{50%}\&\$ #\~^ | |",
    ]
    assert [" ".join(line.split()) for line in table_text(["run", "P@5"], rows, "latex").splitlines()] == [
        r"\begin{tabular}{lr}",
        r"\hline",
        r"run & P@5 \\",
        r"\hline",
        r"{[}a{]}\textbar{}\textless{}b\textgreater{}{*}\_c\_d & 0.5000 \\",
        r"\textbackslash{}x\{50\%\}\&\$ \#\textasciitilde{}\textasciicircum{} & \\",
        r"\hline",
        r"\end{tabular}",
    ]


def test_a_table_lines_up_wide_letters_and_passes_no_terminal_codes():
    lines = table_text(["run", "n"], [["検索", 1], ["\x1b[2J", 22]]).splitlines()
    assert lines[2:] == ["検索    1", " [2J   22"]


def test_a_data_frame_keeps_its_ids_whole_numbers_and_gaps():
    frame = pd.DataFrame({"id": ["007", None], "n": pd.array([1, None], "Int64"), "x": [np.inf, np.nan]})
    assert frame_text(frame, "csv") == "id,n,x\n007,1,inf\n,,\n"
    assert json.loads(frame_text(frame, "json"))[0] == {"id": "007", "n": 1, "x": None}


def test_a_format_comes_from_the_suffix_and_an_unknown_one_is_refused():
    assert [format_of(name) for name in ("a.TEX", "a.md", "a")] == ["latex", "markdown", "csv"]
    with pytest.raises(AssessorError, match="Use one of table, csv"):
        table_text(["a"], [], "trec")


def test_a_small_p_is_not_rounded_to_zero():
    header, rows = ("difference", "p", "adjusted_p"), [(0.00001, 0.00001, 0.0002)]
    assert table_text(header, rows).splitlines()[-1].split() == ["0.0000", "<0.0001", "0.0002"]
    assert r"\textless{}0.0001" in table_text(header, rows, "latex")
    assert table_text(header, rows, "csv").splitlines()[-1] == "1e-05,1e-05,0.0002"


def test_latex_does_not_join_the_hyphens_of_a_name_into_a_dash():
    assert "a-{}-{}-b-c" in table_text(["run"], [["a---b-c"]], "latex")


@pytest.mark.parametrize("format", ["markdown", "latex", "csv"])
def test_a_table_for_a_paper_has_the_title_in_place_of_a_made_up_id(format):
    names = {"q0123456789ab": "red shoes", "401": "401 minorities"}
    text = table_text(["topic", "AP"], [[topic, 0.5] for topic in names], format, topic_names=names)
    assert ("red shoes" in text, "q0123456789ab" in text) == (format != "csv", format == "csv")
    assert "minorities" not in text
