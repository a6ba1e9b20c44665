import io
import json

import pandas as pd
import pytest

import assessor
from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions
from assessor.formats.readers.runs import read_runs
from tests.formats.reading import rankings

TWO = {"bm25": {"1": [("a", 12.0)]}, "dense": {"1": [("b", 0.9)]}}


def runs(source, notes=None, **options):
    found = read_runs([source], ReadOptions(**options), [] if notes is None else notes)
    return {run.name: rankings(run) for run in found}


def refused(source, **options):
    with pytest.raises(AssessorError) as caught:
        runs(source, **options)
    return caught.value.message


@pytest.mark.parametrize("column", ["name", "run", "System", "run_name", "model", "Method", "tag", "retriever"])
@pytest.mark.parametrize("first", [True, False])
def test_a_table_or_a_frame_gives_a_run_for_each_name(write, column, first):
    rows = [[column, "qid,docno,score"], ["bm25", "1,a,12"], ["dense", "1,b,0.9"]]
    text = "".join(",".join(row if first else row[::-1]) + "\n" for row in rows)
    assert runs(write(text)) == runs(pd.read_csv(io.StringIO(text))) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "1 Q0 a 1 12 bm25\n1 Q0 b 1 0.9 dense\n",
        json.dumps({"bm25": {"1": {"a": 12}}, "dense": {"1": {"b": 0.9}}}),
        '{"bm25": [{"qid": 1, "docno": "a", "score": 12}], "dense": [{"qid": 1, "docno": "b", "score": 0.9}]}',
    ],
)
def test_runs_that_were_joined_in_other_ways_are_told_apart(write, text):
    assert runs(write(text)) == TWO


def test_quepid_snapshots_are_a_run_each(write):
    text = "Snapshot Name,Snapshot Time,Case ID,Query Text,Doc ID,Doc Position\nold,9:00,4,q1,a,1\nnew,9:30,4,q1,a,1\n"
    found = runs(write(text + "new,9:30,4,q1,b,2\nold,9:00,4,q2\n"))
    assert found == {"old": {"q1": [("a", -1)]}, "new": {"q1": [("a", -1), ("b", -2)]}}


def test_two_columns_may_name_a_run_together(write):
    path = write("system,config,qid,docno,score\nbm25,k1,1,a,1\nbm25,k2,1,a,2\nlm,k1,1,a,3\n")
    assert {name: run["1"][0][1] for name, run in runs(path).items()} == {"bm25-k1": 1, "bm25-k2": 2, "lm-k1": 3}


@pytest.mark.parametrize(
    "text",
    [
        "qid,sku,name,score\n1,a,Red kettle,2\n1,b,Teapot,1\n",
        "qid,docno,rank,score,retriever\n1,a,1,2,bm25\n1,b,2,1,dense\n",
        "name,qid,docno,score\nbm25,1,a,2\nbm25,1,b,1\n",
        "1 Q0 a 1 2 mine\n1 Q0 b 2 1 mien\n",
    ],
    ids=["products", "hybrid", "one-name", "mistyped-tag"],
)
def test_one_ranking_stays_one_run(write, text):
    assert runs(write(text, "one.txt")) == {"one": {"1": [("a", 2), ("b", 1)]}}


def test_a_long_catalogue_with_its_names_first_stays_one_run(write):
    path = write("name,qid,sku,score\n" + "".join(f"x{sku},1,{sku},{sku}\n" for sku in range(30)))
    assert len(runs(path)) == 1


def test_a_column_with_an_unknown_heading_is_offered_and_the_remedy_works(write):
    path = write("Verfahren,qid,docno,score\nx,1,a,2\nx,1,b,1\ny,1,b,4\ny,1,a,3\n")
    option = refused(path).options[0]
    assert runs(path, **{option.name: option.value}) == {
        "x": {"1": [("a", 2), ("b", 1)]},
        "y": {"1": [("b", 4), ("a", 3)]},
    }


@pytest.mark.parametrize("rank", ["rank", "shelf"])
def test_such_a_column_gets_a_note_where_no_document_is_repeated(write, rank):
    notes = []
    runs(write(f"arm,qid,docno,{rank},score\nx,1,a,1,2\nx,1,b,2,1\ny,1,c,1,4\ny,1,d,2,3\n"), notes)
    assert "--run-column arm" in notes[0]


def test_a_row_without_a_name_and_a_name_in_two_files_are_refused(write):
    assert "line 3: The run's name is missing" in refused(write("run,qid,docno,score\nx,1,a,2\n,1,b,1\n"))
    write("1 Q0 a 1 2 t\n", "runs/x")
    assert 'a run called "x"' in refused(write("run,qid,docno,score\nx,1,a,2\ny,1,b,1\n", "runs/table").parent)


def test_score_gives_each_system_of_a_frame_its_own_score():
    frame = pd.DataFrame({"name": ["bm25", "dense"], "qid": ["1", "1"], "docno": ["a", "b"], "score": [12, 0.9]})
    qrels = {"1": {"a": 0, "b": 1}}
    with pytest.warns(UserWarning, match="names 2 runs"):
        scores = assessor.score(qrels, frame, ["MAP"])
    assert dict(zip(scores["run"], scores["value"], strict=True)) == {"bm25": 0, "dense": 1}
    with pytest.raises(AssessorError, match="cannot take one name"):
        assessor.score(qrels, {"mine": frame})


def test_a_named_rank_column_decides_unless_a_score_column_is_named_too(write):
    text = "query,docid,position,score\nq1,pinned,1,0.5\nq1,b,2,11\n"
    for source in (write(text), pd.read_csv(io.StringIO(text))):
        (by_rank,) = runs(source, rank_column="position").values()
        (by_score,) = runs(source, rank_column="position", score_column="score").values()
        assert (by_rank["q1"][0][0], by_score["q1"][0][0]) == ("pinned", "b")


def test_all_broken_runs_of_a_folder_are_named_and_the_remedy_reads_the_rest(write):
    write("1 Q0 a 1 high t\n", "runs/first")
    write("1 Q0 a 1 2 t\n", "runs/sound")
    folder, notes = write("1 Q0 a 1 2 t\n1 Q0 b\n", "runs/third").parent, []
    message = refused(folder)
    assert "first, line 1" in message
    assert "third, line 2" in message
    assert runs(folder, notes, **{message.options[-1].name: True}) == {"sound": {"1": [("a", 2)]}}
    assert ["2 broken runs" in notes[0], "first" in notes[1], "third" in notes[2]] == [True] * 3
    assert "line 1" in refused(folder / "first", skip_broken=True)
