"""A team with a folder: from mixed files and a list of questions to scores, in the window alone."""

import docx
import pytest
import pytrec_eval
from PySide6.QtCore import Qt

from assessor.gui.desk.reader import Reader
from tests import painting, printing
from tests.building import write
from tests.gui.organizing import create_campaign, drop, export
from tests.gui.test_whole_jobs import leaderboard, pool_and_sit_down

FILLER = "The office opens at nine and closes at five on every working day."
ANSWERS = {
    "How long is parental leave?": "Parental leave lasts sixteen weeks, and is paid in full for everybody.",
    "Who approves travel costs?": "Your manager approves travel costs before you book any train or hotel.",
}
LEAVE, TRAVEL = ANSWERS.values()
ASIDE = "Please leave travel mugs in the kitchen when you have used them."


def fill_folder(folder):
    folder.mkdir()
    word = docx.Document()
    for paragraph in (FILLER, TRAVEL, ASIDE):
        word.add_paragraph(paragraph)
    word.save(folder / "travel rules.docx")
    (folder / "handbook.pdf").write_bytes(printing.pdf(printing.lines(FILLER, "", LEAVE), printing.lines(ASIDE)))
    (folder / "scan.pdf").write_bytes(printing.pdf(printing.scan()))
    (folder / "logo.png").write_bytes(painting.plain("red"))
    write(folder / "kitchen.md", f"# Kitchen\n\n{ASIDE}\n\n## Hours\n\n- {FILLER}")
    write(folder / "news.html", f"<html><body><p>{FILLER}</p><p>Costs rose, and how long that lasts is open.</p>")
    write(folder / "note.txt", "Parental evening is on Monday.")
    return folder


@pytest.mark.slow
def test_mixed_files_and_questions_get_to_scores_of_runs_over_passages(user, tmp_path):
    def split(form):
        user.find("Passages").setCurrentText("Split long documents into passages")
        user.find("Most words").setValue(15)
        user.click("Import")

    campaign = create_campaign(user, tmp_path / "team.assessor", "binary")
    user.on_dialog("Import", split)
    drop(user, write(tmp_path / "questions.txt", "\n".join(ANSWERS)), fill_folder(tmp_path / "files"))
    texts = {each.id: each.text for each in campaign.documents}
    assert (texts["handbook.pdf#2"], texts["travel%20rules.docx#2"], texts["scan.pdf"]) == (LEAVE, TRAVEL, "")
    assert "handbook.pdf" not in texts
    user.go_to("Runs")
    user.click("Make a varied set of runs")
    pool_and_sit_down(user, 10)
    for _ in ANSWERS:
        while "is done" not in user.text():
            reader = user.window.findChild(Reader)
            user.wait_until(lambda reader=reader: reader.is_drawn)
            judged = reader.view.full_text().split("Judge only this passage")[-1].split("After the passage")[0]
            answer = next(text for asked, text in ANSWERS.items() if asked in user.find("Topic").toPlainText())
            user.press(str(int(answer in judged)))
            user.settle()
        user.press(Qt.Key.Key_Return)
        user.settle()
    shown = leaderboard(user)

    with export(user, "Qrels", tmp_path / "qrels.txt").open() as lines:
        qrels = pytrec_eval.parse_qrel(lines)
    relevant = {each for grades in qrels.values() for each, grade in grades.items() if grade}
    assert relevant == {"handbook.pdf#2", "travel%20rules.docx#2"}
    assert len(shown) > 3
    for name, row in shown.items():
        run = {topic: dict(campaign.runs.lines(name, topic)[["document", "score"]].values) for topic in qrels}
        scores = pytrec_eval.RelevanceEvaluator(qrels, {"map"}).evaluate(run)
        assert row["MAP"] == pytest.approx(sum(each["map"] for each in scores.values()) / 2)
        assert row["Judged@10"] == 1
