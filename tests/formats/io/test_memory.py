import json

import numpy as np
import pandas as pd
import pytest
from ir_measures import Qrel, ScoredDoc

from assessor.formats.options import KINDS
from tests.formats.reading import read, refusal

RUN = pd.DataFrame({"qid": ["1", "1", "2"], "docno": ["10", "7", "7"], "score": [0.5, 2.0, 1.0]})
RANKINGS = {"1": [("7", 2.0), ("10", 0.5)], "2": [("7", 1.0)]}


@pytest.mark.parametrize(
    "given",
    [
        RUN,
        RUN.astype({"qid": int, "docno": float, "score": "float32"}),
        RUN.astype({"qid": "category", "docno": object, "score": str}),
        RUN.astype({"docno": int}).convert_dtypes(dtype_backend="pyarrow"),
        RUN.assign(docno=[" 10", "7 ", "7"]),
        RUN.set_index(["qid", "docno"]),
        pd.concat([RUN, RUN[["score"]] * 9], axis=1),
        {np.int64(1): {10.0: np.float32(0.5), "7": 2}, 2: {np.str_("7"): 1}, 3: {}},
        [ScoredDoc(*row) for row in RUN.to_numpy()],
    ],
)
def test_a_run_is_the_same_in_any_form(given):
    assert read("runs", given) == RANKINGS


def test_qrels_come_from_dicts_and_from_a_generator():
    assert read("qrels", (Qrel("1", name, 2) for name in "ab")) == {"1": {"a": 2, "b": 2}}
    assert read("qrels", {1: {2**60 + 1: np.int8(1), 2.0: 0.0}}) == {"1": {"1152921504606846977": 1, "2": 0}}


@pytest.mark.parametrize("kind", ["runs", "qrels", "pool"])
def test_a_dict_of_lists_is_read_as_its_json_is(write, kind):
    given = {"1": ["b", "a"], "2": [7], "3": []}
    assert read(kind, given) == read(kind, write(json.dumps(given)))


def test_a_set_lists_relevant_documents_but_is_no_ranking():
    assert read("qrels", {"1": {"b"}}) == {"1": {"b": 1}}
    assert "type set" in refusal("runs", {"1": {"a", "b"}})


@pytest.mark.parametrize(
    ("kind", "columns", "options"),
    [
        ("qrels", {"topic": [1, 1, 2], "doc": ["a", "b", "c"], "g": [1, None, 3]}, {"grade_column": "g"}),
        ("runs", {"qid": ["q1", "q1"], "docno": ["a", "a"], "score": [1, 2]}, {"keep_higher": True}),
        ("runs", {"qid": ["q1"], "docno": ["é"], "score": [0.1]}, {"replace_prefix": ("q", "t")}),
        ("runs", {"query": ["green tea"], "docno": ["a"], "score": [1.0], "rank": [0.5]}, {}),
        ("pool", {"qid": [1, 1], "docno": ["a", "a"]}, {}),
        ("topics", {"query": ["tea", "jam"], "narrative": [None, "Sweet"]}, {}),
        ("documents", {"sku": [7, 8], "name": ["Tea", None], "price": [1.5, None]}, {}),
        ("groups", {"run": ["a"], "team": ["x"]}, {}),
    ],
)
def test_a_frame_gives_the_values_and_notes_of_its_file(write, kind, columns, options):
    frame, notes, file_notes = pd.DataFrame(columns), [], []
    assert read(kind, frame, notes, **options) == read(kind, write(frame.to_csv(index=False)), file_notes, **options)
    assert len(notes) == len(file_notes)


def test_ids_may_be_in_the_index_and_cells_may_be_arrays():
    frame = pd.DataFrame({"text": ["tea"], "tags": [np.array(["a", "b"])]}, index=["d1"])
    (document,) = read("documents", frame)
    assert (document.id, document.fields) == ("d1", {"tags": "a\nb"})
    assert read("topics", frame.set_axis(pd.Index([5], name="qid")))[0].id == "5"


@pytest.mark.parametrize(
    ("kind", "given", "message"),
    [
        ("runs", RUN.assign(qid=[1, None, 2]).set_axis(list("xyz")), "frame of the runs, row y: The topic id is"),
        ("runs", pd.concat([RUN, RUN]), "row 0 (position 3): Topic 1 has document 10 twice"),
        ("runs", RUN.assign(docno=[1, 2, 2.0**60]), 'row 2: The ids in "docno" are floating-point'),
        ("runs", RUN.assign(score=[1, np.inf, 2]), 'row 1: The score "inf" is not'),
        ("runs", {"1": {"a": "high"}}, "entry ['1']['a']: The score \"high\" is not"),
        ("runs", {"1": {"\ud800": 1}}, "invisible character"),
        ("qrels", [Qrel("1", "a", 1), Qrel("1", "b", 0.5)], 'record 1: The grade "0.5" is not'),
        ("qrels", [Qrel("1", "a", 1), ScoredDoc("1", "b", 1)], "type ScoredDoc"),
        ("documents", pd.DataFrame({"id": ["a"], "text": [b"\xff"]}), "row 0: A cell cannot be read"),
    ],
)
def test_a_refusal_names_the_input_and_the_row(kind, given, message):
    assert message in refusal(kind, given)


@pytest.mark.parametrize("kind", KINDS)
def test_anything_else_is_refused_with_our_own_error(kind):
    rubbish = [
        None,
        5,
        b"x",
        [],
        [1, None],
        [("1", "a", 1)],
        {"1": None},
        {"1": pd.Series({"a": 2})},
        pd.DataFrame(),
        np.array(1),
    ]
    for given in (*rubbish, object(), pd.Series([1.5]), RUN.set_axis(range(3), axis=1)):
        assert refusal(kind, given)
