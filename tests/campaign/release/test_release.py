import base64
import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from assessor import AssessorError, Campaign, Scale, Topic
from assessor.errors import Cancelled
from assessor.pooling.strategies import STRATEGIES, Strategy
from tests.building import write_documents, write_qrels, write_run
from tests.releasing import check_checksums, trec_eval_as_told

pytestmark = pytest.mark.engines("file")

GRADES = {"1": {"d0": 2, "d1": 0, "d2": 1, "d7": 0, "d8": 3, "d9": 0}, "2": {"d0": 0, "d1": 1, "d9": 2}}


@pytest.fixture
def judged(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "given.qrels", GRADES), assessor="Annabel")
    return small


def page_of(file):
    return LexborHTMLParser(file.read_text("utf-8"))


def test_a_release_names_no_assessor_quotes_no_document_and_loads_nothing(judged, tmp_path):
    markup = '<img src="missing.png"><script>x</script>$\\bad{$'
    judged.configure(name=markup, guidelines=markup)
    judged.topics.edit(Topic("1", markup), replace=True)
    judged.runs.add(tmp_path / "up.run", name=markup)
    judged.qrels.add(tmp_path / "given.qrels", assessor="Gemma-bot", model=True)
    judged.qrels.add(write_qrels(tmp_path / "base", {"2": GRADES["2"]}), assessor="Olderson", base=True)
    for document, grade in [("d0", 2), ("d1", 3), ("d2", 1)]:
        judged.desk("Benedikt").grade(grade, pair=("1", document), note="private remark")
    judged.release.write(folder := tmp_path / "release")

    page = page_of(folder / "report.html")
    pictures = [image.attributes["src"].split(",") for image in page.css("img")]
    assert [kind for kind, _ in pictures] == ["data:image/svg+xml;base64"] * 6
    everything = "".join(file.read_text("utf-8") for file in folder.rglob("*") if file.is_file())
    everything += "".join(base64.b64decode(drawing).decode() for _, drawing in pictures)
    for secret in ("Annabel", "Benedikt", "Olderson", "Text of d", "private remark"):
        assert secret not in everything
    assert not page.css("script, link, iframe, object")
    assert all(link.attributes["href"].startswith("#") for link in page.css("[href]"))
    assert "url(" not in page.css_first("style").text()
    assert page.css_first("h1").text() == page.css_first("blockquote").text() == markup
    assert "Apart from adjudication, those given in Assessor were given blind" in page.css_first("#method").text()
    assert "Assessor 1 and Assessor 2" in page.css_first("#agreement").text()
    assert "Before and after" in page.css_first("#leaderboard").text()
    assert "1 disagreement still open" in page.css_first("aside").text()
    assert (folder / "qrels-additions.txt").read_text().count("\n") == 6


@pytest.mark.usefixtures("no_charts")
class TestWithoutCharts:
    def test_trec_eval_run_as_told_prints_the_scores_at_the_campaigns_level(self, judged, tmp_path):
        judged.configure(scale=Scale.parse("four-point", level=2))
        measures = ["P@5", "bpref", "RR", "AP@3", "GMAP", "Success@1", "runid", "Judged@5", "AP(rel=3)", "SetF(beta=2)"]
        judged.release.write(folder := tmp_path / "release", measures)
        scores = (folder / "scores" / "up.txt").read_text()
        assert scores == trec_eval_as_told(folder, tmp_path / "up.run")
        assert {"P_5", "P_10", "bpref", "map_cut_3", "gm_map"} < {line.split()[0] for line in scores.splitlines()}
        first_row = page_of(folder / "report.html").css("#leaderboard tr")[0]
        assert {"P@5", "Judged@5", "AP(rel=3)"} < {cell.text() for cell in first_row.css("th")}

    def test_a_models_grades_are_not_published_as_a_second_assessors(self, judged, tmp_path):
        judged.qrels.add(tmp_path / "given.qrels", assessor="bot", model=True)
        judged.release.write_report(tmp_path / "report.html")
        assert "agreement is not measured" in page_of(tmp_path / "report.html").css_first("#agreement").text()

    def test_the_report_heads_a_measures_column_with_its_name_as_written(self, judged, tmp_path):
        judged.release.write_report(tmp_path / "report.html", ["map", "ndcg_cut_10"])
        headings = [cell.text() for cell in page_of(tmp_path / "report.html").css("#leaderboard th")]
        assert headings == ["Run", "Rank", "map", "95% low", "95% high", "Unjudged@3", "ndcg_cut_10"]

    def test_the_command_has_no_rounded_recall_level_and_says_where_trec_eval_9_differs(self, judged, tmp_path):
        judged.release.write(tmp_path / "plain")
        judged.release.write(tmp_path / "more", ["IPrec@0.25", "IPrec@0.125", "RBP"])
        plain, more = ((tmp_path / name / "README.txt").read_text() for name in ("plain", "more"))
        assert "-m iprec_at_recall.0.25 " in more
        assert [("rounds recall levels" in text, "lacks rbp" in text) for text in (plain, more)] == [
            (False, False),
            (True, True),
        ]

    @pytest.mark.engines("file", "server")
    def test_the_next_release_lists_the_grades_that_changed(self, judged, tmp_path):
        first = judged.release.write(tmp_path / "first")
        assert (first.number, first.changes, (tmp_path / "first" / "changes.csv").exists()) == (1, [], False)
        desk = judged.desk("Annabel")
        desk.grade(3, pair=("1", "d0"))
        desk.grade(1, pair=("2", "d8"))
        desk.send_back([("2", "d1")])
        judged.release.write_report(tmp_path / "report.html")
        second = judged.release.write(tmp_path / "second")
        changes = (tmp_path / "second" / "changes.csv").read_text()
        assert changes == "topic,document,before,after\n1,d0,2,3\n2,d1,1,\n2,d8,,1\n"
        assert second.changes_summary.endswith("1 grade changed, 1 added and 1 removed.")
        assert second.changes_summary in (tmp_path / "second" / "README.txt").read_text()
        assert (judged.release.draft().number, judged.release.draft().changes) == (3, [])

    def test_it_warns_of_unjudged_pairs_and_of_topics_that_tell_nothing(self, location, tmp_path):
        with Campaign.create(location, scale="-1=Spam,0=No,1=Yes") as campaign:
            for topic in "1234":
                campaign.topics.write(Topic(topic, "ponds"))
            campaign.runs.add(write_run(tmp_path / "x.run", {"1": "ab"}))
            campaign.pool.add_depth(2)
            campaign.qrels.add(
                write_qrels(tmp_path / "q", {"1": {"a": 1}, "2": {"a": 0}, "3": {"a": -1}}), assessor="a"
            )
            campaign.release.write(tmp_path / "release")
        assert [line for line in (tmp_path / "release/README.txt").read_text().splitlines() if "Warning" in line] == [
            "Warning: 1 pooled pair without a grade: left out, and so not relevant. "
            "No text was imported for 1 of those.",
            "Warning: 1 topic with no grade, and so left out of the scores: 4 “ponds”.",
            "Warning: 1 topic with no relevant document: 2 “ponds”.",
            "Warning: 1 topic with only negative grades, which score 0 here and can crash trec_eval 9: 3 “ponds”.",
        ]

    def test_a_topic_that_is_set_aside_is_left_out(self, judged, tmp_path):
        judged.topics.set_aside("2")
        judged.release.write(folder := tmp_path / "release")
        assert [json.loads(line)["id"] for line in (folder / "topics.jsonl").read_text().splitlines()] == ["1"]
        assert (folder / "scores" / "up.txt").read_text() == trec_eval_as_told(folder, tmp_path / "up.run")

    def test_any_run_name_gets_a_file_of_its_own_inside_the_folder(self, judged, tmp_path):
        for name in ("UP", "../up", "nul", "检索" * 100):
            judged.runs.add(tmp_path / "up.run", name=name)
        judged.release.write(folder := tmp_path / "new" / "release")
        stems = {file.stem for file in (folder / "scores").iterdir()}
        assert stems == {"_._up", "UP", "up-2", "down", "_nul", "检索" * 30}
        assert "scores/up-2.txt is of the run 'up'." in (folder / "README.txt").read_text("utf-8")
        check_checksums(folder)

    def test_a_folder_with_files_is_refused(self, judged, tmp_path):
        for taken in (tmp_path, tmp_path / "up.run"):
            with pytest.raises(AssessorError, match="replaces nothing"):
                judged.release.write(taken)
        with pytest.raises(AssessorError, match="cannot be created"):
            judged.release.write(tmp_path / "up.run" / "release")
        assert judged.release.draft().number == 1

    def test_a_cancelled_release_leaves_no_file_and_no_record(self, judged, tmp_path):
        def cancel(step, share):
            if step == "Writing the files" and share > 0.7:
                raise Cancelled

        with pytest.raises(Cancelled):
            judged.release.write(tmp_path / "new" / "release", progress=cancel)
        assert ((tmp_path / "new").exists(), judged.release.draft().number) == (False, 1)

    def test_of_two_releases_at_once_only_one_gets_the_number(self, judged, tmp_path):
        def interrupt(step, share):
            if step == "Writing the files" and not share:
                judged.release.write(tmp_path / "theirs")

        with pytest.raises(AssessorError, match="just made release 1"):
            judged.release.write(tmp_path / "ours", progress=interrupt)
        assert not (tmp_path / "ours").exists()


def test_a_models_grades_alone_give_a_report_but_no_release(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "given.qrels", GRADES), assessor="bot", model=True)
    with pytest.raises(AssessorError, match="no grades to release"):
        small.release.write(tmp_path / "release")
    small.release.write_report(tmp_path / "report.html")
    assert "There are no grades yet." in page_of(tmp_path / "report.html").css_first("#leaderboard").text()


def test_one_run_on_one_topic_with_nothing_relevant_gets_its_charts(small, tmp_path):
    small.runs.remove("down")
    small.desk("ana").grade(0, pair=("1", "d0"))
    small.release.write_report(tmp_path / "report.html")
    page = page_of(tmp_path / "report.html")
    assert (len(page.css("img")), "Stability needs at least two runs" in page.text()) == (4, True)
    assert "The test needs grades for the runs of a second group." in page.text()


def test_a_collection_with_no_runs_is_released_without_scores(campaign, tmp_path):
    campaign.topics.write(Topic("1", "ponds"))
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", {"a": "A"}))
    campaign.pool.add_all()
    campaign.desk("ana").grade(1)
    assert campaign.release.write(folder := tmp_path / "release").warnings == []
    assert {file.name for file in folder.iterdir()} == {
        "README.txt",
        "SHA256SUMS",
        "qrels.txt",
        "report.html",
        "topics.jsonl",
    }


@pytest.mark.engines("file")
@pytest.mark.parametrize(("strategy", "warns"), [("depth", False), ("novel", True)])
def test_the_report_warns_of_any_greedy_strategy(judged, tmp_path, monkeypatch, no_charts, strategy, warns):
    monkeypatch.setitem(STRATEGIES, "novel", Strategy("Novel", "", STRATEGIES["rbp"].choose))
    judged.pool.add_by_strategy(strategy, 1)
    judged.release.write_report(tmp_path / "report.html")
    assert ("can be unfair" in (tmp_path / "report.html").read_text(encoding="utf-8")) == warns
