import subprocess
import sys
import weakref
from operator import itemgetter

import pandas as pd
import pytest

from assessor.errors import AssessorError
from assessor.formats.io import source
from assessor.formats.options import ReadOptions
from assessor.scoring.evaluate import ScoreOptions
from assessor.scoring.measures import parse_measures
from assessor.scoring.scorer import Scorer
from assessor.standalone.score import score, score_files

QRELS = pd.DataFrame({"qid": ["1", "1", "2"], "docno": ["007", "7", "NA"], "label": [1, 0, 2]})
RUN = pd.DataFrame({"qid": ["1", "1", "2"], "docno": ["7", "007", "NA"], "score": [2.0, 1.0, 1.0]})


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    return write


def mean_ap(qrels, *runs, **options):
    notes = []
    scores = score_files(qrels, runs, parse_measures(["MAP"]), ScoreOptions(**options), ReadOptions(), notes)
    return dict(zip(scores.runs, scores.overall[0].tolist(), strict=True)), notes


def test_scores_decide_over_ranks_and_a_note_says_so(write):
    run = write("x.run", "1 Q0 a 1 0.2 tag", "1 Q0 b 2 0.9 tag")
    values, (note,) = mean_ap(write("qrels", "1 0 a 1", "1 0 b 0"), run)
    assert values == {"x": 0.5}
    assert note.startswith("x: ranks and scores disagree.")


def test_runs_that_lack_or_add_the_same_topics_share_a_note(write):
    runs = [write(name, "1 Q0 a 1 1 tag", "3 Q0 a 1 1 tag") for name in "xy"]
    assert mean_ap(write("qrels", "1 0 a 1", "2 0 a 1"), *runs) == (
        {"x": 0.5, "y": 0.5},
        [
            "x, y: no lines for 1 topic (2) of the qrels, scored as 0.",
            "x, y: left out 1 topic (3) that the qrels lack.",
        ],
    )


def test_a_run_that_shares_no_topic_is_refused_with_an_id_from_each_side(write):
    with pytest.raises(AssessorError, match=r'"x" shares no topic .* "qtest\.1".* "clef\.1"'):
        mean_ap(write("qrels", "clef.1 0 a 1"), write("x", "qtest.1 Q0 a 1 1 tag"))


def test_topics_that_are_asked_for_but_not_graded_are_noted_or_refused(write):
    files = write("qrels", "1 0 a 1", "2 0 a 1"), write("x", "1 Q0 a 1 1 tag")
    values, (note,) = mean_ap(*files, topics=frozenset({"1", "9"}))
    assert values == {"x": 1}
    assert "1 topic (9)" in note
    for topics, message in (({"9"}, "shares no topic"), ((), "is empty")):
        with pytest.raises(AssessorError, match=message):
            mean_ap(*files, topics=frozenset(topics))


def test_scoring_files_loads_no_slow_library(write):
    program = """if True:
        import sys
        from assessor.standalone import score as files
        from assessor.reports.tables import score_text
        options = files.ScoreOptions(), files.ReadOptions()
        scores = files.score_files(sys.argv[1], sys.argv[2:], files.parse_measures(["official"]), *options, [])
        print(score_text(scores, "trec").split()[2])
        print(*{"pandas", "scipy", "sqlalchemy", "matplotlib"} & set(sys.modules))
    """
    files = write("qrels", "1 0 a 1"), write("x", "1 Q0 a 1 1 tag", "1 Q0 b 2 1 tag", "1 Q0 c 3 2 tag")
    assert subprocess.check_output([sys.executable, "-c", program, *files], text=True).split() == ["x"]


def test_frames_in_either_librarys_columns_score_as_files_do(write):
    expected = [("run", "1", "AP", 0.5), ("run", "2", "AP", 1.0), ("run", "all", "AP", 0.75)]
    ir_measures = {"qid": "query_id", "docno": "doc_id", "label": "relevance"}
    qrels_file = write("qrels", "1 0 007 1", "1 0 7 0", "2 0 NA 2")
    run_file = write("run.txt", "1 Q0 7 1 2 tag", "1 Q0 007 2 1 tag", "2 Q0 NA 1 1 tag")
    for qrels, runs in (
        (QRELS, RUN.assign(docid=[5, 6, 7], query="some words", rank=[0, 1, 0])),
        (QRELS.rename(columns=ir_measures), RUN.rename(columns=ir_measures)),
        (QRELS.astype({"qid": float, "label": float}), RUN.astype({"qid": int, "docno": "category"})),
        (QRELS, RUN.drop(columns="score").assign(rank=[1, 2, 1])),
        (str(qrels_file), [run_file]),
        (QRELS, run_file),
        (QRELS, iter([run_file])),
        (QRELS, RUN.drop(columns="score").assign(rank=[1.5, 2.5, 1.5])),
        (QRELS.rename(columns={"label": "score"}).assign(rank=1, assessor=["a", "b", "a"]), RUN),
        (QRELS.astype({"label": bool}), RUN.set_axis(["query-id", "corpus-id", "score"], axis=1)),
        ({1: {"007": 1, 7: 0}, 2: {"NA": 2}}, {"run": {"1": {"7": 2, "007": 1.0}, "2": {"NA": 1}}}),
        (QRELS.itertuples(index=False), RUN.itertuples(index=False)),
        (qrels_file, {"run": RUN.set_axis([9, 9, 4])}),
    ):
        assert list(score(qrels, runs, ["AP"], per_topic=True).itertuples(index=False, name=None)) == expected


def test_a_mapping_names_the_runs_and_the_options_apply(write):
    runs = {"frame": RUN, "file": write("x", "1 Q0 007 1 1 tag", "2 Q0 NA 1 1 tag")}
    assert score(QRELS, runs, ["AP"], topics=[1], max_depth=1).set_index("run").value.to_dict() == {
        "frame": 0,
        "file": 1,
    }
    assert score(QRELS, RUN, ["AP"], level=2).value.item() == 0.5


def test_a_query_column_of_single_words_holds_ids():
    qrels, run = (frame.assign(query=["tea", "tea", "jam"]).drop(columns="qid") for frame in (QRELS, RUN))
    assert list(score(qrels, run, ["AP"], per_topic=True).topic) == ["jam", "tea", "all"]


def test_options_name_the_columns():
    qrels, run = QRELS.rename(columns={"label": "g"}), RUN.rename(columns={"docno": "hit"})
    assert score(qrels, run, ["AP"], options=ReadOptions(document_column="hit", grade_column="g")).value.item() == 0.75


def test_notes_become_warnings():
    with pytest.warns(UserWarning, match="no lines for 1 topic"):
        score(QRELS, RUN[:2])


@pytest.mark.parametrize(
    ("qrels", "runs", "message"),
    [
        (QRELS, RUN.drop(columns="docno"), "No column is recognised as the document"),
        (QRELS, RUN.assign(score=[1, None, 2]), "row 1: The score is missing"),
        (QRELS, RUN.assign(docno=["a", "b", None]), "row 2: The document .* is missing"),
        (QRELS, RUN.assign(docno=["a b", "b", "c"]), "row 0: .* white space"),
        (QRELS, RUN.assign(docno="a"), "row 1: Topic 1 has document a twice, here and on row 0"),
        (QRELS, RUN[:0], "It is empty"),
        (QRELS, [RUN], "data frames by name"),
        (QRELS.assign(label=[1, 0.9, 0]), RUN, 'row 1: The grade "0.9" is not a whole number'),
        (QRELS.assign(docno="a"), RUN, "row 1: .* grade 0 here and grade 1 on row 0"),
        (QRELS[:0], RUN, "qrels: It is empty"),
    ],
)
def test_a_wrong_frame_is_refused_with_its_row(qrels, runs, message):
    with pytest.raises(AssessorError, match=message):
        score(qrels, runs)


def test_topics_that_the_qrels_give_by_their_queries_are_chosen_and_named_by_those(write):
    qrels = write("ratings.csv", 'query,doc_id,grade\nred shoes,a,1\n"hats, wool",b,1\nsocks,c,1\n')
    run = write("run.csv", "query,doc_id,score\nred shoes,x,2\nred shoes,a,1\nsocks,c,1\n")
    options, notes = ScoreOptions(topics=frozenset(["Red  Shoes", "hats, wool"])), []

    scores = score_files(qrels, [run], parse_measures(["MAP"]), options, ReadOptions(), notes)

    assert dict(zip(map(scores.topic_name, scores.topics), scores.values[0, 0], strict=True)) == {
        "red shoes": 0.5,
        "hats, wool": 0,
    }
    assert "run: no lines for 1 topic (“hats, wool”) of the qrels, scored as 0." in notes


@pytest.mark.parametrize("together", [True, False])
def test_a_long_run_is_scored_in_parts_that_are_dropped_unless_its_topics_are_mixed(write, monkeypatch, together):
    monkeypatch.setattr(source, "CHUNK", 100)
    qrels = write("qrels", "".join(f"{topic} 0 d{topic % 5} 1\n" for topic in range(40)))
    pairs = [(topic, rank) for topic in range(40) for rank in range(5)]
    lines = [f"{topic} Q0 d{rank} {rank} {-rank} t\n" for topic, rank in sorted(pairs, key=itemgetter(not together))]
    alive, most, grades_of = weakref.WeakSet(), [], Scorer.grades_of

    def watched(scorer, run):
        alive.add(run)
        most.append(sum(len(each.documents) for each in alive))
        return grades_of(scorer, run)

    monkeypatch.setattr(Scorer, "grades_of", watched)
    scores = score_files(
        qrels, [write("run", "".join(lines))], parse_measures(["MAP"]), ScoreOptions(), ReadOptions(), []
    )

    assert scores.values[0, 0].tolist() == [1 / (topic % 5 + 1) for topic in range(40)]
    assert (max(most) < 50) == together
