import json

import pytest

from assessor import ReadOptions
from tests.building import write

TEXTS = [f"Part {n} is about 😀 ponds. " + "It has more words too. " * 30 + f"End of {n}." for n in range(1, 8)]


@pytest.fixture
def ana(sit, campaign, tmp_path):
    record = {"id": "d", "title": "Gardens", "text": "\n\n".join(TEXTS), "label": "hidden"}
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    campaign.documents.add(write(tmp_path / "d.jsonl", json.dumps(record)), options=ReadOptions(split=170))
    campaign.pool.add_pairs(write(tmp_path / "pool.txt", "1 d#4\n"))
    return sit(campaign)


def test_a_passage_comes_up_within_its_neighbours_and_only_it_has_marks_and_gives_evidence(ana):
    view = ana.view
    assert view.full_text().split("\n") == [
        "Before the passage: for context only",
        TEXTS[1],
        "",
        TEXTS[2],
        "Judge only this passage",
        "Gardens",
        TEXTS[3],
        "After the passage: for context only",
        TEXTS[4],
        "",
        TEXTS[5],
    ]
    sign = view.cursorRect(view.document().find("Judge only"))
    assert view.verticalScrollBar().value() > 0
    assert 0 < sign.top() < view.viewport().height() / 3
    ana.press("End")
    assert ana.marked_words() == ["ponds"]
    ana.press("J")
    assert view.textCursor().block().text() == TEXTS[3]

    ana.press("Ctrl+F")
    ana.write("End of")
    ana.sees("3 of 5")
    ana.press("Esc", "Home", "E")
    assert view.selected_text() == "Gardens"
    view.selectAll()
    ana.press("2")
    assert ana.history("d#4")[0].evidence == f"Gardens\n{TEXTS[3]}"
